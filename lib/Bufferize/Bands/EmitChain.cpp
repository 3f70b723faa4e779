// Builds the loop of a chain:
//
//     fill each rolling buffer with its padding
//     for each trip:
//       move the lines of each rolling buffer up
//       for each layer:
//         copy the new lines of its inputs, if it reads copies
//         if it has a band at this trip: the layer, on views of that band
//
// Lines move, and not the views of them, so that every kernel sees a plain
// strided array.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Chain.h"
#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"

using namespace armature;

namespace {
class ChainEmitter {
public:
  explicit ChainEmitter(const Chain &chain)
      : chain(chain), b(chain.links.back().layer->op) {}

  SmallVector<Operation *> emit();

private:
  Value view(Pointer first, ArrayRef<int64_t> shape, ArrayRef<int64_t> strides);
  Value view(Pointer first, int64_t count) { return view(first, count, 1); }
  Pointer getLine(size_t rolling, Index line);
  void copy(Pointer from, Pointer to, int64_t count);
  Pointer getPointer(const Link::Position &position);
  /// Copies a line of the whole to a place. It is the `nth` that is new at this
  /// trip.
  using LineCopier = function_ref<void(Index line, Index nth, Pointer to)>;
  void advance(size_t rolling, Index trip, LineCopier copyLine = nullptr);
  void advanceCopy(const Link &link, size_t number, Index trip);
  Value viewBand(const Link &link, size_t number, Index first, int64_t height);
  void emitBand(const Link &link, Index first, int64_t height);
  void emitLink(const Link &link, Index trip);

  const Chain &chain;
  KernelBuilder b;
  /// Of each rolling buffer.
  Values memory;
  SmallVector<Operation *> bands;
};
} // namespace

Value ChainEmitter::view(Pointer first, ArrayRef<int64_t> shape,
                         ArrayRef<int64_t> strides) {
  // The stride of a single element is free, and may as well be the usual one.
  SmallVector<int64_t> dense = computeSuffixProduct(shape), actual(strides);
  for (size_t i : llvm::seq(shape.size()))
    if (shape[i] == 1)
      actual[i] = dense[i];
  MemRefLayoutAttrInterface layout;
  if (actual != dense)
    layout = b.getAttr<StridedLayoutAttr>(0, actual);
  return memref::ReinterpretCastOp::create(
      b, MemRefType::get(shape, first.element, layout), b.view(first), 0, shape,
      actual);
}

/// The first element, after any padding, of the buffer's own `line`.
Pointer ChainEmitter::getLine(size_t rolling, Index line) {
  const RollingBuffer &buffer = chain.rolling[rolling];
  return b.advance(b.getPointer(memory[rolling]),
                   b.add(b.mul(line, buffer.getPitch()), buffer.left));
}

Pointer ChainEmitter::getPointer(const Link::Position &position) {
  int64_t top = chain.rolling[position.buffer].getTop();
  return b.advance(getLine(position.buffer, position.line - top),
                   position.offset);
}

void ChainEmitter::copy(Pointer from, Pointer to, int64_t count) {
  Value source = view(from, count);
  linalg::CopyOp::create(b, source, view(to, count));
}

/// Makes a rolling buffer ready for `trip`. Its new lines are copied, or else
/// computed by the layers.
void ChainEmitter::advance(size_t rolling, Index trip, LineCopier copyLine) {
  const RollingBuffer &buffer = chain.rolling[rolling];
  int64_t kept = buffer.getHeight() - buffer.rate;
  // No single copy may overlap itself.
  int64_t chunk = std::min(kept, buffer.rate);
  while (kept && kept % chunk)
    --chunk;
  if (kept)
    b.loop(0, kept, chunk, [&](Index line) {
      Pointer from = getLine(rolling, b.add(line, buffer.rate));
      copy(from, getLine(rolling, line),
           (chunk - 1) * buffer.getPitch() + buffer.length);
    });
  if (!copyLine && !buffer.padding)
    return;

  Index top = b.add(b.mul(trip, buffer.rate), buffer.getTop());
  int64_t firstNew = std::max(kept, buffer.begin - buffer.getTop());
  // The buffer's own line at which `line` of the whole is, among the new ones.
  auto locate = [&](int64_t line) {
    return b.min(b.max(b.sub(line, top), firstNew), buffer.getHeight());
  };
  Index end = locate(buffer.count);
  if (copyLine)
    b.loop(locate(0), end, 1, [&](Index line) {
      Index whole = b.add(top, line), nth = b.sub(line, firstNew);
      copyLine(whole, nth, getLine(rolling, line));
    });
  if (buffer.padding)
    b.loop(end, buffer.getHeight(), 1, [&](Index line) {
      linalg::FillOp::create(b, buffer.padding,
                             view(getLine(rolling, line), buffer.length));
    });
}

void ChainEmitter::advanceCopy(const Link &link, size_t number, Index trip) {
  const OperandLines &lines = *link.layer->lines[number];
  const Link::Place &place = link.places[number];
  advance(place.inCopy->buffer, trip, [&](Index line, Index nth, Pointer to) {
    Pointer first;
    int64_t pitch = lines.pitch;
    if (place.inOperand) {
      const RollingBuffer &source = chain.rolling[place.inOperand->buffer];
      pitch += source.left + source.right;
      first = getPointer(*place.inOperand);
    } else {
      first = b.getPointer(link.layer->accesses[number].operand->get());
    }
    copy(b.advance(first, b.mul(place.inOperand ? nth : line, pitch)), to,
         lines.length);
  });
}

