// Turns each public function on tensors into one that takes its inputs, outputs
// and workspace as buffers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InPlaceState.h"
#include "InsertionChains.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Guards.h"
#include "armature/Input/Signature.h"
#include "armature/Input/Unranked.h"
#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_CREATEENTRIESPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

static BaseMemRefType getBufferType(TensorType type) {
  if (type.hasRank())
    return MemRefType::get(type.getShape(), type.getElementType());
  return UnrankedMemRefType::get(type.getElementType(), Attribute());
}

namespace {
class EntryBuilder {
public:
  explicit EntryBuilder(func::FuncOp function)
      : function(function), b(function.getLoc(), function.getContext()),
        overwritten(getSignature(function).overwritten) {}

  void run() {
    for (BlockArgument argument : function.getArguments())
      convertInput(argument);
    SmallVector<SmallVector<Value>> outputs;
    for (auto [type, state] : llvm::zip(function.getResultTypes(), overwritten))
      outputs.push_back(state < 0 ? addOutput(type) : SmallVector<Value>());
    addBareArgument(MemRefType::get({0}, b.getI8Type()));

    for (auto exit : llvm::to_vector(function.getOps<func::ReturnOp>())) {
      b.setInsertionPoint(exit);
      b.setLoc(exit.getLoc());
      SmallVector<Value> results = exit.getOperands();
      for (auto [result, state] : llvm::zip(results, overwritten))
        if (state >= 0)
          result = conformToState(result, function.getArgument(state));
      writeOutputs(results, outputs);
      for (auto [result, state] : llvm::zip(results, overwritten))
        if (state >= 0)
          createStateWrite(b, b.getLoc(), result, function.getArgument(state));
      exit.getOperandsMutable().clear();
    }
    SmallVector<DictionaryAttr> argumentAttrs;
    for (BlockArgument argument : function.getArguments()) {
      NamedAttrList attrs;
      if (bare.contains(argument))
        attrs.set(bareAttrName, b.getUnitAttr());
      argumentAttrs.push_back(attrs.getDictionary(b.getContext()));
    }
    function.removeResAttrsAttr();
    function.setFunctionType(
        b.getFunctionType(function.front().getArgumentTypes(), {}));
    function.setAllArgAttrs(argumentAttrs);
    function->setAttr(workspaceAttrName, b.getI64IntegerAttr(0));
    function->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
    hoistChecks();
  }

private:
  Value addBareArgument(Type type) {
    Value argument = function.front().addArgument(type, function.getLoc());
    bare.insert(argument);
    return argument;
  }

  void convertInput(BlockArgument argument) {
    auto type = dyn_cast<TensorType>(argument.getType());
    if (!type)
      return;
    b.setInsertionPointToStart(argument.getOwner());
    argument.setType(getBufferType(type));
    auto tensor = bufferization::ToTensorOp::create(
        b, type, argument, /*restrict=*/true,
        /*writable=*/llvm::is_contained(overwritten, argument.getArgNumber()));
    argument.replaceAllUsesExcept(tensor, tensor);
    inputs.insert(argument);
    if (type.hasRank())
      bare.insert(argument);
  }

  SmallVector<Value> addOutput(Type type) {
    if (auto tensor = dyn_cast<RankedTensorType>(type)) {
      if (tensor.hasStaticShape())
        return {addBareArgument(getBufferType(tensor))};
      return {addBareArgument(MemRefType::get({ShapedType::kDynamic},
                                              tensor.getElementType())),
              addBareArgument(
                  MemRefType::get({tensor.getRank()}, b.getIndexType()))};
    }
    if (auto tensor = dyn_cast<TensorType>(type))
      type = getBufferType(tensor);
    if (BaseMemRefType::isValidElementType(type))
      return {addBareArgument(MemRefType::get({}, type))};
    return {addBareArgument(LLVM::LLVMPointerType::get(b.getContext()))};
  }

  /// Checks that `result` has the shape of `state`, and gives it that type.
  Value conformToState(Value result, Value state) {
    Type type = memref::getTensorTypeFromMemRefType(state.getType());
    for (int64_t dim : llvm::seq(cast<ShapedType>(type).getRank())) {
      Value agrees = b.createOrFold<arith::CmpIOp>(
          arith::CmpIPredicate::eq, b.createOrFold<tensor::DimOp>(result, dim),
          b.createOrFold<memref::DimOp>(state, dim));
      if (!matchPattern(agrees, m_One()))
        cf::AssertOp::create(b, agrees, "a state has changed its shape")
            ->setAttr(stateAttrName, b.getUnitAttr());
    }
    return b.createOrFold<tensor::CastOp>(type, result);
  }

