# Prints every way to select between a float and a bound by comparing the two.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import itertools

PREDICATES = [order + test for order in "ou" for test in ("gt", "ge", "lt", "le")]
SPECIAL = ", ".join(["0.0", "0x7FC00000", "0x7F800000", "6.0", "1.0", "7.0"] * 12)
ORDERS = ["%x, %bound", "%bound, %x"]
FORMS = list(itertools.product(PREDICATES, ORDERS, ORDERS))

for number, bound in enumerate(["0.0", "-0.0", "6.0"]):
    # Random signs keep the values from folding. The result is a hash of what each form gives.
    print(f"""func.func @clamps{number}(%random: tensor<72xi32>) -> tensor<72xi32> {{
  %special = arith.constant dense<[{SPECIAL}]> : tensor<72xf32>
  %y = linalg.map ins(%special, %random : tensor<72xf32>, tensor<72xi32>) outs(%random : tensor<72xi32>)
  (%given: f32, %noise: i32, %old: i32) {{
    %bound = arith.constant {bound} : f32
    %prime = arith.constant 1000003 : i32
    %top = arith.constant 20 : i32
    %sign = arith.constant 31 : i32
    %flip = arith.shli %noise, %sign : i32
    %given_bits = arith.bitcast %given : f32 to i32
    %x_bits = arith.xori %given_bits, %flip : i32
    %x = arith.bitcast %x_bits : i32 to f32
    %hash0 = arith.constant 0 : i32""")
    for i, (predicate, compared, chosen) in enumerate(FORMS):
        print(f"""    %holds{i} = arith.cmpf {predicate}, {compared} : f32
    %y{i} = arith.select %holds{i}, {chosen} : f32
    %bits{i} = arith.bitcast %y{i} : f32 to i32
    %high{i} = arith.shrui %bits{i}, %top : i32
    %scaled{i} = arith.muli %hash{i}, %prime : i32
    %hash{i + 1} = arith.addi %scaled{i}, %high{i} : i32""")
    print(f"    linalg.yield %hash{len(FORMS)} : i32\n  }}\n  return %y : tensor<72xi32>\n}}")
