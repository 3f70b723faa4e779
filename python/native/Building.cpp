// Creates operations, and says where they go.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

#include "armature/Input/Source.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/variant.h>

using namespace armature;
using namespace armature::python;
using namespace nb::literals;

namespace {
using MaybeLocation = const std::optional<PyLocation> &;
using MaybePoint = const std::optional<PyInsertionPoint> &;

/// Where a new op goes, and what it may refer to from there.
class Site {
public:
  Site(MaybeLocation givenLocation, MaybePoint givenPoint)
      : point(resolve(givenPoint)),
        location(resolve(givenLocation,
                         point ? std::optional(point->block.owner.getContext())
                               : std::nullopt)) {
    if (point) {
      point->check();
      location.context.requireSame(point->block.owner.getContext());
    }
  }

  const PyMlirContext &getContext() const { return location.context; }
  Location getLocation() const { return location.get(); }

  void requireReachable(const PyOperation &owner) const {
    if (!point)
      throw nb::value_error("an op with operands needs an insertion point: use "
                            "'with InsertionPoint(block):'");
    point->block.owner.requireSameTree(owner);
  }

  SmallVector<Value> use(const std::vector<PyValue> &operands) const {
    SmallVector<Value> values;
    for (const PyValue &operand : operands) {
      requireReachable(operand.owner);
      values.push_back(operand.get());
    }
    return values;
  }

  PyOperation place(Operation *op) const {
    return point ? point->insert(op) : PyOperation::adopt(getContext(), op);
  }

private:
  std::optional<PyInsertionPoint> point;
  PyLocation location;
};
} // namespace

static RegisteredOperationName lookUp(MLIRContext *context, StringRef name) {
  context->getOrLoadDialect(name.split('.').first);
  if (auto found = RegisteredOperationName::lookup(name, context))
    return *found;
  throw nb::value_error(("there is no op named '" + name + "'").str().c_str());
}

/// Type inference trusts its operands and attributes. So this first verifies
/// the op with placeholder results: ODS checks results last, and only a
/// complaint about them is expected.
static LogicalResult inferResults(OperationState &state, unsigned count) {
  state.types.assign(count, NoneType::get(state.getContext()));
  OwningOpRef<Operation *> probe = Operation::create(state);
  state.types.clear();
  auto inference = dyn_cast<InferTypeOpInterface>(*probe);
  if (!inference)
    return probe->emitOpError("cannot infer its result types");

  std::string complaint;
  {
    ScopedDiagnosticHandler handler(state.getContext(), [&](Diagnostic &found) {
      complaint = found.str();
    });
    std::ignore = state.name.verifyInvariants(*probe);
  }
  StringRef reason = StringRef(complaint).split("' op ").second;
  if (reason.starts_with("operand") || reason.contains("attribute '") ||
      (reason.contains(" operand") && !reason.contains("result") &&
       !reason.contains("failed to verify")) ||
      reason.contains("region") || reason.contains("number of"))
    return probe->emitError(complaint);
  return inference.inferReturnTypes(
      state.getContext(), state.location, probe->getOperands(),
      probe->getRawDictionaryAttrs(), probe->getPropertiesStorage(),
      probe->getRegions(), state.types);
}

static PyOperation
create(const std::string &name,
       const std::variant<std::vector<PyType>, uint8_t> &results,
       const std::vector<PyValue> &operands,
       const std::map<std::string, PyAttribute> &attributes,
       const std::vector<PyBlock> &successors, uint8_t regions,
       MaybeLocation location, MaybePoint point) {
  Site site(location, point);
  const PyMlirContext &context = site.getContext();
  OperationState state(site.getLocation(), lookUp(context.get(), name));
  state.addOperands(site.use(operands));
  for (const auto &[key, attribute] : attributes) {
    if (key.empty())
      throw nb::value_error("an attribute needs a name");
    state.addAttribute(key, attribute.getIn(context));
  }
  for (const PyBlock &successor : successors) {
    site.requireReachable(successor.owner);
    state.addSuccessors(successor.get());
  }
  for (unsigned i = 0; i < regions; ++i)
    state.addRegion();

  if (const auto *types = std::get_if<std::vector<PyType>>(&results))
    state.addTypes(getAllIn(context, *types));
  else
    checked(context.get(), "cannot build " + name,
            [&] { return inferResults(state, std::get<uint8_t>(results)); });
  return site.place(Operation::create(state));
}