  /// Reports the shape of a dynamic result, and views `flat` in that shape.
  Value shapeOutput(Value result, Value flat, Value shape, Value &fits) {
    auto type = cast<RankedTensorType>(result.getType());
    SmallVector<OpFoldResult> sizes =
        tensor::getMixedSizes(b, b.getLoc(), result);
    SmallVector<OpFoldResult> strides(sizes.size());
    Value count = arith::ConstantIndexOp::create(b, 1);
    for (int64_t dim = type.getRank(); dim--;) {
      Value size = getValueOrCreateConstantIndexOp(b, b.getLoc(), sizes[dim]);
      early.push_back(memref::StoreOp::create(
          b, size, shape, arith::ConstantIndexOp::create(b, dim).getResult()));
      strides[dim] =
          ShapedType::isStaticShape(type.getShape().drop_front(dim + 1))
              ? getAsOpFoldResult(count)
              : count;
      count = b.createOrFold<arith::MulIOp>(count, size);
    }
    Value enough = arith::CmpIOp::create(b, arith::CmpIPredicate::ule, count,
                                         memref::DimOp::create(b, flat, 0));
    fits = fits ? arith::AndIOp::create(b, fits, enough) : enough;
    Value view = memref::ReinterpretCastOp::create(
        b, cast<MemRefType>(getBufferType(type)), flat, b.getIndexAttr(0),
        sizes, strides);
    return view;
  }

  /// The caller cannot know how much room an unranked result needs.
  Value copyToHeap(Value tensor) {
    auto getType = [](Value value) {
      return getBufferType(cast<TensorType>(value.getType()));
    };
    auto known = tensor.getDefiningOp<tensor::CastOp>();
    bool hasRank = known && known.getSource().getType().hasRank();
    Value data = hasRank ? known.getSource() : getElementsOfUnranked(b, tensor);
    Value copy = memref::AllocOp::create(
        b, cast<MemRefType>(getType(data)),
        tensor::createDynamicDimValues(b, b.getLoc(), data));
    bufferization::MaterializeInDestinationOp::create(
        b, TypeRange(), data, copy, /*restrict=*/false, /*writable=*/true);
    if (hasRank)
      return memref::CastOp::create(b, getType(tensor), copy);
    Value sizes = getShapeOfUnranked(b, tensor);
    return memref::ReshapeOp::create(
        b, getType(tensor), copy,
        bufferization::ToBufferOp::create(b, getType(sizes), sizes,
                                          /*read_only=*/true));
  }

  void writeOutputs(ValueRange results, ArrayRef<SmallVector<Value>> outputs) {
    Value fits;
    SmallVector<Value> destinations;
    for (auto [result, output] : llvm::zip(results, outputs))
      destinations.push_back(
          output.size() < 2 ? (output.empty() ? Value() : output[0])
                            : shapeOutput(result, output[0], output[1], fits));
    if (fits) {
      early.push_back(cf::AssertOp::create(b, fits, "an output is too small"));
      early.back()->setAttr(capacityAttrName, b.getUnitAttr());
      early.back()->setAttr(lateCheckAttrName, b.getUnitAttr());
    }
    // A result is computed in its output only if nothing reads it after that
    // write, so slices go first.
    auto writes = llvm::to_vector_of<std::tuple<Value, Value>>(
        llvm::zip(results, destinations));
    auto isSlice = [](auto write) {
      return isa_and_present<tensor::ExtractSliceOp>(
          findUpdateChain(std::get<0>(write)).back().getDefiningOp());
    };
    auto ordered = llvm::filter_to_vector(writes, isSlice);
    llvm::append_range(ordered,
                       llvm::make_filter_range(writes, std::not_fn(isSlice)));
    for (auto [result, destination] : ordered) {
      if (!destination)
        continue;
      if (isa<RankedTensorType>(result.getType())) {
        // An output may be written early only once its capacity is checked.
        auto write = bufferization::MaterializeInDestinationOp::create(
            b, TypeRange(), result, destination, /*restrict=*/!fits,
            /*writable=*/true);
        if (fits)
          checkedWrites.push_back(write);
        continue;
      }
      Value value =
          isa<TensorType>(result.getType()) ? copyToHeap(result) : result;
      if (isa<UnrankedMemRefType>(value.getType()))
        memref::StoreOp::create(b, value, destination)
            ->setAttr(outlivesAttrName, b.getUnitAttr());
      else if (isa<MemRefType>(destination.getType()))
        memref::StoreOp::create(b, value, destination);
      else
        LLVM::StoreOp::create(b, value, destination);
    }
  }

