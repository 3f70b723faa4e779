// How Python holds contexts and IR. Every access goes through a check, so that
// a stale or misused object raises an exception.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_PYTHON_NATIVE_HANDLES_H
#define ARMATURE_PYTHON_NATIVE_HANDLES_H

#include "armature/Namespace.h"
#include "mlir/IR/OpDefinition.h"

#include <memory>
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace armature::python {
namespace nb = nanobind;

struct OpHandle;

/// Lives as long as anything that was made in it.
struct ContextState {
  ContextState();

  MLIRContext context;
  DenseMap<Operation *, std::weak_ptr<OpHandle>> handles;
  /// Set while a thread works in the context without the GIL.
  bool busy = false;
};

struct PyMlirContext {
  std::shared_ptr<ContextState> state;

  MLIRContext *get() const;
  void requireSame(const PyMlirContext &other) const;
};

/// A type, attribute or location: these last as long as their context.
template <typename T>
struct Uniqued {
  using Root = Uniqued;

  PyMlirContext context;
  T value;

  T get() const {
    context.get();
    return value;
  }
  T getIn(const PyMlirContext &user) const {
    user.requireSame(context);
    return get();
  }
};
using PyType = Uniqued<Type>;
using PyAttribute = Uniqued<Attribute>;
using PyLocation = Uniqued<LocationAttr>;

template <typename T>
SmallVector<T> getAllIn(const PyMlirContext &context,
                        const std::vector<Uniqued<T>> &items) {
  SmallVector<T> values;
  for (const Uniqued<T> &item : items)
    values.push_back(item.getIn(context));
  return values;
}

/// Owns an op that has no parent. No value or block is ever used outside its
/// own tree, so a tree can always be destroyed.
struct Tree {
  ~Tree();

  PyMlirContext context;
  /// Null once the op is erased, or inserted into `owner`.
  Operation *root;
  std::shared_ptr<Tree> owner;
};

/// There is at most one for each op.
struct OpHandle {
  ~OpHandle();

  std::shared_ptr<Tree> tree;
  /// Null once the op is erased, or a pass may have erased it.
  Operation *op;
  /// Counts the pass runs that may have replaced the op's own blocks.
  unsigned generation = 0;
};

struct PyOperation {
  std::shared_ptr<OpHandle> handle;

  /// Takes ownership of an op that has no parent.
  static PyOperation adopt(const PyMlirContext &context, Operation *root);
  /// Returns the handle of another op in the same tree.
  PyOperation wrap(Operation *op) const;

  Operation *get() const;
  const PyMlirContext &getContext() const { return handle->tree->context; }
  Operation *getRoot() const;
  void requireSameTree(const PyOperation &other) const;
  /// Makes the handles of all that lies inside the op stale.
  void forgetContents() const;
  /// Verifies the whole tree: an op's verifier may trust the ops around it.
  void verifyTree() const;
};

struct PyBlock {
  PyOperation owner;
  Block *block;
  unsigned generation;

  /// `relative` is any op in the block's tree.
  static PyBlock wrap(const PyOperation &relative, Block *block);
  Block *get() const;
};

struct PyValue {
  /// The op that defines it, or that holds the block whose argument it is.
  PyOperation owner;
  Value value;
  std::optional<PyBlock> block;

  static PyValue wrap(const PyOperation &relative, Value value);
  Value get() const;
};

struct PyModule {
  PyOperation operation;
};

struct PyInsertionPoint {
  PyBlock block;
  /// Absent for the end of the block.
  std::optional<PyOperation> before;

  /// Inserts a new op that has no owner yet.
  PyOperation insert(Operation *op) const;
  /// Throws unless `insert` would succeed.
  void check() const;
};

/// Returns Python objects of the most specific class.
nb::typed<nb::object, PyType> toPython(const PyType &type);
nb::typed<nb::object, PyAttribute> toPython(const PyAttribute &attribute);

/// Raises armature.errors.MLIRError if `action` fails, with its diagnostics.
/// Otherwise returns them, as a list.
nb::object checked(MLIRContext *context, StringRef failure,
                   function_ref<LogicalResult()> action);

/// What the enclosing `with` statements say, unless it is given.
PyMlirContext resolve(const std::optional<PyMlirContext> &given);
/// Falls back to the line of Python that called into the package.
PyLocation resolve(const std::optional<PyLocation> &given,
                   const std::optional<PyMlirContext> &context = std::nullopt);
std::optional<PyInsertionPoint>
resolve(const std::optional<PyInsertionPoint> &given);

template <typename T>
std::string toString(T printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

/// Names and strings in IR may hold any bytes.
nb::str toPython(StringRef text);

/// Gives a class of uniqued objects its context, equality, hash and text.
template <typename T>
void bindUniqued(nb::class_<Uniqued<T>> &binding) {
  using Self = Uniqued<T>;
  binding.def_ro("context", &Self::context)
      .def("__eq__",
           [](const Self &self, nb::handle other) {
             return nb::isinstance<Self>(other) &&
                    nb::cast<const Self &>(other).value == self.value;
           })
      .def("__hash__",
           [](const Self &self) { return size_t(hash_value(self.value)); })
      .def("__str__",
           [](const Self &self) { return toPython(toString(self.get())); })
      .def("__repr__", [](nb::pointer_and_handle<Self> self) {
        return nb::str("{}({})").format(self.h.type().attr("__name__"),
                                        toPython(toString(self.p->get())));
      });
}

/// The Python class of one kind of type or attribute.
template <typename T, typename Base>
struct Specific : Base {
  static Specific from(const typename Base::Root &general) {
    if (!isa<T>(general.get()))
      throw nb::value_error(
          (toString(general.value) + " is not of this class").c_str());
    Specific specific;
    static_cast<typename Base::Root &>(specific) = general;
    return specific;
  }
  T getSpecific() const { return cast<T>(this->get()); }
};

/// As upstream has it, calling such a class on a general object is a cast.
template <typename T, typename Base>
nb::class_<Specific<T, Base>, Base> bindSpecific(nb::module_ &module,
                                                 const char *name) {
  using Self = Specific<T, Base>;
  return nb::class_<Self, Base>(module, name)
      .def("__init__", [](Self *self, const typename Base::Root &general) {
        new (self) Self(Self::from(general));
      });
}

void bindContext(nb::module_ &module);
void bindTypes(nb::module_ &module);
void bindAttributes(nb::module_ &module);
void bindOperations(nb::module_ &module);
void bindBuilding(nb::class_<PyOperation> &operation);
void bindInsertionPoint(nb::module_ &module);
void bindPasses(nb::module_ &module);
void bindData(nb::module_ &module);
void bindProgram(nb::module_ &module);

/// Sets the defaults for `resolve`. A null handle leaves one as it is.
void enterScope(const PyMlirContext &context, nb::handle location,
                nb::handle insertionPoint);
void exitScope();

template <typename T>
void bindExit(nb::class_<T> &binding) {
  binding.def(
      "__exit__",
      [](const T &, nb::handle, nb::handle, nb::handle) { exitScope(); },
      nb::arg().none(), nb::arg().none(), nb::arg().none());
}

} // namespace armature::python

#endif // ARMATURE_PYTHON_NATIVE_HANDLES_H
