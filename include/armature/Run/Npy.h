// NumPy's .npy file format.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_NPY_H
#define ARMATURE_RUN_NPY_H

#include "armature/Run/Array.h"

namespace armature::run {

/// Reads format versions 1 to 3, in either element order and either byte order.
llvm::Expected<Array> parseNpy(StringRef bytes);

void printNpy(raw_ostream &stream, const Array &array);

/// Converts between element types and NumPy's little-endian type strings, such
/// as "<f4". As in `ml_dtypes`, bf16 is "<V2".
std::string getNumPyType(const ElementType &element);
llvm::Expected<ElementType> parseNumPyType(StringRef type);

} // namespace armature::run

#endif // ARMATURE_RUN_NPY_H
