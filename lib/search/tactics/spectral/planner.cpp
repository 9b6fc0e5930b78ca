#include "search/tactics/spectral/planner.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/spectral.hpp"
#include "kernel/spectral/fourth_moment.hpp"
#include "linalg/dense.hpp"

namespace basin::spectral {
namespace {

constexpr double hopeless = -std::numeric_limits<double>::infinity();

/// If the function is identity |h|^2 + c <g, h> + weight |g|^2 with a negative weight, that c.
std::optional<Rational> sector_coefficient(const Curved& curved) {
  if (!curved.values.empty() || curved.squares.size() != 1 || curved.squares[0].weight.sign() > 0) return std::nullopt;
  return ratio_of(curved.linear, curved.squares[0].field);
}

/// The widest sector on which that function is nonnegative: between the roots of identity + c x + weight x^2.
std::optional<std::vector<Rational>> widest_sector(const Curved& curved, const Rational& coefficient) {
  const Rational& weight = curved.squares[0].weight;
  const Rational middle = -coefficient / (2 * weight), squared = square(middle) - curved.identity / weight;
  if (squared.sign() < 0) return std::nullopt;
  const Rational half_width = exact_root(squared, 2).value_or(*sqrt(BigInterval::enclosing(squared, 96)).exact_lower());
  return std::vector{middle - half_width, middle + half_width};
}

bool has_ridge(Combination field, const Frame& frame) {
  return extract_paired_ridge(field, frame) || std::any_of(field.begin(), field.end(), [&](const auto& term) {
           return !is_affine(term.first) && as_ridge_field(term.first, frame);
         });
}

bool is_all_ridges(const Curved& curved, const Frame& frame) {
  return curved.squares.empty() &&
         std::all_of(curved.linear.begin(), curved.linear.end(),
                     [&](const auto& term) { return as_ridge_field(term.first, frame).has_value(); }) &&
         std::all_of(curved.values.begin(), curved.values.end(),
                     [&](const auto& term) { return as_ridge_value(term.first, frame).has_value(); });
}

void add_weight(Step& step, std::size_t literal, const Rational& weight) {
  for (const auto& [field, value] : {std::pair("literals", Rational(literal)), std::pair("weights", weight)}) {
    std::vector<Rational> values(step.numbers(field).begin(), step.numbers(field).end());
    values.push_back(value);
    step.set(field, std::move(values));
  }
}

}  // namespace

Rational short_rational(double x, Round direction) {
  require(std::isfinite(x), "an estimate is not finite");
  return round_to_bits(Rational::from_double(x), 40, direction);
}

Matrix<double> midpoints_of(const Symmetric<Interval>& form) {
  const std::size_t size = form.diagonal.size();
  Matrix<double> matrix(size, size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < form.dense.cols(); ++j)
      matrix(i, j) = (form.dense(i, j).midpoint() + form.dense(j, i).midpoint()) / 2;
    matrix(i, i) += form.diagonal[i].midpoint();
  }
  return matrix;
}

double least_eigenvalue(const Symmetric<Interval>& form, bool is_stiff) {
  double least = -hopeless;
  for (const Interval& entry : form.diagonal) least = std::min(least, entry.lower());
  if (form.dense.empty() || least == hopeless) return least;
  Matrix<double> matrix = midpoints_of(form);
  for (std::size_t i = 0; i < matrix.rows(); ++i)
    matrix(i, i) += form.diagonal[i].lower() - form.diagonal[i].midpoint();
  return matrix.rows() <= 200 || is_stiff ? symmetric_eigenvalues(matrix).front()
                                          : extreme_eigenpair(matrix, Extreme::least).value;
}

double greatest_moment(const Rows<Interval>& rows, const std::vector<Interval>& fourth_powers,
                       const std::vector<Interval>& axis) {
  const auto midpoint = [](const Interval& entry) { return entry.midpoint(); };
  const std::vector<std::vector<Interval>> groups = moment_groups(fourth_powers, rows.width());
  double greatest = 0;
  for (const std::vector<Interval>& group : groups) {
    const Matrix<double> moments = map_entries(moment_matrix(rows, group, axis, {}), midpoint);
    greatest = std::max(greatest, extreme_eigenpair(moments, Extreme::greatest, {300, 1e-6}).value);
  }
  return 1.0001 * greatest * static_cast<double>(groups.size());
}

