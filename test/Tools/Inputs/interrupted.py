# A compile that is stopped, or that cannot write, leaves the old object and header as they were.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

OLD = {"out.o": b"the old object", "out.h": b"the old header"}
COMPILE = ["armature", "compile", "--mcpu=apple-m4"]
SOURCE = sys.argv[1]
# Its remarks fill a pipe that nobody empties, which holds the compile part way.
FILL = "linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)\n"
LONG = f"func.func @f(%x: f32, %m: memref<?xf32>) {{\n{FILL * 100}return\n}}".replace(
    "\n", " " * 2000 + "\n"
)


def list_files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def start(*arguments, **options):
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen([*COMPILE, *arguments], preexec_fn=heed_interrupts, **options)


def stop(process, how):
    process.send_signal(how)
    assert process.wait(timeout=60) == -how


def fails_to_write(command, room=resource.RLIM_INFINITY):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = subprocess.run(command, capture_output=True, preexec_fn=limit)
    assert done.returncode == 1 and b"error: cannot write" in done.stderr, done
    assert list_files() == OLD


for name, contents in OLD.items():
    Path(name).write_bytes(contents)
os.mkfifo("pipe")

for how in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with start("-", "-o=out.o", "--header=out.h", "--remarks", **pipes) as compiling:
        compiling.stdin.write(LONG.encode())
        compiling.stdin.close()
        assert b"remark" in compiling.stderr.readline()
        stop(compiling, how)
    assert list_files() == OLD

    # With the new object written beside the old, it waits for a reader of its header.
    writing = start(SOURCE, "-o=out.o", "--header=pipe")
    while not any(path.stat().st_size for path in Path().glob(".armature-*")):
        assert writing.poll() is None
        time.sleep(0.01)
    stop(writing, how)
    if how == signal.SIGKILL:
        next(Path().glob(".armature-*")).unlink()
    assert list_files() == OLD

fails_to_write([*COMPILE, SOURCE, "-o=out.o", "--header=out.h"], room=100)
fails_to_write([*COMPILE, SOURCE, "-o=out.o", "--header=/dev/full"])
fails_to_write([*COMPILE, SOURCE, "-o=/dev/full", "--header=out.h"])
fails_to_write(["armature-opt", SOURCE, "-o=out.o"], room=100)
assert subprocess.run(["armature-opt", "-o=out.o"], input=b"no program").returncode == 1
assert list_files() == OLD
