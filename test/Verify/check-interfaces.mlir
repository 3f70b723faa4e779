// RUN: armature-opt %s --armature-check-interfaces --verify-diagnostics -o /dev/null

func.func private @plain(vector<[4]xf32>)
func.func private @streaming(vector<[4]xf32>) attributes {arm_streaming}
func.func private @compatible(vector<[4]xf32>) attributes {arm_streaming_compatible}
func.func private @stored(memref<vector<[4]xf32>>)
func.func private @reads_za() attributes {arm_in_za}
func.func private @writes_za() attributes {arm_inout_za}
func.func private @writes_zt0() attributes {passthrough = ["aarch64_out_zt0"]}

// expected-error @below {{a function cannot be both 'arm_in_za' and 'arm_new_za'}}
func.func private @contradiction() attributes {arm_in_za, arm_new_za}
// expected-error @below {{a function cannot be both 'arm_agnostic_za' and 'arm_in_zt0'}}
func.func private @not_agnostic() attributes {arm_agnostic_za, arm_in_zt0}
// expected-error @below {{cannot take or return a handle to ZA}}
func.func private @handle(!sme.tile<f32>)
// expected-error @below {{is locally streaming, so its scalable arguments and results would cross}}
func.func private @local(vector<[4]xf32>) attributes {arm_locally_streaming}

func.func @out_of_streaming(%x: vector<[4]xf32>) attributes {arm_streaming} {
  call @streaming(%x) : (vector<[4]xf32>) -> ()
  call @compatible(%x) : (vector<[4]xf32>) -> ()
  // expected-error @below {{passes a scalable value between streaming code and a non-streaming function}}
  call @plain(%x) : (vector<[4]xf32>) -> ()
  return
}

func.func @from_either(%x: vector<[4]xf32>) attributes {arm_streaming_compatible} {
  // expected-error @below {{between streaming-compatible code and a streaming function}}
  call @streaming(%x) : (vector<[4]xf32>) -> ()
  return
}

func.func @through_memory() {
  sme.streaming {
    %slot = memref.alloca() : memref<vector<[4]xf32>>
    // expected-error @below {{passes a scalable value}}
    func.call @stored(%slot) : (memref<vector<[4]xf32>>) -> ()
  }
  return
}

func.func @no_za() attributes {arm_agnostic_za} {
  // expected-error @below {{calls a function that shares ZA from one that has none; mark the caller arm_new_za}}
  call @reads_za() : () -> ()
  return
}

func.func @no_zt0() attributes {arm_new_za} {
  // expected-error @below {{shares ZT0 from one that has none}}
  call @writes_zt0() : () -> ()
  return
}

func.func @changes_through_call() attributes {arm_in_za} {
  call @reads_za() : () -> ()
  // expected-error @below {{changes ZA from one that must return it unchanged}}
  call @writes_za() : () -> ()
  return
}

func.func @changes_za(%c: i1) attributes {arm_preserves_za} {
  %private = sme.alloc_tile : !sme.tile<f32>
  sme.zero %private : !sme.tile<f32>
  %scratch = sme.alloc_array : !sme.array
  %part = sme.tile_view %scratch[1] : !sme.tile<f32>
  sme.zero %scratch, %part : !sme.array, !sme.tile<f32>
  %pinned = sme.alloc_tile 0 : !sme.tile<f32>
  %either = arith.select %c, %private, %pinned : !sme.tile<f32>
  // expected-error @below {{changes ZA, which the function must return unchanged}}
  sme.zero %either : !sme.tile<f32>
  return
}

func.func @table_without_state() attributes {arm_new_za} {
  // expected-error @below {{uses ZT0, which the function lacks; mark it arm_new_zt0}}
  sme.zero_table
  return
}

func.func @shares_only_zt0() attributes {arm_inout_za, arm_inout_zt0} {
  // expected-error @below {{shares only ZT0, and so may overwrite the caller's ZA}}
  call @writes_zt0() : () -> ()
  return
}

func.func @two_owners() attributes {arm_new_za} {
  // expected-error @below {{manages ZA by hand in a function whose attributes leave that to the compiler}}
  sme.disable_za
  return
}

func.func @indirect(%callee: () -> ()) -> (() -> ()) attributes {arm_new_za} {
  %address = func.constant @writes_za : () -> ()
  // expected-error @below {{may reach 'writes_za', which is streaming or shares ZA}}
  call_indirect %callee() : () -> ()
  return %address : () -> ()
}

func.func @region_in_shared_za() attributes {arm_inout_za} {
  sme.streaming {
    // expected-error @+1 {{would not reach the function's ZA, since sme.streaming has its own}}
    %za = sme.get_array : !sme.array
  }
  return
}

func.func @table_loaded_outside_region(%table: memref<16xi32>, %i: index) attributes {arm_new_zt0} {
  sme.load_table %table[%i] : memref<16xi32>
  sme.streaming {
    // expected-error @+1 {{would not reach the function's ZT0, since sme.streaming has its own}}
    sme.store_table %table[%i] : memref<16xi32>
  }
  return
}
