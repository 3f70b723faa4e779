// The guest on a bare Armv8.1-M core, in QEMU's mps3-an547 board. It talks
// through semihosting, and guards buffers with the MPU.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: --target=thumbv8.1m.main-none-eabi -ffreestanding

#include "Server.h"

// Nothing here passes a float, so it links with code of either float ABI.
__asm__(".eabi_attribute Tag_ABI_VFP_args, 3");

/// The system control block, from the Armv8-M Architecture Reference Manual.
#define SYSTEM_REGISTER(offset) (*(volatile uint32_t *)(0xe000ed00 + (offset)))
#define CFSR SYSTEM_REGISTER(0x28)
#define MMFAR SYSTEM_REGISTER(0x34)
#define CPACR SYSTEM_REGISTER(0x88)
#define MPU_TYPE SYSTEM_REGISTER(0x90)
#define MPU_CTRL SYSTEM_REGISTER(0x94)
#define MPU_RNR SYSTEM_REGISTER(0x98)
#define MPU_RBAR SYSTEM_REGISTER(0x9c)
#define MPU_RLAR SYSTEM_REGISTER(0xa0)
#define MPU_MAIR0 SYSTEM_REGISTER(0xc0)
enum {
  CfsrMemManage = 0xff,
  CfsrAddressValid = 1 << 7,
  CfsrStackOverflow = 1 << 20,
  CfsrUnaligned = 1 << 24,
};

/// The memory map, from CortexM.ld.
extern char __image_begin[], __heap_begin[], __heap_end[], __stack_limit[],
    __stack_top[], __buffers_begin[], __buffers_end[];

enum { SysOpen = 1, SysWrite = 5, SysRead = 6, SysExit = 0x18 };
enum { ModeRead = 1, ModeWrite = 5, ApplicationExit = 0x20026 };

static uintptr_t semihost(uintptr_t operation, const void *parameters) {
  register uintptr_t result __asm__("r0") = operation;
  register const void *block __asm__("r1") = parameters;
  __asm__ volatile("bkpt 0xab" : "+r"(result) : "r"(block) : "memory");
  return result;
}

static uintptr_t requests, replies, console;

static uintptr_t openHostFile(const char *path, size_t length, uintptr_t mode) {
  return semihost(SysOpen, (uintptr_t[]){(uintptr_t)path, mode, length});
}

static uintptr_t openPipe(int descriptor, uintptr_t mode) {
  char path[] = "/dev/fd/0";
  path[sizeof path - 2] += descriptor;
  return openHostFile(path, sizeof path - 1, mode);
}

/// Semihosting returns the bytes that it did not move.
static long transfer(int operation, uintptr_t file, const void *data,
                     size_t bytes) {
  return bytes -
         semihost(operation, (uintptr_t[]){file, (uintptr_t)data, bytes});
}

static long receiveSome(void *data, size_t bytes) {
  return transfer(SysRead, requests, data, bytes);
}

static long sendSome(const void *data, size_t bytes) {
  return transfer(SysWrite, replies, data, bytes);
}

// What newlib asks of a board.
void _exit(int status) {
  for (;;)
    semihost(SysExit, (const void *)ApplicationExit);
}

_Noreturn void abort(void) {
  die(ReplyAbort, (uintptr_t)__builtin_return_address(0), 0);
}

int _write(int descriptor, const void *data, size_t bytes) {
  return transfer(SysWrite, console, data, bytes);
}

void *_sbrk(ptrdiff_t bytes) {
  static char *next = __heap_begin;
  if (bytes > __heap_end - next)
    return (void *)-1;
  next += bytes;
  return next - bytes;
}

// Objects name the unwinder's personality routines, but nothing throws.
void __aeabi_unwind_cpp_pr0(void) {}
void __aeabi_unwind_cpp_pr1(void) {}

/// QEMU checks the MPU once per page only where a region covers whole pages.
enum { Page = 4096, GuardBytes = 64 * Page };
static char *nextBuffer = __buffers_begin;
static uint32_t regionsUsed = 1;

static void endRegionAt(const char *end) {
  MPU_RLAR = ((uintptr_t)end - 32) | 1;
}

static void *allocateGuarded(size_t bytes) {
  char *begin = nextBuffer + GuardBytes;
  if (begin >= __buffers_end || bytes > (size_t)(__buffers_end - begin) - Page)
    return 0;
  nextBuffer = begin + (bytes / Page + 1) * Page;
  // Once the regions run out, the last one grows over the remaining buffers.
  if (regionsUsed < (MPU_TYPE >> 8 & 0xff)) {
    MPU_RNR = regionsUsed++;
    MPU_RBAR = (uintptr_t)begin;
  }
  endRegionAt(nextBuffer);
  return nextBuffer - bytes;
}

static void releaseAll(void) {
  for (; regionsUsed > 1; --regionsUsed) {
    MPU_RNR = regionsUsed - 1;
    MPU_RLAR = 0;
  }
  nextBuffer = __buffers_begin;
}

static enum ReplyKind setVectorLengths(size_t sveBytes, size_t streamingBytes) {
  return sveBytes || streamingBytes ? ReplyRefused : ReplyDone;
}

static void synchronize(void) { __asm__ volatile("dsb\n\tisb" ::: "memory"); }

static enum ReplyKind call(Thunk thunk, void *frame, unsigned flags) {
  MPU_CTRL = 1;
  synchronize();
  __armature_call(thunk, frame);
  MPU_CTRL = 0;
  synchronize();
  return ReplyDone;
}

__attribute__((used)) static void reportFault(const uint32_t *frame) {
  uint32_t cause = CFSR;
  if (cause & CfsrStackOverflow) // The core pushed no frame.
    die(ReplyStackOverflow, 0, 0);
  uint32_t pc = frame[6];
  if (cause & CfsrMemManage)
    die(ReplyBadAccess, pc, cause & CfsrAddressValid ? MMFAR : pc);
  die(cause & CfsrUnaligned ? ReplyMisalignedAccess : ReplyIllegalInstruction,
      pc, 0);
}

/// Lifts the stack limit, so that there is room to report an overflow.
__attribute__((naked)) static void hardFault(void) {
  __asm__("movs r0, #0\n\tmsr msplim, r0\n\tmov r0, sp\n\tb reportFault");
}

_Noreturn void __armature_reset(void) {
  enum { FullAccessToFpAndMve = 0xf << 20, NormalMemory = 0x44 };
  CPACR |= FullAccessToFpAndMve;
  __asm__ volatile("msr msplim, %0" ::"r"(__stack_limit));
  MPU_MAIR0 = NormalMemory;
  MPU_RNR = 0;
  MPU_RBAR = (uintptr_t)__image_begin;
  endRegionAt(__stack_top);
  synchronize();

  requests = openPipe(RequestDescriptor, ModeRead);
  replies = openPipe(ReplyDescriptor, ModeWrite);
  console = openHostFile(":tt", 3, ModeWrite);
  serve();
}

/// Every fault escalates to HardFault, as the others' handlers stay disabled.
__attribute__((section(".vectors"),
               used)) static const void *const vectors[] = {
    __stack_top, __armature_reset, hardFault, hardFault};
