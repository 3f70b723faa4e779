// A select by a comparison sees a tie between the two zeros, where FMAXNM and FMINNM do not.
// DEFINE: %{check} = armature run %s --check --strict-fp --data=extreme --tolerance=0
// RUN: %{check} --mcpu=cortex-a76
// RUN: %{check} --mcpu=neoverse-v2
// RUN: %{check} --mcpu=cortex-m55

!row = memref<203xf32>
#all = affine_map<(i) -> (i)>
func.func @ties(%x: !row, %n: memref<203xi1>, %above: !row, %below: !row, %converted: !row) {
  linalg.generic {indexing_maps = [#all, #all, #all, #all, #all], iterator_types = ["parallel"]}
      ins(%x, %n : !row, memref<203xi1>) outs(%above, %below, %converted : !row, !row, !row) {
  ^bb0(%value: f32, %integer: i1, %a: f32, %b: f32, %c: f32):
    %negative = arith.constant -0.0 : f32
    %positive = arith.constant 0.0 : f32
    %0 = arith.cmpf ogt, %value, %negative : f32
    %1 = arith.select %0, %value, %negative : f32
    %2 = arith.cmpf olt, %value, %positive : f32
    %3 = arith.select %2, %value, %positive : f32
    %bound = arith.uitofp %integer : i1 to f32
    %4 = arith.cmpf olt, %value, %bound : f32
    %5 = arith.select %4, %value, %bound : f32
    linalg.yield %1, %3, %5 : f32, f32, f32
  }
  return
}
