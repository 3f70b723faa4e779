// Reads and writes the attributes that give a function its mode and state.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/FunctionState.h"

#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

constexpr StringLiteral passthroughAttrName = "passthrough";

namespace {
enum class Field { Interface, Body, ZA, ZT0, Agnostic };

/// One attribute, in MLIR's and LLVM's spellings, and what it sets.
struct Keyword {
  StringLiteral name;
  StringLiteral llvmName;
  Field field;
  Mode mode = Mode::NonStreaming;
  Sharing sharing = Sharing::None;

  constexpr Keyword(StringLiteral name, StringLiteral llvmName, Field field,
                    Sharing sharing = Sharing::None)
      : name(name), llvmName(llvmName), field(field), sharing(sharing) {}
  constexpr Keyword(StringLiteral name, StringLiteral llvmName, Mode mode)
      : name(name), llvmName(llvmName), field(Field::Interface), mode(mode) {}

  void applyTo(FunctionState &state) const {
    if (field == Field::Interface)
      state.interface = mode;
    else if (field == Field::Body)
      state.locallyStreaming = true;
    else if (field == Field::Agnostic)
      state.agnostic = true;
    else
      (field == Field::ZA ? state.za : state.zt0) = sharing;
  }

  bool holdsIn(const FunctionState &state) const {
    if (field == Field::Interface)
      return state.interface == mode;
    if (field == Field::Body)
      return state.locallyStreaming;
    if (field == Field::Agnostic)
      return state.agnostic;
    return !state.expanded &&
           (field == Field::ZA ? state.za : state.zt0) == sharing;
  }
};
} // namespace

constexpr Keyword keywords[] = {
    {"arm_streaming", "aarch64_pstate_sm_enabled", Mode::Streaming},
    {"arm_streaming_compatible", "aarch64_pstate_sm_compatible",
     Mode::Compatible},
    {"arm_locally_streaming", "aarch64_pstate_sm_body", Field::Body},
    {"arm_agnostic_za", "aarch64_za_state_agnostic", Field::Agnostic},
    {"arm_new_za", "aarch64_new_za", Field::ZA, Sharing::New},
    {"arm_in_za", "aarch64_in_za", Field::ZA, Sharing::In},
    {"arm_out_za", "aarch64_out_za", Field::ZA, Sharing::Out},
    {"arm_inout_za", "aarch64_inout_za", Field::ZA, Sharing::InOut},
    {"arm_preserves_za", "aarch64_preserves_za", Field::ZA, Sharing::Preserves},
    {"arm_new_zt0", "aarch64_new_zt0", Field::ZT0, Sharing::New},
    {"arm_in_zt0", "aarch64_in_zt0", Field::ZT0, Sharing::In},
    {"arm_out_zt0", "aarch64_out_zt0", Field::ZT0, Sharing::Out},
    {"arm_inout_zt0", "aarch64_inout_zt0", Field::ZT0, Sharing::InOut},
    {"arm_preserves_zt0", "aarch64_preserves_zt0", Field::ZT0,
     Sharing::Preserves},
};

static const Keyword *findKeyword(StringRef name) {
  name.consume_front("llvm.");
  const Keyword *found = llvm::find_if(keywords, [&](const Keyword &keyword) {
    return keyword.name == name || keyword.llvmName == name;
  });
  return found == std::end(keywords) ? nullptr : found;
}

static const Keyword *findKeyword(Attribute passthrough) {
  auto name = dyn_cast<StringAttr>(passthrough);
  return name ? findKeyword(name.getValue()) : nullptr;
}

static SmallVector<Attribute> getPassthrough(Operation *function) {
  auto list = function->getAttrOfType<ArrayAttr>(passthroughAttrName);
  return list ? llvm::to_vector(list.getValue()) : SmallVector<Attribute>();
}

