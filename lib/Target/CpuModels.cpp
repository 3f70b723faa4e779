// The table of each CPU: its sizes and rates, and where they come from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A row gives a task, its pipe, the cycles for which it holds that pipe, and
// its latency. Vector rates are for 32-bit lanes. Nothing was measured on
// hardware for this table. Each row names its source:
//
//   LLVM      llvm-mca 22 on a loop of that instruction. LLVM's models of Arm's
//             cores follow Arm's software optimisation guides.
//   M1        Dougall Johnson's tables of Apple's Firestorm core.
//   measured  On an M4, by [1] tzakharko/m4-sme-exploration, [2]
//   tesch1/MTGEMM-A,
//             [3] kets01/MLC-Project or [4] johnservil/BLAKE3.
//   fitted    Chosen so that the model gives the published time of a program.
//   assumed   No figure is known.
//
// Clocks and the sizes of caches vary from chip to chip, and are typical ones.

#include "armature/Target/CostModel.h"

#include "llvm/ADT/StringExtras.h"

using namespace armature;

constexpr unsigned KiB = 1 << 10, MiB = 1 << 20;

namespace {
struct Row {
  Task task;
  Pipe pipe;
  float cycles, latency;
};

struct Core {
  Tuning tuning;
  unsigned lastCacheBytes;
  float gigahertz;
  unsigned dispatchWidth;
  /// 0 for a core that runs in order.
  unsigned window;
};
} // namespace

// clang-format off

/// The only SME unit whose rates are published is the M4's, so it stands for
/// all. Its vectors have 512 bits.
constexpr Row matrixUnit[] = {
  {Task::StreamingLoad,        Pipe::UnitLoad,  0.25, 4},  // measured [2]
  {Task::StreamingStore,       Pipe::UnitStore, 1,    1},  // measured [1]
  {Task::StreamingInteger,     Pipe::Z,         1,    4},  // measured [4]; latency and shuffles assumed
  {Task::StreamingFloat,       Pipe::Z,         4,    8},  // measured [1, 3]; conversions assumed
  {Task::StreamingExtreme,     Pipe::Z,         3,    8},  // fitted to KleidiAI's SGEMM [2]
  {Task::StreamingReduce,      Pipe::Z,         16,   32}, // assumed
  {Task::OuterProduct,         Pipe::ZA,        1,    4},  // measured [1, 2]; ADDHA assumed
  {Task::WideningOuterProduct, Pipe::ZA,        2,    8},  // measured [1]
  {Task::IntegerOuterProduct,  Pipe::ZA,        2,    4},  // measured [1]
  {Task::GroupMultiply,        Pipe::ZA,        0.5,  4},  // measured [1]; additions assumed
  {Task::GroupFloatDot,        Pipe::ZA,        0.5,  8},  // measured [1]
  {Task::ZAMove,               Pipe::ZA,        1,    16}, // measured [3]; latency fitted; pipe assumed
  {Task::ByteToMatrixUnit,     Pipe::L2,  20.0 / 128, 0},  // measured [2]
};
constexpr float modeSwitch = 35;                      // measured [3]
constexpr float unitDistance = 60;                    // fitted to small SGEMMs [2]
constexpr unsigned unitQueue = 200, unitWindow = 32;  // assumed

