// Small programs for still_needed.py.

// Its expansion on M-profile compares 64-bit integers.
func.func @maximum(%a: f64, %b: f64) -> f64 {
  %r = arith.maximumf %a, %b : f64
  return %r : f64
}

// An optimiser that knows of a C library calls `memset` for this.
func.func @clear(%x: memref<4096xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 4096 {
    affine.store %zero, %x[%i] : memref<4096xi32>
  }
  return
}

// LLVM's vectoriser takes this loop.
func.func @negate(%a: memref<?xbf16>, %b: memref<?xbf16>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xbf16>
  affine.for %i = 0 to %n {
    %v = affine.load %a[%i] : memref<?xbf16>
    %r = arith.negf %v : bf16
    affine.store %r, %b[%i] : memref<?xbf16>
  }
  return
}

// The counter is in a gather's address, but not in its last sum.
llvm.func @inner_counter(%pointers: vector<4x!llvm.ptr>, %n: i32) -> vector<4xi32> {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %all = llvm.mlir.constant(dense<true> : vector<4xi1>) : vector<4xi1>
  %zeros = llvm.mlir.zero : vector<4xi32>
  llvm.br ^trip(%c0, %zeros : i32, vector<4xi32>)
^trip(%i: i32, %sum: vector<4xi32>):
  %bases = llvm.getelementptr %pointers[%i] : (vector<4x!llvm.ptr>, i32) -> vector<4x!llvm.ptr>, i32
  %places = llvm.getelementptr %bases[1] : (vector<4x!llvm.ptr>) -> vector<4x!llvm.ptr>, i32
  %found = llvm.intr.masked.gather %places, %all {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xi32>
  %total = llvm.add %sum, %found : vector<4xi32>
  %next = llvm.add %i, %c1 : i32
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more, ^trip(%next, %total : i32, vector<4xi32>), ^done
^done:
  llvm.return %total : vector<4xi32>
}
