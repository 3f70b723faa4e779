"""Builds an SME matmul op by op, runs it at every streaming length, and compares with NumPy."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import armature
import numpy as np
from armature import ir
from armature.dialects import arith, func, memref, scf, sme, vector

with ir.Context():
    f32, index = ir.F32Type.get(), ir.IndexType.get()
    dynamic = ir.ShapedType.get_dynamic_size()
    matrix = ir.MemRefType.get([dynamic, dynamic], f32)
    row = ir.VectorType.get([4], f32, scalable=[True])
    mask = ir.VectorType.get([4], ir.IntegerType.get_signless(1), scalable=[True])

    module = ir.Module.create()
    with ir.InsertionPoint(module.body):

        @func.FuncOp.from_py_func(matrix, matrix, matrix)
        def matmul(a_transposed: ir.Value, b: ir.Value, c: ir.Value) -> None:
            first, second = arith.constant(index, 0), arith.constant(index, 1)
            rows, columns, depth = memref.dim(c, first), memref.dim(c, second), memref.dim(b, first)
            zeros = arith.constant(row, 0.0)
            side = sme.streaming_length(f32)

            for i in scf.for_(0, rows, side):
                for j in scf.for_(0, columns, side):
                    rows_left = arith.subi(rows, i)
                    row_mask = vector.create_mask(mask, [rows_left])
                    column_mask = vector.create_mask(mask, [arith.subi(columns, j)])
                    tile = sme.alloc_tile(sme.TileType.get(f32))
                    sme.zero([tile])
                    for k in scf.for_(depth):
                        left = vector.maskedload(row, a_transposed, [k, i], row_mask, zeros)
                        right = vector.maskedload(row, b, [k, j], column_mask, zeros)
                        sme.mopa(tile, left, right)
                        scf.yield_()
                    for r in scf.for_(arith.minsi(rows_left, side)):
                        sme.store_slice(tile, r, c, [arith.addi(i, r), j], mask=column_mask)
                        scf.yield_()
                    scf.yield_()
                scf.yield_()

    matmul.attributes["arm_locally_streaming"] = ir.UnitAttr.get()
    matmul.attributes["arm_new_za"] = ir.UnitAttr.get()

program = armature.compile(module, cpu="apple-m4")
assert "fmopa" in program.assembly

random = np.random.default_rng(0)
lhs, rhs = random.random((21, 13), np.float32), random.random((13, 35), np.float32)
for bits in (128, 256, 512, 1024, 2048):
    product = np.empty((21, 35), np.float32)
    program.run("matmul", lhs.T, rhs, product, vector_bits=bits)
    np.testing.assert_allclose(product, lhs @ rhs, rtol=1e-5)
print("the SME kernel matches NumPy")
