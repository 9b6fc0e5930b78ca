#include "clarke/curved.hpp"

#include <algorithm>
#include <map>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/identity.hpp"
#include "expr/polynomial.hpp"
#include "expr/transform.hpp"
#include "linalg/exact.hpp"

namespace basin::clarke {
namespace {

constexpr int max_path_degree = 6;

// The open set where some smooth terms, all 0 at the point, are positive.
class CurvedCell {
 public:
  CurvedCell(const LocalModel& model, std::vector<Expr> walls, const OpenCone& cone)
      : model_(model), graph_(model.graph()), walls_(std::move(walls)), cone_(cone) {}

  Reach reach() {
    if (is_closed_off(*cone_.obstruction)) return Reach::impossible;
    for (std::size_t left_out = 0; left_out < walls_.size(); ++left_out) {
      if ((*cone_.obstruction)[left_out].is_plain_zero()) continue;
      std::vector<Vector> others = cone_.normals;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(left_out));
      auto weights = OpenCone::whole(model_.dimension()).narrowed(graph_, others).obstruction;
      if (!weights) continue;
      weights->insert(weights->begin() + static_cast<std::ptrdiff_t>(left_out), 0);
      if (is_closed_off(*weights)) return Reach::impossible;
    }
    add_starts(tangents(*cone_.obstruction));
    for (const Vector& start : starts_) {
      if (has_path(start) || has_path(scaled(start, -1))) return Reach::shown;
    }
    return Reach::unknown;
  }

 private:
  // The weighted sum of the walls is positive on the cell, so the cell stays away if that sum is nowhere positive.
  // Points of the cell can approach only along directions tangent to every weighted wall, so it also stays away if
  // the sum, whose gradient is zero, has a continuous Hessian that curves down along all of those.
  bool is_closed_off(const Vector& weights) {
    Expr total = graph_.constant(0);
    for (std::size_t k = 0; k < walls_.size(); ++k) total = total + weights[k].term(graph_) * walls_[k];
    if (is_identically_zero(total)) return true;
    const std::vector<Vector> basis = tangents(weights);
    if (basis.empty()) return true;
    if (smoothness_of({&total, 1}) < 2) return is_never_positive(total);
    const std::vector<Vector> downward = curvature(-total, basis);
    remember_ascent(downward, basis);
    return is_definite(downward) || is_never_positive(total);
  }

  // Coordinates that the weighted walls do not mention play no part in them.
  [[nodiscard]] std::vector<Vector> tangents(const Vector& weights) const {
    std::vector<Vector> rows;
    std::vector<Expr> weighted;
    for (std::size_t k = 0; k < walls_.size(); ++k) {
      if (weights[k].sign() == 0) continue;
      rows.push_back(cone_.normals[k]);
      weighted.push_back(walls_[k]);
    }
    const std::vector<Expr> used = coordinates_of(weighted);
    for (std::size_t i = 0; i < model_.dimension(); ++i) {
      if (std::find(used.begin(), used.end(), model_.coordinates[i]) == used.end()) {
        rows.push_back(unit_vector(model_.dimension(), i));
      }
    }
    return orthogonal_complement(rows, model_.dimension());
  }

  // The term at the point plus the sum of each step times its vector.
  [[nodiscard]] Expr moved(Expr term, std::span<const Expr> steps, std::span<const Vector> vectors) const {
    Vector place = model_.point;
    for (std::size_t k = 0; k < steps.size(); ++k) place = plus(std::move(place), vectors[k], Real(steps[k]));
    Substitution replacements;
    for (std::size_t i = 0; i < place.size(); ++i) replacements[model_.coordinates[i]] = place[i].term(graph_);
    return substitute(term, replacements);
  }

  [[nodiscard]] std::vector<Expr> steps(std::size_t count) const {
    std::vector<Expr> variables;
    for (std::size_t k = 0; k < count; ++k) variables.push_back(graph_.variable("step#" + std::to_string(k)));
    return variables;
  }

  [[nodiscard]] std::vector<Vector> curvature(Expr term, const std::vector<Vector>& basis) const {
    const std::vector<Expr> variables = steps(basis.size());
    Substitution at_zero;
    for (const Expr variable : variables) at_zero[variable] = graph_.constant(0);
    std::vector<Vector> rows;
    for (const Expr slope : gradient(moved(term, variables, basis), variables)) {
      rows.emplace_back();
      for (const Expr entry : substitute(gradient(slope, variables), at_zero))
        rows.back().push_back(vector_of(entry)[0]);
    }
    return rows;
  }

