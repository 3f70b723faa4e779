# Exports SmolLM2 with 4-bit weights, as two entries that share them.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: export.py MODEL.mlir VOCABULARY.h"""

import sys
from pathlib import Path
from typing import Any

import torch
import torchao.quantization as ao
import transformers
from torch import Tensor, nn
from torch._functorch._aot_autograd.subclass_parametrization import (
    unwrap_tensor_subclass_parameters,
)
from torch_mlir import fx, ir
from torch_mlir.dialects import torch as torch_dialect
from torch_mlir.extras.fx_importer import FxImporter
from transformers.convert_slow_tokenizer import bytes_to_unicode
from transformers.models.llama.modeling_llama import rotate_half

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
# The positions that the cache holds, and the tokens that one prefill takes.
CONTEXT, CHUNK = 1024, 32


class Decoder(nn.Module):
    """Runs consecutive tokens from position `start` on, and adds them to the cache."""

    def __init__(self) -> None:
        super().__init__()
        model: Any = transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
        body, config = model.model, model.config
        self.embedding, self.layers, self.norm = body.embed_tokens, body.layers, body.norm
        self.head, self.width = model.lm_head, config.head_dim
        angles = body.rotary_emb(torch.zeros(1), torch.arange(CONTEXT)[None])
        self.angles = nn.Buffer(torch.stack([each[0] for each in angles], 1))
        self.cache_shape = (2 * len(self.layers), config.num_key_value_heads, CONTEXT, self.width)
        self.gives_logits = True

        # The embedding is tied to the head, so the same recipe gives both the same codes.
        # So small a model needs the better scales that HQQ searches for.
        recipe = torch.int4, ao.PerGroup(32)
        search = {"intx_choose_qparams_algorithm": "hqq_scale_only"}
        table = ao.IntxWeightOnlyConfig(*recipe, **search)
        ao.quantize_(self, table, lambda module, _: module is self.embedding)
        ao.quantize_(self, ao.Int8DynamicActivationIntxWeightConfig(*recipe, **search))
        self.eval().requires_grad_(False)

    def make_cache(self) -> Tensor:
        return torch.zeros(self.cache_shape, dtype=torch.float16)

    def forward(self, tokens: Tensor, start: Tensor, cache: Tensor) -> tuple[Tensor, ...]:
        count, first = len(tokens), start.item()
        end = first + count
        torch._check(first >= 0)
        torch._check(end <= CONTEXT)
        positions = start + torch.arange(count)
        cos, sin = self.angles.index_select(0, positions).unbind(1)
        hidden = torch.arange(end) > positions[:, None]
        x, cache = self.embedding(tokens), cache.clone()
        for number, layer in enumerate(self.layers):
            attention, normed = layer.self_attn, layer.input_layernorm(x)
            query, key, value = (
                project(normed).unflatten(1, (-1, self.width)).transpose(0, 1)
                for project in (attention.q_proj, attention.k_proj, attention.v_proj)
            )
            query, key = (each * cos + rotate_half(each) * sin for each in (query, key))
            cache[2 * number, :, first:end] = key.half()
            cache[2 * number + 1, :, first:end] = value.half()
            keys, values = (cache[2 * number + i, :, :end].float() for i in (0, 1))

            # The query heads that share a head of the cache are rows of one product.
            shared = len(keys), len(query) // len(keys) * count
            scores = query.reshape(*shared, self.width) @ keys.mT * attention.scaling
            scores = scores.view(len(query), count, end).masked_fill(hidden, -torch.inf)
            mixed = scores.softmax(-1).view(*shared, end) @ values
            x = x + attention.o_proj(mixed.view(query.shape).transpose(0, 1).flatten(1))
            x = x + layer.mlp(layer.post_attention_layernorm(x))
        return (cache, self.head(self.norm(x))) if self.gives_logits else (cache,)


def write_model(decoder: Decoder, path: Path) -> None:
    context = ir.Context()
    torch_dialect.register_dialect(context)
    importer = FxImporter(context=context)
    unwrap_tensor_subclass_parameters(decoder)
    for name, count, form in ("prefill", CHUNK, "raw"), ("decode", 1, "linalg-on-tensors"):
        decoder.gives_logits = name == "decode"
        inputs = torch.zeros(count, dtype=torch.int64), torch.tensor(0), decoder.make_cache()
        program = torch.export.export(decoder, inputs).run_decompositions()
        module = fx.export_and_import(
            program, fx_importer=importer, func_name=name, output_type=form
        )
    with path.open("wb") as file:
        module.operation.print(file=file, binary=True, enable_debug_info=True)


def write_vocabulary(path: Path) -> None:
    """Each token's bytes, as a string of C."""
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(NAME)
    byte_of = {letter: byte for byte, letter in bytes_to_unicode().items()}
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    spelled = ("".join(f"\\{byte_of[letter]:03o}" for letter in token) for token in tokens)
    path.write_text(
        f"enum {{ Context = {CONTEXT}, EndOfText = {tokenizer.eos_token_id} }};\n"
        "static const char *const vocabulary[] = {\n"
        + "".join(f'"{token}",\n' for token in spelled)
        + "};\n"
    )


if __name__ == "__main__":
    write_model(Decoder(), Path(sys.argv[1]))
    write_vocabulary(Path(sys.argv[2]))
