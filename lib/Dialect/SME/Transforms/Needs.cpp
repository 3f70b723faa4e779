// What any op, ours or upstream's, needs of the CPU, of PSTATE and of its
// function's state.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/Transforms/Needs.h"

#include "IntrinsicNeeds.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/Regex.h"

using namespace armature;
using namespace armature::sme;

bool sme::hasScalableValues(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), dependsOnVectorLength) ||
         llvm::any_of(op->getResultTypes(), dependsOnVectorLength);
}

bool sme::hasScalableSignature(FunctionOpInterface function) {
  return dependsOnVectorLength(function.getFunctionType());
}

static bool isTileShaped(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getNumScalableDims() > 1;
}

static bool isOrderedReduction(Operation *op) {
  if (auto reduction = dyn_cast<vector::ReductionOp>(op))
    return reduction.getKind() == vector::CombiningKind::ADD &&
           isa<FloatType>(reduction.getType()) &&
           !bitEnumContainsAll(reduction.getFastmath(),
                               arith::FastMathFlags::reassoc);
  auto sum = dyn_cast<LLVM::vector_reduce_fadd>(op);
  return sum && !bitEnumContainsAll(sum.getFastmathFlags(),
                                    LLVM::FastmathFlags::reassoc);
}

static bool isNonStreamingVectorOp(Operation *op) {
  return isOrderedReduction(op) ||
         isa<vector::GatherOp, vector::ScatterOp, LLVM::masked_gather,
             LLVM::masked_scatter, LLVM::masked_compressstore,
             LLVM::masked_expandload>(op);
}

/// Only NEON writes an arrangement after a `v` register or a placeholder.
static bool usesNeon(LLVM::InlineAsmOp assembly) {
  static const llvm::Regex arrangement(
      R"((v[0-9]+|\$[0-9]+|\})\.[0-9]+[bhsdq])", llvm::Regex::IgnoreCase);
  return arrangement.match(assembly.getAsmString());
}

Need sme::getScalableNeed() {
  return {Requirement("sve,pstate-sm0|sme,pstate-sm1"), "for scalable vectors"};
}

SmallVector<Need, 2> sme::getNeeds(Operation *op) {
  if (auto hardware = dyn_cast<HardwareOpInterface>(op)) {
    if (std::optional<Variant> variant = hardware.getVariant())
      return {{variant->requirement}};
    return {};
  }

  SmallVector<Need, 2> needs;
  if (std::string name = getIntrinsicName(op); !name.empty())
    llvm::append_range(needs, getIntrinsicNeeds(name, op->getOperandTypes()));
  else if (op->getName().getDialectNamespace() == "arm_neon")
    needs.push_back({Requirement("neon,pstate-sm0")});
  for (Need &need : needs)
    need.mayBeRewritten = true;
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op);
      assembly && usesNeon(assembly))
    needs.push_back({Requirement("pstate-sm0"), "for its NEON instructions"});

  auto alloca = dyn_cast<LLVM::AllocaOp>(op);
  auto step = dyn_cast<LLVM::GEPOp>(op);
  if (hasScalableValues(op) || isa<vector::VectorScaleOp, LLVM::vscale>(op) ||
      (alloca && dependsOnVectorLength(alloca.getElemType())) ||
      (step && dependsOnVectorLength(step.getElemType()))) {
    needs.push_back(getScalableNeed());
    if (isNonStreamingVectorOp(op))
      needs.push_back({Requirement("sve,pstate-sm0"), "for scalable vectors",
                       /*mayBeRewritten=*/true});
    if (llvm::any_of(op->getResultTypes(), isTileShaped))
      needs.push_back({Requirement("sme,pstate-sm1,pstate-za1"),
                       "for vectors with two scalable dimensions"});
  }
  return needs;
}

bool sme::holds(StringRef condition, const Target &target, bool streaming,
                bool zaOn) {
  if (!target.has(condition))
    return false;
  if (condition == pstateSm0)
    return !streaming || target.has("sme-fa64");
  if (condition == pstateSm1)
    return streaming;
  return condition != pstateZa1 || zaOn;
}

bool sme::isMet(const Need &need, const Target &target, Mode mode, bool zaOn) {
  auto isMetWhen = [&](bool streaming) {
    return need.requirement.isMetBy([&](StringRef condition) {
      return holds(condition, target, streaming, zaOn);
    });
  };
  if (mode != Mode::Compatible)
    return isMetWhen(mode == Mode::Streaming);
  // A mode that the target rules out cannot occur.
  bool mayStream = target.has("sme") && target.has(pstateSm1);
  if (mayStream && !target.has(pstateSm0))
    return isMetWhen(true);
  return isMetWhen(false) && (!mayStream || isMetWhen(true));
}

bool sme::isLegalIn(Operation *op, const Target &target, Mode mode) {
  return llvm::all_of(getNeeds(op), [&](const Need &need) {
    return isMet(need, target, mode);
  });
}

bool sme::canRunHere(Operation *op) {
  std::optional<Target> target = findTarget(op);
  return !target || isLegalIn(op, *target, getMode(op));
}

std::string sme::getIntrinsicName(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return call.getIntrin().str();
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    if (StringRef callee = call.getCallee().value_or("");
        callee.starts_with("llvm."))
      return callee.str();

  StringRef name = op->getName().getStringRef();
  if (!name.consume_front("arm_"))
    return "";
  auto [unit, rest] = name.split('.');
  if (!rest.consume_front("intr."))
    return "";
  return ("llvm.aarch64." + unit + "." + rest).str();
}

bool sme::isAbiStep(Operation *op) {
  return op->hasTrait<AbiStep>() ||
         llvm::is_contained({"llvm.aarch64.sme.za.enable",
                             "llvm.aarch64.sme.za.disable",
                             "llvm.aarch64.sme.set.tpidr2"},
                            getIntrinsicName(op));
}

StorageUse sme::getStorageUse(Operation *op) {
  if (op->hasTrait<AbiStep>())
    return {};
  if (isa<ZeroTableOp, LoadTableOp, StoreTableOp, Luti2Op, Luti4Op>(op))
    return {/*za=*/false, /*zt0=*/true};
  if (llvm::any_of(op->getResultTypes(), [](Type type) {
        return isHandle(type) || isTileShaped(type);
      }))
    return {/*za=*/true};
  if (isa<HardwareOpInterface>(op))
    return {llvm::any_of(op->getOperandTypes(), isHandle)};
  return getIntrinsicStorageUse(getIntrinsicName(op));
}

StorageUse sme::getStorageUse(Region &region) {
  StorageUse all;
  walkOwnOps(region, [&](Operation *op) {
    StorageUse use = getStorageUse(op);
    all.za |= use.za;
    all.zt0 |= use.zt0;
  });
  return all;
}

FunctionState sme::getOwnState(Region &body, Mode interface) {
  StorageUse use = getStorageUse(body);
  FunctionState state;
  state.interface = interface;
  state.za = use.za ? Sharing::New : Sharing::None;
  state.zt0 = use.zt0 ? Sharing::New : Sharing::None;
  return state;
}

void sme::walkOwnOps(Region &region, function_ref<void(Operation *)> visit) {
  region.walk<WalkOrder::PreOrder>([&](Operation *op) {
    visit(op);
    return isa<StreamingOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
}

FunctionState sme::getCalleeState(CallOpInterface call,
                                  SymbolTableCollection &symbols) {
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols));
  return callee ? getFunctionState(callee) : FunctionState();
}