/// Apple's performance cores. The M4's is somewhat wider than this one.
constexpr Row apple[] = {
  {Task::Scalar,          Pipe::Integer,         1.0 / 6,   1},  // M1
  {Task::Branch,          Pipe::Branch,          0.5,       1},  // M1
  {Task::ScalarLoad,      Pipe::Load,            1.0 / 3,   4},  // M1
  {Task::ScalarStore,     Pipe::Store,           0.5,       1},  // M1
  {Task::ScalarMultiply,  Pipe::IntegerMultiply, 0.5,       3},  // M1
  {Task::ScalarDivide,    Pipe::IntegerMultiply, 2,         8},  // M1
  {Task::Predicate,       Pipe::Predicate,       0.5,       2},  // assumed
  {Task::VectorLoad,      Pipe::Load,            1.0 / 3,   5},  // M1
  {Task::VectorStore,     Pipe::Store,           0.5,       1},  // M1
  {Task::GatherLane,      Pipe::Load,            1.0 / 3,   7},  // assumed: a load and an insert
  {Task::VectorInteger,   Pipe::Vector,          0.25,      2},  // M1
  {Task::VectorShuffle,   Pipe::Vector,          0.25,      2},  // M1
  {Task::VectorFloat,     Pipe::Vector,          0.25,      3},  // M1
  {Task::VectorWiden,     Pipe::Vector,          0.25,      3},  // M1
  {Task::VectorExtreme,   Pipe::Vector,          0.25,      2},  // M1
  {Task::VectorMultiply,  Pipe::Vector,          0.25,      3},  // M1, with the M4's latency
  {Task::IntegerMultiply, Pipe::Vector,          0.25,      3},  // M1
  {Task::MatrixMultiply,  Pipe::Vector,          0.5,       4},  // assumed: no faster than SDOT
  {Task::BFloatMultiply,  Pipe::Vector,          1,         10}, // assumed
  {Task::VectorDivide,    Pipe::VectorDivide,    1,         9},  // M1
  {Task::VectorReduce,    Pipe::Vector,          0.25,      3},  // M1
  {Task::VectorToScalar,  Pipe::Vector,          0.5,       6},  // M1
  {Task::ByteFromL2,      Pipe::L2,              1.0 / 32,  0},  // measured [3]
  {Task::ByteFromMemory,  Pipe::Memory,          7.0 / 128, 0},  // measured [1]
};

/// Neoverse V2 and the Cortex-X cores: four pipes of 128 bits.
constexpr Row neoverseV2[] = {
  {Task::Scalar,          Pipe::Integer,         1.0 / 6,  1},  // LLVM
  {Task::Branch,          Pipe::Branch,          0.5,      1},  // LLVM
  {Task::ScalarLoad,      Pipe::Load,            1.0 / 3,  4},  // LLVM
  {Task::ScalarStore,     Pipe::Store,           0.5,      1},  // LLVM
  {Task::ScalarMultiply,  Pipe::IntegerMultiply, 1,        2},  // LLVM
  {Task::ScalarDivide,    Pipe::IntegerMultiply, 12,       12}, // LLVM
  {Task::Predicate,       Pipe::Predicate,       1,        3},  // LLVM
  {Task::VectorLoad,      Pipe::Load,            1.0 / 3,  6},  // LLVM
  {Task::VectorStore,     Pipe::Store,           0.5,      2},  // LLVM
  {Task::GatherLane,      Pipe::Load,            0.5,      10}, // LLVM
  {Task::VectorInteger,   Pipe::Vector,          0.25,     2},  // LLVM; shifts take 0.5
  {Task::VectorShuffle,   Pipe::Vector,          0.25,     2},  // LLVM
  {Task::VectorFloat,     Pipe::Vector,          0.25,     2},  // LLVM; conversions take 1
  {Task::VectorWiden,     Pipe::Vector,          1,        4},  // LLVM
  {Task::VectorExtreme,   Pipe::Vector,          0.25,     2},  // LLVM
  {Task::VectorMultiply,  Pipe::Vector,          0.25,     4},  // LLVM
  {Task::IntegerMultiply, Pipe::Vector,          0.5,      4},  // LLVM
  {Task::MatrixMultiply,  Pipe::Vector,          0.25,     3},  // LLVM
  {Task::BFloatMultiply,  Pipe::Vector,          0.25,     6},  // LLVM
  {Task::VectorDivide,    Pipe::VectorDivide,    5,        10}, // LLVM
  {Task::VectorReduce,    Pipe::Vector,          0.5,      4},  // LLVM
  {Task::VectorToScalar,  Pipe::Vector,          1,        2},  // LLVM
  {Task::ByteFromL2,      Pipe::L2,              1.0 / 32, 0},  // assumed
  {Task::ByteFromMemory,  Pipe::Memory,          1.0 / 12, 0},  // assumed
};

/// Where two vector pipes differ from the V2's four: on the Neoverse N2 and the
/// Cortex-A7xx, and for the 256-bit SVE of the Neoverse V1.
constexpr Row twoPipes[] = {
  {Task::Scalar,          Pipe::Integer,      0.25, 1},  // LLVM
  {Task::VectorInteger,   Pipe::Vector,       0.5,  2},  // LLVM
  {Task::VectorShuffle,   Pipe::Vector,       0.5,  2},  // LLVM
  {Task::VectorFloat,     Pipe::Vector,       0.5,  2},  // LLVM
  {Task::VectorWiden,     Pipe::VectorDivide, 2,    4},  // LLVM
  {Task::VectorExtreme,   Pipe::Vector,       0.5,  2},  // LLVM
  {Task::VectorMultiply,  Pipe::Vector,       0.5,  4},  // LLVM
  {Task::IntegerMultiply, Pipe::Vector,       1,    4},  // LLVM
  {Task::MatrixMultiply,  Pipe::Vector,       0.5,  3},  // LLVM
  {Task::BFloatMultiply,  Pipe::Vector,       0.5,  5},  // LLVM
  {Task::VectorDivide,    Pipe::VectorDivide, 10,   10}, // LLVM
  {Task::VectorReduce,    Pipe::Vector,       1,    4},  // LLVM
};

