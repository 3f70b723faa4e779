# Prints a function of 210 loops in a row, each of which takes the sum of the one before.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

LOOPS = 210
print("func.func @f(%m: memref<?xi32>, %n: index, %sum0: i32) -> i32 {")
print("%start0 = arith.constant 0 : index\n%start1 = arith.constant 1 : index")
for k in range(LOOPS):
    print(f"""%sum{k + 1} = scf.for %i = %start{k % 2} to %n step %start1 iter_args(%sum = %sum{k}) -> i32 {{
  %x = memref.load %m[%i] : memref<?xi32>
  %next = arith.addi %sum, %x : i32
  memref.store %next, %m[%i] : memref<?xi32>
  scf.yield %next : i32
}}""")
print(f"return %sum{LOOPS} : i32\n}}")
