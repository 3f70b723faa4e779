// A block of codes is cut along an outer K that is not evenly spaced, and then along K.
// RUN: armature run --check --mcpu=apple-a15 --seed=980 --tolerance=1e-4,1e-1 --sizes=B=1,H=1,W=1,F=1,R=7,S=7,C=3 %s
func.func @main(%v0: memref<?x?x?x?xf16, strided<[?, ?, ?, 1], offset: ?>>, %v1: memref<?x?x?x?xi8, strided<[?, ?, ?, 2], offset: ?>>, %v2: memref<?xf16>, %v3: memref<?x?x?x?xf32>, %b: index, %h: index, %w: index, %f: index, %r: index, %s: index, %c: index) -> () attributes {armature.shapes = "BxCxH+R-1xW+S-1,FxCxRxS,F,BxFxHxW,B,H,W,F,R,S,C"} {
  %v4 = arith.constant 1.0 : f32
  linalg.fill ins(%v4 : f32) outs(%v3 : memref<?x?x?x?xf32>)
  linalg.generic {armature.kernel = "neon-tiles", indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d6, 1*d1+1*d4, 1*d2+1*d5)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d6, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d3, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%v0, %v1, %v2 : memref<?x?x?x?xf16, strided<[?, ?, ?, 1], offset: ?>>, memref<?x?x?x?xi8, strided<[?, ?, ?, 2], offset: ?>>, memref<?xf16>) outs(%v3 : memref<?x?x?x?xf32>) {
  ^bb0(%v5: f16, %v6: i8, %v7: f16, %v8: f32):
    %v9 = arith.extf %v5 : f16 to f32
    %v10 = arith.uitofp %v6 : i8 to f16
    %v11 = arith.mulf %v10, %v7 : f16
    %v12 = arith.extf %v11 : f16 to f32
    %v13 = arith.mulf %v12, %v9 : f32
    %v14 = arith.addf %v8, %v13 : f32
    linalg.yield %v14 : f32
  }
  return
}
