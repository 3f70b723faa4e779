// Turns a crash of MLIR's parser or verifier into an error at its line.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ParserCrashes.h"

#include "armature/Input/Source.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"

#include <csignal>
#include <sys/time.h>

using namespace armature;

static bool crashes(function_ref<void()> work) {
  llvm::CrashRecoveryContext::Enable();
  // The handler of a stack overflow needs the spare stack that LLVM set up.
  struct sigaction action = {};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  bool finished = llvm::CrashRecoveryContext().RunSafely(work);
  llvm::CrashRecoveryContext::Disable();
  return !finished;
}

/// MLIR's reader follows a cycle in damaged bytecode for ever, so that also
/// counts as a crash, long after any sound file would have been read.
static bool crashesOn(StringRef contents, function_ref<void()> work) {
  if (!isBytecode(llvm::MemoryBufferRef(contents, "")))
    return crashes(work);
  constexpr size_t bytesPerSecond = 50'000;
  itimerval limit = {}, none = {};
  limit.it_value.tv_sec =
      static_cast<time_t>(3 + contents.size() / bytesPerSecond);
  std::signal(SIGVTALRM, [](int) { std::raise(SIGABRT); });
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  bool crashed = crashes(work);
  setitimer(ITIMER_VIRTUAL, &none, nullptr);
  return crashed;
}

namespace {
/// Parses in silence. After a crash it can be neither used nor destroyed.
struct Trial {
  explicit Trial(const DialectRegistry &registry)
      : context(registry, MLIRContext::Threading::DISABLED) {
    context.allowUnregisteredDialects();
    context.printOpOnDiagnostic(false);
    context.getDiagEngine().registerHandler([](Diagnostic &) {});
  }

  OwningOpRef<ModuleOp> parse(StringRef contents) {
    // The parser needs a terminator after text, and bytecode to be aligned.
    buffer = llvm::MemoryBuffer::getMemBufferCopy(contents);
    return parseSourceString<ModuleOp>(
        buffer->getBuffer(), ParserConfig(&context, /*verifyAfterParse=*/false),
        fileName);
  }

  static constexpr StringLiteral fileName = "<trial>";
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  MLIRContext context;
};

struct Blame {
  size_t line = 1, column = 1;
  std::string message;
};
} // namespace

static bool crashesParser(StringRef text, const DialectRegistry &registry) {
  return crashes([&] { Trial(registry).parse(text); });
}

/// The shortest run of whole lines that crashes ends in the faulty one.
static Blame blameLine(StringRef text, const DialectRegistry &registry) {
  SmallVector<StringRef, 0> lines;
  text.split(lines, '\n');
  auto *found = llvm::partition_point(lines, [&](StringRef line) {
    return !crashesParser(text.take_front(line.end() - text.begin()), registry);
  });
  return {static_cast<size_t>(found - lines.begin()) + 1, 1,
          "this line is malformed in a way that MLIR's parser does not check"};
}

static Blame blameOp(StringRef text, const DialectRegistry &registry) {
  Blame blame;
  crashes([&] {
    Trial trial(registry);
    // Ops that hold others come after them, and so are blamed last.
    trial.parse(text)->walk([&](Operation *op) {
      auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
      // An op may give a place in some other file as its own.
      if (place && place.getFilename() == Trial::fileName)
        blame = {place.getLine(), place.getColumn(), ""};
      blame.message.clear();
      llvm::raw_string_ostream(blame.message)
          << "'" << op->getName() << "' op of type "
          << FunctionType::get(op->getContext(), op->getOperandTypes(),
                               op->getResultTypes())
          << " is invalid in a way that MLIR's verifier does not check";
      (void)verify(op, /*verifyRecursively=*/false);
    });
  });
  return blame;
}

void tool::parseOrExit(llvm::MemoryBufferRef file,
                       const DialectRegistry &registry,
                       function_ref<void()> parse) {
  if (!crashesOn(file.getBuffer(), parse))
    return;
  std::unique_ptr<llvm::MemoryBuffer> decoded = decodeSource(file);
  StringRef text = decoded->getBuffer(), name = file.getBufferIdentifier();
  Blame blame = {1, 1, "this bytecode is damaged or from another version"};
  if (!isBytecode(llvm::MemoryBufferRef(text, name)))
    blame = crashesParser(text, registry) ? blameLine(text, registry)
                                          : blameOp(text, registry);
  llvm::errs() << name << ":" << blame.line << ":" << blame.column
               << ": error: " << blame.message << "\n";
  llvm::sys::Process::Exit(1, /*NoCleanup=*/true);
}
