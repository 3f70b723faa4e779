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
    """The C program picks tokens that PyTorch finds likeliest with the same quantised weights."""
    shutil.copytree(ROOT / "examples/llm", folder, dirs_exist_ok=True)
    sys.path.insert(0, str(folder))
    import torch
    import transformers
    from export import NAME, Decoder
    from prompt import encode

    prompt, count = encode("What is the capital of France?"), 7
    decoder, tokenizer = Decoder(), transformers.AutoTokenizer.from_pretrained(NAME)
    qemu = runpy.run_path(str(ROOT / "python/armature/fetch_qemu.py"))["find_qemu"]()
    for cpu in AARCH64:
        (folder / "model.o").unlink(missing_ok=True)
        subprocess.run(["make", f"PYTHON={sys.executable}", f"CPU={cpu}"], cwd=folder, check=True)
        command = [qemu, "-cpu", "max,sme-default-vector-length=64", folder / "generate"]
        said = subprocess.check_output([*command, *map(str, [count, *prompt])], text=True)
        tokens = tokenizer.encode(said.removesuffix("\n"))
        text = torch.tensor(prompt + tokens[:-1])
        logits = decoder(text, torch.tensor(0), decoder.make_cache())[1][-len(tokens) :]
        behind = (logits.amax(1) - logits[range(len(tokens)), tokens]).max()
        print(f"llm on {cpu}: {said!r}, at most {behind:.2g} behind PyTorch's choice", flush=True)
        # Roundings of activations flip: a last bit changed in each of PyTorch's own products
        # moves a logit by up to 4.
        assert "Paris" in said
        assert behind < 4


CHECKS = {"example": check_example, "llm": check_llm}
for name in sys.argv[2:] or [*MODELS, *CHECKS]:
    folder = Path(sys.argv[1]) / name
    if name in CHECKS:
        CHECKS[name](folder)
    else:
        check_model(name, folder)
