# Prints a function for every form of every `sve` op, and a reference that holds its results.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: op_programs.py plain|streaming

The results are worked out here, from the instructions' definitions, for 512-bit vectors. Each
function comes with FileCheck lines for the instruction that it must become.
"""

import itertools
import math
import operator
import random
import sys

VSCALE = 4
MODE = sys.argv[1]
FLOATS = ["f16", "f32", "f64"]
INTEGERS = ["i8", "i16", "i32", "i64"]
rng = random.Random(1)
numbers = itertools.count()


def bits(element):
    return int(element.lstrip("bfi"))


def lanes(element):
    return 128 // bits(element) * VSCALE


def wrap(x, width):
    return (x + 2 ** (width - 1)) % 2**width - 2 ** (width - 1)


def saturate(x, width, unsigned):
    low = 0 if unsigned else -(2 ** (width - 1))
    return min(max(x, low), low + 2**width - 1)


def round_right(x, shift):
    return (x + (1 << shift >> 1)) >> shift


class Value(list):
    """A vector, or a scalar or memref, with the elements that it holds."""

    def __init__(self, element, items, kind="vector"):
        super().__init__(items)
        self.element, self.kind = element, kind
        self.stored = {"i1": "i8"}.get(element, element)
        self.memref = f"memref<{len(self)}x{self.stored}>"
        self.in_memory = f"vector<[{len(self) // VSCALE}]x{self.stored}>"
        vector = f"vector<[{len(self) // VSCALE}]x{element}>"
        self.type = {"vector": vector, "scalar": element, "memref": self.memref}[kind]

    def read_as(self, unsigned):
        return [x % 2 ** bits(self.element) for x in self] if unsigned else self

    def declare(self, name):
        if "f" in self.element:
            items = [f"{x:.17e}" for x in self]
        else:
            items = [
                str(x if self.element == "index" else wrap(x, bits(self.stored))) for x in self
            ]
        return f"memref.global @{name} : {self.memref} = dense<[{', '.join(items)}]>"


def data(element, vectors=1, kind="vector", width=None):
    count = lanes(element) * vectors
    if "f" in element:
        return Value(element, [rng.randint(-8, 8) + 0.5 for _ in range(count)], kind)
    limit = 2 ** ((width or bits(element)) - 1)
    items = [-limit, limit - 1] + [rng.randrange(-limit, limit) for _ in range(count - 2)]
    return Value(element, items, kind)


def mask(element):
    return Value("i1", [0] + [rng.randrange(2) for _ in range(lanes(element) - 3)] + [1, 0])


def index(x):
    return Value("index", [x], "scalar")


def case(instruction, body, inputs, *outputs, only=None):
    """In `body`, inputs are %a, %b, ..., outputs are %r, %s, ..., and $a is the type of %a."""
    if only not in (None, MODE):
        return
    name = f"{instruction}_{next(numbers)}"
    inputs = list(zip("abcd", inputs, strict=False))
    outputs = list(zip("rstu", outputs, strict=False))
    for letter, value in inputs + outputs:
        body = body.replace(f"${letter}", value.type)
        print(value.declare(f"{name}_{letter}"))

    def buffer(letter, value):
        return f"%{letter}_data = memref.get_global @{name}_{letter} : {value.memref}"

    lines, expected = [], []
    for letter, value in inputs:
        lines.append(buffer(letter, value))
        source = f"%{letter}_data[%zero] : {value.memref}"
        if value.kind == "scalar":
            lines.append(f"%{letter} = memref.load {source}")
        elif value.element == "i1":
            lines.append(f"%{letter}_bytes = vector.load {source}, {value.in_memory}")
            lines.append(
                f"%{letter} = arith.trunci %{letter}_bytes : {value.in_memory} to {value.type}"
            )
        elif value.kind == "vector":
            lines.append(f"%{letter} = vector.load {source}, {value.type}")
    lines.append(body)
    for letter, value in outputs:
        result, place = f"%{letter}", f"%{letter}_out[%zero] : {value.memref}"
        if value.element == "i1":
            lines.append(
                f"{result}_bytes = arith.extui {result} : {value.type} to {value.in_memory}"
            )
            result += "_bytes"
        if value.kind == "scalar":
            lines.append(f"memref.store {result}, {place}")
        else:
            lines.append(f"vector.store {result}, {place}, {value.in_memory}")
        expected.append(buffer(letter, value))
        expected.append(
            f"memref.copy %{letter}_data, %{letter}_out : {value.memref} to {value.memref}"
        )

    arguments = ", ".join(f"%{letter}_out: {value.memref}" for letter, value in outputs)
    attributes = "attributes {arm_locally_streaming}" if MODE == "streaming" else ""
    print(f"// CHECK-LABEL: {name}:\n// CHECK: {{{{^[[:space:]]+{instruction}[[:space:]]}}}}")
    print(f"func.func @{name}({arguments}) {attributes} {{", "%zero = arith.constant 0 : index",
          *lines, "return\n}", sep="\n  ")  # fmt: skip
    print(
        f"func.func private @{name}_reference({arguments}) {{", *expected, "return\n}", sep="\n  "
    )


def names(letters):
    return ", ".join(f"%{letter}" for letter in letters)


def chunks(element, items, count):
    size = len(items) // count
    return [Value(element, items[i * size : (i + 1) * size]) for i in range(count)]


def interleave(parts):
    return [x for group in zip(*parts, strict=True) for x in group]


def predicates():
    tests = {"lt": operator.lt, "le": operator.le, "lo": operator.lt, "ls": operator.le,
             "gt": operator.gt, "ge": operator.ge, "hi": operator.gt, "hs": operator.ge}  # fmt: skip
    for (name, holds), element in itertools.product(tests.items(), INTEGERS):
        up, count = name[0] == "l", lanes(element)
        # Signed comparisons start below zero, where unsigned ones would differ.
        low = 2 if name in ("lo", "ls", "hi", "hs") else -2

        def active(total, span):
            first, last = (low, low + span) if up else (low + span, low)  # noqa: B023
            steps = range(total) if up else range(1 - total, 1)  # noqa: B023
            return [index(first), index(last)], [int(holds(first + i, last)) for i in steps]  # noqa: B023

        bounds, want = active(count, 5)
        case(f"while{name}", f"%r = sve.while {name} %a, %b : $r", bounds, Value("i1", want))
        vectors = 2 if element in ("i8", "i32") else 4
        bounds, want = active(vectors * count, vectors * count - count - 3)
        part = vectors - 2 if up else 1
        case(
            f"while{name}",
            f"%n = sve.while_count {name} %a, %b bits {bits(element)} vectors {vectors}\n"
            f"%r = sve.extract_predicate %n[{part}] : $r",
            bounds,
            chunks("i1", want, vectors)[part],
        )

    for element in INTEGERS:
        a, b = mask(element), mask(element)
        body = f"%n = sve.true_count bits {bits(element)}\n%r = sve.extract_predicate %n[3] : $r"
        case("pext", body, [], Value("i1", [1] * len(a)))
        case("cntp", "%r = sve.count_active %a : $a", [a], index(sum(a)))
        for lane in (len(b) - 2, len(b)):
            want = Value("i1", [x & b[lane % len(b)] for x in a])
            case(
                "psel", "%r = sve.select_predicate %a if %b[%c] : $a, $b", [a, b, index(lane)], want
            )

    a, b = mask("i8"), mask("i8")
    stop = [x & y for x, y in zip(a, b, strict=True)].index(1)
    for name, word, end in [("brkb", "", stop), ("brka", "inclusive", stop + 1)]:
        want = Value("i1", a[:end] + [0] * (len(a) - end))
        case(name, f"%r = sve.break {word} %a, %b : $r", [a, b], want)

    wide, narrow = mask("i8"), mask("i32")
    cast = "%r = sve.cast_predicate %a : $a to $r"
    case("st1b", cast, [wide], Value("i1", wide[::4]))
    case("str", cast, [narrow], Value("i1", interleave([narrow] + [[0] * len(narrow)] * 3)))
    case(
        "pext",
        "%n = sve.while_count lt %zero, %a bits 8 vectors 2\n"
        "%p = sve.cast_predicate %n : !sve.count to $r\n"
        "%m = sve.cast_predicate %p : $r to !sve.count\n"
        "%r = sve.extract_predicate %m[0] : $r",
        [index(9)],
        Value("i1", [int(i < 9) for i in range(lanes("i8"))]),
    )


def memory():
    for element, suffix in [("i8", "b"), ("bf16", "h"), ("f32", "w"), ("i64", "d")]:
        count, a, active = lanes(element), data(element, 5, "memref"), mask(element)
        quad = a[3 : 3 + count // VSCALE]
        body = "%r = sve.load_quad %a_data[%b]{} : $a, $r"
        case(f"ld1rq{suffix}", body.format(""), [a, index(3)], Value(element, quad * VSCALE))
        want = Value(
            element, [x if on else 0 for x, on in zip(quad, active, strict=False)] * VSCALE
        )
        case(f"ld1rq{suffix}", body.format(", %c"), [a, index(3), active], want)

        for n in (2, 3, 4):
            results, group, window = names("rstu"[:n]), f"$a, {n} x $r", a[3 : 3 + n * count]
            fields = [
                [x if on else 0 for x, on in zip(window[f::n], active, strict=True)]
                for f in range(n)
            ]
            case(f"ld{n}{suffix}", f"{results} = sve.load_interleaved %a_data[%b], %c : {group}",
                 [a, index(3), active], *(Value(element, each) for each in fields))  # fmt: skip

            # Stores write copies of two vectors, and the start of the buffer is read back.
            c, d = data(element), data(element)
            sources, back = [c, d, d, c][:n], "\n%r = vector.load %a_data[%b] : $a, $r"
            stored = names("cddc"[:n])
            case(f"st{n}{suffix}", f"sve.store_interleaved ({stored}), %a_data[%b] : {group}{back}",
                 [a, index(3), c, d], Value(element, interleave(sources)[:count]))  # fmt: skip
            if n == 3:
                continue
            end = n * count - 5
            counter = f"%n = sve.while_count lt %zero, %b bits {bits(element)} vectors {n}\n"
            case(f"ld1{suffix}", f"{counter}{results} = sve.load_multi %a_data[%c], %n : {group}",
                 [a, index(end), index(3)], *chunks(element, window[:end] + [0] * 5, n))  # fmt: skip
            want = Value(element, sources[-1][-6:-5] + a[end : end + count - 1])
            body = (f"{counter}sve.store_multi ({stored}), %a_data[%zero], %n : {group}\n"
                    f"%at = arith.constant {end - 1} : index{back.replace('%b', '%at')}")  # fmt: skip
            case(f"st1{suffix}", body, [a, index(end), c, d], want)


def shuffle_pair(kind, a, b):
    half = int(kind[-1]) - 1
    if kind.startswith("zip"):
        return interleave([a, b])[half * len(a) :][: len(a)]
    return (a + b)[half::2] if kind.startswith("uzp") else interleave([a[half::2], b[half::2]])


def granules(vector):
    return chunks(vector.element, vector, VSCALE)


def shuffles():
    for a, b in [
        (data("i8"), data("i8")),
        (data("bf16"), data("bf16")),
        (mask("i32"), mask("i32")),
    ]:
        for kind in ("zip1", "zip2", "uzp1", "uzp2", "trn1", "trn2"):
            want = Value(a.element, shuffle_pair(kind, a, b))
            case(kind, f"%r = sve.shuffle {kind} %a, %b : $r", [a, b], want)
            if a.element == "i8":
                want = Value("i8", itertools.chain(*shuffle_pair(kind, granules(a), granules(b))))
                case(kind, f"%r = sve.shuffle {kind} quad %a, %b : $r", [a, b], want, only="plain")
        case("rev", "%r = sve.shuffle reverse %a : $r", [a], Value(a.element, a[::-1]))
        for name, offset in [("ext", 3), ("splice", -2)]:
            want = Value(a.element, (a[offset:] + b)[: len(a)])
            case(name, f"%r = sve.shuffle splice %a, %b offset {offset} : $r", [a, b], want)

    for kind, quad, n in itertools.product(("zip", "uzp"), ("", "quad"), (2, 4)):
        sources = [data("f32") for _ in range(n)]
        units = [granules(each) if quad else [[x] for x in each] for each in sources]
        joined = list(itertools.chain(*units))
        order = interleave(units) if kind == "zip" else [u for f in range(n) for u in joined[f::n]]
        body = (
            f"{names('rstu'[:n])} = sve.shuffle_multi {kind} {quad} {names('abcd'[:n])} : {n} x $a"
        )
        case(
            kind, body, sources, *chunks("f32", list(itertools.chain(*order)), n), only="streaming"
        )

    a, b, active = data("f32"), data("f32"), mask("f32")
    at = Value("i32", [rng.randrange(3 * len(a)) for _ in a])
    for tables, items in [("%a", a), ("%a, %b", a + b)]:
        want = Value("f32", [items[i] if i < len(items) else 0 for i in at])
        case("tbl", f"%r = sve.lookup {tables}[%c] : $r", [a, b, at], want)
    case(
        "tbl", "%r = sve.broadcast_quad %a[%b] : $r", [a, index(2)], Value("f32", a[8:12] * VSCALE)
    )
    want = Value("f32", (a[active.index(1) : -1] + b)[: len(a)])
    case("splice", "%r = sve.splice_active %c, %a, %b : $r", [a, b, active], want)
    kept = list(itertools.compress(a, active))
    want = Value("f32", kept + [0] * (len(a) - len(kept)))
    case("compact", "%r = sve.compact %b, %a : $r", [a, active], want, only="plain")
    case(
        "lastb", "%r = sve.last_active %b, %a : $a", [a, active], Value("f32", kept[-1:], "scalar")
    )


SIGNS = {
    "signed": (0, 0),
    "unsigned": (1, 1),
    "unsigned_by_signed": (1, 0),
    "signed_by_unsigned": (0, 1),
}


def multiply(sign, narrow, wide, pairs):
    """Gives operands and their result. `pairs` gives the factors' positions for each sum."""
    a, b, c = data(wide), data(narrow), data(narrow)
    lhs, rhs = b.read_as(SIGNS[sign][0]), c.read_as(SIGNS[sign][1])
    want = [x + sum(lhs[i] * rhs[j] for i, j in pairs(at)) for at, x in enumerate(a)]
    return [a, b, c], Value(wide, want)


