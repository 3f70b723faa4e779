# Joins programs into one module. Starting the tool, the linkers and the emulator takes longer
# than compiling and running a small program does.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
from collections.abc import Sequence
from dataclasses import replace

from program import Program

MAIN = re.compile(r"^(func\.func @main\((?:(?!attributes).)*) \{$", re.MULTILINE)
RESOURCES = re.compile(r"\{-# dialect_resources: \{builtin: \{(.*)\}\} #-\}\n")


def carry_shapes(program: Program) -> Program:
    """Moves `--shapes` into the text, so that the other flags may match another program's."""
    shapes = [flag for flag in program.flags if flag.startswith("--shapes=")]
    if len(shapes) != 1 or len(re.findall(r"func\.func @(?!\w+_reference)", program.text)) != 1:
        return program
    attribute = f'armature.shapes = "{shapes[0].removeprefix("--shapes=")}"'
    text, count = MAIN.subn(rf"\1 attributes {{{attribute}}} {{", program.text)
    flags = [flag for flag in program.flags if flag not in shapes]
    return replace(program, text=text, flags=flags) if count else program


def get_key(program: Program) -> tuple[str, ...] | None:
    """Programs with the same key can be joined. One that has aliases or passes has none."""
    if program.passes or re.search(r"^[#!]", program.text, re.MULTILINE):
        return None
    return tuple(sorted(program.flags))


def join(programs: Sequence[Program]) -> Program:
    """Each program's symbols and resources get a prefix of their own."""
    texts, resources = [], []
    for number, program in enumerate(programs):
        text = re.sub(r'(@"?|\b(?=blob\d))', rf"\1p{number}_", program.text)
        resources += RESOURCES.findall(text)
        texts.append(RESOURCES.sub("", text))
    blobs = f"{{-# dialect_resources: {{builtin: {{{', '.join(resources)}}}}} #-}}\n"
    return replace(programs[0], text="".join(texts) + blobs * bool(resources))
