// Asks LLVM for what a platform's loader, unwinder and stack guard rely on.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace armature {
#define GEN_PASS_DEF_SETPLATFORMATTRIBUTESPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
/// One of LLVM's string attributes for a function.
struct Request {
  StringRef key;
  StringRef value;
  /// Whether the object's notes follow a module flag of the same name.
  bool isAlsoModuleFlag = false;
};
} // namespace

static SmallVector<Request> getRequests(const Target &target) {
  SmallVector<Request> requests;
  llvm::Triple triple = target.getTriple();
  // M-profile has a limit register in place of a guard page.
  if (triple.isAArch64())
    requests.push_back({"probe-stack", "inline-asm"});
  // On AArch64 these instructions do nothing where the CPU lacks them.
  if (triple.isAArch64() ? triple.isOSBinFormatELF() : target.has("pacbti"))
    requests.append({{"branch-target-enforcement", "", true},
                     {"sign-return-address", "non-leaf", true}});
  if (triple.isAArch64() && triple.isOSBinFormatELF())
    requests.push_back({"guarded-control-stack", "", true});
  if (triple.isArm64e())
    requests.append({{"ptrauth-returns", ""}, {"ptrauth-auth-traps", ""}});
  return requests;
}

static bool hasPassthrough(LLVM::LLVMFuncOp function, StringRef key) {
  ArrayAttr list = function.getPassthroughAttr();
  return list && llvm::any_of(list, [&](Attribute item) {
           if (auto pair = dyn_cast<ArrayAttr>(item); pair && !pair.empty())
             item = pair[0];
           auto name = dyn_cast<StringAttr>(item);
           return name && name == key;
         });
}

/// What the program says for itself stands.
static void setAttributes(LLVM::LLVMFuncOp function, const Target &target,
                          ArrayRef<Request> requests) {
  Builder b(function);
  for (const Request &request : requests)
    if (!hasPassthrough(function, request.key))
      sme::addPassthrough(function,
                          b.getStrArrayAttr({request.key, request.value}));
  // An M-profile table would make firmware link the unwinder.
  if (target.isMProfile())
    return;
  if (!function.getFramePointer())
    function.setFramePointerAttr(b.getAttr<LLVM::FramePointerKindAttr>(
        LLVM::framePointerKind::FramePointerKind::NonLeafNoReserve));
  // Mach-O's compact tables cannot describe a prologue's middle.
  if (!function.getUwtableKind())
    function.setUwtableKindAttr(b.getAttr<LLVM::UWTableKindAttr>(
        target.getTriple().isOSBinFormatMachO()
            ? LLVM::uwtable::UWTableKind::Sync
            : LLVM::uwtable::UWTableKind::Async));
}

static void addModuleFlags(ModuleOp module, ArrayRef<Request> requests) {
  DenseSet<StringRef> present;
  for (auto op : module.getOps<LLVM::ModuleFlagsOp>())
    for (auto flag : op.getFlags().getAsRange<LLVM::ModuleFlagAttr>())
      present.insert(flag.getKey());
  auto b = OpBuilder::atBlockEnd(module.getBody());
  SmallVector<Attribute> flags;
  // 2 tells LLVM's linker that each function also has the attribute.
  for (const Request &request : requests)
    if (request.isAlsoModuleFlag && !present.contains(request.key))
      flags.push_back(b.getAttr<LLVM::ModuleFlagAttr>(
          LLVM::ModFlagBehavior::Min, b.getStringAttr(request.key),
          b.getI32IntegerAttr(2)));
  if (!flags.empty())
    LLVM::ModuleFlagsOp::create(b, module.getLoc(), b.getArrayAttr(flags));
}

/// The LLVM dialect cannot spell a signed pointer to a function.
static WalkResult refuseFunctionPointers(Operation *op,
                                         SymbolTableCollection &symbols) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto address = dyn_cast<LLVM::AddressOfOp>(op);
  if ((call && isa<Value>(call.getCallableForCallee())) ||
      (address && address.getFunction(symbols)))
    return op->emitError("arm64e signs pointers to functions, which Armature "
                         "cannot; call the function by its name");
  return WalkResult::advance();
}

namespace {
struct SetPlatformAttributes
    : armature::impl::SetPlatformAttributesPassBase<SetPlatformAttributes> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return signalPassFailure();
    SymbolTableCollection symbols;
    auto refuse = [&](Operation *op) {
      return refuseFunctionPointers(op, symbols);
    };
    if (target->getTriple().isArm64e() && module.walk(refuse).wasInterrupted())
      return signalPassFailure();

    SmallVector<Request> requests = getRequests(*target);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (!function.isExternal() && !hasPassthrough(function, "naked"))
        setAttributes(function, *target, requests);
    addModuleFlags(module, requests);
  }
};
} // namespace