def product(op, lane=None):
    return f"%r = sve.{op} %a, %b, %c{'' if lane is None else [lane]} : $b into $a"


def dot(sign, narrow, wide, lane=None):
    n, sums = bits(wide) // bits(narrow), 128 // bits(wide)

    def pairs(at):
        group = at if lane is None else at - at % sums + lane
        return [(n * at + k, n * group + k) for k in range(n)]

    return multiply(sign, narrow, wide, pairs)


def check_dot(instruction, sign, narrow, wide, lane):
    case(instruction, product(f"dot {sign}", lane), *dot(sign, narrow, wide, lane))


def fma_long(stem, sign, narrow, wide, half, lane):
    def pairs(at):
        i = 2 * at + (half == "top")
        return [(i, i if lane is None else i - i % (128 // bits(narrow)) + lane)]

    body = product(f"fma_long {sign} {half}", lane)
    case(stem + half[0], body, *multiply(sign, narrow, wide, pairs))


def mmla(instruction, sign, narrow, wide):
    n = 64 // bits(narrow)

    def pairs(at):
        first = at // 4 * 2
        return [((first + at // 2 % 2) * n + k, (first + at % 2) * n + k) for k in range(n)]

    operands = multiply(sign, narrow, wide, pairs)
    case(instruction, product(f"mmla {sign}"), *operands, only="plain")
    upstream = "intr.bfmmla" if narrow == "bf16" else instruction
    case(instruction, f"%r = arm_sve.{upstream} %a, %b, %c : $b to $a", *operands)


def products():
    for element, (word, sign) in itertools.product(
        FLOATS + INTEGERS[1:], [("", 1), ("subtract", -1)]
    ):
        a, b, c, n = data(element), data(element), data(element), 128 // bits(element)
        want = Value(element, [x + sign * b[i] * c[i - i % n + n - 1] for i, x in enumerate(a)])
        name = ("f" if "f" in element else "") + ("mls" if word else "mla")
        case(name, f"%r = sve.fma_lane {word} %a, %b, %c[{n - 1}] : $r", [a, b, c], want)

    for lane in (None, 1):
        for sign, letter in [("signed", "s"), ("unsigned", "u")]:
            for narrow, wide in [("i8", "i32"), ("i16", "i64"), ("i16", "i32")]:
                check_dot(f"{letter}dot", sign, narrow, wide, lane)
            for (narrow, wide), half in itertools.product(
                itertools.pairwise(INTEGERS), ("bottom", "top")
            ):
                if lane is None or narrow != "i8":
                    fma_long(f"{letter}mlal", sign, narrow, wide, half, lane)
        check_dot("usdot", "unsigned_by_signed", "i8", "i32", lane)
        check_dot("sudot" if lane else "usdot", "signed_by_unsigned", "i8", "i32", lane)
        for narrow in ("f16", "bf16"):
            check_dot(narrow[:-2] + "dot", "signed", narrow, "f32", lane)
            for half in ("bottom", "top"):
                fma_long(narrow[:-2] + "mlal", "signed", narrow, "f32", half, lane)

    for letter, sign in [("s", "signed"), ("u", "unsigned"), ("us", "unsigned_by_signed")]:
        mmla(f"{letter}mmla", sign, "i8", "i32")
    mmla("bfmmla", "signed", "bf16", "f32")


def lanewise(instruction, op, inputs, function, unsigned=False):
    want = map(function, *(each.read_as(unsigned) for each in inputs))
    body = f"%r = sve.{op} {names('abc'[: len(inputs)])} : $r"
    case(instruction, body, inputs, Value(inputs[0].element, want))


def fixed_point(element, unsigned):
    n, letter, word = bits(element), "su"[unsigned], "unsigned" * unsigned
    a, b, c = data(element), data(element), data(element)
    lanewise(
        f"{letter}qadd",
        f"add_sat {word}",
        [a, b],
        lambda x, y: saturate(x + y, n, unsigned),
        unsigned,
    )
    lanewise(
        f"{letter}qsub",
        f"sub_sat {word}",
        [a, b],
        lambda x, y: saturate(x - y, n, unsigned),
        unsigned,
    )
    lanewise(
        f"{letter}clamp", f"clamp {word}", [a, b, c], lambda x, y, z: min(max(x, y), z), unsigned
    )
    if not unsigned:
        lanewise(
            "sqdmulh", "doubling_mul_high", [a, b], lambda x, y: saturate(2 * x * y >> n, n, False)
        )
        lanewise("sqrdmulh", "doubling_mul_high round", [a, b],
                 lambda x, y: saturate(round_right(2 * x * y, n), n, False))  # fmt: skip

    source, amounts = a.read_as(unsigned), data(element, width=3)
    shifted = [
        x << k if k >= 0 else round_right(x, -k) for x, k in zip(source, amounts, strict=True)
    ]
    body = f"%r = sve.rounding_shift {word} {{}} %a, %b : $r"
    case(f"{letter}rshl", body.format(""), [a, amounts], Value(element, shifted))
    want = Value(element, [saturate(x, n, unsigned) for x in shifted])
    case(f"{letter}qrshl", body.format("saturate"), [a, amounts], want)
    want = Value(element, [round_right(x, 3) for x in source])
    case(f"{letter}rshr", f"%r = sve.rounding_shift_right {word} %a by 3 : $r", [a], want)

    active, acc = mask(element), data(f"i{2 * n}")
    want = Value("i64", [sum(itertools.compress(source, active))], "scalar")
    case(f"{letter}addv", f"%r = sve.sum {word} %a, %b : $a", [a, active], want)
    want = Value(acc.element, [x + sum(source[2 * i : 2 * i + 2]) for i, x in enumerate(acc)])
    case(f"{letter}adalp", f"%r = sve.add_pairs {word} %a, %b : $b into $a", [acc, a], want)


def narrowing(saturation, prefix, suffix):
    from_unsigned, to_unsigned = prefix == "uq", saturation != "signed"
    for shift, into in itertools.product((0, 2), ("", "into %b")):
        a, even = data("i32", width=19), data("i16")
        values = [
            saturate(round_right(x, shift), 16, to_unsigned) for x in a.read_as(from_unsigned)
        ]
        want = interleave([even[::2], values] if into else [values, [0] * len(a)])
        name = prefix + ("rshr" if shift else "xt") + suffix + ("nt" if into else "nb")
        body = f"%r = sve.narrow {saturation} %a shift {shift} {into} : $a to $r"
        case(name, body, [a, even], Value("i16", want))
    for n, mix in itertools.product((2, 4), ("", "interleave")):
        width = 32 // n
        sources = [data("i32", width=width + 2) for _ in range(n)]
        parts = [
            [saturate(x, width, to_unsigned) for x in v.read_as(from_unsigned)] for v in sources
        ]
        body = f"%r = sve.narrow_multi {saturation} {mix} {names('abcd'[:n])} : {n} x $a to $r"
        want = Value(f"i{width}", interleave(parts) if mix else itertools.chain(*parts))
        only = None if mix and n == 2 else "streaming"
        case(f"{prefix}cvt{suffix}{'n' * bool(mix)}", body, sources, want, only=only)


def floats(element, fraction_bits, bias):
    a, b, c, integer = data(element), data(element), data(element), f"i{bits(element)}"
    lanewise("fclamp", "clamp", [a, b, c], lambda x, y, z: min(max(x, y), z))
    lanewise("frecps", "recip_step", [a, b], lambda x, y: 2 - x * y)
    lanewise("frsqrts", "rsqrt_step", [a, b], lambda x, y: (3 - x * y) / 2)
    exponents = data(integer, width=3)
    lanewise("fscale", "scale", [a, exponents], math.ldexp)
    # Both estimates of 1 are 511/512.
    powers = Value(element, [4.0**k for k in exponents])
    lanewise("frecpe", "recip_estimate", [powers], lambda x: 511 / 512 / x)
    lanewise("frsqrte", "rsqrt_estimate", [powers], lambda x: 511 / 512 / math.sqrt(x))
    halves = Value(integer, [(2 * bias + k) << fraction_bits - 1 for k in exponents])
    want = Value(element, [2 ** (k / 2) for k in exponents])
    case("fexpa", "%r = sve.exp_table %a : $r", [halves], want, only="plain")


def upstream_ops():
    """The `arm_sve` ops, apart from the matrix products above."""
    for name, sign in [("sdot", "signed"), ("udot", "unsigned")]:
        case(name, f"%r = arm_sve.{name} %a, %b, %c : $b to $a", *dot(sign, "i8", "i32"))
    for n, element in [(2, "i16"), (4, "i16"), (4, "i64")]:
        sources = [data(element) for _ in range(n)]
        body = f"{names('rstu'[:n])} = arm_sve.zip.x{n} {names('abcd'[:n])} : $a"
        case("zip1", body, sources, *chunks(element, interleave(sources), n))

    active = mask("i32")
    for instruction, op, element, function in [
        ("add", "addi", "i32", operator.add),
        ("fsub", "subf", "f32", operator.sub),
        ("fmul", "mulf", "f32", operator.mul),
        ("sdivr", "divi_signed", "i32", lambda x, y: int(x / y) if y else 0),
    ]:
        a, b = data(element), data(element, width=2)
        want = [function(x, y) if on else x for on, x, y in zip(active, a, b, strict=True)]
        body = f"%r = arm_sve.masked.{op} %a, %b, %c : $a, $b"
        case(instruction, body, [active, a, b], Value(element, want))

    wide, a = mask("i8"), data("f32")
    case("psel", "%r = arm_sve.psel %a, %b[%c] : $a, $b", [wide, active, index(14)], wide)
    case("mov", "%r = arm_sve.dupq_lane %a[1] : $a", [a], Value("f32", a[4:8] * VSCALE))
    one = Value("i1", wide[::16])
    case("st1b", "%r = arm_sve.convert_from_svbool %a : $r", [wide], one)
    spread = Value("i1", interleave([one] + [[0] * VSCALE] * 15))
    case("str", "%r = arm_sve.convert_to_svbool %a : $a", [one], spread)


if __name__ == "__main__":
    predicates()
    memory()
    shuffles()
    products()
    upstream_ops()
    for each in itertools.product(("i8", "i32"), (False, True)):
        fixed_point(*each)
    narrowing("signed", "sq", "")
    narrowing("unsigned", "uq", "")
    narrowing("signed_to_unsigned", "sq", "u")
    floats("f16", 5, 15)
    floats("f32", 6, 127)
    floats("f64", 6, 1023)
