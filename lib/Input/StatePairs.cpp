// Checks the pairs of `--state` against the functions that they apply to.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/StatePairs.h"

#include "armature/Input/Signature.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace armature;

namespace {
struct Pair {
  StringRef text;
  /// Empty for every function that has both positions.
  StringRef function;
  unsigned argument = 0, result = 0;

  bool parse() {
    auto [front, last] = text.rsplit(':');
    StringRef middle = front;
    if (front.contains(':'))
      std::tie(function, middle) = front.rsplit(':');
    function.consume_front("@");
    return llvm::to_integer(middle, argument, 10) &&
           llvm::to_integer(last, result, 10);
  }
  bool fits(func::FuncOp candidate) const {
    return argument < candidate.getNumArguments() &&
           result < candidate.getNumResults();
  }
  InFlightDiagnostic refuse(Location loc) const {
    return emitError(loc, "--state=") << text << ": ";
  }
};
} // namespace

static LogicalResult mark(func::FuncOp function, const Pair &pair) {
  auto refuse = [&] {
    return pair.refuse(function.getLoc())
           << "in @" << function.getName() << ", ";
  };
  FunctionType type = function.getFunctionType();
  if (!pair.fits(function))
    return refuse() << "there are " << type.getNumInputs() << " arguments and "
                    << type.getNumResults() << " results, which count from 0";
  auto before = dyn_cast<RankedTensorType>(type.getInput(pair.argument));
  auto after = dyn_cast<RankedTensorType>(type.getResult(pair.result));
  if (!before || !after || before.getElementType() != after.getElementType() ||
      failed(verifyCompatibleShape(before, after))) {
    InFlightDiagnostic error = refuse();
    error << "the argument is " << type.getInput(pair.argument)
          << " and the result is " << type.getResult(pair.result)
          << "; they must be ranked tensors of one shape and element type";
    if (pair.function.empty())
      error.attachNote() << "FUNCTION:ARGUMENT:RESULT applies to one function";
    return error;
  }
  for (unsigned result : llvm::seq(type.getNumResults())) {
    auto taken =
        function.getResultAttrOfType<IntegerAttr>(result, stateAttrName);
    if (taken && (taken.getValue() == pair.argument) != (result == pair.result))
      return refuse() << "result " << result
                      << " is already written over argument "
                      << taken.getValue().getLimitedValue();
  }
  function.setResultAttr(pair.result, stateAttrName,
                         Builder(function).getI64IntegerAttr(pair.argument));
  return success();
}

static LogicalResult mark(ModuleOp module, const Pair &pair) {
  auto functions =
      llvm::filter_to_vector(module.getOps<func::FuncOp>(), [&](auto function) {
        return isEntry(function) && hasTensors(function.getFunctionType()) &&
               (pair.function.empty() || pair.function == function.getName());
      });
  if (functions.size() > 1)
    llvm::erase_if(functions, [&](auto each) { return !pair.fits(each); });
  if (!functions.empty())
    return success(llvm::all_of(
        functions, [&](auto each) { return succeeded(mark(each, pair)); }));
  return pair.refuse(UnknownLoc::get(module.getContext()))
         << "no public function on tensors has "
         << (pair.function.empty() ? "both positions" : "that name");
}

LogicalResult armature::markStatePairs(ModuleOp module, StringRef text) {
  for (auto function : module.getOps<func::FuncOp>())
    for (unsigned result : llvm::seq(function.getNumResults()))
      if (auto earlier =
              function.getResultAttrOfType<IntegerAttr>(result, stateAttrName);
          earlier &&
          failed(mark(function,
                      {stateAttrName, function.getName(),
                       unsigned(earlier.getValue().getLimitedValue(UINT_MAX)),
                       result})))
        return failure();
  if (text.empty())
    return success();
  for (StringRef item : llvm::split(text, ',')) {
    Pair pair{item.trim(), ""};
    if (!pair.parse())
      return pair.refuse(UnknownLoc::get(module.getContext()))
             << "expected two positions, as in 2:1 or decode:2:1";
    if (failed(mark(module, pair)))
      return failure();
  }
  return success();
}
