# Exports a model with its own front end, beside an input and the framework's results for it.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: export.py MODEL FOLDER. Writes model.mlir, inputN.npy and expected.npy."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

RANDOM = np.random.default_rng(0)


def tool(name):
    return Path(sys.executable).with_name(name)


def from_torch(module, inputs, **options):
    import torch
    from torch_mlir import fx

    tensors = [torch.from_numpy(array) for array in inputs]
    with torch.no_grad():
        expected = module.eval()(*tensors).numpy()
    exported = fx.export_and_import(module, *tensors, output_type="linalg-on-tensors", **options)
    return exported.operation.get_asm(enable_debug_info=True), inputs, expected


def resnet18():
    import timm

    image = RANDOM.standard_normal((1, 3, 224, 224), dtype=np.float32)
    return from_torch(timm.create_model("resnet18.a1_in1k", pretrained=True), [image])


def minilm():
    import torch
    import transformers

    class Embedder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.encoder = transformers.AutoModel.from_pretrained(
                "sentence-transformers/all-MiniLM-L6-v2"
            )
            # torch-mlir finds only the buffers that a state dict holds.
            for name, buffer in list(self.encoder.embeddings.named_buffers()):
                self.encoder.embeddings.register_buffer(name, buffer.contiguous(), persistent=True)

        def forward(self, ids, mask):
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            weights = mask.unsqueeze(-1).float()
            return torch.nn.functional.normalize((states * weights).sum(1) / weights.sum(1), dim=1)

    ids = RANDOM.integers(1000, 20000, (1, 19))
    mask = (np.arange(19) < 16).astype(np.int64)[None]
    length = {1: torch.export.Dim("length", min=2, max=512)}
    return from_torch(Embedder(), [ids, mask], dynamic_shapes={"ids": length, "mask": length})


def attention():
    import jax
    import jax.numpy as jnp

    def block(x, wq, wk, wv, wo):
        q, k, v = ((x @ w).reshape(32, 4, 16) for w in (wq, wk, wv))
        scores = jnp.einsum("shd,thd->hst", q, k) / 4
        causal = jnp.where(jnp.tril(jnp.ones((32, 32), bool)), scores, -jnp.inf)
        mixed = jnp.einsum("hst,thd->shd", jax.nn.softmax(causal), v)
        y = x + mixed.reshape(32, 64) @ wo
        return (y - y.mean(-1, keepdims=True)) * jax.lax.rsqrt(y.var(-1, keepdims=True) + 1e-5)

    inputs = [
        RANDOM.standard_normal(shape, dtype=np.float32) / 4 for shape in [(32, 64), *[(64, 64)] * 4]
    ]
    convert = [tool("iree-opt"), "--iree-stablehlo-input-transformation-pipeline"]
    stablehlo = jax.jit(block).lower(*inputs).as_text()
    linalg = subprocess.run(
        convert, input=stablehlo, text=True, stdout=subprocess.PIPE, check=True
    ).stdout
    return linalg, inputs, np.asarray(block(*inputs))


def run_tosa_reference(text, sample, folder):
    """The reference model takes only static shapes, and has a newer MLIR's syntax."""
    static = text.replace("<?x", "<1x").replace("dense<[-1,", "dense<[1,")
    generic = ["armature-opt", "--mlir-print-op-generic", "-o", folder / "static.mlir"]
    subprocess.run(generic, input=static, text=True, check=True)
    np.save(folder / "sample.npy", sample)
    serialize = [
        "--tosa-attach-target=profiles=pro_int extensions=doubleround,int16",
        "--tosa-serialize=tosa-flatbuffer-filename=model.tosa",
    ]
    subprocess.run(
        [tool("tosa-opt"), "static.mlir", *serialize, "-o", os.devnull], cwd=folder, check=True
    )
    description = {
        "tosa_file": "model.tosa",
        "ifm_name": ["TosaInput_0"],
        "ifm_file": ["sample.npy"],
        "ofm_name": ["TosaOutput_0"],
        "ofm_file": ["reference.npy"],
    }
    (folder / "test.json").write_text(json.dumps(description))
    subprocess.run([tool("tosa_reference_model"), "--test_desc=test.json"], cwd=folder, check=True)
    return np.load(folder / "reference.npy").astype(np.int8)


def from_litert(name, folder):
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    path = Path(os.environ.get("ARMATURE_TFLITE_MODELS", ".")).resolve() / name
    if not path.exists():
        sys.exit(f"set ARMATURE_TFLITE_MODELS to a folder that holds {name}, from MLPerf Tiny")
    subprocess.run(
        [tool("tosa-converter-for-tflite"), path, "--text", "-o", folder / "model.mlir"], check=True
    )
    text = (folder / "model.mlir").read_text()

    # LiteRT's default kernels requantise in floats, and so round otherwise.
    interpreter = Interpreter(str(path), experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    zero = source["quantization"][1]
    samples = [
        np.clip(RANDOM.normal(zero, spread, source["shape"]), -128, 127).astype(np.int8)
        for spread in (3, 10, 30, 100)
    ]
    expected = np.concatenate([run_tosa_reference(text, sample, folder) for sample in samples])
    for sample, scores in zip(samples, expected, strict=True):
        interpreter.set_tensor(source["index"], sample)
        interpreter.invoke()
        theirs = interpreter.get_tensor(result["index"])
        assert theirs.argmax() == scores.argmax(), (theirs, scores)
    return text, [np.concatenate(samples)], expected


if __name__ == "__main__":
    folder = Path(sys.argv[2]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    text, inputs, expected = {
        "kws": lambda: from_litert("kws_ref_model.tflite", folder),
        "resnet8": lambda: from_litert("pretrainedResnet_quant.tflite", folder),
        "resnet18": resnet18,
        "minilm": minilm,
        "attention": attention,
    }[sys.argv[1]]()
    (folder / "model.mlir").write_text(text)
    np.save(folder / "expected.npy", expected)
    for number, array in enumerate(inputs):
        np.save(folder / f"input{number}.npy", array)
