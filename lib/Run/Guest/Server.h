// The guest's request loop, and what it needs from a platform. Each platform's
// file includes this once and defines the functions declared here.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_GUEST_SERVER_H
#define ARMATURE_RUN_GUEST_SERVER_H

#include "Protocol.h"

#include <stddef.h>

typedef void (*Thunk)(void *frame);

/// Generated for each program: one thunk per entry.
extern const Thunk __armature_thunks[];

_Noreturn void _exit(int status);
void *memset(void *to, int value, size_t bytes);

/// Each moves some bytes and returns how many, or 0 or less if it cannot.
static long receiveSome(void *data, size_t bytes);
static long sendSome(const void *data, size_t bytes);

static void *allocateGuarded(size_t bytes);
static void releaseAll(void);
static enum ReplyKind setVectorLengths(size_t sveBytes, size_t streamingBytes);
static enum ReplyKind call(Thunk thunk, void *frame, unsigned flags);

static void receiveAll(void *data, size_t bytes) {
  for (long count; bytes; bytes -= count, data = (char *)data + count)
    if ((count = receiveSome(data, bytes)) <= 0)
      _exit(0);
}

static void sendAll(const void *data, size_t bytes) {
  for (long count; bytes; bytes -= count, data = (const char *)data + count)
    if ((count = sendSome(data, bytes)) <= 0)
      _exit(1);
}

static void reply(enum ReplyKind kind, uintptr_t first, uintptr_t second) {
  struct Message message = {kind, {first, second, 0}};
  sendAll(&message, sizeof message);
}

static _Noreturn void die(enum ReplyKind kind, uintptr_t pc,
                          uintptr_t address) {
  reply(kind, pc, address);
  _exit(1);
}

// The plugin watches from one of these to the other. Their bodies differ so
// that they keep their own addresses.
static volatile int inCall;
__attribute__((noinline)) void __armature_begin_call(void) { inCall = 1; }
__attribute__((noinline)) void __armature_end_call(void) { inCall = 0; }

__attribute__((noinline)) void __armature_call(Thunk thunk, void *frame) {
  __armature_begin_call();
  thunk(frame);
  __armature_end_call();
}

static _Noreturn void serve(void) {
  for (;;) {
    // This fixes the stack's place in a cache line, so that profiles repeat.
    _Alignas(ProfileLineBytes) struct Message request;
    receiveAll(&request, sizeof request);
    uintptr_t first = request.operands[0], second = request.operands[1];
    switch (request.kind) {
    case RequestAllocate: {
      void *block = first == request.operands[0] ? allocateGuarded(first) : 0;
      if (block)
        memset(block, PoisonByte, first);
      reply(ReplyDone, (uintptr_t)block, 0);
      break;
    }
    case RequestWrite:
      receiveAll((void *)first, second);
      break;
    case RequestRead:
      reply(ReplyDone, 0, 0);
      sendAll((const void *)first, second);
      break;
    case RequestRelease:
      releaseAll();
      break;
    case RequestSetVectorLengths:
      reply(setVectorLengths(first, second), 0, 0);
      break;
    case RequestCall:
      reply(call(__armature_thunks[first], (void *)second, request.operands[2]),
            0, 0);
      break;
    default:
      _exit(1);
    }
  }
}

#endif // ARMATURE_RUN_GUEST_SERVER_H
