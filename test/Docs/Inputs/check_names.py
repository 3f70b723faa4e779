"""Checks that the links, paths, flags and `./dev` commands in Markdown pages exist."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[3]
PAGES = [SOURCE / "README.md", *SOURCE.glob("docs/*.md"), *SOURCE.glob("docs/dialects/*.md")]


def get_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def get_known_flags():
    commands = [["armature", "compile"], ["armature", "run"], ["armature-opt"]]
    texts = [subprocess.check_output([*command, "--help"], text=True) for command in commands]
    texts += [path.read_text() for path in SOURCE.glob("utils/**/*.py")]
    # These belong to the front ends.
    texts.append((SOURCE / "test/Models/export.py").read_text() + "--emit-debug-info")
    return set(re.findall(r"--[\w-]+", " ".join(texts)))


def find_unknown(page, flags, commands):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in get_anchors(path)):
            yield f"{target}#{anchor}"
    paths = re.findall(
        r"`((?:docs|examples|include|lib|python|test|tools|utils)/[\w./-]+)[` ]", text
    )
    yield from (path for path in paths if not (SOURCE / path).exists() and "PATH" not in path)
    yield from (flag for flag in re.findall(r"`(--\w[\w-]*)", text) if flag not in flags)
    yield from (name for name in re.findall(r"\./dev (\w+)", text) if name not in commands)


flags = get_known_flags()
commands = re.findall(r"^  (\w+) ", (SOURCE / "dev").read_text(), re.MULTILINE)
unknown = [f"{page}: {name}" for page in PAGES for name in find_unknown(page, flags, commands)]
sys.exit("\n".join(unknown) or None)