/// Where the Neoverse V1 differs from those.
constexpr Row neoverseV1[] = {
  {Task::Predicate,  Pipe::Predicate, 2,   3}, // LLVM
  {Task::VectorLoad, Pipe::Load,      0.5, 6}, // LLVM
};

/// Where the Neoverse N1 and the Cortex-A76 differ from those.
constexpr Row neoverseN1[] = {
  {Task::Scalar,         Pipe::Integer,         1.0 / 3,  1},  // LLVM
  {Task::Branch,         Pipe::Branch,          1,        1},  // LLVM
  {Task::ScalarLoad,     Pipe::Load,            0.5,      4},  // LLVM
  {Task::ScalarMultiply, Pipe::IntegerMultiply, 3,        4},  // LLVM
  {Task::ScalarDivide,   Pipe::IntegerMultiply, 5,        12}, // LLVM
  {Task::VectorLoad,     Pipe::Load,            0.5,      5},  // LLVM
  {Task::VectorStore,    Pipe::Store,           1,        2},  // LLVM
  {Task::GatherLane,     Pipe::Load,            1,        7},  // LLVM: a load into a lane
  {Task::VectorDivide,   Pipe::VectorDivide,    7,        10}, // LLVM
  {Task::ByteFromMemory, Pipe::Memory,          1.0 / 8,  0},  // assumed
};

/// The Cortex-A53 and A55: in order, with two pipes of 64 bits that a whole
/// register takes together.
constexpr Row cortexA55[] = {
  {Task::Scalar,          Pipe::Integer,         0.5,      1},  // LLVM, with forwarding
  {Task::Branch,          Pipe::Branch,          1,        1},  // LLVM
  {Task::ScalarLoad,      Pipe::Load,            1,        3},  // LLVM
  {Task::ScalarStore,     Pipe::Store,           1,        1},  // LLVM
  {Task::ScalarMultiply,  Pipe::IntegerMultiply, 1,        4},  // LLVM
  {Task::ScalarDivide,    Pipe::IntegerMultiply, 8,        8},  // LLVM
  {Task::Predicate,       Pipe::Predicate,       1,        2},  // LLVM, for the A510
  {Task::VectorLoad,      Pipe::Load,            1,        3},  // LLVM
  {Task::VectorStore,     Pipe::Store,           1,        1},  // LLVM
  {Task::GatherLane,      Pipe::Load,            1,        4},  // LLVM: a load into a lane
  {Task::VectorInteger,   Pipe::Vector,          1,        2},  // LLVM
  {Task::VectorShuffle,   Pipe::Vector,          1,        4},  // LLVM
  {Task::VectorFloat,     Pipe::Vector,          1,        4},  // LLVM
  {Task::VectorWiden,     Pipe::Vector,          1,        4},  // LLVM
  {Task::VectorExtreme,   Pipe::Vector,          1,        4},  // LLVM
  {Task::VectorMultiply,  Pipe::Vector,          1,        4},  // LLVM for SDOT; FMLA assumed alike, where LLVM has 0.5
  {Task::IntegerMultiply, Pipe::Vector,          1,        4},  // LLVM
  {Task::MatrixMultiply,  Pipe::Vector,          1,        4},  // assumed
  {Task::BFloatMultiply,  Pipe::Vector,          1,        4},  // assumed
  {Task::VectorDivide,    Pipe::VectorDivide,    10,       13}, // LLVM
  {Task::VectorReduce,    Pipe::Vector,          1,        4},  // LLVM
  {Task::VectorToScalar,  Pipe::Vector,          0.5,      3},  // LLVM
  {Task::ByteFromL2,      Pipe::L2,              1.0 / 16, 0},  // assumed
  {Task::ByteFromMemory,  Pipe::Memory,          1.0 / 4,  0},  // assumed
};

