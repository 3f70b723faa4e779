// The two calling conventions of armature/Object/Entry.h, from the caller's
// side.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Call.h"

#include "armature/Errors.h"

#include <cstring>
#include <map>

using namespace armature;
using namespace armature::run;
using Kind = Parameter::Kind;

static size_t countFields(const Parameter &parameter) {
  return parameter.kind == Kind::MemRef ? 3 + 2 * parameter.shape.size() : 1;
}

static Array toArray(const ElementType &element, ArrayRef<int64_t> values) {
  Array array{element,
              {static_cast<int64_t>(values.size())},
              std::string(values.size() * element.bytes, '\0')};
  for (auto [i, value] : llvm::enumerate(values))
    array.setInteger(i, value);
  return array;
}

namespace {
class Call {
public:
  Call(const Entry &entry, const CallOptions &options, unsigned pointerBytes,
       Buffers &buffers, Invoke invoke)
      : entry(entry), options(options), buffers(buffers), invoke(invoke),
        word(getIntegerElement(8 * pointerBytes)) {}

  llvm::Expected<Outcome> run(ArrayRef<Array> arguments) {
    if (llvm::Error error = placeOverlaps(arguments))
      return error;
    SmallVector<int64_t> sizes;
    for (auto [i, argument] : llvm::enumerate(arguments)) {
      const Parameter &parameter = entry.arguments[i];
      // A tensor's sizes follow its data.
      size_t firstSize = slots.size() + (parameter.kind == Kind::Tensor);
      if (llvm::Error error = passArgument(i, argument))
        return error;
      if (parameter.isSizeArgument)
        sizes.append(slots.begin() + firstSize, slots.end());
    }
    if (llvm::Error error = sizeWorkspace(sizes))
      return error;
    if (options.onlySizesWorkspace)
      return std::move(outcome);
    if (llvm::Error error = entry.convention == Convention::MLIR
                                ? callMLIR()
                                : callPlainC(arguments))
      return error;
    if (llvm::Error error = buffers.checkPoison())
      return error;

    for (auto [i, before] : llvm::enumerate(arguments)) {
      const Parameter &parameter = entry.arguments[i];
      llvm::Expected<Array> after =
          parameter.kind == Kind::Scalar || parameter.workspaceOffset
              ? llvm::Expected<Array>(before)
              : buffers.read(views[i], before.element);
      if (!after)
        return after.takeError();
      if (parameter.kind == Kind::Tensor && !parameter.statePartner &&
          after->data != before.data)
        return makeError("wrote to argument {0}, which is a tensor", i);
      outcome.arguments.push_back(std::move(*after));
    }
    return std::move(outcome);
  }

private:
  /// Gives each group of overlapping arguments one buffer.
  llvm::Error placeOverlaps(ArrayRef<Array> arguments) {
    std::map<unsigned, Array> groups;
    for (const Overlap &overlap : options.overlaps) {
      const std::string &data = arguments[overlap.argument].data;
      Array &group = groups[overlap.group];
      group.data.resize(
          std::max(group.data.size(), overlap.byteOffset + data.size()));
      llvm::copy(data, group.data.begin() + overlap.byteOffset);
    }
    for (auto &[number, group] : groups) {
      llvm::Expected<View> view =
          buffers.add("overlapping arguments", getIntegerElement(8),
                      View::getDense(int64_t(group.data.size())),
                      options.alignment, &group);
      if (!view)
        return view.takeError();
      for (const Overlap &overlap : options.overlaps)
        if (overlap.group == number)
          sharedPlaces[overlap.argument] = view->base + overlap.byteOffset;
    }
    return llvm::Error::success();
  }

