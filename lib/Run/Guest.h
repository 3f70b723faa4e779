// A running guest process, and the client side of its protocol.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_GUEST_H
#define ARMATURE_RUN_GUEST_H

#include "Guest/Protocol.h"
#include "MemoryFile.h"

#include <memory>
#include <sys/types.h>

namespace armature::run {

class Guest {
public:
  static llvm::Expected<std::unique_ptr<Guest>>
  start(ArrayRef<std::string> command);
  ~Guest();

  /// Limits the CPU time that the guest may use from now on. That, unlike wall
  /// time, does not depend on the machine's load.
  void limitTime(unsigned seconds);

  /// Sends a request and returns its reply. A guest that runs out of time
  /// without a word counts as having replied ReplyTimeout.
  llvm::Expected<Message> ask(const Message &request);

  /// Returns the address of poisoned memory that ends at a guard.
  llvm::Expected<uint64_t> allocate(uint64_t bytes);
  void release();
  void write(uint64_t address, StringRef data);
  llvm::Expected<std::string> read(uint64_t address, uint64_t bytes);

  /// Returns what it has printed since the last such call.
  std::string takeOutput() { return output.take(); }

private:
  explicit Guest(MemoryFile output) : output(std::move(output)) {}

  /// A failure to send shows as a failure of the next receive.
  void send(const void *data, size_t bytes);
  bool receive(void *data, size_t bytes);
  /// Ends the process, and returns its status.
  int stop();

  MemoryFile output;
  Descriptor requests;
  /// Held open so that a write to a dead guest raises no SIGPIPE.
  Descriptor guestEndOfRequests;
  Descriptor replies;
  pid_t process = 0;
  /// Catches a guest that waits, and so uses no CPU time.
  int wallMilliseconds = -1;
  bool stalled = false;
};

} // namespace armature::run

#endif // ARMATURE_RUN_GUEST_H
