// Each MVE kernel, on both sides of its register blocks, tiles and sweeps.
// RUN: sed -E '/@floats\(/,/^}/s/(matmul indexing_maps = .*\])$/\1 {armature.kernel = "mve-broadcast"}/' %s \
// RUN:   | armature compile - --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s
// DEFINE: %{run} = armature run - --mcpu=cortex-m55 --check --range=-3,3 \
// DEFINE:   --sizes=M=1/2/3/5/9,N=1/2/5/8/15/29/37,K=0/1/2/17/115 --sizes=M=27,N=91,K=300
// RUN: %{run} < %s

// The same through each kernel alone.
// RUN: sed -E 's/(matmul indexing_maps = .*\])$/\1 {armature.kernel = "mve-broadcast"}/' %s \
// RUN:   | %{run} --remarks --entry=bytes --entry=floats_transposed 2>&1 | FileCheck %s --check-prefix=RAN -DKERNEL=mve-broadcast
// RUN: sed -E '/@floats/,/^}/s/(matmul indexing_maps = .*\])$/\1 {armature.kernel = "mve-float-dot"}/' %s \
// RUN:   | %{run} --remarks --entry=floats 2>&1 | FileCheck %s --check-prefix=RAN -DKERNEL=mve-float-dot
// RUN: sed -E '/@bytes/,/^}/s/(matmul indexing_maps = .*\])$/\1 {armature.kernel = "mve-dot"}/' %s \
// RUN:   | %{run} --remarks --entry=bytes 2>&1 | FileCheck %s --check-prefix=RAN -DKERNEL=mve-dot
// RAN: uses [[KERNEL]]{{[,;]}}
// RAN: checks passed

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>

// CHECK-LABEL: floats:
// CHECK: dls lr
// CHECK: vldrw.u32
// CHECK-NOT: vldr
// CHECK: vfma.f32
// CHECK-NOT: vfma
// CHECK: ldr
// CHECK-NOT: ldr
// CHECK: vfma.f32
// CHECK-NOT: vfma
// CHECK: ldr
// CHECK-NOT: ldr
// CHECK: vfma.f32
// CHECK-NOT: vfma
// CHECK: ldr
// CHECK-NOT: ldr
// CHECK: vfma.f32
func.func @floats(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul indexing_maps = [#mk, #kn, #mn]
      ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// CHECK-LABEL: floats_transposed:
// CHECK: lstp.32
// CHECK-COUNT-6: vfma.f32
// CHECK: letp
func.func @floats_transposed(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,NxK,MxN"} {
  linalg.matmul indexing_maps = [#mk, #nk, #mn]
      ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// CHECK-LABEL: halves:
// CHECK: vfma.f16
func.func @halves(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf16>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul indexing_maps = [#mk, #kn, #mn]
      ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf16>)
  return
}

func.func @widened_halves(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul indexing_maps = [#mk, #kn, #mn]
      ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// CHECK-LABEL: bytes:
// CHECK-DAG: vmla.s32
// CHECK-DAG: vmlava.s8
func.func @bytes(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,KxN,MxN"} {
  linalg.matmul indexing_maps = [#mk, #kn, #mn]
      ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>)
  return
}

// CHECK-LABEL: unsigned_bytes:
// CHECK: vmlava.u8
func.func @unsigned_bytes(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,NxK,MxN"} {
  linalg.matmul indexing_maps = [#mk, #nk, #mn] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<?x?xi8>, memref<?x?xi8>) outs(%c : memref<?x?xi32>)
  return
}

// CHECK-LABEL: shorts:
// CHECK: vmlava.s16
func.func @shorts(%a: memref<?x?xi16>, %b: memref<?x?xi16>, %c: memref<?x?xi32>)
    attributes {armature.shapes = "MxK,NxK,MxN"} {
  linalg.matmul indexing_maps = [#mk, #nk, #mn]
      ins(%a, %b : memref<?x?xi16>, memref<?x?xi16>) outs(%c : memref<?x?xi32>)
  return
}

// Mixed signs, and a finish that narrows.
func.func @mixed_signs(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %out: memref<?x?xi16>)
    attributes {armature.shapes = "MxK,NxK,MxN"} {
  %x = bufferization.to_tensor %a restrict : memref<?x?xi8> to tensor<?x?xi8>
  %w = bufferization.to_tensor %b restrict : memref<?x?xi8> to tensor<?x?xi8>
  %y = bufferization.to_tensor %out restrict writable : memref<?x?xi16> to tensor<?x?xi16>
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %m = tensor.dim %x, %c0 : tensor<?x?xi8>
  %n = tensor.dim %w, %c0 : tensor<?x?xi8>
  %empty = tensor.empty(%m, %n) : tensor<?x?xi32>
  %start = linalg.fill ins(%seven : i32) outs(%empty : tensor<?x?xi32>) -> tensor<?x?xi32>
  %sums = linalg.generic {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<?x?xi8>, tensor<?x?xi8>) outs(%start : tensor<?x?xi32>) {
  ^bb0(%p: i8, %q: i8, %sum: i32):
    %left = arith.extui %p : i8 to i32
    %right = arith.extsi %q : i8 to i32
    %product = arith.muli %left, %right : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<?x?xi32>
  %narrow = linalg.map ins(%sums : tensor<?x?xi32>) outs(%y : tensor<?x?xi16>) (%sum: i32, %old: i16) {
    %low = arith.trunci %sum : i32 to i16
    linalg.yield %low : i16
  }
  bufferization.materialize_in_destination %narrow in writable %out : (tensor<?x?xi16>, memref<?x?xi16>) -> ()
  return
}