  llvm::Expected<View> placeArgument(size_t number, const Array &argument) {
    const Parameter &parameter = entry.arguments[number];
    auto shared = sharedPlaces.find(number);
    View dense = View::getDense(argument.shape), view = dense;
    if (parameter.kind == Kind::MemRef)
      view = View::get(parameter, argument.shape,
                       options.spreadStrides && shared == sharedPlaces.end());
    if (shared == sharedPlaces.end())
      return buffers.add("argument " + Twine(number), argument.element, view,
                         options.alignment, &argument);
    if (view.strides != dense.strides)
      return makeError("cannot run: argument {0} overlaps another, and its "
                       "layout has gaps",
                       number);
    view.base = shared->second - view.offset * argument.element.bytes;
    return view;
  }

  /// Adds a buffer, and passes its address.
  llvm::Expected<View> passBuffer(const Twine &name, const ElementType &element,
                                  ArrayRef<int64_t> shape, uint64_t alignment,
                                  const Array *contents = nullptr) {
    llvm::Expected<View> view =
        buffers.add(name, element, View::getDense(shape), alignment, contents);
    if (view)
      slots.push_back(view->base);
    return view;
  }

  llvm::Error passArgument(size_t number, const Array &argument) {
    const Parameter &parameter = entry.arguments[number];
    View &view = views.emplace_back();

    if (parameter.kind == Kind::Scalar) {
      int64_t &slot = slots.emplace_back(0);
      if (argument.holdsIntegers())
        slot = argument.getInteger(0);
      else
        std::memcpy(&slot, argument.data.data(), argument.data.size());
      return llvm::Error::success();
    }

    if (parameter.workspaceOffset) {
      // Its address is known once the workspace's size is.
      workspaceSlots[number] = slots.size();
      slots.push_back(0);
      return llvm::Error::success();
    }
    if (llvm::Error error = placeArgument(number, argument).moveInto(view))
      return error;
    if (parameter.kind == Kind::Tensor) {
      slots.push_back(view.base);
      for (auto [size, declared] : llvm::zip(argument.shape, parameter.shape))
        if (declared == Parameter::dynamic)
          slots.push_back(size);
      return llvm::Error::success();
    }
    if (entry.convention == Convention::MLIR) {
      slots.append(view.getDescriptor());
      return llvm::Error::success();
    }
    Array descriptor = toArray(word, view.getDescriptor());
    return passBuffer("the descriptor of argument " + Twine(number), word,
                      descriptor.shape, 1, &descriptor)
        .takeError();
  }

  llvm::Expected<SmallVector<int64_t>>
  readIntegers(const View &view, const ElementType &element) {
    llvm::Expected<Array> array = buffers.read(view, element);
    if (!array)
      return array.takeError();
    SmallVector<int64_t> values;
    for (int64_t i = 0; i < array->size(); ++i)
      values.push_back(array->getInteger(i));
    return values;
  }

  /// Calls a thunk with those argument slots, and returns its result slots.
  llvm::Expected<SmallVector<int64_t>>
  invokeThunk(Thunk thunk, ArrayRef<int64_t> arguments, size_t resultCount) {
    SmallVector<int64_t> frame(arguments);
    frame.append(resultCount, 0);
    Array contents = toArray(getIntegerElement(8 * slotBytes), frame);
    llvm::Expected<View> view =
        buffers.add("the call's frame", contents.element,
                    View::getDense(contents.shape), 1, &contents);
    if (!view)
      return view.takeError();
    if (llvm::Error error = invoke(thunk, view->base))
      return error;
    view->offset = arguments.size();
    view->shape[0] = resultCount;
    return readIntegers(*view, contents.element);
  }

  llvm::Error addResult(llvm::Expected<Array> result) {
    return std::move(result).moveInto(outcome.results.emplace_back());
  }

  llvm::Error addMemRefResult(ArrayRef<int64_t> fields,
                              const ElementType &element) {
    View view = View::fromDescriptor(fields);
    // Addresses have no sign, and the other fields do.
    view.base &= llvm::maskTrailingOnes<uint64_t>(word.bits);
    view.offset = llvm::SignExtend64(view.offset, word.bits);
    for (int64_t &stride : view.strides)
      stride = llvm::SignExtend64(stride, word.bits);
    return addResult(buffers.read(view, element));
  }

