// Compiles an MLIR file to an object and a header, through the C API.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature-c/Compile.h"
#include "armature-c/Dialects.h"

#include <stdio.h>

struct Output {
  const char *path;
  bool isWritten;
};

// This runs only if compiling succeeds, so a failure leaves an old file alone.
static void writeFile(MlirStringRef bytes, void *data) {
  struct Output *output = data;
  FILE *file = fopen(output->path, "wb");
  if (file) {
    size_t written = fwrite(bytes.data, 1, bytes.length, file);
    output->isWritten = fclose(file) == 0 && written == bytes.length;
  }
  if (!output->isWritten)
    perror(output->path);
}

static bool save(MlirModule module, ArmatureOutputKind kind, const char *path) {
  struct Output output = {path, false};
  return mlirLogicalResultIsSuccess(
             armatureEmit(module, kind, writeFile, &output)) &&
         output.isWritten;
}

int main(int argc, char **argv) {
  if (argc != 5) {
    fprintf(stderr, "usage: %s INPUT CPU OBJECT HEADER\n", argv[0]);
    return 2;
  }

  armatureRecoverFromFatalErrors();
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
