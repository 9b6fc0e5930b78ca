#include "checks/landscape/contractor.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/truth.hpp"
#include "linalg/dense.hpp"

namespace basin::landscape {
namespace {

/// Off centre, so that the short numbers at which critical points often lie are not on the faces of boxes.
constexpr double split_share = 0.4917;
constexpr double tiny_share = 1e-10;

std::vector<Expr> joined(std::vector<Expr> first, const std::vector<Expr>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// With [-1, 1] for a sign at 0, the enclosure holds every Clarke subgradient, even on the face of a box.
std::vector<Expr> with_signs_at_zero(const std::vector<Expr>& terms, Expr at_zero) {
  return rewrite(terms, [&](Expr original, Expr rebuilt) {
    return original.op() == Op::sign && !original.is_constant() ? sign(original.operand(), at_zero) : rebuilt;
  });
}

bool has_kinks(const Chart& chart) { return !kinks_of(chart.function()).empty() || may_jump(chart.function()); }

std::vector<Expr> jacobian_terms(const Chart& chart) {
  const std::vector<Expr>& first = chart.equations;
  const std::size_t size = first.size();
  const bool is_symmetric = chart.faces.empty() && !has_kinks(chart);
  std::vector<Expr> terms;
  for (std::size_t i = 0; i < size; ++i) {
    const std::vector<Expr> row = gradient(first[i], entries(chart.parameter()));
    for (std::size_t j = 0; j < size; ++j) terms.push_back(j < i && is_symmetric ? terms[j * size + i] : row[j]);
  }
  return terms;
}

std::vector<Expr> drift_terms(const Chart& chart, const std::vector<Expr>& jacobian, Expr offset) {
  if (has_kinks(chart)) return {};
  std::vector<Expr> terms = derivative_along(jacobian, chart.parameter(), offset);
  for (Expr& term : terms) term = term_of(term / 2);
  return terms;
}

std::vector<Expr> continuity_terms(const Chart& chart) {
  std::vector<Expr> first = chart.equations;
  for (const Expr node : postorder(joined(first, {chart.function().body}))) {
    if (node.op() == Op::sign && !node.is_constant()) first.push_back(jump(node.operand()));
  }
  return first;
}

double width_of(const Interval& side) { return side.upper() - side.lower(); }
bool excludes_zero(const Lanes& x, std::size_t lane) { return x.lower(lane) > 0 || x.upper(lane) < 0; }

}  // namespace

ChartTapes::ChartTapes(const Chart& of)
    : chart(of),
      offset(chart.derivatives.direction),
      inputs(joined(joined(entries(chart.parameter()), entries(offset)), {offset.graph().variable("sign#")})),
      conditions(chart.conditions.expressions()),
      jacobian(jacobian_terms(chart)),
      drift(drift_terms(chart, jacobian, offset)),
      first(inputs, joined(with_signs_at_zero(chart.equations, inputs.back()), conditions)),
      middle(inputs, joined(chart.equations, jacobian)),
      second(inputs, joined(joined(jacobian, drift), continuity_terms(chart))) {}

Contractor::Contractor(const ChartTapes& tapes)
    : tapes_(&tapes),
      size_(tapes.chart.free.size()),
      first_(tapes.first),
      middle_(tapes.middle),
      second_(tapes.second),
      offsets_(size_) {
  for (std::size_t i = 0; i < tapes.conditions.size(); ++i) outputs_.emplace(tapes.conditions[i], size_ + i);
  first_.input(2 * size_) = Lanes::broadcast(Interval::between(-1, 1));
}

void Contractor::load(const Boxes& boxes, std::size_t begin, std::size_t count, TapeRunner<Lanes>& runner) const {
  for (std::size_t axis = 0; axis < size_; ++axis) {
    for (std::size_t lane = 0; lane < width; ++lane)
      runner.input(axis).set(lane, boxes.side(begin + std::min(lane, count - 1), axis));
  }
}

bool Contractor::is_ruled_out(const Formula& condition, std::size_t lane) const {
  if (condition.is_comparison()) {
    return truth_of(first_.output(outputs_.at(condition.term())).get(lane), condition.relation()) == Truth::no;
  }
  const auto parts = condition.parts();
  const auto fails = [&](const Formula& part) { return is_ruled_out(part, lane); };
  return condition.kind() == Formula::Kind::all ? std::any_of(parts.begin(), parts.end(), fails)
                                                : std::all_of(parts.begin(), parts.end(), fails);
}

// A point where the gradient's formula has no value, such as the tip of a norm, may be critical.
bool Contractor::is_ruled_out(std::size_t lane) const {
  for (std::size_t i = 0; i < size_; ++i) {
    if (first_.output(i).defined(lane) && excludes_zero(first_.output(i), lane)) return true;
  }
  return is_ruled_out(tapes_->chart.conditions, lane);
}

void Contractor::process(const Boxes& boxes, std::size_t begin, std::size_t end, Remainder& remainder) {
  const UpwardRounding rounding;
  Boxes kept(size_);
  for (; begin < end; begin += width) {
    const std::size_t count = std::min(width, end - begin);
    load(boxes, begin, count, first_);
    first_.run();
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (!is_ruled_out(lane)) kept.add(boxes[begin + lane]);
    }
  }
  for (std::size_t next = 0; next < kept.size(); next += width)
    contract(kept, next, std::min(width, kept.size() - next), remainder);
}

// A zero at the offset d from the centre c has g(c) + J d = 0 for the mean J of the Jacobian between them.
void Contractor::contract(const Boxes& boxes, std::size_t begin, std::size_t count, Remainder& remainder) {
  load(boxes, begin, count, second_);
  for (std::size_t axis = 0; axis < size_; ++axis) {
    for (std::size_t lane = 0; lane < width; ++lane)
      middle_.input(axis).set(lane, centre(second_.input(axis).get(lane)));
    offsets_[axis] = second_.input(size_ + axis) = second_.input(axis) - middle_.input(axis);
  }
  second_.run();
  middle_.run();
  for (std::size_t lane = 0; lane < width; ++lane) {
    states_[lane] = lane < count ? State::smooth : State::empty;
    for (std::size_t i = 0; i < tapes_->second.output_count() && lane < count; ++i) {
      if (!second_.output(i).defined(lane)) states_[lane] = State::rough;
    }
  }
  std::vector<Lanes> matrix = slopes(), residual;
  for (std::size_t i = 0; i < size_; ++i) residual.push_back(middle_.output(i));
  sweep(matrix, residual);
  if (size_ > 1) {
    precondition(matrix, residual);
    sweep(matrix, residual);
  }

  for (std::size_t axis = 0; axis < size_; ++axis) offsets_[axis] += middle_.input(axis);
  for (std::size_t lane = 0; lane < count; ++lane) {
    if (states_[lane] == State::empty) continue;
    const Box before = boxes[begin + lane];
    Box after = before;
    for (std::size_t axis = 0; axis < size_; ++axis)
      after[axis] = intersect(before[axis], offsets_[axis].get(lane)).value_or(before[axis]);
    pass_on(before, std::move(after), lane, remainder);
  }
}

/// Encloses that mean. It is also the Jacobian at the centre plus half its drift, which is about half as wide.
std::vector<Lanes> Contractor::slopes() const {
  const std::size_t count = size_ * size_;
  std::vector<Lanes> matrix;
  matrix.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    Lanes& slope = matrix.emplace_back(second_.output(i));
    if (tapes_->drift.empty()) continue;
    const Lanes other = middle_.output(size_ + i) + second_.output(count + i);
    for (std::size_t lane = 0; lane < width; ++lane) {
      if (states_[lane] != State::smooth) continue;
      slope.negated_lowers[lane] = std::min(slope.negated_lowers[lane], other.negated_lowers[lane]);
      slope.uppers[lane] = std::min(slope.uppers[lane], other.uppers[lane]);
    }
  }
  return matrix;
}

