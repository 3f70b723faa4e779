// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-split-into-tiles --canonicalize --cse | FileCheck %s

!tile = vector<[4]x[4]xf32>
!wide = vector<[4]x[8]xf32>
!matrix = memref<?x?xf32>

// A vector of two tiles is carried as two, and a mask becomes two predicates.
// CHECK-LABEL: func @two_tiles
// CHECK:     scf.for {{.*}} -> (vector<[4]x[4]xf32>, vector<[4]x[4]xf32>)
// CHECK:       arm_sme.outerproduct {{.*}} masks(%[[ROWS:.*]], %{{.*}})
// CHECK:       arm_sme.outerproduct {{.*}} masks(%[[ROWS]], %{{.*}})
// CHECK-COUNT-2: arm_sme.store_tile_slice
func.func @two_tiles(%x: vector<[4]xf32>, %y: vector<[8]xf32>, %out: !matrix, %i: index, %n: index) {
  %zero = arith.constant dense<0.0> : !wide
  %mask = vector.create_mask %i, %n : vector<[4]x[8]xi1>
  %sum = scf.for %k = %i to %n step %n iter_args(%old = %zero) -> !wide {
    %new = vector.mask %mask { vector.outerproduct %x, %y, %old : vector<[4]xf32>, vector<[8]xf32> } : vector<[4]x[8]xi1> -> !wide
    scf.yield %new : !wide
  }
  vector.transfer_write %sum, %out[%i, %i] : !wide, !matrix
  return
}

// The transpose, the bias and the clamp all run in the loop that stores.
// CHECK-LABEL: func @epilogue
// CHECK-COUNT-4: arm_sme.load_tile_slice
// CHECK:      scf.for
// CHECK-NEXT:   arm_sme.extract_tile_slice {{.*}} layout<vertical>
// CHECK-NEXT:   arith.addf
// CHECK-NEXT:   arith.maximumf
// CHECK-NOT:    scf.for
// CHECK:        vector.transfer_write {{.*}} : vector<[4]xf32>
func.func @epilogue(%a: !matrix, %bias: vector<[4]xf32>, %i: index) {
  %zero = arith.constant dense<0.0> : !tile
  %t = vector.load %a[%i, %i] : !matrix, !tile
  %flipped = vector.transpose %t, [1, 0] : !tile to !tile
  %biases = vector.broadcast %bias : vector<[4]xf32> to !tile
  %sum = arith.addf %flipped, %biases : !tile
  %clamped = arith.maximumf %sum, %zero : !tile
  vector.store %clamped, %a[%i, %i] : !matrix, !tile
  return
}

// Each update of an accumulator stays in its tile.
// CHECK-LABEL: func @in_place
// CHECK:      scf.for {{.*}} iter_args(%[[OLD:.*]] = %{{.*}})
// CHECK:        scf.for {{.*}} iter_args(%[[TILE:.*]] = %[[OLD]])
// CHECK-NEXT:     arm_sme.extract_tile_slice %[[TILE]]
// CHECK-NEXT:     arith.negf
// CHECK-NEXT:     arm_sme.insert_tile_slice %{{.*}}, %[[TILE]]
func.func @in_place(%a: !matrix, %i: index, %n: index) {
  %zero = arith.constant dense<0.0> : !tile
  %t = scf.for %k = %i to %n step %n iter_args(%old = %zero) -> !tile {
    %new = arith.negf %old : !tile
    scf.yield %new : !tile
  }
  vector.store %t, %a[%i, %i] : !matrix, !tile
  return
}
