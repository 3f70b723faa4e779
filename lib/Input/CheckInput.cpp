// Refuses, before any work is done, a program that is past a limit or that no
// stage could compile.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CheckLimits.h"
#include "HoistAssertions.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/ElementBytes.h"
#include "armature/Input/AttributeNames.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Input/Limits.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/MathExtras.h"

namespace armature {
#define GEN_PASS_DEF_CHECKINPUTPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// The elements of the static dimensions, or the largest number on overflow.
static uint64_t countElements(ShapedType type) {
  uint64_t count = 1;
  for (int64_t size : type.getShape())
    count = llvm::SaturatingMultiply<uint64_t>(
        count, ShapedType::isDynamic(size) ? 1 : size);
  return count;
}

/// Whether `op` declares something, as opposed to being code that runs.
static bool belongsInModule(Operation *op) {
  return op->hasAttr(SymbolTable::getSymbolAttrName()) ||
         isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp, LLVM::LinkerOptionsOp,
             LLVM::ModuleFlagsOp>(op);
}

/// Stops once past the limit. `weigh` gives the terms that a dimension, a
/// symbol or a number stands for.
static uint64_t countTerms(ArrayRef<AffineExpr> expressions,
                           function_ref<uint64_t(AffineExpr)> weigh) {
  uint64_t terms = 0;
  // Each expression, and how many copies of it simplifying would make.
  SmallVector<std::pair<AffineExpr, uint64_t>> pending;
  for (AffineExpr expression : expressions)
    pending.emplace_back(expression, 1);
  while (!pending.empty() && terms <= limits::maxAffineTerms) {
    auto [expression, copies] = pending.pop_back_val();
    auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
    if (!binary) {
      terms += copies * weigh(expression);
      continue;
    }
    // MLIR writes `x mod c` as `x - c * (x floordiv c)`.
    if (binary.getKind() == AffineExprKind::Mod)
      copies *= 2;
    pending.append({{binary.getLHS(), copies}, {binary.getRHS(), copies}});
  }
  return terms;
}

static bool isHuge(ArrayRef<AffineExpr> expressions, uint64_t inputs) {
  return inputs + countTerms(expressions, [](AffineExpr) { return 1; }) >
         limits::maxAffineTerms;
}

static bool isHugeAffine(Attribute attr) {
  if (auto map = dyn_cast<AffineMapAttr>(attr))
    return isHuge(map.getValue().getResults(), map.getValue().getNumInputs());
  auto set = dyn_cast<IntegerSetAttr>(attr);
  return set &&
         isHuge(set.getValue().getConstraints(), set.getValue().getNumInputs());
}

namespace {
/// Measures types, attributes and locations, each once however often it is
/// shared. Bytecode and IR that a program built have no text to scan.
class PartCounter {
public:
  /// Returns the limit that `op` passes, if any.
  std::optional<std::string> check(Operation *op) {
    measure(Attribute(op->getAttrDictionary()));
    measure(Attribute(LocationAttr(op->getLoc())));
    for (Type type : op->getResultTypes())
      measure(type);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Type type : block.getArgumentTypes())
          measure(type);
    return passed;
  }

private:
  struct Size {
    unsigned depth = 0;
    uint64_t parts = 1;
  };

  template <typename Element>
  Size measure(Element element, unsigned above = 0) {
    constexpr bool isType = std::is_same_v<Element, Type>;
    if constexpr (!isType)
      if (!sizes.contains(element.getImpl()) && isHugeAffine(element))
        passed = limits::describeAffineLimit();
    // A recursive type finds its own entry, and goes no further.
    auto [entry, isNew] = sizes.try_emplace(element.getImpl());
    Size size = entry->second;
    if (isNew && !passed && above <= limits::maxAliasDepth) {
      auto add = [&](auto part) {
        Size inner = measure(part, above + 1);
        size.depth = std::max(size.depth, inner.depth + 1);
        size.parts += inner.parts;
      };
      element.walkImmediateSubElements(add, add);
      sizes[element.getImpl()] = size;
    }
    if (!passed && (above + size.depth > limits::maxAliasDepth ||
                    size.parts > limits::getMaxParts(isType)))
      passed = limits::describeAliasLimit(isType);
    return size;
  }

  DenseMap<const void *, Size> sizes;
  std::optional<std::string> passed;
};

class Checker {
public:
  explicit Checker(const Target &target)
      : indexBits(target.getIndexBitwidth()) {}

