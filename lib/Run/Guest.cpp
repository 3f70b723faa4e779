// Starts a guest process and talks to it through two pipes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guest.h"

#include "armature/Errors.h"
#include "llvm/Support/Errno.h"

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace armature;
using namespace armature::run;
using llvm::sys::RetryAfterSignal;

/// The ends get numbers that the guest's own descriptors cannot clobber.
static bool openPipe(Descriptor &readEnd, Descriptor &writeEnd) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC))
    return false;
  Descriptor first(ends[0]), second(ends[1]);
  readEnd = Descriptor(fcntl(ends[0], F_DUPFD_CLOEXEC, ReplyDescriptor + 1));
  writeEnd = Descriptor(fcntl(ends[1], F_DUPFD_CLOEXEC, ReplyDescriptor + 1));
  return readEnd.get() >= 0 && writeEnd.get() >= 0;
}

llvm::Expected<std::unique_ptr<Guest>>
Guest::start(ArrayRef<std::string> command) {
  llvm::Expected<MemoryFile> output = MemoryFile::create();
  if (!output)
    return output.takeError();
  std::unique_ptr<Guest> guest(new Guest(std::move(*output)));
  Descriptor guestEndOfReplies;
  if (!openPipe(guest->guestEndOfRequests, guest->requests) ||
      !openPipe(guest->replies, guestEndOfReplies))
    return makeError("cannot open a pipe: {0}", llvm::sys::StrError());
  fcntl(guest->requests.get(), F_SETFL, O_NONBLOCK);

  std::string outputPath = guest->output.getPath();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY,
                                   0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, outputPath.c_str(),
                                   O_WRONLY | O_APPEND, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, guest->guestEndOfRequests.get(),
                                   RequestDescriptor);
  posix_spawn_file_actions_adddup2(&files, guestEndOfReplies.get(),
                                   ReplyDescriptor);

  SmallVector<std::string> words(command);
  SmallVector<char *> arguments;
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  int error = posix_spawn(&guest->process, arguments[0], &files, nullptr,
                          arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error)
    return makeError("cannot start {0}: {1}", command[0],
                     llvm::sys::StrError(error));

  rlimit noCoreFile{0, 0};
  prlimit(guest->process, RLIMIT_CORE, &noCoreFile, nullptr);
  return guest;
}

Guest::~Guest() { stop(); }

int Guest::stop() {
  int status = 0;
  // After a fork the guest is another's child, and waitpid says so.
  if (process && waitpid(process, &status, WNOHANG) == 0) {
    kill(process, SIGKILL);
    RetryAfterSignal(-1, waitpid, process, &status, 0);
  }
  process = 0;
  return status;
}

void Guest::limitTime(unsigned seconds) {
  clockid_t clock = 0;
  timespec used{};
  if (!clock_getcpuclockid(process, &clock))
    clock_gettime(clock, &used);
  rlimit limit{};
  prlimit(process, RLIMIT_CPU, nullptr, &limit);
  limit.rlim_cur = std::min<rlim_t>(
      used.tv_sec + (used.tv_nsec >= 500'000'000) + seconds, limit.rlim_max);
  prlimit(process, RLIMIT_CPU, &limit, nullptr);
  wallMilliseconds = static_cast<int>(
      std::min<int64_t>((20 * int64_t(seconds) + 10) * 1000, INT_MAX));
}

void Guest::send(const void *data, size_t bytes) {
  for (StringRef rest(static_cast<const char *>(data), bytes);
       !rest.empty() && !stalled;) {
    ssize_t count = ::write(requests.get(), rest.data(), rest.size());
    if (count > 0) {
      rest = rest.drop_front(count);
      continue;
    }
    std::array<pollfd, 2> events = {
        {{requests.get(), POLLOUT, 0}, {replies.get(), POLLIN, 0}}};
    stalled = RetryAfterSignal(-1, poll, events.data(), events.size(),
                               wallMilliseconds) <= 0;
    if (events[1].revents)
      return;
  }
}

bool Guest::receive(void *data, size_t bytes) {
  for (char *next = static_cast<char *>(data); bytes;) {
    pollfd event{replies.get(), POLLIN, 0};
    stalled =
        stalled || RetryAfterSignal(-1, poll, &event, 1, wallMilliseconds) <= 0;
    ssize_t count =
        stalled ? 0 : RetryAfterSignal(-1, ::read, replies.get(), next, bytes);
    if (count <= 0)
      return false;
    next += count;
    bytes -= count;
  }
  return true;
}

llvm::Expected<Message> Guest::ask(const Message &request) {
  send(&request, sizeof request);
  Message reply{};
  if (receive(&reply, sizeof reply))
    return reply;

  int status = stop();
  bool signalled = WIFSIGNALED(status);
  if (stalled || (signalled && WTERMSIG(status) == SIGXCPU))
    return Message{ReplyTimeout, {}};
  if (signalled)
    return makeError("was ended by a signal ({0})",
                     strsignal(WTERMSIG(status)));
  return makeError("exited with status {0}", WEXITSTATUS(status));
}

llvm::Expected<uint64_t> Guest::allocate(uint64_t bytes) {
  llvm::Expected<Message> reply = ask({RequestAllocate, {bytes}});
  if (!reply)
    return reply.takeError();
  if (reply->kind != ReplyDone || !reply->operands[0])
    return makeError("cannot run: the guest has no room for a buffer of {0} "
                     "bytes",
                     bytes);
  return reply->operands[0];
}

void Guest::release() {
  Message request{RequestRelease, {}};
  send(&request, sizeof request);
}

void Guest::write(uint64_t address, StringRef data) {
  Message request{RequestWrite, {address, data.size()}};
  send(&request, sizeof request);
  send(data.data(), data.size());
}

llvm::Expected<std::string> Guest::read(uint64_t address, uint64_t bytes) {
  llvm::Expected<Message> reply = ask({RequestRead, {address, bytes}});
  if (!reply)
    return reply.takeError();
  std::string data(bytes, '\0');
  if (reply->kind != ReplyDone || !receive(data.data(), bytes))
    return makeError("returned a memref of {0} bytes at {1:x}, which cannot be "
                     "read",
                     bytes, address);
  return data;
}
