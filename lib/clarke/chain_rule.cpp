#include "clarke/chain_rule.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace basin::clarke {
namespace {

bool is_nested(const Kink& kink) {
  return std::any_of(kink.slopes.begin(), kink.slopes.end(), [](const Slope& slope) { return !slope.kinks.empty(); });
}

Ball ball_of(const LocalModel& model, const Kink& kink, const Real& weight) {
  Ball ball{{}, kink.p};
  for (const Slope& slope : kink.slopes) ball.generators.push_back(scaled(model.dense(slope.coordinates), weight));
  return ball;
}

// Works from the outermost kink inward: weight * |t| is weight * t or -weight * t. If no weight on the way is negative,
// it is the greater of the two, so by induction the whole is convex and this is its subdifferential; likewise concave.
// Kinks that share nothing below them add up, so a sum of many stays a sum.
class Unfolding {
 public:
  explicit Unfolding(const LocalModel& model) : model_(model) {}

  std::optional<Body> of(const Slope& slope, std::size_t depth) {
    model_.graph().deadline.check();
    Body total{model_.dense(slope.coordinates)};
    for (SparseVector& cluster : clusters_of(slope.kinks)) {
      const auto [j, weight] = cluster.back();
      const Kink& kink = model_.kinks[j];
      const auto sign = weight.known_sign();
      has_positive_ = has_positive_ || !(sign && *sign <= 0);
      has_negative_ = has_negative_ || !(sign && *sign >= 0);
      if (depth > max_depth || (depth > 0 && ++size_ > (is_regular() ? max_regular_size : max_size))) return {};
      if (!is_nested(kink)) {
        total.balls.push_back(ball_of(model_, kink, weight));
        continue;
      }
      if (kink.slopes.size() > 1) return std::nullopt;
      cluster.pop_back();
      std::vector<Body> cases;
      for (const Real& factor : {weight, -weight}) {
        const Slope& inner = kink.slopes.front();
        auto body =
            of({sparse_sum({}, inner.coordinates, factor), sparse_sum(cluster, inner.kinks, factor)}, depth + 1);
        if (!body) return std::nullopt;
        cases.push_back(std::move(*body));
      }
      total = minkowski_sum(std::move(total), hull_of(std::move(cases)));
    }
    return total;
  }

  [[nodiscard]] bool is_regular() const { return !has_positive_ || !has_negative_; }

 private:
  static constexpr std::size_t max_depth = 1000, max_size = 300, max_regular_size = 20'000;

  // Two kinks are in one cluster if some kink lies at or below both. The last of a cluster lies below no other.
  [[nodiscard]] std::vector<SparseVector> clusters_of(const SparseVector& weights) const {
    Classes classes(weights.size());
    std::map<std::size_t, std::size_t> owners;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      for (std::vector<std::size_t> pending = {weights[k].first}; !pending.empty();) {
        const std::size_t j = pending.back();
        pending.pop_back();
        const auto [owner, is_new] = owners.emplace(j, k);
        classes.join(k, owner->second);
        if (!is_new) continue;
        for (const Slope& slope : model_.kinks[j].slopes) {
          for (const auto& entry : slope.kinks) pending.push_back(entry.first);
        }
      }
    }
    std::vector<std::size_t> positions(weights.size());
    std::iota(positions.begin(), positions.end(), 0);
    std::vector<SparseVector> clusters;
    for (const std::vector<std::size_t>& members : classes.split(positions)) {
      clusters.emplace_back();
      for (const std::size_t k : members) clusters.back().push_back(weights[k]);
    }
    return clusters;
  }

  const LocalModel& model_;
  std::size_t size_ = 0;
  bool has_positive_ = false, has_negative_ = false;
};

// Every entry of a multiplier is at most 1, which bounds the weight that reaches each kink from those above it.
Body crude_set(const KinkGroup& group) {
  const LocalModel& model = *group.model;
  Vector bounds(model.kinks.size());
  for (const auto& [j, weight] : group.share().kinks) bounds[j] = abs(weight);
  Body total{Vector(model.dimension())};
  for (auto j = group.kinks.rbegin(); j != group.kinks.rend(); ++j) {
    total.balls.push_back(ball_of(model, model.kinks[*j], bounds[*j]));
    for (const Slope& slope : model.kinks[*j].slopes) {
      for (const auto& [i, entry] : slope.kinks) bounds[i] += bounds[*j] * abs(entry);
    }
  }
  return total;
}

}  // namespace

ChainRuleSet chain_rule_set(const KinkGroup& group) {
  Unfolding unfolding(*group.model);
  auto body = unfolding.of(group.share(), 0);
  return body ? ChainRuleSet{std::move(*body), true, unfolding.is_regular()} : ChainRuleSet{crude_set(group)};
}

Classes::Classes(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

std::size_t Classes::root(std::size_t member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

std::vector<std::vector<std::size_t>> Classes::split(std::span<const std::size_t> members) {
  std::map<std::size_t, std::size_t> places;
  std::vector<std::vector<std::size_t>> classes;
  for (const std::size_t member : members) {
    const auto [place, is_new] = places.emplace(root(member), classes.size());
    if (is_new) classes.emplace_back();
    classes[place->second].push_back(member);
  }
  return classes;
}

}  // namespace basin::clarke
