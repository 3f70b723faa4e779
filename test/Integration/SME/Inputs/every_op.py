# Prints a program that runs every form of every sme op, and compares ZA and memory with a model's.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#
# A case builds its ops, and returns the element type that ZA starts with and a function that does
# the same to a Machine. With --sme1, only the forms that need no more than SME are used.

import sys
from itertools import product
from pathlib import Path

import numpy as np
from machine import (
    BYTES,
    LENGTHS,
    POOLS,
    Builder,
    Machine,
    decode,
    encode,
    group_type,
    pool_name,
    vector_type,
)

SIGNS = {"s": (False, False), "u": (True, True), "su": (False, True), "us": (True, False)}
FLOATS = ("f32", "f64", "f16", "bf16")


def spell(unsigned):
    return "unsigned " if unsigned else ""


def accumulate(storage, element, amounts):
    storage[:] = encode(decode(storage, element) + amounts, element)


def masks(b, element, rows, columns):
    return "".join(
        f" {name}({b.mask(element, seed)})"
        for name, seed in (("rows", rows), ("columns", columns))
        if seed
    )


def outer_product(b, op, acc, source, signs, rows, columns):
    left, right = SIGNS[signs]
    number = BYTES[acc] - 1
    operands = f"{spell(left)}{b.vector(source, 1)}, {spell(right)}{b.vector(source, 2)}"
    b.do(
        f"sme.{op} {b.tile(acc, number)}, {operands}{masks(b, source, rows, columns)}"
        f" : !sme.tile<{acc}>, {vector_type(source)}"
    )

    def model(m):
        ways = BYTES[acc] // BYTES[source]
        lhs = (m.vector(source, 1, left) * m.mask(source, rows)).reshape(-1, ways)
        rhs = (m.vector(source, 2, right) * m.mask(source, columns)).reshape(-1, ways)
        accumulate(m.tile(acc, number), acc, lhs @ rhs.T * (1 if op == "mopa" else -1))

    return acc, model


def add_to_tile(b, op, element, rows, columns):
    b.do(
        f"sme.{op} {b.tile(element, 2)}, {b.vector(element, 1)}{masks(b, element, rows, columns)}"
        f" : !sme.tile<{element}>, {vector_type(element)}"
    )

    def model(m):
        addend = m.vector(element, 1)[None, :] if op == "addha" else m.vector(element, 1)[:, None]
        accumulate(
            m.tile(element, 2),
            element,
            addend * np.outer(m.mask(element, rows), m.mask(element, columns)),
        )

    return element, model


def zero(b, *tiles):
    handles = ", ".join(b.tile(*tile) for tile in tiles) or "%za"
    b.do(
        f"sme.zero {handles} : "
        + (", ".join(f"!sme.tile<{element}>" for element, _ in tiles) or "!sme.array")
    )

    def model(m):
        for tile in tiles or [("i8", 0)]:
            m.tile(*tile)[:] = 0

    return "i8", model


def copy(b, element):
    b.do(f"sme.copy {b.tile(element, 1)}, {b.tile(element, 0)} : !sme.tile<{element}>")

    def model(m):
        m.tile(element, 0)[:] = m.tile(element, 1)

    return element, model


def slices(b, op, element, vertical, count, masked):
    number = BYTES[element] // 2
    first = count if count > 1 else 3
    index = b.index(first) if vertical else b.variable_index(first)
    where = f"{'vertical ' if vertical else ''}{b.tile(element, number)}[{index}]"
    seed = 5 if masked else None
    mask = b.mask(element, seed) if masked else None
    clause = f" mask({mask})" if masked else ""
    tile, group = f"!sme.tile<{element}>", group_type(count, element)
    if op == "load":
        b.output([b.vector(element, k) for k in range(count)], element)
    if op in ("load", "store"):
        b.do(
            f"sme.{op}_slice {where}, %memory[%zero, %zero]{clause} count {count} : {tile}, !memory"
        )
    elif op == "write":
        vectors = ", ".join(b.vector(element, k) for k in range(count))
        b.do(f"sme.write_slices {where}, {vectors}{clause} : {tile}, {group}")
    else:
        clause = f" mask({mask}, {b.vector(element, 0)})" if masked else ""
        b.output(b.let_group(count, f"sme.read_slices {where}{clause} : {tile}, {group}"), element)

    def model(m):
        active = m.mask(element, seed)[:, None]
        for k in range(count):
            part, out = m.slice(element, number, first + k, vertical), m.output(k, element)
            data = m.bytes(element, k).reshape(part.shape)
            if op == "load":
                out[:], part[:] = data, data * active
            elif op == "write":
                part[:] = np.where(active, data, part)
            else:
                out[:] = np.where(active, part, data if op == "read" else 0)

    return element, model


