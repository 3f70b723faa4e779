// Turns an op of dynamic size into a branch over planned copies.
//
// The cost model runs at compile time, so it cannot see the sizes. Instead
// every candidate is priced on a sample of sizes. The few that save most are
// kept, and a decision tree is fitted to their prices. For a matmul with SME it
// may read:
//
//     if M * N * K <= 9000:   neon-unpacked
//     else if M <= 1:         sme-row
//     else:                   sme-outer-products
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Select/Candidates.h"

#include <numeric>
#include <random>

using namespace armature;

/// What each dynamic size is in a sample. Kernels differ most at small sizes,
/// and at those that end within a vector. 1 is commoner than any other.
constexpr int64_t likelySizes[] = {1,  1,  1,   2,   3,   4,   5,   7,
                                   8,  11, 16,  19,  24,  32,  43,  56,
                                   64, 87, 128, 171, 256, 350, 512, 1024};
/// Few samples tell which candidates to keep, and many where the bounds lie.
constexpr size_t fewSamples = 500, manySamples = 3000;
/// What any call spends on its arguments, registers and tests of sizes.
constexpr double callCycles = 30;
/// Copies that took all the room for code would have to save 6% on average,
/// and each test must save a little.
constexpr double gainForRoom = 0.06, gainForTest = 0.0001;
constexpr int mostTestsInARow = 10;

namespace {
struct Sample {
  SmallVector<int64_t> sizes;
  /// Each candidate's logarithm of cycles.
  SmallVector<double> costs;

  /// The product of the sizes whose bits are set in `mask`.
  int64_t multiply(unsigned mask) const {
    int64_t product = 1;
    for (auto [i, size] : llvm::enumerate(sizes))
      product *= mask >> i & 1 ? size : 1;
    return product;
  }
};

/// A leaf names a candidate. Any other node compares a product of sizes with
/// `bound`.
struct Node {
  size_t candidate;
  /// What it costs on its samples, with the price of its tests.
  double cost = 0;
  unsigned mask = 0;
  int64_t bound = 0;
  std::unique_ptr<Node> atMost = nullptr, above = nullptr;
};

/// For some samples and each kept candidate: how often it is the fastest, and
/// how much it loses to the fastest in all.
class Tally {
public:
  explicit Tally(ArrayRef<size_t> kept)
      : kept(kept), wins(kept.size()), losses(kept.size()) {}

  void add(const Sample &sample, double times) {
    size_t best = 0;
    for (size_t i = 1; i < kept.size(); ++i)
      if (sample.costs[kept[i]] < sample.costs[kept[best]])
        best = i;
    wins[best] += times;
    for (size_t i = 0; i < kept.size(); ++i)
      losses[i] += times * (sample.costs[kept[i]] - sample.costs[kept[best]]);
  }
  Node getLeaf() const {
    const double *least = llvm::min_element(losses);
    return {kept[least - losses.begin()], *least};
  }
  /// The loss of picking each candidate as often as it wins. Unlike a leaf's,
  /// this falls with a test that only prepares the next one.
  double getImpurity() const {
    return std::inner_product(wins.begin(), wins.end(), losses.begin(), 0.0) /
           llvm::sum_of(wins);
  }

private:
  ArrayRef<size_t> kept;
  SmallVector<double> wins, losses;
};
} // namespace

/// Prices the `allowed` candidates. One that is not right for a sample leaves
/// it to `safe`.
static std::vector<Sample> drawSamples(const Choice &choice,
                                       ArrayRef<size_t> allowed, size_t safe,
                                       size_t mostSamples) {
  size_t all = 1;
  for (Index size : choice.sizes)
    all *= size.isConstant() ? 1 : std::size(likelySizes);
  // The default seed keeps compilation repeatable.
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed)
  std::vector<Sample> samples(std::min(all, mostSamples));
  for (auto [number, sample] : llvm::enumerate(samples)) {
    size_t digits = all <= mostSamples ? number : random();
    for (Index size : choice.sizes) {
      sample.sizes.push_back(size.getConstantOr(
          choice.sizeScale * likelySizes[digits % std::size(likelySizes)]));
      digits /= size.isConstant() ? 1 : std::size(likelySizes);
    }
    sample.costs.resize(choice.candidates.size());
    for (size_t i : allowed) {
      bool isRight = llvm::all_of(
          llvm::zip(choice.candidates[i].leastSizes, sample.sizes),
          [](auto pair) { return std::get<0>(pair) <= std::get<1>(pair); });
      sample.costs[i] = std::log(
          callCycles +
          choice.candidates[isRight ? i : safe].estimateCycles(sample.sizes));
    }
  }
  return samples;
}

