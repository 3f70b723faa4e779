// The TLS resolver need not keep ZA. A static link has none, so each call of it
// gets an instruction that traps if ZA is active.

// RUN: armature compile %s --mcpu=apple-m4 --emit=asm -o %t.s
// RUN: grep tlsdesccall %t.s
// RUN: sed 's/^\tblr\tx1$/&; mrs x1, SVCR; tbz x1, #1, 9f; mrs x1, TPIDR2_EL0; cbnz x1, 9f; brk #1; 9:/' %t.s > %t.checked.s
// RUN: llvm-mc -triple=aarch64-linux-gnu -mcpu=apple-m4 -filetype=obj %t.checked.s -o %t.o
// RUN: grep brk %t.checked.s | grep blr
// RUN: echo 'func.func private @keeps_tile() -> i32' > %t.mlir
// RUN: echo 'func.func @run() -> i32 { %%n = call @keeps_tile() : () -> i32 return %%n : i32 }' >> %t.mlir
// RUN: armature run %t.mlir --mcpu=apple-m4 --link=%t.o --self-check --dormant-za

llvm.mlir.global external thread_local @counter(5 : i32) : i32

func.func @keeps_tile() -> i32 attributes {arm_locally_streaming, arm_new_za} {
  %c0 = arith.constant 0 : index
  %fives = arith.constant dense<5> : vector<[4]xi32>
  %tile = sme.alloc_tile : !sme.tile<i32>
  sme.write_slices %tile[%c0], %fives : !sme.tile<i32>, vector<[4]xi32>
  %address = llvm.mlir.addressof @counter : !llvm.ptr
  %five = llvm.load %address : !llvm.ptr -> i32
  %row = sme.read_slices %tile[%c0] : !sme.tile<i32>, vector<[4]xi32>
  %kept = vector.extract %row[0] : i32 from vector<[4]xi32>
  %wrong = arith.xori %kept, %five : i32
  return %wrong : i32
}
