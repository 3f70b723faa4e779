module {
  func.func @look_up(%arg0: memref<?xi8>, %arg1: memref<256xi16>) {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?xi8>
    mve.loop (%offset, %mask) over %dim : vector<4xi1> {
      %0 = mve.vldr unsigned %arg0[%offset] mask %mask : memref<?xi8>, vector<4xi32>
      %1 = mve.gather %arg1[%c0][%0] mask %mask : memref<256xi16>, vector<4xi32>
      mve.vstr %1, %arg0[%offset] mask %mask : memref<?xi8>, vector<4xi32>
    }
    return
  }
  func.func @resize16(%arg0: vector<8xi16>, %arg1: vector<8xi16>) -> vector<8xi16> {
    %0 = mve.vmull top %arg0, %arg1 : vector<8xi16>
    %1 = mve.vqmovn %0 into %arg0 : vector<8xi16>
    %2 = mve.vqdmull %1, %arg1 : vector<8xi16>
    %3 = mve.vqmovn to_unsigned top %2 into %1 : vector<8xi16>
    %4 = mve.vmull unsigned %3, %arg1 : vector<8xi16>
    %5 = mve.vshrn round saturate %4, 16 into %3 : vector<8xi16>
    return %5 : vector<8xi16>
  }
  func.func @indexed_i8x8_masked(%arg0: memref<?xi8>, %arg1: index, %arg2: vector<8xi1>, %arg3: vector<8xi16>, %arg4: vector<8xi16>) -> vector<8xi16> {
    %0 = mve.gather %arg0[%arg1][%arg4] mask %arg2 : memref<?xi8>, vector<8xi16>
    mve.scatter unscaled %arg3, %arg0[%arg1][%arg4] mask %arg2 : memref<?xi8>, vector<8xi16>
    return %0 : vector<8xi16>
  }
  func.func @more_keywords(%arg0: memref<256xi16>, %arg1: index, %arg2: vector<4xi32>, %arg3: vector<8xi16>, %arg4: vector<4xf32>, %arg5: vector<8xf16>, %arg6: i64) {
    %0 = mve.gather unsigned unscaled %arg0[%arg1][%arg2] : memref<256xi16>, vector<4xi32>
    %1 = mve.vcvt_narrow top %arg4 into %arg5 : vector<8xf16>
    %2 = mve.vmlalva subtract exchange %arg6, %arg3, %arg3 : vector<8xi16>
    %3 = mve.vshrn unsigned saturate %arg2, 8 into %arg3 : vector<8xi16>
    return
  }
  func.func @arithmetic8(%arg0: vector<16xi8>, %arg1: vector<16xi8>, %arg2: i32) -> vector<16xi8> {
    %0 = mve.vqdmulh %arg0, %arg1 : vector<16xi8>
    %1 = mve.vqrdmulh %0, %arg1 : vector<16xi8>
    %2 = mve.vqadd %1, %arg1 : vector<16xi8>
    %3 = mve.vqadd unsigned %2, %arg1 : vector<16xi8>
    %4 = mve.vmulh %3, %arg1 : vector<16xi8>
    %5 = mve.vmulh unsigned %4, %arg1 : vector<16xi8>
    %6 = mve.vqsub %5, %arg1 : vector<16xi8>
    %7 = mve.vqsub unsigned %6, %arg1 : vector<16xi8>
    %8 = mve.vrmulh %7, %arg1 : vector<16xi8>
    %9 = mve.vrmulh unsigned %8, %arg1 : vector<16xi8>
    %10 = mve.vhadd %9, %arg1 : vector<16xi8>
    %11 = mve.vhadd unsigned %10, %arg1 : vector<16xi8>
    %12 = mve.vrhadd %11, %arg1 : vector<16xi8>
    %13 = mve.vrhadd unsigned %12, %arg1 : vector<16xi8>
    %14 = mve.vhsub %13, %arg1 : vector<16xi8>
    %15 = mve.vhsub unsigned %14, %arg1 : vector<16xi8>
    %16 = mve.vabd %15, %arg1 : vector<16xi8>
    %17 = mve.vabd unsigned %16, %arg1 : vector<16xi8>
    %18 = mve.vshl %17, %arg1 : vector<16xi8>, vector<16xi8>
    %19 = mve.vshl %18, %arg2 : vector<16xi8>, i32
    %20 = mve.vshl round %19, %arg1 : vector<16xi8>, vector<16xi8>
    %21 = mve.vshl round %20, %arg2 : vector<16xi8>, i32
    %22 = mve.vshl saturate %21, %arg1 : vector<16xi8>, vector<16xi8>
    %23 = mve.vshl saturate %22, %arg2 : vector<16xi8>, i32
    %24 = mve.vshl unsigned round saturate %23, %arg1 : vector<16xi8>, vector<16xi8>
    %25 = mve.vshl unsigned round saturate %24, %arg2 : vector<16xi8>, i32
    %26 = mve.vrshr %25, 8 : vector<16xi8>
    %27 = mve.vrshr unsigned %26, 1 : vector<16xi8>
    return %27 : vector<16xi8>
  }
  func.func @across8(%arg0: i32, %arg1: vector<16xi8>, %arg2: vector<16xi8>, %arg3: vector<16xi1>) -> i32 {
    %0 = mve.vmlava %arg0, %arg1, %arg2 : vector<16xi8>
    %1 = mve.vmlava unsigned %0, %arg1, %arg2 mask %arg3 : vector<16xi8>
    %2 = mve.vmlava subtract exchange %1, %arg1, %arg2 : vector<16xi8>
    %3 = mve.vminv %2, %arg1 : vector<16xi8>
    %4 = mve.vmaxv unsigned %3, %arg1 : vector<16xi8>
    %5 = mve.vminv unsigned %4, %arg1 mask %arg3 : vector<16xi8>
    %6 = mve.vmaxv %5, %arg1 mask %arg3 : vector<16xi8>
    %7 = mve.vabav %6, %arg1, %arg2 : vector<16xi8>
    %8 = mve.vabav unsigned %7, %arg1, %arg2 mask %arg3 : vector<16xi8>
    return %8 : i32
  }
  func.func @halves(%arg0: vector<8xf16>) -> vector<8xf16> {
    %0 = mve.vcvt_widen top %arg0 : vector<8xf16>
    %1 = mve.vcvt_narrow %0 into %arg0 : vector<8xf16>
    return %1 : vector<8xf16>
  }
  func.func @pin(%arg0: vector<4xf32>, %arg1: vector<4xf32>) -> vector<4xf32> {
    %0 = arith.addf %arg0, %arg1 : vector<4xf32>
    %1 = mve.pin %0 in 3 : vector<4xf32>
    return %1 : vector<4xf32>
  }
  func.func @fma_f16(%arg0: vector<8xf16>, %arg1: vector<8xf16>, %arg2: vector<8xf16>) -> vector<8xf16> {
    mve.schedule_barrier
    %0 = mve.vfma %arg0, %arg1, %arg2 : vector<8xf16>
    return %0 : vector<8xf16>
  }
  func.func @sum_masked_i32(%arg0: i32, %arg1: vector<4xi32>, %arg2: vector<4xi1>) -> i32 {
    %0 = mve.vaddv unsigned %arg1 mask %arg2 : vector<4xi32> -> i32
    %1 = arith.addi %arg0, %0 : i32
    return %1 : i32
  }
  func.func @records2(%arg0: memref<?xi16>, %arg1: index) {
    %field0, %field1 = mve.vld2 %arg0[%arg1] : memref<?xi16>, vector<8xi16>
    mve.vst2 %field1, %field0, %arg0[%arg1] : memref<?xi16>, vector<8xi16>
    return
  }
  func.func @records4(%arg0: memref<?xf32>, %arg1: index) {
    %field0, %field1, %field2, %field3 = mve.vld4 %arg0[%arg1] : memref<?xf32>, vector<4xf32>
    mve.vst4 %field3, %field2, %field1, %field0, %arg0[%arg1] : memref<?xf32>, vector<4xf32>
    return
  }
  func.func @resize8(%arg0: vector<16xi8>, %arg1: vector<16xi8>) -> vector<16xi8> {
    %0 = mve.vmull %arg0, %arg1 : vector<16xi8>
    %1 = mve.vshrn top %0, 1 into %arg0 : vector<16xi8>
    %2 = mve.vmull top %1, %arg1 : vector<16xi8>
    %3 = mve.vshrn to_unsigned top saturate %2, 8 into %1 : vector<16xi8>
    %4 = mve.vmull %3, %arg1 : vector<16xi8>
    %5 = mve.vqmovn unsigned %4 into %3 : vector<16xi8>
    return %5 : vector<16xi8>
  }
  func.func @extremes_f16(%arg0: f16, %arg1: vector<8xf16>, %arg2: vector<8xi1>) -> f16 {
    %0 = mve.vminnmv %arg0, %arg1 : vector<8xf16>
    %1 = mve.vmaxnmv %0, %arg1 : vector<8xf16>
    %2 = mve.vminnmv %1, %arg1 mask %arg2 : vector<8xf16>
    %3 = mve.vmaxnmv %2, %arg1 mask %arg2 : vector<8xf16>
    return %3 : f16
  }
  func.func @vctp16(%arg0: i32, %arg1: vector<8xi16>, %arg2: vector<8xi16>) -> vector<8xi16> {
    %0 = mve.vctp %arg0 : i32 -> vector<8xi1>
    %1 = arith.select %0, %arg1, %arg2 : vector<8xi1>, vector<8xi16>
    return %1 : vector<8xi16>
  }
  func.func @long16(%arg0: i64, %arg1: vector<8xi16>, %arg2: vector<8xi16>, %arg3: vector<8xi1>) -> i64 {
    %0 = mve.vmlalva %arg0, %arg1, %arg2 : vector<8xi16>
    %1 = mve.vmlalva unsigned %0, %arg1, %arg2 mask %arg3 : vector<8xi16>
    return %1 : i64
  }
  func.func @resize32(%arg0: vector<4xi32>, %arg1: vector<4xi32>) -> vector<2xi64> {
    %0 = mve.vmull %arg0, %arg1 : vector<4xi32>
    %1 = mve.vqdmull top %arg0, %arg1 : vector<4xi32>
    %2 = arith.xori %0, %1 : vector<2xi64>
    return %2 : vector<2xi64>
  }
}

