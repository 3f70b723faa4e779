// A plain description of each function that an object exports: enough to
// declare it in C or to call it, with no MLIR context at hand.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_OBJECT_ENTRY_H
#define ARMATURE_OBJECT_ENTRY_H

#include "armature/Conversion/EntryStatus.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace armature {

/// A scalar, or an element of an array.
struct ElementType {
  enum class Kind : std::uint8_t { Signed, Unsigned, Float, Complex, Other };

  /// Signless integers and `index` count as signed, `i1` as unsigned.
  Kind kind = Kind::Other;
  unsigned bits = 0;
  /// The distance between elements in memory: 1 for `i1` and `i4`.
  unsigned bytes = 0;
  /// As MLIR spells the storage type: "f32", "bf16", "i8", "ui8", "index".
  std::string name;
};

/// real = scale * (stored - zeroPoint), per tensor or along `axis`.
struct Quantization {
  std::vector<double> scales;
  std::vector<int64_t> zeroPoints;
  std::optional<int> axis;
};

/// An argument or a result.
struct Parameter {
  enum class Kind : std::uint8_t {
    Scalar,
    Tensor, ///< Ranked.
    MemRef, ///< Ranked and strided.
    Other,  ///< Vectors, pointers, unranked types: see `type`.
  };
  /// Stands for a size, stride or offset that is known only at run time.
  static constexpr int64_t dynamic = INT64_MIN;

  Kind kind = Kind::Other;
  /// The front end's name for it, or "input0", "output0" and so on.
  std::string name;
  /// The whole type, as MLIR spells it.
  std::string type;
  ElementType element;
  std::vector<int64_t> shape;
  /// A memref's layout, in elements.
  std::vector<int64_t> strides;
  int64_t offset = 0;
  std::optional<Quantization> quantization;
  /// Whether `Entry::sizeSymbol` takes this argument, or its dynamic sizes.
  bool isSizeArgument = false;
  /// Of a tensor that is updated in place: the result that is written over this
  /// argument, or the argument that this result is written over.
  std::optional<unsigned> statePartner;
  /// Where a tensor lies in the workspace, if the entry was planned that way.
  std::optional<uint64_t> workspaceOffset;

  bool hasDynamicShape() const;
};

enum class Convention : std::uint8_t {
  /// MLIR's own, for a function with no tensor in its signature. `symbol`
  /// takes each memref as the fields of its descriptor: two pointers, then
  /// offset, sizes and strides as pointer-sized integers. `cInterfaceSymbol`
  /// takes a pointer to each descriptor, after a pointer to the results if
  /// there are several or one is a memref.
  MLIR,
  /// `int32_t symbol(...)`, which returns an `EntryStatus`. In order:
  ///   each argument
  ///     tensor   `const T *` to row-major data, then a `size_t` for each
  ///              dynamic dimension
  ///     memref   a pointer to its descriptor
  ///     other    by value
  ///   each result
  ///     tensor   `T *`. With a dynamic shape, also `size_t capacity` in
  ///              elements and `size_t *shape`, which receives every dimension
  ///     state    nothing; its argument is not `const`
  ///     other    a pointer to where the value or descriptor goes
  ///   `void *workspace`, of `workspaceBytes`, aligned to `workspaceAlignment`.
  ///     Given null, the entry finds the memory itself if it can.
  /// Outputs, states and the workspace overlap nothing else, except that a
  /// tensor with a `workspaceOffset` must lie there. A call with too little
  /// capacity, such as 0, fills in every `shape` and returns `OutputTooSmall`,
  /// before any work unless a shape depends on the data.
  PlainC,
};

/// How a caller keeps a model's variables in memory of its own. All entries of
/// an object share one layout.
struct Instances {
  uint64_t bytes = 0, alignment = 0;
  /// `Entry::symbol` and `Entry::sizedSymbol`, with an instance as a last
  /// argument.
  std::string symbol, sizedSymbol;
  /// `void (void *)` gives an instance its initial values, and `void (void)`
  /// does that for the one that is built in.
  std::string resetSymbol, builtInResetSymbol;
};

/// The C function that a `tosa.custom` calls. It takes a pointer to the data
/// and one to the shape of each input and output, then the op's
/// `implementation_attrs` and their length. It returns 0 if it succeeds.
struct CustomOp {
  std::string name, domain, symbol;
  std::vector<Parameter> inputs, outputs;
};

struct Entry {
  /// The function's name in the source.
  std::string name;
  /// Its name in the object, without Mach-O's leading underscore.
  std::string symbol;
  /// Empty unless the function has `llvm.emit_c_interface`, or returns several
  /// results or a memref.
  std::string cInterfaceSymbol;
  Convention convention = Convention::MLIR;
  std::vector<Parameter> arguments;
  std::vector<Parameter> results;
  /// The ACLE keywords of its SME interface, such as "__arm_streaming".
  std::vector<std::string> smeKeywords;
  /// The size of the workspace, or of its fixed part if it is dynamic.
  uint64_t workspaceBytes = 0;
  /// Whether the workspace grows with the sizes of the arguments.
  bool hasDynamicWorkspace = false;
  /// Whether `symbol` takes a workspace from the heap if it is given null, or
  /// needs more than `workspaceBytes`.
  bool mallocsWorkspace = false;
  /// Empty unless the workspace or the shape of an argument is dynamic. The
  /// first takes the size arguments and returns the bytes of workspace as a
  /// `size_t`, or the largest one if they overflow. The second is `symbol` with
  /// the workspace's size as a last argument, and never allocates a workspace.
  std::string sizeSymbol, sizedSymbol;
  /// The most stack that it and its callees in this object use, at any vector
  /// length. Unknown with recursion or an `alloca` of unbounded size.
  std::optional<uint64_t> stackBytes;
  /// Whether it calls `malloc` even with all the workspace that it needs.
  bool usesHeap = false;
  /// Set if it reaches variables.
  std::optional<Instances> instances;
  /// The functions that the object needs its user to define.
  std::vector<CustomOp> customOps;
};

/// Describes the public functions of a module that has a target, in source
/// order. Symbols and sizes are final only in the entries that come with an
/// object; a module that is not yet compiled gives names and types.
std::vector<Entry> describeEntries(mlir::ModuleOp module);

} // namespace armature

#endif // ARMATURE_OBJECT_ENTRY_H
