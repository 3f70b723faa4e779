// The schedules chosen for the programs that Integration/Loops runs.

// DEFINE: %{plan} = armature-opt --armature-vectorize-loops -o /dev/null --mlir-print-op-on-diagnostic=false
// DEFINE: %{programs} = %S/../../Integration/Loops
// RUN: armature-opt %{programs}/shapes.mlir --armature-set-target="cpu=apple-m4 remarks=true" | %{plan} 2>&1 | FileCheck %s --check-prefix=SHAPES --implicit-check-not="not vectorised"
// RUN: armature-opt %{programs}/search.mlir --armature-set-target="cpu=cortex-m55 remarks=true" | %{plan} 2>&1 | FileCheck %s --check-prefix=SEARCH
// RUN: armature-opt %{programs}/overlap.mlir --armature-set-target="cpu=apple-m4 remarks=true" | %{plan} 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: armature-opt %{programs}/strict.mlir --armature-set-target="cpu=cortex-m55 remarks=true strict-fp=true" | %{plan} 2>&1 | FileCheck %s --check-prefix=STRICT --implicit-check-not="vectorised with"
// RUN: armature-opt %{programs}/elementwise.mlir --armature-set-target="cpu=neoverse-v2 remarks=true" | %{plan} 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not="not vectorised"

// SHAPES: remark: {{.*}} with short rows joined
// SHAPES: remark: {{.*}} 8 lanes along a parallel loop, 8 x 2 vectors a trip, with transposed accesses
// SHAPES: remark: {{.*}} 16 lanes along a parallel loop, 3 x 2 vectors a trip, with interleaved accesses

// SEARCH: remark: vectorised with MVE: 4 lanes along a reduction loop, {{.*}} as a search in two passes

// OVERLAP: remark: vectorised with NEON
// OVERLAP-COUNT-2: remark: not vectorised: an output may overlap another operand
// OVERLAP-COUNT-3: remark: vectorised with NEON

// STRICT: remark: not vectorised: the CPU has no vector form of its arith.mulf

// ALL: remark: vectorised with SVE
