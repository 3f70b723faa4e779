// MLIR's generic passes change no result, before any stage of the pipeline.
// Each entry returns 0 if it ran right.

// DEFINE: %{shake} = --cse --canonicalize --inline --loop-invariant-code-motion
// DEFINE: %{run} = armature run - --mcpu=c1-ultra --self-check --dormant-za --vector-bits=256:1024

// RUN: armature-opt %s %{shake} | %{run}
// RUN: armature-opt %s --armature-set-target=cpu=c1-ultra %{shake} --armature-input %{shake} \
// RUN:   --armature-plan %{shake} --armature-bufferize %{shake} --armature-emit %{shake} \
// RUN:   --armature-legalize %{shake} --armature-verify --sme-allocate-tiles %{shake} \
// RUN:   --armature-state %{shake} --armature-to-llvm | %{run}

func.func private @vscale() -> index {
  %vscale = vector.vscale
  return %vscale : index
}

func.func private @streaming_vscale() -> index attributes {arm_locally_streaming} {
  %vscale = vector.vscale
  return %vscale : index
}

// Four readings of vscale, two in each mode, must neither merge nor move.
func.func @modes() -> (index, index, index, index) {
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %outside = vector.vscale
  %inside, %called = sme.streaming -> (index, index) {
    %own = vector.vscale
    %other = func.call @vscale() : () -> index
    sme.yield %own, %other : index, index
  }
  %local = call @streaming_vscale() : () -> index
  %0 = arith.subi %outside, %c2 : index
  %1 = arith.subi %inside, %c8 : index
  %2 = arith.subi %called, %c2 : index
  %3 = arith.subi %local, %c8 : index
  return %0, %1, %2, %3 : index, index, index, index
}

// It has the same tile as its caller, in a ZA of its own.
func.func private @overwrite() -> i32 {
  %c0 = arith.constant 0 : index
  %za = sme.get_array : !sme.array
  %tile = sme.tile_view %za[0] : !sme.tile<i32>
  %nines = arith.constant dense<9> : vector<[4]xi32>
  sme.addha %tile, %nines : !sme.tile<i32>, vector<[4]xi32>
  %row = sme.read_slices %tile[%c0] : !sme.tile<i32>, vector<[4]xi32>
  %first = vector.extract %row[0] : i32 from vector<[4]xi32>
  return %first : i32
}

// Every op in the loop has invariant operands, and the reads look alike.
func.func @storage() -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %za = sme.get_array : !sme.array
  %tile = sme.tile_view %za[0] : !sme.tile<i32>
  %zero = arith.constant 0 : i32
  %sums:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%own = %zero, %others = %zero) -> (i32, i32) {
    %scratch = sme.alloc_tile : !sme.tile<i32>
    sme.zero %scratch : !sme.tile<i32>
    sme.addva %scratch, %ones : !sme.tile<i32>, vector<[4]xi32>
    %before = sme.read_slices %tile[%c1] : !sme.tile<i32>, vector<[4]xi32>
    sme.addha %tile, %ones : !sme.tile<i32>, vector<[4]xi32>
    %nine = func.call @overwrite() : () -> i32
    %after = sme.read_slices %tile[%c1] : !sme.tile<i32>, vector<[4]xi32>
    %one = sme.read_slices %scratch[%c1] : !sme.tile<i32>, vector<[4]xi32>
    %pair = arith.addi %before, %after : vector<[4]xi32>
    %all = arith.addi %pair, %one : vector<[4]xi32>
    %first = vector.extract %all[0] : i32 from vector<[4]xi32>
    %a = arith.addi %own, %first : i32
    %b = arith.addi %others, %nine : i32
    scf.yield %a, %b : i32, i32
  }
  %c12 = arith.constant 12 : i32
  %c27 = arith.constant 27 : i32
  %0 = arith.subi %sums#0, %c12 : i32
  %1 = arith.subi %sums#1, %c27 : i32
  return %0, %1 : i32, i32
}

func.func private @kernel(%total: memref<index>) attributes {no_inline} {
  sme.streaming {
    %old = memref.load %total[] : memref<index>
    %vscale = vector.vscale
    %new = arith.addi %old, %vscale : index
    memref.store %new, %total[] : memref<index>
  }
  return
}

// Kernels that share a mode switch, and one that does not.
func.func @neighbours() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %total = memref.alloca() : memref<index>
  memref.store %c0, %total[] : memref<index>
  call @kernel(%total) : (memref<index>) -> ()
  scf.for %i = %c0 to %c3 step %c1 {
    func.call @kernel(%total) : (memref<index>) -> ()
  }
  %four = memref.load %total[] : memref<index>
  call @kernel(%total) : (memref<index>) -> ()
  %five = memref.load %total[] : memref<index>
  %nine = arith.addi %four, %five : index
  %c72 = arith.constant 72 : index
  %wrong = arith.subi %nine, %c72 : index
  return %wrong : index
}
