// Sums and multiples of vscale end as one instruction.

// RUN: armature compile %s --mcpu=neoverse-v2 --emit=asm -o - | FileCheck %s

// CHECK-LABEL: counts:
// CHECK-DAG: cntw x0, all, mul #3
// CHECK-DAG: rdvl x1, #3
// CHECK-NOT: {{mul|lsl|add}}
// CHECK: ret
func.func @counts() -> (index, index) {
  %c4 = arith.constant 4 : index
  %v = vector.vscale
  %words = arith.muli %v, %c4 : index
  %twice = arith.addi %words, %words : index
  %0 = arith.addi %twice, %words : index
  %1 = arith.muli %0, %c4 : index
  return %0, %1 : index, index
}

// CHECK-LABEL: offsets:
// CHECK-DAG: incw x0
// CHECK-DAG: addvl x1, x1, #3
func.func @offsets(%i: index, %j: index) -> (index, index) {
  %words = sve.vscale * 4
  %rest = sve.vscale * 44
  %0 = arith.addi %i, %words : index
  %1 = arith.addi %j, %words : index
  %2 = arith.addi %1, %rest : index
  return %0, %2 : index, index
}

// The step is recomputed, and holds no register across the call.
// CHECK-LABEL: rematerialises:
// CHECK-NOT: cntw
// CHECK: bl visit
// CHECK-NEXT: incw
func.func private @visit(index)
func.func @rematerialises(%first: index, %end: index) {
  %step = sve.vscale * 4
  scf.for %i = %first to %end step %step {
    func.call @visit(%i) : (index) -> ()
  }
  return
}
