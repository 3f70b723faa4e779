"""Prints a step that appends a row to each of many layers of a cache, and then reads one."""

LAYERS, ROW = 30, "tensor<4xi32>"
CACHE = f"tensor<{LAYERS}x8x4xi32>"
print(f"func.func @main(%c0: {CACHE}, %x: {ROW}, %at: index) -> ({CACHE}, {ROW}) {{")
for i in range(LAYERS):
    place = f"[{i}, %at, 0] [1, 1, 4] [1, 1, 1]"
    print(f"%c{i + 1} = tensor.insert_slice %x into %c{i}{place} : {ROW} into {CACHE}")
print(f"%y = tensor.extract_slice %c{LAYERS}[5, 3, 0] [1, 1, 4] [1, 1, 1] : {CACHE} to {ROW}")
print(f"return %c{LAYERS}, %y : {CACHE}, {ROW}\n}}")
