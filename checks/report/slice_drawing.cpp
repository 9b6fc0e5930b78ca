// Samples a function on a slice, and turns the samples into layers.
#include <cmath>

#include "checks/report/slice.hpp"

namespace basin::report {
namespace {

using Kind = Layer::Kind;
using Row = Layer::Row;

constexpr double no_value = NAN, rounding_noise = 1e-11;

/// The least that the sides of a comparison are apart, or negative by how much it fails. NaN if it has no such number.
/// With `equation`, the formula is a region: its first equation goes there, and equations and predicates are passed
/// over.
double margin_of(const Formula& formula, Evaluator<double>& evaluator, double* equation = nullptr) {
  if (formula.is_predicate()) return equation != nullptr ? HUGE_VAL : no_value;
  const bool needs_all = formula.kind() == Formula::Kind::all || formula.kind() == Formula::Kind::every_entry;
  double margin = needs_all ? HUGE_VAL : -HUGE_VAL;
  // An alternative that has no value does not count, as on the right of `implies`.
  const auto meet = [&](double part) {
    margin = !needs_all ? std::fmax(margin, part) : std::isnan(part) ? part : std::min(margin, part);
  };
  if (!formula.is_comparison()) {
    for (const Formula& part : formula.parts()) meet(margin_of(part, evaluator, equation));
    return margin;
  }
  const Relation relation = formula.relation();
  for (const double value : evaluator(formula.term())) {
    if (relation == Relation::zero && equation != nullptr) {
      if (std::isnan(*equation)) *equation = value;
      return HUGE_VAL;
    }
    meet(relation == Relation::zero ? -std::abs(value) : relation == Relation::nonzero ? std::abs(value) : value);
  }
  return margin;
}

double position(const Axis& axis, std::size_t index, std::size_t count) {
  return axis.low + (axis.high - axis.low) * (static_cast<double>(index) + 0.5) / static_cast<double>(count);
}

/// Adds the segments on which a square grid of (x, y, value) crosses a level. Cells that lack a value are left out,
/// which gnuplot's own contours cannot do.
void add_contour(Layer& layer, const std::vector<Row>& grid, std::size_t side, double level) {
  for (std::size_t at = 0; at + side + 1 < grid.size(); ++at) {
    const std::array corners{grid[at], grid[at + 1], grid[at + side + 1], grid[at + side]};
    if ((at + 1) % side == 0 || !std::isfinite(corners[0][2] + corners[1][2] + corners[2][2] + corners[3][2])) continue;
    for (std::size_t edge = 0, crossings = 0; edge < 4; ++edge) {
      const Row &a = corners[edge], &b = corners[(edge + 1) % 4];
      if ((a[2] < level) == (b[2] < level)) continue;
      const double share = (level - a[2]) / (b[2] - a[2]);
      layer.rows.push_back({std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share)});
      if (++crossings % 2 == 0) layer.rows.push_back({no_value});
    }
  }
}

std::vector<double> sorted_values(const std::vector<Row>& grid) {
  std::vector<double> values;
  for (const Row& row : grid) {
    if (std::isfinite(row[2])) values.push_back(row[2]);
  }
  std::sort(values.begin(), values.end());
  return values;
}

/// The colours, and the contours: the zero of a margin, or levels that share out the area.
void add_heat(Figure& figure, const Layer& heat, std::size_t side, bool is_proved) {
  const std::vector<double> values = sorted_values(heat.rows);
  if (values.empty()) return;
  figure.layers.push_back(heat);
  // A pole must not use up the colours.
  figure.colour = {heat.label, values[values.size() / 200], values[values.size() - 1 - values.size() / 200]};
  Axis& colour = figure.colour;
  if (figure.palette == Figure::Palette::by_height) {
    constexpr double levels = 14;
    Layer contours{Kind::hairline, "contours", Ink::grey, {}, false};
    for (int level = 1; level < levels; ++level) {
      const double rank = std::pow(level / levels, 1.5) * static_cast<double>(values.size());
      add_contour(contours, heat.rows, side, values[static_cast<std::size_t>(rank)]);
    }
    figure.layers.push_back(contours);
    return;
  }
  const double largest = std::max(-colour.low, colour.high), reach = largest > 0 ? largest : 1;
  colour.low = values.front() < 0 ? -reach : 0;
  colour.high = values.back() >= 0 ? reach : 0;
  if (!is_proved) add_contour(figure.layers.emplace_back(Layer{Kind::line, "margin 0", Ink::red}), heat.rows, side, 0);
}

}  // namespace

