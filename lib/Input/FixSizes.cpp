// Gives the dynamic dimensions of entries' tensors the values of `--sizes`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CheckLimits.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Errors.h"
#include "armature/Input/AttributeNames.h"
#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "armature/Input/Sizes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace armature {
#define GEN_PASS_DEF_FIXSIZESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// The shape of `type`, with each size that `sizes` decides. `item` spells
/// them.
static llvm::Expected<SmallVector<int64_t>>
fixShape(RankedTensorType type, StringRef item, const Sizes &sizes) {
  SmallVector<int64_t> shape(type.getShape());
  SmallVector<StringRef> texts(shape.size(), "?");
  if (!item.empty())
    texts = llvm::to_vector(llvm::split(item, 'x'));
  if (texts.size() != shape.size())
    return makeError("shape {0} does not fit {1}", item, Type(type));
  for (auto [size, text] : llvm::zip(shape, texts)) {
    // A plain number may be no more than an example.
    SmallVector<StringRef> names = listSizeNames(text);
    if (names.empty())
      text = "?";
    auto isGiven = [&](StringRef name) { return sizes.count(name); };
    if (ShapedType::isStatic(size) ||
        (!isGiven("") && (text.contains('?') || !llvm::all_of(names, isGiven))))
      continue;
    if (llvm::Error error = evaluateSize(text, sizes).moveInto(size))
      return error;
    if (size < 0)
      return makeError("{0} is {1}", text, size);
  }
  return shape;
}

/// TOSA's inference of shapes does not look through a cast, and its ops take a
/// more exact type as it is.
static void refine(Value value, ArrayRef<int64_t> shape) {
  auto type = cast<RankedTensorType>(value.getType());
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  value.setType(type.clone(shape));
  auto loose = tensor::CastOp::create(builder, value.getLoc(), type, value);
  value.replaceUsesWithIf(loose, [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return user != loose &&
           (!isa<tosa::TosaOp>(user) || user->getNumRegions() ||
            user->hasTrait<OpTrait::IsTerminator>());
  });
}

static bool isDynamic(Type type) {
  return isa<RankedTensorType, MemRefType>(type) &&
         !cast<ShapedType>(type).hasStaticShape();
}

static llvm::Error fixArguments(func::FuncOp function, StringRef shapes,
                                const Sizes &sizes) {
  llvm::Expected<SmallVector<StringRef>> items =
      splitShapes(shapes, function.getName(),
                  llvm::map_to_vector(function.getArgumentTypes(), isDynamic));
  if (!items)
    return items.takeError();
  for (auto [argument, item] : llvm::zip(function.getArguments(), *items)) {
    auto type = dyn_cast<RankedTensorType>(argument.getType());
    if (!type || type.hasStaticShape())
      continue;
    llvm::Expected<SmallVector<int64_t>> shape = fixShape(type, item, sizes);
    if (!shape)
      return prefixError("argument " + Twine(argument.getArgNumber()) + ": ",
                         shape.takeError());
    refine(argument, *shape);
    refineSignature(function, argument.getArgNumber(), *shape);
  }
  function.setFunctionType(function.getFunctionType().clone(
      function.front().getArgumentTypes(), function.getResultTypes()));
  return llvm::Error::success();
}

namespace {
struct FixSizes : armature::impl::FixSizesPassBase<FixSizes> {
  void runOnOperation() override {
    std::string text = getOptions(getOperation()).sizes;
    if (!text.empty() && failed(fix(text)))
      signalPassFailure();
  }

  LogicalResult fix(StringRef text) {
    ModuleOp module = getOperation();
    Location nowhere = UnknownLoc::get(&getContext());
    auto refuse = [&](Location loc) {
      return emitError(loc, "--sizes=") << text << ": ";
    };
    llvm::Expected<std::vector<Sizes>> all = parseSizes(text);
    if (!all)
      return refuse(nowhere) << llvm::toString(all.takeError());
    if (all->size() > 1)
      return refuse(nowhere) << "an object has one value for each size";
    const Sizes &sizes = all->front();

    llvm::StringSet<> names = {""};
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!isEntry(function) ||
          llvm::none_of(function.getArgumentTypes(), llvm::IsaPred<TensorType>))
        continue;
      if (llvm::any_of(function.getArgumentTypes(), isDynamic) &&
          !SymbolTable::symbolKnownUseEmpty(function, module))
        return refuse(function.getLoc())
               << "@" << function.getName()
               << " is also called, perhaps with other sizes, and is not "
                  "inlined; make it private, and call it from a new entry";
      auto own = function->getAttrOfType<StringAttr>(shapesAttrName);
      StringRef shapes = own ? own.getValue() : "";
      names.insert_range(listSizeNames(shapes));
      if (llvm::Error error = fixArguments(function, shapes, sizes))
        return refuse(function.getLoc()) << llvm::toString(std::move(error));
    }
    for (const auto &[name, value] : sizes)
      if (!names.contains(name))
        return refuse(nowhere) << "no entry's '" << shapesAttrName
                               << "' attribute names the size " << name;
    // Nothing else can tell the shapes of these.
    module.walk([&](tosa::CustomOp op) {
      for (Value result : op->getResults())
        if (auto type = dyn_cast<RankedTensorType>(result.getType()))
          refine(result, llvm::cantFail(fixShape(type, "", sizes)));
    });
    // The new types may be past a limit, or contradict an op.
    return success(succeeded(checkLimits(module)) && succeeded(verify(module)));
  }
};
} // namespace
