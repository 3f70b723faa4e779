// Scratch tiles beside data that the program places in ZA itself. Every check
// counts the elements that lost their value.
// RUN: armature run %s --mcpu=apple-m4 --self-check --vector-bits=all --dormant-za
// Spills beyond the stack limit go to the heap.
// RUN: armature run %s --mcpu=c1-ultra --self-check --vector-bits=128:2048 --stack-limit=70000 \
// RUN:   --entry=two_arrays --entry=borrowing

!words = vector<[4]xi32>
!bytes = vector<[16]xi8>

func.func private @differences(%got: !words, %want: i32) -> i32 attributes {arm_streaming, arm_preserves_za} {
  %wanted = vector.broadcast %want : i32 to !words
  %differs = arith.cmpi ne, %got, %wanted : !words
  %ones = arith.extui %differs : vector<[4]xi1> to !words
  %count = vector.reduction <add>, %ones : !words into i32
  return %count : i32
}

func.func private @fill_za(%value: i32) attributes {arm_streaming, arm_out_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = sme.streaming_length i8
  %za = sme.get_array : !sme.array
  %all = sme.tile_view %za[0] : !sme.tile<i8>
  %words = vector.broadcast %value : i32 to !words
  %bytes = vector.bitcast %words : !words to !bytes
  scf.for %i = %c0 to %n step %c1 {
    sme.write_slices %all[%i], %bytes : !sme.tile<i8>, !bytes
  }
  return
}

func.func private @check_za(%want: i32) -> i32 attributes {arm_streaming, arm_in_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant 0 : i32
  %n = sme.streaming_length i8
  %za = sme.get_array : !sme.array
  %all = sme.tile_view %za[0] : !sme.tile<i8>
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %none) -> i32 {
    %bytes = sme.read_slices %all[%i] : !sme.tile<i8>, !bytes
    %words = vector.bitcast %bytes : !bytes to !words
    %count = func.call @differences(%words, %want) : (!words, i32) -> i32
    %next = arith.addi %sum, %count : i32
    scf.yield %next : i32
  }
  return %total : i32
}

func.func private @uses_scratch() -> i32 attributes {arm_streaming, arm_preserves_za} {
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %nines = vector.broadcast %nine : i32 to !words
  %tile = sme.alloc_tile : !sme.tile<i32>
  sme.zero %tile : !sme.tile<i32>
  sme.addha %tile, %nines : !sme.tile<i32>, !words
  %column = sme.read_slices vertical %tile[%c2] : !sme.tile<i32>, !words
  %count = func.call @differences(%column, %nine) : (!words, i32) -> i32
  return %count : i32
}

// One callee leaves data in all of ZA for another, and scratch tiles come between.
func.func @borrowing() -> i32 attributes {arm_locally_streaming, arm_new_za} {
  %c3 = arith.constant 3 : index
  %five = arith.constant 5 : i32
  %ten = arith.constant 10 : i32
  %fives = vector.broadcast %five : i32 to !words
  %mark = arith.constant 0x01020304 : i32
  %tile = sme.alloc_tile : !sme.tile<i32>
  sme.zero %tile : !sme.tile<i32>
  sme.addha %tile, %fives : !sme.tile<i32>, !words
  func.call @fill_za(%mark) : (i32) -> ()
  sme.addva %tile, %fives : !sme.tile<i32>, !words
  %in_callee = func.call @uses_scratch() : () -> i32
  %in_za = func.call @check_za(%mark) : (i32) -> i32
  %column = sme.read_slices vertical %tile[%c3] : !sme.tile<i32>, !words
  %in_tile = func.call @differences(%column, %ten) : (!words, i32) -> i32
  %some = arith.addi %in_callee, %in_za : i32
  %total = arith.addi %some, %in_tile : i32
  return %total : i32
}

// A callee may count on a new ZA being zero.
func.func @zeros_are_put_back() -> i32 attributes {arm_locally_streaming, arm_new_za} {
  %zero = arith.constant 0 : i32
  %ones = arith.constant dense<1> : !words
  %tile = sme.alloc_tile : !sme.tile<i32>
  sme.addha %tile, %ones : !sme.tile<i32>, !words
  %count = func.call @check_za(%zero) : (i32) -> i32
  return %count : i32
}

func.func @two_arrays() -> i32 attributes {arm_locally_streaming, arm_new_za} {
  %c1 = arith.constant 1 : index
  %threes = arith.constant dense<3> : !words
  %fours = arith.constant dense<4> : !words
  %three = arith.constant 3 : i32
  %seven = arith.constant 7 : i32
  %first = sme.alloc_array : !sme.array
  %second = sme.alloc_array : !sme.array
  %a = sme.tile_view %first[1] : !sme.tile<i32>
  %b = sme.tile_view %second[1] : !sme.tile<i32>
  sme.zero %first, %second : !sme.array, !sme.array
  sme.addha %a, %threes : !sme.tile<i32>, !words
  sme.copy %a, %b : !sme.tile<i32>
  sme.addha %b, %fours : !sme.tile<i32>, !words
  %from_a = sme.read_slices vertical %a[%c1] : !sme.tile<i32>, !words
  %from_b = sme.read_slices vertical %b[%c1] : !sme.tile<i32>, !words
  %in_a = func.call @differences(%from_a, %three) : (!words, i32) -> i32
  %in_b = func.call @differences(%from_b, %seven) : (!words, i32) -> i32
  %total = arith.addi %in_a, %in_b : i32
  return %total : i32
}

// The handles trade places, and are also used by their own names afterwards.
func.func @double_buffering() -> i32 attributes {arm_locally_streaming, arm_new_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %ones = arith.constant dense<1> : !words
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a = sme.alloc_tile : !sme.tile<i32>
  %b = sme.alloc_tile : !sme.tile<i32>
  sme.zero %a, %b : !sme.tile<i32>, !sme.tile<i32>
  %last:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%front = %a, %back = %b) -> (!sme.tile<i32>, !sme.tile<i32>) {
    sme.addha %front, %ones : !sme.tile<i32>, !words
    scf.yield %back, %front : !sme.tile<i32>, !sme.tile<i32>
  }
  %from_a = sme.read_slices vertical %a[%c1] : !sme.tile<i32>, !words
  %from_b = sme.read_slices vertical %last#0[%c1] : !sme.tile<i32>, !words
  %in_a = func.call @differences(%from_a, %three) : (!words, i32) -> i32
  %in_b = func.call @differences(%from_b, %two) : (!words, i32) -> i32
  %total = arith.addi %in_a, %in_b : i32
  return %total : i32
}
