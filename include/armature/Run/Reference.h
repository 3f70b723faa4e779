// What a program should compute, from upstream MLIR's scalar lowering alone.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_REFERENCE_H
#define ARMATURE_RUN_REFERENCE_H

#include "armature/Run/Compare.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace armature::run {

/// `@f_reference`, where there is one, is the reference for `@f`.
constexpr StringLiteral referenceSuffix = "_reference";

/// Erases the `@f_reference` functions that nothing calls, so that they need
/// not be compiled for the target.
void eraseReferenceFunctions(ModuleOp module);

enum class Variant : uint8_t;

class Reference {
public:
  /// Copies `source`, whose context must outlive this. `function` names the
  /// reference for every entry; by default that is `@NAME_reference`, or else
  /// the function with the entry's own name. Code that was compiled with
  /// `strictFp` may not be more accurate than its f16 or bf16 reference. That
  /// with `fastFp` may spread a convolution's rounding errors over its outputs.
  Reference(ModuleOp source, ArrayRef<Entry> entries, StringRef function = "",
            bool strictFp = false, bool fastFp = false);

  /// Compares `outcome` with what the reference makes of `arguments`. Scalable
  /// vectors in the reference have the length that `options` gives.
  llvm::Expected<std::vector<Mismatch>>
  check(const Entry &entry, ArrayRef<Array> arguments,
        const CallOptions &options, const Outcome &outcome,
        std::optional<Tolerance> tolerance = std::nullopt);

  /// Whether the last check needed noise, in a program whose roundings to bytes
  /// that noise flips.
  bool allowedForFlips() const {
    return last.leeway.codes && last.noisyRuns > 0;
  }

private:
  llvm::Error prepare();
  llvm::Expected<std::unique_ptr<Executable>> build(Variant variant,
                                                    unsigned vscale) const;
  llvm::Expected<Outcome> call(Variant variant, const Entry &entry,
                               ArrayRef<Array> arguments,
                               const CallOptions &options, unsigned vscale);
  llvm::Expected<std::vector<Mismatch>>
  checkAt(unsigned vscale, const Entry &entry, ArrayRef<Array> arguments,
          const CallOptions &options, const Outcome &outcome,
          std::optional<Tolerance> tolerance);

  OwningOpRef<ModuleOp> module;
  std::vector<Entry> entries;
  std::string function;
  bool strictFp, fastFp;
  bool isPrepared = false;
  bool isScalable = false;
  /// By name, for the entries that have any.
  llvm::StringMap<Leeway::Codes> codes;
  std::optional<ElementType> coarsestFloat;
  /// By variant and vscale.
  std::map<std::pair<Variant, unsigned>, std::unique_ptr<Executable>>
      executables;

  /// The last call, which a check at the next vector length can reuse.
  struct {
    std::string key;
    Outcome outcome;
    Leeway leeway;
    unsigned noisyRuns = 0;
  } last;
};

} // namespace armature::run

#endif // ARMATURE_RUN_REFERENCE_H