double maximise_margin(const std::function<double(double)>& margin, int lowest, int highest) {
  double best = hopeless, best_exponent = highest, last = hopeless;
  const auto improves = [&](double exponent) {
    last = margin(std::exp2(exponent));
    if (last > best) std::tie(best, best_exponent) = std::pair(last, exponent);
    return last > 0;
  };
  for (int exponent = highest; exponent >= lowest; exponent -= 2) {
    if (improves(exponent)) return best;
  }
  // Past the first few, it goes on only while the margin changes by about as much as it lacks.
  double change = 0;
  for (int halvings = 0; best > hopeless && (halvings < 5 || (halvings < 24 && 4 * change > -best)); ++halvings) {
    const double middle = best_exponent, before = best, step = std::exp2(-halvings);
    if (improves(middle - step)) return best;
    change = std::abs(last - before);
    if (best_exponent != middle) continue;
    if (improves(middle + step)) return best;
    change = std::isfinite(last) ? std::max(change, std::abs(last - before)) : change;
  }
  return best;
}

std::vector<std::size_t> slice_of(const Goal& goal, const Frame& frame) {
  std::vector<std::size_t> equations;
  for (std::size_t which = 0; which < goal.literals().size() && !frame.parameter; ++which) {
    const Formula& literal = goal.literals()[which];
    if (literal.kind() == Formula::Kind::every_entry && literal.relation() == Relation::zero &&
        literal.variables() == std::vector{frame.variable()} && is_affine(literal.term())) {
      equations.push_back(which);
    }
  }
  return equations;
}

Planner::Planner(const Goal& goal, const Frame& frame, std::size_t frame_index, std::size_t cells)
    : goal_(goal), frame_index_(frame_index), cells_(cells), setting_(frame, {}), bounds_(setting_, cells) {
  const auto literals = goal.literals();
  const auto ball = find_ball(goal, frame.variable());
  for (const std::size_t which : slice_of(goal, frame)) equations_.emplace_back(which);
  const std::vector<Expr> own = literals.back().variables();
  const auto is_own = [&](Expr variable) { return std::ranges::count(own, variable) != 0; };
  for (std::size_t which = 0; which + 1 < literals.size(); ++which) {
    const Formula& literal = literals[which];
    if (!std::ranges::all_of(literal.variables(), is_own)) continue;
    if (is_scalar_inequality(literal) && mentions(literal.term(), frame.variable()) &&
        frame.has_noise(literal.term())) {
      optional_literals_.push_back(which);
    }
  }
  // With slack at the anchor, some of it can be spent on the ball.
  if (ball && !frame.parameter && optional_literals_.empty() &&
      certainly_negative(setting_.values(without_norms(literals.back().term())).front())) {
    optional_literals_.push_back(ball->literal);
  }
}

Step Planner::basic_step() const {
  Step step("spectral");
  step.set("frame", frame_index_).set("cells", cells_ - 1).set("balance", 1);
  if (equations_.empty()) return step;
  Rational scale;
  for (const auto& [term, factor] : terms_of(goal_.literals().back().term())) scale = max(scale, abs(factor));
  return step.set("equations", equations_).set("penalty", ldexp(round_to_bits(scale, 1), 20));
}

/// Sets the multipliers, which share the constant in proportion to the lengths of their vectors.
std::optional<Curved> Planner::absorb(Step& step) {
  const Frame& frame = setting_.frame;
  if (frame.parameter) {
    // On the sphere a constant is a multiple of |h|^2.
    const Ball sphere = *find_ball(goal_, frame.variable());
    const Expr constant = frame.at_anchor(lagrangian_of(goal_, step)),
               offset = frame.at_anchor(goal_.literals()[sphere.literal].term());
    const bool is_strict = goal_.literals().back().relation() == Relation::nonnegative;
    if (!constant.is(0) || is_strict) {
      const double left = setting_.values(constant).front().lower(), unit = setting_.values(offset).front().midpoint();
      add_weight(step, sphere.literal, short_rational((left - std::max(std::abs(left) * 1e-9, 1e-30)) / unit));
    }
  }
  const Slack slack(lagrangian_of(goal_, step), frame);
  const Interval constant = setting_.values(slack.constant()).front();
  if (certainly_negative(constant)) return std::nullopt;
  std::vector<double> lengths;
  double total_length = 0;
  for (const Expr vector : slack.bounded()) {
    lengths.push_back(constant.lower() > 0 ? std::max(bound_on(vector, setting_).upper(), 1e-100) : -hopeless);
    if (std::isfinite(lengths.back())) total_length += lengths.back();
  }
  std::vector<Rational> multipliers;
  for (const double length : lengths) {
    multipliers.push_back(
        std::isfinite(length) ? short_rational(constant.lower() * (1 - 1e-8) / (length * total_length)) : 0);
  }
  step.set("multipliers", multipliers);
  try {
    return slack.absorb(multipliers);
  } catch (const Rejected&) {
    return std::nullopt;
  }
}

