// Each error names the op, what it needs, and how to get it.
// RUN: split-file %s %t
// DEFINE: %{check} = --armature-check-ops --verify-diagnostics -o /dev/null
// RUN: armature-opt %t/m4.mlir --armature-set-target=cpu=apple-m4 %{check}
// RUN: armature-opt %t/c1.mlir --armature-set-target=cpu=c1-ultra %{check}
// RUN: armature-opt %t/fa64.mlir --armature-set-target="cpu=c1-ultra features=+sme-fa64" %{check}
// RUN: armature-opt %t/narrowed.mlir --armature-set-target="cpu=c1-ultra features=-pstate-sm0,-pstate-za1" %{check}
// RUN: armature-opt %t/v2.mlir --armature-set-target=cpu=neoverse-v2 %{check}
// RUN: armature-opt %t/m55.mlir --armature-set-target=cpu=cortex-m55 %{check}

// The conditions never reach LLVM.
// RUN: armature compile %t/fa64.mlir --mcpu=c1-ultra --mattr=+sme-fa64,-pstate-za1,+pstate-sm1 --emit=llvm -o - \
// RUN:   | FileCheck %s --implicit-check-not=pstate-
// CHECK: define {{.*}} @neon

//--- m4.mlir
func.func @no_sve(%x: vector<[4]xf32>) attributes {arm_streaming} {
  %y = arith.addf %x, %x : vector<[4]xf32>
  return
}
func.func @outside() {
  // expected-error @below {{'vector.vscale' op needs sve + pstate-sm0, or sme + pstate-sm1, for scalable vectors; the function is not in streaming mode: mark it arm_streaming}}
  %vscale = vector.vscale
  return
}
func.func @either_mode() attributes {arm_streaming_compatible} {
  %side = sme.streaming_length f32
  // expected-error @below {{a streaming-compatible function may run in either mode}}
  %zero = arith.constant dense<0.0> : vector<[4]xf32>
  return
}
func.func @no_za() attributes {arm_streaming} {
  // expected-error @below {{'sme.alloc_tile' op needs sme + pstate-za1; the function has no ZA: mark it arm_new_za}}
  %tile = sme.alloc_tile : !sme.tile<f32>
  return
}
func.func @region() {
  sme.streaming {
    %x = arith.constant dense<0.0> : vector<[8]xf16>
    %tile = sme.alloc_tile : !sme.tile<f16>
    // expected-error @below {{CPU 'apple-m4' lacks sme-f16f16: choose one that has it, or add --mattr=+sme-f16f16}}
    sme.mopa %tile, %x, %x : !sme.tile<f16>, vector<[8]xf16>
  }
  return
}
func.func @mve(%n: i32) {
  // expected-error @below {{CPUs like 'apple-m4' cannot have mve}}
  %mask = llvm.call_intrinsic "llvm.arm.mve.vctp32"(%n) : (i32) -> vector<4xi1>
  return
}

