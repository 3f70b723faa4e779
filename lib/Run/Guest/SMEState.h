// Calls that check what the AAPCS64 asks of a callee's streaming mode and ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_GUEST_SMESTATE_H
#define ARMATURE_RUN_GUEST_SMESTATE_H

#include "Server.h"

enum { SvcrStreaming = 1, SvcrZA = 2, MaxStreamingBytes = 256 };

int memcmp(const void *left, const void *right, size_t bytes);

static uint64_t readSvcr(void) {
  uint64_t svcr;
  __asm__ volatile("mrs %0, svcr" : "=r"(svcr));
  return svcr;
}

static void resetSMEState(void) {
  __asm__ volatile("msr tpidr2_el0, xzr\n\tsmstop" ::: "memory");
}

static enum ReplyKind callWithZAOff(Thunk thunk, void *frame) {
  __armature_call(thunk, frame);
  uint64_t svcr = readSvcr();
  resetSMEState();
  if (svcr & SvcrStreaming)
    return ReplyStreamingLeftOn;
  return svcr & SvcrZA ? ReplyZALeftOn : ReplyDone;
}

/// Calls with data in ZA and a lazy save pending. The callee must either leave
/// both alone, or commit the save and return with ZA off.
static enum ReplyKind callWithDormantZA(Thunk thunk, void *frame) {
  enum { MaxWords = MaxStreamingBytes * MaxStreamingBytes / 8 };
  static _Alignas(16) uint64_t original[MaxWords], saved[MaxWords];
  uint64_t rows;
  __asm__ volatile("rdsvl %0, #1" : "=r"(rows));
  for (size_t i = 0; i < rows * rows / 8; ++i) {
    original[i] = (i + 1) * 0x9e3779b97f4a7c15;
    saved[i] = 0;
  }

  __asm__ volatile("smstart za");
  for (size_t i = 0; i < rows; ++i) {
    register uint32_t row __asm__("w12") = i;
    __asm__ volatile("ldr za[%w0, 0], [%1]" ::"r"(row),
                     "r"((char *)original + i * rows)
                     : "memory");
  }
  _Alignas(16) uint64_t tpidr2Block[2] = {(uintptr_t)saved, rows};
  __asm__ volatile("msr tpidr2_el0, %0" ::"r"(tpidr2Block) : "memory");

  __armature_call(thunk, frame);

  uint64_t svcr = readSvcr(), tpidr2;
  __asm__ volatile("mrs %0, tpidr2_el0" : "=r"(tpidr2)::"memory");
  int stillDormant = tpidr2 == (uintptr_t)tpidr2Block && (svcr & SvcrZA);
  for (size_t i = 0; stillDormant && i < rows; ++i) {
    register uint32_t row __asm__("w12") = i;
    __asm__ volatile("str za[%w0, 0], [%1]" ::"r"(row),
                     "r"((char *)saved + i * rows)
                     : "memory");
  }
  resetSMEState();

  if (svcr & SvcrStreaming)
    return ReplyStreamingLeftOn;
  if (!tpidr2 && (svcr & SvcrZA))
    return ReplyZALeftOn;
  if ((tpidr2 && !stillDormant) || memcmp(original, saved, rows * rows))
    return ReplyDormantZALost;
  return ReplyDone;
}

#endif // ARMATURE_RUN_GUEST_SMESTATE_H