  /// Checks the shapes of states, reports those of outputs and checks their
  /// capacities before any work, where the arguments' sizes are enough to tell.
  void hoistChecks();
  bool hoist(ArrayRef<Operation *> roots);

  func::FuncOp function;
  ImplicitLocOpBuilder b;
  SmallVector<int64_t> overwritten;
  DenseSet<Value> bare;
  /// The arguments that were tensors.
  DenseSet<Value> inputs;
  SmallVector<Operation *> early;
  SmallVector<bufferization::MaterializeInDestinationOp> checkedWrites;
};
} // namespace

/// Moves `roots` to the front, if what they depend on can come along.
bool EntryBuilder::hoist(ArrayRef<Operation *> roots) {
  SetVector<Operation *> slice;
  BackwardSliceOptions options;
  options.omitBlockArguments = true;
  options.inclusive = true;
  auto isEarly = [&](Operation *op) {
    return llvm::is_contained(roots, op) || op->hasAttr(sizesAgreeAttrName) ||
           (isa<bufferization::ToTensorOp>(op) &&
            inputs.contains(op->getOperand(0))) ||
           (!op->getNumRegions() && isMemoryEffectFree(op) &&
            llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>));
  };
  // Sizes that disagree give no shapes to report, so their checks stay ahead.
  for (Operation &op : function.front().without_terminator()) {
    if (!isEarly(&op))
      break;
    if (op.hasAttr(sizesAgreeAttrName))
      (void)getBackwardSlice(&op, &slice, options);
  }
  for (Operation *root : roots)
    (void)getBackwardSlice(root, &slice, options);
  if (!llvm::all_of(slice, isEarly))
    return false;
  for (Operation *op : llvm::reverse(slice))
    op->moveBefore(&function.front(), function.front().begin());
  return true;
}

void EntryBuilder::hoistChecks() {
  auto findStateChecks = [&] {
    return llvm::filter_to_vector(
        function.getOps<cf::AssertOp>(),
        [](Operation *check) { return check->hasAttr(stateAttrName); });
  };
  if ((early.empty() && findStateChecks().empty()) ||
      !function.getBody().hasOneBlock())
    return;
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  tensor::DimOp::getCanonicalizationPatterns(patterns, context);
  tensor::EmptyOp::getCanonicalizationPatterns(patterns, context);
  scf::populateSCFForLoopCanonicalizationPatterns(patterns);
  (void)applyPatternsGreedily(function, std::move(patterns));

  for (Operation *check : findStateChecks()) {
    check->removeAttr(stateAttrName);
    if (hoist(check))
      check->setAttr(sizesAgreeAttrName, b.getUnitAttr());
  }
  SmallVector<Operation *> roots = early;
  for (auto write : checkedWrites)
    if (Operation *view = write.getDest().getDefiningOp())
      roots.push_back(view);
  if (early.empty() || !hoist(roots))
    return;
  early.back()->removeAttr(lateCheckAttrName);
  for (auto write : checkedWrites)
    write.setRestrict(true);
}

/// Gives each result the sizes that have followed from those of `--sizes`.
static void refineResults(func::FuncOp entry) {
  auto exits = entry.getOps<func::ReturnOp>();
  if (!llvm::hasSingleElement(exits))
    return;
  func::ReturnOp exit = *exits.begin();
  for (OpOperand &result : exit->getOpOperands()) {
    auto loose = result.get().getDefiningOp<tensor::CastOp>();
    if (!loose || !tensor::canFoldIntoConsumerOp(loose))
      continue;
    result.set(loose.getSource());
    refineSignature(entry, entry.getNumArguments() + result.getOperandNumber(),
                    loose.getSource().getType().getShape());
  }
  entry.setFunctionType(entry.getFunctionType().clone(entry.getArgumentTypes(),
                                                      exit.getOperandTypes()));
}

namespace {
struct CreateEntries : armature::impl::CreateEntriesPassBase<CreateEntries> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTableCollection tables;
    SymbolUserMap users(tables, module);
    SymbolTable &symbols = tables.getSymbolTable(module);
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (!isEntry(function) || !hasTensors(function.getFunctionType()))
        continue;
      recordSignature(function);
      std::string symbol = getEntrySymbol(function);
      func::FuncOp entry = function;
      Block::iterator place = std::next(function->getIterator());
      if (users.useEmpty(function)) {
        symbols.remove(function);
        function->remove();
      } else {
        entry = function.clone();
        function.setPrivate();
        function->removeAttr(signatureAttrName);
      }
      entry.setName(symbol);
      symbols.insert(entry, place);
      if (!getOptions(module).sizes.empty())
        refineResults(entry);
      EntryBuilder(entry).run();
    }
  }
};
} // namespace
