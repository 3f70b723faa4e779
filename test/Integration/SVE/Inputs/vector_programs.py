# Prints functions that each apply one `vector`, `arith` or `math` op to scalable vectors.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: vector_programs.py [VSCALE]

With VSCALE, the same functions come out on fixed vectors of that length. Upstream lowers those
with none of Armature's code, which makes them the reference.
"""

import re
import sys

# A case is "inputs -> outputs" and a body. Inputs are %a, %b, ... and outputs %r, %s. In the body,
# $a is the type of %a, $$4 is 4 times vscale in fixed programs and 4 in scalable ones, and %one
# is 1, which the compiler cannot see. An input that starts with & is a memref.
CASES = {}
FIXED = len(sys.argv) > 1


def case(name, signature, *body):
    CASES[name] = (signature, "\n  ".join(body))


def contract(maps, iterators, kind="add"):
    text = ", ".join(f"affine_map<(m, n, k) -> ({each})>" for each in maps)
    names = ", ".join('"parallel"' if each == "p" else '"reduction"' for each in iterators)
    return (
        f"vector.contract {{indexing_maps = [{text}], iterator_types = [{names}], "
        f"kind = #vector.kind<{kind}>}} %a, %b, %c : $a, $b into $c"
    )


def permuted(dims, results):
    return f"permutation_map = affine_map<({dims}) -> ({results})>"


# Lane by lane
for name, shape in [("odd", "[3]"), ("single", "[1]"), ("leading", "[2]x3"), ("middle", "2x[6]x2")]:
    case(
        f"divide_{name}",
        f"{shape}xi32 {shape}xi32 -> {shape}xi32",
        "%k = arith.constant dense<1> : $a",
        "%d = arith.ori %b, %k : $a",
        "%r = arith.divsi %a, %d : $a",
    )
case("widen", "[12]xi8 -> [12]xf64", "%r = arith.sitofp %a : $a to $r")
case(
    "two_results", "[3]xi16 [3]xi16 -> [3]xi16 [3]xi16", "%r, %s = arith.mulsi_extended %a, %b : $a"
)
case("fma", "[2]x3xf32 [2]x3xf32 -> [2]x3xf32", "%r = vector.fma %a, %b, %a : $a")
for width in (24, 128):
    case(
        f"i{width}",
        "[2]xi64 -> [2]xi64",
        f"%w = arith.{'extsi' if width > 64 else 'trunci'} %a : $a to vector<[2]xi{width}>",
        f"%k = arith.constant dense<3> : vector<[2]xi{width}>",
        f"%p = arith.muli %w, %k : vector<[2]xi{width}>",
        f"%r = arith.{'trunci' if width > 64 else 'extsi'} %p : vector<[2]xi{width}> to $r",
    )
for op in ("atan", "cbrt", "cosh", "erf", "erfc", "exp", "tanh", "sin"):
    case(op, "[2]xf64 -> [2]xf64", f"%r = math.{op} %a : $a")
for op in ("atan", "erf", "tan"):
    case(f"{op}_f32", "[3]xf32 -> [3]xf32", f"%r = math.{op} %a : $a")
case("atan2", "2x[4]xf32 2x[4]xf32 -> 2x[4]xf32", "%r = math.atan2 %a, %b : $a")
case("remf", "[4]xf32 [4]xf32 -> [4]xf32", "%r = arith.remf %a, %b : $a")
case("step", "-> [6]xi32", "%i = vector.step : vector<[6]xindex>",
     "%r = arith.index_cast %i : vector<[6]xindex> to $r")  # fmt: skip
case("mask", "-> [3]x2xi1", "%r = vector.create_mask %five, %one : $r")
case("mask_long", "-> [64]xi1", "%n = arith.constant 70 : index", "%m = arith.muli %n, %one : index",
     "%r = vector.create_mask %m : $r")  # fmt: skip
case("mask_constant", "-> [2]x3xi1", "%r = vector.constant_mask [$$2, 2] : $r")

# Moving elements
for name, source, result in [
    ("row", "[3]xi16", "2x[3]xi16"),
    ("column", "3xf32", "[2]x3xf32"),
    ("stretch", "2x1xf32", "2x[4]xf32"),
]:
    case(f"broadcast_{name}", f"{source} -> {result}", "%r = vector.broadcast %a : $a to $r")
case("transpose", "4x[4]xf32 -> [4]x4xf32", "%r = vector.transpose %a, [1, 0] : $a to $r")
case("transpose_3d", "2x[2]x3xi8 -> 3x2x[2]xi8", "%r = vector.transpose %a, [2, 0, 1] : $a to $r")
case("extract_lane", "[4]x3xi32 -> 3xi32", "%r = vector.extract %a[2] : $r from $a")
case("extract_element", "[3]x2xi32 -> i32", "%r = vector.extract %a[1, %one] : $r from $a")
case("insert_lane", "3xi32 [4]x3xi32 -> [4]x3xi32", "%r = vector.insert %a, %b[1] : $a into $b")
case("insert_single", "3xi32 [1]x3xi32 -> [1]x3xi32", "%r = vector.insert %a, %b[0] : $a into $b")
case("insert_row", "[3]xi32 2x[3]xi32 -> 2x[3]xi32", "%r = vector.insert %a, %b[1] : $a into $b")
case(
    "extract_slice",
    "[2]x4xf32 -> [2]x2xf32",
    "%r = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [$$2, 2], strides = [1, 1]}"
    " : $a to $r",
)
case(
    "insert_slice",
    "2x[4]xf32 4x[4]xf32 -> 4x[4]xf32",
    "%r = vector.insert_strided_slice %a, %b {offsets = [1, 0], strides = [1, 1]} : $a into $b",
)
for name, source, result in [
    ("join", "2x[4]xi16", "[8]xi16"),
    ("split", "[8]xi1", "4x[2]xi1"),
    ("unit", "[4]x1xf32", "[4]xf32"),
    ("mixing", "[2]x3xi32", "2x[3]xi32"),
]:
    case(f"reshape_{name}", f"{source} -> {result}", "%r = vector.shape_cast %a : $a to $r")
for name, source, result in [
    ("padded", "[6]xi16", "[3]xi32"),
    ("single", "[2]xi32", "[1]xi64"),
    ("leading", "[2]x2xf32", "[2]x4xi16"),
    ("bits", "[8]xi1", "[1]xi8"),
]:
    case(f"bitcast_{name}", f"{source} -> {result}", "%r = vector.bitcast %a : $a to $r")
case("nibbles", "[8]xi8 -> [16]xi8", "%n = vector.bitcast %a : $a to vector<[16]xi4>",
     "%r = arith.extsi %n : vector<[16]xi4> to $r")  # fmt: skip
for name, one, two in [
    ("odd", "[3]", "[6]"),
    ("single", "[1]", "[2]"),
    ("fixed", "[2]x2", "[2]x4"),
]:
    case(f"interleave_{name}", f"{one}xi32 {one}xi32 -> {two}xi32",
         "%r = vector.interleave %a, %b : $a -> $r")  # fmt: skip
    case(f"deinterleave_{name}", f"{two}xi32 -> {one}xi32 {one}xi32",
         "%r, %s = vector.deinterleave %a : $a -> $r")  # fmt: skip
case("part_out", "[6]xf16 -> [3]xf16", "%r = vector.scalable.extract %a[$$3] : $r from $a")
case("part_in", "2xf16 [8]xf16 -> [8]xf16", "%r = vector.scalable.insert %a, %b[2] : $a into $b")

# Reductions
for kind in ("add", "mul", "minnumf", "maximumf"):
    case(f"reduce_{kind}", "[1]xf32 -> f32", f"%r = vector.reduction <{kind}>, %a : $a into $r")
for kind in ("mul", "and", "minsi", "maxsi", "minui", "xor"):
    case(f"reduce_{kind}_masked", "[3]xi16 [3]xi1 i16 -> i16",
         f"%r = vector.mask %b {{ vector.reduction <{kind}>, %a, %c : $a into $r }} : $b -> $r")  # fmt: skip
case("reduce_bits", "[4]xi1 -> i1", "%r = vector.reduction <mul>, %a : $a into $r")
for name, dims, result in [
    ("lanes", "1", "2x3x"),
    ("rows", "0, 2", "[2]x"),
    ("all", "0, 1, 2", ""),
]:
    case(
        f"multi_reduce_{name}",
        f"2x[2]x3xi32 {result}i32 2x[2]x3xi1 -> {result}i32",
        f"%r = vector.mask %c {{ vector.multi_reduction <add>, %a, %b [{dims}] : $a to $r }} : $c -> $r",
    )
MATMUL = ["m, k", "k, n", "m, n"]
case("contract_n", "2x3xf32 3x[4]xf32 2x[4]xf32 -> 2x[4]xf32", "%r = " + contract(MATMUL, "ppr"))
for name, m, k in [("m", "[2]", "3"), ("k", "2", "[3]")]:
    body = ["%r = " + contract(MATMUL, "ppr")]
    if FIXED:
        # Upstream does not widen a contraction's factors.
        lhs, rhs = f"vector<{m}x{k}xi32>", f"vector<{k}x2xi32>"
        body = [
            f"%x = arith.extsi %a : $a to {lhs}",
            f"%y = arith.extsi %b : $b to {rhs}",
            body[0].replace("%a, %b", "%x, %y").replace("$a, $b", f"{lhs}, {rhs}"),
        ]
    case(f"contract_{name}", f"{m}x{k}xi8 {k}x2xi8 {m}x2xi32 -> {m}x2xi32", *body)
case("outer", "[2]xi32 i32 [2]xi32 -> [2]xi32",
     "%r = vector.outerproduct %a, %b, %c {kind = #vector.kind<maxsi>} : $a, $b")  # fmt: skip
case("outer_masked", "3xf32 [4]xf32 3x[4]xf32 3x[4]xi1 -> 3x[4]xf32",
     "%r = vector.mask %d { vector.outerproduct %a, %b, %c : $a, $b } : $d -> $r")  # fmt: skip
for inclusive in ("true", "false"):
    for name, source, rest, dim in [("lanes", "2x[3]", "2", 1), ("rows", "3x[4]", "[4]", 0)]:
        case(
            f"scan_{name}_{inclusive}",
            f"{source}xi32 {rest}xi32 -> {source}xi32 {rest}xi32",
            f"%r, %s = vector.scan <add>, %a, %b {{inclusive = {inclusive}, reduction_dim = {dim}}}"
            " : $a, $b",
        )
case(
    "scan_1d",
    "[4]xi32 -> [4]xi32",
    "%z = arith.constant dense<0> : vector<i32>",
    "%r, %t = vector.scan <add>, %a, %z {inclusive = true, reduction_dim = 0} : $a, vector<i32>",
)

# Memory
PAD = "%pad = arith.constant -7 : i32"
READ = "%r = vector.transfer_read %a[%one, %one], %pad"
case("read_past_end", "&3x9xi32 -> 3x[3]xi32", PAD, READ + " : $a, $r")
case("read_short", "&5xi32 -> [4]xi32", PAD, "%r = vector.transfer_read %a[%zero], %pad : $a, $r")
case("write_short", "&5xi32 [4]xi32 [4]xi1 ->", "vector.transfer_write %b, %a[%zero], %c : $b, $a")
case("read_columns", "&9x3xi32 -> [4]x4xi32", PAD, READ + " : $a, $r")
case("read_transposed", "&9x5xi32 [2]x3xi1 -> 3x[2]xi32", PAD,
     READ + f", %b {{{permuted('i, j', 'j, i')}}} : $a, $r")  # fmt: skip
case("read_broadcast", "&3x3xi32 -> 3x[4]xi32", PAD,
     READ + f" {{{permuted('i, j', 'i, 0')}, in_bounds = [false, true]}} : $a, $r")  # fmt: skip
case("write_past_end", "&3x9xi32 3x[3]xi32 3x[3]xi1 ->",
     "vector.mask %c { vector.transfer_write %b, %a[%one, %one] : $b, $a } : $c")  # fmt: skip
case("write_transposed", "&9x3xi32 3x[2]xi32 ->",
     f"vector.transfer_write %b, %a[%one, %one] {{{permuted('i, j', 'j, i')}}} : $b, $a")  # fmt: skip
case("load_store", "&200xi16 &200xi16 ->", "%v = vector.load %a[%one] : $a, vector<[12]xi16>",
     "vector.store %v, %b[%five] : $b, vector<[12]xi16>")  # fmt: skip
case(
    "gather",
    "&16xf32 [2]x3xi32 [2]x3xi1 [2]x3xf32 -> [2]x3xf32",
    "%low = arith.constant dense<7> : $b",
    "%at = arith.andi %b, %low : $b",
    "%r = vector.gather %a[%five] [%at], %c, %d : $a, $b, $c, $d into $r",
)
case(
    "scatter",
    "&200xf32 2x[3]xi1 2x[3]xf32 ->",
    "%i = vector.step : vector<[6]xindex>",
    "%twice = arith.addi %i, %i : vector<[6]xindex>",
    "%at = vector.shape_cast %twice : vector<[6]xindex> to vector<2x[3]xindex>",
    # Upstream scatters only in one dimension.
    "%m = vector.shape_cast %b : $b to vector<[6]xi1>",
    "%v = vector.shape_cast %c : $c to vector<[6]xf32>",
    "vector.scatter %a[%one] [%twice], %m, %v : $a, vector<[6]xindex>, vector<[6]xi1>, vector<[6]xf32>"
    if FIXED
    else "vector.scatter %a[%one] [%at], %b, %c : $a, vector<2x[3]xindex>, $b, $c",
)
for name, shape in [("predicate", "[4]xi1"), ("predicates", "[3]x2xi1"), ("wide", "[12]xf32")]:
    case(
        f"stored_{name}",
        f"{shape} {shape} -> {shape} {shape}",
        "%slots = memref.alloca() : memref<6x$a>",
        "memref.store %a, %slots[%one] : memref<6x$a>",
        "memref.store %b, %slots[%five] : memref<6x$a>",
        "%r = memref.load %slots[%five] : memref<6x$a>",
        "%s = memref.load %slots[%one] : memref<6x$a>",
    )
for name, element, shape in [("rows", "[3]", "2x[3]"), ("lanes", "2", "[1]x2")]:
    slots = f"memref<40xvector<{element}xf32>>"
    case(
        f"memref_of_{name}",
        f"{shape}xf32 -> {shape}xf32",
        f"%slots = memref.alloca() : {slots}",
        f"%pad = arith.constant dense<0.0> : vector<{element}xf32>",
        *(
            # Upstream does not lower these, so the reference is the identity.
            ["%r = vector.broadcast %a : $a to $a"]
            if FIXED
            else [
                f"vector.transfer_write %a, %slots[%one] : $a, {slots}",
                f"%r = vector.transfer_read %slots[%one], %pad : {slots}, $a",
            ]
        ),
    )
case(
    "packed_predicate",
    "[4]xi1 -> [4]xi1 i8",
    "%n = arith.index_cast %five : index to i64",
    "%slot = llvm.alloca %n x i64 : (i64) -> !llvm.ptr",
    "llvm.store %a, %slot {alignment = 1} : $a, !llvm.ptr",
    "%r = llvm.load %slot {alignment = 1} : !llvm.ptr -> $a",
    "%s = llvm.load %slot : !llvm.ptr -> i8",
)
case(
    "carried",
    "[3]x2xi32 -> [3]x2xi32",
    "%r = scf.for %i = %one to %five step %one iter_args(%sum = %a) -> $a {",
    "  %next = arith.addi %sum, %a : $a",
    "  scf.yield %next : $a",
    "}",
)


class Operand:
    """A value that the function reads from, or writes to, a memref argument."""

    def __init__(self, name, text):
        self.name = name
        self.is_memref = text.startswith("&")
        *self.dims, self.element = re.findall(r"\[\d+\]|\d+(?=x)|[a-w]+\d+", text)
        self.stored = "i8" if self.element == "i1" else self.element
        sizes = [str(16 * int(dim[1:-1])) if "[" in dim else dim for dim in self.dims]
        self.memref = f"memref<{'x'.join([*sizes, self.stored])}>"
        self.type = self.memref if self.is_memref else self.of(self.element)
        self.argument = f"%{name}{'' if self.is_memref else '_buffer'}: {self.memref}"
        self.place = f"%{name}_buffer[{', '.join(['%zero'] * len(self.dims))}]"
        self.bounds = f"{{in_bounds = [{', '.join(['true'] * len(self.dims))}]}}"

    def of(self, element):
        return f"vector<{'x'.join([*self.dims, element])}>" if self.dims else element

    def read(self):
        if self.is_memref:
            return
        stored = self.of(self.stored)
        name = f"%{self.name}" + ("_bytes" if self.element == "i1" else "")
        if self.dims:
            yield f"{name}_pad = ub.poison : {self.stored}"
            yield (f"{name} = vector.transfer_read {self.place}, {name}_pad {self.bounds}"
                   f" : {self.memref}, {stored}")  # fmt: skip
        else:
            yield f"{name} = memref.load {self.place} : {self.memref}"
        if self.element == "i1":
            yield f"%{self.name} = arith.trunci {name} : {stored} to {self.type}"

    def write(self):
        name, stored = f"%{self.name}", self.of(self.stored)
        if self.element == "i1":
            yield f"{name}_bytes = arith.extui {name} : {self.type} to {stored}"
            name += "_bytes"
        if self.dims:
            yield f"vector.transfer_write {name}, {self.place} {self.bounds} : {stored}, {self.memref}"
        else:
            yield f"memref.store {name}, {self.place} : {self.memref}"


def function(name, signature, body):
    left, right = signature.split("->")
    inputs = [Operand(*each) for each in zip("abcd", left.split(), strict=False)]
    outputs = [Operand(*each) for each in zip("rs", right.split(), strict=False)]
    for operand in inputs + outputs:
        body = body.replace(f"${operand.name}", operand.type)
    arguments = ", ".join(["%one: index"] + [each.argument for each in inputs + outputs])
    lines = [
        "%zero = arith.constant 0 : index",
        "%four = arith.constant 4 : index",
        "%five = arith.addi %one, %four : index",
        *(line for each in inputs for line in each.read()),
        body,
        *(line for each in outputs for line in each.write()),
        "return",
    ]
    return f"func.func @{name}_case({arguments}) {{\n  " + "\n  ".join(lines) + "\n}\n"


def fix_length(text, vscale):
    text = re.sub(r"\$\$(\d+)", lambda size: str(int(size[1]) * vscale), text)
    text = re.sub(r"\[(\d+)\](?=x)", lambda size: str(int(size[1]) * vscale), text)
    # The ops on parts of scalable vectors have counterparts on fixed ones.
    text = re.sub(
        r"scalable\.extract %a\[(\d+)\] : (vector<(\d+)\w+>) from (\S+)",
        r"extract_strided_slice %a {offsets = [\1], sizes = [\3], strides = [1]} : \4 to \2",
        text,
    )
    return re.sub(
        r"scalable\.insert %a, %b\[(\d+)\]",
        r"insert_strided_slice %a, %b {offsets = [\1], strides = [1]}",
        text,
    )


if __name__ == "__main__":
    module = "".join(function(name, *each) for name, each in CASES.items())
    print(fix_length(module, int(sys.argv[1])) if FIXED else module.replace("$$", ""))
