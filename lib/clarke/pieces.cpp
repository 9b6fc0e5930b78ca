#include "clarke/pieces.hpp"

#include <algorithm>
#include <cmath>

#include "clarke/curved.hpp"

namespace basin::clarke {
namespace {

Real product(const SparseVector& entries, const Vector& v) {
  Real total;
  for (const auto& [i, entry] : entries) total += entry * v[i];
  return total;
}

// Fixes the sign of one kink after another. Given the earlier signs, the argument of a kink is smooth. If its gradient
// is not zero, then it is positive or negative almost everywhere, so the two cases miss no limit of gradients. If its
// gradient is zero, its sign does not affect the limit.
class PieceWalk {
 public:
  PieceWalk(const KinkGroup& group, std::size_t max_tests)
      : model_(*group.model),
        order_(group.kinks),
        share_(group.share()),
        tests_left_(max_tests),
        signs_(model_.kinks.size()),
        gradients_(model_.kinks.size()) {}

  // Keeps only the best piece, and meets the kinks that matter most first.
  void maximise(const Vector& objective) {
    objective_ = &objective;
    weights_ = direct_ = rates_ = Vector(model_.kinks.size());
    for (const auto& [j, weight] : share_.kinks) weights_[j] = weight;
    std::vector<std::pair<std::size_t, double>> ranks(model_.kinks.size());
    for (const std::size_t j : order_) {
      direct_[j] = product(slope_of(j).coordinates, objective);
      for (const auto& inner : slope_of(j).kinks)
        ranks[j].first = std::max(ranks[j].first, ranks[inner.first].first + 1);
      ranks[j].second = -std::abs((weights_[j] * direct_[j]).to_double());
    }
    std::stable_sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) { return ranks[a] < ranks[b]; });
  }

  std::optional<std::vector<Piece>> run(const Confinement* confinement) {
    confinement_ = confinement;
    const OpenCone start = confinement != nullptr ? confinement->cone : OpenCone::whole(model_.dimension());
    constexpr std::size_t max_kinks = 200;  // each level keeps its own cone
    if (order_.size() > max_kinks || !descend(0, start, true)) return std::nullopt;
    return std::move(pieces_);
  }

 private:
  [[nodiscard]] const Slope& slope_of(std::size_t j) const { return model_.kinks[j].slopes.front(); }

  bool descend(std::size_t depth, const OpenCone& cone, bool is_reached) {
    if (depth == order_.size()) {
      if (objective_ != nullptr) pieces_.clear();
      pieces_.push_back({signs_, model_.gradient(share_, gradients_), is_reached, cone.inside});
      if (objective_ != nullptr) best_ = inner_product(pieces_.back().gradient, *objective_);
      return true;
    }
    const std::size_t j = order_[depth];
    const Vector normal = model_.gradient(slope_of(j), gradients_);
    if (vanishes(normal)) {
      set_sign(j, 0, normal);
      return is_beaten(depth + 1) || descend(depth + 1, cone, is_reached);
    }
    const int first = objective_ != nullptr && (weights_[j] * inner_product(normal, *objective_)).sign() < 0 ? -1 : 1;
    constrained_.push_back(j);
    for (const int sign : {first, -first}) {
      if (tests_left_-- == 0) return false;
      set_sign(j, sign, normal);
      if (is_beaten(depth + 1)) continue;
      const OpenCone narrower = cone.narrowed(model_.graph(), gradients_[j]);
      const Reach reach = reach_of(narrower);
      if (reach != Reach::impossible && !descend(depth + 1, narrower, reach == Reach::shown)) return false;
    }
    constrained_.pop_back();
    signs_[j] = 0;
    return true;
  }

  void set_sign(std::size_t j, int sign, const Vector& normal) {
    signs_[j] = sign;
    gradients_[j] = scaled(normal, sign);
    if (objective_ != nullptr) rates_[j] = inner_product(gradients_[j], *objective_);
  }

  // Along a direction inside the cone every argument has its sign to first order, and so on an open set.
  Reach reach_of(const OpenCone& cone) {
    if (cone.inside) return confinement_ == nullptr || confinement_->admits(cone) ? Reach::shown : Reach::impossible;
    if (!cone.obstruction) return Reach::unknown;
    const auto is_affine = [this](std::size_t j) { return model_.kinks[j].is_affine; };
    if (std::all_of(constrained_.begin(), constrained_.end(), is_affine)) return Reach::impossible;
    return reach_along_curves(model_, signs_, constrained_, cone);
  }