//--- c1.mlir
func.func @gather(%a: memref<?xf32>, %i: index, %o: vector<[4]xi32>, %m: vector<[4]xi1>, %x: vector<[4]xf32>)
    attributes {arm_streaming} {
  // expected-error @below {{'vector.gather' op needs sve + pstate-sm0, for scalable vectors; the function runs in streaming mode: move the op}}
  %y = vector.gather %a[%i] [%o], %m, %x
      : memref<?xf32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
  return
}
func.func @both_modes(%x: vector<[4]xf32>) attributes {arm_streaming_compatible} {
  %y = arith.addf %x, %x : vector<[4]xf32>
  // expected-error @below {{may run in either mode: move the op to a non-streaming function, or use --mattr=+sme-fa64}}
  %sum = vector.reduction <add>, %y : vector<[4]xf32> into f32
  return
}
func.func @sve_op(%x: vector<[4]xi32>) attributes {arm_streaming} {
  // expected-error @below {{intrinsic 'llvm.aarch64.sve.fexpa.x' needs sve + pstate-sm0}}
  %y = llvm.call_intrinsic "llvm.aarch64.sve.fexpa.x"(%x) : (vector<[4]xi32>) -> vector<[4]xf32>
  return
}
func.func @neon(%x: vector<4xf32>) attributes {arm_locally_streaming} {
  %fixed = arith.addf %x, %x : vector<4xf32>
  // expected-error @below {{intrinsic 'llvm.aarch64.neon.frecpe' needs neon + pstate-sm0}}
  %y = llvm.call_intrinsic "llvm.aarch64.neon.frecpe"(%x) : (vector<4xf32>) -> vector<4xf32>
  return
}
func.func @assembly() attributes {arm_streaming} {
  llvm.inline_asm has_side_effects "add z0.s, z0.s, z0.s", "" : () -> ()
  // expected-error @below {{needs pstate-sm0, for its NEON instructions}}
  llvm.inline_asm has_side_effects "add v0.4s, v0.4s, v0.4s", "" : () -> ()
  return
}
func.func @not_streaming(%x: vector<[4]xf32>) attributes {arm_new_za} {
  %tile = sme.alloc_tile : !sme.tile<f32>
  // expected-error @below {{'sme.mopa' op needs sme + pstate-sm1 + pstate-za1; the function is not in streaming mode}}
  sme.mopa %tile, %x, %x : !sme.tile<f32>, vector<[4]xf32>
  return
}
func.func @f64(%m: vector<[2]xi1>, %x: vector<[2]xf64>) attributes {arm_streaming, arm_new_za} {
  // expected-error @below {{CPU 'c1-ultra' lacks sme-f64f64}}
  "arm_sme.intr.mopa"(%m, %m, %x, %x) <{tile_id = 0 : i32}> : (vector<[2]xi1>, vector<[2]xi1>, vector<[2]xf64>, vector<[2]xf64>) -> ()
  return
}
func.func @tile_number(%m: vector<[4]xi1>, %x: vector<[4]xf32>) attributes {arm_streaming, arm_new_za} {
  %c4 = arith.constant 4 : i32
  // expected-error @below {{needs a constant from 0 to 3 to name its tiles}}
  llvm.call_intrinsic "llvm.aarch64.sme.mopa"(%c4, %m, %m, %x, %x)
      : (i32, vector<[4]xi1>, vector<[4]xi1>, vector<[4]xf32>, vector<[4]xf32>) -> ()
  return
}

//--- fa64.mlir
func.func @neon(%x: vector<4xf32>) -> vector<4xf32> attributes {arm_streaming} {
  %y = llvm.call_intrinsic "llvm.aarch64.neon.frecpe"(%x) : (vector<4xf32>) -> vector<4xf32>
  return %y : vector<4xf32>
}

//--- narrowed.mlir
func.func @za() attributes {arm_streaming, arm_new_za} {
  %vscale = vector.vscale
  // expected-error @below {{--mattr has turned pstate-za1 off}}
  %tile = sme.alloc_tile : !sme.tile<f32>
  return
}
func.func @neon(%x: vector<4xf32>) {
  // expected-error @below {{--mattr has turned pstate-sm0 off}}
  %y = llvm.call_intrinsic "llvm.aarch64.neon.frecpe"(%x) : (vector<4xf32>) -> vector<4xf32>
  return
}

//--- v2.mlir
// expected-error @below {{function 'streaming' needs sme, for streaming mode; CPU 'neoverse-v2' lacks sme}}
func.func private @streaming() attributes {arm_streaming}
func.func @compatible() attributes {arm_streaming_compatible, arm_agnostic_za} {
  %vscale = vector.vscale
  return
}
func.func @tiles() {
  // expected-error @below {{for vectors with two scalable dimensions; CPU 'neoverse-v2' lacks sme}}
  %zero = arith.constant dense<0.0> : vector<[4]x[4]xf32>
  return
}

//--- m55.mlir
func.func @scalable(%a: memref<?xi32>, %i: index) {
  // expected-error @below {{for scalable vectors; CPUs like 'cortex-m55' cannot have sve}}
  %x = vector.load %a[%i] : memref<?xi32>, vector<[4]xi32>
  return
}
// expected-error @below {{function 'signature' needs sve}}
func.func @signature(%x: vector<[4]xi32>) {
  return
}
