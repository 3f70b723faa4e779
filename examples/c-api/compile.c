// Compiles an MLIR file to an object and a header, through the C API.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature-c/Compile.h"
#include "armature-c/Dialects.h"

#include <stdio.h>

static void append(MlirStringRef bytes, void *file) {
  fwrite(bytes.data, 1, bytes.length, file);
}

static bool save(MlirModule module, ArmatureOutputKind kind, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file) {
    perror(path);
    return false;
  }
  MlirLogicalResult result = armatureEmit(module, kind, append, file);
  return fclose(file) == 0 && mlirLogicalResultIsSuccess(result);
}

int main(int argc, char **argv) {
  if (argc != 5) {
    fprintf(stderr, "usage: %s INPUT CPU OBJECT HEADER\n", argv[0]);
    return 2;
  }

  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  armatureRegisterEverything(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  MlirModule module =
      armatureParseFile(context, mlirStringRefCreateFromCString(argv[1]));

  ArmatureOptions options = {.cpu = mlirStringRefCreateFromCString(argv[2])};
  bool ok = !mlirModuleIsNull(module) &&
            mlirLogicalResultIsSuccess(armatureLower(module, &options)) &&
            save(module, ArmatureOutputObject, argv[3]) &&
            save(module, ArmatureOutputHeader, argv[4]);

  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
  return !ok;
}
