# Each tool writes its outputs to wherever a shell user would expect them.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import subprocess
from pathlib import Path

SOURCE = Path("in.mlir")
SOURCE.write_text("func.func @same(%x: i32) -> i32 { return %x : i32 }")
COMPILE = ["armature", "compile", SOURCE, "--mcpu=cortex-m55"]
ODD = Path("100%25 done")
ODD.mkdir()

for command in (
    [*COMPILE, "--emit=asm", "-o"],
    [*COMPILE, "-o", os.devnull, "--header"],
    ["armature-opt", SOURCE, "-o"],
):
    expected = subprocess.check_output([*command, "-"])
    assert b"same" in expected

    # A log that is open keeps what it held, by whatever name it is reached.
    Path("alias").unlink(missing_ok=True)
    Path("alias").symlink_to("/dev/stdout")
    for name in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "alias"):
        with open("log", "wb", buffering=0) as log:
            log.write(b"before ")
            subprocess.run([*command, name], stdout=log, check=True)
            log.write(b" after")
        assert Path("log").read_bytes() == b"before " + expected + b" after", name

    # A link stays a link, before its target exists and after.
    link, target = ODD / "link", ODD / "target"
    link.symlink_to("target")
    subprocess.run([*command, link], check=True)
    target.chmod(0o600)
    subprocess.run([*command, link], check=True)
    assert link.is_symlink() and target.read_bytes() == expected
    assert target.stat().st_mode & 0o777 == 0o600
    link.unlink()
    target.unlink()

    os.mkfifo("pipe")
    with subprocess.Popen([*command, "pipe"]):
        assert Path("pipe").read_bytes() == expected
    os.unlink("pipe")

run = ["armature", "run", SOURCE, "--mcpu=cortex-m55", f"--output={ODD}"]
subprocess.run(run, check=True)
assert os.listdir(ODD) == ["result0.npy"]

twice = subprocess.run([*COMPILE, "-o", "x", "--header=./x"], capture_output=True)
assert b"two outputs" in twice.stderr and not Path("x").exists()

# An error quotes an input that can be read only once.
os.mkfifo("pipe")
reading = ["armature", "compile", "pipe", "--mcpu=cortex-m55", "-o", "x"]
with subprocess.Popen(reading, stderr=subprocess.PIPE) as process:
    Path("pipe").write_text("%x = arith.constant 1 : i32\n")
    assert b"%x = arith.constant" in process.communicate(timeout=60)[1]