/// Lets the op's own parser fill in what its syntax leaves out.
static PyOperation createFromAssembly(const std::string &assembly,
                                      const std::vector<PyValue> &operands,
                                      MaybeLocation location,
                                      MaybePoint point) {
  Site site(location, point);
  SmallVector<Value> values = site.use(operands);
  std::string source = "func.func @holder(";
  for (auto [i, value] : llvm::enumerate(values))
    source += (i ? ", %" : "%") + std::to_string(i) + ": " +
              toString(value.getType());
  source += ") {\n" + assembly + "\nreturn\n}";

  MLIRContext *context = site.getContext().get();
  OwningOpRef<ModuleOp> holder;
  std::string complaint;
  {
    ScopedDiagnosticHandler handler(context, [&](Diagnostic &found) {
      if (complaint.empty())
        complaint = found.str();
    });
    holder = parseSource(source, "-", context);
  }
  checked(context, "cannot build the op", [&]() -> LogicalResult {
    return holder ? success() : emitError(site.getLocation(), complaint);
  });

  Block &body = holder->getBody()->front().getRegion(0).front();
  if (body.getOperations().size() != 2 || body.front().getNumSuccessors())
    throw nb::value_error("the assembly must hold exactly one op");
  IRMapping mapping;
  mapping.map(body.getArguments(), values);
  Operation *op = body.front().clone(mapping);
  op->walk([&](Operation *nested) { nested->setLoc(site.getLocation()); });
  return site.place(op);
}

void python::bindBuilding(nb::class_<PyOperation> &operation) {
  operation
      .def(nb::init<const PyOperation &>(), "operation"_a,
           "Makes another object for the same op.")
      .def_static("create", create, "name"_a, "results"_a = nb::tuple(),
                  "operands"_a = nb::tuple(), "attributes"_a = nb::dict(),
                  "successors"_a = nb::tuple(), "regions"_a = 0,
                  "loc"_a = nb::none(), "ip"_a = nb::none(),
                  "Creates any op. `results` lists their types, or counts the "
                  "results whose types the op is to infer.")
      .def_static("create_from_assembly", createFromAssembly, "asm"_a,
                  "operands"_a = nb::tuple(), "loc"_a = nb::none(),
                  "ip"_a = nb::none(),
                  "Creates one op from text in which %0, %1... are `operands`.")
      .def_static(
          "infers_results",
          [](const std::string &name,
             const std::optional<PyMlirContext> &context) {
            return lookUp(resolve(context).get(), name)
                .hasInterface<InferTypeOpInterface>();
          },
          "name"_a, "context"_a = nb::none());
}

static PyInsertionPoint getPointBefore(const PyOperation &op) {
  if (!op.get()->getBlock())
    throw nb::value_error("the operation is not in a block");
  return {PyBlock::wrap(op, op.get()->getBlock()), op};
}

static void insertTree(const PyInsertionPoint &point, const PyOperation &op) {
  const PyOperation &owner = point.block.owner;
  point.check();
  op.getContext().requireSame(owner.getContext());
  if (op.get()->getBlock() || op.get() == owner.getRoot())
    throw nb::value_error("only an op with no parent can be inserted, and not "
                          "into itself");
  point.insert(op.get());
  op.handle->tree->root = nullptr;
  op.handle->tree->owner = owner.handle->tree;
}

void python::bindInsertionPoint(nb::module_ &module) {
  using Point = PyInsertionPoint;
  nb::class_<Point> binding(module, "InsertionPoint",
                            "The end of a block, or the place before an op.");
  bindExit(binding);
  binding
      .def("__init__",
           [](Point *self, const PyBlock &block) {
             new (self) Point{block, std::nullopt};
           })
      .def("__init__",
           [](Point *self, const PyOperation &before) {
             new (self) Point(getPointBefore(before));
           })
      .def_static("at_block_begin",
                  [](const PyBlock &block) {
                    return block.get()->empty()
                               ? Point{block, std::nullopt}
                               : getPointBefore(
                                     block.owner.wrap(&block.get()->front()));
                  })
      .def_static("at_block_terminator",
                  [](const PyBlock &block) {
                    if (!block.get()->mightHaveTerminator())
                      throw nb::value_error("the block has no terminator");
                    return getPointBefore(
                        block.owner.wrap(&block.get()->back()));
                  })
      .def_ro("block", &Point::block)
      .def("insert", insertTree, "operation"_a)
      .def("__enter__", [](nb::pointer_and_handle<Point> self) {
        enterScope(self.p->block.owner.getContext(), {}, self.h);
        return *self.p;
      });
}
