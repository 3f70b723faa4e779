// Links an object, keeps a guest running for it, and makes calls.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Executable.h"

#include "Call.h"
#include "CodeGen.h"
#include "Embedded.h"
#include "Faults.h"
#include "Profiler.h"
#include "TimeModel.h"
#include "Unavailable.h"
#include "armature/Errors.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

#include <unistd.h>

using namespace armature;
using namespace armature::run;

uint64_t run::findAssumedAlignment(ModuleOp module) {
  uint64_t alignment = 1;
  module.walk([&](memref::AssumeAlignmentOp op) {
    alignment = std::max<uint64_t>(alignment, op.getAlignment());
  });
  return alignment;
}

struct Executable::Impl {
  static llvm::Expected<std::unique_ptr<Executable>>
  link(const Platform &platform, StringRef object, ArrayRef<Entry> entries,
       ArrayRef<std::string> extraInputs);

  Image &getImage();
  llvm::Expected<std::string> getPluginOption(bool profile);
  llvm::Error startGuest(bool natively, bool profile);
  llvm::Error prepareGuest(const CallOptions &options, unsigned seconds);
  llvm::Expected<Outcome> call(size_t number, ArrayRef<Array> arguments,
                               const CallOptions &options);

  Platform platform;
  std::vector<Entry> entries;
  /// Those of `entries` that have a thunk, in the thunks' order.
  std::vector<Entry> callable;
  uint64_t objectBytes = 0;
  bool hasState = false;
  std::optional<MemoryFile> imageFile, pluginFile, profileFile, layersFile;
  std::unique_ptr<Image> image;

  std::unique_ptr<Guest> guest;
  pid_t owner = 0;
  bool guestIsNative = false;
  bool guestProfiles = false;
};

llvm::Expected<std::unique_ptr<Executable>>
Executable::Impl::link(const Platform &platform, StringRef object,
                       ArrayRef<Entry> entries,
                       ArrayRef<std::string> extraInputs) {
  auto impl = std::make_unique<Impl>();
  impl->platform = platform;
  impl->entries = entries;
  for (const Entry &entry : entries)
    if (!llvm::errorToBool(checkCallable(entry)))
      impl->callable.push_back(entry);
  impl->objectBytes = object.size();
  impl->hasState = hasWritableData(object) || !extraInputs.empty();

  // Symbols may have names that the guest uses too, such as `main` or `read`.
  // Extra inputs know them by those names, so then only `main` gives way.
  auto givesWay = [&](StringRef symbol) {
    return extraInputs.empty() || symbol == "main";
  };
  llvm::Expected<std::string> renamed = addEntryPrefix(object, givesWay);
  if (!renamed)
    return renamed.takeError();
  for (Entry &entry : impl->callable)
    for (std::string *symbol :
         {&entry.symbol, &entry.sizeSymbol, &entry.sizedSymbol})
      if (!symbol->empty() && givesWay(*symbol))
        symbol->insert(0, entryPrefix);
  if (platform.kind != Platform::Kind::Host)
    trapUnavailableInstructions(platform, *renamed);

  llvm::Expected<std::string> thunks = compileThunks(platform, impl->callable);
  if (!thunks)
    return thunks.takeError();
  if (llvm::Error error = linkGuest(platform, {*renamed, *thunks}, extraInputs)
                              .moveInto(impl->imageFile))
    return error;
  return std::unique_ptr<Executable>(new Executable(std::move(impl)));
}

Image &Executable::Impl::getImage() {
  if (!image)
    image = std::make_unique<Image>(platform, imageFile->read());
  return *image;
}

llvm::Expected<std::string> Executable::Impl::getPluginOption(bool profile) {
  bool streamingSVEOnly = platform.hasSME && !platform.hasSVE;
  if (!profile && !streamingSVEOnly)
    return "";
  if (llvm::Error error =
          MemoryFile::create(embedded::getQemuPlugin()).moveInto(pluginFile))
    return error;
  std::string option =
      llvm::formatv("{0},begin={1},end={2}{3}", pluginFile->getPath(),
                    getImage().findFunction("__armature_begin_call"),
                    getImage().findFunction("__armature_end_call"),
                    streamingSVEOnly ? ",streaming-sve-only=on" : "");
  if (!profile)
    return option;

  std::vector<AddressRange> ranges = getImage().getLayerRanges();
  StringRef rangeBytes(reinterpret_cast<const char *>(ranges.data()),
                       ranges.size() * sizeof(AddressRange));
  if (llvm::Error error = MemoryFile::create(rangeBytes).moveInto(layersFile))
    return error;
  if (llvm::Error error = MemoryFile::create().moveInto(profileFile))
    return error;
  return option + ",profile=" + profileFile->getPath() +
         ",layers=" + layersFile->getPath() +
         (hasLLVMTimeModel(platform) ? "" : ",accesses=on");
}

llvm::Error Executable::Impl::startGuest(bool natively, bool profile) {
  std::vector<std::string> command = {imageFile->getPath()};
  if (!natively) {
    llvm::Expected<std::string> plugin = getPluginOption(profile);
    if (!plugin)
      return plugin.takeError();
    if (llvm::Error error =
            getEmulatorCommand(platform, command[0], *plugin).moveInto(command))
      return error;
  }
  guestIsNative = natively;
  guestProfiles = profile;
  return Guest::start(command).moveInto(guest);
}

