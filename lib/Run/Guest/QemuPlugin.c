// A QEMU plugin that watches the guest's calls. Its arguments:
//   begin=ADDRESS,end=ADDRESS  the functions that run before and after a call
//   profile=PATH               write each call's profile there
//   layers=PATH                a file of the AddressRanges of layers' code
//   accesses=on                add AArch64's accesses to memory and ZA to it
//   streaming-sve-only=on      stop at SVE instructions outside streaming mode
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=gnu17

#include "Protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// QEMU's packages have no plugin header. These calls are the same in every
// version of its API.
struct qemu_plugin_tb;
struct qemu_plugin_insn;
typedef void (*Callback)(unsigned cpu, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(
    uint64_t id, void (*callback)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *tb,
                                          Callback callback, int flags,
                                          void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *insn,
                                            Callback callback, int flags,
                                            void *data);
void qemu_plugin_register_vcpu_mem_cb(
    struct qemu_plugin_insn *insn,
    void (*callback)(unsigned cpu, uint32_t info, uint64_t address, void *data),
    int flags, int directions, void *data);
unsigned qemu_plugin_mem_size_shift(uint32_t info);
enum { ReadsRegisters = 1, LoadsAndStores = 3 };
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *
qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);

// QEMU 9 added these calls, and from then on refuses API version 1. They take
// GLib's arrays. Only SME needs them, and it needs a later QEMU anyway.
struct GArray {
  char *data;
};
__attribute__((weak)) struct GArray *qemu_plugin_get_registers(void);
__attribute__((weak)) int qemu_plugin_read_register(void *handle,
                                                    struct GArray *bytes);
__attribute__((weak)) unsigned g_array_get_element_size(struct GArray *array);
__attribute__((weak)) struct GArray *g_byte_array_new(void);
__attribute__((weak)) void g_byte_array_set_size(struct GArray *array,
                                                 unsigned size);
int qemu_plugin_version;
__attribute__((constructor)) static void chooseVersion(void) {
  qemu_plugin_version = qemu_plugin_get_registers ? 2 : 1;
}

static uint64_t beginAddress, endAddress;
static char *profilePath;
static int recordsAccesses, streamingSVEOnly, inCall, streaming;

// The trace holds a call's start in full. After that it gains a window
// whenever a block's count doubles, so every block is sampled in its context.
// LLVM's analyser, which takes no accesses, is the slower model by far.
enum { FullTraceInstructions = 400000, WindowInstructions = 1000 };
enum { FullAccessTraceInstructions = 4000000, AccessWindowInstructions = 4000 };
static struct ProfileBlock *blocks;
static struct ProfileSample *samples;
static struct ProfileAccess *accesses;
static struct ProfileHeader header;
static int64_t instructionsToTrace;
/// Whether the current block is in the trace, and the steps where it starts and
/// ends there.
static int isSampled;
static uint32_t firstStep, nextStep;

/// Makes room for one more item in an array whose capacity is a power of two.
static void *grow(void *items, uint64_t count, size_t itemBytes) {
  if (count & (count - 1))
    return items;
  items = realloc(items, (count ? 2 * count : 1) * itemBytes);
  if (!items)
    abort();
  return items;
}

static struct AddressRange *layerRanges;
static uint64_t layerRangeCount;
static uint32_t currentOwner;

static uint32_t addBlock(uint64_t address, uint64_t instructions,
                         uint32_t owner) {
  blocks = grow(blocks, header.blockCount, sizeof *blocks);
  blocks[header.blockCount] =
      (struct ProfileBlock){address, 0, instructions, 0, owner, 0};
  return header.blockCount++;
}

/// Returns the record of the code of block `number` for the current owner.
static uint32_t findRecord(uint32_t number) {
  if (blocks[number].owner == number)
    return currentOwner = number;
  uint32_t record = number;
  while (record && blocks[record].owner != currentOwner)
    record = blocks[record].next;
  if (record)
    return record;
  // The newest record is the likeliest next time, so it goes first.
  record = addBlock(blocks[number].address, blocks[number].instructions,
                    currentOwner);
  blocks[record].next = blocks[number].next;
  return blocks[number].next = record;
}

static void countBlock(unsigned cpu, void *data) {
  if (!inCall)
    return;
  uint32_t record = findRecord((uintptr_t)data);
  struct ProfileBlock *block = &blocks[record];
  uint64_t executions = ++block->executions;
  block->isStreaming = streaming;
  if (!(executions & (executions - 1))) {
    int64_t window =
        4 * block->instructions +
        (recordsAccesses ? AccessWindowInstructions : WindowInstructions);
    if (instructionsToTrace < window / 2)
      instructionsToTrace = window;
  }
  isSampled = instructionsToTrace > 0;
  if (!isSampled)
    return;
  instructionsToTrace -= block->instructions;
  firstStep = nextStep;
  nextStep += block->instructions;
  samples = grow(samples, header.sampleCount, sizeof *samples);
  samples[header.sampleCount++] =
      (struct ProfileSample){record, 63 - __builtin_clzll(executions)};
}

