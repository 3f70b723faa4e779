// The schedule of a linalg op that the loop driver emits.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_SCHEDULEATTR_TD
#define ARMATURE_DIALECT_ARMATURE_IR_SCHEDULEATTR_TD

include "armature/Dialect/Armature/IR/ArmatureDialect.td"
include "mlir/IR/AttrTypeBase.td"

def Armature_ScheduleAttr : AttrDef<Armature_Dialect, "Schedule"> {
  let mnemonic = "schedule";
  let summary = "How an elementwise op, reduction or copy becomes loops";
  let description = [{
    The `armature.schedule` of a linalg op on memrefs. Selection writes it, and
    `--armature-vectorize-loops` obeys it. One that is already there wins, and
    whatever it leaves out is chosen by cost.

    | Parameter | Meaning |
    |---|---|
    | `kernel` | `neon`, `sve`, `mve`, `sme-transpose`, `sme-copy` or `sme-sum` |
    | `along` | The op's loop that the lanes run along |
    | `lanes` | The lanes of a vector, or of each 128 bits of a scalable one |
    | `unroll` | The vectors that a trip takes along that loop; for `sme-sum`, groups of four |
    | `across`, `rows` | Another loop, and how many of its indices a trip takes |
    | `run` | The contiguous elements that a copy moves as one |
    | `join` | The short rows that are taken as one |
    | `cycles` | Selection's estimate. A schedule with one is chosen anew, and is no error, if it no longer fits |

    Loops that are contiguous in all operands merge, and the innermost names
    them all.

    ```mlir
    #armature.schedule<kernel = "neon", along = 1, lanes = 4, unroll = 2, across = 0, rows = 4>
    ```
  }];
  let parameters = (ins OptionalParameter<"::mlir::StringAttr">:$kernel,
    OptionalParameter<"std::optional<unsigned>">:$along,
    OptionalParameter<"std::optional<unsigned>">:$lanes,
    OptionalParameter<"std::optional<unsigned>">:$unroll,
    OptionalParameter<"std::optional<unsigned>">:$across,
    OptionalParameter<"std::optional<unsigned>">:$rows,
    OptionalParameter<"std::optional<unsigned>">:$run,
    OptionalParameter<"std::optional<unsigned>">:$join,
    OptionalParameter<"std::optional<uint64_t>">:$cycles);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    static constexpr unsigned maxUnroll = 16;
  }];
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_SCHEDULEATTR_TD