/// Multiplies the system by the inverse of its midpoint. Any matrix would be sound.
void Contractor::precondition(std::vector<Lanes>& matrix, std::vector<Lanes>& residual) const {
  std::vector<Lanes> factor(matrix.size(), Lanes{});
  Matrix<double> middle(size_, size_);
  for (std::size_t lane = 0; lane < width; ++lane) {
    if (states_[lane] != State::smooth) continue;
    for (std::size_t i = 0; i < matrix.size(); ++i)
      middle.data()[i] = (matrix[i].lower(lane) + matrix[i].upper(lane)) / 2;
    const std::optional<Matrix<double>> inverted = inverse(middle);
    for (std::size_t i = 0; inverted && i < matrix.size(); ++i)
      factor[i].set(lane, Interval::exactly(inverted->data()[i]));
  }
  std::vector<Lanes> product(matrix.size(), Lanes{}), moved(size_, Lanes{});
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t k = 0; k < size_; ++k) {
      moved[i] += factor[i * size_ + k] * residual[k];
      for (std::size_t j = 0; j < size_; ++j) product[i * size_ + j] += factor[i * size_ + k] * matrix[k * size_ + j];
    }
  }
  matrix = std::move(product);
  residual = std::move(moved);
}

/// Gauss-Seidel: solves each equation for its own offset.
void Contractor::sweep(const std::vector<Lanes>& matrix, const std::vector<Lanes>& residual) {
  for (std::size_t i = 0; i < size_; ++i) {
    Lanes others = residual[i];
    for (std::size_t j = 0; j < size_; ++j) {
      if (j != i) others += matrix[i * size_ + j] * offsets_[j];
    }
    const Lanes& pivot = matrix[i * size_ + i];
    const Lanes total = others + pivot * offsets_[i], solved = -others / pivot;
    for (std::size_t lane = 0; lane < width; ++lane) {
      if (states_[lane] != State::smooth) continue;
      const std::optional<Interval> narrowed =
          excludes_zero(pivot, lane) ? intersect(offsets_[i].get(lane), solved.get(lane)) : offsets_[i].get(lane);
      if (narrowed && !excludes_zero(total, lane)) {
        offsets_[i].set(lane, *narrowed);
      } else {
        states_[lane] = State::empty;
      }
    }
  }
}

