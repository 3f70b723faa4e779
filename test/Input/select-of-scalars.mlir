// RUN: not armature compile %s --mcpu=cortex-m55 -o %t.o 2>&1 | FileCheck %s

func.func @f(%mask: vector<4xi1>, %a: i32) -> i32 {
  // CHECK: :[[@LINE+1]]:8: error: a select of scalars needs an i1 condition, not 'vector<4xi1>'
  %r = arith.select %mask, %a, %a : vector<4xi1>, i32
  return %r : i32
}