  // Whether no choice of the remaining signs can pass the best piece so far.
  bool is_beaten(std::size_t depth) {
    if (!best_) return false;
    Real bound;
    Vector known(model_.kinks.size()), spread(model_.kinks.size());
    for (std::size_t k = 0; k < order_.size(); ++k) {
      const std::size_t j = order_[k];
      if (k < depth) {
        known[j] = rates_[j];
        bound += weights_[j] * known[j];
        continue;
      }
      spread[j] = abs(direct_[j] + product(slope_of(j).kinks, known));
      for (const auto& [i, entry] : slope_of(j).kinks) spread[j] += abs(entry) * spread[i];
      bound += abs(weights_[j]) * spread[j];
    }
    return (bound - *best_).sign() <= 0;
  }

  const LocalModel& model_;
  std::vector<std::size_t> order_, constrained_;
  Slope share_;
  std::size_t tests_left_;
  const Confinement* confinement_ = nullptr;
  std::vector<int> signs_;
  std::vector<Vector> gradients_;
  std::vector<Piece> pieces_;

  const Vector* objective_ = nullptr;
  Vector weights_, direct_, rates_;  // by kink: F's slope in it; the objective's products with its slope and gradient
  std::optional<Real> best_;
};

}  // namespace

bool KinkGroup::is_affine() const {
  return std::all_of(kinks.begin(), kinks.end(), [this](std::size_t j) { return model->kinks[j].is_affine; });
}

bool KinkGroup::has_norms() const {
  return std::any_of(kinks.begin(), kinks.end(), [this](std::size_t j) { return model->kinks[j].slopes.size() > 1; });
}

Slope KinkGroup::share() const {
  Slope slope;
  for (const auto& entry : model->slope.kinks) {
    if (std::binary_search(kinks.begin(), kinks.end(), entry.first)) slope.kinks.push_back(entry);
  }
  return slope;
}

KinkGroup relevant_kinks(std::shared_ptr<const LocalModel> model) {
  std::vector<char> is_relevant(model->kinks.size());
  for (const auto& entry : model->slope.kinks) is_relevant[entry.first] = 1;
  std::vector<std::size_t> kinks;
  for (std::size_t j = is_relevant.size(); j-- > 0;) {
    if (is_relevant[j] == 0) continue;
    kinks.push_back(j);
    for (const Slope& slope : model->kinks[j].slopes) {
      for (const auto& entry : slope.kinks) is_relevant[entry.first] = 1;
    }
  }
  return {std::move(model), {kinks.rbegin(), kinks.rend()}};
}

std::optional<std::vector<Piece>> list_pieces(const KinkGroup& group, std::size_t max_tests,
                                              const Confinement* confinement) {
  if (group.has_norms()) return std::nullopt;
  return PieceWalk(group, max_tests).run(confinement);
}

std::optional<Piece> steepest_piece(const KinkGroup& group, const Vector& objective, std::size_t max_tests) {
  if (group.has_norms()) return std::nullopt;
  PieceWalk walk(group, max_tests);
  walk.maximise(objective);
  const auto best = walk.run(nullptr);
  return best && !best->empty() ? std::optional(best->front()) : std::nullopt;
}

// Moving the direction by e, e^2, ... along the axes gives each argument with a slope a strict sign for small e, and
// moves the gradient of a norm only a little.
std::optional<Vector> gradient_along(const KinkGroup& group, const Vector& direction, int tie_sign) {
  const LocalModel& model = *group.model;
  Graph& graph = model.graph();
  std::vector<Vector> gradients(model.kinks.size());
  bool has_met_norm = false;
  for (const std::size_t j : group.kinks) {
    graph.deadline.check();
    const Kink& kink = model.kinks[j];
    std::vector<Vector> normals;
    Vector values;
    for (const Slope& slope : kink.slopes) {
      normals.push_back(model.gradient(slope, gradients));
      values.push_back(inner_product(normals.back(), direction));
    }
    if (normals.size() == 1) {
      const int sign = values[0].sign() != 0 ? values[0].sign() : tie_sign * normalised(normals[0]).factor.sign();
      // Past a norm, an argument is not linear on the piece, so a tie cannot be broken that way.
      if (has_met_norm && values[0].sign() == 0 && !kink.slopes[0].kinks.empty()) return std::nullopt;
      gradients[j] = scaled(normals[0], sign);
      continue;
    }
    gradients[j] = Vector(model.dimension());
    if (!has_met_norm && std::all_of(normals.begin(), normals.end(), vanishes)) continue;
    has_met_norm = true;
    const Real length = norm(graph, values, kink.p);
    if (length.sign() == 0) return std::nullopt;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Real coefficient = values[i].sign() * power(graph, abs(values[i]) / length, kink.p - 1);
      gradients[j] = plus(std::move(gradients[j]), normals[i], coefficient);
    }
  }
  return model.gradient(group.share(), gradients);
}

}  // namespace basin::clarke
