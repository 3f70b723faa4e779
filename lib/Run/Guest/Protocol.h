// The messages between Armature and the program that hosts a kernel.
// Shared by the C++ library, the guest's C code and the QEMU plugin.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_GUEST_PROTOCOL_H
#define ARMATURE_RUN_GUEST_PROTOCOL_H

#ifdef __cplusplus
#include <cstdint>
#else
#include <stdint.h>
#endif

/// The guest's ends of the two pipes.
enum { RequestDescriptor = 3, ReplyDescriptor = 4 };

/// Fills fresh memory. As a float of any width it is huge or NaN, so a result
/// that depends on unwritten memory stands out.
enum { PoisonByte = 0xfe };

enum RequestKind {
  /// (bytes) -> address of poisoned memory that ends at a guard, or 0.
  RequestAllocate,
  /// (address, bytes), then the data. No reply.
  RequestWrite,
  /// (address, bytes) -> a reply, then the data.
  RequestRead,
  /// Frees all that was allocated. No reply.
  RequestRelease,
  /// (SVE bytes, streaming bytes), where 0 leaves a length alone.
  RequestSetVectorLengths,
  /// (thunk number, frame address, CallFlags)
  RequestCall,
};

enum CallFlags { CallChecksSMEState = 1, CallWithDormantZA = 2 };

enum ReplyKind {
  ReplyDone,
  ReplyRefused,
  ReplyStreamingLeftOn,
  ReplyZALeftOn,
  ReplyDormantZALost,
  // The rest end the guest, and carry (pc, data address).
  ReplyBadAccess,
  ReplyMisalignedAccess,
  ReplyStackOverflow,
  ReplyIllegalInstruction,
  ReplyArithmeticFault,
  ReplyAbort,
  ReplyTimeout,
  ReplySVEOutsideStreaming,
};

struct Message {
  uint64_t kind;
  uint64_t operands[3];
};

enum { ProfileLineBytes = 128 };

/// The plugin's profile is a ProfileHeader, and then its ProfileBlocks,
/// ProfileSamples and ProfileAccesses.
struct ProfileHeader {
  uint64_t blockCount;
  uint64_t sampleCount;
  uint64_t accessCount;
  /// How many different cache lines the whole call touched.
  uint64_t linesTouched;
};

/// A range of code that belongs to layers.
struct AddressRange {
  uint64_t begin;
  uint64_t end;
};

/// Straight-line code, as QEMU translated it. Code outside the layers' ranges
/// has a record for each block inside them that leads to it.
struct ProfileBlock {
  uint64_t address;
  uint64_t executions;
  uint32_t instructions;
  uint32_t isStreaming;
  /// The number of that block; a block inside the ranges has its own.
  uint32_t owner;
  /// The next record of the same code, or 0.
  uint32_t next;
};

/// One execution of a block, in the trace.
struct ProfileSample {
  uint32_t block : 26;
  /// It was execution N of that block, counting from 1, where this is log2(N).
  uint32_t doublings : 6;
};

/// What an instruction in the trace touched, of memory or of ZA.
struct ProfileAccess {
  uint64_t address : 48;
  /// With an address, 0 stands for one slice of a tile.
  uint64_t bytes : 12;
  /// How many of its lines nothing had touched before.
  uint64_t newLines : 4;
  /// How many instructions come before it in the trace.
  uint32_t step;
  /// The low byte of the register that selects slices of ZA, if that is one of
  /// w8 to w11, and if it is one of w12 to w15.
  uint8_t selectors[2];
};

#endif // ARMATURE_RUN_GUEST_PROTOCOL_H
