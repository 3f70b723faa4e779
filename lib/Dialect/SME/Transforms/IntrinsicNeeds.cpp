// What Arm's LLVM intrinsics need, for programs that call them directly. LLVM
// keeps this only in its selection patterns, so it is told from their names.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IntrinsicNeeds.h"

#include "armature/Dialect/SME/IR/SMETypes.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/Regex.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// Intrinsics whose name, after its prefix, starts with whole words that match.
struct Rule {
  Rule(StringRef pattern, StringRef requirement)
      : pattern(("^(" + pattern + ")($|\\.)").str()), requirement(requirement) {
  }

  llvm::Regex pattern;
  Requirement requirement;
};
} // namespace

static Need findNeed(ArrayRef<Rule> rules, StringRef name) {
  return {llvm::find_if(rules, [&](const Rule &rule) {
            return rule.pattern.match(name);
          })->requirement};
}

static Need getNeonNeed(StringRef name) {
  static const Rule rules[] = {
      {"[su]dot", "dotprod,pstate-sm0"},
      {"(s|u|us)mmla|usdot", "neon,i8mm,pstate-sm0"},
      {"bf(dot|mmla|mlal[bt])", "neon,bf16,pstate-sm0"},
      {"fml[as]l2?", "fp16fml,pstate-sm0"},
      {"sqrdml[as]h", "rdm,pstate-sm0"},
      {".*", "neon,pstate-sm0"}};
  return findNeed(rules, name);
}

static Need getSVENeed(StringRef name) {
  static const Rule rules[] = {
      {"(ld|st)nt1\\.(gather|scatter)|hist(cnt|seg)|n?match",
       "sve2,pstate-sm0"},
      {".*\\.(gather|scatter)|fadda|compact|ld[fn]f1|(rd|wr|set)ffr|adr[bhwd]|"
       "fexpa|ftmad|ftsmul|ftssel",
       "sve,pstate-sm0"},
      {"(s|u|us)mmla", "sve,i8mm,pstate-sm0"},
      {"bfmmla", "sve,bf16,pstate-sm0"},
      {"fmmla", "f32mm,pstate-sm0|f64mm,pstate-sm0"},
      {"ld1ro|(zip|uzp|trn)[12]q", "f64mm,pstate-sm0"},
      {"aes[a-z]+", "sve-aes,pstate-sm0"},
      {"sm4e(key)?", "sve,sm4,pstate-sm0"},
      {"rax1", "sve,sha3,pstate-sm0"},
      {"b(dep|ext|grp)", "sve-bitperm,pstate-sm0"},
      {".*\\.(pn|c8|c16|c32|c64)|pext|while[a-z]+\\.x2|[suf]dot(\\.lane)?\\.x2|"
       "(sq|uq)(cvt|rshr)u?n\\.x2|fclamp\\.nx.*",
       "sve2p1,pstate-sm0|sme2,pstate-sm1"},
      {".*\\.(vg)?x[24]", "sme2,pstate-sm1"},
      {"psel|revd|[su]clamp", "sve2p1,pstate-sm0|sme,pstate-sm1"},
      {"(us|su)dot", "sve,i8mm,pstate-sm0|sme,i8mm,pstate-sm1"},
      {"bf(dot|mlal[bt])", "sve,bf16,pstate-sm0|sme,pstate-sm1"},
      {"(sq|uq)r?(dm|sh|xt|abs|neg|cadd|subr)[a-z]*|[su]r?(hadd|hsubr?)|"
       "[su]r(shl|shr|sra)|[su](aba|sra|adalp)|(su|us)qadd|"
       "[suf](abd|aba|add|sub|mul|mla|mls|shl)[lw](b|t|bt|tb)|r?(add|sub)hn[bt]"
       "|"
       "r?shrn[bt]|while(ge|gt|hi|hs|rw|wr)|tbl2|tbx|eor3|eor(bt|tb)|bcax|"
       "n?bsl([12]n)?|xar|s[lr]i|flogb|fcvt(lt|nt|xnt|x)|c(add|mla|dot)|"
       "[suf]?(add|max|min)(nm)?p|m(la|ls|ul)\\.lane",
       "sve2,pstate-sm0|sme,pstate-sm1"},
      {".*", "sve,pstate-sm0|sme,pstate-sm1"}};
  return findNeed(rules, name);
}

static Need getSMENeed(StringRef name) {
  static const Rule rules[] = {
      {"cntsd|[gs]et\\.tpidr2|za\\.(en|dis)able|in\\.streaming\\.mode", "sme"},
      {"(ldr|str|zero)\\.zt", "sme2,pstate-za1"},
      {"zero\\.za64|readz", "sme2p1,pstate-sm1,pstate-za1"},
      {"ldr|str|zero", "sme,pstate-za1"},
      {"fp8\\.scale", "sme2,fp8,pstate-sm1"},
      {"fam(ax|in)", "sme2,faminmax,pstate-sm1"},
      {"fp8.*za16", "sme-f8f16,pstate-sm1,pstate-za1"},
      {"fp8", "sme-f8f32,pstate-sm1,pstate-za1"},
      {".*mop4[as]", "sme-mop4,pstate-sm1,pstate-za1"},
      {".*tmopa", "sme-tmop,pstate-sm1,pstate-za1"},
      {"write(\\.lane)?\\.zt|luti4\\.zt", "sme-lutv2,pstate-sm1,pstate-za1"},
      {".*\\.(vg[0-9x]+|za32|zt)", "sme2,pstate-sm1,pstate-za1"},
      {".*", "sme,pstate-sm1,pstate-za1"}};
  return findNeed(rules, name);
}

