// mlir-opt with every upstream dialect and pass, and Armature's.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Pipeline/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  armature::registerEverything(registry);
  mlir::registerAllPasses();
  armature::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Armature's pass driver\n", registry));
}
