"""Runs the examples of Markdown pages, each page in a fresh folder under the current one.

| Block | What happens |
|---|---|
| Any with `title=NAME` | It is saved as that file, for the page's commands |
| `sh` | It runs. A line that installs or builds the project is left out |
| `text` | Its lines must be in the output of the last commands. Numbers may differ, and `...` is any text |
| `python` | It runs, if the package is built |
| `mlir` | It must verify. With `...` in it, its ops must be in the last output instead, in order |
| Other source code | Each paragraph must be in a file of the project, or one that the commands made |
"""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
BLOCK = re.compile(r"^```(\w*)(?: title=(\S+))?\n(.*?)^```\n", re.DOTALL | re.MULTILINE)
SETUP = re.compile(r"^(\./dev|sudo|pip|cmake|armature-fetch-qemu) .*\n", re.MULTILINE)
SUFFIXES = {"c": (".c", ".h"), "cpp": (".cpp",), "cmake": (".txt",), "tablegen": (".td",)}


def squeeze(text):
    return re.sub(r"\s", "", text)


def find_missing(patterns, text):
    """The first of `patterns` that does not follow the others in `text`."""
    position = 0
    for pattern in patterns:
        if not (match := re.compile(pattern).search(text, position)):
            return pattern
        position = match.end()
    return None


def loosen(line):
    parts = (re.escape(part) for part in squeeze(line).split("..."))
    return re.sub(r"\d(\d|,\d)*", r"[\\d,]+", ".*?".join(parts))


class Page:
    def __init__(self, path, build):
        self.path, self.folder = path, Path(path.stem)
        self.output, self.failed, self.globals = "", False, {}
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        for name, target in [("build", build), ("examples", SOURCE / "examples")]:
            (self.folder / name).symlink_to(target)

    def shell(self, code):
        result = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{code}"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        self.output, self.failed = result.stdout, result.returncode != 0

    def check(self, language, title, code, following):
        """Returns what is wrong with one block, if anything."""
        if title:
            (self.folder / title).write_text(code)
        elif language == "sh":
            self.shell(SETUP.sub("", code))
            if self.failed != bool(re.match(r"\s*```text\n[^`]*(error:|FAIL)", following)):
                return f"the commands {'failed' if self.failed else 'did not fail'}:\n{self.output}"
        elif language == "text":
            if missing := find_missing(map(loosen, code.splitlines()), squeeze(self.output)):
                return f"{missing} is not in the output:\n{self.output}"
        elif language == "python":
            if importlib.util.find_spec("armature"):
                exec(code, self.globals)
        elif language == "mlir" and "..." in code:
            ops = re.findall(r"(?<![\w.@!%#])[a-z]+\.[a-z_]+", code)
            if missing := find_missing(map(re.escape, ops), self.output):
                return f"{missing} is not in the output"
        elif language == "mlir":
            self.shell(f"armature-opt <<'END'\n{code}END")
            return self.failed and self.output
        elif language in SUFFIXES:
            roots = [self.folder, *(SOURCE / name for name in ("examples", "include", "lib"))]
            files = (f for root in roots for f in root.rglob("*") if f.suffix in SUFFIXES[language])
            known = squeeze("".join(f.read_text() for f in files))
            if any(squeeze(part) not in known for part in code.split("\n\n")):
                return "no file has this code"
        elif language:
            return f"nothing checks a block of {language}"
        return None

    def run(self):
        text = self.path.read_text()
        for block in BLOCK.finditer(text):
            if problem := self.check(*block.groups(), text[block.end() :]):
                line = text.count("\n", 0, block.start()) + 1
                yield f"{self.path}:{line}: {problem}"


build, *pages = map(Path, sys.argv[1:])
sys.exit("\n".join(problem for path in pages for problem in Page(path, build).run()) or None)