/// Where the Cortex-A510 and its successors differ from those.
constexpr Row cortexA510[] = {
  {Task::Scalar,          Pipe::Integer, 1.0 / 3, 1}, // LLVM
  {Task::ScalarLoad,      Pipe::Load,    0.5,     2}, // LLVM
  {Task::VectorLoad,      Pipe::Load,    0.5,     3}, // LLVM
  {Task::VectorInteger,   Pipe::Vector,  0.5,     3}, // LLVM
  {Task::VectorShuffle,   Pipe::Vector,  0.5,     4}, // LLVM
  {Task::VectorFloat,     Pipe::Vector,  0.5,     4}, // LLVM
  {Task::VectorWiden,     Pipe::Vector,  0.5,     4}, // LLVM
  {Task::VectorExtreme,   Pipe::Vector,  0.5,     4}, // LLVM
  {Task::VectorMultiply,  Pipe::Vector,  0.5,     4}, // LLVM
  {Task::IntegerMultiply, Pipe::Vector,  0.5,     4}, // LLVM
  {Task::MatrixMultiply,  Pipe::Vector,  0.5,     4}, // LLVM
  {Task::BFloatMultiply,  Pipe::Vector,  0.5,     4}, // LLVM
  {Task::VectorReduce,    Pipe::Vector,  0.5,     4}, // LLVM
};

/// A vector instruction holds its pipe for two cycles. The next instruction can
/// start after one, if it needs another pipe.
constexpr Row cortexM55[] = {
  {Task::Scalar,          Pipe::Integer,   1,  1},  // LLVM
  {Task::Branch,          Pipe::Integer,   1,  1},  // assumed; the end of a hardware loop is free
  {Task::ScalarLoad,      Pipe::Load,      1,  2},  // LLVM
  {Task::ScalarStore,     Pipe::Load,      1,  1},  // LLVM
  {Task::ScalarMultiply,  Pipe::Integer,   1,  2},  // LLVM
  {Task::ScalarDivide,    Pipe::Integer,   7,  7},  // assumed; it depends on the operands
  {Task::Predicate,       Pipe::Predicate, 1,  1},  // LLVM
  {Task::VectorLoad,      Pipe::Load,      2,  1},  // LLVM
  {Task::VectorStore,     Pipe::Load,      2,  1},  // LLVM
  {Task::GatherLane,      Pipe::Load,      1,  6},  // assumed: a load, and a cycle for two lanes
  {Task::VectorInteger,   Pipe::VectorALU, 2,  1},  // LLVM
  {Task::VectorShuffle,   Pipe::VectorALU, 2,  1},  // LLVM
  {Task::VectorFloat,     Pipe::Vector,    2,  1},  // LLVM
  {Task::VectorWiden,     Pipe::Vector,    2,  2},  // LLVM
  {Task::VectorExtreme,   Pipe::Vector,    2,  1},  // LLVM
  {Task::VectorMultiply,  Pipe::Vector,    2,  2},  // LLVM
  {Task::IntegerMultiply, Pipe::Vector,    2,  2},  // LLVM
  {Task::VectorDivide,    Pipe::Vector,    64, 64}, // assumed: four scalar ones in turn
  {Task::VectorReduce,    Pipe::Vector,    2,  2},  // LLVM
  {Task::VectorToScalar,  Pipe::Vector,    2,  1},  // LLVM
};

/// Where the Cortex-M85, which issues two instructions at a time, differs.
constexpr Row cortexM85[] = {
  {Task::Scalar,         Pipe::Integer,      0.5, 1},  // LLVM
  {Task::Branch,         Pipe::Branch,       1,   1},  // assumed
  {Task::ScalarLoad,     Pipe::Load,         0.5, 2},  // LLVM
  {Task::ScalarStore,    Pipe::Store,        0.5, 1},  // LLVM
  {Task::Predicate,      Pipe::Predicate,    2,   1},  // LLVM
  {Task::VectorLoad,     Pipe::Load,         2,   2},  // LLVM
  {Task::VectorFloat,    Pipe::VectorALU,    2,   2},  // LLVM
  {Task::VectorMultiply, Pipe::Vector,       2,   4},  // LLVM
  {Task::VectorDivide,   Pipe::VectorDivide, 48,  50}, // LLVM: four scalar ones
  {Task::VectorToScalar, Pipe::Vector,       1,   4},  // LLVM
};

// clang-format on

