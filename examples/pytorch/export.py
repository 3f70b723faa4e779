# Exports a small PyTorch network as linalg.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: export.py OUTPUT. It also prints PyTorch's logits for the image that main.c makes."""

import sys
from pathlib import Path

import torch
from torch import nn
from torch_mlir import fx


def main() -> None:
    torch.manual_seed(0)
    norm = nn.BatchNorm2d(4)
    nn.init.uniform_(norm.weight, 0.5, 2)
    nn.init.uniform_(norm.bias, -0.5, 0.5)
    network = nn.Sequential(
        nn.Conv2d(3, 4, 3, padding=1),
        norm,
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(4 * 4 * 4, 3),
    ).eval()
    image = (torch.arange(3 * 8 * 8) % 17 / 8 - 1).reshape(1, 3, 8, 8)

    module = fx.export_and_import(network, image, output_type="linalg-on-tensors")
    Path(sys.argv[1]).write_text(str(module))
    print("logits:", *(f"{logit:.3f}" for logit in network(image)[0].tolist()))


if __name__ == "__main__":
    main()
