// Contexts, locations, diagnostics, and the defaults that 'with' sets.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "mlir/IR/Diagnostics.h"

#include <stdexcept>

using namespace armature;
using namespace armature::python;
using namespace nb::literals;

namespace {
/// A diagnostic as plain data, which can be recorded without the GIL.
struct Record {
  explicit Record(const Diagnostic &diagnostic)
      : severity(diagnostic.getSeverity()), location(diagnostic.getLocation()),
        message(diagnostic.str()) {
    for (const Diagnostic &note : diagnostic.getNotes())
      notes.emplace_back(note);
  }

  DiagnosticSeverity severity;
  Location location;
  std::string message;
  std::vector<Record> notes;
};

/// The fields of the tuple that describes a `with` scope.
enum ScopeField { ContextField, LocationField, InsertionField, OuterField };
} // namespace

static nb::object describe(ArrayRef<Record> records) {
  nb::object make = nb::module_::import_("armature.errors").attr("Diagnostic");
  nb::list described;
  for (const Record &record : records) {
    constexpr const char *severities[] = {"note", "warning", "error", "remark"};
    nb::dict place;
    if (auto file = record.location->findInstanceOf<FileLineColLoc>()) {
      place["file"] = toPython(file.getFilename().getValue());
      place["line"] = file.getLine();
      place["column"] = file.getColumn();
    }
    described.append(make(severities[static_cast<int>(record.severity)],
                          toPython(record.message), describe(record.notes),
                          **place));
  }
  return nb::tuple(described);
}

nb::object python::checked(MLIRContext *context, StringRef failure,
                           function_ref<LogicalResult()> action) {
  std::vector<Record> records;
  bool succeeded = [&] {
    ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
      records.emplace_back(diagnostic);
    });
    return action().succeeded();
  }();
  if (succeeded)
    return records.empty() ? nb::tuple() : describe(records);
  nb::object error = nb::module_::import_("armature.errors").attr("MLIRError");
  PyErr_SetObject(error.ptr(),
                  error(toPython(failure), describe(records)).ptr());
  throw nb::python_error();
}

/// A context variable, so that each thread and task has its own scopes.
static nb::object getScopeVariable() {
  return nb::module_::import_("armature._native").attr("_scope");
}

static nb::object getScopeField(ScopeField field) {
  nb::object scope = getScopeVariable().attr("get")(nb::none());
  return scope.is_none() ? scope : scope[static_cast<int>(field)];
}

void python::enterScope(const PyMlirContext &context, nb::handle location,
                        nb::handle insertionPoint) {
  nb::object outer = getScopeField(ContextField);
  bool inherits =
      !outer.is_none() && nb::cast<PyMlirContext>(outer).state == context.state;
  auto choose = [&](nb::handle given, ScopeField field) {
    return given      ? nb::borrow(given)
           : inherits ? getScopeField(field)
                      : nb::none();
  };
  nb::object variable = getScopeVariable();
  variable.attr("set")(nb::make_tuple(PyMlirContext(context),
                                      choose(location, LocationField),
                                      choose(insertionPoint, InsertionField),
                                      variable.attr("get")(nb::none())));
}

void python::exitScope() {
  getScopeVariable().attr("set")(getScopeField(OuterField));
}

template <typename T>
static std::optional<T> getDefault(const std::optional<T> &given,
                                   ScopeField field) {
  return given ? given : nb::cast<std::optional<T>>(getScopeField(field));
}

PyMlirContext python::resolve(const std::optional<PyMlirContext> &given) {
  if (std::optional<PyMlirContext> context = getDefault(given, ContextField))
    return *context;
  throw std::runtime_error("this needs a context: use 'with Context():'");
}

std::optional<PyInsertionPoint>
python::resolve(const std::optional<PyInsertionPoint> &given) {
  return getDefault(given, InsertionField);
}

