// A small ML compiler: it lowers its own dialect to linalg, and leaves the rest
// to Armature.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Compile.h"
#include "armature/Object/Header.h"
#include "armature/Pipeline/Registration.h"
#include "armature/Pipeline/Stages.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

#include <fstream>

using namespace mlir;

#include "dialect-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"

#include "dialect-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

void net::NetDialect::initialize() { addOperations<DenseOp, ReluOp>(); }

static Value createZeros(OpBuilder &builder, Location loc,
                         RankedTensorType type) {
  Value empty = tensor::EmptyOp::create(builder, loc, type, ValueRange());
  Value zero =
      arith::ConstantOp::create(builder, loc, builder.getF32FloatAttr(0));
  return linalg::FillOp::create(builder, loc, zero, empty).getResult(0);
}

namespace {
struct NetToLinalg : PassWrapper<NetToLinalg, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NetToLinalg)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<linalg::LinalgDialect>();
  }

  void runOnOperation() override {
    getOperation().walk([](net::DenseOp op) {
      IRRewriter rewriter(op);
      Value zeros = createZeros(rewriter, op.getLoc(), op.getType());
      rewriter.replaceOpWithNewOp<linalg::MatmulOp>(op, op.getOperands(),
                                                    zeros);
    });
    getOperation().walk([](net::ReluOp op) {
      IRRewriter rewriter(op);
      Value zeros = createZeros(rewriter, op.getLoc(), op.getType());
      rewriter.replaceOpWithNewOp<linalg::MaxOp>(
          op, ValueRange{op.getInput(), zeros}, zeros);
    });
  }
};
} // namespace

static bool save(const char *path, const std::string &bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes << std::flush;
  if (!file)
    llvm::errs() << "error: cannot write " << path << "\n";
  return file.good();
}

int main(int argc, char **argv) {
  if (argc != 5) {
    llvm::errs() << "usage: netc INPUT CPU OBJECT HEADER\n";
    return 2;
  }

  DialectRegistry registry;
  registry.insert<net::NetDialect>();
  armature::registerEverything(registry);
  MLIRContext context(registry);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!module)
    return 1;

  armature::TargetRequest target;
  target.cpu = argv[2];
  PassManager passes(&context);
  passes.addPass(std::make_unique<NetToLinalg>());
  armature::buildPipeline(passes);
  if (failed(armature::setTarget(*module, target, armature::Options())) ||
      failed(passes.run(*module)))
    return 1;

  std::vector<armature::Entry> entries;
  FailureOr<std::string> object =
      armature::emitOutput(*module, armature::OutputKind::Object, &entries);
  if (failed(object))
    return 1;
  return !(save(argv[3], *object) &&
           save(argv[4], armature::writeHeader(entries)));
}
