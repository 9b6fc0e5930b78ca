#include "kernel/spectral/slack.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/spectral/ridge.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {
namespace {

constexpr std::size_t max_vectors = 48, max_terms = 256;

using Gram = std::vector<std::vector<Rational>>;

/// Takes pivot * |row / pivot|^2 out of the form, which clears that row and column.
void complete_square(Gram& gram, std::size_t which) {
  const std::vector<Rational> row = gram[which];
  for (std::size_t i = 0; i < gram.size(); ++i) {
    if (row[i].is_zero()) continue;
    for (std::size_t j = 0; j < gram.size(); ++j) gram[i][j] -= row[i] * row[j] / row[which];
  }
}

bool is_zero_row(std::span<const Rational> row) {
  return std::all_of(row.begin(), row.end(), [](const Rational& entry) { return entry.is_zero(); });
}

}  // namespace

void Curved::replace_last_square(const Rational& low, const Rational& high) {
  add_to(linear, squares.back().field, squares.back().weight * (low + high));
  identity -= squares.back().weight * low * high;
  squares.pop_back();
}

Slack::Slack(Expr term, Frame frame) : frame_(std::move(frame)), constant_(term.graph().constant(0)) {
  index_of(Kind::offset, frame_.variable());
  add_term(normal_form(term), 1, {}, 0);
  add_values();
  require(constant_.is_constant(), "the term is not a quadratic form");
  gather(Kind::constant);
  gather(Kind::noise);
}

void Slack::add_term(Expr term, const Rational& weight, Expr irrational_factor, int depth) {
  const Combination terms = terms_of(term);
  require(terms.size() <= max_terms && depth < 8, "the term has too many parts");
  const auto scaled = [&](Expr part) { return irrational_factor ? irrational_factor * part : part; };
  for (const auto& [part, factor] : terms) {
    const Rational share = weight * factor;
    const Expr summed = part.op() == Op::sum ? part.operand() : Expr();
    if (part.is_constant()) {
      constant_ = constant_ + share * scaled(part);
    } else if (const auto multiple = as_multiple(part)) {
      add_term(multiple->rest, share, scaled(multiple->factor), depth + 1);
    } else if (summed && (summed.op() == Op::add || summed.op() == Op::subtract) && !as_ridge_value(part, frame_)) {
      for (const auto& [inner, own] : terms_of(summed)) add_term(sum(inner), share * own, irrational_factor, depth + 1);
    } else if (!is_inner_product(part)) {
      require(!frame_.has_noise(part), "the noise enters other than through inner products");
      add_to(values_, scaled(part), share);
    } else if (const Expr u = summed.operands().front(), v = summed.operands().back(); !irrational_factor) {
      add_product(u, v, share);
    } else {
      // c <u, v> >= near <u, v> - |c - near| (|u|^2 + |v|^2) / 2.
      const BigInterval value = enclose(irrational_factor);
      const std::optional<Rational> lower = value.exact_lower(), upper = value.exact_upper();
      require(value.defined() && lower && upper, "a coefficient has no value, or too large a one");
      const Rational near = round_to_bits(*lower, 60, Round::down);
      const Rational error = round_to_bits(*upper - near, 4, Round::up) * abs(share) / 2;
      add_product(u, v, share * near);
      add_product(u, u, -error);
      add_product(v, v, -error);
    }
  }
}

bool Slack::is_inner_product(Expr term) const {
  if (term.op() != Op::sum) return false;
  const Expr product = term.operand();
  if (product.op() != Op::multiply && (product.op() != Op::power || product.index() != 2)) return false;
  Expr u = product.operands().front(), v = product.operands().back();
  if (u.shape() != frame_.variable().shape() || v.shape() != u.shape()) return false;
  // The rows of a square matrix only happen to be as many as the variables.
  if (const auto ridge = as_ridge_value(term, frame_); ridge && !ridge->matrix.shape().is_scalar()) return false;
  if (v.is_constant()) std::swap(u, v);
  if (frame_.parameter) return mentions(u, frame_.variable()) && mentions(v, frame_.variable());
  // A weighted sum of a function's entries is better bounded as a whole.
  return !u.is_constant() || u == split_factor(frame_.moving.anchor).rest || frame_.has_noise(v);
}

void Slack::add_product(Expr u, Expr v, const Rational& weight) {
  const Parts &a = parts_of(u), &b = parts_of(v);
  if (!a.fixed.empty() && !b.fixed.empty()) constant_ = constant_ + weight * frame_.at_anchor(dot(u, v));
  add_pairs(a.change, b.change, weight);
  add_pairs(a.fixed, b.change, weight);
  add_pairs(a.change, b.fixed, weight);
}

void Slack::add_pairs(const std::map<std::size_t, Rational>& a, const std::map<std::size_t, Rational>& b,
                      const Rational& weight) {
  for (const auto& [i, left] : a) {
    for (const auto& [j, right] : b) {
      const Rational half = weight * left * right / 2;
      gram_[i][j] += half;
      gram_[j][i] += half;
    }
  }
}

