// Turns an op of dynamic size into a branch over planned copies.
//
// The cost model runs at compile time, so it cannot see the sizes. Instead
// every candidate is priced on a sample of sizes, and a short list of rules is
// fitted to the prices. For a matmul with SME it may read:
//
//     if M * N * K <= 9000:   neon-unpacked
//     else if M <= 1:         sme-row
//     else:                   sme-outer-products
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Select/Candidates.h"

#include <random>

using namespace armature;

/// What each dynamic size is in a sample. Kernels differ most at small sizes,
/// and 1 is as common as any two others.
constexpr int64_t likelySizes[] = {1,  1,  2,  3,  4,   6,   8,   12,  16, 23,
                                   32, 50, 64, 96, 128, 200, 256, 512, 1024};
constexpr size_t mostSamples = 1000;
constexpr size_t mostRules = 8;
/// What any call spends on its arguments, registers and tests of sizes.
constexpr double callCycles = 30;

namespace {
/// Whether the product of the sizes in `mask` is at most `bound`, or above it.
struct Test {
  unsigned mask;
  int64_t bound;
  bool isAbove;
};

struct Rule {
  size_t candidate;
  SmallVector<Test, 2> tests = {};
  /// The mean logarithm of the speed-up that it brings.
  double gain = 0;
};

struct Sample {
  SmallVector<int64_t> sizes;
  /// Each candidate's logarithm of cycles; infinite where it is not right.
  SmallVector<double> costs;

  int64_t multiply(unsigned mask) const {
    int64_t product = 1;
    for (auto [i, size] : llvm::enumerate(sizes))
      product *= mask >> i & 1 ? size : 1;
    return product;
  }
  bool passes(const Rule &rule) const {
    return std::isfinite(costs[rule.candidate]) &&
           llvm::all_of(rule.tests, [&](const Test &test) {
             return (multiply(test.mask) > test.bound) == test.isAbove;
           });
  }
};

/// Adds one rule at a time, each the one that saves most.
class RuleFitter {
public:
  RuleFitter(const Choice &choice, ArrayRef<size_t> allowed);
  void addRules(SmallVectorImpl<Rule> &rules) const;

private:
  Rule fitRule(ArrayRef<Rule> rules, size_t position, size_t candidate) const;

  const Choice &choice;
  ArrayRef<size_t> allowed;
  std::vector<Sample> samples;
  /// For each product of dynamic sizes, its value in each sample, in order.
  using Order = std::vector<std::pair<int64_t, size_t>>;
  SmallVector<std::pair<unsigned, Order>> orders;
};
} // namespace

RuleFitter::RuleFitter(const Choice &choice, ArrayRef<size_t> allowed)
    : choice(choice), allowed(allowed) {
  unsigned dynamic = 0;
  size_t all = 1;
  for (auto [i, size] : llvm::enumerate(choice.sizes))
    if (!size.isConstant()) {
      dynamic |= 1 << i;
      all *= std::size(likelySizes);
    }
  // The default seed keeps compilation repeatable.
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed)
  for (size_t number : llvm::seq(std::min(all, mostSamples))) {
    Sample &sample = samples.emplace_back();
    size_t digits = all <= mostSamples ? number : random();
    for (Index size : choice.sizes) {
      sample.sizes.push_back(size.getConstantOr(
          choice.sizeScale * likelySizes[digits % std::size(likelySizes)]));
      digits /= size.isConstant() ? 1 : std::size(likelySizes);
    }
    sample.costs.assign(choice.candidates.size(), INFINITY);
    for (size_t i : allowed) {
      const Candidate &candidate = choice.candidates[i];
      if (llvm::all_of(
              llvm::zip(candidate.leastSizes, sample.sizes),
              [](auto pair) { return std::get<0>(pair) <= std::get<1>(pair); }))
        sample.costs[i] =
            std::log(callCycles + candidate.estimateCycles(sample.sizes));
    }
  }
  for (unsigned mask = dynamic; mask; mask = (mask - 1) & dynamic) {
    Order &order = orders.emplace_back(mask, Order()).second;
    for (auto [i, sample] : llvm::enumerate(samples))
      order.emplace_back(sample.multiply(mask), i);
    llvm::sort(order);
  }
}

/// The best rule of up to three tests for `candidate`, in front of `position`.
Rule RuleFitter::fitRule(ArrayRef<Rule> rules, size_t position,
                         size_t candidate) const {
  std::vector<double> gains;
  for (const Sample &sample : samples) {
    const Rule *taken = llvm::find_if(
        rules, [&](const Rule &rule) { return sample.passes(rule); });
    bool arrives = taken >= &rules[position] && sample.passes({candidate});
    gains.push_back(
        arrives ? (sample.costs[taken->candidate] - sample.costs[candidate]) /
                      double(samples.size())
                : 0);
  }

  Rule rule{candidate};
  for (int round = 0; round < 3; ++round) {
    std::optional<Test> best;
    // A test takes time too, so it must make a difference.
    double toBeat = rule.gain * 1.05;
    double total = llvm::sum_of(gains);
    for (const auto &[mask, order] : orders) {
      double below = 0;
      for (auto [here, next] : llvm::zip(order, llvm::drop_begin(order))) {
        below += gains[here.second];
        double gain = std::max(below, total - below);
        if (here.first == next.first || gain <= toBeat)
          continue;
        best = {mask,
                int64_t(std::sqrt(double(here.first) * double(next.first))), gain > below};
        rule.gain = toBeat = gain;
      }
    }
    if (!best)
      break;
    rule.tests.push_back(*best);
    for (auto [sample, gain] : llvm::zip_equal(samples, gains))
      gain = sample.passes(rule) ? gain : 0;
  }
  return rule;
}

