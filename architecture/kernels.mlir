#loop_unroll = #llvm.loop_unroll<disable = true>
#loop_vectorize = #llvm.loop_vectorize<disable = true>
#loop_annotation = #llvm.loop_annotation<vectorize = #loop_vectorize, unroll = #loop_unroll>
module attributes {armature.options = #armature.options<>, armature.target = #armature.target<triple = "aarch64-unknown-linux-gnu", cpu = "apple-m4", features = "CONTEXTIDREL2,aes,alternate-sextload-cvt-f32-pattern,altnzcv,am,amvs,apple-m4,arith-bcc-fusion,arith-cbz-fusion,bf16,bti,ccdp,ccpp,complxnum,crc,disable-latency-sched-heuristic,dit,dotprod,ecv,el2vmsa,el3,fgt,flagm,fp-armv8,fp16fml,fpac,fptoint,fullfp16,fuse-address,fuse-adrp-add,fuse-aes,fuse-arith-logic,fuse-crypto-eor,fuse-csel,fuse-literals,hcx,i8mm,jsconv,lor,lse,lse2,max-interleave-factor-4,mpam,neon,no-zcz-fpr64,nv,pan,pan-rwv,pauth,perfmon,predres,ras,rcpc,rcpc-immo,rdm,sb,sel2,sha2,sha3,sme,sme-f64f64,sme-i16i64,sme2,specrestrict,tlb-rmi,tracev8.4,uaops,v8.1a,v8.2a,v8.3a,v8.4a,v8.5a,v8.6a,v8.7a,v8a,vh,wfxt,xs,zcm-fpr128,zcm-gpr64,zcz-fpr128,zcz-gpr32,zcz-gpr64,pstate-sm0,pstate-sm1,pstate-za1">, dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} {
  func.func @armature_layer(%arg0: memref<32x48xf32> {armature.bare}, %arg1: memref<64x48xf32> {armature.bare}, %arg2: memref<32x64xf32> {armature.bare}, %arg3: memref<24688xi8> {armature.bare}) attributes {armature.signature = {name = "layer", parameters = ["input0", "input1", "output0"], type = (tensor<32x48xf32>, tensor<64x48xf32>) -> tensor<32x64xf32>}, armature.workspace_bytes = 24688 : i64} {
    %intptr = memref.extract_aligned_pointer_as_index %arg3 : memref<24688xi8> -> index
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %0 = arith.subi %c0_0, %intptr : index
    %c127 = arith.constant 127 : index
    %1 = arith.andi %0, %c127 : index
    %c0_1 = arith.constant 0 : index
    %c0_2 = arith.constant 0 : index
    %c24688 = arith.constant 24688 : index
    %2 = arith.subi %c24688, %1 : index
    %view = memref.view %arg3[%1][%2] : memref<24688xi8> to memref<?xi8>
    %c0_3 = arith.constant 0 : index
    %3 = armature.address %arg0[%c0_3, %c0_3] : memref<32x48xf32>
    %4 = armature.address %arg1[%c0_3, %c0_3] : memref<64x48xf32>
    %5 = armature.address %arg2[%c0_3, %c0_3] : memref<32x64xf32>
    %c0_4 = arith.constant 0 : index
    %view_5 = memref.view %view[%c0_4][] : memref<?xi8> to memref<24576xi8>
    sme.streaming {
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
      %c0_6 = arith.constant 0 : index
      %6 = sme.alloc_array : !sme.array
      %7 = sve.vscale * 4
      %c0_7 = arith.constant 0 : index
      %view_8 = memref.view %view_5[%c0_7][] : memref<24576xi8> to memref<3072xf32>
      %8 = armature.address %view_8[%c0_6] : memref<3072xf32>
      %c12288 = arith.constant 12288 : index
      %view_9 = memref.view %view_5[%c12288][] : memref<24576xi8> to memref<3072xf32>
      %9 = armature.address %view_9[%c0_6] : memref<3072xf32>
      %10 = armature.opaque %7 : index
      %11 = arith.cmpi eq, %10, %c16 : index
      scf.if %11 {
        %12 = armature.opaque %c192 : index
        %13 = armature.opaque %c384 : index
        %14 = armature.opaque %c576 : index
        %15 = armature.opaque %c768 : index
        %16 = armature.opaque %c960 : index
        %17 = armature.opaque %c1152 : index
        %18 = armature.opaque %c1344 : index
        %19 = sve.while_count lt %c0_6, %c192 bits 8 vectors 4
        scf.for %arg8 = %c0_6 to %c64 step %c16 {
          %20 = arith.muli %arg8, %c48 : index
          %21 = armature.view %4 : memref<?xf32>
          %22 = armature.address %21[%20] : memref<?xf32>
          %23 = armature.opaque %22 : !llvm.ptr
          %24 = armature.view %23 : memref<?xi8>
          %25:4 = sve.load_multi %24[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          %26 = sme.tile_view %6[0] : !sme.tile<i8>
          sme.write_slices %26[%c0_6], %25#0, %25#1, %25#2, %25#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %27 = armature.address %24[%12] : memref<?xi8>
          %28 = armature.view %27 : memref<?xi8>
          %29:4 = sve.load_multi %28[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c4], %29#0, %29#1, %29#2, %29#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %30 = armature.address %24[%13] : memref<?xi8>
          %31 = armature.view %30 : memref<?xi8>
          %32:4 = sve.load_multi %31[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c8], %32#0, %32#1, %32#2, %32#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %33 = armature.address %24[%14] : memref<?xi8>
          %34 = armature.view %33 : memref<?xi8>
          %35:4 = sve.load_multi %34[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c12], %35#0, %35#1, %35#2, %35#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %36 = armature.address %24[%15] : memref<?xi8>
          %37 = armature.view %36 : memref<?xi8>
          %38:4 = sve.load_multi %37[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c16], %38#0, %38#1, %38#2, %38#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %39 = armature.address %24[%16] : memref<?xi8>
          %40 = armature.view %39 : memref<?xi8>
          %41:4 = sve.load_multi %40[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c20], %41#0, %41#1, %41#2, %41#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %42 = armature.address %24[%17] : memref<?xi8>
          %43 = armature.view %42 : memref<?xi8>
          %44:4 = sve.load_multi %43[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c24], %44#0, %44#1, %44#2, %44#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %45 = armature.address %24[%18] : memref<?xi8>
          %46 = armature.view %45 : memref<?xi8>
          %47:4 = sve.load_multi %46[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c28], %47#0, %47#1, %47#2, %47#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %48 = armature.address %24[%c1536] : memref<?xi8>
          %49 = armature.opaque %48 : !llvm.ptr
          %50 = armature.view %49 : memref<?xi8>
          %51:4 = sve.load_multi %50[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c32], %51#0, %51#1, %51#2, %51#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %52 = armature.address %50[%12] : memref<?xi8>
          %53 = armature.view %52 : memref<?xi8>
          %54:4 = sve.load_multi %53[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c36], %54#0, %54#1, %54#2, %54#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %55 = armature.address %50[%13] : memref<?xi8>
          %56 = armature.view %55 : memref<?xi8>
          %57:4 = sve.load_multi %56[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c40], %57#0, %57#1, %57#2, %57#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %58 = armature.address %50[%14] : memref<?xi8>
          %59 = armature.view %58 : memref<?xi8>
          %60:4 = sve.load_multi %59[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c44], %60#0, %60#1, %60#2, %60#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %61 = armature.address %50[%15] : memref<?xi8>
          %62 = armature.view %61 : memref<?xi8>
          %63:4 = sve.load_multi %62[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c48], %63#0, %63#1, %63#2, %63#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %64 = armature.address %50[%16] : memref<?xi8>
          %65 = armature.view %64 : memref<?xi8>
          %66:4 = sve.load_multi %65[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c52], %66#0, %66#1, %66#2, %66#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %67 = armature.address %50[%17] : memref<?xi8>
          %68 = armature.view %67 : memref<?xi8>
          %69:4 = sve.load_multi %68[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c56], %69#0, %69#1, %69#2, %69#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %70 = armature.address %50[%18] : memref<?xi8>
          %71 = armature.view %70 : memref<?xi8>
          %72:4 = sve.load_multi %71[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %26[%c60], %72#0, %72#1, %72#2, %72#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %73 = armature.view %9 : memref<?xf32>
          %74 = armature.address %73[%20] : memref<?xf32>
          %75 = sve.true_count bits 32
          %76 = sve.vscale * 64
          %77 = sve.vscale * 128
          %78 = sve.vscale * 192
          %79 = sve.vscale * 256
          %80 = sve.vscale * 320
          %81 = sve.vscale * 384
          %82 = sve.vscale * 448
          %83 = armature.opaque %74 : !llvm.ptr
          %84 = sme.tile_view %6[0] : !sme.tile<f32>
          %85:4 = sme.read_slices vertical %84[%c0_6] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %86 = armature.view %83 : memref<?xi8>
          sve.store_multi (%85#0, %85#1, %85#2, %85#3), %86[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %87:4 = sme.read_slices vertical %84[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %88 = armature.address %86[%76] : memref<?xi8>
          %89 = armature.view %88 : memref<?xi8>
          sve.store_multi (%87#0, %87#1, %87#2, %87#3), %89[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %90:4 = sme.read_slices vertical %84[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %91 = armature.address %86[%77] : memref<?xi8>
          %92 = armature.view %91 : memref<?xi8>
          sve.store_multi (%90#0, %90#1, %90#2, %90#3), %92[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %93:4 = sme.read_slices vertical %84[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %94 = armature.address %86[%78] : memref<?xi8>
          %95 = armature.view %94 : memref<?xi8>
          sve.store_multi (%93#0, %93#1, %93#2, %93#3), %95[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %96 = sme.tile_view %6[1] : !sme.tile<f32>
          %97:4 = sme.read_slices vertical %96[%c0_6] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %98 = armature.address %86[%79] : memref<?xi8>
          %99 = armature.view %98 : memref<?xi8>
          sve.store_multi (%97#0, %97#1, %97#2, %97#3), %99[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %100:4 = sme.read_slices vertical %96[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %101 = armature.address %86[%80] : memref<?xi8>
          %102 = armature.view %101 : memref<?xi8>
          sve.store_multi (%100#0, %100#1, %100#2, %100#3), %102[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %103:4 = sme.read_slices vertical %96[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %104 = armature.address %86[%81] : memref<?xi8>
          %105 = armature.view %104 : memref<?xi8>
          sve.store_multi (%103#0, %103#1, %103#2, %103#3), %105[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %106:4 = sme.read_slices vertical %96[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %107 = armature.address %86[%82] : memref<?xi8>
          %108 = armature.view %107 : memref<?xi8>
          sve.store_multi (%106#0, %106#1, %106#2, %106#3), %108[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %109 = sme.tile_view %6[2] : !sme.tile<f32>
          %110:4 = sme.read_slices vertical %109[%c0_6] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %111 = armature.address %86[%c2048] : memref<?xi8>
          %112 = armature.opaque %111 : !llvm.ptr
          %113 = armature.view %112 : memref<?xi8>
          sve.store_multi (%110#0, %110#1, %110#2, %110#3), %113[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %114:4 = sme.read_slices vertical %109[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %115 = armature.address %113[%76] : memref<?xi8>
          %116 = armature.view %115 : memref<?xi8>
          sve.store_multi (%114#0, %114#1, %114#2, %114#3), %116[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %117:4 = sme.read_slices vertical %109[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %118 = armature.address %113[%77] : memref<?xi8>
          %119 = armature.view %118 : memref<?xi8>
          sve.store_multi (%117#0, %117#1, %117#2, %117#3), %119[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
          %120:4 = sme.read_slices vertical %109[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %121 = armature.address %113[%78] : memref<?xi8>
          %122 = armature.view %121 : memref<?xi8>
          sve.store_multi (%120#0, %120#1, %120#2, %120#3), %122[%c0_6], %75 : memref<?xi8>, 4 x vector<[4]xf32>
        } {loop_annotation = #loop_annotation}
      } else {
        %12 = armature.opaque %10 : index
        %13 = armature.opaque %c192 : index
        %14 = armature.opaque %c384 : index
        %15 = armature.opaque %c576 : index
        scf.for %arg8 = %c0_6 to %c48 step %12 {
          %16 = arith.subi %c48, %arg8 : index
          %17 = arith.minsi %16, %12 : index
          %18 = arith.muli %arg8, %c4 : index
          %19 = arith.muli %16, %c4 : index
          %20 = sve.while lt %c0_6, %19 : vector<[16]xi1>
          scf.for %arg9 = %c0_6 to %c64 step %12 {
            %21 = arith.muli %arg9, %c48 : index
            %22 = armature.view %4 : memref<?xf32>
            %23 = armature.address %22[%21] : memref<?xf32>
            %24 = armature.view %23 : memref<?xi8>
            %25 = armature.address %24[%18] : memref<?xi8>
            %26 = arith.subi %c64, %arg9 : index
            %27 = arith.minsi %26, %12 : index
            %28 = arith.remui %27, %c4 : index
            %29 = arith.subi %27, %28 : index
            %30 = arith.muli %29, %c4 : index
            %31 = arith.cmpi sgt, %30, %c0_6 : index
            %32 = scf.if %31 -> (!llvm.ptr) {
              %45:2 = scf.while (%arg10 = %c0_6, %arg11 = %25) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
                %46 = armature.opaque %arg10 : index
                %47 = armature.opaque %arg11 : !llvm.ptr
                %48 = sme.tile_view %6[0] : !sme.tile<i8>
                %49 = armature.view %47 : memref<?xi8>
                sme.load_slice %48[%46], %49[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
                %50 = arith.addi %46, %c4 : index
                %51 = armature.address %49[%13] : memref<?xi8>
                %52 = armature.view %51 : memref<?xi8>
                sme.load_slice %48[%50], %52[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
                %53 = arith.addi %46, %c8 : index
                %54 = armature.address %49[%14] : memref<?xi8>
                %55 = armature.view %54 : memref<?xi8>
                sme.load_slice %48[%53], %55[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
                %56 = arith.addi %46, %c12 : index
                %57 = armature.address %49[%15] : memref<?xi8>
                %58 = armature.view %57 : memref<?xi8>
                sme.load_slice %48[%56], %58[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
                %59 = armature.address %49[%c768] : memref<?xi8>
                %60 = armature.opaque %59 : !llvm.ptr
                %61 = arith.addi %46, %c16 : index
                %62 = arith.cmpi slt, %61, %30 : index
                scf.condition(%62) %61, %60 : index, !llvm.ptr
              } do {
              ^bb0(%arg10: index, %arg11: !llvm.ptr):
                scf.yield %arg10, %arg11 : index, !llvm.ptr
              }
              scf.yield %45#1 : !llvm.ptr
            } else {
              scf.yield %25 : !llvm.ptr
            }
            %33 = arith.andi %27, %c2 : index
            %34 = arith.cmpi eq, %33, %c0_6 : index
            %35:2 = scf.if %34 -> (index, !llvm.ptr) {
              scf.yield %30, %32 : index, !llvm.ptr
            } else {
              %45 = armature.opaque %30 : index
              %46 = armature.opaque %32 : !llvm.ptr
              %47 = sme.tile_view %6[0] : !sme.tile<i8>
              %48 = armature.view %46 : memref<?xi8>
              sme.load_slice %47[%45], %48[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
              %49 = arith.addi %45, %c4 : index
              %50 = armature.address %48[%13] : memref<?xi8>
              %51 = armature.view %50 : memref<?xi8>
              sme.load_slice %47[%49], %51[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
              %52 = armature.address %48[%c384] : memref<?xi8>
              %53 = armature.opaque %52 : !llvm.ptr
              %54 = arith.addi %45, %c8 : index
              scf.yield %54, %53 : index, !llvm.ptr
            }
            %36 = arith.andi %27, %c1 : index
            %37 = arith.cmpi eq, %36, %c0_6 : index
            scf.if %37 {
            } else {
              %45 = armature.opaque %35#0 : index
              %46 = armature.opaque %35#1 : !llvm.ptr
              %47 = sme.tile_view %6[0] : !sme.tile<i8>
              %48 = armature.view %46 : memref<?xi8>
              sme.load_slice %47[%45], %48[%c0_6] mask(%20) : !sme.tile<i8>, memref<?xi8>
            }
            %38 = arith.muli %arg8, %12 : index
            %39 = arith.addi %21, %38 : index
            %40 = armature.view %9 : memref<?xf32>
            %41 = armature.address %40[%39] : memref<?xf32>
            %42 = sve.true_count bits 32
            %43 = sve.vscale * 64
            %44 = arith.cmpi sgt, %17, %c0_6 : index
            scf.if %44 {
              %45:2 = scf.while (%arg10 = %c0_6, %arg11 = %41) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
                %46 = armature.opaque %arg10 : index
                %47 = armature.opaque %arg11 : !llvm.ptr
                %48 = sme.tile_view %6[0] : !sme.tile<f32>
                %49:4 = sme.read_slices vertical %48[%46] : !sme.tile<f32>, 4 x vector<[4]xf32>
                %50 = armature.view %47 : memref<?xi8>
                sve.store_multi (%49#0, %49#1, %49#2, %49#3), %50[%c0_6], %42 : memref<?xi8>, 4 x vector<[4]xf32>
                %51 = armature.address %50[%43] : memref<?xi8>
                %52 = armature.opaque %51 : !llvm.ptr
                %53 = arith.addi %46, %c4 : index
                %54 = arith.cmpi slt, %53, %17 : index
                scf.condition(%54) %53, %52 : index, !llvm.ptr
              } do {
              ^bb0(%arg10: index, %arg11: !llvm.ptr):
                scf.yield %arg10, %arg11 : index, !llvm.ptr
              }
            }
          } {loop_annotation = #loop_annotation}
        } {loop_annotation = #loop_annotation}
      }
      scf.if %11 {
        %12 = armature.opaque %c192 : index
        %13 = armature.opaque %c384 : index
        %14 = armature.opaque %c576 : index
        %15 = armature.opaque %c768 : index
        %16 = armature.opaque %c960 : index
        %17 = armature.opaque %c1152 : index
        %18 = armature.opaque %c1344 : index
        %19 = sve.while_count lt %c0_6, %c192 bits 8 vectors 4
        scf.for %arg8 = %c0_6 to %c32 step %c16 {
          %30 = arith.muli %arg8, %c48 : index
          %31 = armature.view %3 : memref<?xf32>
          %32 = armature.address %31[%30] : memref<?xf32>
          %33 = armature.opaque %32 : !llvm.ptr
          %34 = armature.view %33 : memref<?xi8>
          %35:4 = sve.load_multi %34[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          %36 = sme.tile_view %6[0] : !sme.tile<i8>
          sme.write_slices %36[%c0_6], %35#0, %35#1, %35#2, %35#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %37 = armature.address %34[%12] : memref<?xi8>
          %38 = armature.view %37 : memref<?xi8>
          %39:4 = sve.load_multi %38[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c4], %39#0, %39#1, %39#2, %39#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %40 = armature.address %34[%13] : memref<?xi8>
          %41 = armature.view %40 : memref<?xi8>
          %42:4 = sve.load_multi %41[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c8], %42#0, %42#1, %42#2, %42#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %43 = armature.address %34[%14] : memref<?xi8>
          %44 = armature.view %43 : memref<?xi8>
          %45:4 = sve.load_multi %44[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c12], %45#0, %45#1, %45#2, %45#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %46 = armature.address %34[%15] : memref<?xi8>
          %47 = armature.view %46 : memref<?xi8>
          %48:4 = sve.load_multi %47[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c16], %48#0, %48#1, %48#2, %48#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %49 = armature.address %34[%16] : memref<?xi8>
          %50 = armature.view %49 : memref<?xi8>
          %51:4 = sve.load_multi %50[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c20], %51#0, %51#1, %51#2, %51#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %52 = armature.address %34[%17] : memref<?xi8>
          %53 = armature.view %52 : memref<?xi8>
          %54:4 = sve.load_multi %53[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c24], %54#0, %54#1, %54#2, %54#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %55 = armature.address %34[%18] : memref<?xi8>
          %56 = armature.view %55 : memref<?xi8>
          %57:4 = sve.load_multi %56[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c28], %57#0, %57#1, %57#2, %57#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %58 = armature.address %34[%c1536] : memref<?xi8>
          %59 = armature.opaque %58 : !llvm.ptr
          %60 = armature.view %59 : memref<?xi8>
          %61:4 = sve.load_multi %60[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c32], %61#0, %61#1, %61#2, %61#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %62 = armature.address %60[%12] : memref<?xi8>
          %63 = armature.view %62 : memref<?xi8>
          %64:4 = sve.load_multi %63[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c36], %64#0, %64#1, %64#2, %64#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %65 = armature.address %60[%13] : memref<?xi8>
          %66 = armature.view %65 : memref<?xi8>
          %67:4 = sve.load_multi %66[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c40], %67#0, %67#1, %67#2, %67#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %68 = armature.address %60[%14] : memref<?xi8>
          %69 = armature.view %68 : memref<?xi8>
          %70:4 = sve.load_multi %69[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c44], %70#0, %70#1, %70#2, %70#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %71 = armature.address %60[%15] : memref<?xi8>
          %72 = armature.view %71 : memref<?xi8>
          %73:4 = sve.load_multi %72[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c48], %73#0, %73#1, %73#2, %73#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %74 = armature.address %60[%16] : memref<?xi8>
          %75 = armature.view %74 : memref<?xi8>
          %76:4 = sve.load_multi %75[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c52], %76#0, %76#1, %76#2, %76#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %77 = armature.address %60[%17] : memref<?xi8>
          %78 = armature.view %77 : memref<?xi8>
          %79:4 = sve.load_multi %78[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c56], %79#0, %79#1, %79#2, %79#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %80 = armature.address %60[%18] : memref<?xi8>
          %81 = armature.view %80 : memref<?xi8>
          %82:4 = sve.load_multi %81[%c0_6], %19 : memref<?xi8>, 4 x vector<[16]xi8>
          sme.write_slices %36[%c60], %82#0, %82#1, %82#2, %82#3 : !sme.tile<i8>, 4 x vector<[16]xi8>
          %83 = armature.view %8 : memref<?xf32>
          %84 = armature.address %83[%30] : memref<?xf32>
          %85 = sve.true_count bits 32
          %86 = sve.vscale * 64
          %87 = sve.vscale * 128
          %88 = sve.vscale * 192
          %89 = sve.vscale * 256
          %90 = sve.vscale * 320
          %91 = sve.vscale * 384
          %92 = sve.vscale * 448
          %93 = armature.opaque %84 : !llvm.ptr
          %94 = sme.tile_view %6[0] : !sme.tile<f32>
          %95:4 = sme.read_slices vertical %94[%c0_6] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %96 = armature.view %93 : memref<?xi8>
          sve.store_multi (%95#0, %95#1, %95#2, %95#3), %96[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %97:4 = sme.read_slices vertical %94[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %98 = armature.address %96[%86] : memref<?xi8>
          %99 = armature.view %98 : memref<?xi8>
          sve.store_multi (%97#0, %97#1, %97#2, %97#3), %99[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %100:4 = sme.read_slices vertical %94[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %101 = armature.address %96[%87] : memref<?xi8>
          %102 = armature.view %101 : memref<?xi8>
          sve.store_multi (%100#0, %100#1, %100#2, %100#3), %102[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %103:4 = sme.read_slices vertical %94[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %104 = armature.address %96[%88] : memref<?xi8>
          %105 = armature.view %104 : memref<?xi8>
          sve.store_multi (%103#0, %103#1, %103#2, %103#3), %105[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %106 = sme.tile_view %6[1] : !sme.tile<f32>
          %107:4 = sme.read_slices vertical %106[%c0_6] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %108 = armature.address %96[%89] : memref<?xi8>
          %109 = armature.view %108 : memref<?xi8>
          sve.store_multi (%107#0, %107#1, %107#2, %107#3), %109[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %110:4 = sme.read_slices vertical %106[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %111 = armature.address %96[%90] : memref<?xi8>
          %112 = armature.view %111 : memref<?xi8>
          sve.store_multi (%110#0, %110#1, %110#2, %110#3), %112[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %113:4 = sme.read_slices vertical %106[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %114 = armature.address %96[%91] : memref<?xi8>
          %115 = armature.view %114 : memref<?xi8>
          sve.store_multi (%113#0, %113#1, %113#2, %113#3), %115[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %116:4 = sme.read_slices vertical %106[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %117 = armature.address %96[%92] : memref<?xi8>
          %118 = armature.view %117 : memref<?xi8>
          sve.store_multi (%116#0, %116#1, %116#2, %116#3), %118[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %119 = sme.tile_view %6[2] : !sme.tile<f32>
          %120:4 = sme.read_slices vertical %119[%c0_6] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %121 = armature.address %96[%c2048] : memref<?xi8>
          %122 = armature.opaque %121 : !llvm.ptr
          %123 = armature.view %122 : memref<?xi8>
          sve.store_multi (%120#0, %120#1, %120#2, %120#3), %123[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %124:4 = sme.read_slices vertical %119[%c4] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %125 = armature.address %123[%86] : memref<?xi8>
          %126 = armature.view %125 : memref<?xi8>
          sve.store_multi (%124#0, %124#1, %124#2, %124#3), %126[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %127:4 = sme.read_slices vertical %119[%c8] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %128 = armature.address %123[%87] : memref<?xi8>
          %129 = armature.view %128 : memref<?xi8>
          sve.store_multi (%127#0, %127#1, %127#2, %127#3), %129[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
          %130:4 = sme.read_slices vertical %119[%c12] : !sme.tile<f32>, 4 x vector<[4]xf32>
          %131 = armature.address %123[%88] : memref<?xi8>
          %132 = armature.view %131 : memref<?xi8>
          sve.store_multi (%130#0, %130#1, %130#2, %130#3), %132[%c0_6], %85 : memref<?xi8>, 4 x vector<[4]xf32>
        } {loop_annotation = #loop_annotation}
        %20 = sve.vscale * 16
        %21 = sve.vscale * 32
        %22 = sve.vscale * 48
        %23 = armature.opaque %c256 : index
        %24 = armature.opaque %c512 : index
        %25 = armature.opaque %c1024 : index
        %26 = armature.opaque %c1280 : index
        %27 = armature.opaque %c1536 : index
        %28 = armature.opaque %c1792 : index
        %29 = sve.true_count bits 8
        scf.for %arg8 = %c0_6 to %c32 step %c16 {
          sme.zero %6 : !sme.array
          %30 = sve.true_count bits 32
          %31 = arith.muli %arg8, %c48 : index
          %32 = armature.view %8 : memref<?xf32>
          %33 = armature.address %32[%31] : memref<?xf32>
          %34 = armature.view %9 : memref<?xf32>
          %35 = armature.address %34[%c768] : memref<?xf32>
          %36 = armature.address %34[%c1536] : memref<?xf32>
          %37 = armature.address %34[%c2304] : memref<?xf32>
          %38:5 = scf.for %arg9 = %c0_6 to %c3 step %c1 iter_args(%arg10 = %33, %arg11 = %9, %arg12 = %35, %arg13 = %36, %arg14 = %37) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
            %92 = armature.opaque %arg10 : !llvm.ptr
            %93 = armature.opaque %arg11 : !llvm.ptr
            %94 = armature.opaque %arg12 : !llvm.ptr
            %95 = armature.opaque %arg13 : !llvm.ptr
            %96 = armature.opaque %arg14 : !llvm.ptr
            %97 = armature.view %92 : memref<?xf32>
            %98:4 = sve.load_multi %97[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %99 = armature.view %93 : memref<?xf32>
            %100:4 = sve.load_multi %99[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %101 = sme.tile_view %6[0] : !sme.tile<f32>
            sme.mopa %101, %98#0, %100#0 : !sme.tile<f32>, vector<[4]xf32>
            %102 = armature.view %94 : memref<?xf32>
            %103:4 = sve.load_multi %102[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %104 = sme.tile_view %6[1] : !sme.tile<f32>
            sme.mopa %104, %98#0, %103#0 : !sme.tile<f32>, vector<[4]xf32>
            %105 = armature.view %95 : memref<?xf32>
            %106:4 = sve.load_multi %105[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %107 = sme.tile_view %6[2] : !sme.tile<f32>
            sme.mopa %107, %98#0, %106#0 : !sme.tile<f32>, vector<[4]xf32>
            %108 = armature.view %96 : memref<?xf32>
            %109:4 = sve.load_multi %108[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %110 = sme.tile_view %6[3] : !sme.tile<f32>
            sme.mopa %110, %98#0, %109#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %98#1, %100#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %98#1, %103#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %98#1, %106#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %98#1, %109#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %98#2, %100#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %98#2, %103#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %98#2, %106#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %98#2, %109#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %98#3, %100#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %98#3, %103#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %98#3, %106#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %98#3, %109#3 : !sme.tile<f32>, vector<[4]xf32>
            %111 = armature.address %97[%20] : memref<?xf32>
            %112 = armature.view %111 : memref<?xf32>
            %113:4 = sve.load_multi %112[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %114 = armature.address %99[%20] : memref<?xf32>
            %115 = armature.view %114 : memref<?xf32>
            %116:4 = sve.load_multi %115[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %101, %113#0, %116#0 : !sme.tile<f32>, vector<[4]xf32>
            %117 = armature.address %102[%20] : memref<?xf32>
            %118 = armature.view %117 : memref<?xf32>
            %119:4 = sve.load_multi %118[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %104, %113#0, %119#0 : !sme.tile<f32>, vector<[4]xf32>
            %120 = armature.address %105[%20] : memref<?xf32>
            %121 = armature.view %120 : memref<?xf32>
            %122:4 = sve.load_multi %121[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %107, %113#0, %122#0 : !sme.tile<f32>, vector<[4]xf32>
            %123 = armature.address %108[%20] : memref<?xf32>
            %124 = armature.view %123 : memref<?xf32>
            %125:4 = sve.load_multi %124[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %110, %113#0, %125#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %113#1, %116#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %113#1, %119#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %113#1, %122#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %113#1, %125#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %113#2, %116#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %113#2, %119#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %113#2, %122#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %113#2, %125#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %113#3, %116#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %113#3, %119#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %113#3, %122#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %113#3, %125#3 : !sme.tile<f32>, vector<[4]xf32>
            %126 = armature.address %97[%21] : memref<?xf32>
            %127 = armature.view %126 : memref<?xf32>
            %128:4 = sve.load_multi %127[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %129 = armature.address %99[%21] : memref<?xf32>
            %130 = armature.view %129 : memref<?xf32>
            %131:4 = sve.load_multi %130[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %101, %128#0, %131#0 : !sme.tile<f32>, vector<[4]xf32>
            %132 = armature.address %102[%21] : memref<?xf32>
            %133 = armature.view %132 : memref<?xf32>
            %134:4 = sve.load_multi %133[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %104, %128#0, %134#0 : !sme.tile<f32>, vector<[4]xf32>
            %135 = armature.address %105[%21] : memref<?xf32>
            %136 = armature.view %135 : memref<?xf32>
            %137:4 = sve.load_multi %136[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %107, %128#0, %137#0 : !sme.tile<f32>, vector<[4]xf32>
            %138 = armature.address %108[%21] : memref<?xf32>
            %139 = armature.view %138 : memref<?xf32>
            %140:4 = sve.load_multi %139[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %110, %128#0, %140#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %128#1, %131#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %128#1, %134#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %128#1, %137#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %128#1, %140#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %128#2, %131#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %128#2, %134#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %128#2, %137#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %128#2, %140#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %128#3, %131#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %128#3, %134#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %128#3, %137#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %128#3, %140#3 : !sme.tile<f32>, vector<[4]xf32>
            %141 = armature.address %97[%22] : memref<?xf32>
            %142 = armature.view %141 : memref<?xf32>
            %143:4 = sve.load_multi %142[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            %144 = armature.address %99[%22] : memref<?xf32>
            %145 = armature.view %144 : memref<?xf32>
            %146:4 = sve.load_multi %145[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %101, %143#0, %146#0 : !sme.tile<f32>, vector<[4]xf32>
            %147 = armature.address %102[%22] : memref<?xf32>
            %148 = armature.view %147 : memref<?xf32>
            %149:4 = sve.load_multi %148[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %104, %143#0, %149#0 : !sme.tile<f32>, vector<[4]xf32>
            %150 = armature.address %105[%22] : memref<?xf32>
            %151 = armature.view %150 : memref<?xf32>
            %152:4 = sve.load_multi %151[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %107, %143#0, %152#0 : !sme.tile<f32>, vector<[4]xf32>
            %153 = armature.address %108[%22] : memref<?xf32>
            %154 = armature.view %153 : memref<?xf32>
            %155:4 = sve.load_multi %154[%c0_6], %30 : memref<?xf32>, 4 x vector<[4]xf32>
            sme.mopa %110, %143#0, %155#0 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %143#1, %146#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %143#1, %149#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %143#1, %152#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %143#1, %155#1 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %143#2, %146#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %143#2, %149#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %143#2, %152#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %143#2, %155#2 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %101, %143#3, %146#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %104, %143#3, %149#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %107, %143#3, %152#3 : !sme.tile<f32>, vector<[4]xf32>
            sme.mopa %110, %143#3, %155#3 : !sme.tile<f32>, vector<[4]xf32>
            %156 = armature.address %97[%c256] : memref<?xf32>
            %157 = armature.opaque %156 : !llvm.ptr
            %158 = armature.address %99[%c256] : memref<?xf32>
            %159 = armature.opaque %158 : !llvm.ptr
            %160 = armature.address %102[%c256] : memref<?xf32>
            %161 = armature.opaque %160 : !llvm.ptr
            %162 = armature.address %105[%c256] : memref<?xf32>
            %163 = armature.opaque %162 : !llvm.ptr
            %164 = armature.address %108[%c256] : memref<?xf32>
            %165 = armature.opaque %164 : !llvm.ptr
            scf.yield %157, %159, %161, %163, %165 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
          } {loop_annotation = #loop_annotation}
          %39 = arith.muli %arg8, %c64 : index
          %40 = armature.view %5 : memref<?xf32>
          %41 = armature.address %40[%39] : memref<?xf32>
          %42 = armature.opaque %41 : !llvm.ptr
          %43 = sme.tile_view %6[0] : !sme.tile<i8>
          %44:4 = sme.read_slices %43[%c0_6] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %45 = armature.view %42 : memref<?xi8>
          sve.store_multi (%44#0, %44#1, %44#2, %44#3), %45[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %46 = armature.address %45[%23] : memref<?xi8>
          %47:4 = sme.read_slices %43[%c4] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %48 = armature.view %46 : memref<?xi8>
          sve.store_multi (%47#0, %47#1, %47#2, %47#3), %48[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %49 = armature.address %45[%24] : memref<?xi8>
          %50:4 = sme.read_slices %43[%c8] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %51 = armature.view %49 : memref<?xi8>
          sve.store_multi (%50#0, %50#1, %50#2, %50#3), %51[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %52 = armature.address %45[%15] : memref<?xi8>
          %53:4 = sme.read_slices %43[%c12] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %54 = armature.view %52 : memref<?xi8>
          sve.store_multi (%53#0, %53#1, %53#2, %53#3), %54[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %55 = armature.address %45[%25] : memref<?xi8>
          %56:4 = sme.read_slices %43[%c16] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %57 = armature.view %55 : memref<?xi8>
          sve.store_multi (%56#0, %56#1, %56#2, %56#3), %57[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %58 = armature.address %45[%26] : memref<?xi8>
          %59:4 = sme.read_slices %43[%c20] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %60 = armature.view %58 : memref<?xi8>
          sve.store_multi (%59#0, %59#1, %59#2, %59#3), %60[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %61 = armature.address %45[%27] : memref<?xi8>
          %62:4 = sme.read_slices %43[%c24] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %63 = armature.view %61 : memref<?xi8>
          sve.store_multi (%62#0, %62#1, %62#2, %62#3), %63[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %64 = armature.address %45[%28] : memref<?xi8>
          %65:4 = sme.read_slices %43[%c28] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %66 = armature.view %64 : memref<?xi8>
          sve.store_multi (%65#0, %65#1, %65#2, %65#3), %66[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %67 = armature.address %45[%c2048] : memref<?xi8>
          %68 = armature.opaque %67 : !llvm.ptr
          %69:4 = sme.read_slices %43[%c32] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %70 = armature.view %68 : memref<?xi8>
          sve.store_multi (%69#0, %69#1, %69#2, %69#3), %70[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %71 = armature.address %70[%23] : memref<?xi8>
          %72:4 = sme.read_slices %43[%c36] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %73 = armature.view %71 : memref<?xi8>
          sve.store_multi (%72#0, %72#1, %72#2, %72#3), %73[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %74 = armature.address %70[%24] : memref<?xi8>
          %75:4 = sme.read_slices %43[%c40] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %76 = armature.view %74 : memref<?xi8>
          sve.store_multi (%75#0, %75#1, %75#2, %75#3), %76[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %77 = armature.address %70[%15] : memref<?xi8>
          %78:4 = sme.read_slices %43[%c44] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %79 = armature.view %77 : memref<?xi8>
          sve.store_multi (%78#0, %78#1, %78#2, %78#3), %79[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %80 = armature.address %70[%25] : memref<?xi8>
          %81:4 = sme.read_slices %43[%c48] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %82 = armature.view %80 : memref<?xi8>
          sve.store_multi (%81#0, %81#1, %81#2, %81#3), %82[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %83 = armature.address %70[%26] : memref<?xi8>
          %84:4 = sme.read_slices %43[%c52] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %85 = armature.view %83 : memref<?xi8>
          sve.store_multi (%84#0, %84#1, %84#2, %84#3), %85[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %86 = armature.address %70[%27] : memref<?xi8>
          %87:4 = sme.read_slices %43[%c56] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %88 = armature.view %86 : memref<?xi8>
          sve.store_multi (%87#0, %87#1, %87#2, %87#3), %88[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
          %89 = armature.address %70[%28] : memref<?xi8>
          %90:4 = sme.read_slices %43[%c60] : !sme.tile<i8>, 4 x vector<[16]xi8>
          %91 = armature.view %89 : memref<?xi8>
          sve.store_multi (%90#0, %90#1, %90#2, %90#3), %91[%c0_6], %29 : memref<?xi8>, 4 x vector<[16]xi8>
        } {loop_annotation = #loop_annotation}
      } else {
        %12 = armature.opaque %10 : index
        %13 = armature.opaque %c192 : index
        %14 = armature.opaque %c384 : index
        %15 = armature.opaque %c576 : index
        scf.for %arg8 = %c0_6 to %c48 step %12 {
          %21 = arith.subi %c48, %arg8 : index
          %22 = arith.minsi %21, %12 : index
          %23 = arith.muli %arg8, %c4 : index
          %24 = arith.muli %21, %c4 : index
          %25 = sve.while lt %c0_6, %24 : vector<[16]xi1>
          scf.for %arg9 = %c0_6 to %c32 step %12 {
            %26 = arith.muli %arg9, %c48 : index
            %27 = armature.view %3 : memref<?xf32>
            %28 = armature.address %27[%26] : memref<?xf32>
            %29 = armature.view %28 : memref<?xi8>
            %30 = armature.address %29[%23] : memref<?xi8>
            %31 = arith.subi %c32, %arg9 : index
            %32 = arith.minsi %31, %12 : index
            %33 = arith.remui %32, %c4 : index
            %34 = arith.subi %32, %33 : index
            %35 = arith.muli %34, %c4 : index
            %36 = arith.cmpi sgt, %35, %c0_6 : index
            %37 = scf.if %36 -> (!llvm.ptr) {
              %50:2 = scf.while (%arg10 = %c0_6, %arg11 = %30) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
                %51 = armature.opaque %arg10 : index
                %52 = armature.opaque %arg11 : !llvm.ptr
                %53 = sme.tile_view %6[0] : !sme.tile<i8>
                %54 = armature.view %52 : memref<?xi8>
                sme.load_slice %53[%51], %54[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
                %55 = arith.addi %51, %c4 : index
                %56 = armature.address %54[%13] : memref<?xi8>
                %57 = armature.view %56 : memref<?xi8>
                sme.load_slice %53[%55], %57[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
                %58 = arith.addi %51, %c8 : index
                %59 = armature.address %54[%14] : memref<?xi8>
                %60 = armature.view %59 : memref<?xi8>
                sme.load_slice %53[%58], %60[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
                %61 = arith.addi %51, %c12 : index
                %62 = armature.address %54[%15] : memref<?xi8>
                %63 = armature.view %62 : memref<?xi8>
                sme.load_slice %53[%61], %63[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
                %64 = armature.address %54[%c768] : memref<?xi8>
                %65 = armature.opaque %64 : !llvm.ptr
                %66 = arith.addi %51, %c16 : index
                %67 = arith.cmpi slt, %66, %35 : index
                scf.condition(%67) %66, %65 : index, !llvm.ptr
              } do {
              ^bb0(%arg10: index, %arg11: !llvm.ptr):
                scf.yield %arg10, %arg11 : index, !llvm.ptr
              }
              scf.yield %50#1 : !llvm.ptr
            } else {
              scf.yield %30 : !llvm.ptr
            }
            %38 = arith.andi %32, %c2 : index
            %39 = arith.cmpi eq, %38, %c0_6 : index
            %40:2 = scf.if %39 -> (index, !llvm.ptr) {
              scf.yield %35, %37 : index, !llvm.ptr
            } else {
              %50 = armature.opaque %35 : index
              %51 = armature.opaque %37 : !llvm.ptr
              %52 = sme.tile_view %6[0] : !sme.tile<i8>
              %53 = armature.view %51 : memref<?xi8>
              sme.load_slice %52[%50], %53[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
              %54 = arith.addi %50, %c4 : index
              %55 = armature.address %53[%13] : memref<?xi8>
              %56 = armature.view %55 : memref<?xi8>
              sme.load_slice %52[%54], %56[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
              %57 = armature.address %53[%c384] : memref<?xi8>
              %58 = armature.opaque %57 : !llvm.ptr
              %59 = arith.addi %50, %c8 : index
              scf.yield %59, %58 : index, !llvm.ptr
            }
            %41 = arith.andi %32, %c1 : index
            %42 = arith.cmpi eq, %41, %c0_6 : index
            scf.if %42 {
            } else {
              %50 = armature.opaque %40#0 : index
              %51 = armature.opaque %40#1 : !llvm.ptr
              %52 = sme.tile_view %6[0] : !sme.tile<i8>
              %53 = armature.view %51 : memref<?xi8>
              sme.load_slice %52[%50], %53[%c0_6] mask(%25) : !sme.tile<i8>, memref<?xi8>
            }
            %43 = arith.muli %arg8, %12 : index
            %44 = arith.addi %26, %43 : index
            %45 = armature.view %8 : memref<?xf32>
            %46 = armature.address %45[%44] : memref<?xf32>
            %47 = sve.true_count bits 32
            %48 = sve.vscale * 64
            %49 = arith.cmpi sgt, %22, %c0_6 : index
            scf.if %49 {
              %50:2 = scf.while (%arg10 = %c0_6, %arg11 = %46) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
                %51 = armature.opaque %arg10 : index
                %52 = armature.opaque %arg11 : !llvm.ptr
                %53 = sme.tile_view %6[0] : !sme.tile<f32>
                %54:4 = sme.read_slices vertical %53[%51] : !sme.tile<f32>, 4 x vector<[4]xf32>
                %55 = armature.view %52 : memref<?xi8>
                sve.store_multi (%54#0, %54#1, %54#2, %54#3), %55[%c0_6], %47 : memref<?xi8>, 4 x vector<[4]xf32>
                %56 = armature.address %55[%48] : memref<?xi8>
                %57 = armature.opaque %56 : !llvm.ptr
                %58 = arith.addi %51, %c4 : index
                %59 = arith.cmpi slt, %58, %22 : index
                scf.condition(%59) %58, %57 : index, !llvm.ptr
              } do {
              ^bb0(%arg10: index, %arg11: !llvm.ptr):
                scf.yield %arg10, %arg11 : index, !llvm.ptr
              }
            }
          } {loop_annotation = #loop_annotation}
        } {loop_annotation = #loop_annotation}
        %16 = arith.muli %12, %c4 : index
        %17 = sve.vscale * 16
        %18 = armature.opaque %c256 : index
        %19 = armature.opaque %c512 : index
        %20 = armature.opaque %c768 : index
        scf.for %arg8 = %c0_6 to %c64 step %16 {
          %21 = arith.subi %c64, %arg8 : index
          %22 = arith.muli %21, %c4 : index
          %23 = sve.while_count lt %c0_6, %22 bits 8 vectors 4
          %24 = arith.addi %arg8, %12 : index
          %25 = arith.cmpi slt, %24, %c64 : index
          %26 = arith.select %25, %24, %arg8 : index
          %27 = arith.muli %12, %c2 : index
          %28 = arith.addi %arg8, %27 : index
          %29 = arith.cmpi slt, %28, %c64 : index
          %30 = arith.select %29, %28, %arg8 : index
          %31 = arith.muli %12, %c3 : index
          %32 = arith.addi %arg8, %31 : index
          %33 = arith.cmpi slt, %32, %c64 : index
          %34 = arith.select %33, %32, %arg8 : index
          scf.for %arg9 = %c0_6 to %c32 step %12 {
            sme.zero %6 : !sme.array
            %35 = sve.true_count bits 32
            %36 = arith.muli %arg9, %c48 : index
            %37 = armature.view %8 : memref<?xf32>
            %38 = armature.address %37[%36] : memref<?xf32>
            %39 = arith.muli %arg8, %c48 : index
            %40 = armature.view %9 : memref<?xf32>
            %41 = armature.address %40[%39] : memref<?xf32>
            %42 = arith.muli %26, %c48 : index
            %43 = armature.address %40[%42] : memref<?xf32>
            %44 = arith.muli %30, %c48 : index
            %45 = armature.address %40[%44] : memref<?xf32>
            %46 = arith.muli %34, %c48 : index
            %47 = armature.address %40[%46] : memref<?xf32>
            %48:5 = scf.for %arg10 = %c0_6 to %c6 step %c1 iter_args(%arg11 = %38, %arg12 = %41, %arg13 = %43, %arg14 = %45, %arg15 = %47) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
              %66 = armature.opaque %arg11 : !llvm.ptr
              %67 = armature.opaque %arg12 : !llvm.ptr
              %68 = armature.opaque %arg13 : !llvm.ptr
              %69 = armature.opaque %arg14 : !llvm.ptr
              %70 = armature.opaque %arg15 : !llvm.ptr
              %71 = armature.view %66 : memref<?xf32>
              %72:4 = sve.load_multi %71[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              %73 = armature.view %67 : memref<?xf32>
              %74:4 = sve.load_multi %73[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              %75 = sme.tile_view %6[0] : !sme.tile<f32>
              sme.mopa %75, %72#0, %74#0 : !sme.tile<f32>, vector<[4]xf32>
              %76 = armature.view %68 : memref<?xf32>
              %77:4 = sve.load_multi %76[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              %78 = sme.tile_view %6[1] : !sme.tile<f32>
              sme.mopa %78, %72#0, %77#0 : !sme.tile<f32>, vector<[4]xf32>
              %79 = armature.view %69 : memref<?xf32>
              %80:4 = sve.load_multi %79[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              %81 = sme.tile_view %6[2] : !sme.tile<f32>
              sme.mopa %81, %72#0, %80#0 : !sme.tile<f32>, vector<[4]xf32>
              %82 = armature.view %70 : memref<?xf32>
              %83:4 = sve.load_multi %82[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              %84 = sme.tile_view %6[3] : !sme.tile<f32>
              sme.mopa %84, %72#0, %83#0 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %75, %72#1, %74#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %78, %72#1, %77#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %81, %72#1, %80#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %84, %72#1, %83#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %75, %72#2, %74#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %78, %72#2, %77#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %81, %72#2, %80#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %84, %72#2, %83#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %75, %72#3, %74#3 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %78, %72#3, %77#3 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %81, %72#3, %80#3 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %84, %72#3, %83#3 : !sme.tile<f32>, vector<[4]xf32>
              %85 = armature.address %71[%17] : memref<?xf32>
              %86 = armature.view %85 : memref<?xf32>
              %87:4 = sve.load_multi %86[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              %88 = armature.address %73[%17] : memref<?xf32>
              %89 = armature.view %88 : memref<?xf32>
              %90:4 = sve.load_multi %89[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              sme.mopa %75, %87#0, %90#0 : !sme.tile<f32>, vector<[4]xf32>
              %91 = armature.address %76[%17] : memref<?xf32>
              %92 = armature.view %91 : memref<?xf32>
              %93:4 = sve.load_multi %92[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              sme.mopa %78, %87#0, %93#0 : !sme.tile<f32>, vector<[4]xf32>
              %94 = armature.address %79[%17] : memref<?xf32>
              %95 = armature.view %94 : memref<?xf32>
              %96:4 = sve.load_multi %95[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              sme.mopa %81, %87#0, %96#0 : !sme.tile<f32>, vector<[4]xf32>
              %97 = armature.address %82[%17] : memref<?xf32>
              %98 = armature.view %97 : memref<?xf32>
              %99:4 = sve.load_multi %98[%c0_6], %35 : memref<?xf32>, 4 x vector<[4]xf32>
              sme.mopa %84, %87#0, %99#0 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %75, %87#1, %90#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %78, %87#1, %93#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %81, %87#1, %96#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %84, %87#1, %99#1 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %75, %87#2, %90#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %78, %87#2, %93#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %81, %87#2, %96#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %84, %87#2, %99#2 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %75, %87#3, %90#3 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %78, %87#3, %93#3 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %81, %87#3, %96#3 : !sme.tile<f32>, vector<[4]xf32>
              sme.mopa %84, %87#3, %99#3 : !sme.tile<f32>, vector<[4]xf32>
              %100 = sve.vscale * 32
              %101 = armature.address %71[%100] : memref<?xf32>
              %102 = armature.opaque %101 : !llvm.ptr
              %103 = armature.address %73[%100] : memref<?xf32>
              %104 = armature.opaque %103 : !llvm.ptr
              %105 = armature.address %76[%100] : memref<?xf32>
              %106 = armature.opaque %105 : !llvm.ptr
              %107 = armature.address %79[%100] : memref<?xf32>
              %108 = armature.opaque %107 : !llvm.ptr
              %109 = armature.address %82[%100] : memref<?xf32>
              %110 = armature.opaque %109 : !llvm.ptr
              scf.yield %102, %104, %106, %108, %110 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
            } {loop_annotation = #loop_annotation}
            %49 = arith.subi %c32, %arg9 : index
            %50 = arith.minsi %49, %12 : index
            %51 = arith.muli %arg9, %c64 : index
            %52 = armature.view %5 : memref<?xf32>
            %53 = armature.address %52[%51] : memref<?xf32>
            %54 = armature.view %53 : memref<?xf32>
            %55 = armature.address %54[%arg8] : memref<?xf32>
            %56 = arith.remui %50, %c4 : index
            %57 = arith.subi %50, %56 : index
            %58 = arith.muli %57, %c4 : index
            %59 = arith.cmpi sgt, %58, %c0_6 : index
            %60 = scf.if %59 -> (!llvm.ptr) {
              %66:2 = scf.while (%arg10 = %c0_6, %arg11 = %55) : (index, !llvm.ptr) -> (index, !llvm.ptr) {
                %67 = armature.opaque %arg10 : index
                %68 = armature.opaque %arg11 : !llvm.ptr
                %69 = sme.tile_view %6[0] : !sme.tile<i8>
                %70:4 = sme.read_slices %69[%67] : !sme.tile<i8>, 4 x vector<[16]xi8>
                %71 = armature.view %68 : memref<?xi8>
                sve.store_multi (%70#0, %70#1, %70#2, %70#3), %71[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
                %72 = arith.addi %67, %c4 : index
                %73 = armature.address %71[%18] : memref<?xi8>
                %74:4 = sme.read_slices %69[%72] : !sme.tile<i8>, 4 x vector<[16]xi8>
                %75 = armature.view %73 : memref<?xi8>
                sve.store_multi (%74#0, %74#1, %74#2, %74#3), %75[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
                %76 = arith.addi %67, %c8 : index
                %77 = armature.address %71[%19] : memref<?xi8>
                %78:4 = sme.read_slices %69[%76] : !sme.tile<i8>, 4 x vector<[16]xi8>
                %79 = armature.view %77 : memref<?xi8>
                sve.store_multi (%78#0, %78#1, %78#2, %78#3), %79[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
                %80 = arith.addi %67, %c12 : index
                %81 = armature.address %71[%20] : memref<?xi8>
                %82:4 = sme.read_slices %69[%80] : !sme.tile<i8>, 4 x vector<[16]xi8>
                %83 = armature.view %81 : memref<?xi8>
                sve.store_multi (%82#0, %82#1, %82#2, %82#3), %83[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
                %84 = armature.address %71[%c1024] : memref<?xi8>
                %85 = armature.opaque %84 : !llvm.ptr
                %86 = arith.addi %67, %c16 : index
                %87 = arith.cmpi slt, %86, %58 : index
                scf.condition(%87) %86, %85 : index, !llvm.ptr
              } do {
              ^bb0(%arg10: index, %arg11: !llvm.ptr):
                scf.yield %arg10, %arg11 : index, !llvm.ptr
              }
              scf.yield %66#1 : !llvm.ptr
            } else {
              scf.yield %55 : !llvm.ptr
            }
            %61 = arith.andi %50, %c2 : index
            %62 = arith.cmpi eq, %61, %c0_6 : index
            %63:2 = scf.if %62 -> (index, !llvm.ptr) {
              scf.yield %58, %60 : index, !llvm.ptr
            } else {
              %66 = armature.opaque %58 : index
              %67 = armature.opaque %60 : !llvm.ptr
              %68 = sme.tile_view %6[0] : !sme.tile<i8>
              %69:4 = sme.read_slices %68[%66] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %70 = armature.view %67 : memref<?xi8>
              sve.store_multi (%69#0, %69#1, %69#2, %69#3), %70[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
              %71 = arith.addi %66, %c4 : index
              %72 = armature.address %70[%18] : memref<?xi8>
              %73:4 = sme.read_slices %68[%71] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %74 = armature.view %72 : memref<?xi8>
              sve.store_multi (%73#0, %73#1, %73#2, %73#3), %74[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
              %75 = armature.address %70[%c512] : memref<?xi8>
              %76 = armature.opaque %75 : !llvm.ptr
              %77 = arith.addi %66, %c8 : index
              scf.yield %77, %76 : index, !llvm.ptr
            }
            %64 = arith.andi %50, %c1 : index
            %65 = arith.cmpi eq, %64, %c0_6 : index
            scf.if %65 {
            } else {
              %66 = armature.opaque %63#0 : index
              %67 = armature.opaque %63#1 : !llvm.ptr
              %68 = sme.tile_view %6[0] : !sme.tile<i8>
              %69:4 = sme.read_slices %68[%66] : !sme.tile<i8>, 4 x vector<[16]xi8>
              %70 = armature.view %67 : memref<?xi8>
              sve.store_multi (%69#0, %69#1, %69#2, %69#3), %70[%c0_6], %23 : memref<?xi8>, 4 x vector<[16]xi8>
            }
          } {loop_annotation = #loop_annotation}
        } {loop_annotation = #loop_annotation}
      }
    }
    return
  }
}

