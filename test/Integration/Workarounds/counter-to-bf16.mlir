// LLVM's selector converts the loop's own counter, of 64 bits, in place of the i16.
// RUN: armature run %s --check --mcpu=apple-m4

func.func @below_counter(%in: memref<64xbf16>, %out: memref<64xbf16>) attributes {arm_locally_streaming} {
  affine.for %i = 0 to 64 {
    %short = arith.index_cast %i : index to i16
    %bound = arith.sitofp %short : i16 to bf16
    %x = memref.load %in[%i] : memref<64xbf16>
    %below = arith.cmpf olt, %x, %bound : bf16
    scf.if %below {
      memref.store %x, %out[%i] : memref<64xbf16>
    }
  }
  return
}