/// Returns the record of instruction `index` of the current block, which it
/// adds if need be, or null if the block is not in the trace.
static struct ProfileAccess *getAccess(uint32_t index) {
  if (!isSampled)
    return NULL;
  uint32_t step = firstStep + index;
  if (!header.accessCount || accesses[header.accessCount - 1].step != step) {
    accesses = grow(accesses, header.accessCount, sizeof *accesses);
    accesses[header.accessCount++] = (struct ProfileAccess){.step = step};
  }
  return &accesses[header.accessCount - 1];
}

/// A bit for each line. Addresses that are 32 GiB apart share one.
enum { TrackedLines = 1 << 28 };
static uint8_t *touched;

static void touchLine(uint64_t address, struct ProfileAccess *access) {
  uint64_t line = address / ProfileLineBytes % TrackedLines;
  if (touched[line / 8] >> line % 8 & 1)
    return;
  touched[line / 8] |= 1 << line % 8;
  ++header.linesTouched;
  if (access && access->newLines < 15)
    ++access->newLines;
}

/// QEMU reports a vector access element by element.
static void noteElement(unsigned cpu, uint32_t info, uint64_t address,
                        void *index) {
  if (!inCall)
    return;
  struct ProfileAccess *access = getAccess((uintptr_t)index);
  touchLine(address, access);
  if (!access)
    return;
  if (!access->bytes)
    access->address = address;
  // This leaves out the far lanes of a gather. Four vectors have at most 1 KiB.
  uint64_t end =
      address - access->address + (1 << qemu_plugin_mem_size_shift(info));
  if (end > access->bytes && end <= 1024)
    access->bytes = end;
}

/// QEMU lists x0 to x30 and then sp first. Each entry starts with its handle.
static uint64_t readRegister(unsigned number) {
  static struct GArray *list, *bytes;
  if (!list) {
    list = qemu_plugin_get_registers();
    bytes = g_byte_array_new();
  }
  g_byte_array_set_size(bytes, 0);
  qemu_plugin_read_register(
      *(void **)(list->data + number * g_array_get_element_size(list)), bytes);
  return *(uint64_t *)bytes->data;
}

/// The SME instructions that can name slices of ZA: all but outer products.
static int mayIndexZA(uint32_t word) {
  return (word & 0xde000000) == 0xc0000000;
}

static int movesQuadSlice(uint32_t word) {
  return (word & 0xffc00000) == 0xe1c00000;
}

/// LD1 or ST1 of a slice of a tile.
static int movesSlice(uint32_t word) {
  return (word & 0xff000000) == 0xe0000000 || movesQuadSlice(word);
}

/// `data` has the instruction's index in its block above its encoding.
static void noteZAOperands(unsigned cpu, void *data) {
  if (!inCall)
    return;
  uint32_t word = (uintptr_t)data;
  struct ProfileAccess *access = getAccess((uintptr_t)data >> 32);
  for (int i = 0; access && i < 2; ++i)
    access->selectors[i] = readRegister(8 + 4 * i + (word >> 13 & 3));
  if (!movesSlice(word))
    return;
  unsigned base = word >> 5 & 31, offset = word >> 16 & 31;
  unsigned scale = movesQuadSlice(word) ? 4 : word >> 22 & 3;
  uint64_t address =
      readRegister(base) + (offset == 31 ? 0 : readRegister(offset) << scale);
  touchLine(address, access);
  if (access)
    access->address = address;
}

static void watchAccesses(struct qemu_plugin_tb *tb) {
  for (size_t i = 0, count = qemu_plugin_tb_n_insns(tb); i < count; ++i) {
    struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
    const uint32_t *word = qemu_plugin_insn_haddr(insn);
    if (!word)
      continue;
    if (mayIndexZA(*word) && qemu_plugin_get_registers)
      qemu_plugin_register_vcpu_insn_exec_cb(
          insn, noteZAOperands, ReadsRegisters, (void *)(i << 32 | *word));
    // QEMU 10 aborts if a plugin watches the elements of a slice.
    if (!movesSlice(*word))
      qemu_plugin_register_vcpu_mem_cb(insn, noteElement, 0, LoadsAndStores,
                                       (void *)i);
  }
}

