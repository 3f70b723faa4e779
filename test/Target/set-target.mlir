// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 \
// RUN:   | FileCheck %s --check-prefix=M4 --implicit-check-not=,sve,
// M4: cpu = "apple-m4", features = "{{.*}},sme,sme-f64f64,sme-i16i64,sme2,{{.*}}pstate-sm0,pstate-sm1,pstate-za1"
// M4-SAME: index = 64

// Removing a feature removes those that imply it.
// RUN: armature-opt %s --armature-set-target='cpu=c1-ultra features=-sme,-pstate-sm0' \
// RUN:   | FileCheck %s --check-prefix=CHANGED --implicit-check-not=sme2 --implicit-check-not=pstate-sm0
// CHANGED: ,sve2,

// RUN: armature-opt %s --armature-set-target='cpu=cortex-m85 triple=arm-none-eabi' | FileCheck %s --check-prefix=M85
// M85: triple = "thumbv8.1m.main-unknown-none-eabi", cpu = "cortex-m85", features = "{{.*}},mve,mve.fp,
// M85-SAME: index = 32

// DEFINE: %{refuse} = not armature-opt %s 2>&1 --armature-set-target
// RUN: %{refuse}=cpu=cortex-m4 | FileCheck %s --check-prefix=OLD
// OLD: error: CPU 'cortex-m4' is neither AArch64 nor Armv8.1-M
// RUN: %{refuse}='cpu=apple-m4 features=+smee' | FileCheck %s --check-prefix=FEATURE
// FEATURE: error: unknown feature 'smee'; did you mean 'sme'?
// RUN: %{refuse}='cpu=apple-m4 triple=x86_64-linux-gnu' | FileCheck %s --check-prefix=TRIPLE
// TRIPLE: error: triple 'x86_64-linux-gnu' does not fit CPU 'apple-m4'
// RUN: %{refuse}='cpu=neoverse-v1 sve-vector-bits=384' | FileCheck %s --check-prefix=LENGTH
// LENGTH: error: a vector length is a power of two from 128 to 2048 bits, not 384

// RUN: not armature-opt %s --armature-emit-contractions 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: error: the module has no target
