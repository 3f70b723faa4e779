// What each case of every_op.py starts and ends with; machine.py does the same.
!pool = memref<2560xi8>
!memory = memref<4x256xi8>
!digests = memref<512x5xi64>

// Gives a zero that the compiler cannot see.
func.func private @start(%status: memref<i32>) -> index attributes {arm_streaming, arm_preserves_za} {
  %none = arith.constant 0 : i32
  memref.store %none, %status[] : memref<i32>
  %c0 = arith.constant 0 : index
  %zero = armature.opaque %c0 : index
  return %zero : index
}

func.func private @reset(%pool: !pool, %memory: !memory) attributes {arm_streaming, arm_out_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %za = sme.get_array : !sme.array
  %length = sme.streaming_length i8
  scf.for %row = %c0 to %length step %c1 {
    %offset = arith.muli %row, %c8 : index
    sme.load_vector %za[%row], %pool[%offset] : !pool
  }
  %zero = arith.constant 0 : i8
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 256 {
      affine.store %zero, %memory[%i, %j] : !memory
    }
  }
  return
}

// Adds the first `count` words of `words` to a digest that has seen `seen` words.
func.func private @absorb(%words: memref<?xi32>, %count: index, %seen: index, %digest: i64) -> i64
    attributes {arm_streaming_compatible, arm_agnostic_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %shift = arith.constant 15 : i64
  %sum = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %digest) -> i64 {
    %narrow = memref.load %words[%i] : memref<?xi32>
    %word = arith.extui %narrow : i32 to i64
    %high = arith.shrui %word, %shift : i64
    %mixed = arith.xori %word, %high : i64
    %odd = affine.apply affine_map<(i, seen) -> (2 * (i + seen) + 1)>(%i, %seen)
    %weight = arith.index_cast %odd : index to i64
    %square = arith.muli %weight, %weight : i64
    %term = arith.muli %mixed, %square : i64
    %next = arith.addi %sum, %term : i64
    scf.yield %next : i64
  }
  return %sum : i64
}

func.func private @compare(%number: i32, %memory: !memory, %status: memref<i32>)
    attributes {arm_streaming, arm_in_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c256 = arith.constant 256 : index
  %za = sme.get_array : !sme.array
  %length = sme.streaming_length i8
  %lanes = sme.streaming_length i32
  %buffer = memref.alloca() : memref<64xi32>
  %row = memref.cast %buffer : memref<64xi32> to memref<?xi32>
  %empty = arith.constant 0 : i64
  %ofZA = scf.for %i = %c0 to %length step %c1 iter_args(%digest = %empty) -> i64 {
    sme.store_vector %za[%i], %row[%c0] : memref<?xi32>
    %seen = arith.muli %i, %lanes : index
    %next = func.call @absorb(%row, %lanes, %seen, %digest) : (memref<?xi32>, index, index, i64) -> i64
    scf.yield %next : i64
  }
  %address = armature.address %memory[%c0, %c0] : !memory
  %words = armature.view %address : memref<?xi32>
  %seen = arith.muli %length, %lanes : index
  %digest = func.call @absorb(%words, %c256, %seen, %ofZA) : (memref<?xi32>, index, index, i64) -> i64

  %digests = memref.get_global @digests : !digests
  %ordinal = arith.index_cast %number : i32 to index
  %case = arith.subi %ordinal, %c1 : index
  %log = math.cttz %length : index
  %column = arith.subi %log, %c4 : index
  %expected = memref.load %digests[%case, %column] : !digests
  %wrong = arith.cmpi ne, %digest, %expected : i64
  %earlier = memref.load %status[] : memref<i32>
  %none = arith.constant 0 : i32
  %first = arith.cmpi eq, %earlier, %none : i32
  %report = arith.andi %wrong, %first : i1
  scf.if %report {
    memref.store %number, %status[] : memref<i32>
  }
  return
}
