# Programs on the `sme` dialect's handles: private, numbered and shared tiles, more of them than
# ZA holds, through control flow and across calls.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Sequence

from handle_ops import OPS, HandleState, handle_type
from program import VECTOR_BITS, Choices, Program, Text
from tile_programs import ELEMENTS, OWN_ZA, SHARES_ZA, Generator, write_program
from tile_state import Tile

PRESERVES_ZA = "arm_streaming, arm_preserves_za"


class HandleGenerator(Generator):
    state: HandleState

    def add_op(self) -> list[Tile]:
        s = self.state
        s.choose.pick(OPS)(s, s.choose.pick(s.types))
        return []

    def pick_results(self, wanted: Sequence[Tile], given: Sequence[Tile]) -> list[Tile]:
        """A tile that keeps its old name must exist before the op that passes it on."""
        s = self.state
        return [s.choose.pick([tile for tile in given if tile.type == w.type]) for w in wanted]

    def pick_arguments(self) -> list[Tile]:
        return []

    def pick_interface(self) -> str:
        s = self.state
        if not self.states_za:
            return super().pick_interface()
        interface = s.choose.pick([OWN_ZA, PRESERVES_ZA, *[SHARES_ZA] * 2 * bool(s.shared)])
        if interface != SHARES_ZA:
            s.shared = s.new_array() if interface == OWN_ZA else ""
        return interface

    def call(self) -> list[Tile]:
        shared = self.state.shared
        super().call()
        self.state.shared = shared
        return []

    def begin(self) -> None:
        self.state.shared = self.state.new_array() if self.states_za else ""


def generate(choose: Choices) -> Program:
    types = [handle_type(choose.pick(ELEMENTS)) for _ in range(choose.between(1, 3))]
    has_doubles = any(type.rows == 2 for type in types)
    cpu = "apple-m4" if has_doubles or choose.chance(0.5) else "c1-ultra"
    code = Text()
    state = HandleState(choose, choose.pick(VECTOR_BITS) // 128, types, code, Text(code.names))
    return write_program(HandleGenerator(state), cpu)
