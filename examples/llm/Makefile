# A language model linked into a C program. `make` needs torch, torchao, torch-mlir and transformers.
CPU = apple-m4
CC = aarch64-linux-gnu-gcc
PYTHON = python3

generate: main.c model.o model.h vocabulary.h
	$(CC) -O2 -Wall -static main.c model.o -o $@

# In both entries, result 0 is the cache that argument 2 was.
model.o model.h &: model.mlir
	armature compile $< --mcpu=$(CPU) --state=2:0 -o model.o --header=model.h

model.mlir vocabulary.h &:
	$(PYTHON) export.py model.mlir vocabulary.h