static SmallVector<const Keyword *> getKeywords(Operation *function) {
  SmallVector<const Keyword *> found;
  for (NamedAttribute attribute : function->getAttrDictionary())
    found.push_back(findKeyword(attribute.getName().getValue()));
  for (Attribute attribute : getPassthrough(function))
    found.push_back(findKeyword(attribute));
  llvm::erase(found, nullptr);
  return found;
}

FunctionState FunctionState::getInterface() const {
  FunctionState state = *this;
  state.locallyStreaming = state.expanded = false;
  for (Sharing *sharing : {&state.za, &state.zt0})
    if (!isShared(*sharing))
      *sharing = Sharing::None;
  return state;
}

FunctionState sme::getFunctionState(Operation *function) {
  FunctionState state;
  for (const Keyword *keyword : getKeywords(function))
    keyword->applyTo(state);
  for (auto [name, sharing] : {std::pair(expandedZAAttrName, &state.za),
                               std::pair(expandedZT0AttrName, &state.zt0)}) {
    if (function->hasAttr(name)) {
      *sharing = Sharing::New;
      state.expanded = true;
    }
  }
  return state;
}

static bool conflict(const Keyword &a, const Keyword &b) {
  if (a.field == Field::Agnostic)
    return b.field == Field::ZA || b.field == Field::ZT0;
  return &a != &b && a.field == b.field;
}

LogicalResult sme::verifyFunctionState(Operation *function) {
  SmallVector<const Keyword *> found = getKeywords(function);
  for (const Keyword *a : found)
    for (const Keyword *b : found)
      if (conflict(*a, *b))
        return emitError(function->getLoc())
               << "a function cannot be both '" << a->name << "' and '"
               << b->name << "'";
  return success();
}

static void clearFunctionState(Operation *function) {
  for (NamedAttribute attribute : function->getAttrDictionary())
    if (findKeyword(attribute.getName().getValue()))
      function->removeAttr(attribute.getName());

  SmallVector<Attribute> others = getPassthrough(function);
  llvm::erase_if(others, [](Attribute entry) { return findKeyword(entry); });
  if (others.empty())
    function->removeAttr(passthroughAttrName);
  else
    function->setAttr(passthroughAttrName,
                      ArrayAttr::get(function->getContext(), others));
}

/// LLVM must not hear of expanded state, so it has one spelling.
static void markExpansion(Operation *function, const FunctionState &state) {
  for (auto [name, sharing] : {std::pair(expandedZAAttrName, state.za),
                               std::pair(expandedZT0AttrName, state.zt0)}) {
    if (state.expanded && sharing == Sharing::New)
      function->setAttr(name, UnitAttr::get(function->getContext()));
    else
      function->removeAttr(name);
  }
}

void sme::setFunctionState(Operation *function, const FunctionState &state) {
  clearFunctionState(function);
  markExpansion(function, state);
  auto unit = UnitAttr::get(function->getContext());
  for (const Keyword &keyword : keywords)
    if (keyword.holdsIn(state))
      function->setAttr(keyword.name, unit);
}

void sme::exportFunctionState(Operation *function, const FunctionState &state) {
  clearFunctionState(function);
  markExpansion(function, state);
  for (const Keyword &keyword : keywords)
    if (keyword.holdsIn(state))
      addPassthrough(function,
                     StringAttr::get(function->getContext(), keyword.llvmName));
}

void sme::addPassthrough(Operation *function, Attribute attribute) {
  SmallVector<Attribute> list = getPassthrough(function);
  if (llvm::is_contained(list, attribute))
    return;
  list.push_back(attribute);
  function->setAttr(passthroughAttrName,
                    ArrayAttr::get(function->getContext(), list));
}

Mode sme::getMode(Operation *op) {
  while ((op = op->getParentOp())) {
    if (isa<StreamingOp>(op))
      return Mode::Streaming;
    if (isa<FunctionOpInterface>(op))
      return getFunctionState(op).getBodyMode();
  }
  return Mode::NonStreaming;
}
