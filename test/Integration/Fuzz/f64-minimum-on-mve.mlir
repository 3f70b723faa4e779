// The expansion of an f64 minimum has selects that MVE needs split by lane.
// RUN: armature run %s --check --mcpu=cortex-m55 --sizes=N=3/185 --data=extreme --tolerance=0 --strict-fp

func.func @main(%f64_1: memref<?xf64>, %f64_2: memref<?xf64>, %f64_3: memref<?xf64>, %n: index) attributes {armature.shapes = "N+3,N+3,N+3,N"} {
  %v0 = arith.constant 32 : index
  %v1 = arith.constant 0 : index
  %v2 = arith.constant dense<0.0> : vector<32xf64>
  %v3 = arith.constant 0.0 : f64
  %v7:2 = scf.for %v4 = %v1 to %n step %v0 iter_args(%v5 = %v2, %v6 = %v3) -> (vector<32xf64>, f64) {
    %v8 = arith.subi %n, %v4 : index
    %v9 = arith.minsi %v8, %v0 : index
    %v10 = vector.create_mask %v9 : vector<32xi1>
    %v11 = vector.step : vector<32xindex>
    %v12 = arith.index_cast %v11 : vector<32xindex> to vector<32xi32>
    %v13 = arith.constant dense<3> : vector<32xi32>
    %v14 = arith.xori %v12, %v13 : vector<32xi32>
    %v15 = vector.gather %f64_2[%v4] [%v14], %v10, %v5 : memref<?xf64>, vector<32xi32>, vector<32xi1>, vector<32xf64> into vector<32xf64>
    %v16 = arith.minimumf %v15, %v5 : vector<32xf64>
    %v17 = arith.constant 0 : index
    %v18 = arith.addi %v4, %v17 : index
    %v19 = arith.constant dense<1.0> : vector<32xf64>
    %v20 = vector.maskedload %f64_2[%v18], %v10, %v19 : memref<?xf64>, vector<32xi1>, vector<32xf64> into vector<32xf64>
    %v21 = arith.cmpf une, %v15, %v20 : vector<32xf64>
    %v22 = arith.select %v21, %v16, %v16 : vector<32xi1>, vector<32xf64>
    scf.yield %v16, %v6 : vector<32xf64>, f64
  }
  %v23 = vector.reduction <minimumf>, %v7#0, %v7#1 : vector<32xf64> into f64
  memref.store %v23, %f64_3[%n] : memref<?xf64>
  return
}