void Slack::add_values() {
  for (const auto& [value, weight] : values_) {
    constant_ = constant_ + weight * frame_.at_anchor(value);
    const Expr slope = frame_.at_anchor(gradient(value, frame_.variable()));
    require(slope.is_constant(), "the term is not a quadratic form");
    add_pairs(parts_of(slope).fixed, {{0, 1}}, weight);
  }
}

const Slack::Parts& Slack::parts_of(Expr array) {
  if (const auto known = parts_.find(array); known != parts_.end()) return known->second;
  Parts parts;
  const Expr fixed = frame_.at_anchor(array);
  require(fixed.is_constant(), "the term is not a quadratic form");
  if (!vanishes(fixed)) {
    for (const auto& [term, factor] : terms_of(fixed)) parts.fixed[index_of(Kind::constant, term)] += factor;
  }
  Substitution quiet;
  for (const Region& region : frame_.noise) quiet.emplace(region.variable, region.anchor);
  for (const auto& [term, factor] : terms_of(array)) {
    const Expr calm = frame_.has_noise(term) ? substitute(term, quiet) : term;
    if (calm != term) parts.change[index_of(Kind::noise, term - calm)] += factor;
    for (const auto& [field, own] : terms_of(calm == term ? term : normal_form(calm))) {
      if (!field.is_constant())
        parts.change[field == frame_.variable() ? 0 : index_of(Kind::field, field)] += factor * own;
    }
  }
  return parts_.emplace(array, std::move(parts)).first->second;
}

std::size_t Slack::index_of(Kind kind, Expr expr) {
  for (std::size_t i = 0; i < vectors_.size(); ++i) {
    if (vectors_[i].kind == kind && vectors_[i].expr == expr) return i;
  }
  require(vectors_.size() < max_vectors, "the term has too many parts");
  vectors_.push_back({kind, expr});
  gram_.resize(vectors_.size());
  for (auto& row : gram_) row.resize(vectors_.size());
  return vectors_.size() - 1;
}

// Changes basis among the vectors of one kind, so that the form depends on as few of them as it can.
void Slack::gather(Kind kind) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < vectors_.size(); ++i) {
    if (vectors_[i].kind == kind) open.push_back(i);
  }
  for (std::size_t row = 0; row < gram_.size();) {
    const auto found = std::find_if(open.begin(), open.end(), [&](std::size_t i) { return !gram_[row][i].is_zero(); });
    if (found == open.end()) {
      ++row;
      continue;
    }
    const std::size_t pivot = *found;
    open.erase(found);
    const std::vector<Rational> weights = gram_[row];
    for (const std::size_t other : open) {
      const Rational ratio = weights[other] / weights[pivot];
      vectors_[pivot].expr = vectors_[pivot].expr + ratio * vectors_[other].expr;
      for (auto& entries : gram_) entries[other] -= ratio * entries[pivot];
      for (std::size_t j = 0; j < gram_.size(); ++j) gram_[other][j] -= ratio * gram_[pivot][j];
    }
    if (kind == Kind::constant && vanishes(vectors_[pivot].expr)) {
      for (std::size_t j = 0; j < gram_.size(); ++j) gram_[pivot][j] = gram_[j][pivot] = 0;
    } else {
      bounded_.push_back(vectors_[pivot].expr);
      bounded_indices_.push_back(pivot);
    }
    row = 0;
  }
}

// A square with a positive weight may be dropped, and that is all that is lost.
Curved Slack::absorb(std::span<const Rational> multipliers) const {
  Gram gram = gram_;
  for (std::size_t k = 0; k < bounded_indices_.size(); ++k)
    gram[bounded_indices_[k]][bounded_indices_[k]] += multipliers[k];
  for (const std::size_t i : bounded_indices_) {
    if (is_zero_row(gram[i])) continue;
    require(gram[i][i].sign() > 0, "a multiplier is too small to absorb its vector");
    complete_square(gram, i);
  }
  Curved result;
  result.values = values_;
  for (std::size_t i = 1; i < gram.size(); ++i) {
    if (vectors_[i].kind != Kind::field) require(is_zero_row(gram[i]), "a bounded vector is left over");
    if (!gram[0][i].is_zero()) add_to(result.linear, vectors_[i].expr, 2 * gram[0][i]);
    gram[0][i] = gram[i][0] = 0;
  }
  result.identity = std::exchange(gram[0][0], 0);
  for (std::size_t i = 1; i < gram.size(); ++i) {
    if (gram[i][i].is_zero()) continue;
    Curved::Square square{gram[i][i], {}};
    for (std::size_t j = 1; j < gram.size(); ++j) {
      if (!gram[i][j].is_zero()) add_to(square.field, vectors_[j].expr, gram[i][j] / gram[i][i]);
    }
    result.squares.push_back(std::move(square));
    complete_square(gram, i);
  }
  require(std::all_of(gram.begin(), gram.end(), is_zero_row), "two different fields are multiplied");
  return result;
}

}  // namespace basin::spectral
