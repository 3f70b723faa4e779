# Programs on 2-D scalable vectors, with control flow, calls, and more tiles than ZA holds.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Sequence

from program import VECTOR_BITS, Choices, Program, Text, bits, commas
from tile_ops import OPS
from tile_state import Tile, TileState, TileType

GENERAL_PASSES = ["--cse", "--canonicalize", "--inline", "--loop-invariant-code-motion"]
TILE_PASSES = [
    "--armature-input",
    "--sme-split-into-tiles",
    "--sme-fuse-outer-products",
    "--armature-convert-arm-sme-to-sme",
    "--armature-legalize",
    "--sme-allocate-tiles",
]
ELEMENTS = ["f32", "f32", "f32", "i32", "i32", "f64", "i64", "f16", "bf16", "i16", "i8"]
OWN_ZA = "arm_locally_streaming, arm_new_za"
SHARES_ZA = "arm_streaming, arm_inout_za"
# Stands for the buffers, which are known only once the whole program is.
BUFFERS, BUFFER_TYPES, BUFFER_PARAMETERS = "$buffers", "$types", "$parameters"


class Generator:
    def __init__(self, state: TileState) -> None:
        self.state = state
        self.functions: list[Text] = []
        self.depth = 0
        self.states_za = state.choose.chance(0.5)

    def each_text(self, tiles: Sequence[Tile], write: Callable[[Text, list[str]], None]) -> None:
        """Writes the same control flow into the program and the reference."""
        write(self.state.code, [str(tile.type) for tile in tiles])
        write(self.state.reference, [self.state.memref(tile.type) for tile in tiles])

    def pick_tiles(self) -> list[Tile]:
        s = self.state
        return [s.operand(s.choose.pick(s.types)) for _ in range(s.choose.pick([1, 1, 2, 3, 5]))]

    def pick_results(self, wanted: Sequence[Tile], given: Sequence[Tile]) -> list[Tile]:
        """What a block passes on. `given` holds the tiles that it started with."""
        return [self.state.operand(tile.type) for tile in wanted]

    def pick_arguments(self) -> list[Tile]:
        return list(dict.fromkeys(self.pick_tiles())) if self.state.choose.chance(0.5) else []

    def pick_interface(self) -> str:
        if self.states_za:
            return self.state.choose.pick([OWN_ZA, SHARES_ZA])
        # Otherwise a callee whose tiles all fold away would not be streaming.
        return "arm_locally_streaming"

    def begin(self) -> None:
        """Runs at the start of the entry function."""

    def add_op(self) -> list[Tile]:
        s = self.state
        return [s.choose.pick(OPS)(s, s.choose.pick(s.types))]

    def renamed(self, tiles: Sequence[Tile]) -> list[Tile]:
        return [Tile(self.state.code.name(), tile.type) for tile in tiles]

    def body(
        self, given: Sequence[Tile], wanted: Sequence[Tile], index: str = "", writes: bool = False
    ) -> list[Tile]:
        """Writes a nested block, and picks the tiles that it gives."""
        s = self.state
        outer = s.tiles, s.indices
        s.tiles = known = [*s.tiles, *given]
        s.indices = [*s.indices, index] if index else s.indices
        self.depth += 1
        self.steps(0, 4)
        if writes:
            s.write(s.operand(s.choose.pick(s.types)), plain=True)
        results = self.pick_results(wanted, known)
        self.depth -= 1
        s.tiles, s.indices = outer
        return results

    def finish(self, op: str, tiles: Sequence[Tile], tail: str = "", count: str = "") -> None:
        def write(text: Text, types: list[str]) -> None:
            operands = commas([count] * bool(count) + names(tiles))
            text.add(f"{op} {operands} : {commas(['index'] * bool(count) + types)}")
            text.close(tail)

        self.each_text(tiles, write)

    def for_loop(self) -> list[Tile]:
        s, initial = self.state, self.pick_tiles()
        carried, results, index = self.renamed(initial), self.renamed(initial), s.code.name()
        limits = f"{index} = {s.number(0)} to {s.index_below(4)} step {s.number(1)}"
        head = f"{commas(names(results))} = scf.for {limits} iter_args({bind(carried, initial)})"
        self.each_text(initial, lambda text, types: text.open(f"{head} -> ({commas(types)})"))
        self.finish("scf.yield", self.body(carried, initial, index))
        return results

    def conditional(self) -> list[Tile]:
        results = self.renamed(self.pick_tiles())
        head = f"{commas(names(results))} = scf.if {self.state.condition()}"
        self.each_text(results, lambda text, types: text.open(f"{head} -> ({commas(types)})"))
        self.finish("scf.yield", self.body([], results))
        self.each_text([], lambda text, _: text.open("else"))
        self.finish("scf.yield", self.body([], results))
        return results

    def while_loop(self) -> list[Tile]:
        s, initial = self.state, self.pick_tiles()
        before, after, results = (self.renamed(initial) for _ in range(3))
        left, count, final = (s.code.name() for _ in range(3))
        head = (
            f"{final}, {commas(names(results))} = "
            f"scf.while ({left} = {s.index_below(3)}, {bind(before, initial)})"
        )
        self.each_text(
            initial,
            lambda text, types: text.open(
                f"{head} : (index, {commas(types)}) -> (index, {commas(types)})"
            ),
        )
        passed = self.body(before, initial, left)
        more = s.both(f"arith.cmpi ne, {left}, {s.number(0)} : index")
        self.finish(f"scf.condition({more})", passed, count=left)
        self.each_text([], lambda text, _: text.open("do"))
        self.label("^body", after, count)
        passed = self.body(after, initial, count)
        self.finish("scf.yield", passed, count=s.both(f"arith.subi {count}, {s.number(1)} : index"))
        return results

    def label(self, name: str, tiles: Sequence[Tile], count: str) -> None:
        self.each_text(
            tiles, lambda text, types: text.add(f"{name}({count}: index, {typed(tiles, types)}):")
        )

    def branch_loop(self) -> list[Tile]:
        """A loop of `cf` branches that is tested at its end."""
        s, initial = self.state, self.pick_tiles()
        carried, leaving, results = (self.renamed(initial) for _ in range(3))
        trips, left = s.index_below(3), s.code.name()

        def edge(block: str, count: str, tiles: Sequence[Tile], types: list[str]) -> str:
            return f"{block}({count}, {commas(names(tiles))} : index, {commas(types)})"

        def enter(text: Text, types: list[str]) -> None:
            text.open(f"{commas(names(results))} = scf.execute_region -> ({commas(types)})")
            text.add(f"cf.br {edge('^loop', trips, initial, types)}")

        self.each_text(initial, enter)
        self.label("^loop", carried, left)
        passed = self.body(carried, [*initial, *initial], left)
        more = s.both(f"arith.cmpi ne, {left}, {s.number(0)} : index")
        fewer = s.both(f"arith.subi {left}, {s.number(1)} : index")
        self.each_text(
            initial,
            lambda text, types: text.add(
                f"cf.cond_br {more}, {edge('^loop', fewer, passed[: len(initial)], types)}, "
                f"{edge('^exit', left, passed[len(initial) :], types)}"
            ),
        )
        self.label("^exit", leaving, s.code.name())
        self.finish("scf.yield", leaving)
        return results

    def call(self) -> list[Tile]:
        """The reference has the callee's body in place of the call."""
        s = self.state
        passed = self.pick_arguments()
        index, types = s.choose.pick(s.indices), [str(tile.type) for tile in passed]
        attributes = ["no_inline"] * s.choose.chance(0.7) + [self.pick_interface()]

        name, outer = f"@callee{next(s.code.names)}", (s.code, s.tiles, s.indices)
        s.code, s.tiles, s.indices = Text(s.code.names), [], [index]
        self.functions.append(s.code)
        parameters = commas(
            [BUFFER_PARAMETERS, f"{index}: index", *map(str, declare(passed, types))]
        )
        s.code.open(
            f"func.func private {name}({parameters}) -> ({commas(types)}) "
            f"attributes {{{commas(attributes)}}}"
        )
        returned = self.body(passed, passed, writes=True)
        s.code.add(f"return {commas(names(returned))} : {commas(types)}" if passed else "return")
        s.code.close()

        s.code, s.tiles, s.indices = outer
        results = self.renamed(returned)
        s.code.add(
            f"{commas(names(results))}{' = ' * bool(results)}"
            f"func.call {name}({commas([BUFFERS, index, *names(passed)])}) : "
            f"({commas([BUFFER_TYPES, 'index', *types])}) -> ({commas(types)})"
        )
        for result, tile in zip(results, returned, strict=True):
            memref = s.memref(tile.type)
            s.reference.add(f"{result.name} = memref.cast {tile.name} : {memref} to {memref}")
        return results

    def steps(self, least: int, most: int) -> None:
        s = self.state
        nested = [self.for_loop, self.conditional, self.while_loop, self.branch_loop, self.call]
        for _ in s.choose.steps(least, most):
            if self.depth < 2 and s.choose.chance(0.25):
                results = s.choose.pick([self.for_loop, *nested])()
            elif s.choose.chance(0.12):
                s.write(s.operand(s.choose.pick(s.types)))
                results = []
            else:
                results = self.add_op()
            s.tiles = [*s.tiles, *results]


