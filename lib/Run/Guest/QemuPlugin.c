// A QEMU plugin that watches the guest's calls. Its arguments:
//   begin=ADDRESS,end=ADDRESS  the functions that run before and after a call
//   profile=PATH               write each call's profile there
//   layers=PATH                a file of the AddressRanges of layers' code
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
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *
qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);

// QEMU 9 added this call, and from then on refuses API version 1.
__attribute__((weak)) void *qemu_plugin_get_registers(void);
int qemu_plugin_version;
__attribute__((constructor)) static void chooseVersion(void) {
  qemu_plugin_version = qemu_plugin_get_registers ? 2 : 1;
}

static uint64_t beginAddress, endAddress;
static char *profilePath;
static int streamingSVEOnly, inCall, streaming;

// The trace holds a call's start in full. After that it gains a window
// whenever a block's count doubles, so every block is sampled in its context.
enum { FullTraceInstructions = 400000, WindowInstructions = 1000 };
static struct ProfileBlock *blocks;
static uint32_t *trace;
static struct ProfileHeader header;
static int64_t instructionsToTrace;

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
      (struct ProfileBlock){address, instructions, 0, owner, 0};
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
  if (instructionsToTrace <= 0) {
    if (executions & (executions - 1))
      return;
    instructionsToTrace = WindowInstructions + 4 * block->instructions;
  }
  instructionsToTrace -= block->instructions;
  trace = grow(trace, header.traceLength, sizeof *trace);
  trace[header.traceLength++] = record;
}

static void beginCall(unsigned cpu, void *data) {
  inCall = 1;
  streaming = 0;
  currentOwner = 0;
  header.traceLength = 0;
  instructionsToTrace = FullTraceInstructions;
  for (uint64_t i = 0; i < header.blockCount; ++i)
    blocks[i].executions = 0;
}

static void endCall(unsigned cpu, void *data) {
  inCall = 0;
  if (!profilePath)
    return;
  FILE *file = fopen(profilePath, "wb");
  if (!file)
    abort();
  fwrite(&header, sizeof header, 1, file);
  fwrite(blocks, sizeof *blocks, header.blockCount, file);
  fwrite(trace, sizeof *trace, header.traceLength, file);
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

/// QEMU cannot have SME without SVE, so it takes this to emulate such a core.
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
    } else if (!checked && isSVE(*word)) {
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
  if (streamingSVEOnly)
    watchModes(tb);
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
    else if (valueOf(argv[i], "streaming-sve-only="))
      streamingSVEOnly = 1;
    else
      return 1;
  }
  addBlock(0, 0, 0); // Record 0 is no code, and owns what no layer does.
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  return 0;
}