void RuleFitter::addRules(SmallVectorImpl<Rule> &rules) const {
  // All copies together stay well inside an instruction cache. One that took
  // all that room would have to save 6% on average, and any rule a little.
  double room = findTarget(choice.op)->isMProfile() ? 6 << 10 : 24 << 10;
  constexpr double gainForRoom = 0.06, gainForRule = 0.001;
  auto getShare = [&](size_t i) {
    return double(choice.candidates[i].codeBytes) / room;
  };
  double used = getShare(rules.front().candidate);
  for (size_t added = 0; added < mostRules; ++added) {
    Rule best{0, {}, gainForRule};
    size_t bestPosition = 0;
    double bestShare = 0;
    for (size_t candidate : allowed) {
      bool isNew = llvm::none_of(
          rules, [&](const Rule &rule) { return rule.candidate == candidate; });
      double share = isNew ? getShare(candidate) : 0;
      for (size_t position = 0; position <= added && used + share <= 1;
           position += std::max<size_t>(added, 1)) {
        Rule rule = fitRule(rules, position, candidate);
        rule.gain -= gainForRoom * share;
        if (rule.gain > best.gain)
          std::tie(best, bestPosition, bestShare) =
              std::tuple(rule, position, share);
      }
    }
    if (best.tests.empty())
      return;
    rules.insert(rules.begin() + bestPosition, best);
    used += bestShare;
  }
}

static Value emitTests(KernelBuilder &b, const Choice &choice,
                       const Rule &rule) {
  Value passes = b.equal(0, 0);
  for (auto [least, size] :
       llvm::zip(choice.candidates[rule.candidate].leastSizes, choice.sizes))
    if (least > 0)
      passes = b.both(passes, b.lessOrEqual(least, size));
  for (const Test &test : rule.tests) {
    // A product that overflows picks a slower kernel, never a wrong one.
    Index product = 1;
    for (auto [i, size] : llvm::enumerate(choice.sizes))
      product = b.mul(product, test.mask >> i & 1 ? size : 1);
    passes = b.both(passes, test.isAbove ? b.less(test.bound, product) : b.lessOrEqual(product, test.bound));
  }
  return passes;
}

/// Emits one copy of the op for each candidate in `rules`, the last of which
/// passes all sizes.
static void emitBranches(KernelBuilder &b, const Choice &choice,
                         SmallVector<Rule> rules,
                         SmallVectorImpl<size_t> &used) {
  size_t candidate = rules.front().candidate;
  auto isOwn = [&](const Rule &rule) { return rule.candidate == candidate; };
  auto emitCopy = [&] {
    b.clone(*choice.op)
        ->setAttr(choice.attrName, choice.candidates[candidate].plan);
  };
  used.push_back(candidate);
  if (llvm::all_of(rules, isOwn))
    return emitCopy();
  // Whether the first rule that passes is one of this candidate's.
  Value isFirst = b.equal(isOwn(rules.back()), 1);
  for (const Rule &rule : llvm::reverse(ArrayRef(rules).drop_back()))
    isFirst = b.createOrFold<arith::SelectOp>(emitTests(b, choice, rule),
                                              b.equal(isOwn(rule), 1), isFirst);
  llvm::erase_if(rules, isOwn);
  b.ifThen(isFirst, emitCopy, [&] { emitBranches(b, choice, rules, used); });
}

SmallVector<size_t> armature::applyChoice(const Choice &choice, size_t chosen) {
  const Candidate &main = choice.candidates[chosen];
  if (choice.isStatic()) {
    choice.op->setAttr(choice.attrName, main.plan);
    return {chosen};
  }
  SmallVector<size_t> allowed;
  std::optional<size_t> fallback;
  for (auto [i, candidate] : llvm::enumerate(choice.candidates)) {
    if (candidate.weightLayout == main.weightLayout)
      allowed.push_back(i);
    if (candidate.leastSizes.empty() &&
        (!fallback ||
         candidate.codeBytes < choice.candidates[*fallback].codeBytes))
      fallback = i;
  }
  SmallVector<Rule> rules = {{chosen}};
  if (!main.leastSizes.empty()) {
    rules.push_back({*fallback});
    allowed.push_back(*fallback);
  }
  if (!choice.isForced && allowed.size() > 1)
    RuleFitter(choice, allowed).addRules(rules);

  KernelBuilder b(choice.op);
  SmallVector<size_t> used;
  emitBranches(b, choice, rules, used);
  choice.op->erase();
  return used;
}