  llvm::Error callMLIR() {
    size_t count = 0;
    for (const Parameter &result : entry.results)
      count += countFields(result);
    llvm::Expected<SmallVector<int64_t>> returned =
        invokeThunk(Thunk::Entry, slots, count);
    if (!returned)
      return returned.takeError();

    ArrayRef<int64_t> rest = *returned;
    for (const Parameter &result : entry.results) {
      ArrayRef<int64_t> fields = rest.take_front(countFields(result));
      rest = rest.drop_front(fields.size());
      if (result.kind == Kind::Scalar) {
        // This copies a float's bits as well as an integer's.
        Array &scalar =
            outcome.results.emplace_back(toArray(result.element, fields));
        scalar.shape.clear();
      } else if (llvm::Error error = addMemRefResult(fields, result.element)) {
        return error;
      }
    }
    return llvm::Error::success();
  }

  /// Passes a place for each result. Those of dynamic shape get the room that
  /// `shapes` gives, and their shapes go to `shapeViews`.
  llvm::Error passResults(ArrayRef<SmallVector<int64_t>> shapes,
                          uint64_t workspace) {
    resultViews.assign(shapes.size(), {});
    shapeViews.assign(shapes.size(), {});
    for (auto [i, result] : llvm::enumerate(entry.results)) {
      if (result.statePartner) {
        resultViews[i] = views[*result.statePartner];
        continue;
      }
      if (result.workspaceOffset) {
        resultViews[i].base = workspace + *result.workspaceOffset;
        slots.push_back(resultViews[i].base);
        continue;
      }
      std::string name = "result " + std::to_string(i);
      bool isMemRef = result.kind == Kind::MemRef;
      if (llvm::Error error = passBuffer(name, isMemRef ? word : result.element,
                                         shapes[i], options.alignment)
                                  .moveInto(resultViews[i]))
        return error;
      if (isMemRef || !result.hasDynamicShape())
        continue;
      slots.push_back(llvm::product_of(shapes[i]));
      if (llvm::Error error = passBuffer("the shape of " + name, word,
                                         int64_t(result.shape.size()), 1)
                                  .moveInto(shapeViews[i]))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error sizeWorkspace(ArrayRef<int64_t> sizes) {
    outcome.workspaceBytes = entry.workspaceBytes;
    if (entry.sizeSymbol.empty())
      return llvm::Error::success();
    llvm::Expected<SmallVector<int64_t>> returned =
        invokeThunk(Thunk::SizeFunction, sizes, 1);
    if (!returned)
      return returned.takeError();
    outcome.workspaceBytes = returned->front();
    if (outcome.workspaceBytes == llvm::maxUIntN(word.bits))
      return makeError("needs a workspace whose size overflows");
    return llvm::Error::success();
  }

  llvm::Error callPlainC(ArrayRef<Array> arguments) {
    SmallVector<SmallVector<int64_t>> shapes;
    for (const Parameter &result : entry.results) {
      SmallVector<int64_t> &shape = shapes.emplace_back(ArrayRef(result.shape));
      llvm::replace(shape, Parameter::dynamic, int64_t(0));
      if (result.statePartner)
        shape = arguments[*result.statePartner].shape;
      if (result.kind == Kind::MemRef)
        shape = {static_cast<int64_t>(countFields(result))};
    }
    // It has not a byte to spare, and ends at a guard. The entry's padding up
    // to a cache line then falls in front, so the last buffer ends there too.
    llvm::Expected<View> workspace = buffers.add(
        "the workspace", getIntegerElement(8),
        View::getDense(int64_t(outcome.workspaceBytes)), workspaceAlignment);
    if (!workspace)
      return workspace.takeError();

    // The first call learns the dynamic shapes, and the second has the room.
    auto status = EntryStatus::OutputTooSmall;
    for (size_t attempt = 0, inputs = slots.size();
         attempt < 2 && status == EntryStatus::OutputTooSmall; ++attempt) {
      slots.truncate(inputs);
      for (auto [number, slot] : workspaceSlots) {
        slots[slot] =
            workspace->base + *entry.arguments[number].workspaceOffset;
        buffers.write(slots[slot], arguments[number]);
      }
      if (llvm::Error error = passResults(shapes, workspace->base))
        return error;
      slots.push_back(workspace->base);
      if (!entry.sizeSymbol.empty())
        slots.push_back(outcome.workspaceBytes);
      llvm::Expected<SmallVector<int64_t>> returned =
          invokeThunk(Thunk::Entry, slots, 1);
      if (!returned)
        return returned.takeError();
      status = static_cast<EntryStatus>(returned->front());
      if (status == EntryStatus::OutOfMemory)
        return makeError("ran out of memory");
      if (status == EntryStatus::CustomOpFailed)
        return makeError("called a custom op that failed");
      if (status == EntryStatus::AssertionFailed)
        return makeError("failed an assertion; as a rule that means that the "
                         "arguments' sizes do not fit each other");
      for (auto [shape, view] : llvm::zip_equal(shapes, shapeViews))
        if (view.base)
          if (llvm::Error error = readIntegers(view, word).moveInto(shape))
            return error;
    }
    if (status != EntryStatus::Success)
      return makeError("returned status {0}", static_cast<int>(status));
    return readPlainCResults(shapes);
  }

  llvm::Error readPlainCResults(ArrayRef<SmallVector<int64_t>> shapes) {
    for (auto [result, shape, place] :
         llvm::zip_equal(entry.results, shapes, resultViews)) {
      View view = View::getDense(shape);
      view.base = place.base;
      if (result.kind != Kind::MemRef) {
        if (llvm::Error error = addResult(buffers.read(view, result.element)))
          return error;
        continue;
      }
      llvm::Expected<SmallVector<int64_t>> fields = readIntegers(view, word);
      if (!fields)
        return fields.takeError();
      if (llvm::Error error = addMemRefResult(*fields, result.element))
        return error;
    }
    return llvm::Error::success();
  }

  const Entry &entry;
  const CallOptions &options;
  Buffers &buffers;
  Invoke invoke;
  /// A pointer-sized integer.
  ElementType word;

  SmallVector<int64_t> slots;
  std::vector<View> views, resultViews, shapeViews;
  std::map<size_t, uint64_t> sharedPlaces;
  /// The slot of each argument that lies in the workspace.
  std::map<size_t, size_t> workspaceSlots;
  Outcome outcome;
};
} // namespace

llvm::Expected<Outcome> run::callEntry(const Entry &entry,
                                       ArrayRef<Array> arguments,
                                       const CallOptions &options,
                                       unsigned pointerBytes, Buffers &buffers,
                                       Invoke invoke) {
  return Call(entry, options, pointerBytes, buffers, invoke).run(arguments);
}

static bool isSupported(const Parameter &parameter) {
  const ElementType &element = parameter.element;
  if (parameter.kind == Kind::Other)
    return false;
  switch (element.kind) {
  case ElementType::Kind::Float:
    return llvm::is_contained<StringRef>({"f16", "bf16", "f32", "f64"},
                                         element.name);
  case ElementType::Kind::Complex:
    return parameter.kind != Kind::Scalar && element.bytes >= 8;
  default:
    return element.kind != ElementType::Kind::Other && element.bits <= 64;
  }
}

llvm::Error run::checkCallable(const Entry &entry) {
  for (const Parameter &parameter :
       llvm::concat<const Parameter>(entry.arguments, entry.results))
    if (!isSupported(parameter))
      return makeError(
          "@{0} cannot be run, because its signature has {1}; call "
          "it from a function on scalars, memrefs or tensors",
          entry.name, parameter.type);
  for (StringRef keyword : entry.smeKeywords)
    if (keyword.contains("(") && !keyword.contains("agnostic") &&
        !keyword.contains("new"))
      return makeError("@{0} cannot be run, because it is {1}; call it from a "
                       "function that has ZA of its own",
                       entry.name, keyword);
  return llvm::Error::success();
}