/// The element type of the last vector, which is data and not a mask.
static Type getDataElement(TypeRange types) {
  for (Type type : llvm::reverse(types))
    if (isa<VectorType>(type))
      return getElementTypeOrSelf(type);
  return nullptr;
}

/// The feature of arithmetic into ZA elements other than 32-bit ones.
static std::optional<Need> getAccumulatorNeed(StringRef name,
                                              TypeRange arguments) {
  static const llvm::Regex sameWidth(
      "^(mop[as]|add[hv]a|add|sub|fml[as])($|\\.)");
  static const llvm::Regex fourWay("^(s|u|su|us)mop[as]\\.wide");
  Type input = getDataElement(arguments);
  if (!input)
    return std::nullopt;

  if (input.isInteger(16) && (fourWay.match(name) || name.contains(".za64")))
    return Need{Requirement("sme-i16i64")};
  if (!sameWidth.match(name) || name.contains(".wide"))
    return std::nullopt;
  if (input.isInteger(64))
    return Need{Requirement("sme-i16i64")};
  if (input.isF64())
    return Need{Requirement("sme-f64f64")};
  if (input.isF16())
    return Need{Requirement("sme-f16f16")};
  if (input.isBF16())
    return Need{Requirement("sme-b16b16")};
  return std::nullopt;
}

SmallVector<Need, 2> sme::getIntrinsicNeeds(StringRef name,
                                            TypeRange arguments) {
  if (name.consume_front("llvm.aarch64.sme.")) {
    SmallVector<Need, 2> needs = {getSMENeed(name)};
    if (std::optional<Need> need = getAccumulatorNeed(name, arguments))
      needs.push_back(*need);
    return needs;
  }
  if (name.consume_front("llvm.aarch64.sve."))
    return {getSVENeed(name)};
  if (name.consume_front("llvm.aarch64.neon."))
    return {getNeonNeed(name)};
  if (name.starts_with("llvm.aarch64.crypto."))
    return {{Requirement("neon,pstate-sm0")}};
  if (name.starts_with("llvm.arm.mve."))
    return {{Requirement("mve")}};
  if (name.starts_with("llvm.experimental.vector.compress") &&
      llvm::any_of(arguments, dependsOnVectorLength))
    return {{Requirement("sve,pstate-sm0"), "for scalable vectors"}};
  return {};
}

StorageUse sme::getIntrinsicStorageUse(StringRef name) {
  if (!name.consume_front("llvm.aarch64.sme."))
    return {};
  bool needsZAOn = llvm::is_contained(
      getSMENeed(name).requirement.getAlternatives().front(), pstateZa1);
  bool table = name.contains(".zt");
  return {needsZAOn && !table, table};
}

/// How many values the tile argument of `op` may take, or 0 if it has none.
static unsigned getTileCount(Operation *op, StringRef name) {
  if (name == "zero")
    return 256;
  if (name.consume_front("ld1") || name.consume_front("st1"))
    return 1U << std::min<size_t>(StringRef("bhwd").find(name.take_front()), 4);
  bool isMove = name.contains(".hor") || name.contains(".ver");
  if (!isMove && !name.contains("mop") && !name.starts_with("addha") &&
      !name.starts_with("addva"))
    return 0;
  if (name.contains("q."))
    return 16;
  for (auto [part, count] :
       {std::pair(".za16", 2U), std::pair(".za32", 4U), std::pair(".za64", 8U)})
    if (name.contains(part))
      return count;

  TypeRange types = op->getOperandTypes();
  if (op->getNumResults() > 0) {
    auto group = dyn_cast<LLVM::LLVMStructType>(op->getResult(0).getType());
    types = group ? TypeRange(group.getBody()) : TypeRange(op->getResults());
  }
  Type element = getDataElement(types);
  if (!element || !element.isIntOrFloat())
    return 0;
  if (name.contains(".wide"))
    return element.isInteger(16) && !name.contains("mop4") ? 8 : 4;
  return element.getIntOrFloatBitWidth() / 8;
}

LogicalResult sme::verifyIntrinsicTileNumber(Operation *op) {
  std::string intrinsic = getIntrinsicName(op);
  StringRef name = intrinsic;
  if (!name.consume_front("llvm.aarch64.sme."))
    return success();
  unsigned count = getTileCount(op, name);
  if (count == 0)
    return success();

  // Upstream's ops hold it in an attribute; a call has it as its first i32.
  auto number =
      op->getAttrOfType<IntegerAttr>(name == "zero" ? "tile_mask" : "tile_id");
  auto argument = llvm::find_if(op->getOperands(), [](Value operand) {
    return operand.getType().isInteger(32);
  });
  if (!number && argument != op->getOperands().end())
    matchPattern(*argument, m_Constant(&number));
  if (number && number.getValue().ult(count))
    return success();
  return emitError(op->getLoc())
         << "intrinsic '" << intrinsic << "' needs a constant from 0 to "
         << count - 1 << " to name its tiles";
}
