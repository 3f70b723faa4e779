// Adds the ways into an entry that differ in who provides its workspace.
//
// `NAME` takes a workspace of the header's constant size, or null. `NAME_sized`
// is told the size of its workspace, and checks it. Whichever the entry's own
// code needs is its body; the other is a small function that calls it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/CLibrary.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Input/Signature.h"

using namespace armature;
using LLVM::ICmpPredicate;

namespace {
class VariantBuilder {
public:
  VariantBuilder(LLVM::LLVMFuncOp entry, const Target &target,
                 CLibrary &library)
      : entry(entry), target(target), library(library),
        b(UnknownLoc::get(entry.getContext()), entry.getContext()),
        size(b.getIntegerType(target.getIndexBitwidth())),
        pointer(b.getType<LLVM::LLVMPointerType>()),
        bytes(entry->getAttrOfType<IntegerAttr>(workspaceAttrName).getInt()) {}

  void acceptNull();
  void addSizedEntry();
  void wrapDynamicBody(ArrayRef<int32_t> sizeArguments);

private:
  LLVM::LLVMFuncOp beginFunction(const Twine &name, TypeRange arguments);
  Value getSize(int64_t value) {
    return LLVM::ConstantOp::create(b, size, value);
  }
  Value getStatus(EntryStatus status) {
    return LLVM::ConstantOp::create(b, b.getI32Type(), int64_t(status));
  }
  Value isNull(Value address) {
    return LLVM::ICmpOp::create(b, ICmpPredicate::eq, address,
                                LLVM::ZeroOp::create(b, pointer));
  }
  void returnIf(Value condition, Value status);
  void leaveIfNull(function_ref<Value()> buildStatus);
  Value call(LLVM::LLVMFuncOp callee, ValueRange data, ValueRange workspace);
  void callOnHeap(ValueRange data, Value count, bool passesCount);

  LLVM::LLVMFuncOp entry;
  const Target &target;
  CLibrary &library;
  ImplicitLocOpBuilder b;
  Type size, pointer;
  int64_t bytes;
};
} // namespace

LLVM::LLVMFuncOp armature::beginWrapper(ImplicitLocOpBuilder &b,
                                        SymbolTable &symbols,
                                        LLVM::LLVMFuncOp model,
                                        const Twine &name,
                                        LLVM::LLVMFunctionType type) {
  LLVM::LLVMFuncOp function = model.cloneWithoutRegions();
  function->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  function.setName(name.str());
  // A debug subprogram belongs to one function.
  function->setLoc(b.getLoc());
  function.setFunctionType(type);
  function.removeArgAttrsAttr();
  sme::setFunctionState(function, sme::getFunctionState(model).getInterface());
  symbols.insert(function, std::next(model->getIterator()));
  b.setInsertionPointToStart(function.addEntryBlock(b));
  return function;
}

LLVM::LLVMFuncOp VariantBuilder::beginFunction(const Twine &name,
                                               TypeRange arguments) {
  return beginWrapper(
      b, library.symbols, entry, name,
      LLVM::LLVMFunctionType::get(b.getI32Type(), llvm::to_vector(arguments)));
}

void VariantBuilder::returnIf(Value condition, Value status) {
  Block *before = b.getInsertionBlock();
  Region *body = before->getParent();
  Block *leaving = b.createBlock(body, body->end());
  LLVM::ReturnOp::create(b, status);
  Block *after = b.createBlock(body, body->end());
  b.setInsertionPointToEnd(before);
  LLVM::CondBrOp::create(b, condition, leaving, after);
  b.setInsertionPointToStart(after);
}

Value VariantBuilder::call(LLVM::LLVMFuncOp callee, ValueRange data,
                           ValueRange workspace) {
  SmallVector<Value> operands = data;
  llvm::append_range(operands, workspace);
  auto op = LLVM::CallOp::create(b, callee, operands);
  op.setNoInline(true);
  return op.getResult();
}

/// Ends the function with a call of the entry on `count` bytes from `malloc`,
/// whose blocks are aligned to 16 bytes on AArch64.
void VariantBuilder::callOnHeap(ValueRange data, Value count,
                                bool passesCount) {
  Value block = library.call(b, "malloc", pointer, count);
  returnIf(isNull(block), getStatus(EntryStatus::OutOfMemory));
  Value status = passesCount ? call(entry, data, {block, count})
                             : call(entry, data, block);
  library.call(b, "free", Type(), block);
  LLVM::ReturnOp::create(b, status);
}

/// Splits the entry's first block after its allocas of constant size, which
/// are part of the frame only while they stay in that block.
static Block *splitAfterAllocas(Block &first) {
  Operation *rest = &first.front();
  OpBuilder builder(rest);
  for (auto alloca : llvm::to_vector(first.getOps<LLVM::AllocaOp>())) {
    auto count = alloca.getArraySize().getDefiningOp<LLVM::ConstantOp>();
    if (!count)
      continue;
    alloca.getArraySizeMutable().assign(builder.clone(*count)->getResult(0));
    alloca->moveBefore(rest);
  }
  return first.splitBlock(rest);
}

void VariantBuilder::leaveIfNull(function_ref<Value()> buildStatus) {
  Block *work = splitAfterAllocas(entry.front());
  Block *detour = b.createBlock(&entry.getBody(), entry.getBody().end());
  LLVM::ReturnOp::create(b, buildStatus());
  b.setInsertionPointToEnd(&entry.front());
  LLVM::CondBrOp::create(b, isNull(entry.getArguments().back()), detour, work)
      .setWeights({1, 2000});
}

