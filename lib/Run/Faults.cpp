// Explains a guest's fault in terms of the program's functions and buffers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Faults.h"

#include "Unavailable.h"
#include "armature/Errors.h"

using namespace armature;
using namespace armature::run;

std::string run::describeFault(const Message &reply, const Platform &platform,
                               Image &image, const Buffers &buffers,
                               unsigned timeoutSeconds) {
  uint64_t pc = reply.operands[0], address = reply.operands[1];
  std::vector<Instruction> code = image.disassemble(pc, 1);
  std::string place;
  if (StringRef function = image.getFunctionAt(pc); !function.empty())
    place = llvm::formatv("\n  in {0}+{1:x}", function,
                          image.getOffsetInFunction(pc));
  StringRef mnemonic = code.empty() ? "" : code[0].getMnemonic();
  if (!mnemonic.empty() && standsForUnavailable(code[0]))
    return "crashed: it executed an instruction that is illegal on this " +
           platform.cpu + place;
  if (!mnemonic.empty())
    place += ": " + code[0].text;

  switch (reply.kind) {
  case ReplyStreamingLeftOn:
    return "returned with streaming mode still on";
  case ReplyZALeftOn:
    return "returned with ZA still on";
  case ReplyDormantZALost:
    return "lost the ZA contents of a caller that had a lazy save pending";
  case ReplyBadAccess:
    return "crashed: it accessed memory " + buffers.describe(address) + place;
  case ReplyMisalignedAccess:
    return "crashed: it made a misaligned access" + place;
  case ReplyStackOverflow:
    return "crashed: it overflowed the stack" + place;
  case ReplyArithmeticFault:
    return "crashed: an integer division by zero, or one that overflows" +
           place;
  case ReplyAbort:
    return "aborted";
  case ReplyTimeout:
    return llvm::formatv("did not finish in {0} s of CPU time; if it is not in "
                         "an endless loop, raise the timeout{1}",
                         timeoutSeconds, place);
  case ReplySVEOutsideStreaming:
    return "executed an SVE instruction outside streaming mode, which " +
           platform.cpu + " cannot do" + place;
  default:
    break;
  }
  if (llvm::is_contained<StringRef>({"brk", "udf", "trap", "bkpt"}, mnemonic))
    return "stopped at a trap, such as a failed assertion" + place;
  return "crashed: it executed an instruction that is illegal" +
         std::string(platform.hasSME ? " in the current streaming mode or ZA "
                                       "state, or unknown to the emulator"
                                     : "") +
         place;
}
