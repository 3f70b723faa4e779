// Modules, operations, regions, blocks and values: reading and editing them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Input/Source.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OperationSupport.h"

#include <nanobind/stl/variant.h>

using namespace armature;
using namespace armature::python;
using namespace nb::literals;

namespace {
struct PyRegion {
  PyOperation owner;
  unsigned number;

  Region &get() const { return owner.get()->getRegion(number); }
};

struct PyAttributeMap {
  PyOperation owner;
};

enum class PyWalkResult { Advance, Interrupt, Skip };
} // namespace

static nb::str print(const PyOperation &self, bool debugInfo, bool generic) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  OpPrintingFlags flags;
  self.get()->print(
      stream, flags.enableDebugInfo(debugInfo).printGenericOpForm(generic));
  return toPython(text);
}

template <typename Range>
static std::vector<PyValue> wrapValues(const PyOperation &relative,
                                       Range range) {
  std::vector<PyValue> values;
  for (Value value : range)
    values.push_back(PyValue::wrap(relative, value));
  return values;
}

static std::vector<PyOperation> getOperations(const PyBlock &block) {
  std::vector<PyOperation> operations;
  for (Operation &op : *block.get())
    operations.push_back(block.owner.wrap(&op));
  return operations;
}

static bool isUsedOutside(Operation *root) {
  bool escapes = false;
  auto check = [&](auto users) {
    escapes |= llvm::any_of(
        users, [&](auto *user) { return !root->isAncestor(user); });
  };
  root->walk([&](Operation *op) { check(op->getUsers()); });
  root->walk([&](Block *block) {
    check(block->getUsers());
    for (BlockArgument argument : block->getArguments())
      check(argument.getUsers());
  });
  return escapes;
}

static void erase(const PyOperation &self) {
  Operation *op = self.get();
  if (isUsedOutside(op))
    throw nb::value_error("cannot erase an operation whose values are in use");
  self.forgetContents();
  self.getContext().state->handles.erase(op);
  self.handle->op = nullptr;
  if (self.handle->tree->root == op)
    self.handle->tree->root = nullptr;
  op->dropAllReferences();
  op->erase();
}

static void move(const PyOperation &self, const PyOperation &other,
                 bool after) {
  self.requireSameTree(other);
  if (self.get()->isAncestor(other.get()) || !other.get()->getBlock())
    throw nb::value_error("cannot move an operation there");
  if (after)
    self.get()->moveAfter(other.get());
  else
    self.get()->moveBefore(other.get());
}

/// Takes the list of children first, so that the callback may edit the IR.
static bool walk(const PyOperation &op, const nb::callable &callback,
                 WalkOrder order) {
  auto visit = [&] {
    PyWalkResult result = PyWalkResult::Advance;
    if (op.handle->op)
      nb::try_cast(callback(PyOperation(op)), result);
    return result;
  };
  if (order == WalkOrder::PreOrder)
    if (PyWalkResult result = visit(); result != PyWalkResult::Advance)
      return result == PyWalkResult::Skip;
  std::vector<PyOperation> children;
  if (op.handle->op)
    for (Region &region : op.get()->getRegions())
      for (Operation &child : region.getOps())
        children.push_back(op.wrap(&child));
  for (const PyOperation &child : children)
    if (!walk(child, callback, order))
      return false;
  return order == WalkOrder::PreOrder || visit() != PyWalkResult::Interrupt;
}

static void bindValue(nb::class_<PyValue> &value) {
  value
      .def_prop_ro("type",
                   [](PyValue &self) {
                     return toPython(
                         PyType{self.owner.getContext(), self.get().getType()});
                   })
      .def_prop_ro("owner",
                   [](PyValue &self) -> std::variant<PyOperation, PyBlock> {
                     if (self.block)
                       return *self.block;
                     return self.owner;
                   })
      .def_prop_ro("users",
                   [](PyValue &self) {
                     std::vector<PyOperation> users;
                     for (Operation *user : self.get().getUsers())
                       users.push_back(self.owner.wrap(user));
                     return users;
                   })
      .def("replace_all_uses_with",
           [](PyValue &self, PyValue &other) {
             self.owner.requireSameTree(other.owner);
             if (self.get() != other.get())
               self.value.replaceAllUsesWith(other.value);
           })
      .def("__eq__",
           [](PyValue &self, nb::handle other) {
             return nb::isinstance<PyValue>(other) &&
                    nb::cast<PyValue &>(other).get() == self.get();
           })
      .def("__hash__",
           [](PyValue &self) { return size_t(hash_value(self.value)); })
      .def("__str__",
           [](PyValue &self) { return toPython(toString(self.get())); });
}

