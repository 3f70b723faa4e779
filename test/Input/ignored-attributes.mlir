// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-check-input --verify-diagnostics
// RUN: armature compile %s --mcpu=apple-m4 -o %t.o 2>&1 | grep "warning: .* did you mean 'armature.kernel'"

!m = memref<?x?xf32>

// expected-warning @below {{the attribute 'armature.shape' is ignored; did you mean 'armature.shapes'?}}
func.func @misspelt(%a: !m, %c: !m) attributes {armature.shape = "NxN,NxN"} {
  // expected-warning @below {{did you mean 'armature.kernel'?}}
  linalg.matmul {Armature_kernal = "portable"} ins(%a, %a : !m, !m) outs(%c : !m)
  // expected-warning @below {{'armature.tile_sizes' is ignored; a program may set 'armature.kernel', 'armature.schedule' and 'armature.shapes'}}
  linalg.copy {armature.tile_sizes = [4, 4]} ins(%a : !m) outs(%c : !m)
  // expected-warning @below {{it belongs on a function}}
  return {armature.shapes = "NxN"}
}

// expected-warning @below {{it must be a string}}
func.func private @mistyped(!m) attributes {armature.shapes = [4, 4]}

func.func private @right(!m) attributes {armature.shapes = "NxN", other.shapes}
