// The guest as a Linux process: for AArch64, and for the reference on the host.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: --target=aarch64-linux-gnu -march=armv8-a+sme -ffreestanding

#include "Server.h"

// Declared here so that building Armature needs no AArch64 sysroot. The values
// and layouts are those of glibc on both AArch64 and x86-64.
enum { ProtNone = 0, ProtReadWrite = 3, MapPrivateAnonymous = 0x22 };
enum { SigIll = 4, SigTrap = 5, SigAbrt = 6, SigBus = 7, SigFpe = 8 };
enum { SigSegv = 11, SigXcpu = 24, SaSigInfo = 4, SaOnStack = 0x08000000 };
enum { PrSveSetVl = 50, PrSmeSetVl = 63, PrVlLenMask = 0xffff };

struct SignalInfo {
  int number, error, code;
  uintptr_t address;
};
struct SignalAction {
  void (*handler)(int, const struct SignalInfo *, const uintptr_t *context);
  unsigned char mask[128];
  int flags;
  void (*restorer)(void);
};
struct SignalStack {
  void *base;
  int flags;
  size_t bytes;
};

/// Word offsets in ucontext_t.
#ifdef __aarch64__
enum { ContextSp = 54, ContextPc = 55 };
#else
enum { ContextSp = 20, ContextPc = 21 };
#endif

long read(int descriptor, void *data, size_t bytes);
long write(int descriptor, const void *data, size_t bytes);
void *mmap(void *at, size_t bytes, int access, int flags, int file, long start);
int mprotect(void *at, size_t bytes, int access);
int munmap(void *at, size_t bytes);
int prctl(int option, ...);
int sigaction(int number, const struct SignalAction *action, void *old);
int sigaltstack(const struct SignalStack *stack, void *old);
int setvbuf(void *stream, char *buffer, int mode, size_t bytes);
extern void *stdout;

static long receiveSome(void *data, size_t bytes) {
  return read(RequestDescriptor, data, bytes);
}

static long sendSome(const void *data, size_t bytes) {
  return write(ReplyDescriptor, data, bytes);
}

/// A multiple of every page size.
enum { Granule = 64 * 1024, GuardBytes = 4 * Granule };

/// Kept at the start of each mapping's accessible part.
struct Mapping {
  struct Mapping *next;
  size_t usable;
};
static struct Mapping *mappings;

static void *allocateGuarded(size_t bytes) {
  size_t usable = (bytes + sizeof(struct Mapping) + Granule - 1) & -Granule;
  char *base =
      mmap(0, usable + 2 * GuardBytes, ProtNone, MapPrivateAnonymous, -1, 0);
  if (base == (char *)-1 || mprotect(base + GuardBytes, usable, ProtReadWrite))
    return 0;
  struct Mapping *mapping = (struct Mapping *)(base + GuardBytes);
  *mapping = (struct Mapping){mappings, usable};
  mappings = mapping;
  return (char *)mapping + usable - bytes;
}

static void releaseAll(void) {
  while (mappings) {
    struct Mapping mapping = *mappings;
    munmap((char *)mappings - GuardBytes, mapping.usable + 2 * GuardBytes);
    mappings = mapping.next;
  }
}

static int setLength(int option, size_t bytes) {
  return !bytes || (prctl(option, bytes, 0ul, 0ul, 0ul) & PrVlLenMask) == bytes;
}

static enum ReplyKind setVectorLengths(size_t sveBytes, size_t streamingBytes) {
  return setLength(PrSveSetVl, sveBytes) &&
                 setLength(PrSmeSetVl, streamingBytes)
             ? ReplyDone
             : ReplyRefused;
}

#ifdef __aarch64__
#include "SMEState.h"
#else
#include "BFloat.h"
#endif

static enum ReplyKind call(Thunk thunk, void *frame, unsigned flags) {
#ifdef __aarch64__
  if (flags & CallWithDormantZA)
    return callWithDormantZA(thunk, frame);
  if (flags & CallChecksSMEState)
    return callWithZAOff(thunk, frame);
#endif
  __armature_call(thunk, frame);
  return ReplyDone;
}

static void reportSignal(int number, const struct SignalInfo *info,
                         const uintptr_t *context) {
  uintptr_t pc = context[ContextPc], sp = context[ContextSp];
  switch (number) {
  case SigSegv: {
    // A frame can be far larger than the gap below the stack.
    int inFrame = info->address + 4096 - sp < 1024 * 1024;
    die(inFrame ? ReplyStackOverflow : ReplyBadAccess, pc, info->address);
  }
  case SigBus:
    die(ReplyMisalignedAccess, pc, info->address);
  case SigFpe:
    die(ReplyArithmeticFault, pc, 0);
  case SigAbrt:
    die(ReplyAbort, pc, 0);
  case SigXcpu:
    die(ReplyTimeout, pc, 0);
  default:
    die(ReplyIllegalInstruction, pc, 0);
  }
}

int main(void) {
  // A signal frame holds all of ZA, which is up to 64 KiB.
  static char signalStack[256 * 1024];
  sigaltstack(&(struct SignalStack){signalStack, 0, sizeof signalStack}, 0);
  static const struct SignalAction action = {.handler = reportSignal,
                                             .flags = SaSigInfo | SaOnStack};
  static const int signals[] = {SigIll, SigTrap, SigAbrt, SigBus,
                                SigFpe, SigSegv, SigXcpu};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; ++i)
    sigaction(signals[i], &action, 0);

  // What a kernel prints must survive its crash.
  enum { Unbuffered = 2 };
  setvbuf(stdout, 0, Unbuffered, 0);
  serve();
}
