// A C program can give an entry its workspace in each way that the header offers.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cpu} = apple-m4
// DEFINE: %{linux} = armature compile %s --mcpu=%{cpu} -o model.o --header=model.h && \
// DEFINE:   aarch64-linux-gnu-gcc -static -O1 -Wall -Werror -include model.h %S/Inputs/workspace.c model.o \
// DEFINE:     -Wl,--wrap=malloc,--wrap=free -o program && %{qemu} -cpu max ./program
// RUN: %{linux}
// RUN: FileCheck %s --check-prefixes=CHECK,HEAP < model.h

// Past the stack limit, a null workspace is made up for from the heap.
// REDEFINE: %{cpu} = neoverse-v2 --stack-limit=2048
// RUN: %{linux}
// RUN: grep 'from malloc if it is given null' model.h

// RUN: armature compile %s --mcpu=cortex-m55 -o model.o --header=model.h
// RUN: FileCheck %s --check-prefixes=CHECK,NO-HEAP < model.h
// RUN: llvm-nm -u model.o | not grep malloc
// RUN: clang --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -ffreestanding -O1 -Wall -Werror \
// RUN:   -include model.h -c %S/Inputs/workspace.c
// RUN: echo 'func.func private @find_fault() -> i32' > main.mlir
// RUN: echo 'func.func @from_c() -> i32 { %%n = call @find_fault() : () -> i32 return %%n : i32 }' >> main.mlir
// RUN: armature run main.mlir --mcpu=cortex-m55 --link=workspace.o --link=model.o --self-check

// The runner guards the workspace. A lower limit makes it expect less scratch than the object uses.
// RUN: not armature run %s --mcpu=cortex-m55 --entry=product --stack-limit=1024 --object=model.o 2>&1 \
// RUN:   | grep 'past the end of the workspace'

// This has no temporaries, only the kernel's scratch.
// CHECK: #define ARMATURE_PRODUCT_WORKSPACE_BYTES {{[1-9][0-9][0-9][0-9]+$}}
// CHECK-NOT: armature_product_workspace_bytes
func.func @product(%a: tensor<48x48xi8>, %b: tensor<48x48xi8>) -> tensor<48x48xi32> {
  %zeros = arith.constant dense<0> : tensor<48x48xi32>
  %c = linalg.matmul ins(%a, %b : tensor<48x48xi8>, tensor<48x48xi8>) outs(%zeros : tensor<48x48xi32>) -> tensor<48x48xi32>
  return %c : tensor<48x48xi32>
}

// The sizes are dynamic, but the workspace is not.
// CHECK: #define ARMATURE_ROWS_WORKSPACE_BYTES
// CHECK: size_t armature_rows_workspace_bytes(
// CHECK-NEXT: size_t input0_size0,
// CHECK-NEXT: size_t input2_size0);
func.func @rows(%a: tensor<?x48xi8>, %b: tensor<48x48xi8>, %c: tensor<?x48xi32>) -> tensor<?x48xi32> {
  %d = linalg.matmul ins(%a, %b : tensor<?x48xi8>, tensor<48x48xi8>) outs(%c : tensor<?x48xi32>) -> tensor<?x48xi32>
  return %d : tensor<?x48xi32>
}

// Puts x into the first of `count` rows of ones, and sums each column.
// HEAP: #define ARMATURE_COLUMNS_WORKSPACE_BYTES
// NO-HEAP-NOT: ARMATURE_COLUMNS_WORKSPACE_BYTES
// CHECK: size_t armature_columns_workspace_bytes(
// CHECK-NEXT: size_t input0_size0,
// CHECK-NEXT: ptrdiff_t input1);
func.func @columns(%x: tensor<?xi32>, %count: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %empty = tensor.empty(%count, %n) : tensor<?x?xi32>
  %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<?x?xi32>) -> tensor<?x?xi32>
  %all = tensor.insert_slice %x into %ones[0, 0] [1, %n] [1, 1] : tensor<?xi32> into tensor<?x?xi32>
  %sums = linalg.reduce { arith.addi } ins(%all : tensor<?x?xi32>) outs(%x : tensor<?xi32>) dimensions = [0]
  return %sums : tensor<?xi32>
}