/// Adds to `kept` the candidates that save enough to earn their code.
static void keepCandidates(const Choice &choice, ArrayRef<Sample> samples,
                           ArrayRef<size_t> allowed,
                           SmallVector<size_t> &kept) {
  // All copies together stay well inside an instruction cache.
  double room = findTarget(choice.op)->isMProfile() ? 6 << 10 : 24 << 10;
  auto price = [&](ArrayRef<size_t> some) {
    double share = 0, total = 0;
    for (size_t i : some)
      share += double(choice.candidates[i].codeBytes) / room;
    for (const Sample &sample : samples) {
      double least = INFINITY;
      for (size_t i : some)
        least = std::min(least, sample.costs[i]);
      total += least;
    }
    // What does not fit loses to all that does.
    return total / double(samples.size()) +
           share * (share > 1 ? 1e6 : gainForRoom);
  };
  // Each round adds one, or exchanges one that an earlier round added.
  size_t needed = kept.size();
  for (SmallVector<size_t> before; before != kept;) {
    before = kept;
    double best = price(kept);
    for (size_t candidate : allowed)
      for (size_t place = needed; place <= before.size(); ++place) {
        SmallVector<size_t> next = before;
        next.resize(std::max(next.size(), place + 1));
        next[place] = candidate;
        if (double own = price(next); own < best - gainForTest)
          std::tie(best, kept) = std::pair(own, next);
      }
  }
}

/// Splits the samples where that makes them purest, and then keeps the test
/// only if its subtrees save `priceOfTest`.
static Node fitTree(MutableArrayRef<const Sample *> samples,
                    ArrayRef<size_t> kept, unsigned dynamic, double priceOfTest,
                    int depth = 0) {
  Tally all(kept);
  for (const Sample *sample : samples)
    all.add(*sample, 1);
  Node leaf = all.getLeaf(), test{0};
  if (depth == mostTestsInARow || leaf.cost <= priceOfTest)
    return leaf;
  double purest = INFINITY;
  for (unsigned mask = dynamic; mask; mask = (mask - 1) & dynamic) {
    std::vector<std::pair<int64_t, const Sample *>> order;
    for (const Sample *sample : samples)
      order.emplace_back(sample->multiply(mask), sample);
    llvm::sort(order);
    Tally atMost(kept), above = all;
    for (auto [here, next] : llvm::zip(order, llvm::drop_begin(order))) {
      atMost.add(*here.second, 1);
      above.add(*here.second, -1);
      if (here.first == next.first)
        continue;
      if (double own = atMost.getImpurity() + above.getImpurity();
          own < purest) {
        purest = own;
        test.mask = mask;
        test.bound =
            int64_t(std::sqrt(double(here.first) * double(next.first)));
      }
    }
  }
  if (!test.mask)
    return leaf;
  size_t count =
      std::partition(samples.begin(), samples.end(),
                     [&](const Sample *sample) {
                       return sample->multiply(test.mask) <= test.bound;
                     }) -
      samples.begin();
  auto fit = [&](MutableArrayRef<const Sample *> part) {
    return std::make_unique<Node>(
        fitTree(part, kept, dynamic, priceOfTest, depth + 1));
  };
  test.atMost = fit(samples.take_front(count));
  test.above = fit(samples.drop_front(count));
  test.cost = priceOfTest + test.atMost->cost + test.above->cost;
  return test.cost < leaf.cost ? std::move(test) : std::move(leaf);
}