static LocationAttr getCallerLocation(MLIRContext *context) {
  nb::object frame =
      nb::borrow(reinterpret_cast<PyObject *>(PyEval_GetFrame()));
  for (; frame && !frame.is_none(); frame = frame.attr("f_back")) {
    nb::str module(frame.attr("f_globals").attr("get")("__name__", ""));
    if (nb::cast<bool>(module.attr("startswith")("armature.")))
      continue;
    auto file = nb::cast<nb::bytes>(frame.attr("f_code")
                                        .attr("co_filename")
                                        .attr("encode")("utf-8", "replace"));
    return FileLineColLoc::get(context, StringRef(file.c_str(), file.size()),
                               nb::cast<unsigned>(frame.attr("f_lineno")), 1);
  }
  return UnknownLoc::get(context);
}

PyLocation python::resolve(const std::optional<PyLocation> &given,
                           const std::optional<PyMlirContext> &context) {
  if (std::optional<PyLocation> location = getDefault(given, LocationField))
    return *location;
  PyMlirContext owner = resolve(context);
  return {owner, getCallerLocation(owner.get())};
}

void python::bindContext(nb::module_ &module) {
  module.attr("_scope") =
      nb::module_::import_("contextvars").attr("ContextVar")("armature.scope");
  using MaybeContext = const std::optional<PyMlirContext> &;

  nb::class_<PyMlirContext> contextClass(
      module, "Context",
      "Owns types, attributes and dialects. It has every "
      "upstream dialect and Armature's.");
  bindExit(contextClass);
  contextClass
      .def("__init__",
           [](PyMlirContext *self) {
             new (self) PyMlirContext{std::make_shared<ContextState>()};
           })
      .def("__enter__",
           [](const PyMlirContext &self) {
             enterScope(self, {}, {});
             return self;
           })
      .def("__eq__",
           [](const PyMlirContext &self, nb::handle other) {
             return nb::isinstance<PyMlirContext>(other) &&
                    nb::cast<const PyMlirContext &>(other).state == self.state;
           })
      .def("__hash__",
           [](const PyMlirContext &self) {
             return size_t(llvm::hash_value(self.state.get()));
           })
      .def_prop_ro_static(
          "current",
          [](nb::handle) {
            return getDefault<PyMlirContext>({}, ContextField);
          },
          nb::for_getter(nb::sig("def current(/) -> Context | None")),
          "The context of the enclosing `with` statement, or None.")
      .def_static(
          "get_current", [] { return resolve(std::optional<PyMlirContext>()); },
          "The context of the enclosing `with` statement.");

  nb::class_<PyLocation> location(
      module, "Location",
      "Where an op came from. Without one, an op gets the line of Python that "
      "built it.");
  bindUniqued(location);
  bindExit(location);
  location
      .def_static(
          "unknown",
          [](MaybeContext given) {
            PyMlirContext context = resolve(given);
            return PyLocation{context, UnknownLoc::get(context.get())};
          },
          "context"_a = nb::none())
      .def_static(
          "file",
          [](const std::string &name, unsigned line, unsigned column,
             MaybeContext given) {
            PyMlirContext context = resolve(given);
            return PyLocation{context, FileLineColLoc::get(context.get(), name,
                                                           line, column)};
          },
          "filename"_a, "line"_a, "col"_a, "context"_a = nb::none())
      .def_static(
          "name",
          [](const std::string &name, const std::optional<PyLocation> &child,
             MaybeContext given) {
            PyMlirContext context = resolve(given);
            auto text = StringAttr::get(context.get(), name);
            return PyLocation{context,
                              child ? NameLoc::get(text, child->getIn(context))
                                    : NameLoc::get(text)};
          },
          "name"_a, "child"_a = nb::none(), "context"_a = nb::none())
      .def("__enter__", [](nb::pointer_and_handle<PyLocation> self) {
        enterScope(self.p->context, self.h, {});
        return *self.p;
      });
}
