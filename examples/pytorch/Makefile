# A PyTorch network linked into a C program. `make` needs torch and torch-mlir.
CPU = neoverse-v2
CC = aarch64-linux-gnu-gcc
PYTHON = python3

classify: main.c network.o network.h
	$(CC) -O2 -Wall -static main.c network.o -o $@

network.o network.h &: network.mlir
	armature compile $< --mcpu=$(CPU) -o network.o --header=network.h

network.mlir:
	$(PYTHON) export.py $@
