"""Builds a tail-predicated MVE dot product op by op, and compares it with NumPy."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import armature
import numpy as np
from armature import ir
from armature.dialects import arith, func, memref, mve

with ir.Context():
    i8, i32 = ir.IntegerType.get_signless(8), ir.IntegerType.get_signless(32)
    array = ir.MemRefType.get([ir.ShapedType.get_dynamic_size()], i8)
    register = ir.VectorType.get([16], i8)

    module = ir.Module.create()
    with ir.InsertionPoint(module.body):

        @func.FuncOp.from_py_func(array, array)
        def dot(a: ir.Value, b: ir.Value) -> ir.Value:
            count = memref.dim(a, arith.constant(ir.IndexType.get(), 0))
            loop = mve.LoopOp(count, lanes=16, iter_args=[arith.constant(i32, 0)])
            with ir.InsertionPoint(loop.body):
                left = mve.vldr(register, a, [loop.offset], mask=loop.mask)
                right = mve.vldr(register, b, [loop.offset], mask=loop.mask)
                mve.yield_([mve.vmlava(loop.inner_iter_args[0], left, right, mask=loop.mask)])
            return loop.result


program = armature.compile(module, cpu="cortex-m55")
assert "letp" in program.assembly

random = np.random.default_rng(0)
for length in range(41):
    x, y = random.integers(-128, 128, (2, length), np.int8)
    assert program.run("dot", x, y) == x.astype(np.int32) @ y
print("the MVE loop matches NumPy")