/// What `height` lines of the layer, from `first` on, use of an operand.
Value ChainEmitter::viewBand(const Link &link, size_t number, Index first,
                             int64_t height) {
  const ArrayAccess &access = link.layer->accesses[number];
  const OperandLines &lines = *link.layer->lines[number];
  const Link::Place &place = link.places[number];
  SmallVector<int64_t> shape(access.shape), strides(access.strides);
  shape[lines.dimension] = lines.getSpan(height);
  std::optional<Link::Position> position =
      place.isCopied ? place.inCopy : place.inOperand;
  if (!position)
    return view(b.advance(b.getPointer(access.operand->get()),
                          b.mul(first, lines.stride * lines.pitch)),
                shape, strides);
  const RollingBuffer &buffer = chain.rolling[position->buffer];
  if (place.isCopied || buffer.padding)
    strides[lines.dimension] = buffer.getPitch();
  if (lines.left || lines.right)
    shape[lines.dimension + 1] += lines.left + lines.right;
  return view(getPointer(*position), shape, strides);
}

void ChainEmitter::emitBand(const Link &link, Index first, int64_t height) {
  const Layer &layer = *link.layer;
  Values operands = layer.op->getOperands();
  for (auto [number, access, lines] :
       llvm::enumerate(layer.accesses, layer.lines)) {
    Value &operand = operands[access.operand->getOperandNumber()];
    if (lines)
      operand = viewBand(link, number, first, height);
  }
  // A layer that works in place still has one value for both operands.
  for (const ArrayAccess &output : layer.accesses)
    for (const ArrayAccess &input : layer.accesses)
      if (output.isWritten && input.operand->get() == output.operand->get())
        operands[input.operand->getOperandNumber()] =
            operands[output.operand->getOperandNumber()];
  Operation *band = bands.emplace_back(b.clone(*layer.op));
  band->setOperands(operands);

  if (auto contraction = dyn_cast<ContractionOp>(band)) {
    SmallVector<int64_t> sizes(layer.sizes);
    sizes[layer.loop] = height;
    contraction.setStaticSizes(sizes);
    if (layer.lines.front() && layer.lines.front()->padding) {
      contraction.getPaddingMutable().clear();
      contraction.removeLowPaddingAttr();
    }
    return;
  }
  for (auto index :
       llvm::to_vector(band->getRegion(0).getOps<linalg::IndexOp>())) {
    if (index.getDim() != layer.loop)
      continue;
    KernelBuilder inside(index->getNextNode());
    auto whole = arith::AddIOp::create(inside, index, inside.get(first));
    index.getResult().replaceAllUsesExcept(whole, whole);
  }
}

void ChainEmitter::emitLink(const Link &link, Index trip) {
  const Layer &layer = *link.layer;
  b.setLoc(layer.op->getLoc());
  for (auto [number, place] : llvm::enumerate(link.places))
    if (place.isCopied)
      advanceCopy(link, number, trip);
  // Runs `body` at the trips in [begin, end).
  auto during = [&](int64_t begin, int64_t end, function_ref<void()> body) {
    Value always = b.equal(0, 0);
    Value hasBegun = begin > chain.begin ? b.lessOrEqual(begin, trip) : always;
    b.ifThen(b.both(hasBegun, end < chain.end ? b.less(trip, end) : always),
             body);
  };
  int64_t whole = layer.countLines() / link.height;
  during(-link.ahead, whole - link.ahead, [&] {
    emitBand(link, b.mul(b.add(trip, link.ahead), link.height), link.height);
  });
  if (int64_t rest = layer.countLines() % link.height)
    during(whole - link.ahead, whole - link.ahead + 1,
           [&] { emitBand(link, whole * link.height, rest); });
}

SmallVector<Operation *> ChainEmitter::emit() {
  Operation *last = chain.links.back().layer->op;
  for (const RollingBuffer &buffer : chain.rolling) {
    memory.push_back(memref::AllocOp::create(
        b, MemRefType::get(buffer.getHeight() * buffer.getPitch(),
                           buffer.element)));
    if (buffer.padding)
      linalg::FillOp::create(b, buffer.padding, memory.back());
  }
  b.loop(chain.begin, chain.end, 1, [&](Index trip) {
    for (auto [number, buffer] : llvm::enumerate(chain.rolling))
      if (buffer.replaced)
        advance(number, trip);
    for (const Link &link : chain.links)
      emitLink(link, trip);
  });
  for (Value buffer : memory)
    memref::DeallocOp::create(b, buffer);

  for (Operation &op : llvm::make_early_inc_range(llvm::make_range(
           chain.links.front().layer->op->getIterator(), last->getIterator())))
    if (isa<memref::DeallocOp>(op))
      op.moveAfter(last);
  for (const Link &link : chain.links)
    link.layer->op->erase();
  if (const std::optional<SharedMemory> &overlap = chain.overlap)
    allowOverlap(overlap->output->value, overlap->input->value, overlap->lead);
  return bands;
}

SmallVector<Operation *> Chain::emit() const {
  return ChainEmitter(*this).emit();
}