static void beginCall(unsigned cpu, void *data) {
  inCall = 1;
  streaming = isSampled = 0;
  currentOwner = nextStep = 0;
  header = (struct ProfileHeader){.blockCount = header.blockCount};
  instructionsToTrace =
      recordsAccesses ? FullAccessTraceInstructions : FullTraceInstructions;
  for (uint64_t i = 0; i < header.blockCount; ++i)
    blocks[i].executions = 0;
  if (recordsAccesses && !(touched = calloc(TrackedLines / 8, 1)))
    abort();
}

static void endCall(unsigned cpu, void *data) {
  inCall = 0;
  free(touched);
  touched = NULL;
  if (!profilePath)
    return;
  FILE *file = fopen(profilePath, "wb");
  if (!file)
    abort();
  fwrite(&header, sizeof header, 1, file);
  fwrite(blocks, sizeof *blocks, header.blockCount, file);
  fwrite(samples, sizeof *samples, header.sampleCount, file);
  fwrite(accesses, sizeof *accesses, header.accessCount, file);
  fclose(file);
}

static void setStreaming(unsigned cpu, void *data) { streaming = data != NULL; }

static void requireStreaming(unsigned cpu, void *pc) {
  if (streaming || !inCall)
    return;
  struct Message message = {ReplySVEOutsideStreaming, {(uintptr_t)pc}};
  _exit(write(ReplyDescriptor, &message, sizeof message) < 0 ? 2 : 1);
}

/// MSR SVCRSM or SVCRSMZA with an immediate: SMSTART and SMSTOP.
static int switchesMode(uint32_t word) {
  return (word & ~0x500u) == 0xd503427f;
}

/// The SVE encoding group, less SME's ADDSVL, ADDSPL and RDSVL.
static int isSVE(uint32_t word) {
  return (word & 0x1e000000) == 0x04000000 && (word & 0xff20f800) != 0x04205800;
}

/// Follows the mode. QEMU cannot have SME without SVE, so it also takes this to
/// emulate such a core.
static void watchModes(struct qemu_plugin_tb *tb) {
  int checked = 0;
  for (size_t i = 0, count = qemu_plugin_tb_n_insns(tb); i < count; ++i) {
    struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
    const uint32_t *word = qemu_plugin_insn_haddr(insn);
    if (!word)
      continue;
    if (switchesMode(*word)) {
      qemu_plugin_register_vcpu_insn_exec_cb(
          insn, setStreaming, 0, (void *)(uintptr_t)(*word & 0x100));
      checked = 0;
    } else if (streamingSVEOnly && !checked && isSVE(*word)) {
      qemu_plugin_register_vcpu_insn_exec_cb(
          insn, requireStreaming, 0,
          (void *)(uintptr_t)qemu_plugin_insn_vaddr(insn));
      checked = 1;
    }
  }
}

static void instrument(uint64_t id, struct qemu_plugin_tb *tb) {
  uint64_t address = qemu_plugin_tb_vaddr(tb);
  if (address == beginAddress || address == endAddress) {
    qemu_plugin_register_vcpu_tb_exec_cb(
        tb, address == beginAddress ? beginCall : endCall, 0, NULL);
    return;
  }
  if (streamingSVEOnly || recordsAccesses)
    watchModes(tb);
  if (recordsAccesses)
    watchAccesses(tb);
  if (profilePath) {
    uint32_t owner = 0;
    for (uint64_t i = 0; i < layerRangeCount; ++i)
      if (address >= layerRanges[i].begin && address < layerRanges[i].end)
        owner = header.blockCount;
    uintptr_t number = addBlock(address, qemu_plugin_tb_n_insns(tb), owner);
    qemu_plugin_register_vcpu_tb_exec_cb(tb, countBlock, 0, (void *)number);
  }
}

static void readLayerRanges(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file)
    abort();
  for (struct AddressRange range; fread(&range, sizeof range, 1, file);) {
    layerRanges = grow(layerRanges, layerRangeCount, sizeof range);
    layerRanges[layerRangeCount++] = range;
  }
  fclose(file);
}

static const char *valueOf(const char *argument, const char *key) {
  size_t length = strlen(key);
  return strncmp(argument, key, length) ? NULL : argument + length;
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  for (int i = 0; i < argc; ++i) {
    const char *value;
    if ((value = valueOf(argv[i], "begin=")))
      beginAddress = strtoull(value, NULL, 0);
    else if ((value = valueOf(argv[i], "end=")))
      endAddress = strtoull(value, NULL, 0);
    else if ((value = valueOf(argv[i], "profile=")))
      profilePath = strdup(value);
    else if ((value = valueOf(argv[i], "layers=")))
      readLayerRanges(value);
    else if (valueOf(argv[i], "accesses="))
      recordsAccesses = 1;
    else if (valueOf(argv[i], "streaming-sve-only="))
      streamingSVEOnly = 1;
    else
      return 1;
  }
  addBlock(0, 0, 0); // Record 0 is no code, and owns what no layer does.
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  return 0;
}
