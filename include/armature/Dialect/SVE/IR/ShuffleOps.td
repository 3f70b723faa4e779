// Ops that move elements between lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SHUFFLEOPS_TD
#define ARMATURE_DIALECT_SVE_IR_SHUFFLEOPS_TD

include "armature/Dialect/SVE/IR/SVEBase.td"

def SVE_ShuffleOp : SVE_PureOp<"shuffle", !listconcat(
    !foreach(s, SVE_PairShuffles, SVE_Form<s[1],
        "!getQuad() && getKind() == ShuffleKind::" # s[0], SVE_Base, s[1]>),
    !foreach(s, SVE_PairShuffles, SVE_Form<s[1] # " quad",
        "getKind() == ShuffleKind::" # s[0], SVE_NotStreaming<["sve", "f64mm"]>,
        s[1] # "q">),
    [Variant<"reverse", "getKind() == ShuffleKind::Reverse", SVE_Base,
             "llvm.vector.reverse">,
     Variant<"splice, offset >= 0", "getSignedOffset() >= 0", SVE_Base,
             "llvm.vector.splice.left">,
     Variant<"splice, offset < 0", "true", SVE_Base, "llvm.vector.splice.right">]),
    [SameOperandsAndResultType]> {
  let summary = "A shuffle whose pattern is the same at every vector length";
  let details = [{
    | Kind | Result, from `a` and `b` |
    |---|---|
    | `zip1`, `zip2` | `a0 b0 a1 b1 ...`, from their low or high halves |
    | `uzp1`, `uzp2` | The even or odd elements of `a`, then of `b` |
    | `trn1`, `trn2` | `a0 b0 a2 b2 ...`, or `a1 b1 a3 b3 ...` |
    | `reverse` | `a` backwards; it takes no `b` |
    | `splice` | `a` without its first `offset` elements, or only its last `-offset`, then the start of `b` |

    `quad` moves whole granules, and needs vectors of at least 256 bits.

    ```mlir
    %low = sve.shuffle zip1 %a, %b : vector<[8]xf16>
    %next = sve.shuffle splice %a, %b offset 1 : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_ShuffleKind:$kind, AnyTypeOf<[SVE_Data, SVE_Predicate]>:$lhs,
                       Optional<AnyTypeOf<[SVE_Data, SVE_Predicate]>>:$rhs,
                       UnitAttr:$quad, DefaultValuedAttr<I32Attr, "0">:$offset);
  let results = (outs AnyTypeOf<[SVE_Data, SVE_Predicate]>:$result);
  let assemblyFormat = [{
    $kind (`quad` $quad^)? $lhs (`,` $rhs^)? (`offset` $offset^)? attr-dict `:`
    type($result)
  }];
  let extraClassDeclaration = [{
    int32_t getSignedOffset() { return static_cast<int32_t>(getOffset()); }
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
  let intrinsicArguments = [{
    call.add(getOperands());
    if (getKind() == ShuffleKind::Splice)
      call.addImmediate(std::abs(getSignedOffset()));
  }];
}

def SVE_ShuffleMultiOp : SVE_PureOp<"shuffle_multi",
    !listflatten(!foreach(s, [["Zip", "zip"], ["Unzip", "uzp"]],
        !listflatten(!foreach(q, ["", "q"], !foreach(n, [2, 4],
            SVE_Form<s[1] # !if(!empty(q), "", " quad") # ", " # n # " vectors",
                     "getKind() == GroupShuffleKind::" # s[0] # " && " #
                         !if(!empty(q), "!", "") # "getQuad() && getSources().size() == " # n,
                     SVE_SME2, s[1] # q # ".x" # n>)))))> {
  let summary = "Interleaves two or four vectors, or undoes that";
  let details = [{
    Taking the n results of `zip` as one long vector, its element `n * i + f`
    is element i of source f. `uzp` is the inverse. `quad` moves whole granules.
    A vector must hold at least n elements or granules: the CPU rejects the
    instruction at shorter lengths.

    ```mlir
    %z:4 = sve.shuffle_multi zip %a, %b, %c, %d : 4 x vector<[16]xi8>
    ```
  }];
  let arguments = (ins SVE_GroupShuffleKind:$kind, Variadic<SVE_Data>:$sources,
                       UnitAttr:$quad);
  let results = (outs Variadic<SVE_Data>:$vectors);
  let assemblyFormat = [{
    $kind (`quad` $quad^)? $sources attr-dict `:`
    custom<SameGroups>(type($sources), type($vectors))
  }];
  let builders = [
    OpBuilder<(ins "GroupShuffleKind":$kind, "::mlir::ValueRange":$sources), [{
      build($_builder, $_state, sources.getTypes(), kind, sources, false);
    }]>
  ];
  let hasVerifier = 1;
}

def SVE_LookupOp : SVE_PureOp<"lookup", [
    SVE_Form<"one table", "!getSecond()", SVE_Base, "tbl">,
    SVE_Form<"two tables", "true", SVE_2, "tbl2">],
    [AllTypesMatch<["table", "result"]>,
     OptionalTypesMatchWith<"both tables have one type", "table", "second", "$_self">,
     TypesMatchWith<"positions are integers as wide as the elements", "table",
                    "positions", "::armature::sve::getIntegerVectorType($_self)">]> {
  let summary = "A shuffle by positions computed at run time";
  let details = [{
    Lane i is the element at unsigned `positions[i]` of `table` followed by
    `second`, or zero if that is past their end.

    ```mlir
    %r = sve.lookup %table[%positions] : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Data:$table, Optional<SVE_Data>:$second,
                       SVE_IntegerData:$positions);
  let results = (outs SVE_Data:$result);
  let assemblyFormat =
      "$table (`,` $second^)? `[` $positions `]` attr-dict `:` type($table)";
}

def SVE_BroadcastQuadOp : SVE_PureOp<"broadcast_quad",
    [SVE_Only<SVE_Base, "dupq.lane">], [AllTypesMatch<["source", "result"]>]> {
  let summary = "Copies one granule to all";
  let details = [{
    The result is zero if the vector has no such granule.

    ```mlir
    %r = sve.broadcast_quad %v[%granule] : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Data:$source, Index:$granule);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = "$source `[` $granule `]` attr-dict `:` type($source)";
}

def SVE_SpliceActiveOp : SVE_PureOp<"splice_active", [SVE_Only<SVE_Base, "splice">],
    [AllTypesMatch<["lhs", "rhs", "result"]>, SVE_MaskOf<"result">]> {
  let summary = "A splice at a position computed at run time";
  let details = [{
    Gives the elements of `lhs` from the first active lane to the last, then the
    start of `rhs`.

    ```mlir
    %r = sve.splice_active %mask, %a, %b : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Predicate:$mask, SVE_Data:$lhs, SVE_Data:$rhs);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = "$mask `,` $lhs `,` $rhs attr-dict `:` type($result)";
}

def SVE_CompactOp : SVE_PureOp<"compact", [
    SVE_Form<"32 and 64-bit elements", "getType().getElementTypeBitWidth() >= 32",
             SVE_NotStreaming<["sve"], [["sme2p2", "pstate-sm1"]]>, "compact">],
    [AllTypesMatch<["source", "result"]>, SVE_MaskOf<"result">]> {
  let summary = "Packs the active elements into the first lanes";
  let details = [{
    The other lanes are zero.

    ```mlir
    %r = sve.compact %mask, %v : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Predicate:$mask, SVE_Data:$source);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = "$mask `,` $source attr-dict `:` type($result)";
}

def SVE_LastActiveOp : SVE_PureOp<"last_active", [SVE_Only<SVE_Base, "lastb">],
    [SVE_MaskOf<"source">, TypesMatchWith<"result is an element of source", "source",
        "result", "::mlir::getElementTypeOrSelf($_self)">]> {
  let summary = "The last active element";
  let details = [{
    With no lane active, it gives the vector's last element.

    ```mlir
    %x = sve.last_active %mask, %v : vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_Predicate:$mask, SVE_Data:$source);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$mask `,` $source attr-dict `:` type($source)";
}

#endif // ARMATURE_DIALECT_SVE_IR_SHUFFLEOPS_TD