std::optional<Step> Planner::forced_step() {
  Step step = basic_step();
  const std::optional<Curved> curved = absorb(step);
  if (!curved) return std::nullopt;
  if (is_all_ridges(*curved, setting_.frame)) return step;
  const auto coefficient = sector_coefficient(*curved);
  if (!coefficient || !has_ridge(curved->squares[0].field, setting_.frame)) return std::nullopt;
  const auto sector = widest_sector(*curved, *coefficient);
  return sector ? std::optional(step.set("sectors", *sector)) : std::nullopt;
}

std::optional<Step> Planner::search() {
  Step step = basic_step();
  if (complete(step) > 0) return step;
  for (const std::size_t literal : optional_literals_) {
    const auto margin = [&](double weight) {
      step = basic_step();
      add_weight(step, literal, short_rational(weight));
      return complete(step);
    };
    // Without a slope at the anchor, the best weight spends all the slack there.
    const auto at_anchor = [&](const Formula& of) {
      return setting_.values(without_norms(of.term())).front().midpoint();
    };
    const double all = -at_anchor(goal_.literals().back()) / at_anchor(goal_.literals()[literal]) * (1 - 1e-9);
    if (all > 0 && std::isfinite(all) && margin(all) > 0) return step;
    const int usual = all > 0 && std::isfinite(all) ? std::ilogb(all) : 14;
    if (maximise_margin(margin, std::min(-12, usual - 12), std::max(usual, -12)) > 0) return step;
  }
  return std::nullopt;
}

/// Fills in the rest of the step, and returns its margin.
double Planner::complete(Step& step) {
  const std::optional<Curved> curved = absorb(step);
  if (!curved) return hopeless;
  const auto& squares = curved->squares;
  const bool expands = std::none_of(squares.begin(), squares.end(),
                                    [&](const auto& square) { return has_ridge(square.field, setting_.frame); });
  const double expanded = expands ? with_balance(*curved, step) : hopeless;
  if (expanded > 0 || squares.empty()) return expanded;
  const bool has_tangent =
      std::any_of(squares.begin(), squares.end(), [](const auto& square) { return square.weight.sign() > 0; });
  const auto margin = [&](double scale) { return with_sectors(*curved, step, scale); };
  const double first = margin(1);
  return std::max(expanded, first > 0 || !has_tangent ? first : maximise_margin(margin, -2, 4));
}

double Planner::with_sectors(Curved curved, Step& step, double tangent_scale) {
  if (const auto coefficient = sector_coefficient(curved)) {
    const auto sector = widest_sector(curved, *coefficient);
    if (!sector) return hopeless;
    step.set("sectors", *sector);
    const Spectrum& spectrum = spectrum_of(curved.squares[0].field);
    const auto value_at = [&](double x) {
      return curved.identity.to_double() + x * (coefficient->to_double() + x * curved.squares[0].weight.to_double());
    };
    return std::min(value_at(spectrum.least), value_at(spectrum.greatest));
  }
  choose_sectors(curved, step, tangent_scale);
  return with_balance(curved, step);
}

/// Replaces every square.
void Planner::choose_sectors(Curved& curved, Step& step, double tangent_scale) {
  std::vector<Rational> sectors;
  while (!curved.squares.empty()) {
    const auto [least, greatest] = spectrum_of(curved.squares.back().field);
    const double room = 1e-8 * (std::abs(least) + std::abs(greatest));
    // The tangent touches at the eigenvalue nearest to 0, or a little way into the spectrum if that holds 0.
    const double nearest = least > 0 ? least : greatest < 0 ? greatest : (least + greatest) / 16;
    const bool is_tangent = curved.squares.back().weight.sign() > 0;
    sectors.push_back(short_rational(is_tangent ? tangent_scale * nearest : least - room));
    sectors.push_back(is_tangent ? sectors.back() : short_rational(greatest + room));
    curved.replace_last_square(sectors[sectors.size() - 2], sectors.back());
  }
  step.set("sectors", sectors);
}

