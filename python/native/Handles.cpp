// The lifetime and validity of IR that Python holds.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Pipeline/Registration.h"
#include "mlir/IR/Verifier.h"

#include <stdexcept>

using namespace armature;
using namespace armature::python;

ContextState::ContextState() : context(MLIRContext::Threading::DISABLED) {
  DialectRegistry registry;
  registerEverything(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
}

MLIRContext *PyMlirContext::get() const {
  if (state->busy)
    throw std::runtime_error(
        "another thread is running passes in this context");
  return &state->context;
}

void PyMlirContext::requireSame(const PyMlirContext &other) const {
  if (state != other.state)
    throw nb::value_error("these objects belong to different contexts");
}

Tree::~Tree() {
  if (root) {
    root->dropAllReferences();
    root->erase();
  }
}

OpHandle::~OpHandle() {
  if (op)
    tree->context.state->handles.erase(op);
}

static PyOperation getHandle(const std::shared_ptr<Tree> &tree, Operation *op) {
  std::weak_ptr<OpHandle> &known = tree->context.state->handles[op];
  std::shared_ptr<OpHandle> handle = known.lock();
  if (!handle) {
    handle.reset(new OpHandle{tree, op});
    known = handle;
  }
  return {handle};
}

PyOperation PyOperation::adopt(const PyMlirContext &context, Operation *root) {
  return getHandle(std::shared_ptr<Tree>(new Tree{context, root, nullptr}),
                   root);
}

PyOperation PyOperation::wrap(Operation *op) const {
  return getHandle(handle->tree, op);
}

Operation *PyOperation::get() const {
  getContext().get();
  if (!handle->op)
    throw std::runtime_error(
        "the operation was erased, or passes have run over it");
  return handle->op;
}

Operation *PyOperation::getRoot() const {
  Operation *root = get();
  while (Operation *parent = root->getParentOp())
    root = parent;
  return root;
}

void PyOperation::requireSameTree(const PyOperation &other) const {
  if (getRoot() != other.getRoot())
    throw nb::value_error("these objects belong to different modules");
}

void PyOperation::forgetContents() const {
  auto &handles = getContext().state->handles;
  get()->walk([&](Operation *nested) {
    auto found = handles.find(nested);
    if (nested == handle->op || found == handles.end())
      return;
    found->second.lock()->op = nullptr;
    handles.erase(found);
  });
  ++handle->generation;
}

void PyOperation::verifyTree() const {
  Operation *root = getRoot();
  checked(root->getContext(), "verification failed",
          [&] { return verify(root); });
}

PyBlock PyBlock::wrap(const PyOperation &relative, Block *block) {
  PyOperation owner = relative.wrap(block->getParentOp());
  return {owner, block, owner.handle->generation};
}

Block *PyBlock::get() const {
  owner.get();
  if (generation != owner.handle->generation)
    throw std::runtime_error("passes have run over the block");
  return block;
}

PyValue PyValue::wrap(const PyOperation &relative, Value value) {
  if (Operation *definition = value.getDefiningOp())
    return {relative.wrap(definition), value, std::nullopt};
  PyBlock block = PyBlock::wrap(relative, value.getParentBlock());
  return {block.owner, value, block};
}

Value PyValue::get() const {
  owner.get();
  if (block)
    block->get();
  return value;
}

void PyInsertionPoint::check() const {
  Block *target = block.get();
  if (before && before->get()->getBlock() != target)
    throw std::runtime_error("the insertion point's operation has moved");
}

PyOperation PyInsertionPoint::insert(Operation *op) const {
  Block *target = block.get();
  target->getOperations().insert(
      before ? before->get()->getIterator() : target->end(), op);
  return block.owner.wrap(op);
}

nb::str python::toPython(StringRef text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), text.size(), "backslashreplace"));
}