def names(tiles: Sequence[Tile]) -> list[str]:
    return [tile.name for tile in tiles]


def declare(tiles: Sequence[Tile], types: Sequence[str]) -> list[str]:
    return [f"{tile.name}: {type}" for tile, type in zip(tiles, types, strict=True)]


def typed(tiles: Sequence[Tile], types: Sequence[str]) -> str:
    return commas(declare(tiles, types))


def bind(carried: Sequence[Tile], initial: Sequence[Tile]) -> str:
    return commas(f"{new.name} = {old.name}" for new, old in zip(carried, initial, strict=True))


def pick_types(choose: Choices) -> list[TileType]:
    types: list[TileType] = []
    for _ in range(choose.between(1, 3)):
        element = choose.pick(ELEMENTS)
        side = 128 // bits(element)
        if types and choose.chance(0.3) and max(types[0].rows, types[0].columns) <= 2 * side:
            types.append(types[0].of(element))
        elif choose.chance(0.65):
            types.append(TileType(side, side, element))
        else:
            sizes = [side, side, min(2 * side, 16), max(side // 2, 1), 3]
            types.append(TileType(choose.pick(sizes), choose.pick(sizes), element))
    return types


def generate(choose: Choices) -> Program:
    vector_bits, cpu = choose.pick(VECTOR_BITS), choose.pick(["apple-m4", "apple-m4", "c1-ultra"])
    code = Text()
    s = TileState(choose, vector_bits // 128, pick_types(choose), code, Text(code.names))
    return write_program(Generator(s), cpu)


def write_program(generator: Generator, cpu: str) -> Program:
    s = generator.state
    choose, code, vector_bits = s.choose, s.code, 128 * s.vscale
    strict, seed = choose.chance(0.3), choose.between(0, 999)
    stop = choose.between(1, len(TILE_PASSES)) if choose.chance(0.4) else 0
    lengths = f"{choose.pick(VECTOR_BITS)}:{vector_bits}"
    options = ["--dormant-za"] * choose.chance(0.3)

    s.buffer(s.types[0].element)
    s.indices = ["%n"]
    signature = f"({BUFFER_PARAMETERS}, %n: index)"
    code.open(
        f"func.func @main{signature} attributes "
        f"{{{OWN_ZA if generator.states_za else 'arm_locally_streaming'}}}"
    )
    s.reference.open(f"func.func @main_reference{signature}")
    generator.begin()
    generator.steps(2, 12)
    for _ in choose.steps(3, 7):
        s.write(choose.pick(s.tiles) if s.tiles else s.read(s.types[0]), choose.chance(0.7))
    for text in (code, s.reference):
        text.add("return")
        text.close()

    buffers = {s.buffer(element): s.buffer_type(element) for element in sorted(s.buffers)}
    source = (
        "".join(map(str, [*generator.functions, code, s.reference]))
        .replace(BUFFERS, commas(buffers))
        .replace(BUFFER_TYPES, commas(buffers.values()))
        .replace(BUFFER_PARAMETERS, commas(f"{name}: {type}" for name, type in buffers.items()))
    )
    options += [f"--vector-bits={lengths}", f"--seed={seed}", f"--sizes={seed}"]
    strict |= s.sums_narrow_floats
    target = [f"--mcpu={cpu}"] + ["--strict-fp"] * strict
    if strict or not s.pairs_floats:
        options += ["--tolerance=0", "--data=extreme"]
    setting = f"--armature-set-target=cpu={cpu} strict-fp={str(strict).lower()}"
    passes = [setting, *TILE_PASSES[:stop], *GENERAL_PASSES] if stop else []
    return Program(source, target + options, passes)
