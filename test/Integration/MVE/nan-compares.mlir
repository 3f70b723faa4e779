// Vector compares against a broadcast or a constant treat NaN as IEEE 754 does.
// RUN: armature run %s --mcpu=cortex-m55 --check --data=extreme --tolerance=0

!v = vector<4xf32>

func.func @zero(%in: memref<256xf32>, %out: memref<14x256xf32>) {
  %y = arith.constant dense<0.0> : !v
  %yes = arith.constant dense<1.0> : !v
  %no = arith.constant dense<2.0> : !v
  affine.for %i = 0 to 256 step 4 {
    %x = affine.vector_load %in[%i] : memref<256xf32>, !v
    %olt = arith.cmpf olt, %x, %y : !v
    %0 = arith.select %olt, %yes, %no : vector<4xi1>, !v
    %ole = arith.cmpf ole, %x, %y : !v
    %1 = arith.select %ole, %yes, %no : vector<4xi1>, !v
    %ogt = arith.cmpf ogt, %x, %y : !v
    %2 = arith.select %ogt, %yes, %no : vector<4xi1>, !v
    %oge = arith.cmpf oge, %x, %y : !v
    %3 = arith.select %oge, %yes, %no : vector<4xi1>, !v
    %ult = arith.cmpf ult, %x, %y : !v
    %4 = arith.select %ult, %yes, %no : vector<4xi1>, !v
    %ule = arith.cmpf ule, %x, %y : !v
    %5 = arith.select %ule, %yes, %no : vector<4xi1>, !v
    %ugt = arith.cmpf ugt, %x, %y : !v
    %6 = arith.select %ugt, %yes, %no : vector<4xi1>, !v
    %uge = arith.cmpf uge, %x, %y : !v
    %7 = arith.select %uge, %yes, %no : vector<4xi1>, !v
    %one = arith.cmpf one, %x, %y : !v
    %8 = arith.select %one, %yes, %no : vector<4xi1>, !v
    %ueq = arith.cmpf ueq, %x, %y : !v
    %9 = arith.select %ueq, %yes, %no : vector<4xi1>, !v
    %ord = arith.cmpf ord, %x, %y : !v
    %10 = arith.select %ord, %yes, %no : vector<4xi1>, !v
    %uno = arith.cmpf uno, %x, %y : !v
    %11 = arith.select %uno, %yes, %no : vector<4xi1>, !v
    %12 = arith.maximumf %x, %y : !v
    %13 = arith.minimumf %y, %x : !v
    affine.vector_store %0, %out[0, %i] : memref<14x256xf32>, !v
    affine.vector_store %1, %out[1, %i] : memref<14x256xf32>, !v
    affine.vector_store %2, %out[2, %i] : memref<14x256xf32>, !v
    affine.vector_store %3, %out[3, %i] : memref<14x256xf32>, !v
    affine.vector_store %4, %out[4, %i] : memref<14x256xf32>, !v
    affine.vector_store %5, %out[5, %i] : memref<14x256xf32>, !v
    affine.vector_store %6, %out[6, %i] : memref<14x256xf32>, !v
    affine.vector_store %7, %out[7, %i] : memref<14x256xf32>, !v
    affine.vector_store %8, %out[8, %i] : memref<14x256xf32>, !v
    affine.vector_store %9, %out[9, %i] : memref<14x256xf32>, !v
    affine.vector_store %10, %out[10, %i] : memref<14x256xf32>, !v
    affine.vector_store %11, %out[11, %i] : memref<14x256xf32>, !v
    affine.vector_store %12, %out[12, %i] : memref<14x256xf32>, !v
    affine.vector_store %13, %out[13, %i] : memref<14x256xf32>, !v
  }
  return
}

func.func @broadcast(%in: memref<256xf32>, %out: memref<14x256xf32>, %scalar: f32) {
  %y = vector.broadcast %scalar : f32 to !v
  %yes = arith.constant dense<1.0> : !v
  %no = arith.constant dense<2.0> : !v
  affine.for %i = 0 to 256 step 4 {
    %x = affine.vector_load %in[%i] : memref<256xf32>, !v
    %olt = arith.cmpf olt, %x, %y : !v
    %0 = arith.select %olt, %yes, %no : vector<4xi1>, !v
    %ole = arith.cmpf ole, %x, %y : !v
    %1 = arith.select %ole, %yes, %no : vector<4xi1>, !v
    %ogt = arith.cmpf ogt, %x, %y : !v
    %2 = arith.select %ogt, %yes, %no : vector<4xi1>, !v
    %oge = arith.cmpf oge, %x, %y : !v
    %3 = arith.select %oge, %yes, %no : vector<4xi1>, !v
    %ult = arith.cmpf ult, %x, %y : !v
    %4 = arith.select %ult, %yes, %no : vector<4xi1>, !v
    %ule = arith.cmpf ule, %x, %y : !v
    %5 = arith.select %ule, %yes, %no : vector<4xi1>, !v
    %ugt = arith.cmpf ugt, %x, %y : !v
    %6 = arith.select %ugt, %yes, %no : vector<4xi1>, !v
    %uge = arith.cmpf uge, %x, %y : !v
    %7 = arith.select %uge, %yes, %no : vector<4xi1>, !v
    %one = arith.cmpf one, %x, %y : !v
    %8 = arith.select %one, %yes, %no : vector<4xi1>, !v
    %ueq = arith.cmpf ueq, %x, %y : !v
    %9 = arith.select %ueq, %yes, %no : vector<4xi1>, !v
    %ord = arith.cmpf ord, %x, %y : !v
    %10 = arith.select %ord, %yes, %no : vector<4xi1>, !v
    %uno = arith.cmpf uno, %x, %y : !v
    %11 = arith.select %uno, %yes, %no : vector<4xi1>, !v
    %12 = arith.maximumf %x, %y : !v
    %13 = arith.minimumf %y, %x : !v
    affine.vector_store %0, %out[0, %i] : memref<14x256xf32>, !v
    affine.vector_store %1, %out[1, %i] : memref<14x256xf32>, !v
    affine.vector_store %2, %out[2, %i] : memref<14x256xf32>, !v
    affine.vector_store %3, %out[3, %i] : memref<14x256xf32>, !v
    affine.vector_store %4, %out[4, %i] : memref<14x256xf32>, !v
    affine.vector_store %5, %out[5, %i] : memref<14x256xf32>, !v
    affine.vector_store %6, %out[6, %i] : memref<14x256xf32>, !v
    affine.vector_store %7, %out[7, %i] : memref<14x256xf32>, !v
    affine.vector_store %8, %out[8, %i] : memref<14x256xf32>, !v
    affine.vector_store %9, %out[9, %i] : memref<14x256xf32>, !v
    affine.vector_store %10, %out[10, %i] : memref<14x256xf32>, !v
    affine.vector_store %11, %out[11, %i] : memref<14x256xf32>, !v
    affine.vector_store %12, %out[12, %i] : memref<14x256xf32>, !v
    affine.vector_store %13, %out[13, %i] : memref<14x256xf32>, !v
  }
  return
}
