"""Converts between NumPy's arrays, other packages' tensors and the library's arrays."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import contextlib
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from . import _native

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)


def view(value: object) -> NDArray[Any]:
    """Returns an array that shares the memory of `value`."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value)
    # DLPack may not say that a tensor is immutable, as JAX's are, where its NumPy view does.
    with contextlib.suppress(TypeError, RuntimeError):
        if hasattr(value, "__array__") and not (own := np.asarray(value)).flags.writeable:
            return own
    imported = _native.view_as_numpy(value) if hasattr(value, "__dlpack__") else None
    if imported is None:
        raise TypeError(
            f"expected a NumPy array or a DLPack tensor on the CPU, not {type(value).__name__}"
        )
    array = np.asarray(imported[0])
    return array.view(BFLOAT16) if imported[1] else array


def encode(array: NDArray[Any]) -> tuple[str, Sequence[int], bytes]:
    """Returns an array's type, shape and little-endian, row-major bytes."""
    if array.dtype.byteorder == ">":
        array = array.astype(array.dtype.newbyteorder("<"))
    # Other types that NumPy itself lacks must not pass for bf16.
    foreign = array.dtype.kind == "V" and array.dtype != BFLOAT16
    return array.dtype.name if foreign else array.dtype.str, array.shape, array.tobytes()


def decode(array: _native.Array) -> NDArray[Any]:
    dtype = BFLOAT16 if array.dtype == BFLOAT16.str else np.dtype(array.dtype)
    return np.frombuffer(array.data, dtype).reshape(array.shape)


def find_overlaps(arrays: dict[int, NDArray[Any]]) -> list[tuple[int, int, int]]:
    """Returns (argument, group, byte offset) for each array that shares memory with another.

    Only contiguous arrays and identical views can keep their overlap in the guest.
    """
    groups: dict[int, set[int]] = {}
    for (i, left), (j, right) in combinations(arrays.items(), 2):
        same = left.__array_interface__ == right.__array_interface__
        dense = left.flags.c_contiguous and right.flags.c_contiguous
        if (same or dense) and np.may_share_memory(left, right):
            merged = groups.get(i, {i}) | groups.get(j, {j})
            groups.update(dict.fromkeys(merged, merged))
    start = {i: arrays[i].ctypes.data for i in groups}
    return [(i, min(g), start[i] - min(start[j] for j in g)) for i, g in groups.items()]


def to_attribute_text(value: object, shaped: _native.Type) -> str:
    """Spells an array as a dense attribute of the given type."""
    array, wanted = view(value), _native.ShapedType(shaped)
    element = str(wanted.element_type)
    names = {"index": "int64", "i1": "bool", "bf16": "bfloat16"}
    kinds = {"f": "float", "i": "int", "si": "int", "ui": "uint"}
    kind = element.rstrip("0123456789")
    name = names.get(element, kinds.get(kind, kind) + element[len(kind) :])
    if array.dtype.name != name or list(array.shape) != wanted.shape:
        raise TypeError(f"an array of {array.shape} {array.dtype} does not fit {shaped}")
    if not array.size:
        return f"dense<> : {shaped}"
    if element == "i1":
        return f"dense<{str(array.tolist()).lower()}> : {shaped}"
    return f'dense<"0x{encode(array)[2].hex()}"> : {shaped}'


def update(
    arrays: dict[int, NDArray[Any]], outcome: Sequence[_native.Array], shared: set[int]
) -> None:
    """Writes back the arrays that a call changed: all of them, or none."""
    after = {i: decode(outcome[i]).astype(array.dtype, copy=False) for i, array in arrays.items()}
    changed = [i for i, array in arrays.items() if array.tobytes() != after[i].tobytes()]
    for i in changed:
        if not arrays[i].flags.writeable:
            raise ValueError(f"the entry writes to argument {i}, which is read-only")
        for j, other in arrays.items():
            if j != i and not {i, j} <= shared and np.shares_memory(arrays[i], other):
                raise ValueError(
                    f"the entry writes to argument {i}, which overlaps argument {j}; "
                    "arguments that overlap must be contiguous, or the same view"
                )
    for i in changed:
        arrays[i][...] = after[i]