/// Given a null workspace, the entry calls a function that finds the memory as
/// a function on memrefs would, and calls the entry again. No other will do for
/// one that holds the inputs and outputs.
void VariantBuilder::acceptNull() {
  bool fitsStack = uint64_t(bytes) <= getOptions(entry).stackLimit;
  if (bytes == 0)
    return;
  if (entry->hasAttr(workspaceOffsetsAttrName))
    return leaveIfNull(
        [&] { return getStatus(EntryStatus::WorkspaceTooSmall); });
  LLVM::LLVMFuncOp helper = beginFunction(entry.getName() + ".no_workspace",
                                          entry.getArgumentTypes());
  helper.setLinkage(LLVM::Linkage::Internal);
  sme::addPassthrough(helper, b.getStringAttr(nullWorkspaceAttrName));
  ValueRange data = helper.getArguments().drop_back();
  if (fitsStack) {
    Value block = LLVM::AllocaOp::create(b, pointer, b.getI8Type(),
                                         getSize(bytes), workspaceAlignment);
    LLVM::ReturnOp::create(b, call(entry, data, block));
  } else if (target.isMProfile()) {
    LLVM::ReturnOp::create(b, getStatus(EntryStatus::WorkspaceTooSmall));
  } else {
    callOnHeap(data, getSize(bytes), /*passesCount=*/false);
    entry->setAttr(mallocsWorkspaceAttrName, b.getUnitAttr());
  }

  leaveIfNull([&] { return call(helper, entry.getArguments(), {}); });
}

void VariantBuilder::addSizedEntry() {
  SmallVector<Type> types(entry.getArgumentTypes());
  types.push_back(size);
  LLVM::LLVMFuncOp sized = beginFunction(entry.getName() + "_sized", types);
  sized->setAttr(companionAttrName, b.getUnitAttr());
  entry->setAttr(sizedEntryAttrName, SymbolRefAttr::get(sized));
  returnIf(LLVM::ICmpOp::create(b, ICmpPredicate::ult,
                                sized.getArguments().back(), getSize(bytes)),
           getStatus(EntryStatus::WorkspaceTooSmall));
  LLVM::ReturnOp::create(b, call(entry, sized.getArguments().drop_back(), {}));
}

/// The entry's code needs the size of its workspace, so it becomes the sized
/// variant, and a new function takes its name.
void VariantBuilder::wrapDynamicBody(ArrayRef<int32_t> sizeArguments) {
  std::string name = entry.getName().str();
  Block::iterator place = std::next(entry->getIterator());
  library.symbols.remove(entry);
  entry.setName(name + "_sized");
  library.symbols.insert(entry, place);
  LLVM::LLVMFuncOp plain =
      beginFunction(name, entry.getArgumentTypes().drop_back());
  for (StringRef key :
       {signatureAttrName, workspaceAttrName, dynamicWorkspaceAttrName,
        sizeFunctionAttrName, workspaceOffsetsAttrName})
    if (Attribute value = entry->removeAttr(key))
      plain->setAttr(key, value);
  entry->setAttr(companionAttrName, b.getUnitAttr());
  plain->setAttr(sizedEntryAttrName, SymbolRefAttr::get(entry));

  // With no heap to turn to, the caller must have asked the size function.
  bool mayAllocate =
      !target.isMProfile() && !plain->hasAttr(workspaceOffsetsAttrName);
  ValueRange data = plain.getArguments().drop_back();
  Value workspace = plain.getArguments().back();
  Value given = LLVM::SelectOp::create(b, isNull(workspace), getSize(0),
                                       getSize(mayAllocate ? bytes : -1));
  Value status = call(entry, data, {workspace, given});
  if (!mayAllocate) {
    LLVM::ReturnOp::create(b, status);
    return;
  }
  // The entry finds a workspace too small before it does any work.
  returnIf(LLVM::ICmpOp::create(b, ICmpPredicate::ne, status,
                                getStatus(EntryStatus::WorkspaceTooSmall)),
           status);
  auto sizeFunction = library.symbols.lookup<LLVM::LLVMFuncOp>(
      plain->getAttrOfType<FlatSymbolRefAttr>(sizeFunctionAttrName).getAttr());
  auto sizes =
      llvm::map_to_vector(sizeArguments, [&](int32_t i) { return data[i]; });
  callOnHeap(data, call(sizeFunction, sizes, {}), /*passesCount=*/true);
  plain->setAttr(mallocsWorkspaceAttrName, b.getUnitAttr());
}

void armature::addEntryVariants(ModuleOp module, const Target &target) {
  CLibrary library(module);
  for (auto entry : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>())) {
    auto sizeArguments = cast_if_present<DenseI32ArrayAttr>(
        entry->removeAttr(sizeArgumentsAttrName));
    if (!sizeArguments)
      continue;
    VariantBuilder builder(entry, target, library);
    if (entry->hasAttr(dynamicWorkspaceAttrName)) {
      builder.wrapDynamicBody(sizeArguments);
      continue;
    }
    builder.acceptNull();
    if (entry->hasAttr(sizeFunctionAttrName))
      builder.addSizedEntry();
  }
}
