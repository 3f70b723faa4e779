// Addresses and sizes of scalable types scale with the vector length.

// RUN: armature run %s --mcpu=neoverse-v2 --check --vector-bits=all
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all

// The idiom's answer is the distance between two neighbours in memory.
func.func @size_of() -> (i64, i64, i64) {
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.getelementptr %null[3] : (!llvm.ptr) -> !llvm.ptr, vector<[4]xf32>
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %2 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, vector<[16]xi1>
  %3 = llvm.ptrtoint %2 : !llvm.ptr to i64
  %4 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, vector<[2]xf16>
  %5 = llvm.ptrtoint %4 : !llvm.ptr to i64
  return %1, %3, %5 : i64, i64, i64
}
func.func private @size_of_reference() -> (i64, i64, i64) {
  %c2 = arith.constant 2 : i64
  %c4 = arith.constant 4 : i64
  %c48 = arith.constant 48 : i64
  %v = vector.vscale
  %n = arith.index_cast %v : index to i64
  %0 = arith.muli %n, %c48 : i64
  %1 = arith.muli %n, %c2 : i64
  %2 = arith.muli %n, %c4 : i64
  return %0, %1, %2 : i64, i64, i64
}

func.func @third_vector(%a: memref<256xi32>, %b: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %address = memref.extract_aligned_pointer_as_index %a : memref<256xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %first = llvm.inttoptr %bits : i64 to !llvm.ptr
  %third = llvm.getelementptr %first[2] : (!llvm.ptr) -> !llvm.ptr, vector<[4]xi32>
  %v = llvm.load %third {alignment = 4} : !llvm.ptr -> vector<[4]xi32>
  vector.store %v, %b[%c0] : memref<64xi32>, vector<[4]xi32>
  return
}
func.func private @third_vector_reference(%a: memref<256xi32>, %b: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = vector.vscale
  %i = arith.muli %n, %c8 : index
  %v = vector.load %a[%i] : memref<256xi32>, vector<[4]xi32>
  vector.store %v, %b[%c0] : memref<64xi32>, vector<[4]xi32>
  return
}

// Vectors in one memref do not overlap, on the stack or on the heap.
func.func @memrefs_of_vectors(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %zero = arith.constant 0 : i32
  %stack = memref.alloca() : memref<5xvector<[8]xi32>>
  %heap = memref.alloc(%n) : memref<?xvector<[8]xi32>>
  scf.for %i = %c0 to %n step %c1 {
    %number = arith.index_cast %i : index to i32
    %v = vector.broadcast %number : i32 to vector<[8]xi32>
    %j = arith.remui %i, %c5 : index
    memref.store %v, %heap[%i] : memref<?xvector<[8]xi32>>
    memref.store %v, %stack[%j] : memref<5xvector<[8]xi32>>
  }
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %j = arith.remui %i, %c5 : index
    %0 = memref.load %heap[%i] : memref<?xvector<[8]xi32>>
    %1 = memref.load %stack[%j] : memref<5xvector<[8]xi32>>
    %2 = arith.muli %0, %1 : vector<[8]xi32>
    %3 = vector.reduction <add>, %2, %sum : vector<[8]xi32> into i32
    scf.yield %3 : i32
  }
  memref.dealloc %heap : memref<?xvector<[8]xi32>>
  return %total : i32
}

// In a memref of i1 each lane is an element, as scalar code sees it.
func.func @flags(%a: memref<64xi32>, %b: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %flags = memref.alloca() : memref<64xi1>
  %v = vector.load %a[%c0] : memref<64xi32>, vector<[4]xi32>
  %odd = arith.trunci %v : vector<[4]xi32> to vector<[4]xi1>
  vector.store %odd, %flags[%c0] : memref<64xi1>, vector<[4]xi1>
  scf.for %i = %c0 to %c4 step %c1 {
    %flag = memref.load %flags[%i] : memref<64xi1>
    %number = arith.extui %flag : i1 to i32
    memref.store %number, %b[%i] : memref<64xi32>
  }
  return
}
func.func private @flags_reference(%a: memref<64xi32>, %b: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<4xi32>
  %v = vector.load %a[%c0] : memref<64xi32>, vector<4xi32>
  %odd = arith.andi %v, %ones : vector<4xi32>
  vector.store %odd, %b[%c0] : memref<64xi32>, vector<4xi32>
  return
}

// The buffer holds a whole vector only at the shortest length.
func.func @short_buffer(%a: memref<5xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1 : i32
  %v = vector.transfer_read %a[%c0], %pad : memref<5xi32>, vector<[4]xi32>
  %sum = vector.reduction <add>, %v : vector<[4]xi32> into i32
  return %sum : i32
}
