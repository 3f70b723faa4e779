// Schedules a chain. All accesses to a buffer move through it at one rate, so
// each layer keeps a fixed number of bands ahead of those that depend on it.
// A 3x3 convolution of `t`, in bands of one line, and the layer that makes `t`:
//
//     trip      -1    0     1     2
//     t         0     1     2     3      in a rolling buffer of three lines
//     output          0     1     2      over the lines that `t` was made from
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Chain.h"

using namespace armature;

namespace {
/// An access of a layer in the chain.
struct Use {
  Link *link;
  size_t number;

  const ArrayAccess &getAccess() const { return link->layer->accesses[number]; }
  const std::optional<OperandLines> &getLines() const {
    return link->layer->lines[number];
  }
  Link::Place &getPlace() const { return link->places[number]; }
  int64_t getRate() const { return link->height * getLines()->stride; }
  int64_t getSpan() const { return getLines()->getSpan(link->height); }

  /// Whether it moves through its buffer from a known place, a line at a time.
  bool isOrdered() const {
    return getLines() && getLines()->length && getAccess().offset &&
           *getAccess().offset % getLines()->pitch + getLines()->length <=
               getLines()->pitch;
  }

  /// The lines of the operand that it touches at trip 0. A copy takes only
  /// those that are new.
  std::pair<int64_t, int64_t> getTouchedLines() const {
    int64_t end = link->ahead * getRate() - getLines()->above + getSpan();
    return {end - (getPlace().isCopied ? std::min(getSpan(), getRate())
                                       : getSpan()),
            end};
  }

  /// The same, in elements of its buffer.
  std::pair<int64_t, int64_t> getTouched() const {
    auto [begin, end] = getTouchedLines();
    int64_t pitch = getLines()->pitch, line = *getAccess().offset / pitch;
    return {(line + begin) * pitch, (line + end) * pitch};
  }
};

/// All that the chain does with one buffer.
struct Uses : SmallVector<Use> {
  bool isWritten = false, isTable = false;
  /// The elements by which they move in a trip.
  int64_t rate = 0;

  bool areOrdered() const {
    return !isTable && llvm::all_of(*this, [&](const Use &use) {
      return use.isOrdered() && use.getRate() * use.getLines()->pitch == rate;
    });
  }
};

class ChainBuilder {
public:
  ChainBuilder(Chain &chain, BlockBuffers &buffers, int64_t first, int64_t last)
      : chain(chain), buffers(buffers), first(first), last(last) {}

  LogicalResult findHeights(int64_t height);
  bool canRunFirst(const StaticOp &preparation) const;
  void choosePlaces();
  void findLeads();
  void sizeRollingBuffers();
  void measureOverlap();

private:
  void roll(Value base, Uses &all);
  void placeInOperand(const Use &use);
  void placeInCopy(const Use &use);
  void include(const Use &use, Link::Position &position, int64_t end,
               bool isPadded);

  Chain &chain;
  BlockBuffers &buffers;
  int64_t first, last;
  llvm::MapVector<Value, Uses> uses;
};
} // namespace

LogicalResult ChainBuilder::findHeights(int64_t height) {
  chain.links.back().height = height;
  for (Link &link : llvm::reverse(chain.links)) {
    const Layer &layer = *link.layer;
    link.places.resize(layer.accesses.size());
    // The outputs come last, and set the pace where they can.
    for (auto [access, lines] :
         llvm::reverse(llvm::zip(layer.accesses, layer.lines)))
      if (!link.height && lines && lines->length)
        link.height = uses[access.base].rate / (lines->stride * lines->pitch);
    if (!link.height || link.height >= layer.countLines())
      return failure();
    for (auto [number, access] : llvm::enumerate(layer.accesses)) {
      Uses &all = uses[access.base];
      Use use = all.emplace_back(Use{&link, number});
      all.isWritten |= access.isWritten;
      if (!all.rate && use.getLines() && use.getLines()->length)
        all.rate = use.getRate() * use.getLines()->pitch;
    }
    for (Value table : layer.tables)
      uses[table].isTable = true;
  }
  return success(llvm::all_of(uses.values(), [](const Uses &all) {
    return !all.isWritten || all.areOrdered() ||
           (all.size() == 1 && !all.isTable);
  }));
}

