# A model of ZA and ZT0 in NumPy, and a builder of MLIR that drives the real ones alike.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import numpy as np

LENGTHS = (16, 32, 64, 128, 256)
BYTES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "i128": 16, "f16": 2, "bf16": 2, "f32": 4, "f64": 8}
POOL_BYTES = 2560
# Array vector r starts as the pool's bytes from r * ROW_STEP on.
ROW_STEP = 8


def is_float(element):
    return "f" in element


def encode(values, element):
    """The bytes of `values`. Integers wrap around; floats must be exact."""
    if element == "bf16":
        values = (values.astype("<f4").view("<u4") >> 16).astype("<u2")
    else:
        values = values.astype(f"<{'f' if is_float(element) else 'i'}{BYTES[element]}")
    return np.ascontiguousarray(values).view(np.uint8)


def decode(data, element, unsigned=False):
    data = np.ascontiguousarray(data)
    if element == "bf16":
        return (data.view("<u2").astype("<u4") << 16).view("<f4").astype(np.float64)
    if is_float(element):
        return data.view(f"<f{BYTES[element]}").astype(np.float64)
    return data.view(f"<{'u' if unsigned else 'i'}{BYTES[element]}").astype(np.int64)


def make_pools():
    """Random bytes, and for each float type small integers, whose sums are exact."""
    random = np.random.default_rng(1)
    pools = {"int": random.integers(0, 256, POOL_BYTES, dtype=np.uint8)}
    for element in filter(is_float, BYTES):
        values = random.choice([-4.0, -3, -2, -1, 1, 2, 3, 4], POOL_BYTES // BYTES[element])
        pools[element] = encode(values, element)
    return pools


POOLS = make_pools()


def pool_name(element):
    return element if is_float(element) else "int"


def lanes(element):
    return max(16 // BYTES[element], 2)


def vector_type(element):
    return f"vector<[{lanes(element)}]x{'i64' if element == 'i128' else element}>"


def group_type(count, element):
    return f"{count} x {vector_type(element)}"


class Machine:
    """The expected state at one vector length: ZA, and four vectors of plain memory."""

    def __init__(self, length, element):
        self.length = length
        rows = np.arange(length)[:, None] * ROW_STEP + np.arange(length)
        self.za = POOLS[pool_name(element)][rows]
        self.memory = np.zeros((4, 256), np.uint8)

    def bytes(self, element, seed):
        return POOLS[pool_name(element)][seed * 24 :][: self.length]

    def vector(self, element, seed, unsigned=False):
        return decode(self.bytes(element, seed), element, unsigned)

    def mask(self, element, seed):
        if seed is None:
            return np.ones(self.length // BYTES[element], bool)
        bits = self.bytes("i8", seed)[: self.length // 16 * lanes(element)] % 2 == 1
        return bits[::2] if element == "i128" else bits

    def tile(self, element, number):
        return self.za[number :: BYTES[element]]

    def slice(self, element, number, index, vertical):
        """A writable view with one row of bytes for each element."""
        side = self.length // BYTES[element]
        square = self.tile(element, number).reshape(side, side, BYTES[element])
        return square[:, index % side] if vertical else square[index % side]

    def group(self, index, count):
        stride = self.length // count
        return self.za[index % stride :: stride]

    def output(self, row, element):
        return self.memory[row, : self.length].reshape(-1, BYTES[element])

    def digest(self):
        words = np.concatenate([self.za.ravel(), self.memory.ravel()]).view("<u4").astype(np.uint64)
        weights = np.arange(len(words), dtype=np.uint64) * np.uint64(2) + np.uint64(1)
        return int(((words ^ (words >> np.uint64(15))) * weights * weights).sum().astype(np.int64))


class Builder:
    """The ops of one case. %za is the array, and %memory the four vectors."""

    def __init__(self):
        self.lines = []

    def do(self, op):
        self.lines.append(op)

    def let(self, op):
        name = f"%v{len(self.lines)}"
        self.do(f"{name} = {op}")
        return name

    def let_group(self, count, op):
        name = f"%v{len(self.lines)}"
        self.do(f"{name}:{count} = {op}")
        return [f"{name}#{i}" for i in range(count)]

    def index(self, value):
        return self.let(f"arith.constant {value} : index")

    def variable_index(self, value):
        """`value`, as a sum that the compiler cannot fold."""
        return self.let(f"arith.addi %zero, {self.index(value)} : index")

    def pool(self, element):
        return self.let(f"memref.get_global @{pool_name(element)}_pool : !pool")

    def load(self, element, seed, type):
        return self.let(
            f"vector.load {self.pool(element)}[{self.index(seed * 24)}] : !pool, {type}"
        )

    def vector(self, element, seed):
        data = self.load(element, seed, vector_type("i8"))
        return self.let(f"vector.bitcast {data} : {vector_type('i8')} to {vector_type(element)}")

    def mask(self, element, seed):
        data = self.load("i8", seed, vector_type("i8"))
        bits = self.let(f"arith.trunci {data} : vector<[16]xi8> to vector<[16]xi1>")
        return self.let(
            f"vector.scalable.extract {bits}[0] : vector<[{lanes(element)}]xi1> from vector<[16]xi1>"
        )

    def tile(self, element, number):
        return self.let(f"sme.tile_view %za[{number}] : !sme.tile<{element}>")

    def output(self, vectors, element):
        for row, vector in enumerate(vectors):
            data = self.let(f"vector.bitcast {vector} : {vector_type(element)} to vector<[16]xi8>")
            self.do(
                f"vector.store {data}, %memory[{self.index(row)}, %zero] : !memory, vector<[16]xi8>"
            )