def array_vector(b):
    b.do(f"sme.store_vector %za[{b.index(5)}], %memory[%zero, %zero] : !memory")
    b.do(f"sme.load_vector %za[{b.variable_index(19)}], %memory[%zero, %zero] : !memory")

    def model(m):
        m.memory[0, : m.length] = m.za[19 % m.length] = m.za[5]

    return "i8", model


def group(b, op, element, count):
    where = f"%za[{b.variable_index(11)}]"
    if op == "read":
        b.output(
            b.let_group(count, f"sme.read_group {where} : {group_type(count, element)}"), element
        )
    else:
        vectors = ", ".join(b.vector(element, k) for k in range(count))
        b.do(f"sme.{op}_group {where}, {vectors} : {group_type(count, element)}")

    def model(m):
        data = np.array([m.vector(element, k) for k in range(count)])
        if op == "read":
            m.memory[:count, : m.length] = m.group(11, count)
        elif op == "write":
            m.group(11, count)[:] = encode(data, element)
        else:
            accumulate(m.group(11, count), element, data if op == "add" else -data)

    return element, model


def group_product(b, op, acc, source, signs, count, form):
    left, right = SIGNS[signs]
    rhs_count = count if form == "multi" else 1
    lane = 16 // BYTES[source if op == "mlal" else acc] - 1
    lhs = ", ".join(b.vector(source, k) for k in range(count))
    rhs = ", ".join(b.vector(source, 4 + k) for k in range(rhs_count))
    b.do(
        f"sme.{op} %za[{b.index(3)}], {spell(left)}({lhs}), {spell(right)}({rhs})"
        + (f" lane {lane}" if form == "lane" else "")
        + f" : {group_type(count, source)}, {group_type(rhs_count, source)}"
        + (f" into {acc}" if acc != source else "")
    )

    def model(m):
        ways = BYTES[acc] // BYTES[source]
        x = np.array([m.vector(source, k, left) for k in range(count)]).reshape(count, -1, ways)
        y = np.array([m.vector(source, 4 + k, right) for k in range(rhs_count)]).reshape(
            rhs_count, -1, ways
        )
        if form == "lane":
            y = y.reshape(1, -1, 1) if op == "mlal" else y
            y = np.repeat(y[:, lane :: lane + 1], lane + 1, axis=1).reshape(1, -1, ways)
        if op == "mlal":
            for j in range(ways):
                accumulate(m.group(3 // ways * ways + j, count), acc, (x * y)[:, :, j])
            return
        if op == "vdot":
            x = x.transpose(2, 1, 0)
        accumulate(m.group(3, count), acc, (x * y).sum(axis=2) * (-1 if op == "fmls" else 1))

    return acc, model


GROUP_ARITHMETIC = {
    "max": np.maximum,
    "min": np.minimum,
    "add": np.add,
    "rounding_shift": lambda x, n: np.where(
        n < 0, (x >> np.clip(-n - 1, 0, 63)) + 1 >> 1, x << np.clip(n, 0, 32)
    ),
    "doubling_mul_high": lambda x, y: np.minimum(x * y >> 7, 127),
}


def group_arithmetic(b, op, keyword, element, count, rhs_count):
    """The sve dialect's ops on groups, which only SME2 has."""
    lhs = ", ".join(b.vector(element, k) for k in range(count))
    rhs = ", ".join(b.vector(element, 4 + k) for k in range(rhs_count))
    types = group_type(count, element)
    rest = f"{rhs} : {types}, {vector_type(element)}" if op == "clamp" else f"({rhs}) : {types}"
    b.output(b.let_group(count, f"sve.{op}_multi {keyword} ({lhs}), {rest}"), element)

    def model(m):
        x = np.array([m.vector(element, k, keyword == "unsigned") for k in range(count)])
        y = np.array([m.vector(element, 4 + k, keyword == "unsigned") for k in range(rhs_count)])
        result = (
            np.minimum(np.maximum(x, y[0]), y[1]) if op == "clamp" else GROUP_ARITHMETIC[op](x, y)
        )
        m.memory[:count, : m.length] = encode(result, element)

    return element, model


def truncate(b, element, interleave):
    sources = f"{b.vector('f32', 0)}, {b.vector('f32', 1)}"
    types = f"{group_type(2, 'f32')} to {vector_type(element)}"
    b.output(
        [b.let(f"sve.truncate_multi {'interleave' * interleave} {sources} : {types}")], element
    )

    def model(m):
        x = np.array([m.vector("f32", k) for k in range(2)])
        m.memory[0, : m.length] = encode((x.T if interleave else x).ravel(), element)

    return element, model


def lookup(b, bits, element, count):
    segment = BYTES[element] * 8 // (bits * count) - 1
    b.do(f"sme.load_table {b.pool('i8')}[%zero] : !pool")
    op = f"sme.luti{bits} {b.vector('i8', 7)}[{segment}] : vector<[16]xi8> to {group_type(count, element)}"
    b.output(b.let_group(count, op), element)

    def model(m):
        indices = (m.bytes("i8", 7)[:, None] >> np.arange(0, 8, bits) & (1 << bits) - 1).ravel()
        entries = POOLS["int"][:64].reshape(16, 4)[:, : BYTES[element]]
        m.memory[:count, : m.length] = entries[indices.reshape(segment + 1, -1)[segment]].reshape(
            count, -1
        )

    return "i8", model


def table(b):
    b.do(f"sme.load_table {b.pool('i8')}[%zero] : !pool")
    b.do("sme.store_table %memory[%zero, %zero] : !memory")
    b.do("sme.zero_table")
    b.do(f"sme.store_table %memory[%zero, {b.index(32)}] : !memory")

    def model(m):
        m.memory[0, :32] = POOLS["int"][:32]

    return "i8", model


def length(b, element):
    less = b.let(f"arith.subi {b.let(f'sme.streaming_length {element}')}, {b.index(1)} : index")
    b.do(
        f"memref.store {b.let(f'arith.index_cast {less} : index to i8')}, %memory[%zero, %zero] : !memory"
    )

    def model(m):
        m.memory[0, 0] = m.length // BYTES[element] - 1

    return "i8", model


def base_cases():
    widening = [("f32", "f32", "s"), ("f32", "f16", "s"), ("f32", "bf16", "s")] + [
        ("i32", "i8", s) for s in SIGNS
    ]
    for types in widening:
        yield outer_product, "mopa", *types, None, 3
        yield outer_product, "mops", *types, 4, None
    for op in ("addha", "addva"):
        yield add_to_tile, op, "i32", 3, 4
    yield (zero,)
    yield zero, ("f32", 1), ("i64", 2), ("i128", 11)
    yield zero, ("i16", 1)
    yield copy, "f32"
    yield (array_vector,)
    for element in ("i8", "f16", "f32", "i64", "i128"):
        yield length, element
        for op, vertical in product(("load", "store", "read", "write"), (False, True)):
            yield slices, op, element, vertical, 1, not vertical
            yield slices, op, element, vertical, 2 if vertical else 4, op == "load"
    for op, vertical in product(("read", "write"), (False, True)):
        yield slices, op, "bf16", vertical, 4 if vertical else 2, False
        yield slices, op, "f64", vertical, 1, vertical


def extension_cases():
    products = [(t, t, "s") for t in FLOATS[1:]] + [("i64", "i16", s) for s in SIGNS]
    for types in [*products, ("i32", "i16", "s"), ("i32", "i16", "u")]:
        yield outer_product, "mopa", *types, 3, 4
        yield outer_product, "mops", *types, None, None
    for op in ("addha", "addva"):
        yield add_to_tile, op, "i64", None, 4
    for count in (2, 4):
        for op in ("read", "write"):
            yield group, op, "f32" if count == 2 else "i8", count
        for op, element in product(("add", "sub"), (*FLOATS, "i32", "i64")):
            yield group, op, element, count

    two_way = [("f32", "f16", "s"), ("f32", "bf16", "s"), ("i32", "i16", "s"), ("i32", "i16", "u")]
    four_way = [("i32", "i8", s) for s in SIGNS] + [("i64", "i16", "s"), ("i64", "i16", "u")]
    for count, form in product((2, 4), ("lane", "single", "multi")):
        for op, element in product(("fmla", "fmls"), FLOATS):
            yield group_product, op, element, element, "s", count, form
        for types in two_way + four_way:
            if (types[2], form) != ("su", "multi"):
                yield group_product, "dot", *types, count, form
                yield group_product, "mlal", *types, count, form
    for types in two_way + four_way:
        yield group_product, "vdot", *types, 2 if types in two_way else 4, "lane"

    kinds = [("", "f32"), ("", "i32"), ("unsigned", "i16")]
    for count in (2, 4):
        yield group_arithmetic, "add", "", "i64", count, 1
        for kind in kinds:
            yield group_arithmetic, "clamp", *kind, count, 2
        for rhs_count in (1, count):
            for op, kind in product(("max", "min"), [*kinds, ("number", "f16")]):
                yield group_arithmetic, op, *kind, count, rhs_count
            for op in ("rounding_shift", "doubling_mul_high"):
                yield group_arithmetic, op, "", "i8", count, rhs_count

    for element, interleave in product(("f16", "bf16"), (False, True)):
        yield truncate, element, interleave

    yield (table,)
    for bits, element, count in product((2, 4), ("i8", "f16", "i32"), (1, 2, 4)):
        if (bits, element, count) != (4, "i8", 4):
            yield lookup, bits, element, count


def expect(model, element, length):
    machine = Machine(length, element)
    model(machine)
    return machine.digest()


def main():
    sme1 = "--sme1" in sys.argv
    cases = [*base_cases(), *([] if sme1 else extension_cases())]
    print((Path(__file__).parent / "every_op_support.mlir").read_text())
    for name, pool in POOLS.items():
        print(
            f'memref.global "private" constant @{name}_pool : !pool = dense<"0x{pool.tobytes().hex()}">'
        )

    print("// The result is the number of the first case that fails, or 0.")
    print("func.func @every_op() -> i32 attributes {arm_locally_streaming, arm_new_za} {")
    print("  %za = sme.get_array : !sme.array\n  %memory = memref.alloca() : !memory")
    print("  %status = memref.alloca() : memref<i32>")
    print("  %zero = func.call @start(%status) : (memref<i32>) -> index")
    digests = []
    for number, (case, *arguments) in enumerate(cases, 1):
        b = Builder()
        element, model = case(b, *arguments)
        digests.append([expect(model, element, length) for length in LENGTHS])
        print(f"// {number}: {case.__name__} {arguments}\nscf.execute_region {{")
        print(f"  %pool = memref.get_global @{pool_name(element)}_pool : !pool")
        print("  func.call @reset(%pool, %memory) : (!pool, !memory) -> ()")
        print("".join(f"  {line}\n" for line in b.lines), end="")
        print(f"  %number = arith.constant {number} : i32")
        print(
            "  func.call @compare(%number, %memory, %status) : (i32, !memory, memref<i32>) -> ()\n  scf.yield\n}"
        )
    print("  %result = memref.load %status[] : memref<i32>\n  return %result : i32\n}")
    digests += [[0] * len(LENGTHS)] * (512 - len(digests))
    print(f'memref.global "private" constant @digests : !digests = dense<{digests}>')


main()