llvm::Error Executable::Impl::prepareGuest(const CallOptions &options,
                                           unsigned seconds) {
  // After a fork, the guest serves the parent.
  if (guestProfiles != options.profile ||
      std::exchange(owner, getpid()) != getpid())
    guest.reset();
  // An idle guest may have been killed, and a real CPU may lack the lengths.
  for (bool natively = platform.isNative && !options.profile;;) {
    bool isFresh = !guest;
    if (isFresh)
      if (llvm::Error error = startGuest(natively, options.profile))
        return error;
    guest->limitTime(seconds);
    llvm::Expected<Message> reply =
        guest->ask({RequestSetVectorLengths,
                    {options.lengths.sve / 8, options.lengths.streaming / 8}});
    // QEMU's warnings about the board are not the program's output.
    std::string printed = guest->takeOutput();
    if (reply && reply->kind == ReplyDone)
      return llvm::Error::success();
    guest.reset();

    if (!reply && isFresh)
      return makeError("the guest {0} before the call\n{1}",
                       llvm::toString(reply.takeError()),
                       StringRef(printed).trim());
    if (!reply)
      llvm::consumeError(reply.takeError());
    else if (guestIsNative && platform.kind != Platform::Kind::Host)
      natively = false;
    else
      return makeError("the emulator cannot run at {0} bits",
                       options.lengths.str());
  }
}

/// Emulation takes longer with more data and more weights.
static unsigned getDefaultTimeout(uint64_t objectBytes,
                                  ArrayRef<Array> arguments) {
  uint64_t bytes = objectBytes;
  for (const Array &argument : arguments)
    bytes += argument.data.size();
  return 20 + bytes / (32 << 10);
}

llvm::Expected<Outcome> Executable::Impl::call(size_t number,
                                               ArrayRef<Array> arguments,
                                               const CallOptions &options) {
  const Entry &entry = callable[number];
  unsigned seconds = options.timeoutSeconds
                         ? options.timeoutSeconds
                         : getDefaultTimeout(objectBytes, arguments);
  if (llvm::Error error = prepareGuest(options, seconds))
    return error;

  uint64_t flags = !platform.hasSME    ? 0
                   : options.dormantZA ? CallWithDormantZA
                                       : CallChecksSMEState;
  llvm::Expected<Outcome> outcome = [&] {
    Buffers buffers(*guest);
    auto invoke = [&](Thunk thunk, uint64_t frame) -> llvm::Error {
      llvm::Expected<Message> reply = guest->ask(
          {RequestCall, {getThunkNumber(number, thunk), frame, flags}});
      if (!reply || reply->kind == ReplyDone)
        return reply.takeError();
      return llvm::createStringError(
          describeFault(*reply, platform, getImage(), buffers, seconds));
    };
    return callEntry(entry, arguments, options, platform.getPointerBytes(),
                     buffers, invoke);
  }();

  std::string printed = guest->takeOutput();
  // Nothing says who owns a returned memref, so only a new process frees it.
  bool returnsMemRef = llvm::any_of(entry.results, [](const Parameter &result) {
    return result.kind == Parameter::Kind::MemRef;
  });
  if (!outcome || hasState || returnsMemRef)
    guest.reset();
  if (!outcome)
    return makeError(
        "@{0} {1}{2}{3}", entry.name, llvm::toString(outcome.takeError()),
        printed.empty() ? "" : "\n  it printed: ", StringRef(printed).rtrim());

  outcome->printed = std::move(printed);
  if (options.profile)
    outcome->profile = buildProfile(platform, options.lengths, getImage(),
                                    profileFile->take());
  return outcome;
}

Executable::Executable(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
Executable::~Executable() = default;

llvm::Expected<std::unique_ptr<Executable>>
Executable::create(const Target &target, StringRef object,
                   ArrayRef<Entry> entries, ArrayRef<std::string> extraInputs) {
  llvm::Expected<Platform> platform = Platform::get(target);
  if (!platform)
    return platform.takeError();
  return Impl::link(*platform, object, entries, extraInputs);
}

llvm::Expected<std::unique_ptr<Executable>>
Executable::createForHost(StringRef object, ArrayRef<Entry> entries) {
  return Impl::link(Platform::getHost(), object, entries, {});
}

llvm::Expected<Outcome> Executable::call(StringRef name,
                                         ArrayRef<Array> arguments,
                                         const CallOptions &options) {
  auto isNamed = [&](const Entry &entry) { return entry.name == name; };
  auto entry = llvm::find_if(impl->entries, isNamed);
  if (entry == impl->entries.end())
    return makeError("the program has no public function @{0}", name);
  if (llvm::Error error = checkCallable(*entry))
    return error;
  if (arguments.size() != entry->arguments.size())
    return makeError("@{0} takes {1} arguments, not {2}", name,
                     entry->arguments.size(), arguments.size());

  std::vector<Array> conformed(arguments.size());
  for (auto [i, argument] : llvm::enumerate(arguments))
    if (llvm::Error error =
            conform(argument, entry->arguments[i]).moveInto(conformed[i]))
      return prefixError("argument " + Twine(i) + " of @" + name + " ",
                         std::move(error));
  return impl->call(llvm::find_if(impl->callable, isNamed) -
                        impl->callable.begin(),
                    conformed, options);
}
