// Pass managers, with every upstream pass and Armature's.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Input/Source.h"
#include "armature/Pipeline/Registration.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/ScopeExit.h"

#include <mutex>
#include <nanobind/stl/variant.h>

using namespace armature;
using namespace armature::python;
using namespace nb::literals;

namespace {
struct PyPassManager {
  PyMlirContext context;
  std::shared_ptr<PassManager> manager;

  PyPassManager(const std::string &anchor,
                const std::optional<PyMlirContext> &given)
      : context(resolve(given)),
        manager(std::make_shared<PassManager>(context.get(), anchor,
                                              PassManager::Nesting::Implicit)) {
    // This takes a while, so it waits until it is needed.
    static std::once_flag registered;
    std::call_once(registered, [] {
      registerAllPasses();
      registerPasses();
    });
  }

  PassManager &get() const {
    context.get();
    return *manager;
  }
};
} // namespace

static void requireShallow(const PyPassManager &self, StringRef pipeline) {
  MLIRContext *context = self.context.get();
  checked(context, "invalid pipeline",
          [&] { return checkNesting(pipeline, "-", context); });
}

static PyPassManager parse(const std::string &pipeline,
                           const std::optional<PyMlirContext> &context) {
  PyPassManager result(PassManager::getAnyOpAnchorName().str(), context);
  requireShallow(result, pipeline);
  std::string message;
  llvm::raw_string_ostream stream(message);
  FailureOr<OpPassManager> parsed = parsePassPipeline(pipeline, stream);
  if (failed(parsed))
    throw nb::value_error(("invalid pipeline: " + message).c_str());
  static_cast<OpPassManager &>(result.get()) = std::move(*parsed);
  return result;
}

static void add(PyPassManager &self, const std::string &pipeline) {
  requireShallow(self, pipeline);
  std::string message;
  llvm::raw_string_ostream stream(message);
  // Parsing into a copy leaves no half of a bad pipeline behind.
  OpPassManager extended(self.get());
  if (failed(parsePassPipeline(pipeline, extended, stream)))
    throw nb::value_error(("invalid pipeline: " + message).c_str());
  static_cast<OpPassManager &>(self.get()) = std::move(extended);
}

static nb::object run(PyPassManager &self,
                      const std::variant<PyOperation, PyModule> &target) {
  const auto *module = std::get_if<PyModule>(&target);
  PyOperation op = module ? module->operation : std::get<PyOperation>(target);
  self.context.requireSame(op.getContext());
  op.verifyTree();
  Operation *root = op.get();
  if (!root->hasTrait<OpTrait::IsIsolatedFromAbove>())
    throw nb::value_error("passes run on a module or a function");
  op.forgetContents();

  PassManager &manager = self.get();
  bool &busy = self.context.state->busy;
  return checked(root->getContext(), "the passes failed", [&] {
    busy = true;
    llvm::scope_exit idle([&] { busy = false; });
    nb::gil_scoped_release unlocked;
    return manager.run(root);
  });
}

void python::bindPasses(nb::module_ &module) {
  nb::class_<PyPassManager>(module, "PassManager")
      .def(
          nb::init<const std::string &, const std::optional<PyMlirContext> &>(),
          "anchor_op"_a = "builtin.module", "context"_a = nb::none())
      .def_static("parse", parse, "pipeline"_a, "context"_a = nb::none(),
                  "Parses text such as 'builtin.module(canonicalize,cse)'.")
      .def("add", add, "pipeline"_a,
           "Appends passes, such as 'canonicalize,cse'.")
      .def("run", run, "operation"_a,
           "Runs the passes, and returns their remarks and warnings. Objects "
           "for "
           "what lay inside the op become stale.")
      .def("__str__", [](PyPassManager &self) {
        std::string text;
        llvm::raw_string_ostream stream(text);
        self.get().printAsTextualPipeline(stream);
        return toPython(text);
      });
}
