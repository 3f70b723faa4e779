"""Installs a QEMU that emulates SME2, from conda-forge, where `armature run` finds it.

This file also runs as a script before the package is built, so it imports none of it.
"""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

PROGRAM = "qemu-execve-aarch64"
OLDEST = (10, 1)


def _prefix() -> Path:
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(data) / "armature" / "qemu"


def _is_new_enough(qemu: str) -> bool:
    banner = subprocess.run([qemu, "--version"], capture_output=True, text=True, check=False)
    version = re.search(r"version (\d+)\.(\d+)", banner.stdout)
    return version is not None and tuple(map(int, version.groups())) >= OLDEST


def find_qemu() -> str | None:
    """Returns the path of a usable emulator, if there is one."""
    chosen = os.environ.get("ARMATURE_QEMU_AARCH64")
    names = [chosen] if chosen else [PROGRAM, str(_prefix() / "bin" / PROGRAM), "qemu-aarch64"]
    return next(filter(_is_new_enough, filter(None, map(shutil.which, names))), None)


async def _install(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"{PROGRAM} >={'.'.join(map(str, OLDEST))},<11"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    # Guests are linked statically, so they need no sysroot.
    unused = ("sysroot_", "kernel-headers_", "tzdata")
    needed = [record for record in records if not record.name.normalized.startswith(unused)]
    await rattler.install(needed, target_prefix=prefix, show_progress=sys.stderr.isatty())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quiet", action="store_true", help="say nothing if it is already there")
    quiet = parser.parse_args().quiet
    if found := find_qemu():
        if not quiet:
            print(f"{found} is new enough; there is nothing to install")
        return

    print(f"==> Installing {PROGRAM} from conda-forge into {_prefix()}", flush=True)
    try:
        asyncio.run(_install(_prefix()))
    except Exception as error:
        sys.exit(f"error: cannot install {PROGRAM}: {error}")
    if not find_qemu():
        sys.exit("error: the emulator does not run, or ARMATURE_QEMU_AARCH64 names another")


if __name__ == "__main__":
    main()
