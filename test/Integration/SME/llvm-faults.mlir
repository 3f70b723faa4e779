// Programs that LLVM 22 miscompiles when they are lowered in the plain way.
// Each returns 0 if it ran right.

// RUN: armature run %s --mcpu=apple-m4 --self-check --dormant-za --vector-bits=all
// RUN: armature run %s --mcpu=c1-ultra --self-check --dormant-za --vector-bits=2048:128,128:2048

// A stale w12 may happen to hold the right index, so the assembly is also read.
// Stock llc gets the IR with Armature's workarounds applied, and must not bring
// the fault back at any level. Workarounds/stock.test runs that code.
// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-pipeline --armature-detach \
// RUN:   | mlir-translate --mlir-to-llvmir -o %t.ll
// RUN: llc -O0 -verify-machineinstrs %t.ll -o - | FileCheck %s --implicit-check-not='[#'
// RUN: llc -O3 -verify-machineinstrs %t.ll -o - | FileCheck %s --implicit-check-not='[#'
// CHECK: za0h.s[w1{{[2-5]}}, 1]

// A constant slice index that fits the offset field leaves the index register
// unset. Here one is written as a constant, and the others become so by
// unrolling.
func.func @constant_slices() -> i32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %za = sme.get_array : !sme.array
  %tile = sme.tile_view %za[0] : !sme.tile<i32>
  scf.for %i = %c1 to %c4 step %c1 {
    %value = arith.index_cast %i : index to i32
    %row = vector.broadcast %value : i32 to vector<[4]xi32>
    llvm.inline_asm has_side_effects "mov w12, #2", "~{x12}" : () -> ()
    sme.write_slices %tile[%i], %row : !sme.tile<i32>, vector<[4]xi32>
  }
  %second = sme.read_slices %tile[%c1] : !sme.tile<i32>, vector<[4]xi32>
  %column = sme.read_slices vertical %tile[%c4] : !sme.tile<i32>, vector<[4]xi32>
  %sum = arith.addi %column, %second : vector<[4]xi32>
  %head = vector.scalable.extract %sum[0] : vector<4xi32> from vector<[4]xi32>
  %expected = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %differences = arith.xori %head, %expected : vector<4xi32>
  %wrong = vector.reduction <or>, %differences : vector<4xi32> into i32
  return %wrong : i32
}

// A leaf with new ZA loses its return address when it commits a lazy save.
func.func @leaf() -> i32 attributes {arm_new_za} {
  %za = sme.get_array : !sme.array
  sme.zero %za : !sme.array
  %right = arith.constant 0 : i32
  return %right : i32
}

// A locally streaming function that spills a predicate saves its vector
// registers at one length into a frame sized by the other.
func.func private @identity(%n: index) -> index attributes {arm_streaming, no_inline} {
  %hidden = armature.opaque %n : index
  return %hidden : index
}

func.func @predicate_spill() -> i32 attributes {arm_locally_streaming} {
  %c3 = arith.constant 3 : index
  %n = call @identity(%c3) : (index) -> index
  %mask = vector.create_mask %n : vector<[16]xi1>
  %kept = llvm.inline_asm has_side_effects "", "=@3Upa,0" %mask : (vector<[16]xi1>) -> vector<[16]xi1>
  %m = call @identity(%n) : (index) -> index
  %used = llvm.inline_asm has_side_effects "", "=@3Upa,0" %kept : (vector<[16]xi1>) -> vector<[16]xi1>
  %ones = arith.extui %used : vector<[16]xi1> to vector<[16]xi32>
  %count = vector.reduction <add>, %ones : vector<[16]xi32> into i32
  %expected = arith.index_cast %m : index to i32
  %wrong = arith.subi %count, %expected : i32
  return %wrong : i32
}

// A rotation by a constant becomes XAR with a zero that NEON makes.
func.func @rotation() -> (i32, i64) attributes {arm_locally_streaming} {
  %c1 = arith.constant 1 : index
  %one = armature.opaque %c1 : index
  %lanes = vector.step : vector<[4]xindex>
  %ones = vector.broadcast %one : index to vector<[4]xindex>
  %numbers = arith.addi %lanes, %ones : vector<[4]xindex>
  %x = arith.index_cast %numbers : vector<[4]xindex> to vector<[4]xi32>
  %c31 = arith.constant dense<31> : vector<[4]xi32>
  %by1 = arith.constant dense<1> : vector<[4]xi32>
  %high = arith.shli %x, %c31 : vector<[4]xi32>
  %low = arith.shrui %x, %by1 : vector<[4]xi32>
  %rotated = arith.ori %high, %low : vector<[4]xi32>
  %least = vector.reduction <minsi>, %rotated : vector<[4]xi32> into i32
  %expected = arith.constant 0x80000000 : i32
  %wrong = arith.xori %least, %expected : i32

  %head = vector.scalable.extract %numbers[0] : vector<2xindex> from vector<[4]xindex>
  %y = arith.index_cast %head : vector<2xindex> to vector<2xi64>
  %by4 = arith.constant dense<4> : vector<2xi64>
  %turned = llvm.intr.fshl(%y, %y, %by4) : (vector<2xi64>, vector<2xi64>, vector<2xi64>) -> vector<2xi64>
  %most = vector.reduction <maxui>, %turned : vector<2xi64> into i64
  %c32 = arith.constant 32 : i64
  %fixed = arith.xori %most, %c32 : i64
  return %wrong, %fixed : i32, i64
}