/// A row of a later table replaces that of an earlier one.
static CpuModel makeModel(const Core &core, ArrayRef<ArrayRef<Row>> tables) {
  CpuModel model = {core.tuning,      core.gigahertz, core.dispatchWidth,
                    core.window != 0, core.window,    core.lastCacheBytes,
                    modeSwitch,       unitDistance,   unitQueue,
                    unitWindow,       /*rates=*/{}};
  auto add = [&](ArrayRef<Row> table) {
    for (const Row &row : table)
      model.rates[unsigned(row.task)] = {row.pipe, row.cycles, row.latency};
  };
  add(matrixUnit);
  llvm::for_each(tables, add);
  return model;
}

/// Each model, after the beginnings of the names of its CPUs. The first that
/// matches counts.
static SmallVector<std::pair<StringRef, CpuModel>, 0> listModels() {
  // clang-format off
  //                     pipes, vector and streaming bits, L1, L2; last cache, GHz, dispatch, window
  constexpr Core m4      = {{4, 128, 512, 128 * KiB, 4 * MiB},   12 * MiB, 3.9,  8, 330};
  constexpr Core c1Ultra = {{4, 128, 512, 128 * KiB, 2 * MiB},   8 * MiB,  3.6,  8, 320};
  constexpr Core v2      = {{4, 128, 512, 64 * KiB,  1 * MiB},   8 * MiB,  2.8,  8, 320};
  constexpr Core v1      = {{2, 256, 512, 64 * KiB,  1 * MiB},   8 * MiB,  2.6,  8, 256};
  constexpr Core a64fx   = {{2, 512, 512, 64 * KiB,  2 * MiB},   8 * MiB,  2.0,  4, 128};
  constexpr Core n2      = {{2, 128, 512, 32 * KiB,  512 * KiB}, 4 * MiB,  2.8,  5, 160};
  constexpr Core n1      = {{2, 128, 512, 32 * KiB,  512 * KiB}, 2 * MiB,  2.5,  4, 128};
  constexpr Core a510    = {{2, 128, 512, 32 * KiB,  512 * KiB}, 2 * MiB,  1.8,  3, 0};
  constexpr Core a55     = {{2, 128, 512, 32 * KiB,  512 * KiB}, 1 * MiB,  1.8,  2, 0};
  constexpr Core m85     = {{1, 128, 0,   0,         0},         0,        0.48, 2, 0};
  constexpr Core m55     = {{1, 128, 0,   0,         0},         0,        0.4,  1, 0};
  // clang-format on
  return {{"apple-", makeModel(m4, {apple})},
          {"c1-ultra", makeModel(c1Ultra, {neoverseV2})},
          {"neoverse-v1", makeModel(v1, {neoverseV2, twoPipes, neoverseV1})},
          {"neoverse-v cortex-x grace", makeModel(v2, {neoverseV2})},
          {"a64fx", makeModel(a64fx, {neoverseV2, twoPipes, neoverseN1})},
          {"neoverse-n2 neoverse-n3 cortex-a71 cortex-a720 cortex-a725 c1-pr",
           makeModel(n2, {neoverseV2, twoPipes})},
          {"cortex-a510 cortex-a520 c1-nano",
           makeModel(a510, {cortexA55, cortexA510})},
          {"cortex-a3 cortex-a53 cortex-a55 cortex-r82",
           makeModel(a55, {cortexA55})},
          {"cortex-m85", makeModel(m85, {cortexM55, cortexM85})},
          {"cortex-m55", makeModel(m55, {cortexM55})},
          {"", makeModel(n1, {neoverseV2, twoPipes, neoverseN1})}};
}

const CpuModel &armature::getCpuModel(const Target &target, bool onNeon) {
  static const auto models = listModels();
  StringRef cpu = target.cpu;
  // The V1 pairs its four pipes only for SVE.
  if (onNeon && cpu == "neoverse-v1")
    cpu = "neoverse-v2";
  if (target.isMProfile() && cpu != "cortex-m85")
    cpu = "cortex-m55";
  return llvm::find_if(models,
                       [&](const auto &row) {
                         return row.first.empty() ||
                                llvm::any_of(llvm::split(row.first, ' '),
                                             [&](StringRef start) {
                                               return cpu.starts_with(start);
                                             });
                       })
      ->second;
}

Tuning Target::getTuning() const {
  Tuning tuning = getCpuModel(*this).tuning;
  if (sveVectorBits)
    tuning.vectorBits = sveVectorBits;
  if (streamingVectorBits)
    tuning.streamingBits = streamingVectorBits;
  return tuning;
}
