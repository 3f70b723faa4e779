// Armature's dialects and types, for C.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_C_DIALECTS_H
#define ARMATURE_C_DIALECTS_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Armature, armature);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(MVE, mve);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(SME, sme);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(SVE, sve);

/// Adds these dialects, every upstream one, and the translation to LLVM IR: all
/// that a compilation needs.
MLIR_CAPI_EXPORTED void
armatureRegisterEverything(MlirDialectRegistry registry);

/// `!sme.tile`. Returns a null type, after a diagnostic at `location`, if ZA
/// cannot hold such elements.
MLIR_CAPI_EXPORTED MlirType armatureSMETileTypeGetChecked(MlirLocation location,
                                                          MlirType element);
MLIR_CAPI_EXPORTED bool armatureTypeIsASMETile(MlirType type);
MLIR_CAPI_EXPORTED MlirType armatureSMETileTypeGetElementType(MlirType type);

/// `!sme.array`.
MLIR_CAPI_EXPORTED MlirType armatureSMEArrayTypeGet(MlirContext context);
MLIR_CAPI_EXPORTED bool armatureTypeIsASMEArray(MlirType type);

/// `!sve.count`.
MLIR_CAPI_EXPORTED MlirType armatureSVECountTypeGet(MlirContext context);
MLIR_CAPI_EXPORTED bool armatureTypeIsASVECount(MlirType type);

#ifdef __cplusplus
}
#endif

#endif // ARMATURE_C_DIALECTS_H
