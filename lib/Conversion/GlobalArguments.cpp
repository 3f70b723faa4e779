// Turns the addresses of globals into arguments.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "GlobalArguments.h"

#include "Runtime.h"
#include "armature/Dialect/SME/IR/FunctionState.h"

using namespace armature;

GlobalArguments::GlobalArguments(ModuleOp module, SymbolTable &symbols,
                                 ArrayRef<LLVM::GlobalOp> globals)
    : module(module), symbols(symbols), globals(globals) {
  for (LLVM::GlobalOp global : globals)
    numbers.try_emplace(global.getSymNameAttr(), numbers.size());
  DenseMap<StringAttr, SetVector<StringAttr>> callers;
  DenseSet<StringAttr> hidden;
  SmallVector<StringAttr> pending;
  for (Operation &owner : module.getOps()) {
    auto function = dyn_cast<LLVM::LLVMFuncOp>(owner);
    bool takesMore = function && !function.isVarArg();
    if (function)
      reached[function.getNameAttr()].resize(globals.size());
    owner.walk([&](Operation *op) {
      // Attributes of a function name its companions, but call none.
      if (op == function)
        return;
      op->getAttrDictionary().walk([&](FlatSymbolRefAttr use) {
        StringAttr name = use.getAttr();
        if (takesMore && isa<LLVM::CallOp>(op)) {
          callers[name].insert(function.getNameAttr());
        } else if (takesMore && numbers.contains(name)) {
          reached[function.getNameAttr()].set(numbers[name]);
          pending.push_back(function.getNameAttr());
        } else {
          hidden.insert(name);
        }
      });
    });
  }
  while (!pending.empty()) {
    StringAttr callee = pending.pop_back_val();
    for (StringAttr caller : callers.lookup(callee))
      if (reached[callee].test(reached[caller])) {
        reached[caller] |= reached[callee];
        pending.push_back(caller);
      }
  }
  isLost = llvm::any_of(hidden, [&](StringAttr name) {
    return numbers.contains(name) || reached.lookup(name).any();
  });
}

/// Pads a list of arguments' attributes, if there is one.
static ArrayAttr pad(ArrayAttr attributes, size_t count) {
  if (!attributes)
    return nullptr;
  SmallVector<Attribute> all(attributes.getValue());
  all.resize(count, DictionaryAttr::get(attributes.getContext()));
  return ArrayAttr::get(attributes.getContext(), all);
}

void GlobalArguments::addArguments(LLVM::LLVMFuncOp function,
                                   const llvm::BitVector &own) {
  Block &block = function.front();
  SmallVector<Value> addresses(globals.size());
  for (unsigned number : own.set_bits())
    addresses[number] = block.addArgument(
        LLVM::LLVMPointerType::get(module.getContext()), function.getLoc());
  function.setFunctionType(
      LLVM::LLVMFunctionType::get(function.getFunctionType().getReturnType(),
                                  llvm::to_vector(block.getArgumentTypes())));
  function.setArgAttrsAttr(
      pad(function.getArgAttrsAttr(), block.getNumArguments()));
  function.walk([&](LLVM::AddressOfOp address) {
    if (auto found = numbers.find(address.getGlobalNameAttr().getAttr());
        found != numbers.end())
      IRRewriter(address).replaceOp(address, addresses[found->second]);
  });
  function.walk([&](LLVM::CallOp call) {
    StringAttr callee =
        call.getCallee() ? call.getCalleeAttr().getAttr() : nullptr;
    if (!bodies.contains(callee))
      return;
    for (unsigned number : reached[callee].set_bits())
      call.getCalleeOperandsMutable().append(addresses[number]);
    call.setCallee(bodies[callee].getName());
    call.setArgAttrsAttr(
        pad(call.getArgAttrsAttr(), call.getArgOperands().size()));
  });
}

void GlobalArguments::callBody(ImplicitLocOpBuilder &b, StringAttr name,
                               ValueRange arguments,
                               function_ref<Value(unsigned)> getAddress) {
  SmallVector<Value> operands = arguments;
  for (unsigned number : reached[name].set_bits())
    operands.push_back(getAddress(number));
  auto call = LLVM::CallOp::create(b, bodies[name], operands);
  call.setNoInline(true);
  LLVM::ReturnOp::create(b, call.getResults());
}

void GlobalArguments::apply() {
  ImplicitLocOpBuilder b(UnknownLoc::get(module.getContext()),
                         module.getContext());
  SmallVector<LLVM::LLVMFuncOp> exported;
  SmallVector<StringAttr> names;
  for (auto function : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>())) {
    if (!isReachedBy(function))
      continue;
    StringAttr name = names.emplace_back(function.getNameAttr());
    bodies[name] = function;
    if (llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private},
                           function.getLinkage()))
      continue;
    Block::iterator place = std::next(function->getIterator());
    symbols.remove(function);
    function.setName((name.getValue() + ".body").str());
    symbols.insert(function, place);
    LLVM::LLVMFuncOp outer = exported.emplace_back(beginWrapper(
        b, symbols, function, name.getValue(), function.getFunctionType()));
    outer.setArgAttrsAttr(function.getArgAttrsAttr());
    outer->setDiscardableAttrs(function->getDiscardableAttrDictionary());
    sme::setFunctionState(outer,
                          sme::getFunctionState(function).getInterface());
    function.setLinkage(LLVM::Linkage::Internal);
    function.setVisibility_(LLVM::Visibility::Default);
  }
  for (StringAttr name : names)
    addArguments(bodies[name], reached[name]);
  for (LLVM::LLVMFuncOp outer : exported) {
    b.setInsertionPointToStart(&outer.front());
    callBody(b, outer.getNameAttr(), outer.getArguments(),
             [&](unsigned number) {
               return LLVM::AddressOfOp::create(b, globals[number]);
             });
  }
}

LLVM::LLVMFuncOp GlobalArguments::addVariant(LLVM::LLVMFuncOp function,
                                             const Twine &name,
                                             ArrayRef<uint64_t> offsets) {
  ImplicitLocOpBuilder b(UnknownLoc::get(module.getContext()),
                         module.getContext());
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  SmallVector<Type> types(function.getArgumentTypes());
  types.push_back(pointer);
  LLVM::LLVMFuncOp variant =
      beginWrapper(b, symbols, function, name,
                   LLVM::LLVMFunctionType::get(
                       function.getFunctionType().getReturnType(), types));
  callBody(b, function.getNameAttr(), variant.getArguments().drop_back(),
           [&](unsigned number) {
             Value offset = LLVM::ConstantOp::create(b, b.getI64Type(),
                                                     int64_t(offsets[number]));
             return LLVM::GEPOp::create(b, pointer, b.getI8Type(),
                                        variant.getArguments().back(), offset);
           });
  return variant;
}