  // Every pivot of a symmetric matrix is positive.
  static bool is_definite(std::vector<Vector> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!(rows[i][i].known_sign() > 0)) return false;
      for (std::size_t k = i + 1; k < rows.size(); ++k) rows[k] = plus(rows[k], rows[i], -rows[k][i] / rows[i][i]);
    }
    return true;
  }

  void remember_ascent(const std::vector<Vector>& downward, const std::vector<Vector>& basis) {
    std::vector<Rational> entries;
    for (const Vector& row : downward) {
      for (const Real& entry : row) entries.push_back(entry.approximate());
    }
    const auto ascent = decide_semidefinite(Matrix<Rational>(basis.size(), basis.size(), entries)).negative_direction;
    Vector direction(model_.dimension());
    for (std::size_t k = 0; k < ascent.size(); ++k) direction = plus(std::move(direction), basis[k], ascent[k]);
    if (!ascent.empty()) starts_.push_back(std::move(direction));
  }

  // On the cell: a sum of monomials in the displacement that are never positive, or a semidefinite quadratic form.
  [[nodiscard]] bool is_never_positive(Expr term) const {
    const std::size_t size = model_.dimension();
    const std::vector<Expr> variables = steps(size);
    std::vector<Vector> axes;
    for (std::size_t i = 0; i < size; ++i) axes.push_back(unit_vector(size, i));
    Expansion expand(graph_, variables);
    std::map<std::size_t, int> sides;  // of the symbols that are walls
    for (const Expr wall : walls_) {
      const auto parts = expand(moved(wall, variables, axes)).terms();
      if (parts.size() == 1 && parts[0].monomial.degree() == 1)
        sides[parts[0].monomial.factors()[0]] = parts[0].coefficient.sign();
    }
    const Polynomial& polynomial = expand(-moved(term, variables, axes));
    bool has_one_sign = true, is_quadratic = true;
    Matrix<Rational> form(expand.symbols().size(), expand.symbols().size());
    for (const Polynomial::Term& part : polynomial.terms()) {
      const auto factors = part.monomial.factors();
      int sign = part.coefficient.sign();
      for (const std::size_t symbol : factors) sign *= part.monomial.exponent(symbol) % 2 == 0 ? 1 : sides[symbol];
      has_one_sign = has_one_sign && sign > 0;
      is_quadratic = is_quadratic && factors.size() == 2;
      if (is_quadratic) form(factors[0], factors[1]) = part.coefficient;
    }
    return has_one_sign || (is_quadratic && decide_semidefinite(form).positive_semidefinite);
  }

  void add_starts(const std::vector<Vector>& basis) {
    constexpr std::size_t max_paired = 4;
    std::vector<Vector> seeds = starts_;
    seeds.insert(seeds.end(), basis.begin(), basis.end());
    starts_ = seeds;
    for (std::size_t i = 0; i < std::min(seeds.size(), max_paired); ++i) {
      for (std::size_t k = 0; k < i; ++k) {
        for (const int factor : {1, -1}) starts_.push_back(plus(seeds[i], seeds[k], factor));
      }
    }
    // A small turn toward the other walls keeps the curvature of the weighted ones.
    std::vector<Vector> unweighted;
    const std::vector<Vector> free = orthogonal_complement(weighted_normals(), model_.dimension());
    for (std::size_t k = 0; k < walls_.size(); ++k) {
      if (!(*cone_.obstruction)[k].is_plain_zero()) continue;
      unweighted.emplace_back();
      for (const Vector& v : free) unweighted.back().push_back(inner_product(v, cone_.normals[k]));
    }
    if (unweighted.empty() || free.empty()) return;
    const auto inside = OpenCone::whole(free.size()).narrowed(graph_, unweighted).inside;
    if (!inside) return;
    Vector turn(model_.dimension());
    for (std::size_t k = 0; k < free.size(); ++k) turn = plus(std::move(turn), free[k], (*inside)[k]);
    starts_.push_back(turn);
    for (const Vector& seed : seeds) {
      for (const Rational& size : {Rational(1, 64), Rational(-1, 64), Rational(64), Rational(-64)}) {
        starts_.push_back(plus(seed, turn, size));
      }
    }
  }

  [[nodiscard]] std::vector<Vector> weighted_normals() const {
    std::vector<Vector> rows;
    for (std::size_t k = 0; k < walls_.size(); ++k) {
      if (!(*cone_.obstruction)[k].is_plain_zero()) rows.push_back(cone_.normals[k]);
    }
    return rows;
  }

  // The coefficient of s^k in a wall along the path point + path[0] s + path[1] s^2 + ..., which has k vectors.
  [[nodiscard]] Real last_coefficient(Expr wall, const std::vector<Vector>& path) const {
    const Expr s = steps(1).front();
    std::vector<Expr> powers;
    for (std::size_t k = 1; k <= path.size(); ++k) powers.push_back(pow(s, static_cast<int>(k)));
    Expr term = moved(wall, powers, path);
    for (std::size_t k = 1; k <= path.size(); ++k) term = gradient(term, s) / Rational(k);
    return vector_of(substitute(term, {{s, graph_.constant(0)}})).front();
  }

  // The next vector of a path adds its product with each wall's normal to that wall's next coefficient.
  // It makes them all positive if it can, and otherwise keeps at 0 those that stand in the way.
  [[nodiscard]] std::optional<Vector> continuation(std::vector<Vector> path, std::span<const std::size_t> open) const {
    const std::size_t size = model_.dimension();
    path.emplace_back(size);
    std::vector<Vector> rows = {unit_vector(size + 1, size)};
    for (const std::size_t k : open) {
      rows.push_back(cone_.normals[k]);
      rows.back().push_back(last_coefficient(walls_[k], path));
    }
    const OpenCone cone = OpenCone::whole(size + 1).narrowed(graph_, rows);
    if (cone.inside) return scaled(Vector(cone.inside->begin(), cone.inside->end() - 1), 1 / cone.inside->back());
    if (!cone.obstruction) return std::nullopt;
    std::vector<Vector> blocking;
    for (std::size_t k = 1; k < rows.size(); ++k) {
      if (!(*cone.obstruction)[k].is_plain_zero()) blocking.push_back(rows[k]);
    }
    const std::vector<Vector> columns = transposed(blocking, size + 1);
    return combination_of(std::span(columns).first(size), scaled(columns.back(), -1));
  }

  // How many continuous derivatives the terms have, at least. A root that vanishes at the point limits them. Past that
  // order Taylor's theorem fails, and infinite terms of a formal derivative can cancel to any number.
  [[nodiscard]] std::size_t smoothness_of(std::span<const Expr> terms) const {
    Rational order = max_path_degree;
    for (const Expr node : postorder(terms)) {
      if (node.is_constant() || (node.op() != Op::sqrt && node.op() != Op::real_power)) continue;
      if (vector_of(moved(node.operand(), {}, {})).front().known_sign() > 0) continue;
      const Expr exponent = node.operands().back();
      if (node.op() == Op::sqrt || exponent.op() != Op::constant) return 0;
      order = min(order, max(floor(exponent.value()), 0));
    }
    return static_cast<std::size_t>(order.to_integer().value());
  }

  // A path enters the cell if the first nonzero coefficient of every wall along it is positive.
  [[nodiscard]] bool has_path(const Vector& start) const {
    std::vector<Vector> path = {start};
    std::vector<std::size_t> open(walls_.size());
    for (std::size_t k = 0; k < open.size(); ++k) open[k] = k;
    while (true) {
      std::vector<std::size_t> still_open;
      for (const std::size_t k : open) {
        const auto sign = last_coefficient(walls_[k], path).known_sign();
        if (!sign || *sign < 0) return false;
        if (*sign == 0) still_open.push_back(k);
      }
      open = std::move(still_open);
      if (open.empty()) return true;
      const auto next = path.size() < smoothness_of(walls_) ? continuation(path, open) : std::nullopt;
      if (!next) return false;
      path.push_back(*next);
    }
  }

  const LocalModel& model_;
  Graph& graph_;
  std::vector<Expr> walls_;
  const OpenCone& cone_;
  std::vector<Vector> starts_;
};

}  // namespace

Reach reach_along_curves(const LocalModel& model, std::span<const int> signs, std::span<const std::size_t> constrained,
                         const OpenCone& cone) {
  std::vector<std::size_t> ascending(constrained.begin(), constrained.end());
  std::sort(ascending.begin(), ascending.end());
  Substitution on_piece;
  for (const std::size_t j : ascending) {
    on_piece[model.kinks[j].symbol] = Rational(signs[j]) * substitute(model.kinks[j].arguments.front(), on_piece);
  }
  std::vector<Expr> walls;
  for (const std::size_t j : constrained) walls.push_back(on_piece.at(model.kinks[j].symbol));
  // A kink whose sign is not fixed leaves a wall that is not smooth.
  for (const Kink& kink : model.kinks) {
    if (std::any_of(walls.begin(), walls.end(), [&](Expr wall) { return mentions(wall, kink.symbol); })) {
      return Reach::unknown;
    }
  }
  try {
    return CurvedCell(model, std::move(walls), cone).reach();
  } catch (const TooLarge&) {
    return Reach::unknown;
  }
}

}  // namespace basin::clarke