  LogicalResult check(Operation *op, unsigned depth) {
    if (++ops > limits::maxOps)
      return op->emitError()
             << "the program has more than " << limits::maxOps << " ops";
    if (depth > limits::maxNesting)
      return op->emitError()
             << "regions nest more than " << limits::maxNesting << " deep";
    // Printing the op, or following its location, is what would go wrong.
    if (std::optional<std::string> limit = parts.check(op))
      return emitError(isa<FileLineColRange>(op->getLoc())
                           ? op->getLoc()
                           : UnknownLoc::get(op->getContext()),
                       *limit);
    if (auto apply = dyn_cast<affine::AffineApplyOp>(op);
        apply && compose(apply) > limits::maxAffineTerms)
      return emitError(op->getLoc(), limits::describeAffineLimit())
             << ", and those of each affine.apply that it uses";
    if (depth && isa<ModuleOp>(op))
      return op->emitError("a module cannot be nested here");
    if (depth == 1 && !belongsInModule(op))
      return op->emitOpError("must be inside a function");
    for (Type type : op->getResultTypes())
      if (failed(checkType(op, type)))
        return failure();
    for (NamedAttribute attr : op->getAttrDictionary())
      if (auto constant = dyn_cast<ElementsAttr>(attr.getValue());
          constant && failed(checkConstant(op, constant)))
        return failure();
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        for (Type type : block.getArgumentTypes())
          if (failed(checkType(op, type)))
            return failure();
        for (Operation &nested : block)
          if (failed(check(&nested, depth + 1)))
            return failure();
      }
    return success();
  }

private:
  /// The terms of `apply` once MLIR has merged those before it into it. A
  /// linear chain collapses as it is merged, so it adds none.
  uint64_t compose(affine::AffineApplyOp apply) {
    AffineMap map = apply.getMap();
    bool grows = !isLinear(map.getResult(0));
    uint64_t terms = countTerms(map.getResults(), [&](AffineExpr leaf) {
      Value input;
      if (auto dimension = dyn_cast<AffineDimExpr>(leaf))
        input = apply.getOperand(dimension.getPosition());
      else if (auto symbol = dyn_cast<AffineSymbolExpr>(leaf))
        input = apply.getOperand(map.getNumDims() + symbol.getPosition());
      grows |= composedTerms.contains(input);
      return composedTerms.lookup_or(input, 1);
    });
    if (grows)
      composedTerms[apply] = terms;
    return terms;
  }

  LogicalResult checkType(Operation *op, Type type) {
    if (!checked.insert(type).second)
      return success();
    auto shaped = dyn_cast<ShapedType>(type);
    if (auto integer = dyn_cast<IntegerType>(type);
        integer && (integer.getWidth() == 0 ||
                    integer.getWidth() > limits::maxIntegerBits))
      return op->emitError()
             << "an integer has from 1 to " << limits::maxIntegerBits
             << " bits, unlike " << type;
    if (isa<Float80Type>(type))
      return op->emitError("Arm has no f80");
    if (!shaped)
      return success();
    if (failed(checkType(op, shaped.getElementType())))
      return failure();
    if (!shaped.hasRank())
      return success();
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor && tensor.getEncoding())
      return op->emitError() << "only dense tensors are supported, and " << type
                             << " has an encoding";
    if (shaped.getRank() > limits::maxRank)
      return op->emitError() << "a type has " << shaped.getRank()
                             << " dimensions; the limit is " << limits::maxRank;
    uint64_t count = countElements(shaped);
    if (isa<VectorType>(type) && count > limits::maxVectorElements)
      return op->emitError() << type << " has " << count
                             << " elements; the limit for a vector is "
                             << limits::maxVectorElements;
    if (getBytes(op, shaped) > uint64_t(llvm::maxIntN(indexBits)))
      return op->emitError() << type << " is larger than this target's "
                             << indexBits << "-bit index can address";
    return success();
  }

  static uint64_t getBytes(Operation *op, ShapedType type) {
    Type element = type.getElementType();
    // A quantised type is counted at its smallest.
    return llvm::SaturatingMultiply<uint64_t>(
        countElements(type), isa<BuiltinDialect>(element.getDialect())
                                 ? getElementBytes(element, op)
                                 : 1);
  }

  LogicalResult checkConstant(Operation *op, ElementsAttr constant) {
    uint64_t bytes = getBytes(op, constant.getShapedType());
    if (bytes > limits::maxConstantBytes)
      return op->emitError()
             << "a constant has " << bytes << " bytes; the limit is "
             << limits::maxConstantBytes;
    auto resource = dyn_cast<DenseResourceElementsAttr>(constant);
    if (!resource)
      return success();
    StringRef name = resource.getRawHandle().getKey();
    if (!resource.getRawHandle().getBlob())
      return op->emitError() << "the file has no data for the resource '"
                             << name << "'; export it with its weights";
    // An i48 takes six bytes here, though eight in memory.
    if (auto integer = dyn_cast<IntegerType>(constant.getElementType()))
      bytes =
          constant.getNumElements() * llvm::divideCeil(integer.getWidth(), 8);
    if (resource.getData().size() != bytes)
      return op->emitError() << "the resource '" << name << "' has "
                             << resource.getData().size() << " bytes, but "
                             << constant.getType() << " needs " << bytes;
    return success();
  }

  unsigned indexBits;
  uint64_t ops = 0;
  DenseSet<Type> checked;
  PartCounter parts;
  DenseMap<Value, uint64_t> composedTerms;
};
} // namespace

LogicalResult armature::checkLimits(ModuleOp module) {
  FailureOr<Target> target = getTarget(module);
  return failed(target) ? failure() : Checker(*target).check(module, 0);
}

namespace {
struct CheckInput : armature::impl::CheckInputPassBase<CheckInput> {
  void runOnOperation() override {
    if (failed(checkLimits(getOperation())) ||
        failed(saveKernelRequests(getOperation())))
      return signalPassFailure();
    warnOfIgnoredAttributes(getOperation());
  }
};
} // namespace
