// Reads and rearranges constant tensors, whether dense or held as resources.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_CONSTANTS_H
#define ARMATURE_INPUT_CONSTANTS_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Value.h"

namespace armature {

/// The bytes that a dense or resource attribute stores; none for any other.
ArrayRef<char> getStoredBytes(Attribute attr);

/// The row-major bytes of a constant tensor whose elements are whole bytes.
/// There are none for a splat, or for a resource that was left out of its file.
std::optional<ArrayRef<char>> getConstantData(Value value);

/// The value of the constant global that the memref `buffer` views, or null.
ElementsAttr findViewedConstant(Value buffer, SymbolTable &symbols);

/// A constant tensor of either form as a dense attribute, or else null. A
/// resource is copied.
DenseElementsAttr getDenseConstant(Value value);

/// A tensor of `type` from the elements of `data`. It starts at element
/// `first`, and moves by `steps` elements along its dimensions.
DenseElementsAttr gatherConstant(RankedTensorType type, ArrayRef<char> data,
                                 int64_t first, ArrayRef<int64_t> steps);

/// The elements of `data`, a tensor of `type`, with dimension `permutation[i]`
/// as dimension `i`.
DenseElementsAttr transposeConstant(RankedTensorType type, ArrayRef<char> data,
                                    ArrayRef<int64_t> permutation);

/// Whether `codes`, which are not empty, are signed, if they all fit four bits.
std::optional<bool> findNibbleSign(ArrayRef<char> codes);

/// Puts neighbours along `dimension` in one byte, the first in its low half.
DenseElementsAttr pairNibbles(DenseElementsAttr codes, unsigned dimension);

/// The reverse, which gives codes from 0 to 15.
DenseElementsAttr unpairNibbles(DenseElementsAttr pairs, unsigned dimension,
                                bool highFirst);

} // namespace armature

#endif // ARMATURE_INPUT_CONSTANTS_H
