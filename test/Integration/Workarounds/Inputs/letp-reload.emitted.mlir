// letp-reload.mlir after the emit stage. Whether LLVM reloads the offsets depends on its
// allocation of registers, so this copy stays as it is when the loop driver changes.

#loop_unroll = #llvm.loop_unroll<disable = true>
#loop_vectorize = #llvm.loop_vectorize<disable = true>
#map = affine_map<(d0) -> (-d0 + 139, 64)>
#loop_annotation = #llvm.loop_annotation<vectorize = #loop_vectorize, unroll = #loop_unroll>
module {
  func.func @armature_shares(%arg0: memref<139x3xf16> {armature.bare}, %arg1: memref<139x3xf16> {armature.bare}, %arg2: memref<256xi8> {armature.bare}) attributes {armature.signature = {name = "shares", parameters = ["input0", "output0"], type = (tensor<139x3xf16>) -> tensor<139x3xf16>}, armature.workspace_bytes = 256 : i64} {
    %c96 = arith.constant 96 : index
    %c128 = arith.constant 128 : index
    %cst = arith.constant dense<0.000000e+00> : vector<8xf16>
    %c72 = arith.constant 72 : index
    %c48 = arith.constant 48 : index
    %cst_0 = arith.constant dense<[0, 3, 6, 9, 12, 15, 18, 21]> : vector<8xi16>
    %c24 = arith.constant 24 : index
    %c16 = arith.constant 16 : index
    %c8 = arith.constant 8 : index
    %c3 = arith.constant 3 : index
    %c32 = arith.constant 32 : index
    %cst_1 = arith.constant dense<0xFE00> : vector<8xf16>
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c139 = arith.constant 139 : index
    %c64 = arith.constant 64 : index
    scf.for %arg3 = %c0 to %c139 step %c64 {
      %0 = affine.min #map(%arg3)
      %subview = memref.subview %arg0[%arg3, 0] [%0, 3] [1, 1] : memref<139x3xf16> to memref<?x3xf16, strided<[3, 1], offset: ?>>
      %view = memref.view %arg2[%c0][%0] : memref<256xi8> to memref<?xf16>
      %1 = armature.address %view[%c0] : memref<?xf16>
      mve.loop (%offset, %mask) over %0 : vector<8xi1> {
        %18 = armature.view %1 : memref<?xf16>
        %19 = armature.address %18[%offset] : memref<?xf16>
        %20 = armature.view %19 : memref<?xf16>
        vector.maskedstore %20[%c0], %mask, %cst_1 : memref<?xf16>, vector<8xi1>, vector<8xf16>
      }
      %2 = armature.address %subview[%c0, %c0] : memref<?x3xf16, strided<[3, 1], offset: ?>>
      %3 = arith.remui %0, %c32 : index
      %4 = arith.subi %0, %3 : index
      %5 = arith.divui %4, %c32 : index
      scf.for %arg4 = %c0 to %5 step %c1 {
        %18 = arith.muli %arg4, %c32 : index
        %19 = armature.view %1 : memref<?xf16>
        %20 = armature.address %19[%18] : memref<?xf16>
        %21 = armature.view %20 : memref<?xf16>
        %22 = vector.load %21[%c0] : memref<?xf16>, vector<8xf16>
        %23 = armature.address %21[%c8] : memref<?xf16>
        %24 = armature.view %23 : memref<?xf16>
        %25 = vector.load %24[%c0] : memref<?xf16>, vector<8xf16>
        %26 = armature.address %21[%c16] : memref<?xf16>
        %27 = armature.view %26 : memref<?xf16>
        %28 = vector.load %27[%c0] : memref<?xf16>, vector<8xf16>
        %29 = armature.address %21[%c24] : memref<?xf16>
        %30 = armature.view %29 : memref<?xf16>
        %31 = vector.load %30[%c0] : memref<?xf16>, vector<8xf16>
        %32:4 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %22, %arg7 = %25, %arg8 = %28, %arg9 = %31) -> (vector<8xf16>, vector<8xf16>, vector<8xf16>, vector<8xf16>) {
          %33 = arith.muli %arg4, %c96 : index
          %34 = armature.view %2 : memref<?xf16>
          %35 = armature.address %34[%33] : memref<?xf16>
          %36 = armature.view %35 : memref<?xf16>
          %37 = armature.address %36[%arg5] : memref<?xf16>
          %38 = armature.view %37 : memref<?xi16>
          %39 = mve.gather unsigned %38[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %40 = arith.bitcast %39 : vector<8xi16> to vector<8xf16>
          %41 = armature.view %37 : memref<?xf16>
          %42 = armature.address %41[%c24] : memref<?xf16>
          %43 = armature.view %42 : memref<?xi16>
          %44 = mve.gather unsigned %43[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %45 = arith.bitcast %44 : vector<8xi16> to vector<8xf16>
          %46 = armature.address %41[%c48] : memref<?xf16>
          %47 = armature.view %46 : memref<?xi16>
          %48 = mve.gather unsigned %47[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %49 = arith.bitcast %48 : vector<8xi16> to vector<8xf16>
          %50 = armature.address %41[%c72] : memref<?xf16>
          %51 = armature.view %50 : memref<?xi16>
          %52 = mve.gather unsigned %51[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %53 = arith.bitcast %52 : vector<8xi16> to vector<8xf16>
          %54 = arith.maxnumf %40, %arg6 : vector<8xf16>
          %55 = arith.maxnumf %45, %arg7 : vector<8xf16>
          %56 = arith.maxnumf %49, %arg8 : vector<8xf16>
          %57 = arith.maxnumf %53, %arg9 : vector<8xf16>
          scf.yield %54, %55, %56, %57 : vector<8xf16>, vector<8xf16>, vector<8xf16>, vector<8xf16>
        } {loop_annotation = #loop_annotation}
        vector.store %32#0, %21[%c0] : memref<?xf16>, vector<8xf16>
        vector.store %32#1, %24[%c0] : memref<?xf16>, vector<8xf16>
        vector.store %32#2, %27[%c0] : memref<?xf16>, vector<8xf16>
        vector.store %32#3, %30[%c0] : memref<?xf16>, vector<8xf16>
      } {loop_annotation = #loop_annotation}
      %6 = arith.remui %0, %c8 : index
      %7 = arith.subi %0, %6 : index
      %8 = arith.subi %7, %4 : index
      %9 = arith.divui %8, %c8 : index
      scf.for %arg4 = %c0 to %9 step %c1 {
        %18 = arith.muli %arg4, %c8 : index
        %19 = arith.addi %4, %18 : index
        %20 = armature.view %1 : memref<?xf16>
        %21 = armature.address %20[%19] : memref<?xf16>
        %22 = armature.view %21 : memref<?xf16>
        %23 = vector.load %22[%c0] : memref<?xf16>, vector<8xf16>
        %24 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %23) -> (vector<8xf16>) {
          %25 = arith.muli %19, %c3 : index
          %26 = armature.view %2 : memref<?xf16>
          %27 = armature.address %26[%25] : memref<?xf16>
          %28 = armature.view %27 : memref<?xf16>
          %29 = armature.address %28[%arg5] : memref<?xf16>
          %30 = armature.view %29 : memref<?xi16>
          %31 = mve.gather unsigned %30[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %32 = arith.bitcast %31 : vector<8xi16> to vector<8xf16>
          %33 = arith.maxnumf %32, %arg6 : vector<8xf16>
          scf.yield %33 : vector<8xf16>
        } {loop_annotation = #loop_annotation}
        vector.store %24, %22[%c0] : memref<?xf16>, vector<8xf16>
      } {loop_annotation = #loop_annotation}
      %10 = arith.cmpi sgt, %6, %c0 : index
      scf.if %10 {
        %18 = mve.vctp %6 : index -> vector<8xi1>
        %19 = armature.view %1 : memref<?xf16>
        %20 = armature.address %19[%7] : memref<?xf16>
        %21 = armature.view %20 : memref<?xf16>
        %22 = vector.maskedload %21[%c0], %18, %cst : memref<?xf16>, vector<8xi1>, vector<8xf16> into vector<8xf16>
        %23 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %22) -> (vector<8xf16>) {
          %24 = arith.muli %7, %c3 : index
          %25 = armature.view %2 : memref<?xf16>
          %26 = armature.address %25[%24] : memref<?xf16>
          %27 = armature.view %26 : memref<?xf16>
          %28 = armature.address %27[%arg4] : memref<?xf16>
          %29 = armature.view %28 : memref<?xi16>
          %30 = mve.gather unsigned %29[%c0][%cst_0] mask %18 : memref<?xi16>, vector<8xi16>
          %31 = arith.bitcast %30 : vector<8xi16> to vector<8xf16>
          %32 = arith.maxnumf %31, %arg5 : vector<8xf16>
          scf.yield %32 : vector<8xf16>
        } {loop_annotation = #loop_annotation}
        vector.maskedstore %21[%c0], %18, %23 : memref<?xf16>, vector<8xi1>, vector<8xf16>
      }
      %subview_2 = memref.subview %arg1[%arg3, 0] [%0, 3] [1, 1] : memref<139x3xf16> to memref<?x3xf16, strided<[3, 1], offset: ?>>
      %view_3 = memref.view %arg2[%c128][%0] : memref<256xi8> to memref<?xf16>
      %11 = armature.address %view_3[%c0] : memref<?xf16>
      mve.loop (%offset, %mask) over %0 : vector<8xi1> {
        %18 = armature.view %11 : memref<?xf16>
        %19 = armature.address %18[%offset] : memref<?xf16>
        %20 = armature.view %19 : memref<?xf16>
        vector.maskedstore %20[%c0], %mask, %cst : memref<?xf16>, vector<8xi1>, vector<8xf16>
      }
      %12 = armature.address %subview_2[%c0, %c0] : memref<?x3xf16, strided<[3, 1], offset: ?>>
      %13 = arith.remui %0, %c16 : index
      %14 = arith.subi %0, %13 : index
      %15 = arith.divui %14, %c16 : index
      scf.for %arg4 = %c0 to %15 step %c1 {
        %18 = arith.muli %arg4, %c16 : index
        %19 = armature.view %11 : memref<?xf16>
        %20 = armature.address %19[%18] : memref<?xf16>
        %21 = armature.view %20 : memref<?xf16>
        %22 = vector.load %21[%c0] : memref<?xf16>, vector<8xf16>
        %23 = armature.address %21[%c8] : memref<?xf16>
        %24 = armature.view %23 : memref<?xf16>
        %25 = vector.load %24[%c0] : memref<?xf16>, vector<8xf16>
        %26:2 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %22, %arg7 = %25) -> (vector<8xf16>, vector<8xf16>) {
          %27 = arith.muli %arg4, %c48 : index
          %28 = armature.view %2 : memref<?xf16>
          %29 = armature.address %28[%27] : memref<?xf16>
          %30 = armature.view %29 : memref<?xf16>
          %31 = armature.address %30[%arg5] : memref<?xf16>
          %32 = armature.view %1 : memref<?xf16>
          %33 = armature.address %32[%18] : memref<?xf16>
          %34 = armature.view %12 : memref<?xf16>
          %35 = armature.address %34[%27] : memref<?xf16>
          %36 = armature.view %35 : memref<?xf16>
          %37 = armature.address %36[%arg5] : memref<?xf16>
          %38 = armature.view %31 : memref<?xi16>
          %39 = mve.gather unsigned %38[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %40 = arith.bitcast %39 : vector<8xi16> to vector<8xf16>
          %41 = armature.view %31 : memref<?xf16>
          %42 = armature.address %41[%c24] : memref<?xf16>
          %43 = armature.view %42 : memref<?xi16>
          %44 = mve.gather unsigned %43[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %45 = arith.bitcast %44 : vector<8xi16> to vector<8xf16>
          %46 = armature.view %33 : memref<?xf16>
          %47 = vector.load %46[%c0] : memref<?xf16>, vector<8xf16>
          %48 = armature.address %46[%c8] : memref<?xf16>
          %49 = armature.view %48 : memref<?xf16>
          %50 = vector.load %49[%c0] : memref<?xf16>, vector<8xf16>
          %51 = arith.subf %40, %47 fastmath<contract> : vector<8xf16>
          %52 = math.exp %51 {armature.non_positive} : vector<8xf16>
          %53 = arith.addf %52, %arg6 fastmath<contract> : vector<8xf16>
          %54 = arith.subf %45, %50 fastmath<contract> : vector<8xf16>
          %55 = math.exp %54 {armature.non_positive} : vector<8xf16>
          %56 = arith.addf %55, %arg7 fastmath<contract> : vector<8xf16>
          %57 = arith.bitcast %52 : vector<8xf16> to vector<8xi16>
          %58 = armature.view %37 : memref<?xi16>
          mve.scatter %57, %58[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %59 = armature.view %37 : memref<?xf16>
          %60 = armature.address %59[%c24] : memref<?xf16>
          %61 = arith.bitcast %55 : vector<8xf16> to vector<8xi16>
          %62 = armature.view %60 : memref<?xi16>
          mve.scatter %61, %62[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          scf.yield %53, %56 : vector<8xf16>, vector<8xf16>
        } {loop_annotation = #loop_annotation}
        vector.store %26#0, %21[%c0] : memref<?xf16>, vector<8xf16>
        vector.store %26#1, %24[%c0] : memref<?xf16>, vector<8xf16>
      } {loop_annotation = #loop_annotation}
      %16 = arith.subi %7, %14 : index
      %17 = arith.divui %16, %c8 : index
      scf.for %arg4 = %c0 to %17 step %c1 {
        %18 = arith.muli %arg4, %c8 : index
        %19 = arith.addi %14, %18 : index
        %20 = armature.view %11 : memref<?xf16>
        %21 = armature.address %20[%19] : memref<?xf16>
        %22 = armature.view %21 : memref<?xf16>
        %23 = vector.load %22[%c0] : memref<?xf16>, vector<8xf16>
        %24 = scf.for %arg5 = %c0 to %c3 step %c1 iter_args(%arg6 = %23) -> (vector<8xf16>) {
          %25 = arith.muli %19, %c3 : index
          %26 = armature.view %2 : memref<?xf16>
          %27 = armature.address %26[%25] : memref<?xf16>
          %28 = armature.view %27 : memref<?xf16>
          %29 = armature.address %28[%arg5] : memref<?xf16>
          %30 = armature.view %1 : memref<?xf16>
          %31 = armature.address %30[%19] : memref<?xf16>
          %32 = armature.view %12 : memref<?xf16>
          %33 = armature.address %32[%25] : memref<?xf16>
          %34 = armature.view %33 : memref<?xf16>
          %35 = armature.address %34[%arg5] : memref<?xf16>
          %36 = armature.view %29 : memref<?xi16>
          %37 = mve.gather unsigned %36[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          %38 = arith.bitcast %37 : vector<8xi16> to vector<8xf16>
          %39 = armature.view %31 : memref<?xf16>
          %40 = vector.load %39[%c0] : memref<?xf16>, vector<8xf16>
          %41 = arith.subf %38, %40 fastmath<contract> : vector<8xf16>
          %42 = math.exp %41 {armature.non_positive} : vector<8xf16>
          %43 = arith.addf %42, %arg6 fastmath<contract> : vector<8xf16>
          %44 = arith.bitcast %42 : vector<8xf16> to vector<8xi16>
          %45 = armature.view %35 : memref<?xi16>
          mve.scatter %44, %45[%c0][%cst_0] : memref<?xi16>, vector<8xi16>
          scf.yield %43 : vector<8xf16>
        } {loop_annotation = #loop_annotation}
        vector.store %24, %22[%c0] : memref<?xf16>, vector<8xf16>
      } {loop_annotation = #loop_annotation}
      scf.if %10 {
        %18 = mve.vctp %6 : index -> vector<8xi1>
        %19 = armature.view %11 : memref<?xf16>
        %20 = armature.address %19[%7] : memref<?xf16>
        %21 = armature.view %20 : memref<?xf16>
        %22 = vector.maskedload %21[%c0], %18, %cst : memref<?xf16>, vector<8xi1>, vector<8xf16> into vector<8xf16>
        %23 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %22) -> (vector<8xf16>) {
          %24 = arith.muli %7, %c3 : index
          %25 = armature.view %2 : memref<?xf16>
          %26 = armature.address %25[%24] : memref<?xf16>
          %27 = armature.view %26 : memref<?xf16>
          %28 = armature.address %27[%arg4] : memref<?xf16>
          %29 = armature.view %1 : memref<?xf16>
          %30 = armature.address %29[%7] : memref<?xf16>
          %31 = armature.view %12 : memref<?xf16>
          %32 = armature.address %31[%24] : memref<?xf16>
          %33 = armature.view %32 : memref<?xf16>
          %34 = armature.address %33[%arg4] : memref<?xf16>
          %35 = armature.view %28 : memref<?xi16>
          %36 = mve.gather unsigned %35[%c0][%cst_0] mask %18 : memref<?xi16>, vector<8xi16>
          %37 = arith.bitcast %36 : vector<8xi16> to vector<8xf16>
          %38 = armature.view %30 : memref<?xf16>
          %39 = vector.maskedload %38[%c0], %18, %cst : memref<?xf16>, vector<8xi1>, vector<8xf16> into vector<8xf16>
          %40 = arith.subf %37, %39 fastmath<contract> : vector<8xf16>
          %41 = math.exp %40 {armature.non_positive} : vector<8xf16>
          %42 = arith.addf %41, %arg5 fastmath<contract> : vector<8xf16>
          %43 = arith.bitcast %41 : vector<8xf16> to vector<8xi16>
          %44 = armature.view %34 : memref<?xi16>
          mve.scatter %43, %44[%c0][%cst_0] mask %18 : memref<?xi16>, vector<8xi16>
          scf.yield %42 : vector<8xf16>
        } {loop_annotation = #loop_annotation}
        vector.maskedstore %21[%c0], %18, %23 : memref<?xf16>, vector<8xi1>, vector<8xf16>
      }
      scf.for %arg4 = %c0 to %c3 step %c1 {
        scf.for unsigned %arg5 = %c0 to %0 step %c8 {
          %18 = arith.subi %0, %arg5 : index
          %19 = mve.vctp %18 : index -> vector<8xi1>
          %20 = armature.view %11 : memref<?xf16>
          %21 = armature.address %20[%arg5] : memref<?xf16>
          %22 = arith.muli %arg5, %c3 : index
          %23 = armature.view %12 : memref<?xf16>
          %24 = armature.address %23[%22] : memref<?xf16>
          %25 = armature.view %24 : memref<?xf16>
          %26 = armature.address %25[%arg4] : memref<?xf16>
          %27 = armature.view %21 : memref<?xf16>
          %28 = vector.maskedload %27[%c0], %19, %cst : memref<?xf16>, vector<8xi1>, vector<8xf16> into vector<8xf16>
          %29 = armature.view %26 : memref<?xi16>
          %30 = mve.gather unsigned %29[%c0][%cst_0] mask %19 : memref<?xi16>, vector<8xi16>
          %31 = arith.bitcast %30 : vector<8xi16> to vector<8xf16>
          %32 = arith.divf %31, %28 : vector<8xf16>
          %33 = arith.bitcast %32 : vector<8xf16> to vector<8xi16>
          mve.scatter %33, %29[%c0][%cst_0] mask %19 : memref<?xi16>, vector<8xi16>
        }
      } {loop_annotation = #loop_annotation}
    }
    return
  }
}
