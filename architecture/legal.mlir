#loop_unroll = #llvm.loop_unroll<disable = true>
#loop_vectorize = #llvm.loop_vectorize<disable = true>
#loop_annotation = #llvm.loop_annotation<vectorize = #loop_vectorize, unroll = #loop_unroll>
module attributes {armature.options = #armature.options<>, armature.target = #armature.target<triple = "aarch64-unknown-linux-gnu", cpu = "apple-m4", features = "CONTEXTIDREL2,aes,alternate-sextload-cvt-f32-pattern,altnzcv,am,amvs,apple-m4,arith-bcc-fusion,arith-cbz-fusion,bf16,bti,ccdp,ccpp,complxnum,crc,disable-latency-sched-heuristic,dit,dotprod,ecv,el2vmsa,el3,fgt,flagm,fp-armv8,fp16fml,fpac,fptoint,fullfp16,fuse-address,fuse-adrp-add,fuse-aes,fuse-arith-logic,fuse-crypto-eor,fuse-csel,fuse-literals,hcx,i8mm,jsconv,lor,lse,lse2,max-interleave-factor-4,mpam,neon,no-zcz-fpr64,nv,pan,pan-rwv,pauth,perfmon,predres,ras,rcpc,rcpc-immo,rdm,sb,sel2,sha2,sha3,sme,sme-f64f64,sme-i16i64,sme2,specrestrict,tlb-rmi,tracev8.4,uaops,v8.1a,v8.2a,v8.3a,v8.4a,v8.5a,v8.6a,v8.7a,v8a,vh,wfxt,xs,zcm-fpr128,zcm-gpr64,zcz-fpr128,zcz-gpr32,zcz-gpr64,pstate-sm0,pstate-sm1,pstate-za1">, dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} {
  func.func @armature_layer(%arg0: memref<32x48xf32> {armature.bare}, %arg1: memref<64x48xf32> {armature.bare}, %arg2: memref<32x64xf32> {armature.bare}, %arg3: memref<24688xi8> {armature.bare}) attributes {armature.signature = {name = "layer", parameters = ["input0", "input1", "output0"], type = (tensor<32x48xf32>, tensor<64x48xf32>) -> tensor<32x64xf32>}, armature.workspace_bytes = 24688 : i64} {
    %c24688 = arith.constant 24688 : index
    %c127 = arith.constant 127 : index
    %c0 = arith.constant 0 : index
    %intptr = memref.extract_aligned_pointer_as_index %arg3 : memref<24688xi8> -> index
    %0 = arith.subi %c0, %intptr : index
    %1 = arith.andi %0, %c127 : index
    %2 = arith.subi %c24688, %1 : index
    %view = memref.view %arg3[%1][%2] : memref<24688xi8> to memref<?xi8>
    %3 = armature.address %arg0[%c0, %c0] : memref<32x48xf32>
    %4 = armature.address %arg1[%c0, %c0] : memref<64x48xf32>
    %5 = armature.address %arg2[%c0, %c0] : memref<32x64xf32>
    %view_0 = memref.view %view[%c0][] : memref<?xi8> to memref<24576xi8>
    call @armature_layer.streaming(%view_0, %4, %3, %5) : (memref<24576xi8>, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
    return
  }
  func.func private @armature_layer.streaming(%arg0: memref<24576xi8>, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr) attributes {arm_locally_streaming, arm_new_za, llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %c12288 = arith.constant 12288 : index
    %c2304 = arith.constant 2304 : index
    %c1792 = arith.constant 1792 : index
    %c1280 = arith.constant 1280 : index
    %c1024 = arith.constant 1024 : index
    %c512 = arith.constant 512 : index
    %c256 = arith.constant 256 : index
    %c2048 = arith.constant 2048 : index
    %c6 = arith.constant 6 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c60 = arith.constant 60 : index
    %c56 = arith.constant 56 : index
    %c52 = arith.constant 52 : index
    %c44 = arith.constant 44 : index
    %c40 = arith.constant 40 : index
    %c36 = arith.constant 36 : index
    %c32 = arith.constant 32 : index
    %c1536 = arith.constant 1536 : index
    %c28 = arith.constant 28 : index
    %c24 = arith.constant 24 : index
    %c20 = arith.constant 20 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c1 = arith.constant 1 : index
    %c48 = arith.constant 48 : index
    %c1344 = arith.constant 1344 : index
    %c1152 = arith.constant 1152 : index
    %c960 = arith.constant 960 : index
    %c768 = arith.constant 768 : index
    %c576 = arith.constant 576 : index
    %c384 = arith.constant 384 : index
    %c192 = arith.constant 192 : index
    %c12 = arith.constant 12 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c0 = arith.constant 0 : index
    %0 = sme.alloc_array : !sme.array
    %1 = sve.vscale * 4
    %view = memref.view %arg0[%c0][] : memref<24576xi8> to memref<3072xf32>
    %2 = armature.address %view[%c0] : memref<3072xf32>
    %view_0 = memref.view %arg0[%c12288][] : memref<24576xi8> to memref<3072xf32>
    %3 = armature.address %view_0[%c0] : memref<3072xf32>
    %4 = armature.opaque %1 : index
    %5 = arith.cmpi eq, %4, %c16 : index
    scf.if %5 {
      %6 = armature.opaque %c192 : index
      %7 = armature.opaque %c384 : index
      %8 = armature.opaque %c576 : index
      %9 = armature.opaque %c768 : index
      %10 = armature.opaque %c960 : index
      %11 = armature.opaque %c1152 : index
      %12 = armature.opaque %c1344 : index
      %13 = sve.while_count lt %c0, %c192 bits 8 vectors 4
      scf.for %arg4 = %c0 to %c64 step %c16 {
        %24 = arith.muli %arg4, %c48 : index
        %25 = armature.view %arg1 : memref<?xf32>
        %26 = armature.address %25[%24] : memref<?xf32>
        %27 = armature.opaque %26 : !llvm.ptr
        %28 = armature.view %27 : memref<?xi8>
        %29:4 = sve.load_multi %28[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        %30 = sme.tile_view %0[0] : !sme.tile<i8>
        sme.write_slices %30[%c0], %29#0, %29#1, %29#2, %29#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %31 = armature.address %28[%6] : memref<?xi8>
        %32 = armature.view %31 : memref<?xi8>
        %33:4 = sve.load_multi %32[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c4], %33#0, %33#1, %33#2, %33#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %34 = armature.address %28[%7] : memref<?xi8>
        %35 = armature.view %34 : memref<?xi8>
        %36:4 = sve.load_multi %35[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c8], %36#0, %36#1, %36#2, %36#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %37 = armature.address %28[%8] : memref<?xi8>
        %38 = armature.view %37 : memref<?xi8>
        %39:4 = sve.load_multi %38[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c12], %39#0, %39#1, %39#2, %39#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %40 = armature.address %28[%9] : memref<?xi8>
        %41 = armature.view %40 : memref<?xi8>
        %42:4 = sve.load_multi %41[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c16], %42#0, %42#1, %42#2, %42#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %43 = armature.address %28[%10] : memref<?xi8>
        %44 = armature.view %43 : memref<?xi8>
        %45:4 = sve.load_multi %44[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c20], %45#0, %45#1, %45#2, %45#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %46 = armature.address %28[%11] : memref<?xi8>
        %47 = armature.view %46 : memref<?xi8>
        %48:4 = sve.load_multi %47[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c24], %48#0, %48#1, %48#2, %48#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %49 = armature.address %28[%12] : memref<?xi8>
        %50 = armature.view %49 : memref<?xi8>
        %51:4 = sve.load_multi %50[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c28], %51#0, %51#1, %51#2, %51#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %52 = armature.address %28[%c1536] : memref<?xi8>
        %53 = armature.opaque %52 : !llvm.ptr
        %54 = armature.view %53 : memref<?xi8>
        %55:4 = sve.load_multi %54[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c32], %55#0, %55#1, %55#2, %55#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %56 = armature.address %54[%6] : memref<?xi8>
        %57 = armature.view %56 : memref<?xi8>
        %58:4 = sve.load_multi %57[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c36], %58#0, %58#1, %58#2, %58#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %59 = armature.address %54[%7] : memref<?xi8>
        %60 = armature.view %59 : memref<?xi8>
        %61:4 = sve.load_multi %60[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c40], %61#0, %61#1, %61#2, %61#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %62 = armature.address %54[%8] : memref<?xi8>
        %63 = armature.view %62 : memref<?xi8>
        %64:4 = sve.load_multi %63[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c44], %64#0, %64#1, %64#2, %64#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %65 = armature.address %54[%9] : memref<?xi8>
        %66 = armature.view %65 : memref<?xi8>
        %67:4 = sve.load_multi %66[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c48], %67#0, %67#1, %67#2, %67#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %68 = armature.address %54[%10] : memref<?xi8>
        %69 = armature.view %68 : memref<?xi8>
        %70:4 = sve.load_multi %69[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c52], %70#0, %70#1, %70#2, %70#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %71 = armature.address %54[%11] : memref<?xi8>
        %72 = armature.view %71 : memref<?xi8>
        %73:4 = sve.load_multi %72[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c56], %73#0, %73#1, %73#2, %73#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %74 = armature.address %54[%12] : memref<?xi8>
        %75 = armature.view %74 : memref<?xi8>
        %76:4 = sve.load_multi %75[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c60], %76#0, %76#1, %76#2, %76#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %77 = armature.view %3 : memref<?xf32>
        %78 = armature.address %77[%24] : memref<?xf32>
        %79 = sve.true_count bits 32
        %80 = sve.vscale * 64
        %81 = sve.vscale * 128
        %82 = sve.vscale * 192
        %83 = sve.vscale * 256
        %84 = sve.vscale * 320
        %85 = sve.vscale * 384
        %86 = sve.vscale * 448
        %87 = armature.opaque %78 : !llvm.ptr
        %88 = sme.tile_view %0[0] : !sme.tile<f32>
        %89:4 = sme.read_slices vertical %88[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %90 = armature.view %87 : memref<?xi8>
        sve.store_multi (%89#0, %89#1, %89#2, %89#3), %90[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %91:4 = sme.read_slices vertical %88[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %92 = armature.address %90[%80] : memref<?xi8>
        %93 = armature.view %92 : memref<?xi8>
        sve.store_multi (%91#0, %91#1, %91#2, %91#3), %93[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %94:4 = sme.read_slices vertical %88[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %95 = armature.address %90[%81] : memref<?xi8>
        %96 = armature.view %95 : memref<?xi8>
        sve.store_multi (%94#0, %94#1, %94#2, %94#3), %96[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %97:4 = sme.read_slices vertical %88[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %98 = armature.address %90[%82] : memref<?xi8>
        %99 = armature.view %98 : memref<?xi8>
        sve.store_multi (%97#0, %97#1, %97#2, %97#3), %99[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %100 = sme.tile_view %0[1] : !sme.tile<f32>
        %101:4 = sme.read_slices vertical %100[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %102 = armature.address %90[%83] : memref<?xi8>
        %103 = armature.view %102 : memref<?xi8>
        sve.store_multi (%101#0, %101#1, %101#2, %101#3), %103[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %104:4 = sme.read_slices vertical %100[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %105 = armature.address %90[%84] : memref<?xi8>
        %106 = armature.view %105 : memref<?xi8>
        sve.store_multi (%104#0, %104#1, %104#2, %104#3), %106[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %107:4 = sme.read_slices vertical %100[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %108 = armature.address %90[%85] : memref<?xi8>
        %109 = armature.view %108 : memref<?xi8>
        sve.store_multi (%107#0, %107#1, %107#2, %107#3), %109[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %110:4 = sme.read_slices vertical %100[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %111 = armature.address %90[%86] : memref<?xi8>
        %112 = armature.view %111 : memref<?xi8>
        sve.store_multi (%110#0, %110#1, %110#2, %110#3), %112[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %113 = sme.tile_view %0[2] : !sme.tile<f32>
        %114:4 = sme.read_slices vertical %113[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %115 = armature.address %90[%c2048] : memref<?xi8>
        %116 = armature.opaque %115 : !llvm.ptr
        %117 = armature.view %116 : memref<?xi8>
        sve.store_multi (%114#0, %114#1, %114#2, %114#3), %117[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %118:4 = sme.read_slices vertical %113[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %119 = armature.address %117[%80] : memref<?xi8>
        %120 = armature.view %119 : memref<?xi8>
        sve.store_multi (%118#0, %118#1, %118#2, %118#3), %120[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %121:4 = sme.read_slices vertical %113[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %122 = armature.address %117[%81] : memref<?xi8>
        %123 = armature.view %122 : memref<?xi8>
        sve.store_multi (%121#0, %121#1, %121#2, %121#3), %123[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %124:4 = sme.read_slices vertical %113[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %125 = armature.address %117[%82] : memref<?xi8>
        %126 = armature.view %125 : memref<?xi8>
        sve.store_multi (%124#0, %124#1, %124#2, %124#3), %126[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
      } {loop_annotation = #loop_annotation}
      scf.for %arg4 = %c0 to %c32 step %c16 {
        %24 = arith.muli %arg4, %c48 : index
        %25 = armature.view %arg2 : memref<?xf32>
        %26 = armature.address %25[%24] : memref<?xf32>
        %27 = armature.opaque %26 : !llvm.ptr
        %28 = armature.view %27 : memref<?xi8>
        %29:4 = sve.load_multi %28[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        %30 = sme.tile_view %0[0] : !sme.tile<i8>
        sme.write_slices %30[%c0], %29#0, %29#1, %29#2, %29#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %31 = armature.address %28[%6] : memref<?xi8>
        %32 = armature.view %31 : memref<?xi8>
        %33:4 = sve.load_multi %32[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c4], %33#0, %33#1, %33#2, %33#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %34 = armature.address %28[%7] : memref<?xi8>
        %35 = armature.view %34 : memref<?xi8>
        %36:4 = sve.load_multi %35[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c8], %36#0, %36#1, %36#2, %36#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %37 = armature.address %28[%8] : memref<?xi8>
        %38 = armature.view %37 : memref<?xi8>
        %39:4 = sve.load_multi %38[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c12], %39#0, %39#1, %39#2, %39#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %40 = armature.address %28[%9] : memref<?xi8>
        %41 = armature.view %40 : memref<?xi8>
        %42:4 = sve.load_multi %41[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c16], %42#0, %42#1, %42#2, %42#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %43 = armature.address %28[%10] : memref<?xi8>
        %44 = armature.view %43 : memref<?xi8>
        %45:4 = sve.load_multi %44[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c20], %45#0, %45#1, %45#2, %45#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %46 = armature.address %28[%11] : memref<?xi8>
        %47 = armature.view %46 : memref<?xi8>
        %48:4 = sve.load_multi %47[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c24], %48#0, %48#1, %48#2, %48#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %49 = armature.address %28[%12] : memref<?xi8>
        %50 = armature.view %49 : memref<?xi8>
        %51:4 = sve.load_multi %50[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c28], %51#0, %51#1, %51#2, %51#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %52 = armature.address %28[%c1536] : memref<?xi8>
        %53 = armature.opaque %52 : !llvm.ptr
        %54 = armature.view %53 : memref<?xi8>
        %55:4 = sve.load_multi %54[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c32], %55#0, %55#1, %55#2, %55#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %56 = armature.address %54[%6] : memref<?xi8>
        %57 = armature.view %56 : memref<?xi8>
        %58:4 = sve.load_multi %57[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c36], %58#0, %58#1, %58#2, %58#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %59 = armature.address %54[%7] : memref<?xi8>
        %60 = armature.view %59 : memref<?xi8>
        %61:4 = sve.load_multi %60[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c40], %61#0, %61#1, %61#2, %61#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %62 = armature.address %54[%8] : memref<?xi8>
        %63 = armature.view %62 : memref<?xi8>
        %64:4 = sve.load_multi %63[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c44], %64#0, %64#1, %64#2, %64#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %65 = armature.address %54[%9] : memref<?xi8>
        %66 = armature.view %65 : memref<?xi8>
        %67:4 = sve.load_multi %66[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c48], %67#0, %67#1, %67#2, %67#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %68 = armature.address %54[%10] : memref<?xi8>
        %69 = armature.view %68 : memref<?xi8>
        %70:4 = sve.load_multi %69[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c52], %70#0, %70#1, %70#2, %70#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %71 = armature.address %54[%11] : memref<?xi8>
        %72 = armature.view %71 : memref<?xi8>
        %73:4 = sve.load_multi %72[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c56], %73#0, %73#1, %73#2, %73#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %74 = armature.address %54[%12] : memref<?xi8>
        %75 = armature.view %74 : memref<?xi8>
        %76:4 = sve.load_multi %75[%c0], %13 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %30[%c60], %76#0, %76#1, %76#2, %76#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %77 = armature.view %2 : memref<?xf32>
        %78 = armature.address %77[%24] : memref<?xf32>
        %79 = sve.true_count bits 32
        %80 = sve.vscale * 64
        %81 = sve.vscale * 128
        %82 = sve.vscale * 192
        %83 = sve.vscale * 256
        %84 = sve.vscale * 320
        %85 = sve.vscale * 384
        %86 = sve.vscale * 448
        %87 = armature.opaque %78 : !llvm.ptr
        %88 = sme.tile_view %0[0] : !sme.tile<f32>
        %89:4 = sme.read_slices vertical %88[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %90 = armature.view %87 : memref<?xi8>
        sve.store_multi (%89#0, %89#1, %89#2, %89#3), %90[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %91:4 = sme.read_slices vertical %88[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %92 = armature.address %90[%80] : memref<?xi8>
        %93 = armature.view %92 : memref<?xi8>
        sve.store_multi (%91#0, %91#1, %91#2, %91#3), %93[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %94:4 = sme.read_slices vertical %88[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %95 = armature.address %90[%81] : memref<?xi8>
        %96 = armature.view %95 : memref<?xi8>
        sve.store_multi (%94#0, %94#1, %94#2, %94#3), %96[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %97:4 = sme.read_slices vertical %88[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %98 = armature.address %90[%82] : memref<?xi8>
        %99 = armature.view %98 : memref<?xi8>
        sve.store_multi (%97#0, %97#1, %97#2, %97#3), %99[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %100 = sme.tile_view %0[1] : !sme.tile<f32>
        %101:4 = sme.read_slices vertical %100[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %102 = armature.address %90[%83] : memref<?xi8>
        %103 = armature.view %102 : memref<?xi8>
        sve.store_multi (%101#0, %101#1, %101#2, %101#3), %103[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %104:4 = sme.read_slices vertical %100[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %105 = armature.address %90[%84] : memref<?xi8>
        %106 = armature.view %105 : memref<?xi8>
        sve.store_multi (%104#0, %104#1, %104#2, %104#3), %106[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %107:4 = sme.read_slices vertical %100[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %108 = armature.address %90[%85] : memref<?xi8>
        %109 = armature.view %108 : memref<?xi8>
        sve.store_multi (%107#0, %107#1, %107#2, %107#3), %109[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %110:4 = sme.read_slices vertical %100[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %111 = armature.address %90[%86] : memref<?xi8>
        %112 = armature.view %111 : memref<?xi8>
        sve.store_multi (%110#0, %110#1, %110#2, %110#3), %112[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %113 = sme.tile_view %0[2] : !sme.tile<f32>
        %114:4 = sme.read_slices vertical %113[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %115 = armature.address %90[%c2048] : memref<?xi8>
        %116 = armature.opaque %115 : !llvm.ptr
        %117 = armature.view %116 : memref<?xi8>
        sve.store_multi (%114#0, %114#1, %114#2, %114#3), %117[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %118:4 = sme.read_slices vertical %113[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %119 = armature.address %117[%80] : memref<?xi8>
        %120 = armature.view %119 : memref<?xi8>
        sve.store_multi (%118#0, %118#1, %118#2, %118#3), %120[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %121:4 = sme.read_slices vertical %113[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %122 = armature.address %117[%81] : memref<?xi8>
        %123 = armature.view %122 : memref<?xi8>
        sve.store_multi (%121#0, %121#1, %121#2, %121#3), %123[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
        %124:4 = sme.read_slices vertical %113[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %125 = armature.address %117[%82] : memref<?xi8>
        %126 = armature.view %125 : memref<?xi8>
        sve.store_multi (%124#0, %124#1, %124#2, %124#3), %126[%c0], %79 : memref<?xi8>, 4 x vector<[4]xf32>
      } {loop_annotation = #loop_annotation}
      %14 = sve.vscale * 16
      %15 = sve.vscale * 32
      %16 = sve.vscale * 48
      %17 = armature.opaque %c256 : index
      %18 = armature.opaque %c512 : index
      %19 = armature.opaque %c1024 : index
      %20 = armature.opaque %c1280 : index
      %21 = armature.opaque %c1536 : index
      %22 = armature.opaque %c1792 : index
      %23 = sve.true_count bits 8
      scf.for %arg4 = %c0 to %c32 step %c16 {
        sme.zero %0 : !sme.array
        %24 = sve.true_count bits 32
        %25 = arith.muli %arg4, %c48 : index
        %26 = armature.view %2 : memref<?xf32>
        %27 = armature.address %26[%25] : memref<?xf32>
        %28 = armature.view %3 : memref<?xf32>
        %29 = armature.address %28[%c768] : memref<?xf32>
        %30 = armature.address %28[%c1536] : memref<?xf32>
        %31 = armature.address %28[%c2304] : memref<?xf32>
        %32:5 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %27, %arg7 = %3, %arg8 = %29, %arg9 = %30, %arg10 = %31) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
          %86 = armature.opaque %arg6 : !llvm.ptr
          %87 = armature.opaque %arg7 : !llvm.ptr
          %88 = armature.opaque %arg8 : !llvm.ptr
          %89 = armature.opaque %arg9 : !llvm.ptr
          %90 = armature.opaque %arg10 : !llvm.ptr
          %91 = armature.view %86 : memref<?xf32>
          %92:4 = sve.load_multi %91[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %93 = armature.view %87 : memref<?xf32>
          %94:4 = sve.load_multi %93[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %95 = sme.tile_view %0[0] : !sme.tile<f32>
          sme.mopa %95, %92#0, %94#0 : !sme.tile<f32>, vector<[4]xf32>
          %96 = armature.view %88 : memref<?xf32>
          %97:4 = sve.load_multi %96[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %98 = sme.tile_view %0[1] : !sme.tile<f32>
          sme.mopa %98, %92#0, %97#0 : !sme.tile<f32>, vector<[4]xf32>
          %99 = armature.view %89 : memref<?xf32>
          %100:4 = sve.load_multi %99[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %101 = sme.tile_view %0[2] : !sme.tile<f32>
          sme.mopa %101, %92#0, %100#0 : !sme.tile<f32>, vector<[4]xf32>
          %102 = armature.view %90 : memref<?xf32>
          %103:4 = sve.load_multi %102[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %104 = sme.tile_view %0[3] : !sme.tile<f32>
          sme.mopa %104, %92#0, %103#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %92#1, %94#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %92#1, %97#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %92#1, %100#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %92#1, %103#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %92#2, %94#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %92#2, %97#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %92#2, %100#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %92#2, %103#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %92#3, %94#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %92#3, %97#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %92#3, %100#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %92#3, %103#3 : !sme.tile<f32>, vector<[4]xf32>
          %105 = armature.address %91[%14] : memref<?xf32>
          %106 = armature.view %105 : memref<?xf32>
          %107:4 = sve.load_multi %106[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %108 = armature.address %93[%14] : memref<?xf32>
          %109 = armature.view %108 : memref<?xf32>
          %110:4 = sve.load_multi %109[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %95, %107#0, %110#0 : !sme.tile<f32>, vector<[4]xf32>
          %111 = armature.address %96[%14] : memref<?xf32>
          %112 = armature.view %111 : memref<?xf32>
          %113:4 = sve.load_multi %112[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %98, %107#0, %113#0 : !sme.tile<f32>, vector<[4]xf32>
          %114 = armature.address %99[%14] : memref<?xf32>
          %115 = armature.view %114 : memref<?xf32>
          %116:4 = sve.load_multi %115[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %101, %107#0, %116#0 : !sme.tile<f32>, vector<[4]xf32>
          %117 = armature.address %102[%14] : memref<?xf32>
          %118 = armature.view %117 : memref<?xf32>
          %119:4 = sve.load_multi %118[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %104, %107#0, %119#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %107#1, %110#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %107#1, %113#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %107#1, %116#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %107#1, %119#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %107#2, %110#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %107#2, %113#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %107#2, %116#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %107#2, %119#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %107#3, %110#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %107#3, %113#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %107#3, %116#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %107#3, %119#3 : !sme.tile<f32>, vector<[4]xf32>
          %120 = armature.address %91[%15] : memref<?xf32>
          %121 = armature.view %120 : memref<?xf32>
          %122:4 = sve.load_multi %121[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %123 = armature.address %93[%15] : memref<?xf32>
          %124 = armature.view %123 : memref<?xf32>
          %125:4 = sve.load_multi %124[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %95, %122#0, %125#0 : !sme.tile<f32>, vector<[4]xf32>
          %126 = armature.address %96[%15] : memref<?xf32>
          %127 = armature.view %126 : memref<?xf32>
          %128:4 = sve.load_multi %127[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %98, %122#0, %128#0 : !sme.tile<f32>, vector<[4]xf32>
          %129 = armature.address %99[%15] : memref<?xf32>
          %130 = armature.view %129 : memref<?xf32>
          %131:4 = sve.load_multi %130[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %101, %122#0, %131#0 : !sme.tile<f32>, vector<[4]xf32>
          %132 = armature.address %102[%15] : memref<?xf32>
          %133 = armature.view %132 : memref<?xf32>
          %134:4 = sve.load_multi %133[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %104, %122#0, %134#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %122#1, %125#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %122#1, %128#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %122#1, %131#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %122#1, %134#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %122#2, %125#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %122#2, %128#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %122#2, %131#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %122#2, %134#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %122#3, %125#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %122#3, %128#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %122#3, %131#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %122#3, %134#3 : !sme.tile<f32>, vector<[4]xf32>
          %135 = armature.address %91[%16] : memref<?xf32>
          %136 = armature.view %135 : memref<?xf32>
          %137:4 = sve.load_multi %136[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          %138 = armature.address %93[%16] : memref<?xf32>
          %139 = armature.view %138 : memref<?xf32>
          %140:4 = sve.load_multi %139[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %95, %137#0, %140#0 : !sme.tile<f32>, vector<[4]xf32>
          %141 = armature.address %96[%16] : memref<?xf32>
          %142 = armature.view %141 : memref<?xf32>
          %143:4 = sve.load_multi %142[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %98, %137#0, %143#0 : !sme.tile<f32>, vector<[4]xf32>
          %144 = armature.address %99[%16] : memref<?xf32>
          %145 = armature.view %144 : memref<?xf32>
          %146:4 = sve.load_multi %145[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %101, %137#0, %146#0 : !sme.tile<f32>, vector<[4]xf32>
          %147 = armature.address %102[%16] : memref<?xf32>
          %148 = armature.view %147 : memref<?xf32>
          %149:4 = sve.load_multi %148[%c0], %24 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %104, %137#0, %149#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %137#1, %140#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %137#1, %143#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %137#1, %146#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %137#1, %149#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %137#2, %140#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %137#2, %143#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %137#2, %146#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %137#2, %149#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %95, %137#3, %140#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %137#3, %143#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %137#3, %146#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %137#3, %149#3 : !sme.tile<f32>, vector<[4]xf32>
          %150 = armature.address %91[%c256] : memref<?xf32>
          %151 = armature.opaque %150 : !llvm.ptr
          %152 = armature.address %93[%c256] : memref<?xf32>
          %153 = armature.opaque %152 : !llvm.ptr
          %154 = armature.address %96[%c256] : memref<?xf32>
          %155 = armature.opaque %154 : !llvm.ptr
          %156 = armature.address %99[%c256] : memref<?xf32>
          %157 = armature.opaque %156 : !llvm.ptr
          %158 = armature.address %102[%c256] : memref<?xf32>
          %159 = armature.opaque %158 : !llvm.ptr
          scf.yield %151, %153, %155, %157, %159 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
        } {loop_annotation = #loop_annotation}
        %33 = arith.muli %arg4, %c64 : index
        %34 = armature.view %arg3 : memref<?xf32>
        %35 = armature.address %34[%33] : memref<?xf32>
        %36 = armature.opaque %35 : !llvm.ptr
        %37 = sme.tile_view %0[0] : !sme.tile<i8>
        %38:4 = sme.read_slices %37[%c0] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %39 = armature.view %36 : memref<?xi8>
        sve.store_multi (%38#0, %38#1, %38#2, %38#3), %39[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %40 = armature.address %39[%17] : memref<?xi8>
        %41:4 = sme.read_slices %37[%c4] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %42 = armature.view %40 : memref<?xi8>
        sve.store_multi (%41#0, %41#1, %41#2, %41#3), %42[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %43 = armature.address %39[%18] : memref<?xi8>
        %44:4 = sme.read_slices %37[%c8] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %45 = armature.view %43 : memref<?xi8>
        sve.store_multi (%44#0, %44#1, %44#2, %44#3), %45[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %46 = armature.address %39[%9] : memref<?xi8>
        %47:4 = sme.read_slices %37[%c12] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %48 = armature.view %46 : memref<?xi8>
        sve.store_multi (%47#0, %47#1, %47#2, %47#3), %48[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %49 = armature.address %39[%19] : memref<?xi8>
        %50:4 = sme.read_slices %37[%c16] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %51 = armature.view %49 : memref<?xi8>
        sve.store_multi (%50#0, %50#1, %50#2, %50#3), %51[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %52 = armature.address %39[%20] : memref<?xi8>
        %53:4 = sme.read_slices %37[%c20] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %54 = armature.view %52 : memref<?xi8>
        sve.store_multi (%53#0, %53#1, %53#2, %53#3), %54[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %55 = armature.address %39[%21] : memref<?xi8>
        %56:4 = sme.read_slices %37[%c24] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %57 = armature.view %55 : memref<?xi8>
        sve.store_multi (%56#0, %56#1, %56#2, %56#3), %57[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %58 = armature.address %39[%22] : memref<?xi8>
        %59:4 = sme.read_slices %37[%c28] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %60 = armature.view %58 : memref<?xi8>
        sve.store_multi (%59#0, %59#1, %59#2, %59#3), %60[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %61 = armature.address %39[%c2048] : memref<?xi8>
        %62 = armature.opaque %61 : !llvm.ptr
        %63:4 = sme.read_slices %37[%c32] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %64 = armature.view %62 : memref<?xi8>
        sve.store_multi (%63#0, %63#1, %63#2, %63#3), %64[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %65 = armature.address %64[%17] : memref<?xi8>
        %66:4 = sme.read_slices %37[%c36] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %67 = armature.view %65 : memref<?xi8>
        sve.store_multi (%66#0, %66#1, %66#2, %66#3), %67[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %68 = armature.address %64[%18] : memref<?xi8>
        %69:4 = sme.read_slices %37[%c40] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %70 = armature.view %68 : memref<?xi8>
        sve.store_multi (%69#0, %69#1, %69#2, %69#3), %70[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %71 = armature.address %64[%9] : memref<?xi8>
        %72:4 = sme.read_slices %37[%c44] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %73 = armature.view %71 : memref<?xi8>
        sve.store_multi (%72#0, %72#1, %72#2, %72#3), %73[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %74 = armature.address %64[%19] : memref<?xi8>
        %75:4 = sme.read_slices %37[%c48] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %76 = armature.view %74 : memref<?xi8>
        sve.store_multi (%75#0, %75#1, %75#2, %75#3), %76[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %77 = armature.address %64[%20] : memref<?xi8>
        %78:4 = sme.read_slices %37[%c52] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %79 = armature.view %77 : memref<?xi8>
        sve.store_multi (%78#0, %78#1, %78#2, %78#3), %79[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %80 = armature.address %64[%21] : memref<?xi8>
        %81:4 = sme.read_slices %37[%c56] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %82 = armature.view %80 : memref<?xi8>
        sve.store_multi (%81#0, %81#1, %81#2, %81#3), %82[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
        %83 = armature.address %64[%22] : memref<?xi8>
        %84:4 = sme.read_slices %37[%c60] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %85 = armature.view %83 : memref<?xi8>
        sve.store_multi (%84#0, %84#1, %84#2, %84#3), %85[%c0], %23 : memref<?xi8>, 4 x vector<[16]xi8>
      } {loop_annotation = #loop_annotation}
    } else {
      %6 = armature.opaque %4 : index
      %7 = armature.opaque %c192 : index
      %8 = armature.opaque %c384 : index
      %9 = armature.opaque %c576 : index
      scf.for %arg4 = %c0 to %c48 step %6 {
        %15 = arith.subi %c48, %arg4 : index
        %16 = arith.minsi %15, %6 : index
        %17 = arith.muli %arg4, %c4 : index
        %18 = arith.muli %15, %c4 : index
        %19 = sve.while lt %c0, %18 : vector<[16]xi1>
        scf.for %arg5 = %c0 to %c64 step %6 {
          %20 = arith.muli %arg5, %c48 : index
          %21 = armature.view %arg1 : memref<?xf32>
          %22 = armature.address %21[%20] : memref<?xf32>
          %23 = armature.view %22 : memref<?xi8>
          %24 = armature.address %23[%17] : memref<?xi8>
          %25 = arith.subi %c64, %arg5 : index
          %26 = arith.minsi %25, %6 : index
          %27 = arith.remui %26, %c4 : index
          %28 = arith.subi %26, %27 : index
          %29 = arith.muli %28, %c4 : index
          %30 = arith.cmpi sgt, %29, %c0 : index
          %31 = scf.if %30 -> (!llvm.ptr) {
            %44:2 = scf.while (%arg6 = %c0, %arg7 = %24) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %45 = armature.opaque %arg6 : index
              %46 = armature.opaque %arg7 : !llvm.ptr
              %47 = sme.tile_view %0[0] : !sme.tile<i8>
              %48 = armature.view %46 : memref<?xi8>
              sme.load_slice %47[%45], %48[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %49 = arith.addi %45, %c4 : index
              %50 = armature.address %48[%7] : memref<?xi8>
              %51 = armature.view %50 : memref<?xi8>
              sme.load_slice %47[%49], %51[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %52 = arith.addi %45, %c8 : index
              %53 = armature.address %48[%8] : memref<?xi8>
              %54 = armature.view %53 : memref<?xi8>
              sme.load_slice %47[%52], %54[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %55 = arith.addi %45, %c12 : index
              %56 = armature.address %48[%9] : memref<?xi8>
              %57 = armature.view %56 : memref<?xi8>
              sme.load_slice %47[%55], %57[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %58 = armature.address %48[%c768] : memref<?xi8>
              %59 = armature.opaque %58 : !llvm.ptr
              %60 = arith.addi %45, %c16 : index
              %61 = arith.cmpi slt, %60, %29 : index
              scf.condition(%61) %60, %59 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
            scf.yield %44#1 : !llvm.ptr
          } else {
            scf.yield %24 : !llvm.ptr
          }
          %32 = arith.andi %26, %c2 : index
          %33 = arith.cmpi eq, %32, %c0 : index
          %34:2 = scf.if %33 -> (index, !llvm.ptr) {
            scf.yield %29, %31 : index, !llvm.ptr
          } else {
            %44 = armature.opaque %29 : index
            %45 = armature.opaque %31 : !llvm.ptr
            %46 = sme.tile_view %0[0] : !sme.tile<i8>
            %47 = armature.view %45 : memref<?xi8>
            sme.load_slice %46[%44], %47[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
            %48 = arith.addi %44, %c4 : index
            %49 = armature.address %47[%7] : memref<?xi8>
            %50 = armature.view %49 : memref<?xi8>
            sme.load_slice %46[%48], %50[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
            %51 = armature.address %47[%c384] : memref<?xi8>
            %52 = armature.opaque %51 : !llvm.ptr
            %53 = arith.addi %44, %c8 : index
            scf.yield %53, %52 : index, !llvm.ptr
          }
          %35 = arith.andi %26, %c1 : index
          %36 = arith.cmpi eq, %35, %c0 : index
          scf.if %36 {
          } else {
            %44 = armature.opaque %34#0 : index
            %45 = armature.opaque %34#1 : !llvm.ptr
            %46 = sme.tile_view %0[0] : !sme.tile<i8>
            %47 = armature.view %45 : memref<?xi8>
            sme.load_slice %46[%44], %47[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
          }
          %37 = arith.muli %arg4, %6 : index
          %38 = arith.addi %20, %37 : index
          %39 = armature.view %3 : memref<?xf32>
          %40 = armature.address %39[%38] : memref<?xf32>
          %41 = sve.true_count bits 32
          %42 = sve.vscale * 64
          %43 = arith.cmpi sgt, %16, %c0 : index
          scf.if %43 {
            %44:2 = scf.while (%arg6 = %c0, %arg7 = %40) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %45 = armature.opaque %arg6 : index
              %46 = armature.opaque %arg7 : !llvm.ptr
              %47 = sme.tile_view %0[0] : !sme.tile<f32>
              %48:4 = sme.read_slices vertical %47[%45] : !sme.tile<f32>, 4 x vector<[4]xf32>
              %49 = armature.view %46 : memref<?xi8>
              sve.store_multi (%48#0, %48#1, %48#2, %48#3), %49[%c0], %41 : memref<?xi8>, 4 x vector<[4]xf32>
              %50 = armature.address %49[%42] : memref<?xi8>
              %51 = armature.opaque %50 : !llvm.ptr
              %52 = arith.addi %45, %c4 : index
              %53 = arith.cmpi slt, %52, %16 : index
              scf.condition(%53) %52, %51 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
          }
        } {loop_annotation = #loop_annotation}
      } {loop_annotation = #loop_annotation}
      scf.for %arg4 = %c0 to %c48 step %6 {
        %15 = arith.subi %c48, %arg4 : index
        %16 = arith.minsi %15, %6 : index
        %17 = arith.muli %arg4, %c4 : index
        %18 = arith.muli %15, %c4 : index
        %19 = sve.while lt %c0, %18 : vector<[16]xi1>
        scf.for %arg5 = %c0 to %c32 step %6 {
          %20 = arith.muli %arg5, %c48 : index
          %21 = armature.view %arg2 : memref<?xf32>
          %22 = armature.address %21[%20] : memref<?xf32>
          %23 = armature.view %22 : memref<?xi8>
          %24 = armature.address %23[%17] : memref<?xi8>
          %25 = arith.subi %c32, %arg5 : index
          %26 = arith.minsi %25, %6 : index
          %27 = arith.remui %26, %c4 : index
          %28 = arith.subi %26, %27 : index
          %29 = arith.muli %28, %c4 : index
          %30 = arith.cmpi sgt, %29, %c0 : index
          %31 = scf.if %30 -> (!llvm.ptr) {
            %44:2 = scf.while (%arg6 = %c0, %arg7 = %24) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %45 = armature.opaque %arg6 : index
              %46 = armature.opaque %arg7 : !llvm.ptr
              %47 = sme.tile_view %0[0] : !sme.tile<i8>
              %48 = armature.view %46 : memref<?xi8>
              sme.load_slice %47[%45], %48[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %49 = arith.addi %45, %c4 : index
              %50 = armature.address %48[%7] : memref<?xi8>
              %51 = armature.view %50 : memref<?xi8>
              sme.load_slice %47[%49], %51[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %52 = arith.addi %45, %c8 : index
              %53 = armature.address %48[%8] : memref<?xi8>
              %54 = armature.view %53 : memref<?xi8>
              sme.load_slice %47[%52], %54[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %55 = arith.addi %45, %c12 : index
              %56 = armature.address %48[%9] : memref<?xi8>
              %57 = armature.view %56 : memref<?xi8>
              sme.load_slice %47[%55], %57[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
              %58 = armature.address %48[%c768] : memref<?xi8>
              %59 = armature.opaque %58 : !llvm.ptr
              %60 = arith.addi %45, %c16 : index
              %61 = arith.cmpi slt, %60, %29 : index
              scf.condition(%61) %60, %59 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
            scf.yield %44#1 : !llvm.ptr
          } else {
            scf.yield %24 : !llvm.ptr
          }
          %32 = arith.andi %26, %c2 : index
          %33 = arith.cmpi eq, %32, %c0 : index
          %34:2 = scf.if %33 -> (index, !llvm.ptr) {
            scf.yield %29, %31 : index, !llvm.ptr
          } else {
            %44 = armature.opaque %29 : index
            %45 = armature.opaque %31 : !llvm.ptr
            %46 = sme.tile_view %0[0] : !sme.tile<i8>
            %47 = armature.view %45 : memref<?xi8>
            sme.load_slice %46[%44], %47[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
            %48 = arith.addi %44, %c4 : index
            %49 = armature.address %47[%7] : memref<?xi8>
            %50 = armature.view %49 : memref<?xi8>
            sme.load_slice %46[%48], %50[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
            %51 = armature.address %47[%c384] : memref<?xi8>
            %52 = armature.opaque %51 : !llvm.ptr
            %53 = arith.addi %44, %c8 : index
            scf.yield %53, %52 : index, !llvm.ptr
          }
          %35 = arith.andi %26, %c1 : index
          %36 = arith.cmpi eq, %35, %c0 : index
          scf.if %36 {
          } else {
            %44 = armature.opaque %34#0 : index
            %45 = armature.opaque %34#1 : !llvm.ptr
            %46 = sme.tile_view %0[0] : !sme.tile<i8>
            %47 = armature.view %45 : memref<?xi8>
            sme.load_slice %46[%44], %47[%c0] mask(%19) : !sme.tile<i8>, memref<?xi8>
          }
          %37 = arith.muli %arg4, %6 : index
          %38 = arith.addi %20, %37 : index
          %39 = armature.view %2 : memref<?xf32>
          %40 = armature.address %39[%38] : memref<?xf32>
          %41 = sve.true_count bits 32
          %42 = sve.vscale * 64
          %43 = arith.cmpi sgt, %16, %c0 : index
          scf.if %43 {
            %44:2 = scf.while (%arg6 = %c0, %arg7 = %40) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %45 = armature.opaque %arg6 : index
              %46 = armature.opaque %arg7 : !llvm.ptr
              %47 = sme.tile_view %0[0] : !sme.tile<f32>
              %48:4 = sme.read_slices vertical %47[%45] : !sme.tile<f32>, 4 x vector<[4]xf32>
              %49 = armature.view %46 : memref<?xi8>
              sve.store_multi (%48#0, %48#1, %48#2, %48#3), %49[%c0], %41 : memref<?xi8>, 4 x vector<[4]xf32>
              %50 = armature.address %49[%42] : memref<?xi8>
              %51 = armature.opaque %50 : !llvm.ptr
              %52 = arith.addi %45, %c4 : index
              %53 = arith.cmpi slt, %52, %16 : index
              scf.condition(%53) %52, %51 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
          }
        } {loop_annotation = #loop_annotation}
      } {loop_annotation = #loop_annotation}
      %10 = arith.muli %6, %c4 : index
      %11 = sve.vscale * 16
      %12 = armature.opaque %c256 : index
      %13 = armature.opaque %c512 : index
      %14 = armature.opaque %c768 : index
      scf.for %arg4 = %c0 to %c64 step %10 {
        %15 = arith.subi %c64, %arg4 : index
        %16 = arith.muli %15, %c4 : index
        %17 = sve.while_count lt %c0, %16 bits 8 vectors 4
        %18 = arith.addi %arg4, %6 : index
        %19 = arith.cmpi slt, %18, %c64 : index
        %20 = arith.select %19, %18, %arg4 : index
        %21 = arith.muli %6, %c2 : index
        %22 = arith.addi %arg4, %21 : index
        %23 = arith.cmpi slt, %22, %c64 : index
        %24 = arith.select %23, %22, %arg4 : index
        %25 = arith.muli %6, %c3 : index
        %26 = arith.addi %arg4, %25 : index
        %27 = arith.cmpi slt, %26, %c64 : index
        %28 = arith.select %27, %26, %arg4 : index
        scf.for %arg5 = %c0 to %c32 step %6 {
          sme.zero %0 : !sme.array
          %29 = sve.true_count bits 32
          %30 = arith.muli %arg5, %c48 : index
          %31 = armature.view %2 : memref<?xf32>
          %32 = armature.address %31[%30] : memref<?xf32>
          %33 = arith.muli %arg4, %c48 : index
          %34 = armature.view %3 : memref<?xf32>
          %35 = armature.address %34[%33] : memref<?xf32>
          %36 = arith.muli %20, %c48 : index
          %37 = armature.address %34[%36] : memref<?xf32>
          %38 = arith.muli %24, %c48 : index
          %39 = armature.address %34[%38] : memref<?xf32>
          %40 = arith.muli %28, %c48 : index
          %41 = armature.address %34[%40] : memref<?xf32>
          %42:5 = scf.for %arg6 = %c0 to %c6 step %c1 iter_args(%arg7 = %32, %arg8 = %35, %arg9 = %37, %arg10 = %39, %arg11 = %41) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
            %60 = armature.opaque %arg7 : !llvm.ptr
            %61 = armature.opaque %arg8 : !llvm.ptr
            %62 = armature.opaque %arg9 : !llvm.ptr
            %63 = armature.opaque %arg10 : !llvm.ptr
            %64 = armature.opaque %arg11 : !llvm.ptr
            %65 = armature.view %60 : memref<?xf32>
            %66:4 = sve.load_multi %65[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            %67 = armature.view %61 : memref<?xf32>
            %68:4 = sve.load_multi %67[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            %69 = sme.tile_view %0[0] : !sme.tile<f32>
            sme.mopa %69, %66#0, %68#0 : !sme.tile<f32>, vector<[4]xf32>
            %70 = armature.view %62 : memref<?xf32>
            %71:4 = sve.load_multi %70[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            %72 = sme.tile_view %0[1] : !sme.tile<f32>
            sme.mopa %72, %66#0, %71#0 : !sme.tile<f32>, vector<[4]xf32>
            %73 = armature.view %63 : memref<?xf32>
            %74:4 = sve.load_multi %73[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            %75 = sme.tile_view %0[2] : !sme.tile<f32>
            sme.mopa %75, %66#0, %74#0 : !sme.tile<f32>, vector<[4]xf32>
            %76 = armature.view %64 : memref<?xf32>
            %77:4 = sve.load_multi %76[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            %78 = sme.tile_view %0[3] : !sme.tile<f32>
            sme.mopa %78, %66#0, %77#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %69, %66#1, %68#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %66#1, %71#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %66#1, %74#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %66#1, %77#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %69, %66#2, %68#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %66#2, %71#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %66#2, %74#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %66#2, %77#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %69, %66#3, %68#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %66#3, %71#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %66#3, %74#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %66#3, %77#3 : !sme.tile<f32>, vector<[4]xf32>
            %79 = armature.address %65[%11] : memref<?xf32>
            %80 = armature.view %79 : memref<?xf32>
            %81:4 = sve.load_multi %80[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            %82 = armature.address %67[%11] : memref<?xf32>
            %83 = armature.view %82 : memref<?xf32>
            %84:4 = sve.load_multi %83[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %69, %81#0, %84#0 : !sme.tile<f32>, vector<[4]xf32>
            %85 = armature.address %70[%11] : memref<?xf32>
            %86 = armature.view %85 : memref<?xf32>
            %87:4 = sve.load_multi %86[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %72, %81#0, %87#0 : !sme.tile<f32>, vector<[4]xf32>
            %88 = armature.address %73[%11] : memref<?xf32>
            %89 = armature.view %88 : memref<?xf32>
            %90:4 = sve.load_multi %89[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %75, %81#0, %90#0 : !sme.tile<f32>, vector<[4]xf32>
            %91 = armature.address %76[%11] : memref<?xf32>
            %92 = armature.view %91 : memref<?xf32>
            %93:4 = sve.load_multi %92[%c0], %29 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %78, %81#0, %93#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %69, %81#1, %84#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %81#1, %87#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %81#1, %90#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %81#1, %93#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %69, %81#2, %84#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %81#2, %87#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %81#2, %90#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %81#2, %93#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %69, %81#3, %84#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %81#3, %87#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %81#3, %90#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %81#3, %93#3 : !sme.tile<f32>, vector<[4]xf32>
            %94 = sve.vscale * 32
            %95 = armature.address %65[%94] : memref<?xf32>
            %96 = armature.opaque %95 : !llvm.ptr
            %97 = armature.address %67[%94] : memref<?xf32>
            %98 = armature.opaque %97 : !llvm.ptr
            %99 = armature.address %70[%94] : memref<?xf32>
            %100 = armature.opaque %99 : !llvm.ptr
            %101 = armature.address %73[%94] : memref<?xf32>
            %102 = armature.opaque %101 : !llvm.ptr
            %103 = armature.address %76[%94] : memref<?xf32>
            %104 = armature.opaque %103 : !llvm.ptr
            scf.yield %96, %98, %100, %102, %104 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
          } {loop_annotation = #loop_annotation}
          %43 = arith.subi %c32, %arg5 : index
          %44 = arith.minsi %43, %6 : index
          %45 = arith.muli %arg5, %c64 : index
          %46 = armature.view %arg3 : memref<?xf32>
          %47 = armature.address %46[%45] : memref<?xf32>
          %48 = armature.view %47 : memref<?xf32>
          %49 = armature.address %48[%arg4] : memref<?xf32>
          %50 = arith.remui %44, %c4 : index
          %51 = arith.subi %44, %50 : index
          %52 = arith.muli %51, %c4 : index
          %53 = arith.cmpi sgt, %52, %c0 : index
          %54 = scf.if %53 -> (!llvm.ptr) {
            %60:2 = scf.while (%arg6 = %c0, %arg7 = %49) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %61 = armature.opaque %arg6 : index
              %62 = armature.opaque %arg7 : !llvm.ptr
              %63 = sme.tile_view %0[0] : !sme.tile<i8>
              %64:4 = sme.read_slices %63[%61] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %65 = armature.view %62 : memref<?xi8>
              sve.store_multi (%64#0, %64#1, %64#2, %64#3), %65[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
              %66 = arith.addi %61, %c4 : index
              %67 = armature.address %65[%12] : memref<?xi8>
              %68:4 = sme.read_slices %63[%66] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %69 = armature.view %67 : memref<?xi8>
              sve.store_multi (%68#0, %68#1, %68#2, %68#3), %69[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
              %70 = arith.addi %61, %c8 : index
              %71 = armature.address %65[%13] : memref<?xi8>
              %72:4 = sme.read_slices %63[%70] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %73 = armature.view %71 : memref<?xi8>
              sve.store_multi (%72#0, %72#1, %72#2, %72#3), %73[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
              %74 = arith.addi %61, %c12 : index
              %75 = armature.address %65[%14] : memref<?xi8>
              %76:4 = sme.read_slices %63[%74] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %77 = armature.view %75 : memref<?xi8>
              sve.store_multi (%76#0, %76#1, %76#2, %76#3), %77[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
              %78 = armature.address %65[%c1024] : memref<?xi8>
              %79 = armature.opaque %78 : !llvm.ptr
              %80 = arith.addi %61, %c16 : index
              %81 = arith.cmpi slt, %80, %52 : index
              scf.condition(%81) %80, %79 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
            scf.yield %60#1 : !llvm.ptr
          } else {
            scf.yield %49 : !llvm.ptr
          }
          %55 = arith.andi %44, %c2 : index
          %56 = arith.cmpi eq, %55, %c0 : index
          %57:2 = scf.if %56 -> (index, !llvm.ptr) {
            scf.yield %52, %54 : index, !llvm.ptr
          } else {
            %60 = armature.opaque %52 : index
            %61 = armature.opaque %54 : !llvm.ptr
            %62 = sme.tile_view %0[0] : !sme.tile<i8>
            %63:4 = sme.read_slices %62[%60] : !sme.tile<i8>, 4 x vector<[16]xi8>
            %64 = armature.view %61 : memref<?xi8>
            sve.store_multi (%63#0, %63#1, %63#2, %63#3), %64[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
            %65 = arith.addi %60, %c4 : index
            %66 = armature.address %64[%12] : memref<?xi8>
            %67:4 = sme.read_slices %62[%65] : !sme.tile<i8>, 4 x vector<[16]xi8>
            %68 = armature.view %66 : memref<?xi8>
            sve.store_multi (%67#0, %67#1, %67#2, %67#3), %68[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
            %69 = armature.address %64[%c512] : memref<?xi8>
            %70 = armature.opaque %69 : !llvm.ptr
            %71 = arith.addi %60, %c8 : index
            scf.yield %71, %70 : index, !llvm.ptr
          }
          %58 = arith.andi %44, %c1 : index
          %59 = arith.cmpi eq, %58, %c0 : index
          scf.if %59 {
          } else {
            %60 = armature.opaque %57#0 : index
            %61 = armature.opaque %57#1 : !llvm.ptr
            %62 = sme.tile_view %0[0] : !sme.tile<i8>
            %63:4 = sme.read_slices %62[%60] : !sme.tile<i8>, 4 x vector<[16]xi8>
            %64 = armature.view %61 : memref<?xi8>
            sve.store_multi (%63#0, %63#1, %63#2, %63#3), %64[%c0], %17 : memref<?xi8>, 4 x vector<[16]xi8>
          }
        } {loop_annotation = #loop_annotation}
      } {loop_annotation = #loop_annotation}
    }
    return
  }
}

