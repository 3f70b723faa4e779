// Index arithmetic, pointers and control flow for the emitters.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Builder.h"

#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace armature;

Index::Index(Value value) : Index(OpFoldResult(value)) {}

Index::Index(OpFoldResult index) {
  if (std::optional<int64_t> known = getConstantIntValue(index))
    constant = *known;
  else
    value = cast<Value>(index);
}

bool Index::isProductOf(Index a, Index b) const {
  if (a.isConstant() && b.isConstant())
    return is(a.constant * b.constant);
  if (a.is(0) || b.is(1))
    return *this == a;
  if (b.is(0) || a.is(1))
    return *this == b;
  auto product = value ? value.getDefiningOp<arith::MulIOp>() : nullptr;
  if (!product)
    return false;
  Index lhs(product.getLhs()), rhs(product.getRhs());
  return (lhs == a && rhs == b) || (lhs == b && rhs == a);
}

Value KernelBuilder::get(Index index) {
  if (index.isConstant())
    return arith::ConstantIndexOp::create(*this, index.constant);
  return index.value;
}

Value KernelBuilder::zero(Type type) {
  return arith::ConstantOp::create(*this, getZeroAttr(type));
}

Value KernelBuilder::integer(Type type, int64_t number) {
  unsigned bits = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  return createScalarOrSplatConstant(*this, getLoc(), type,
                                     APInt(64, number).sextOrTrunc(bits));
}

Value KernelBuilder::combine(vector::CombiningKind kind, Value lhs, Value rhs) {
  return vector::makeArithReduction(*this, getLoc(), kind, lhs, rhs);
}

Value KernelBuilder::callIntrinsic(const Twine &name, Type type,
                                   ValueRange operands) {
  return LLVM::CallIntrinsicOp::create(*this, type, getStringAttr(name),
                                       operands)
      .getResult(0);
}

template <typename Op>
Index KernelBuilder::emitBinary(Index a, Index b) {
  Value lhs = get(a), rhs = get(b);
  return createOrFold<Op>(lhs, rhs);
}

Index KernelBuilder::add(Index a, Index b) {
  if (a.isConstant() && b.isConstant())
    return a.constant + b.constant;
  return emitBinary<arith::AddIOp>(a, b);
}

Index KernelBuilder::sub(Index a, Index b) {
  if (a.isConstant() && b.isConstant())
    return a.constant - b.constant;
  return emitBinary<arith::SubIOp>(a, b);
}

Index KernelBuilder::mul(Index a, Index b) {
  if (a.isConstant() && b.isConstant())
    return a.constant * b.constant;
  return emitBinary<arith::MulIOp>(a, b);
}

Index KernelBuilder::min(Index a, Index b) {
  return emitBinary<arith::MinSIOp>(a, b);
}

Index KernelBuilder::max(Index a, Index b) {
  return emitBinary<arith::MaxSIOp>(a, b);
}

Index KernelBuilder::div(Index a, Index b) {
  return emitBinary<arith::DivUIOp>(a, b);
}

Index KernelBuilder::rem(Index a, Index b) {
  return emitBinary<arith::RemUIOp>(a, b);
}

Index KernelBuilder::ceilDiv(Index a, Index b) {
  return div(add(a, sub(b, 1)), b);
}

Index KernelBuilder::roundDown(Index a, Index b) {
  Index rounded = sub(a, rem(a, b));
  // With a scalable `b`, LLVM 22 can reduce this to the low bit of vscale, and
  // then takes a product with that bit for a product with 1. SVEFixups.cpp
  // would mend that, but stock llc, which the plugin feeds, does not run it.
  return b.isConstant() ? rounded : opaque(rounded);
}

Index KernelBuilder::roundUp(Index a, Index b) { return mul(ceilDiv(a, b), b); }

Value KernelBuilder::compare(arith::CmpIPredicate predicate, Index a, Index b) {
  Value lhs = get(a), rhs = get(b);
  return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
}

Value KernelBuilder::less(Index a, Index b) {
  return compare(arith::CmpIPredicate::slt, a, b);
}

Value KernelBuilder::lessOrEqual(Index a, Index b) {
  return compare(arith::CmpIPredicate::sle, a, b);
}

Value KernelBuilder::equal(Index a, Index b) {
  return compare(arith::CmpIPredicate::eq, a, b);
}

Value KernelBuilder::both(Value a, Value b) {
  return createOrFold<arith::AndIOp>(a, b);
}

Index KernelBuilder::select(Value condition, Index a, Index b) {
  Value lhs = get(a), rhs = get(b);
  return createOrFold<arith::SelectOp>(condition, lhs, rhs);
}

