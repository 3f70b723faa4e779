// Upstream would take [1] for 1 in an extraction from a broadcast.
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all

func.func @last_lane(%x: memref<16xi64>, %y: memref<i64>) {
  %c1 = arith.constant 1 : index
  %vscale = vector.vscale
  %last = arith.subi %vscale, %c1 : index
  %start = arith.constant 15 : index
  %first = arith.subi %start, %last : index
  %row = vector.load %x[%first] : memref<16xi64>, vector<[1]xi64>
  %rows = vector.broadcast %row : vector<[1]xi64> to vector<[2]x[1]xi64>
  %lane = vector.extract %rows[%c1, %last] : i64 from vector<[2]x[1]xi64>
  memref.store %lane, %y[] : memref<i64>
  return
}

func.func @last_lane_reference(%x: memref<16xi64>, %y: memref<i64>) {
  %c15 = arith.constant 15 : index
  %lane = memref.load %x[%c15] : memref<16xi64>
  memref.store %lane, %y[] : memref<i64>
  return
}

func.func @last_row(%x: memref<16x1xf32>, %y: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0.0 : f32
  %vscale = vector.vscale
  %last = arith.subi %vscale, %c1 : index
  %start = arith.constant 15 : index
  %first = arith.subi %start, %last : index
  %rows = vector.transfer_read %x[%first, %c0], %pad : memref<16x1xf32>, vector<[1]x[4]xf32>
  %pair = vector.broadcast %rows : vector<[1]x[4]xf32> to vector<2x[1]x[4]xf32>
  %row = vector.extract %pair[1, %last] : vector<[4]xf32> from vector<2x[1]x[4]xf32>
  %lane = vector.extract %row[0] : f32 from vector<[4]xf32>
  memref.store %lane, %y[] : memref<f32>
  return
}

func.func @last_row_reference(%x: memref<16x1xf32>, %y: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c15 = arith.constant 15 : index
  %lane = memref.load %x[%c15, %c0] : memref<16x1xf32>
  memref.store %lane, %y[] : memref<f32>
  return
}

func.func @stretched(%x: memref<1xi64>, %y: memref<i64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %vscale = vector.vscale
  %last = arith.subi %vscale, %c1 : index
  %one = vector.load %x[%c0] : memref<1xi64>, vector<1xi64>
  %rows = vector.broadcast %one : vector<1xi64> to vector<[2]x[1]xi64>
  %row = vector.extract %rows[1] : vector<[1]xi64> from vector<[2]x[1]xi64>
  %lane = vector.extract %row[%last] : i64 from vector<[1]xi64>
  memref.store %lane, %y[] : memref<i64>
  return
}

func.func @stretched_reference(%x: memref<1xi64>, %y: memref<i64>) {
  %c0 = arith.constant 0 : index
  %lane = memref.load %x[%c0] : memref<1xi64>
  memref.store %lane, %y[] : memref<i64>
  return
}
