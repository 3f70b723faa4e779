// Exercises the parts of the C API that the example leaves out.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -Iinclude -isystem /usr/lib/llvm-22/include

#include "armature-c/Compile.h"
#include "armature-c/Dialects.h"
#include "mlir-c/BuiltinTypes.h"

#include <stdio.h>

#define TEXT mlirStringRefCreateFromCString

static void print(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stderr);
}

static void testTypes(void) {
  MlirContext context = mlirContextCreate();
  MlirDialectHandle sme = mlirGetDialectHandle__sme__();
  mlirDialectHandleLoadDialect(sme, context);
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__mve__(), context);
  // CHECK: registered: 1 1
  fprintf(stderr, "registered: %d %d\n",
          mlirContextIsRegisteredOperation(context, TEXT("sme.mopa")),
          mlirContextIsRegisteredOperation(context, TEXT("mve.loop")));

  MlirLocation here = mlirLocationFileLineColGet(context, TEXT("here"), 1, 2);
  MlirType tile = armatureSMETileTypeGetChecked(here, mlirF32TypeGet(context));
  MlirType array = armatureSMEArrayTypeGet(context);
  MlirType count = armatureSVECountTypeGet(context);
  // CHECK-NEXT: !sme.tile<f32>
  // CHECK-NEXT: f32
  // CHECK-NEXT: !sme.array
  // CHECK-NEXT: !sve.count
  // CHECK-NEXT: kinds: 1 0 1 1
  mlirTypeDump(tile);
  mlirTypeDump(armatureSMETileTypeGetElementType(tile));
  mlirTypeDump(array);
  mlirTypeDump(count);
  fprintf(stderr, "kinds: %d %d %d %d\n", armatureTypeIsASMETile(tile),
          armatureTypeIsASMETile(array), armatureTypeIsASMEArray(array),
          armatureTypeIsASVECount(count));

  // CHECK-NEXT: "here":1:2{{.*}}error:
  // CHECK-NEXT: null: 1
  tile = armatureSMETileTypeGetChecked(here, mlirIndexTypeGet(context));
  fprintf(stderr, "null: %d\n", mlirTypeIsNull(tile));
  mlirContextDestroy(context);
}

static void testParsing(void) {
  MlirContext context = mlirContextCreate();
  // CHECK-NEXT: "bad":1:31{{.*}}error: a dense array cannot hold 'index'
  // CHECK-NEXT: error: cannot open input file 'absent.mlir'
  // CHECK-NEXT: null: 1 1
  MlirModule bad = armatureParseSource(
      context, TEXT("module attributes {a.b = array<index: 1>} {}"),
      TEXT("bad"));
  MlirModule absent = armatureParseFile(context, TEXT("absent.mlir"));
  fprintf(stderr, "null: %d %d\n", mlirModuleIsNull(bad),
          mlirModuleIsNull(absent));
  mlirContextDestroy(context);
}

static void testPipelines(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  armatureRegisterEverything(registry);
  armatureRegisterAllPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  MlirModule module = mlirModuleCreateParse(
      context, TEXT("func.func @add(%a: f32, %b: f32) -> f32 {"
                    "  %c = arith.addf %a, %b : f32 return %c : f32 }"
                    "!t = tensor<?xf32>"
                    "func.func @copy(%a: !t, %b: !t) -> !t {"
                    "  return %b : !t }"));

  // CHECK-NEXT: error: {{.*}}cortex-m55
  // CHECK-NEXT: targets: 0 1
  ArmatureOptions wrong = {.cpu = TEXT("cortex-m555")};
  ArmatureOptions options = {.cpu = TEXT("cortex-m55"),
                             .prefix = TEXT("my_"),
                             .state = TEXT("0:0"),
                             .sizes = TEXT("3"),
                             .optimizeMemory = true};
  int refused = armatureSetTarget(module, &wrong).value;
  fprintf(stderr, "targets: %d %d\n", refused,
          armatureSetTarget(module, &options).value);

  // CHECK-NEXT: error: {{.*}}exclude each other
  ArmatureOptions both = {.cpu = options.cpu, .strictFp = true, .fastFp = true};
  armatureSetTarget(module, &both);

  // CHECK-NEXT: passes: 1 0 1
  MlirPassManager manager = mlirPassManagerCreate(context);
  MlirOpPassManager passes = mlirPassManagerGetAsOpPassManager(manager);
  int added = armatureAddStage(passes, TEXT("input")).value;
  int parsed =
      mlirOpPassManagerAddPipeline(passes, TEXT("cse,armature-plan"), print, 0)
          .value;
  fprintf(stderr, "passes: %d %d %d\n", added,
          armatureAddStage(passes, TEXT("none")).value, parsed);
  armatureAddPipeline(passes);

  // CHECK: vadd.f32 s0, s0, s1
  // CHECK: my_copy:
  // CHECK: fadd {{.*}}float
  // CHECK: MY_COPY_INPUT1_OFFSET 0
  // CHECK: MY_COPY_INPUT1_SHAPE {3}
  // CHECK: output0 is written over input0
  mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module));
  armatureEmit(module, ArmatureOutputAssembly, print, 0);
  armatureEmit(module, ArmatureOutputLLVMIR, print, 0);
  armatureEmit(module, ArmatureOutputHeader, print, 0);

  mlirPassManagerDestroy(manager);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
}

int main(void) {
  testTypes();
  testParsing();
  testPipelines();
  return 0;
}
