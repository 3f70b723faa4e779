// Defines the AAPCS64's SME support routines inside a module, for the
// functions whose ABI is LLVM's to write; older libgccs have none. They are
// assembly since they keep nearly every register, which no calling convention
// of the LLVM dialect does. All may change x16, x17 and the flags; the lazy
// save's two may also change x14 and x15.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SupportRoutines.h"

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;
using namespace armature::sme;

/// Moves the array vectors that the TPIDR2 block at `block` asks for.
static std::string transferZA(StringRef instruction, StringRef block) {
  return llvm::formatv(R"(
    ldp x16, x17, [{1}]
    lsr x14, x17, #16
    cbnz x14, 3f
    cbz x16, 2f
    mov w15, wzr
  1:cmp w15, w17
    b.hs 2f
    {0} za[w15, 0], [x16]
    addsvl x16, x16, #1
    add w15, w15, #1
    b 1b
  2:ret
  3:brk #1)",
                       instruction, block);
}

// An agnostic function's buffer starts with a TPIDR2 block, whose address is
// null if ZA was not active. ZT0 is at byte 16, and ZA at byte 80.
constexpr StringLiteral skipUnlessActive = R"(
    mrs x16, SVCR
    tbz x16, #1, 1f
    mrs x16, TPIDR2_EL0
    cbnz x16, 1f)";

static std::string getStateSize() {
  return ("mov x0, #16" + skipUnlessActive + R"(
    rdsvl x16, #1
    mov x0, #80
    madd x0, x16, x16, x0
  1:ret)")
      .str();
}

static std::string transferTable(StringRef instruction, const Target &target) {
  if (!target.has("sme2"))
    return "";
  return llvm::formatv("add x16, x0, #16\n{0} zt0, [x16]", instruction);
}

static std::string saveState(const Target &target) {
  return llvm::formatv(R"(
    str xzr, [x0]
    {0}
    {1}
    add x16, x0, #80
    rdsvl x17, #1
    stp x16, x17, [x0]
    msr TPIDR2_EL0, x0
  1:ret)",
                       skipUnlessActive, transferTable("str", target));
}

static std::string restoreState(const Target &target) {
  return llvm::formatv(R"(
    ldr x16, [x0]
    cbz x16, 3f
    smstart za
    mrs x17, TPIDR2_EL0
    cbnz x17, 2f
    mov x17, x15
    rdsvl x15, #1
    madd x16, x15, x15, x16
  1:addsvl x16, x16, #-1
    sub w15, w15, #1
    ldr za[w15, 0], [x16]
    cbnz w15, 1b
    mov x15, x17
  2:msr TPIDR2_EL0, xzr
    {0}
  3:ret)",
                       transferTable("ldr", target));
}

/// For a CPU whose only scalable vectors are the streaming ones.
constexpr StringLiteral getCurrentVG = R"(
    mrs x16, SVCR
    mov x0, xzr
    tbz x16, #0, 1f
    cntd x0
  1:ret)";

static LLVM::LLVMFuncOp defineRoutine(ImplicitLocOpBuilder &builder,
                                      StringRef name, StringRef assembly) {
  MLIRContext *context = builder.getContext();
  auto routine = LLVM::LLVMFuncOp::create(
      builder, name,
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(context), {}),
      LLVM::Linkage::Internal);
  routine.setNoInline(true);
  routine.setNoUnwind(true);
  addPassthrough(routine, builder.getStringAttr("naked"));

  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(routine.addEntryBlock(builder));
  LLVM::InlineAsmOp::create(
      builder, TypeRange(), ValueRange(), assembly, /*constraints=*/"",
      /*has_side_effects=*/true, /*is_align_stack=*/false,
      LLVM::TailCallKind::None, LLVM::AsmDialectAttr(), ArrayAttr());
  LLVM::UnreachableOp::create(builder);
  return routine;
}

/// Nothing calls the routines until code generation, so the optimiser must be
/// told to keep them.
static void keepAlive(ImplicitLocOpBuilder &builder, StringRef listName,
                      ArrayRef<LLVM::LLVMFuncOp> routines) {
  auto type = LLVM::LLVMArrayType::get(
      LLVM::LLVMPointerType::get(builder.getContext()), routines.size());
  auto list =
      LLVM::GlobalOp::create(builder, type, /*isConstant=*/false,
                             LLVM::Linkage::Appending, listName, Attribute());
  list.setSection("llvm.metadata");
  builder.createBlock(&list.getInitializerRegion());
  Value array = LLVM::PoisonOp::create(builder, type);
  for (auto [i, routine] : llvm::enumerate(routines))
    array = LLVM::InsertValueOp::create(
        builder, array, LLVM::AddressOfOp::create(builder, routine),
        ArrayRef<int64_t>(static_cast<int64_t>(i)));
  LLVM::ReturnOp::create(builder, array);
}

void sme::defineSupportRoutines(ModuleOp module, const Target &target,
                                SupportUse use) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  SmallVector<LLVM::LLVMFuncOp> routines;
  auto define = [&](StringRef name, StringRef assembly) {
    if (!module.lookupSymbol(name))
      routines.push_back(defineRoutine(builder, name, assembly));
  };

  if (use.lazySaves) {
    define("__arm_tpidr2_save",
           "mrs x14, TPIDR2_EL0\ncbz x14, 2f" + transferZA("str", "x14"));
    define("__arm_tpidr2_restore", transferZA("ldr", "x0"));
  }
  if (use.agnosticSaves) {
    define("__arm_sme_state_size", getStateSize());
    define("__arm_sme_save", saveState(target));
    define("__arm_sme_restore", restoreState(target));
  }
  if (use.unwinding && !target.has("sve"))
    define("__arm_get_current_vg", getCurrentVG);
  if (!routines.empty())
    keepAlive(builder,
              module.lookupSymbol("llvm.compiler.used") ? "llvm.used"
                                                        : "llvm.compiler.used",
              routines);
}