static Node fitTree(const Choice &choice, size_t chosen, size_t safe) {
  SmallVector<size_t> allowed, kept = {chosen};
  if (safe != chosen)
    kept.push_back(safe);
  for (auto [i, candidate] : llvm::enumerate(choice.candidates))
    if (i == safe ||
        candidate.weightLayout == choice.candidates[chosen].weightLayout)
      allowed.push_back(i);
  if (choice.isForced || allowed.size() == 1)
    return {chosen};
  keepCandidates(choice, drawSamples(choice, allowed, safe, fewSamples),
                 allowed, kept);
  if (kept.size() == 1)
    return {chosen};
  std::vector<Sample> samples = drawSamples(choice, kept, safe, manySamples);
  double priceOfTest = gainForTest * double(samples.size());
  // An M-profile core runs in order, so no other work hides a test's cycles.
  if (findTarget(choice.op)->isMProfile())
    priceOfTest *= 2;

  // One more sample, beyond all others, gives large sizes to `chosen`.
  unsigned dynamic = 0;
  Sample &large = samples.emplace_back();
  for (auto [i, size] : llvm::enumerate(choice.sizes)) {
    dynamic |= size.isConstant() ? 0 : 1 << i;
    large.sizes.push_back(size.getConstantOr(choice.sizeScale * 2048));
  }
  large.costs.assign(choice.candidates.size(), 20 * priceOfTest);
  large.costs[chosen] = 0;
  auto pointers = llvm::map_to_vector(
      samples, [](const Sample &sample) { return &sample; });
  return fitTree(pointers, kept, dynamic, priceOfTest);
}

/// The number of the candidate that `node` picks. Adds each to `used`.
static Index emitTests(KernelBuilder &b, const Choice &choice, const Node &node,
                       size_t safe, llvm::SetVector<size_t> &used) {
  if (!node.mask) {
    used.insert(node.candidate);
    Value isRight = b.equal(0, 0);
    for (auto [least, size] :
         llvm::zip(choice.candidates[node.candidate].leastSizes, choice.sizes))
      if (least > 0) {
        isRight = b.both(isRight, b.lessOrEqual(least, size));
        used.insert(safe);
      }
    return b.select(isRight, int64_t(node.candidate), int64_t(safe));
  }
  // A product that overflows picks a slower kernel, never a wrong one.
  Index product = 1;
  for (auto [i, size] : llvm::enumerate(choice.sizes))
    product = b.mul(product, node.mask >> i & 1 ? size : 1);
  Value isAtMost = b.lessOrEqual(product, node.bound);
  auto descend = [&](const Node &next) {
    return Values{b.get(emitTests(b, choice, next, safe, used))};
  };
  return b.ifElse(
      isAtMost, [&] { return descend(*node.atMost); },
      [&] { return descend(*node.above); })[0];
}

/// Emits a copy of the op for each of `candidates`, of which `picked` is one.
static void emitCopies(KernelBuilder &b, const Choice &choice, Index picked,
                       ArrayRef<size_t> candidates) {
  auto emitCopy = [&] {
    b.clone(*choice.op)
        ->setAttr(choice.attrName, choice.candidates[candidates.front()].plan);
  };
  if (candidates.size() == 1)
    return emitCopy();
  b.ifThen(b.equal(picked, int64_t(candidates.front())), emitCopy,
           [&] { emitCopies(b, choice, picked, candidates.drop_front()); });
}

SmallVector<size_t> armature::applyChoice(const Choice &choice, size_t chosen) {
  if (choice.isStatic()) {
    choice.op->setAttr(choice.attrName, choice.candidates[chosen].plan);
    return {chosen};
  }
  // Sizes for which a candidate is not right go to `chosen`, or if that has
  // such sizes too, to the shortest that has none.
  std::optional<size_t> safe;
  for (auto [i, candidate] : llvm::enumerate(choice.candidates))
    if (candidate.leastSizes.empty() &&
        (!safe || candidate.codeBytes < choice.candidates[*safe].codeBytes))
      safe = i;
  if (choice.candidates[chosen].leastSizes.empty())
    safe = chosen;

  KernelBuilder b(choice.op);
  llvm::SetVector<size_t> used;
  Index picked =
      emitTests(b, choice, fitTree(choice, chosen, *safe), *safe, used);
  emitCopies(b, choice, picked, used.getArrayRef());
  choice.op->erase();
  return llvm::to_vector(used);
}
