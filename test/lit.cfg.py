# ruff: noqa: F821
import os
import runpy
import sys

import lit.formats

config.name = "Armature"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.armature_binary_dir, "test")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.armature_binary_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)

# A missing emulator fails the tests that need it. These say where to look for one.
for variable in ("ARMATURE_QEMU_AARCH64", "ARMATURE_QEMU_SYSTEM_ARM", "HOME", "XDG_DATA_HOME"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

qemu = runpy.run_path(os.path.join(config.armature_source_dir, "python/armature/fetch_qemu.py"))
config.substitutions += [
    ("%{qemu}", str(qemu["find_qemu"]() or "qemu-aarch64")),
    ("%python", config.python or sys.executable),
    ("%{source}", config.armature_source_dir),
    ("%{build}", config.armature_binary_dir),
    ("%{cmake}", config.cmake),
    ("%{mlir-include}", config.mlir_include_dir),
    ("%{cc}", config.c_compiler),
    ("%{cxx}", config.cxx_compiler),
]
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
if config.has_python_package:
    config.available_features.add("python-package")
    config.environment["PYTHONPATH"] = os.path.join(config.armature_binary_dir, "python")