static void bindBlock(nb::class_<PyBlock> &block,
                      nb::class_<PyRegion> &region) {
  region.def_ro("owner", &PyRegion::owner)
      .def_prop_ro("blocks", [](PyRegion &self) {
        std::vector<PyBlock> blocks;
        for (Block &each : self.get())
          blocks.push_back(PyBlock::wrap(self.owner, &each));
        return blocks;
      });

  auto create = [](const PyOperation &owner, Region &parent,
                   Region::iterator place, const std::vector<PyType> &types) {
    SmallVector<Type> unwrapped = getAllIn(owner.getContext(), types);
    auto *created = new Block;
    parent.getBlocks().insert(place, created);
    for (Type type : unwrapped)
      created->addArgument(type, parent.getLoc());
    return PyBlock::wrap(owner, created);
  };
  block.def_ro("owner", &PyBlock::owner)
      .def_prop_ro("arguments",
                   [](PyBlock &self) {
                     return wrapValues(self.owner, self.get()->getArguments());
                   })
      .def_prop_ro("operations", getOperations)
      .def("__iter__",
           [](PyBlock &self) -> nb::typed<nb::iterator, PyOperation> {
             return nb::iter(nb::cast(getOperations(self)));
           })
      .def_static(
          "create_at_start",
          [=](PyRegion &parent, const std::vector<PyType> &types) {
            return create(parent.owner, parent.get(), parent.get().begin(),
                          types);
          },
          "parent"_a, "arg_types"_a = nb::tuple())
      .def(
          "create_after",
          [=](PyBlock &self, const nb::args &types) {
            std::vector<PyType> given;
            if (!nb::try_cast(types, given))
              throw nb::type_error("the arguments must be types");
            return create(self.owner, *self.get()->getParent(),
                          std::next(self.get()->getIterator()), given);
          },
          nb::sig("def create_after(self, *arg_types: Type) -> Block"))
      .def("__eq__", [](PyBlock &self, nb::handle other) {
        return nb::isinstance<PyBlock>(other) &&
               nb::cast<PyBlock &>(other).get() == self.get();
      });
}

static void bindAttributeMap(nb::module_ &module) {
  auto find = [](PyAttributeMap &self, const std::string &name) {
    return name.empty() ? Attribute() : self.owner.get()->getAttr(name);
  };
  nb::class_<PyAttributeMap>(module, "OpAttributeMap")
      .def("__contains__",
           [=](PyAttributeMap &self, const std::string &name) {
             return find(self, name) != nullptr;
           })
      .def("__getitem__",
           [=](PyAttributeMap &self, const std::string &name) {
             if (!find(self, name))
               throw nb::key_error(name.c_str());
             return toPython(
                 PyAttribute{self.owner.getContext(), find(self, name)});
           })
      .def("__setitem__",
           [](PyAttributeMap &self, const std::string &name,
              PyAttribute &value) {
             if (name.empty())
               throw nb::value_error("an attribute needs a name");
             self.owner.get()->setAttr(name,
                                       value.getIn(self.owner.getContext()));
           })
      .def("__delitem__",
           [=](PyAttributeMap &self, const std::string &name) {
             if (!find(self, name))
               throw nb::key_error(name.c_str());
             self.owner.get()->removeAttr(name);
           })
      .def("__iter__",
           [](PyAttributeMap &self) -> nb::typed<nb::iterator, nb::str> {
             nb::list names;
             for (NamedAttribute attribute :
                  self.owner.get()->getAttrDictionary())
               names.append(toPython(attribute.getName().getValue()));
             return nb::iter(names);
           });
}