bool ChainBuilder::canRunFirst(const StaticOp &preparation) const {
  auto isFree = [&](Value base, bool isWritten) {
    const auto *found = uses.find(base);
    if (found == uses.end())
      return true;
    const Uses &all = found->second;
    auto isEarlier = [&](const Use &use) {
      return use.link->layer->op->isBeforeInBlock(preparation.op);
    };
    return !all.isWritten &&
           !(isWritten && (all.isTable || llvm::any_of(all, isEarlier)));
  };
  return llvm::all_of(preparation.tables,
                      [&](Value table) { return isFree(table, false); }) &&
         llvm::all_of(preparation.accesses, [&](const ArrayAccess &access) {
           return isFree(access.base, access.isWritten);
         });
}

/// Gives `base` a rolling buffer, which also holds the padding that its readers
/// agree on. Any other reader keeps its copy.
void ChainBuilder::roll(Value base, Uses &all) {
  auto type = cast<MemRefType>(base.getType());
  int64_t pitch = all.front().getLines()->pitch;
  bool isUniform = llvm::all_of(
      all, [&](const Use &use) { return use.getLines()->pitch == pitch; });
  RollingBuffer &buffer = chain.rolling.emplace_back(
      RollingBuffer{type.getElementType(), type.getNumElements() / pitch, pitch,
                    all.rate / pitch});
  buffer.replaced = base;
  for (const Use &use : all) {
    const OperandLines &lines = *use.getLines();
    if (lines.padding && isUniform &&
        computeProduct(use.getAccess().shape) == type.getNumElements() &&
        lines.length == pitch &&
        (!buffer.padding || buffer.padding == lines.padding)) {
      buffer.padding = lines.padding;
      use.getPlace().isCopied = false;
    }
    use.getPlace().inOperand = {chain.rolling.size() - 1};
  }
}

void ChainBuilder::choosePlaces() {
  const OwnBuffer *input = nullptr, *output = nullptr;
  for (auto &[base, all] : uses) {
    for (const Use &use : all)
      use.getPlace().isCopied = use.getLines() && use.getLines()->padding;
    const OwnBuffer *buffer = buffers.lookUp(base);
    if (!buffer || all.empty() || !all.areOrdered())
      continue;
    bool isBorn = buffer->first >= first && all.isWritten,
         dies = buffer->last <= last;
    const OwnBuffer *&largest = isBorn ? output : input;
    if (isBorn != dies && (!largest || buffer->bytes > largest->bytes))
      largest = buffer;
    if (isBorn && dies)
      roll(base, all);
  }
  if (!input || !output)
    return;
  chain.overlap = SharedMemory{output, input, 0};
  // A layer that reads a copy can write just where its input was. Otherwise the
  // outputs of a run of layers would creep down through memory. A larger output
  // has to begin lower in any case.
  const Uses &reads = uses[input->value];
  if (output->bytes <= input->bytes && reads.size() == 1 && !reads.isWritten &&
      llvm::any_of(uses[output->value],
                   [&](const Use &use) { return use.link == reads[0].link; }))
    reads[0].getPlace().isCopied = true;
}

/// No layer may come back to elements that a later one has reached, if either
/// writes them.
void ChainBuilder::findLeads() {
  for (Link &link : llvm::reverse(chain.links)) {
    int64_t ahead = 0;
    for (auto [number, access] : llvm::enumerate(link.layer->accesses)) {
      const Uses &all = uses[access.base];
      for (const Use &later : all)
        if (later.link > &link &&
            (access.isWritten || later.getAccess().isWritten))
          ahead = std::max(
              ahead, llvm::divideCeilSigned(
                         later.getTouched().second -
                             Use{&link, number}.getTouched().first - all.rate,
                         all.rate));
    }
    link.ahead = ahead;
    chain.begin = std::min(chain.begin, -ahead);
    chain.end = std::max(chain.end, link.countBands() - ahead);
  }
}

/// A step along the dimension that `use` pads at the sides, or 0.
static int64_t getSideStep(const Use &use) {
  const OperandLines &lines = *use.getLines();
  return lines.left || lines.right
             ? use.getAccess().strides[lines.dimension + 1]
             : 0;
}