Slice::Sample Slice::sample(const Location& point, bool with_value) {
  claim_->graph->deadline.check();
  for (const auto& [variable, values] : point) evaluator_.bind(variable, values);
  for (const auto& [variable, member] : members_) {
    std::vector<double> values = evaluator_(member);
    values.resize(variable.size());
    evaluator_.bind(variable, std::move(values));
  }
  Sample result{no_value, 0, no_value};
  result.inside = margin_of(region_, evaluator_, &result.equation) + rounding_noise;
  if (!with_value || !(result.inside >= 0)) return result;
  result.value = value_ ? evaluator_(value_).front() : margin_of(claim_->conclusion, evaluator_);
  if (is_proved_ && std::abs(result.value) < rounding_noise) result.value = std::max(result.value, 0.0);
  return result;
}

Figure Slice::draw(Expr value, const std::string& label, bool is_proved) {
  constexpr std::size_t operations = 2'000'000'000, node_overhead = 500;
  value_ = value;
  is_proved_ = is_proved;
  std::vector<Expr> terms = (value ? region_ : region_ && claim_->conclusion).expressions();
  if (value) terms.push_back(value);
  for (const auto& member : members_) terms.push_back(member.second);
  const std::size_t budget = operations / (1 + scalar_cost(terms) + node_overhead * postorder(terms).size());

  Figure figure{label, description_, axes_.front(), is_curve() ? Axis{label} : axes_.back()};
  figure.palette = value ? Figure::Palette::by_height : Figure::Palette::by_sign;
  if (is_curve()) {
    draw_curve(figure, label, budget);
  } else {
    draw_surface(figure, label, budget);
  }
  return figure;
}

void Slice::draw_curve(Figure& figure, const std::string& label, std::size_t budget) {
  const std::size_t count = std::clamp<std::size_t>(budget, 51, 801);
  Layer curve{Kind::line, label, Ink::blue};
  for (std::size_t i = 0; i < count; ++i) {
    const double x = position(figure.x, i, count);
    curve.rows.push_back({x, sample(location_at(x, 0)).value});
  }
  if (!value_)
    figure.layers.push_back({Kind::dashes, "zero", Ink::grey, {{figure.x.low, 0}, {figure.x.high, 0}}, false});
  figure.layers.push_back(curve);
}

/// Assumptions may leave only a corner of the ranges.
void Slice::zoom_to_region(Figure& figure) {
  constexpr std::size_t side = 41;
  std::vector<Row> inside;
  for (std::size_t at = 0; at < side * side; ++at) {
    const double x = position(figure.x, at % side, side), y = position(figure.y, at / side, side);
    if (sample(location_at(x, y), false).inside >= 0) inside.push_back({x, y});
  }
  if (inside.empty()) return;
  if (sample(anchor_, false).inside >= 0) inside.push_back(position_of(anchor_));
  for (const std::size_t i : {0, 1}) {
    Axis& axis = i == 0 ? figure.x : figure.y;
    const auto [low, high] =
        std::minmax_element(inside.begin(), inside.end(), [&](const Row& a, const Row& b) { return a[i] < b[i]; });
    const double padding = 1.5 * (axis.high - axis.low) / side;
    axis.low = std::max(axis.low, (*low)[i] - padding);
    axis.high = std::min(axis.high, (*high)[i] + padding);
  }
}

void Slice::draw_surface(Figure& figure, const std::string& label, std::size_t budget) {
  if (!value_) zoom_to_region(figure);
  const std::size_t side = std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(budget)), 15, 121) | 1U;
  Layer heat{Kind::heat, label};
  std::vector<Row> inside, equation;
  for (std::size_t at = 0; at < side * side; ++at) {
    const double x = position(figure.x, at % side, side), y = position(figure.y, at / side, side);
    const Sample found = sample(location_at(x, y));
    heat.rows.push_back({x, y, found.value});
    inside.push_back({x, y, found.inside});
    equation.push_back({x, y, found.equation});
  }
  figure.frame = is_spherical_ ? Figure::Frame::wide : Figure::Frame::square;
  add_heat(figure, heat, side, is_proved_);
  add_contour(figure.layers.emplace_back(Layer{Kind::line, "region", Ink::black}), inside, side, 0);
  if (sorted_values(equation).empty()) return;
  add_contour(figure.layers.emplace_back(Layer{Kind::line, "assumed equation", Ink::green}), equation, side, 0);
  figure.caption += " The colours ignore the equations among the assumptions; the first is drawn.";
}

}  // namespace basin::report