/// A row's weight is what its range of quotients can lose per unit of t^2, but no one row may dominate the quartic
/// bound.
std::vector<double> Planner::quartic_shape(const Profiles& profiles, const Rows<Interval>& rows) {
  const Frame& frame = setting_.frame;
  const double radius = setting_.extent(frame.parameter.value_or(frame.moving).variable).length.upper();
  const std::vector<Interval> ranges = secant_ranges(profiles, rows, setting_, 8);
  std::vector<double> peaks;
  double total = 0;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    peaks.push_back(ranges[i].radius() * square(rows.lengths()[i].midpoint() / radius));
    total += peaks.back();
  }
  const double limit =
      total * std::max(1 / static_cast<double>(peaks.size()), 1 / square(static_cast<double>(rows.width())));
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    peaks[i] = peaks[i] > 0 ? std::min(peaks[i], limit) / pow(rows.lengths()[i].midpoint(), 4) : 0;
  }
  return peaks;
}

/// In proportion to the slopes, so that every row takes the same share of its cubic term.
std::vector<double> Planner::quartic_shape(const PairedRidge& ridge, const Rows<Interval>& rows) {
  const std::vector<Interval> slopes = PairedBounds<Interval>(ridge, rows, setting_).slopes();
  std::vector<double> shape;
  for (std::size_t i = 0; i < 2 * slopes.size(); ++i) shape.push_back(8 * slopes[i % slopes.size()].magnitude());
  return shape;
}

std::optional<Step> Planner::search_with_quartic() {
  Step step = basic_step();
  std::optional<Curved> curved = absorb(step);
  if (!curved) return std::nullopt;
  choose_sectors(*curved, step, 1.25);
  const auto sorted = bounds_.sort(curved->linear, curved->values);
  if (!sorted.quartic_matrix()) return std::nullopt;
  const Rows<Interval>& rows = bounds_.rows_of(sorted.quartic_matrix());
  std::vector<Rational> shape;
  std::vector<Interval> enclosed;
  for (const double weight : sorted.paired ? quartic_shape(*sorted.paired, rows)
                                           : quartic_shape(sorted.ridges.at(sorted.quartic_matrix()), rows)) {
    shape.push_back(round_to_bits(short_rational(weight), 8));
    enclosed.push_back(Interval::enclosing(shape.back()));
  }
  const Rational bound = short_rational(greatest_moment(rows, enclosed, {}));
  const auto margin = [&](double scale) {
    const Rational factor = round_to_bits(short_rational(scale), 6);
    std::vector<Rational> weights;
    for (const Rational& weight : shape) weights.push_back(factor * weight);
    step.set("fourth_powers", weights).set("quartic", factor * bound);
    return with_balance(*curved, step, {weights, factor * bound});
  };
  return maximise_margin(margin, -3, 3) > 0 ? std::optional(step) : std::nullopt;
}

/// A search over weights changes only the multiple of |h|^2, so the rest is kept.
LowerBounds<Interval> Planner::lower_bounds(Curved curved, const Quartic& quartic) {
  if (!quartic.weights.empty() || !curved.squares.empty()) return bounds_.below(curved, quartic);
  const Rational identity = std::exchange(curved.identity, 0);
  if (!last_ || last_->first.linear != curved.linear || last_->first.values != curved.values)
    last_.emplace(curved, bounds_.below(curved));
  LowerBounds<Interval> bounds = last_->second;
  bounds.base.add_identity(Interval::enclosing(identity));
  return bounds;
}

double Planner::with_balance(const Curved& curved, Step& step, const Quartic& quartic) {
  const LowerBounds<Interval> bounds = lower_bounds(curved, quartic);
  const auto margin = [&](double balance) {
    const Rational exact = short_rational(balance);
    step.set("balance", exact);
    return least_eigenvalue(bounds.at(Interval::enclosing(exact), Interval::enclosing(1 / exact)), !equations_.empty());
  };
  return bounds.coupling.dense.empty() ? margin(1) : maximise_margin(margin, -6, 0);
}

const Planner::Spectrum& Planner::spectrum_of(const Combination& field) {
  const Expr key = total(field, setting_.frame.variable());
  if (!spectra_.contains(key)) {
    Secant<Interval> secant = bounds_.secant(field);
    secant.upper.negate();
    spectra_.emplace(key, Spectrum{least_eigenvalue(secant.lower), -least_eigenvalue(secant.upper)});
  }
  return spectra_.at(key);
}

}  // namespace basin::spectral