/// Makes room for the lines from `position` to `end`, and for the padding at
/// their sides if `use` reads that there.
void ChainBuilder::include(const Use &use, Link::Position &position,
                           int64_t end, bool isPadded) {
  RollingBuffer &buffer = chain.rolling[position.buffer];
  int64_t step = isPadded ? getSideStep(use) : 0;
  position.offset -= use.getLines()->left * step;
  buffer.begin = std::min(buffer.begin, position.line);
  buffer.end = std::max(buffer.end, end);
  buffer.left = std::max(buffer.left, use.getLines()->left * step);
  buffer.right = std::max(buffer.right, use.getLines()->right * step);
}

void ChainBuilder::placeInOperand(const Use &use) {
  // A reshape may have cut the buffer into other lines.
  Link::Position &position = *use.getPlace().inOperand;
  int64_t length = chain.rolling[position.buffer].length;
  auto [first, end] = use.getTouched();
  first += *use.getAccess().offset % use.getLines()->pitch;
  position.line = llvm::divideFloorSigned(first, length);
  position.offset = first - position.line * length;
  include(use, position, llvm::divideCeilSigned(end, length),
          /*isPadded=*/!use.getPlace().isCopied);
}

void ChainBuilder::placeInCopy(const Use &use) {
  const ArrayAccess &access = use.getAccess();
  const OperandLines &lines = *use.getLines();
  int64_t end = use.getTouchedLines().second, step = getSideStep(use);
  use.getPlace().inCopy = {chain.rolling.size(), end - use.getSpan()};
  chain.rolling.push_back(
      {getElementTypeOrSelf(access.base), lines.count,
       step ? step * access.shape[lines.dimension + 1] : lines.length,
       use.getRate()});
  chain.rolling.back().padding = lines.padding;
  include(use, *use.getPlace().inCopy, end, /*isPadded=*/true);
  // The loop starts in time to copy the first line.
  chain.begin =
      std::min(chain.begin, llvm::divideFloorSigned(-end, use.getRate()) + 1);
}

void ChainBuilder::sizeRollingBuffers() {
  for (const Uses &all : uses.values()) {
    for (const Use &use : all) {
      if (use.getPlace().inOperand)
        placeInOperand(use);
      if (use.getPlace().isCopied)
        placeInCopy(use);
    }
  }
}

/// Finds how far the writes of the output get beyond the first element of the
/// input that is still to be read. That is greatest at the first or last trip.
void ChainBuilder::measureOverlap() {
  auto &[output, input, lead] = *chain.overlap;
  auto getBytes = [](const OwnBuffer *buffer, int64_t elements) {
    auto type = cast<MemRefType>(buffer->value.getType());
    return elements * (buffer->bytes / type.getNumElements());
  };
  const Uses &writes = uses[output->value], &reads = uses[input->value];
  for (const Use &write : writes) {
    for (const Use &read : reads) {
      bool isDone = read.link < write.link ||
                    (read.link == write.link && read.getPlace().isCopied);
      int64_t begin = -write.link->ahead;
      int64_t end =
          std::min(begin + write.link->countBands(),
                   read.link->countBands() - read.link->ahead - isDone);
      if (!write.getAccess().isWritten || begin >= end)
        continue;
      for (int64_t trip : {begin, end - 1})
        lead = std::max(
            lead,
            getBytes(output, write.getTouched().second + trip * writes.rate) -
                getBytes(input, read.getTouched().first +
                                    (trip + isDone) * reads.rate));
    }
  }
  lead = std::min(lead, output->bytes);
}

std::optional<Chain> Chain::plan(BlockBuffers &buffers, ArrayRef<Step> steps,
                                 int64_t first, int64_t height) {
  Chain chain;
  for (const Step &step : steps)
    if (step.layer)
      chain.links.push_back({&*step.layer});
  ChainBuilder builder(chain, buffers, first,
                       first + int64_t(steps.size()) - 1);
  if (failed(builder.findHeights(height)) ||
      llvm::any_of(steps, [&](const Step &step) {
        return step.preparation && !builder.canRunFirst(*step.preparation);
      }))
    return std::nullopt;
  builder.choosePlaces();
  builder.findLeads();
  builder.sizeRollingBuffers();
  if (chain.overlap)
    builder.measureOverlap();
  return chain;
}
