// C += A * B, for matrices that fit in one tile.
func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {arm_locally_streaming, arm_new_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %c, %c0 : memref<?x?xf32>
  %mask = vector.create_mask %n : vector<[4]xi1>
  %tile = sme.alloc_tile : !sme.tile<f32>
  scf.for %i = %c0 to %n step %c1 {
    sme.load_slice %tile[%i], %c[%i, %c0] mask(%mask) : !sme.tile<f32>, memref<?x?xf32>
  }
  %rows = sme.alloc_tile : !sme.tile<f32>
  scf.for %i = %c0 to %n step %c1 {
    sme.load_slice %rows[%i], %a[%i, %c0] mask(%mask) : !sme.tile<f32>, memref<?x?xf32>
  }
  scf.for %k = %c0 to %n step %c1 {
    %column = sme.read_slices vertical %rows[%k] : !sme.tile<f32>, vector<[4]xf32>
    %row = vector.transfer_read %b[%k, %c0], %zero, %mask : memref<?x?xf32>, vector<[4]xf32>
    sme.mopa %tile, %column, %row : !sme.tile<f32>, vector<[4]xf32>
  }
  scf.for %i = %c0 to %n step %c1 {
    sme.store_slice %tile[%i], %c[%i, %c0] mask(%mask) : !sme.tile<f32>, memref<?x?xf32>
  }
  return
}
