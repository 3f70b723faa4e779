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
  func.func private @armature_layer.streaming(%arg0: memref<24576xi8>, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr) attributes {arm_locally_streaming, llvm.linkage = #llvm.linkage<internal>, no_inline, sme.expanded_za} {
    %0 = sme.get_tpidr2
    %c0_i64 = arith.constant 0 : i64
    %1 = arith.cmpi ne, %0, %c0_i64 : i64
    scf.if %1 {
      sme.save_za %0
      %c0_i64_1 = arith.constant 0 : i64
      sme.set_tpidr2 %c0_i64_1
    }
    sme.enable_za
    %2 = sme.get_array : !sme.array
    sme.zero %2 : !sme.array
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
    %3 = sme.alloc_array : !sme.array
    %4 = sve.vscale * 4
    %view = memref.view %arg0[%c0][] : memref<24576xi8> to memref<3072xf32>
    %5 = armature.address %view[%c0] : memref<3072xf32>
    %view_0 = memref.view %arg0[%c12288][] : memref<24576xi8> to memref<3072xf32>
    %6 = armature.address %view_0[%c0] : memref<3072xf32>
    %7 = armature.opaque %4 : index
    %8 = arith.cmpi eq, %7, %c16 : index
    scf.if %8 {
      %9 = armature.opaque %c192 : index
      %10 = armature.opaque %c384 : index
      %11 = armature.opaque %c576 : index
      %12 = armature.opaque %c768 : index
      %13 = armature.opaque %c960 : index
      %14 = armature.opaque %c1152 : index
      %15 = armature.opaque %c1344 : index
      %16 = sve.while_count lt %c0, %c192 bits 8 vectors 4
      scf.for %arg4 = %c0 to %c64 step %c16 {
        %27 = arith.muli %arg4, %c48 : index
        %28 = armature.view %arg1 : memref<?xf32>
        %29 = armature.address %28[%27] : memref<?xf32>
        %30 = armature.opaque %29 : !llvm.ptr
        %31 = armature.view %30 : memref<?xi8>
        %32:4 = sve.load_multi %31[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        %33 = sme.tile_view %3[0] : !sme.tile<i8>
        sme.write_slices %33[%c0], %32#0, %32#1, %32#2, %32#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %34 = armature.address %31[%9] : memref<?xi8>
        %35 = armature.view %34 : memref<?xi8>
        %36:4 = sve.load_multi %35[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c4], %36#0, %36#1, %36#2, %36#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %37 = armature.address %31[%10] : memref<?xi8>
        %38 = armature.view %37 : memref<?xi8>
        %39:4 = sve.load_multi %38[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c8], %39#0, %39#1, %39#2, %39#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %40 = armature.address %31[%11] : memref<?xi8>
        %41 = armature.view %40 : memref<?xi8>
        %42:4 = sve.load_multi %41[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c12], %42#0, %42#1, %42#2, %42#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %43 = armature.address %31[%12] : memref<?xi8>
        %44 = armature.view %43 : memref<?xi8>
        %45:4 = sve.load_multi %44[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c16], %45#0, %45#1, %45#2, %45#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %46 = armature.address %31[%13] : memref<?xi8>
        %47 = armature.view %46 : memref<?xi8>
        %48:4 = sve.load_multi %47[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c20], %48#0, %48#1, %48#2, %48#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %49 = armature.address %31[%14] : memref<?xi8>
        %50 = armature.view %49 : memref<?xi8>
        %51:4 = sve.load_multi %50[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c24], %51#0, %51#1, %51#2, %51#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %52 = armature.address %31[%15] : memref<?xi8>
        %53 = armature.view %52 : memref<?xi8>
        %54:4 = sve.load_multi %53[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c28], %54#0, %54#1, %54#2, %54#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %55 = armature.address %31[%c1536] : memref<?xi8>
        %56 = armature.opaque %55 : !llvm.ptr
        %57 = armature.view %56 : memref<?xi8>
        %58:4 = sve.load_multi %57[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c32], %58#0, %58#1, %58#2, %58#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %59 = armature.address %57[%9] : memref<?xi8>
        %60 = armature.view %59 : memref<?xi8>
        %61:4 = sve.load_multi %60[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c36], %61#0, %61#1, %61#2, %61#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %62 = armature.address %57[%10] : memref<?xi8>
        %63 = armature.view %62 : memref<?xi8>
        %64:4 = sve.load_multi %63[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c40], %64#0, %64#1, %64#2, %64#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %65 = armature.address %57[%11] : memref<?xi8>
        %66 = armature.view %65 : memref<?xi8>
        %67:4 = sve.load_multi %66[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c44], %67#0, %67#1, %67#2, %67#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %68 = armature.address %57[%12] : memref<?xi8>
        %69 = armature.view %68 : memref<?xi8>
        %70:4 = sve.load_multi %69[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c48], %70#0, %70#1, %70#2, %70#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %71 = armature.address %57[%13] : memref<?xi8>
        %72 = armature.view %71 : memref<?xi8>
        %73:4 = sve.load_multi %72[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c52], %73#0, %73#1, %73#2, %73#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %74 = armature.address %57[%14] : memref<?xi8>
        %75 = armature.view %74 : memref<?xi8>
        %76:4 = sve.load_multi %75[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c56], %76#0, %76#1, %76#2, %76#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %77 = armature.address %57[%15] : memref<?xi8>
        %78 = armature.view %77 : memref<?xi8>
        %79:4 = sve.load_multi %78[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c60], %79#0, %79#1, %79#2, %79#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %80 = armature.view %6 : memref<?xf32>
        %81 = armature.address %80[%27] : memref<?xf32>
        %82 = sve.true_count bits 32
        %83 = sve.vscale * 64
        %84 = sve.vscale * 128
        %85 = sve.vscale * 192
        %86 = sve.vscale * 256
        %87 = sve.vscale * 320
        %88 = sve.vscale * 384
        %89 = sve.vscale * 448
        %90 = armature.opaque %81 : !llvm.ptr
        %91 = sme.tile_view %3[0] : !sme.tile<f32>
        %92:4 = sme.read_slices vertical %91[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %93 = armature.view %90 : memref<?xi8>
        sve.store_multi (%92#0, %92#1, %92#2, %92#3), %93[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %94:4 = sme.read_slices vertical %91[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %95 = armature.address %93[%83] : memref<?xi8>
        %96 = armature.view %95 : memref<?xi8>
        sve.store_multi (%94#0, %94#1, %94#2, %94#3), %96[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %97:4 = sme.read_slices vertical %91[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %98 = armature.address %93[%84] : memref<?xi8>
        %99 = armature.view %98 : memref<?xi8>
        sve.store_multi (%97#0, %97#1, %97#2, %97#3), %99[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %100:4 = sme.read_slices vertical %91[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %101 = armature.address %93[%85] : memref<?xi8>
        %102 = armature.view %101 : memref<?xi8>
        sve.store_multi (%100#0, %100#1, %100#2, %100#3), %102[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %103 = sme.tile_view %3[1] : !sme.tile<f32>
        %104:4 = sme.read_slices vertical %103[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %105 = armature.address %93[%86] : memref<?xi8>
        %106 = armature.view %105 : memref<?xi8>
        sve.store_multi (%104#0, %104#1, %104#2, %104#3), %106[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %107:4 = sme.read_slices vertical %103[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %108 = armature.address %93[%87] : memref<?xi8>
        %109 = armature.view %108 : memref<?xi8>
        sve.store_multi (%107#0, %107#1, %107#2, %107#3), %109[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %110:4 = sme.read_slices vertical %103[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %111 = armature.address %93[%88] : memref<?xi8>
        %112 = armature.view %111 : memref<?xi8>
        sve.store_multi (%110#0, %110#1, %110#2, %110#3), %112[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %113:4 = sme.read_slices vertical %103[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %114 = armature.address %93[%89] : memref<?xi8>
        %115 = armature.view %114 : memref<?xi8>
        sve.store_multi (%113#0, %113#1, %113#2, %113#3), %115[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %116 = sme.tile_view %3[2] : !sme.tile<f32>
        %117:4 = sme.read_slices vertical %116[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %118 = armature.address %93[%c2048] : memref<?xi8>
        %119 = armature.opaque %118 : !llvm.ptr
        %120 = armature.view %119 : memref<?xi8>
        sve.store_multi (%117#0, %117#1, %117#2, %117#3), %120[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %121:4 = sme.read_slices vertical %116[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %122 = armature.address %120[%83] : memref<?xi8>
        %123 = armature.view %122 : memref<?xi8>
        sve.store_multi (%121#0, %121#1, %121#2, %121#3), %123[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %124:4 = sme.read_slices vertical %116[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %125 = armature.address %120[%84] : memref<?xi8>
        %126 = armature.view %125 : memref<?xi8>
        sve.store_multi (%124#0, %124#1, %124#2, %124#3), %126[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %127:4 = sme.read_slices vertical %116[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %128 = armature.address %120[%85] : memref<?xi8>
        %129 = armature.view %128 : memref<?xi8>
        sve.store_multi (%127#0, %127#1, %127#2, %127#3), %129[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
      } {loop_annotation = #loop_annotation}
      scf.for %arg4 = %c0 to %c32 step %c16 {
        %27 = arith.muli %arg4, %c48 : index
        %28 = armature.view %arg2 : memref<?xf32>
        %29 = armature.address %28[%27] : memref<?xf32>
        %30 = armature.opaque %29 : !llvm.ptr
        %31 = armature.view %30 : memref<?xi8>
        %32:4 = sve.load_multi %31[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        %33 = sme.tile_view %3[0] : !sme.tile<i8>
        sme.write_slices %33[%c0], %32#0, %32#1, %32#2, %32#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %34 = armature.address %31[%9] : memref<?xi8>
        %35 = armature.view %34 : memref<?xi8>
        %36:4 = sve.load_multi %35[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c4], %36#0, %36#1, %36#2, %36#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %37 = armature.address %31[%10] : memref<?xi8>
        %38 = armature.view %37 : memref<?xi8>
        %39:4 = sve.load_multi %38[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c8], %39#0, %39#1, %39#2, %39#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %40 = armature.address %31[%11] : memref<?xi8>
        %41 = armature.view %40 : memref<?xi8>
        %42:4 = sve.load_multi %41[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c12], %42#0, %42#1, %42#2, %42#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %43 = armature.address %31[%12] : memref<?xi8>
        %44 = armature.view %43 : memref<?xi8>
        %45:4 = sve.load_multi %44[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c16], %45#0, %45#1, %45#2, %45#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %46 = armature.address %31[%13] : memref<?xi8>
        %47 = armature.view %46 : memref<?xi8>
        %48:4 = sve.load_multi %47[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c20], %48#0, %48#1, %48#2, %48#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %49 = armature.address %31[%14] : memref<?xi8>
        %50 = armature.view %49 : memref<?xi8>
        %51:4 = sve.load_multi %50[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c24], %51#0, %51#1, %51#2, %51#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %52 = armature.address %31[%15] : memref<?xi8>
        %53 = armature.view %52 : memref<?xi8>
        %54:4 = sve.load_multi %53[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c28], %54#0, %54#1, %54#2, %54#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %55 = armature.address %31[%c1536] : memref<?xi8>
        %56 = armature.opaque %55 : !llvm.ptr
        %57 = armature.view %56 : memref<?xi8>
        %58:4 = sve.load_multi %57[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c32], %58#0, %58#1, %58#2, %58#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %59 = armature.address %57[%9] : memref<?xi8>
        %60 = armature.view %59 : memref<?xi8>
        %61:4 = sve.load_multi %60[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c36], %61#0, %61#1, %61#2, %61#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %62 = armature.address %57[%10] : memref<?xi8>
        %63 = armature.view %62 : memref<?xi8>
        %64:4 = sve.load_multi %63[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c40], %64#0, %64#1, %64#2, %64#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %65 = armature.address %57[%11] : memref<?xi8>
        %66 = armature.view %65 : memref<?xi8>
        %67:4 = sve.load_multi %66[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c44], %67#0, %67#1, %67#2, %67#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %68 = armature.address %57[%12] : memref<?xi8>
        %69 = armature.view %68 : memref<?xi8>
        %70:4 = sve.load_multi %69[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c48], %70#0, %70#1, %70#2, %70#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %71 = armature.address %57[%13] : memref<?xi8>
        %72 = armature.view %71 : memref<?xi8>
        %73:4 = sve.load_multi %72[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c52], %73#0, %73#1, %73#2, %73#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %74 = armature.address %57[%14] : memref<?xi8>
        %75 = armature.view %74 : memref<?xi8>
        %76:4 = sve.load_multi %75[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c56], %76#0, %76#1, %76#2, %76#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %77 = armature.address %57[%15] : memref<?xi8>
        %78 = armature.view %77 : memref<?xi8>
        %79:4 = sve.load_multi %78[%c0], %16 : memref<?xi8>, 4 x vector<[16]xi8>
        sme.write_slices %33[%c60], %79#0, %79#1, %79#2, %79#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
        %80 = armature.view %5 : memref<?xf32>
        %81 = armature.address %80[%27] : memref<?xf32>
        %82 = sve.true_count bits 32
        %83 = sve.vscale * 64
        %84 = sve.vscale * 128
        %85 = sve.vscale * 192
        %86 = sve.vscale * 256
        %87 = sve.vscale * 320
        %88 = sve.vscale * 384
        %89 = sve.vscale * 448
        %90 = armature.opaque %81 : !llvm.ptr
        %91 = sme.tile_view %3[0] : !sme.tile<f32>
        %92:4 = sme.read_slices vertical %91[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %93 = armature.view %90 : memref<?xi8>
        sve.store_multi (%92#0, %92#1, %92#2, %92#3), %93[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %94:4 = sme.read_slices vertical %91[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %95 = armature.address %93[%83] : memref<?xi8>
        %96 = armature.view %95 : memref<?xi8>
        sve.store_multi (%94#0, %94#1, %94#2, %94#3), %96[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %97:4 = sme.read_slices vertical %91[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %98 = armature.address %93[%84] : memref<?xi8>
        %99 = armature.view %98 : memref<?xi8>
        sve.store_multi (%97#0, %97#1, %97#2, %97#3), %99[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %100:4 = sme.read_slices vertical %91[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %101 = armature.address %93[%85] : memref<?xi8>
        %102 = armature.view %101 : memref<?xi8>
        sve.store_multi (%100#0, %100#1, %100#2, %100#3), %102[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %103 = sme.tile_view %3[1] : !sme.tile<f32>
        %104:4 = sme.read_slices vertical %103[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %105 = armature.address %93[%86] : memref<?xi8>
        %106 = armature.view %105 : memref<?xi8>
        sve.store_multi (%104#0, %104#1, %104#2, %104#3), %106[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %107:4 = sme.read_slices vertical %103[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %108 = armature.address %93[%87] : memref<?xi8>
        %109 = armature.view %108 : memref<?xi8>
        sve.store_multi (%107#0, %107#1, %107#2, %107#3), %109[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %110:4 = sme.read_slices vertical %103[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %111 = armature.address %93[%88] : memref<?xi8>
        %112 = armature.view %111 : memref<?xi8>
        sve.store_multi (%110#0, %110#1, %110#2, %110#3), %112[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %113:4 = sme.read_slices vertical %103[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %114 = armature.address %93[%89] : memref<?xi8>
        %115 = armature.view %114 : memref<?xi8>
        sve.store_multi (%113#0, %113#1, %113#2, %113#3), %115[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %116 = sme.tile_view %3[2] : !sme.tile<f32>
        %117:4 = sme.read_slices vertical %116[%c0] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %118 = armature.address %93[%c2048] : memref<?xi8>
        %119 = armature.opaque %118 : !llvm.ptr
        %120 = armature.view %119 : memref<?xi8>
        sve.store_multi (%117#0, %117#1, %117#2, %117#3), %120[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %121:4 = sme.read_slices vertical %116[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %122 = armature.address %120[%83] : memref<?xi8>
        %123 = armature.view %122 : memref<?xi8>
        sve.store_multi (%121#0, %121#1, %121#2, %121#3), %123[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %124:4 = sme.read_slices vertical %116[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %125 = armature.address %120[%84] : memref<?xi8>
        %126 = armature.view %125 : memref<?xi8>
        sve.store_multi (%124#0, %124#1, %124#2, %124#3), %126[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
        %127:4 = sme.read_slices vertical %116[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
        %128 = armature.address %120[%85] : memref<?xi8>
        %129 = armature.view %128 : memref<?xi8>
        sve.store_multi (%127#0, %127#1, %127#2, %127#3), %129[%c0], %82 : memref<?xi8>, 4 x vector<[4]xf32>
      } {loop_annotation = #loop_annotation}
      %17 = sve.vscale * 16
      %18 = sve.vscale * 32
      %19 = sve.vscale * 48
      %20 = armature.opaque %c256 : index
      %21 = armature.opaque %c512 : index
      %22 = armature.opaque %c1024 : index
      %23 = armature.opaque %c1280 : index
      %24 = armature.opaque %c1536 : index
      %25 = armature.opaque %c1792 : index
      %26 = sve.true_count bits 8
      scf.for %arg4 = %c0 to %c32 step %c16 {
        sme.zero %3 : !sme.array
        %27 = sve.true_count bits 32
        %28 = arith.muli %arg4, %c48 : index
        %29 = armature.view %5 : memref<?xf32>
        %30 = armature.address %29[%28] : memref<?xf32>
        %31 = armature.view %6 : memref<?xf32>
        %32 = armature.address %31[%c768] : memref<?xf32>
        %33 = armature.address %31[%c1536] : memref<?xf32>
        %34 = armature.address %31[%c2304] : memref<?xf32>
        %35:5 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %30, %arg7 = %6, %arg8 = %32, %arg9 = %33, %arg10 = %34) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
          %89 = armature.opaque %arg6 : !llvm.ptr
          %90 = armature.opaque %arg7 : !llvm.ptr
          %91 = armature.opaque %arg8 : !llvm.ptr
          %92 = armature.opaque %arg9 : !llvm.ptr
          %93 = armature.opaque %arg10 : !llvm.ptr
          %94 = armature.view %89 : memref<?xf32>
          %95:4 = sve.load_multi %94[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %96 = armature.view %90 : memref<?xf32>
          %97:4 = sve.load_multi %96[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %98 = sme.tile_view %3[0] : !sme.tile<f32>
          sme.mopa %98, %95#0, %97#0 : !sme.tile<f32>, vector<[4]xf32>
          %99 = armature.view %91 : memref<?xf32>
          %100:4 = sve.load_multi %99[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %101 = sme.tile_view %3[1] : !sme.tile<f32>
          sme.mopa %101, %95#0, %100#0 : !sme.tile<f32>, vector<[4]xf32>
          %102 = armature.view %92 : memref<?xf32>
          %103:4 = sve.load_multi %102[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %104 = sme.tile_view %3[2] : !sme.tile<f32>
          sme.mopa %104, %95#0, %103#0 : !sme.tile<f32>, vector<[4]xf32>
          %105 = armature.view %93 : memref<?xf32>
          %106:4 = sve.load_multi %105[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %107 = sme.tile_view %3[3] : !sme.tile<f32>
          sme.mopa %107, %95#0, %106#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %95#1, %97#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %95#1, %100#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %95#1, %103#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %95#1, %106#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %95#2, %97#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %95#2, %100#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %95#2, %103#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %95#2, %106#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %95#3, %97#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %95#3, %100#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %95#3, %103#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %95#3, %106#3 : !sme.tile<f32>, vector<[4]xf32>
          %108 = armature.address %94[%17] : memref<?xf32>
          %109 = armature.view %108 : memref<?xf32>
          %110:4 = sve.load_multi %109[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %111 = armature.address %96[%17] : memref<?xf32>
          %112 = armature.view %111 : memref<?xf32>
          %113:4 = sve.load_multi %112[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %98, %110#0, %113#0 : !sme.tile<f32>, vector<[4]xf32>
          %114 = armature.address %99[%17] : memref<?xf32>
          %115 = armature.view %114 : memref<?xf32>
          %116:4 = sve.load_multi %115[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %101, %110#0, %116#0 : !sme.tile<f32>, vector<[4]xf32>
          %117 = armature.address %102[%17] : memref<?xf32>
          %118 = armature.view %117 : memref<?xf32>
          %119:4 = sve.load_multi %118[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %104, %110#0, %119#0 : !sme.tile<f32>, vector<[4]xf32>
          %120 = armature.address %105[%17] : memref<?xf32>
          %121 = armature.view %120 : memref<?xf32>
          %122:4 = sve.load_multi %121[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %107, %110#0, %122#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %110#1, %113#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %110#1, %116#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %110#1, %119#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %110#1, %122#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %110#2, %113#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %110#2, %116#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %110#2, %119#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %110#2, %122#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %110#3, %113#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %110#3, %116#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %110#3, %119#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %110#3, %122#3 : !sme.tile<f32>, vector<[4]xf32>
          %123 = armature.address %94[%18] : memref<?xf32>
          %124 = armature.view %123 : memref<?xf32>
          %125:4 = sve.load_multi %124[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %126 = armature.address %96[%18] : memref<?xf32>
          %127 = armature.view %126 : memref<?xf32>
          %128:4 = sve.load_multi %127[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %98, %125#0, %128#0 : !sme.tile<f32>, vector<[4]xf32>
          %129 = armature.address %99[%18] : memref<?xf32>
          %130 = armature.view %129 : memref<?xf32>
          %131:4 = sve.load_multi %130[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %101, %125#0, %131#0 : !sme.tile<f32>, vector<[4]xf32>
          %132 = armature.address %102[%18] : memref<?xf32>
          %133 = armature.view %132 : memref<?xf32>
          %134:4 = sve.load_multi %133[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %104, %125#0, %134#0 : !sme.tile<f32>, vector<[4]xf32>
          %135 = armature.address %105[%18] : memref<?xf32>
          %136 = armature.view %135 : memref<?xf32>
          %137:4 = sve.load_multi %136[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %107, %125#0, %137#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %125#1, %128#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %125#1, %131#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %125#1, %134#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %125#1, %137#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %125#2, %128#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %125#2, %131#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %125#2, %134#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %125#2, %137#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %125#3, %128#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %125#3, %131#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %125#3, %134#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %125#3, %137#3 : !sme.tile<f32>, vector<[4]xf32>
          %138 = armature.address %94[%19] : memref<?xf32>
          %139 = armature.view %138 : memref<?xf32>
          %140:4 = sve.load_multi %139[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          %141 = armature.address %96[%19] : memref<?xf32>
          %142 = armature.view %141 : memref<?xf32>
          %143:4 = sve.load_multi %142[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %98, %140#0, %143#0 : !sme.tile<f32>, vector<[4]xf32>
          %144 = armature.address %99[%19] : memref<?xf32>
          %145 = armature.view %144 : memref<?xf32>
          %146:4 = sve.load_multi %145[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %101, %140#0, %146#0 : !sme.tile<f32>, vector<[4]xf32>
          %147 = armature.address %102[%19] : memref<?xf32>
          %148 = armature.view %147 : memref<?xf32>
          %149:4 = sve.load_multi %148[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %104, %140#0, %149#0 : !sme.tile<f32>, vector<[4]xf32>
          %150 = armature.address %105[%19] : memref<?xf32>
          %151 = armature.view %150 : memref<?xf32>
          %152:4 = sve.load_multi %151[%c0], %27 : memref<?xf32>, 4 x vector<[4]xf32>
          sme.mopa %107, %140#0, %152#0 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %140#1, %143#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %140#1, %146#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %140#1, %149#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %140#1, %152#1 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %140#2, %143#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %140#2, %146#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %140#2, %149#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %140#2, %152#2 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %98, %140#3, %143#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %101, %140#3, %146#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %104, %140#3, %149#3 : !sme.tile<f32>, vector<[4]xf32>
          sme.mopa %107, %140#3, %152#3 : !sme.tile<f32>, vector<[4]xf32>
          %153 = armature.address %94[%c256] : memref<?xf32>
          %154 = armature.opaque %153 : !llvm.ptr
          %155 = armature.address %96[%c256] : memref<?xf32>
          %156 = armature.opaque %155 : !llvm.ptr
          %157 = armature.address %99[%c256] : memref<?xf32>
          %158 = armature.opaque %157 : !llvm.ptr
          %159 = armature.address %102[%c256] : memref<?xf32>
          %160 = armature.opaque %159 : !llvm.ptr
          %161 = armature.address %105[%c256] : memref<?xf32>
          %162 = armature.opaque %161 : !llvm.ptr
          scf.yield %154, %156, %158, %160, %162 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
        } {loop_annotation = #loop_annotation}
        %36 = arith.muli %arg4, %c64 : index
        %37 = armature.view %arg3 : memref<?xf32>
        %38 = armature.address %37[%36] : memref<?xf32>
        %39 = armature.opaque %38 : !llvm.ptr
        %40 = sme.tile_view %3[0] : !sme.tile<i8>
        %41:4 = sme.read_slices %40[%c0] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %42 = armature.view %39 : memref<?xi8>
        sve.store_multi (%41#0, %41#1, %41#2, %41#3), %42[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %43 = armature.address %42[%20] : memref<?xi8>
        %44:4 = sme.read_slices %40[%c4] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %45 = armature.view %43 : memref<?xi8>
        sve.store_multi (%44#0, %44#1, %44#2, %44#3), %45[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %46 = armature.address %42[%21] : memref<?xi8>
        %47:4 = sme.read_slices %40[%c8] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %48 = armature.view %46 : memref<?xi8>
        sve.store_multi (%47#0, %47#1, %47#2, %47#3), %48[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %49 = armature.address %42[%12] : memref<?xi8>
        %50:4 = sme.read_slices %40[%c12] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %51 = armature.view %49 : memref<?xi8>
        sve.store_multi (%50#0, %50#1, %50#2, %50#3), %51[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %52 = armature.address %42[%22] : memref<?xi8>
        %53:4 = sme.read_slices %40[%c16] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %54 = armature.view %52 : memref<?xi8>
        sve.store_multi (%53#0, %53#1, %53#2, %53#3), %54[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %55 = armature.address %42[%23] : memref<?xi8>
        %56:4 = sme.read_slices %40[%c20] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %57 = armature.view %55 : memref<?xi8>
        sve.store_multi (%56#0, %56#1, %56#2, %56#3), %57[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %58 = armature.address %42[%24] : memref<?xi8>
        %59:4 = sme.read_slices %40[%c24] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %60 = armature.view %58 : memref<?xi8>
        sve.store_multi (%59#0, %59#1, %59#2, %59#3), %60[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %61 = armature.address %42[%25] : memref<?xi8>
        %62:4 = sme.read_slices %40[%c28] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %63 = armature.view %61 : memref<?xi8>
        sve.store_multi (%62#0, %62#1, %62#2, %62#3), %63[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %64 = armature.address %42[%c2048] : memref<?xi8>
        %65 = armature.opaque %64 : !llvm.ptr
        %66:4 = sme.read_slices %40[%c32] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %67 = armature.view %65 : memref<?xi8>
        sve.store_multi (%66#0, %66#1, %66#2, %66#3), %67[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %68 = armature.address %67[%20] : memref<?xi8>
        %69:4 = sme.read_slices %40[%c36] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %70 = armature.view %68 : memref<?xi8>
        sve.store_multi (%69#0, %69#1, %69#2, %69#3), %70[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %71 = armature.address %67[%21] : memref<?xi8>
        %72:4 = sme.read_slices %40[%c40] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %73 = armature.view %71 : memref<?xi8>
        sve.store_multi (%72#0, %72#1, %72#2, %72#3), %73[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %74 = armature.address %67[%12] : memref<?xi8>
        %75:4 = sme.read_slices %40[%c44] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %76 = armature.view %74 : memref<?xi8>
        sve.store_multi (%75#0, %75#1, %75#2, %75#3), %76[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %77 = armature.address %67[%22] : memref<?xi8>
        %78:4 = sme.read_slices %40[%c48] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %79 = armature.view %77 : memref<?xi8>
        sve.store_multi (%78#0, %78#1, %78#2, %78#3), %79[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %80 = armature.address %67[%23] : memref<?xi8>
        %81:4 = sme.read_slices %40[%c52] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %82 = armature.view %80 : memref<?xi8>
        sve.store_multi (%81#0, %81#1, %81#2, %81#3), %82[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %83 = armature.address %67[%24] : memref<?xi8>
        %84:4 = sme.read_slices %40[%c56] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %85 = armature.view %83 : memref<?xi8>
        sve.store_multi (%84#0, %84#1, %84#2, %84#3), %85[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
        %86 = armature.address %67[%25] : memref<?xi8>
        %87:4 = sme.read_slices %40[%c60] : !sme.tile<i8>, 4 x vector<[16]xi8>
        %88 = armature.view %86 : memref<?xi8>
        sve.store_multi (%87#0, %87#1, %87#2, %87#3), %88[%c0], %26 : memref<?xi8>, 4 x vector<[16]xi8>
      } {loop_annotation = #loop_annotation}
    } else {
      %9 = armature.opaque %7 : index
      %10 = armature.opaque %c192 : index
      %11 = armature.opaque %c384 : index
      %12 = armature.opaque %c576 : index
      scf.for %arg4 = %c0 to %c48 step %9 {
        %18 = arith.subi %c48, %arg4 : index
        %19 = arith.minsi %18, %9 : index
        %20 = arith.muli %arg4, %c4 : index
        %21 = arith.muli %18, %c4 : index
        %22 = sve.while lt %c0, %21 : vector<[16]xi1>
        scf.for %arg5 = %c0 to %c64 step %9 {
          %23 = arith.muli %arg5, %c48 : index
          %24 = armature.view %arg1 : memref<?xf32>
          %25 = armature.address %24[%23] : memref<?xf32>
          %26 = armature.view %25 : memref<?xi8>
          %27 = armature.address %26[%20] : memref<?xi8>
          %28 = arith.subi %c64, %arg5 : index
          %29 = arith.minsi %28, %9 : index
          %30 = arith.remui %29, %c4 : index
          %31 = arith.subi %29, %30 : index
          %32 = arith.muli %31, %c4 : index
          %33 = arith.cmpi sgt, %32, %c0 : index
          %34 = scf.if %33 -> (!llvm.ptr) {
            %47:2 = scf.while (%arg6 = %c0, %arg7 = %27) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %48 = armature.opaque %arg6 : index
              %49 = armature.opaque %arg7 : !llvm.ptr
              %50 = sme.tile_view %3[0] : !sme.tile<i8>
              %51 = armature.view %49 : memref<?xi8>
              sme.load_slice %50[%48], %51[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %52 = arith.addi %48, %c4 : index
              %53 = armature.address %51[%10] : memref<?xi8>
              %54 = armature.view %53 : memref<?xi8>
              sme.load_slice %50[%52], %54[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %55 = arith.addi %48, %c8 : index
              %56 = armature.address %51[%11] : memref<?xi8>
              %57 = armature.view %56 : memref<?xi8>
              sme.load_slice %50[%55], %57[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %58 = arith.addi %48, %c12 : index
              %59 = armature.address %51[%12] : memref<?xi8>
              %60 = armature.view %59 : memref<?xi8>
              sme.load_slice %50[%58], %60[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %61 = armature.address %51[%c768] : memref<?xi8>
              %62 = armature.opaque %61 : !llvm.ptr
              %63 = arith.addi %48, %c16 : index
              %64 = arith.cmpi slt, %63, %32 : index
              scf.condition(%64) %63, %62 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
            scf.yield %47#1 : !llvm.ptr
          } else {
            scf.yield %27 : !llvm.ptr
          }
          %35 = arith.andi %29, %c2 : index
          %36 = arith.cmpi eq, %35, %c0 : index
          %37:2 = scf.if %36 -> (index, !llvm.ptr) {
            scf.yield %32, %34 : index, !llvm.ptr
          } else {
            %47 = armature.opaque %32 : index
            %48 = armature.opaque %34 : !llvm.ptr
            %49 = sme.tile_view %3[0] : !sme.tile<i8>
            %50 = armature.view %48 : memref<?xi8>
            sme.load_slice %49[%47], %50[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
            %51 = arith.addi %47, %c4 : index
            %52 = armature.address %50[%10] : memref<?xi8>
            %53 = armature.view %52 : memref<?xi8>
            sme.load_slice %49[%51], %53[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
            %54 = armature.address %50[%c384] : memref<?xi8>
            %55 = armature.opaque %54 : !llvm.ptr
            %56 = arith.addi %47, %c8 : index
            scf.yield %56, %55 : index, !llvm.ptr
          }
          %38 = arith.andi %29, %c1 : index
          %39 = arith.cmpi eq, %38, %c0 : index
          scf.if %39 {
          } else {
            %47 = armature.opaque %37#0 : index
            %48 = armature.opaque %37#1 : !llvm.ptr
            %49 = sme.tile_view %3[0] : !sme.tile<i8>
            %50 = armature.view %48 : memref<?xi8>
            sme.load_slice %49[%47], %50[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
          }
          %40 = arith.muli %arg4, %9 : index
          %41 = arith.addi %23, %40 : index
          %42 = armature.view %6 : memref<?xf32>
          %43 = armature.address %42[%41] : memref<?xf32>
          %44 = sve.true_count bits 32
          %45 = sve.vscale * 64
          %46 = arith.cmpi sgt, %19, %c0 : index
          scf.if %46 {
            %47:2 = scf.while (%arg6 = %c0, %arg7 = %43) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %48 = armature.opaque %arg6 : index
              %49 = armature.opaque %arg7 : !llvm.ptr
              %50 = sme.tile_view %3[0] : !sme.tile<f32>
              %51:4 = sme.read_slices vertical %50[%48] : !sme.tile<f32>, 4 x vector<[4]xf32>
              %52 = armature.view %49 : memref<?xi8>
              sve.store_multi (%51#0, %51#1, %51#2, %51#3), %52[%c0], %44 : memref<?xi8>, 4 x vector<[4]xf32>
              %53 = armature.address %52[%45] : memref<?xi8>
              %54 = armature.opaque %53 : !llvm.ptr
              %55 = arith.addi %48, %c4 : index
              %56 = arith.cmpi slt, %55, %19 : index
              scf.condition(%56) %55, %54 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
          }
        } {loop_annotation = #loop_annotation}
      } {loop_annotation = #loop_annotation}
      scf.for %arg4 = %c0 to %c48 step %9 {
        %18 = arith.subi %c48, %arg4 : index
        %19 = arith.minsi %18, %9 : index
        %20 = arith.muli %arg4, %c4 : index
        %21 = arith.muli %18, %c4 : index
        %22 = sve.while lt %c0, %21 : vector<[16]xi1>
        scf.for %arg5 = %c0 to %c32 step %9 {
          %23 = arith.muli %arg5, %c48 : index
          %24 = armature.view %arg2 : memref<?xf32>
          %25 = armature.address %24[%23] : memref<?xf32>
          %26 = armature.view %25 : memref<?xi8>
          %27 = armature.address %26[%20] : memref<?xi8>
          %28 = arith.subi %c32, %arg5 : index
          %29 = arith.minsi %28, %9 : index
          %30 = arith.remui %29, %c4 : index
          %31 = arith.subi %29, %30 : index
          %32 = arith.muli %31, %c4 : index
          %33 = arith.cmpi sgt, %32, %c0 : index
          %34 = scf.if %33 -> (!llvm.ptr) {
            %47:2 = scf.while (%arg6 = %c0, %arg7 = %27) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %48 = armature.opaque %arg6 : index
              %49 = armature.opaque %arg7 : !llvm.ptr
              %50 = sme.tile_view %3[0] : !sme.tile<i8>
              %51 = armature.view %49 : memref<?xi8>
              sme.load_slice %50[%48], %51[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %52 = arith.addi %48, %c4 : index
              %53 = armature.address %51[%10] : memref<?xi8>
              %54 = armature.view %53 : memref<?xi8>
              sme.load_slice %50[%52], %54[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %55 = arith.addi %48, %c8 : index
              %56 = armature.address %51[%11] : memref<?xi8>
              %57 = armature.view %56 : memref<?xi8>
              sme.load_slice %50[%55], %57[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %58 = arith.addi %48, %c12 : index
              %59 = armature.address %51[%12] : memref<?xi8>
              %60 = armature.view %59 : memref<?xi8>
              sme.load_slice %50[%58], %60[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
              %61 = armature.address %51[%c768] : memref<?xi8>
              %62 = armature.opaque %61 : !llvm.ptr
              %63 = arith.addi %48, %c16 : index
              %64 = arith.cmpi slt, %63, %32 : index
              scf.condition(%64) %63, %62 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
            scf.yield %47#1 : !llvm.ptr
          } else {
            scf.yield %27 : !llvm.ptr
          }
          %35 = arith.andi %29, %c2 : index
          %36 = arith.cmpi eq, %35, %c0 : index
          %37:2 = scf.if %36 -> (index, !llvm.ptr) {
            scf.yield %32, %34 : index, !llvm.ptr
          } else {
            %47 = armature.opaque %32 : index
            %48 = armature.opaque %34 : !llvm.ptr
            %49 = sme.tile_view %3[0] : !sme.tile<i8>
            %50 = armature.view %48 : memref<?xi8>
            sme.load_slice %49[%47], %50[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
            %51 = arith.addi %47, %c4 : index
            %52 = armature.address %50[%10] : memref<?xi8>
            %53 = armature.view %52 : memref<?xi8>
            sme.load_slice %49[%51], %53[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
            %54 = armature.address %50[%c384] : memref<?xi8>
            %55 = armature.opaque %54 : !llvm.ptr
            %56 = arith.addi %47, %c8 : index
            scf.yield %56, %55 : index, !llvm.ptr
          }
          %38 = arith.andi %29, %c1 : index
          %39 = arith.cmpi eq, %38, %c0 : index
          scf.if %39 {
          } else {
            %47 = armature.opaque %37#0 : index
            %48 = armature.opaque %37#1 : !llvm.ptr
            %49 = sme.tile_view %3[0] : !sme.tile<i8>
            %50 = armature.view %48 : memref<?xi8>
            sme.load_slice %49[%47], %50[%c0] mask(%22) : !sme.tile<i8>, memref<?xi8>
          }
          %40 = arith.muli %arg4, %9 : index
          %41 = arith.addi %23, %40 : index
          %42 = armature.view %5 : memref<?xf32>
          %43 = armature.address %42[%41] : memref<?xf32>
          %44 = sve.true_count bits 32
          %45 = sve.vscale * 64
          %46 = arith.cmpi sgt, %19, %c0 : index
          scf.if %46 {
            %47:2 = scf.while (%arg6 = %c0, %arg7 = %43) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %48 = armature.opaque %arg6 : index
              %49 = armature.opaque %arg7 : !llvm.ptr
              %50 = sme.tile_view %3[0] : !sme.tile<f32>
              %51:4 = sme.read_slices vertical %50[%48] : !sme.tile<f32>, 4 x vector<[4]xf32>
              %52 = armature.view %49 : memref<?xi8>
              sve.store_multi (%51#0, %51#1, %51#2, %51#3), %52[%c0], %44 : memref<?xi8>, 4 x vector<[4]xf32>
              %53 = armature.address %52[%45] : memref<?xi8>
              %54 = armature.opaque %53 : !llvm.ptr
              %55 = arith.addi %48, %c4 : index
              %56 = arith.cmpi slt, %55, %19 : index
              scf.condition(%56) %55, %54 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
          }
        } {loop_annotation = #loop_annotation}
      } {loop_annotation = #loop_annotation}
      %13 = arith.muli %9, %c4 : index
      %14 = sve.vscale * 16
      %15 = armature.opaque %c256 : index
      %16 = armature.opaque %c512 : index
      %17 = armature.opaque %c768 : index
      scf.for %arg4 = %c0 to %c64 step %13 {
        %18 = arith.subi %c64, %arg4 : index
        %19 = arith.muli %18, %c4 : index
        %20 = sve.while_count lt %c0, %19 bits 8 vectors 4
        %21 = arith.addi %arg4, %9 : index
        %22 = arith.cmpi slt, %21, %c64 : index
        %23 = arith.select %22, %21, %arg4 : index
        %24 = arith.muli %9, %c2 : index
        %25 = arith.addi %arg4, %24 : index
        %26 = arith.cmpi slt, %25, %c64 : index
        %27 = arith.select %26, %25, %arg4 : index
        %28 = arith.muli %9, %c3 : index
        %29 = arith.addi %arg4, %28 : index
        %30 = arith.cmpi slt, %29, %c64 : index
        %31 = arith.select %30, %29, %arg4 : index
        scf.for %arg5 = %c0 to %c32 step %9 {
          sme.zero %3 : !sme.array
          %32 = sve.true_count bits 32
          %33 = arith.muli %arg5, %c48 : index
          %34 = armature.view %5 : memref<?xf32>
          %35 = armature.address %34[%33] : memref<?xf32>
          %36 = arith.muli %arg4, %c48 : index
          %37 = armature.view %6 : memref<?xf32>
          %38 = armature.address %37[%36] : memref<?xf32>
          %39 = arith.muli %23, %c48 : index
          %40 = armature.address %37[%39] : memref<?xf32>
          %41 = arith.muli %27, %c48 : index
          %42 = armature.address %37[%41] : memref<?xf32>
          %43 = arith.muli %31, %c48 : index
          %44 = armature.address %37[%43] : memref<?xf32>
          %45:5 = scf.for %arg6 = %c0 to %c6 step %c1 iter_args(%arg7 = %35, %arg8 = %38, %arg9 = %40, %arg10 = %42, %arg11 = %44) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
            %63 = armature.opaque %arg7 : !llvm.ptr
            %64 = armature.opaque %arg8 : !llvm.ptr
            %65 = armature.opaque %arg9 : !llvm.ptr
            %66 = armature.opaque %arg10 : !llvm.ptr
            %67 = armature.opaque %arg11 : !llvm.ptr
            %68 = armature.view %63 : memref<?xf32>
            %69:4 = sve.load_multi %68[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            %70 = armature.view %64 : memref<?xf32>
            %71:4 = sve.load_multi %70[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            %72 = sme.tile_view %3[0] : !sme.tile<f32>
            sme.mopa %72, %69#0, %71#0 : !sme.tile<f32>, vector<[4]xf32>
            %73 = armature.view %65 : memref<?xf32>
            %74:4 = sve.load_multi %73[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            %75 = sme.tile_view %3[1] : !sme.tile<f32>
            sme.mopa %75, %69#0, %74#0 : !sme.tile<f32>, vector<[4]xf32>
            %76 = armature.view %66 : memref<?xf32>
            %77:4 = sve.load_multi %76[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            %78 = sme.tile_view %3[2] : !sme.tile<f32>
            sme.mopa %78, %69#0, %77#0 : !sme.tile<f32>, vector<[4]xf32>
            %79 = armature.view %67 : memref<?xf32>
            %80:4 = sve.load_multi %79[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            %81 = sme.tile_view %3[3] : !sme.tile<f32>
            sme.mopa %81, %69#0, %80#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %69#1, %71#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %69#1, %74#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %69#1, %77#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %81, %69#1, %80#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %69#2, %71#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %69#2, %74#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %69#2, %77#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %81, %69#2, %80#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %69#3, %71#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %69#3, %74#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %69#3, %77#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %81, %69#3, %80#3 : !sme.tile<f32>, vector<[4]xf32>
            %82 = armature.address %68[%14] : memref<?xf32>
            %83 = armature.view %82 : memref<?xf32>
            %84:4 = sve.load_multi %83[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            %85 = armature.address %70[%14] : memref<?xf32>
            %86 = armature.view %85 : memref<?xf32>
            %87:4 = sve.load_multi %86[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %72, %84#0, %87#0 : !sme.tile<f32>, vector<[4]xf32>
            %88 = armature.address %73[%14] : memref<?xf32>
            %89 = armature.view %88 : memref<?xf32>
            %90:4 = sve.load_multi %89[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %75, %84#0, %90#0 : !sme.tile<f32>, vector<[4]xf32>
            %91 = armature.address %76[%14] : memref<?xf32>
            %92 = armature.view %91 : memref<?xf32>
            %93:4 = sve.load_multi %92[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %78, %84#0, %93#0 : !sme.tile<f32>, vector<[4]xf32>
            %94 = armature.address %79[%14] : memref<?xf32>
            %95 = armature.view %94 : memref<?xf32>
            %96:4 = sve.load_multi %95[%c0], %32 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %81, %84#0, %96#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %84#1, %87#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %84#1, %90#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %84#1, %93#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %81, %84#1, %96#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %84#2, %87#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %84#2, %90#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %84#2, %93#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %81, %84#2, %96#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %72, %84#3, %87#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %75, %84#3, %90#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %78, %84#3, %93#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %81, %84#3, %96#3 : !sme.tile<f32>, vector<[4]xf32>
            %97 = sve.vscale * 32
            %98 = armature.address %68[%97] : memref<?xf32>
            %99 = armature.opaque %98 : !llvm.ptr
            %100 = armature.address %70[%97] : memref<?xf32>
            %101 = armature.opaque %100 : !llvm.ptr
            %102 = armature.address %73[%97] : memref<?xf32>
            %103 = armature.opaque %102 : !llvm.ptr
            %104 = armature.address %76[%97] : memref<?xf32>
            %105 = armature.opaque %104 : !llvm.ptr
            %106 = armature.address %79[%97] : memref<?xf32>
            %107 = armature.opaque %106 : !llvm.ptr
            scf.yield %99, %101, %103, %105, %107 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
          } {loop_annotation = #loop_annotation}
          %46 = arith.subi %c32, %arg5 : index
          %47 = arith.minsi %46, %9 : index
          %48 = arith.muli %arg5, %c64 : index
          %49 = armature.view %arg3 : memref<?xf32>
          %50 = armature.address %49[%48] : memref<?xf32>
          %51 = armature.view %50 : memref<?xf32>
          %52 = armature.address %51[%arg4] : memref<?xf32>
          %53 = arith.remui %47, %c4 : index
          %54 = arith.subi %47, %53 : index
          %55 = arith.muli %54, %c4 : index
          %56 = arith.cmpi sgt, %55, %c0 : index
          %57 = scf.if %56 -> (!llvm.ptr) {
            %63:2 = scf.while (%arg6 = %c0, %arg7 = %52) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
              %64 = armature.opaque %arg6 : index
              %65 = armature.opaque %arg7 : !llvm.ptr
              %66 = sme.tile_view %3[0] : !sme.tile<i8>
              %67:4 = sme.read_slices %66[%64] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %68 = armature.view %65 : memref<?xi8>
              sve.store_multi (%67#0, %67#1, %67#2, %67#3), %68[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
              %69 = arith.addi %64, %c4 : index
              %70 = armature.address %68[%15] : memref<?xi8>
              %71:4 = sme.read_slices %66[%69] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %72 = armature.view %70 : memref<?xi8>
              sve.store_multi (%71#0, %71#1, %71#2, %71#3), %72[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
              %73 = arith.addi %64, %c8 : index
              %74 = armature.address %68[%16] : memref<?xi8>
              %75:4 = sme.read_slices %66[%73] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %76 = armature.view %74 : memref<?xi8>
              sve.store_multi (%75#0, %75#1, %75#2, %75#3), %76[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
              %77 = arith.addi %64, %c12 : index
              %78 = armature.address %68[%17] : memref<?xi8>
              %79:4 = sme.read_slices %66[%77] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %80 = armature.view %78 : memref<?xi8>
              sve.store_multi (%79#0, %79#1, %79#2, %79#3), %80[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
              %81 = armature.address %68[%c1024] : memref<?xi8>
              %82 = armature.opaque %81 : !llvm.ptr
              %83 = arith.addi %64, %c16 : index
              %84 = arith.cmpi slt, %83, %55 : index
              scf.condition(%84) %83, %82 : index, !llvm.ptr
            } do {
            ^bb0(%arg6: index, %arg7: !llvm.ptr):
              scf.yield %arg6, %arg7 : index, !llvm.ptr
            }
            scf.yield %63#1 : !llvm.ptr
          } else {
            scf.yield %52 : !llvm.ptr
          }
          %58 = arith.andi %47, %c2 : index
          %59 = arith.cmpi eq, %58, %c0 : index
          %60:2 = scf.if %59 -> (index, !llvm.ptr) {
            scf.yield %55, %57 : index, !llvm.ptr
          } else {
            %63 = armature.opaque %55 : index
            %64 = armature.opaque %57 : !llvm.ptr
            %65 = sme.tile_view %3[0] : !sme.tile<i8>
            %66:4 = sme.read_slices %65[%63] : !sme.tile<i8>, 4 x vector<[16]xi8>
            %67 = armature.view %64 : memref<?xi8>
            sve.store_multi (%66#0, %66#1, %66#2, %66#3), %67[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
            %68 = arith.addi %63, %c4 : index
            %69 = armature.address %67[%15] : memref<?xi8>
            %70:4 = sme.read_slices %65[%68] : !sme.tile<i8>, 4 x vector<[16]xi8>
            %71 = armature.view %69 : memref<?xi8>
            sve.store_multi (%70#0, %70#1, %70#2, %70#3), %71[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
            %72 = armature.address %67[%c512] : memref<?xi8>
            %73 = armature.opaque %72 : !llvm.ptr
            %74 = arith.addi %63, %c8 : index
            scf.yield %74, %73 : index, !llvm.ptr
          }
          %61 = arith.andi %47, %c1 : index
          %62 = arith.cmpi eq, %61, %c0 : index
          scf.if %62 {
          } else {
            %63 = armature.opaque %60#0 : index
            %64 = armature.opaque %60#1 : !llvm.ptr
            %65 = sme.tile_view %3[0] : !sme.tile<i8>
            %66:4 = sme.read_slices %65[%63] : !sme.tile<i8>, 4 x vector<[16]xi8>
            %67 = armature.view %64 : memref<?xi8>
            sve.store_multi (%66#0, %66#1, %66#2, %66#3), %67[%c0], %20 : memref<?xi8>, 4 x vector<[16]xi8>
          }
        } {loop_annotation = #loop_annotation}
      } {loop_annotation = #loop_annotation}
    }
    sme.disable_za
    return
  }
}