static void bindOperation(nb::class_<PyOperation> &operation) {
  using Self = const PyOperation &;
  operation
      .def_prop_ro("name",
                   [](Self self) {
                     return toPython(self.get()->getName().getStringRef());
                   })
      .def_prop_ro("context", [](Self self) { return self.getContext(); })
      .def_prop_ro("location",
                   [](Self self) {
                     return PyLocation{self.getContext(), self.get()->getLoc()};
                   })
      .def_prop_ro("operation", [](Self self) { return self; })
      .def_prop_ro(
          "opview",
          [](Self self) -> nb::typed<nb::object, PyOperation> {
            return nb::module_::import_("armature.dialects._ods")
                .attr("view")(PyOperation(self));
          },
          "The same op, as an instance of its class in armature.dialects.")
      .def_prop_ro("parent",
                   [](Self self) -> std::optional<PyOperation> {
                     if (Operation *parent = self.get()->getParentOp())
                       return self.wrap(parent);
                     return std::nullopt;
                   })
      .def_prop_ro(
          "operands",
          [](Self self) { return wrapValues(self, self.get()->getOperands()); })
      .def_prop_ro(
          "results",
          [](Self self) { return wrapValues(self, self.get()->getResults()); })
      .def_prop_ro("result",
                   [](Self self) {
                     if (self.get()->getNumResults() != 1)
                       throw nb::value_error("the operation does not have "
                                             "exactly one result");
                     return PyValue::wrap(self, self.get()->getResult(0));
                   })
      .def_prop_ro("attributes", [](Self self) { return PyAttributeMap{self}; })
      .def_prop_ro("regions",
                   [](Self self) {
                     std::vector<PyRegion> regions;
                     for (unsigned i = 0; i < self.get()->getNumRegions(); ++i)
                       regions.push_back({self, i});
                     return regions;
                   })
      .def("set_operand",
           [](Self self, unsigned index, const PyValue &value) {
             self.requireSameTree(value.owner);
             if (index >= self.get()->getNumOperands())
               throw nb::index_error();
             self.get()->setOperand(index, value.get());
           })
      .def("erase", erase)
      .def("move_before",
           [](Self self, Self other) { move(self, other, false); })
      .def("move_after", [](Self self, Self other) { move(self, other, true); })
      .def(
          "verify",
          [](Self self) {
            self.verifyTree();
            return true;
          },
          "Verifies the op and all that is around it, or raises MLIRError.")
      .def(
          "walk",
          [](Self self, const nb::callable &callback, WalkOrder order) {
            self.get();
            walk(self, callback, order);
          },
          "callback"_a, "walk_order"_a = WalkOrder::PostOrder,
          nb::sig(
              "def walk(self, callback: collections.abc.Callable[[Operation], "
              "WalkResult | None], walk_order: WalkOrder = ...) -> None"))
      .def("get_asm", print, nb::kw_only(), "enable_debug_info"_a = false,
           "print_generic_op_form"_a = false)
      .def("get_bytecode",
           [](Self self) {
             self.verifyTree();
             if (self.get() != self.getRoot())
               throw nb::value_error("only a whole module has bytecode");
             std::string bytes;
             llvm::raw_string_ostream stream(bytes);
             checked(self.getContext().get(), "cannot write bytecode",
                     [&] { return writeBytecodeToFile(self.get(), stream); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__str__", [](Self self) { return print(self, false, false); })
      .def("__eq__",
           [](Self self, nb::handle other) {
             return nb::isinstance<PyOperation>(other) &&
                    nb::cast<Self>(other).handle == self.handle;
           })
      .def("__hash__", [](Self self) {
        return size_t(llvm::hash_value(self.handle.get()));
      });
}

static PyModule parseModule(StringRef source, StringRef name,
                            const std::optional<PyMlirContext> &given) {
  PyMlirContext context = resolve(given);
  OwningOpRef<ModuleOp> module;
  checked(context.get(), "cannot parse the module", [&] {
    module = parseSource(source, name, context.get());
    return success(module.get() != nullptr);
  });
  return {PyOperation::adopt(context, module.release())};
}

static void bindModule(nb::module_ &module) {
  nb::class_<PyModule>(module, "Module")
      .def_static(
          "create",
          [](const std::optional<PyLocation> &given) {
            PyLocation location = resolve(given);
            return PyModule{PyOperation::adopt(
                location.context, ModuleOp::create(location.get()))};
          },
          "loc"_a = nb::none())
      .def_static(
          "parse",
          [](const std::variant<std::string, nb::bytes> &source,
             const std::optional<PyMlirContext> &context) {
            if (const auto *bytes = std::get_if<nb::bytes>(&source))
              return parseModule({bytes->c_str(), bytes->size()}, "-", context);
            return parseModule(std::get<std::string>(source), "-", context);
          },
          "asm"_a, "context"_a = nb::none(), "Parses text or bytecode.")
      .def_ro("operation", &PyModule::operation)
      .def_prop_ro("context",
                   [](PyModule &self) { return self.operation.getContext(); })
      .def_prop_ro("body",
                   [](PyModule &self) {
                     return PyBlock::wrap(
                         self.operation,
                         &self.operation.get()->getRegion(0).front());
                   })
      .def("__str__",
           [](PyModule &self) { return print(self.operation, false, false); });
}

void python::bindOperations(nb::module_ &module) {
  nb::enum_<WalkOrder>(module, "WalkOrder")
      .value("PRE_ORDER", WalkOrder::PreOrder)
      .value("POST_ORDER", WalkOrder::PostOrder);
  nb::enum_<PyWalkResult>(module, "WalkResult")
      .value("ADVANCE", PyWalkResult::Advance)
      .value("INTERRUPT", PyWalkResult::Interrupt)
      .value("SKIP", PyWalkResult::Skip);

  nb::class_<PyOperation> operation(module, "Operation");
  nb::class_<PyValue> value(module, "Value");
  nb::class_<PyBlock> block(module, "Block");
  nb::class_<PyRegion> region(module, "Region");
  bindValue(value);
  bindBlock(block, region);
  bindAttributeMap(module);
  bindInsertionPoint(module);
  bindOperation(operation);
  bindBuilding(operation);
  bindModule(module);
}
