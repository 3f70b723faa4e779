# Checks real models against their own frameworks and the scalar reference.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: check.py FOLDER [NAME...]. Exported models are kept in FOLDER."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
AARCH64 = ["apple-m4", "neoverse-v2"]
# The CPUs, and how far a result may be from the framework's.
MODELS = {
    "kws": (["cortex-m55", *AARCH64], 0),
    "resnet8": (["cortex-m55", *AARCH64], 0),
    "attention": (AARCH64, 1e-4),
    "resnet18": (AARCH64, 1e-3),
    "minilm": (AARCH64, 1e-3),
}


def check_model(name, folder):
    if not (folder / "expected.npy").exists():
        subprocess.run([sys.executable, HERE / "export.py", name, folder], check=True)
    cpus, tolerance = MODELS[name]
    inputs = [f"--input={path}" for path in sorted(folder.glob("input*.npy"))]
    for cpu in cpus:
        output = folder / cpu
        command = ["armature", "run", folder / "model.mlir", f"--mcpu={cpu}", *inputs]
        subprocess.run([*command, "--check", f"--output={output}"], check=True)
        (result,) = output.glob("*result0.npy")
        error = np.abs(np.load(result).astype(float) - np.load(folder / "expected.npy")).max()
        print(f"{name} on {cpu}: at most {error:.2g} from its framework", flush=True)
        assert error <= tolerance


def check_example(folder):
    """The PyTorch example still exports the network that the ordinary tests compile."""
    shutil.copytree(ROOT / "examples/pytorch", folder, dirs_exist_ok=True)
    subprocess.run(["make", "-B", f"PYTHON={sys.executable}"], cwd=folder, check=True)
    kept = HERE.parent / "Integration/Models/Inputs/network.mlir"
    assert (folder / "network.mlir").read_text() == kept.read_text()


def check_llm(folder):
    """The C program says what PyTorch does with the same quantised weights."""
    shutil.copytree(ROOT / "examples/llm", folder, dirs_exist_ok=True)
    sys.path.insert(0, str(folder))
    import torch
    import transformers
    from export import NAME, Decoder
    from prompt import encode

    prompt, count = encode("What is the capital of France?"), 6
    decoder, text = Decoder(), list(prompt)
    cache, done = decoder.make_cache(), 0
    for _ in range(count):
        cache, logits = decoder(torch.tensor(text[done:]), torch.tensor(done), cache)
        done = len(text)
        text.append(int(logits[-1].argmax()))
    expected = transformers.AutoTokenizer.from_pretrained(NAME).decode(text[len(prompt) :])
    qemu = runpy.run_path(str(ROOT / "python/armature/fetch_qemu.py"))["find_qemu"]()
    for cpu in AARCH64:
        (folder / "model.o").unlink(missing_ok=True)
        subprocess.run(["make", f"PYTHON={sys.executable}", f"CPU={cpu}"], cwd=folder, check=True)
        command = [qemu, "-cpu", "max,sme-default-vector-length=64", folder / "generate"]
        said = subprocess.check_output([*command, *map(str, [count, *prompt])], text=True)
        print(f"llm on {cpu}: {said!r}", flush=True)
        assert said == expected + "\n", expected


CHECKS = {"example": check_example, "llm": check_llm}
for name in sys.argv[2:] or [*MODELS, *CHECKS]:
    folder = Path(sys.argv[1]) / name
    if name in CHECKS:
        CHECKS[name](folder)
    else:
        check_model(name, folder)
