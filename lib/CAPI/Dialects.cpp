// The C API for dialects and types.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature-c/Dialects.h"

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SME/IR/SMETypes.h"
#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "armature/Pipeline/Registration.h"
#include "mlir/CAPI/Registration.h"

using namespace armature;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Armature, armature, ArmatureDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(MVE, mve, mve::MVEDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(SME, sme, sme::SMEDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(SVE, sve, sve::SVEDialect)

void armatureRegisterEverything(MlirDialectRegistry registry) {
  registerEverything(*unwrap(registry));
}

MlirType armatureSMETileTypeGetChecked(MlirLocation location,
                                       MlirType element) {
  MLIRContext *context = unwrap(location).getContext();
  context->loadDialect<sme::SMEDialect>();
  return wrap(sme::TileType::getChecked(
      [&] { return emitError(unwrap(location)); }, context, unwrap(element)));
}

bool armatureTypeIsASMETile(MlirType type) {
  return isa<sme::TileType>(unwrap(type));
}

MlirType armatureSMETileTypeGetElementType(MlirType type) {
  return wrap(cast<sme::TileType>(unwrap(type)).getElementType());
}

MlirType armatureSMEArrayTypeGet(MlirContext context) {
  unwrap(context)->loadDialect<sme::SMEDialect>();
  return wrap(sme::ArrayType::get(unwrap(context)));
}

bool armatureTypeIsASMEArray(MlirType type) {
  return isa<sme::ArrayType>(unwrap(type));
}

MlirType armatureSVECountTypeGet(MlirContext context) {
  unwrap(context)->loadDialect<sve::SVEDialect>();
  return wrap(sve::CountType::get(unwrap(context)));
}

bool armatureTypeIsASVECount(MlirType type) {
  return isa<sve::CountType>(unwrap(type));
}