Index KernelBuilder::opaque(Index index) {
  return Value(OpaqueOp::create(*this, get(index)));
}

Pointer KernelBuilder::opaque(Pointer pointer) {
  return {OpaqueOp::create(*this, pointer.address), pointer.element};
}

Index KernelBuilder::getSize(Value memref, int64_t dimension) {
  return memref::getMixedSize(*this, getLoc(), memref, dimension);
}

SmallVector<Index> KernelBuilder::getStrides(Value memref) {
  auto metadata = memref::ExtractStridedMetadataOp::create(*this, memref);
  return llvm::to_vector_of<Index>(metadata.getConstifiedMixedStrides());
}

Pointer KernelBuilder::getPointer(Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  Values origin(type.getRank(), get(0));
  return {createOrFold<AddressOp>(memref, origin), type.getElementType()};
}

Pointer KernelBuilder::advance(Pointer pointer, Index elements) {
  if (elements.is(0))
    return pointer;
  Value base = view(pointer);
  return {AddressOp::create(*this, base, get(elements)), pointer.element};
}

Value KernelBuilder::view(Pointer pointer) {
  return ViewOp::create(
      *this, MemRefType::get({ShapedType::kDynamic}, pointer.element),
      pointer.address);
}

Value KernelBuilder::load(Pointer from) {
  Value elements = view(from);
  return memref::LoadOp::create(*this, elements, get(0));
}

void KernelBuilder::store(Value element, Pointer to) {
  Value elements = view(to);
  memref::StoreOp::create(*this, element, elements, get(0));
}

Value KernelBuilder::allocateBuffer(Type element, ArrayRef<int64_t> shape) {
  constexpr int64_t vectorAlignment = 16;
  return memref::AllocaOp::create(*this, MemRefType::get(shape, element),
                                  getI64IntegerAttr(vectorAlignment));
}

void armature::keepLoopShape(Operation *loop) {
  MLIRContext *context = loop->getContext();
  BoolAttr yes = BoolAttr::get(context, true);
  auto vectorize =
      LLVM::LoopVectorizeAttr::get(context, yes, {}, {}, {}, {}, {}, {});
  auto unroll = LLVM::LoopUnrollAttr::get(context, yes, {}, {}, {}, {}, {}, {});
  loop->setAttr("loop_annotation", LLVM::LoopAnnotationAttr::get(
                                       context, {}, vectorize, {}, unroll, {},
                                       {}, {}, {}, {}, {}, {}, {}, {}, {}, {}));
}

Values KernelBuilder::loop(Index begin, Index end, Index step,
                           ValueRange carried, LoopBody body) {
  if (begin.isConstant() && end.isConstant()) {
    int64_t span = end.constant - begin.constant;
    if (span <= 0)
      return carried;
    if (span <= step.getConstantOr(1))
      return body(begin, carried);
  }
  Value lower = get(begin), upper = get(end), stride = get(step);
  auto loop = scf::ForOp::create(
      *this, lower, upper, stride, carried,
      [&](OpBuilder &, Location, Value index, ValueRange values) {
        scf::YieldOp::create(*this, body(index, values));
      });
  keepLoopShape(loop);
  return loop.getResults();
}

void KernelBuilder::loop(Index begin, Index end, Index step,
                         function_ref<void(Index)> body) {
  loop(begin, end, step, {}, [&](Index index, ValueRange) {
    body(index);
    return Values();
  });
}

Values KernelBuilder::repeat(Index trips, ValueRange carried,
                             function_ref<Values(ValueRange)> body) {
  return loop(0, trips, 1, carried,
              [&](Index, ValueRange values) { return body(values); });
}

Values KernelBuilder::ifElse(Value condition, function_ref<Values()> thenBody,
                             function_ref<Values()> elseBody) {
  if (std::optional<int64_t> known = getConstantIntValue(condition))
    return *known ? thenBody() : elseBody();
  auto yield = [this](function_ref<Values()> body) {
    return [this, body](OpBuilder &, Location) {
      scf::YieldOp::create(*this, body());
    };
  };
  return scf::IfOp::create(*this, condition, yield(thenBody), yield(elseBody))
      .getResults();
}

void KernelBuilder::ifThen(Value condition, function_ref<void()> thenBody,
                           function_ref<void()> elseBody) {
  auto run = [](function_ref<void()> body) {
    if (body)
      body();
    return Values();
  };
  ifElse(
      condition, [&] { return run(thenBody); }, [&] { return run(elseBody); });
}
