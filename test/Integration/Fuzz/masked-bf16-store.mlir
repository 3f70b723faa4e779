// LLVM's vectoriser makes a masked store of a fixed vector of bf16 here, which it cannot select for SVE.
// RUN: armature run --check --mcpu=c1-ultra --seed=158 --vector-bits=256:512 --sizes=N=15/36 --data=extreme --tolerance=0 %s
func.func @nest0(%a_bf16: memref<1028xbf16>, %b_bf16: memref<1028xbf16>, %out_bf16: memref<1028xbf16>, %n: index) -> (i64) attributes {armature.shapes = "1028,1028,1028,N"} {
  %v0 = arith.constant 0 : i64
  %v3 = arith.constant 4 : index
  %v4 = arith.constant 0 : index
  %v5 = arith.constant 1 : index
  %v2:1 = scf.for %v1 = %v4 to %v3 step %v5 iter_args(%v6 = %v0) -> (i64) {
    %v8:1 = affine.for %v7 = 0 to 39 iter_args(%v9 = %v6) -> (i64) {
      %v10 = affine.apply affine_map<(d0, d1) -> (1 + d0 * 1 + (38 - d1) * 4)>(%v1, %v7)
      %v11 = memref.load %b_bf16[%v10] : memref<1028xbf16>
      %v12 = math.floor %v11 : bf16
      %v13 = affine.apply affine_map<(d0, d1) -> (0 + d1 * 1 + d0 * 39)>(%v1, %v7)
      %v14 = affine.apply affine_map<(d0, d1) -> (0 + d1 * 4 + d0 * 156)>(%v1, %v7)
      %v15 = memref.load %a_bf16[%v14] : memref<1028xbf16>
      %v16 = arith.cmpf ole, %v15, %v12 : bf16
      scf.if %v16 {
        memref.store %v12, %out_bf16[%v13] : memref<1028xbf16>
      }
      %v17 = affine.apply affine_map<(d0, d1) -> (1 + d1 * 4 + d0 * 156)>(%v1, %v7)
      memref.store %v12, %out_bf16[%v17] : memref<1028xbf16>
      %v18 = affine.apply affine_map<(d0, d1) -> (0 + d1 * 1 + d0 * 39)>(%v1, %v7)
      %v19 = memref.load %a_bf16[%v18] : memref<1028xbf16>
      %v20 = arith.constant 8.0 : bf16
      %v21 = arith.cmpf une, %v19, %v20 : bf16
      %v22 = arith.extsi %v21 : i1 to i64
      %v23 = arith.minsi %v9, %v22 : i64
      affine.yield %v23 : i64
    }
    scf.yield %v8#0 : i64
  }
  return %v2#0 : i64
}
