// Parses a program, and says why where a file is not one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Source.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"

using namespace armature;

/// The tool that wrote some bytecode. Its name follows the magic number and a
/// one-byte version.
static StringRef getProducer(StringRef bytecode) {
  StringRef producer = bytecode.substr(5, 100).split('\0').first;
  return llvm::all_of(producer, llvm::isPrint) ? producer : "";
}

static bool suggestsOtherVersion(StringRef message) {
  return message.contains("is unknown") ||
         message.contains("not found for custom op") ||
         message.contains("unregistered") ||
         message.contains("requires attribute") ||
         message.contains("operands, but found") ||
         message.contains("invalid properties");
}

/// Upstream's verifier crashes on a shaped condition that selects scalars.
static WalkResult checkSelect(Operation *op) {
  if (op->getName().getStringRef() != "arith.select" ||
      op->getNumOperands() == 0 ||
      !isa<ShapedType>(op->getOperand(0).getType()) ||
      llvm::all_of(op->getResultTypes(), llvm::IsaPred<ShapedType>))
    return WalkResult::advance();
  // Printing the op in a note would verify it.
  return emitError(op->getLoc(),
                   "a select of scalars needs an i1 condition, not ")
         << op->getOperand(0).getType();
}

std::unique_ptr<llvm::MemoryBuffer>
armature::decodeSource(llvm::MemoryBufferRef file) {
  // Some editors start UTF-8 with a byte-order mark, and PowerShell saves a
  // command's output as UTF-16.
  StringRef contents = file.getBuffer();
  contents.consume_front("\xEF\xBB\xBF");
  std::string converted;
  ArrayRef<char> bytes(contents.data(), contents.size());
  if (llvm::hasUTF16ByteOrderMark(bytes) &&
      llvm::convertUTF16ToUTF8String(bytes, converted))
    contents = converted;
  return llvm::MemoryBuffer::getMemBufferCopy(contents,
                                              file.getBufferIdentifier());
}

/// Some of upstream's verifiers fail without a word.
static WalkResult reportSilentFailure(Operation *op) {
  if (succeeded(verify(op, /*verifyRecursively=*/false)))
    return WalkResult::advance();
  InFlightDiagnostic error = emitError(op->getLoc(), "'")
                             << op->getName() << "' op is not valid in MLIR 22";
  if (op->getName().getStringRef() == "tosa.pad")
    error << ", where its padding must be a 'tosa.const_shape'";
  return error;
}

OwningOpRef<ModuleOp> armature::parseSource(StringRef contents, StringRef name,
                                            MLIRContext *context) {
  bool isBinary = isBytecode(llvm::MemoryBufferRef(contents, name));
  // Resources in bytecode keep their buffer alive, and need no copy of their
  // own.
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(decodeSource({contents, name}), llvm::SMLoc());
  contents = sources->getMemoryBuffer(sources->getMainFileID())->getBuffer();
  auto start = FileLineColLoc::get(context, name, 1, 1);
  if (contents.substr(4, 4) == "TFL3") {
    emitError(start, "this is a LiteRT model; convert it to MLIR with "
                     "tosa-converter-for-tflite");
    return nullptr;
  }
  if (!isBinary && failed(checkNesting(contents, name, context)))
    return nullptr;

  bool isExplained = false;
  ScopedDiagnosticHandler explain(context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    isExplained = true;
    if (isBinary)
      diagnostic
          << "\nArmature reads the bytecode of MLIR 22; this file, from '"
          << getProducer(contents).str()
          << "', is damaged or from another version";
    else if (suggestsOtherVersion(diagnostic.str()))
      diagnostic << "\nArmature reads the upstream dialects of MLIR 22; this "
                    "may be another dialect, or IR from another version";
    return failure();
  });
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(context, /*verifyAfterParse=*/false));
  if (!module || module->walk(checkSelect).wasInterrupted())
    return nullptr;
  if (succeeded(verify(*module)))
    return module;
  if (!isExplained)
    module->walk(reportSilentFailure);
  return nullptr;
}
