// Builds the code that makes, fills and reads ZA's save areas. Being inline,
// it needs no support library, and costs a leaf function no saved register.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;
using namespace armature::sme;

// A TPIDR2 block is two 64-bit words: the buffer's address, then a 16-bit count
// of array vectors to save under 48 reserved bits.
constexpr unsigned blockAlignment = 16;
constexpr unsigned countBits = 16;

static Value getCountAddress(ImplicitLocOpBuilder &builder, Value block) {
  return LLVM::GEPOp::create(builder, block.getType(), builder.getI64Type(),
                             block, ArrayRef<LLVM::GEPArg>{1});
}

static Value getVectorBytes(ImplicitLocOpBuilder &builder) {
  Value words = StreamingLengthOp::create(builder, builder.getI64Type());
  return arith::MulIOp::create(builder, words,
                               arith::ConstantIndexOp::create(builder, 8));
}

Value sme::buildSaveArea(ImplicitLocOpBuilder &builder) {
  Type i64 = builder.getI64Type();
  auto pointer = LLVM::LLVMPointerType::get(builder.getContext());
  Value block = LLVM::AllocaOp::create(
      builder, pointer, i64, arith::ConstantIntOp::create(builder, 2, 64),
      blockAlignment);
  Value side =
      arith::IndexCastOp::create(builder, i64, getVectorBytes(builder));
  Value buffer = LLVM::AllocaOp::create(
      builder, pointer, builder.getI8Type(),
      arith::MulIOp::create(builder, side, side), blockAlignment);
  LLVM::StoreOp::create(builder, buffer, block);
  LLVM::StoreOp::create(builder, side, getCountAddress(builder, block));
  return LLVM::PtrToIntOp::create(builder, i64, block);
}

/// Reserved bits may belong to a later ABI, whose state would be lost.
static void trapOnReservedBits(ImplicitLocOpBuilder &builder, Value count) {
  Value reserved = arith::CmpIOp::create(
      builder, arith::CmpIPredicate::uge, count,
      arith::ConstantIntOp::create(builder, 1 << countBits, 64));
  OpBuilder inside =
      scf::IfOp::create(builder, reserved, /*withElseRegion=*/false)
          .getThenBodyBuilder();
  LLVM::Trap::create(inside, builder.getLoc());
}

void sme::buildZATransfer(ImplicitLocOpBuilder &builder, Value block,
                          bool save) {
  auto pointer = LLVM::LLVMPointerType::get(builder.getContext());
  block = LLVM::IntToPtrOp::create(builder, pointer, block);
  Value buffer = LLVM::LoadOp::create(builder, pointer, block);
  Value count = LLVM::LoadOp::create(builder, builder.getI64Type(),
                                     getCountAddress(builder, block));
  trapOnReservedBits(builder, count);

  // A block without a buffer asks for nothing, and ZA may then be off.
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value hasBuffer =
      LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, buffer,
                           LLVM::ZeroOp::create(builder, pointer));
  count = arith::SelectOp::create(
      builder, hasBuffer,
      arith::IndexCastOp::create(builder, builder.getIndexType(), count), zero);

  Value array = GetArrayOp::create(builder);
  Value stride = getVectorBytes(builder);
  Value bytes = ViewOp::create(
      builder, MemRefType::get({ShapedType::kDynamic}, builder.getI8Type()),
      buffer);
  auto loop = scf::ForOp::create(builder, zero, count,
                                 arith::ConstantIndexOp::create(builder, 1));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Value slice = loop.getInductionVar();
  Value offset = arith::MulIOp::create(builder, slice, stride);
  if (save)
    StoreVectorOp::create(builder, array, slice, bytes, offset);
  else
    LoadVectorOp::create(builder, array, slice, bytes, offset);
}
