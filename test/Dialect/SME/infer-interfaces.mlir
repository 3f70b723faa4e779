// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --sme-infer-interfaces | FileCheck %s --check-prefixes=CHECK,NO-SVE
// RUN: armature-opt %s --armature-set-target="cpu=c1-ultra features=-pstate-sm0" --sme-infer-interfaces | FileCheck %s --check-prefixes=CHECK,NO-SVE
// RUN: armature-opt %s --armature-set-target=cpu=c1-ultra --sme-infer-interfaces | FileCheck %s --check-prefixes=CHECK,SVE

// CHECK: @tiles() attributes {arm_locally_streaming, arm_new_za, no_inline}
func.func @tiles() {
  %tile = sme.alloc_tile : !sme.tile<f32>
  %x = call @passed_to_tiles() : () -> vector<[4]xf32>
  sme.mopa %tile, %x, %x : !sme.tile<f32>, vector<[4]xf32>
  return
}

// CHECK: @passed_to_tiles() -> vector<[4]xf32> attributes {arm_streaming}
func.func private @passed_to_tiles() -> vector<[4]xf32> {
  %x = arith.constant dense<1.0> : vector<[4]xf32>
  return %x : vector<[4]xf32>
}

// CHECK: @tile_shaped({{.*}}) attributes {arm_locally_streaming, arm_new_za, no_inline}
func.func @tile_shaped(%a: memref<?x?xf32>, %i: index) {
  %zero = arith.constant dense<0.0> : vector<[4]x[4]xf32>
  vector.store %zero, %a[%i, %i] : memref<?x?xf32>, vector<[4]x[4]xf32>
  return
}

// ZT0 loads and zeroes in either mode.
// CHECK: @table() attributes {arm_new_zt0, no_inline}
func.func @table() {
  sme.zero_table
  return
}

// CHECK: @stated() attributes {arm_inout_za, arm_streaming_compatible, no_inline}
func.func @stated() attributes {passthrough = ["aarch64_inout_za"], llvm.arm_streaming_compatible} {
  %za = sme.get_array : !sme.array
  sme.zero %za : !sme.array
  return
}

// NO-SVE: @scalable() -> index attributes {arm_locally_streaming, no_inline}
// SVE: @scalable() -> index {
func.func @scalable() -> index {
  %vscale = vector.vscale
  return %vscale : index
}

// CHECK: @in_a_region() {
func.func @in_a_region() {
  sme.streaming {
    %za = sme.get_array : !sme.array
    sme.zero %za : !sme.array
  }
  return
}

// CHECK: func.func private @declared(vector<[4]xf32>){{$}}
func.func private @declared(vector<[4]xf32>)
