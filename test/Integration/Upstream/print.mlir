// RUN: armature run %s --mcpu=neoverse-v2 --entry=print | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --entry=print | FileCheck %s
// RUN: not armature run %s --mcpu=neoverse-v2 --entry=fail 2>&1 | FileCheck %s --check-prefix=FAIL

// CHECK: ( ( 1.5, -2 ), ( 0, inf ) )
// CHECK-NEXT: ( 255, 1 )
// CHECK-NEXT: -7
// CHECK-NEXT: 100%s done
func.func @print() {
  %floats = arith.constant dense<[[1.5, -2.0], [0.0, 0x7F80]]> : vector<2x2xbf16>
  %bytes = arith.constant dense<[-1, 1]> : vector<2xi8>
  %unsigned = builtin.unrealized_conversion_cast %bytes : vector<2xi8> to vector<2xui8>
  %number = arith.constant -7 : i16
  vector.print %floats : vector<2x2xbf16>
  vector.print %unsigned : vector<2xui8>
  vector.print %number : i16
  vector.print str "100%s done\n"
  return
}

// FAIL: sizes differ by 100%s
func.func @fail() {
  %false = arith.constant false
  cf.assert %false, "sizes differ by 100%s"
  return
}