/// A box that shrank well is tried again. Any other is split where that narrows the gradient most.
void Contractor::pass_on(const Box& before, Box after, std::size_t lane, Remainder& remainder) const {
  std::vector<double> scores(size_);
  for (std::size_t i = 0; i < size_ && states_[lane] == State::smooth; ++i) {
    const auto smear = [&](std::size_t j) {
      return second_.output(i * size_ + j).get(lane).magnitude() * width_of(after[j]);
    };
    double total = 0;
    for (std::size_t j = 0; j < size_; ++j) total += smear(j);
    for (std::size_t j = 0; j < size_ && total > 0 && std::isfinite(total); ++j) scores[j] += smear(j) / total;
  }
  double widest_before = 0, widest_after = 0;
  for (std::size_t j = 0; j < size_; ++j) {
    const double range = width_of(tapes_->chart.bounds[j]);
    widest_before = std::max(widest_before, width_of(before[j]) / range);
    widest_after = std::max(widest_after, width_of(after[j]) / range);
  }
  for (std::size_t j = 0; j < size_; ++j) {
    const double range = width_of(tapes_->chart.bounds[j]);
    const bool is_tiny = width_of(after[j]) <= tiny_share * (after[j].magnitude() + std::min(range, 1.0));
    scores[j] = is_tiny ? -1 : (scores[j] + 0.1) * std::sqrt(width_of(after[j]) / range / widest_after);
  }
  const auto best = std::max_element(scores.begin(), scores.end());
  if (*best < 0) return remainder.tiny.add(after);
  if (widest_after < widest_before / 2) return remainder.open.add(after);
  Interval& side = after[static_cast<std::size_t>(best - scores.begin())];
  const double lower = side.lower(), upper = side.upper(), cut = std::min(lower + split_share * (upper - lower), upper);
  side = Interval::between(lower, cut);
  remainder.open.add(after);
  side = Interval::between(cut, upper);
  remainder.open.add(after);
}

}  // namespace basin::landscape
