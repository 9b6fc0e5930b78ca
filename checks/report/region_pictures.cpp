// prove, bound and landscape: a function on the region, with the points that matter.
#include <fmt/core.h>

#include <deque>
#include <numbers>

#include "checks/bound/bound.hpp"
#include "checks/common/session.hpp"
#include "checks/landscape/landscape.hpp"
#include "checks/prove/prove.hpp"
#include "checks/report/pictures.hpp"
#include "checks/report/slice.hpp"
#include "expr/function_predicates.hpp"
#include "kernel/cover/model.hpp"
#include "search/claim_search.hpp"

namespace basin::report {
namespace {

using Kind = Layer::Kind;

bool has_region(const Claim& claim) {
  return std::any_of(claim.variables.begin(), claim.variables.end(),
                     [](const Variable& variable) { return variable.region != Variable::Region::set; });
}

Location location_of(const Claim& claim, const std::optional<Evidence>& evidence) {
  Location location;
  for (std::size_t i = 0; evidence && i < evidence->variables.size(); ++i) {
    for (const Variable& variable : claim.variables) {
      if (variable.symbol.name() != evidence->variables[i].name) continue;
      for (const Rational& value : evidence->variables[i].values)
        location[variable.symbol].push_back(value.to_double());
    }
  }
  return location;
}

/// A picture that cannot be made must not cost the answer.
Figure attempt(const std::string& title, const std::function<Figure()>& draw) {
  try {
    Figure figure = draw();
    figure.title = title;
    return figure;
  } catch (const Interrupted&) {
    return {title, "No picture: the time for drawing ran out."};
  } catch (const std::exception& error) {
    return {title, std::string("No picture: ") + error.what()};
  }
}

/// A box as the slice cuts it, clipped to the picture. `sides` has one entry for each axis.
Layer::Row rectangle(const Figure& figure, const std::vector<std::pair<double, double>>& sides) {
  const auto clip = [](double value, const Axis& axis) { return std::clamp(value, axis.low, axis.high); };
  return {clip(sides[0].first, figure.x), clip(sides[1].first, figure.y), clip(sides[0].second, figure.x),
          clip(sides[1].second, figure.y)};
}

// Only a cover of the claim's own goal is drawn: below another rule, a coordinate may mean something else. The kernel
// has closed every leaf, so a box that is not split further here is proved too.
void add_cells(Figure& figure, const Slice& slice, const Proof& proof) {
  constexpr std::size_t max_boxes = 3000;
  if (proof.cells() == nullptr || slice.coordinates().size() != 2) return;
  const std::span<const Expr> coordinates = proof.goal().coordinates();
  const CoverModel model(proof.goal(), proof.step());
  Layer layer{Kind::boxes, "proved boxes", Ink::green};
  std::deque<std::pair<std::uint32_t, std::vector<Interval>>> waiting{{0, {model.root().begin(), model.root().end()}}};
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto& [index, box] = waiting.front();
    const CoverTree::Cell& cell = proof.cells()->cells[index];
    if (cell.first_child == 0 || layer.rows.size() + waiting.size() >= max_boxes) {
      std::vector<std::pair<double, double>> sides;
      for (const Expr axis : slice.coordinates()) {
        const auto at =
            static_cast<std::size_t>(std::find(coordinates.begin(), coordinates.end(), axis) - coordinates.begin());
        sides.push_back(at < box.size() ? std::pair(box[at].lower(), box[at].upper()) : std::pair(-HUGE_VAL, HUGE_VAL));
      }
      layer.rows.push_back(rectangle(figure, sides));
      continue;
    }
    const Expr split = coordinates[cell.coordinate];
    const Interval side = box[cell.coordinate];
    const double point = split_point(side);
    const bool is_axis = split == slice.coordinates()[0] || split == slice.coordinates()[1];
    for (const bool is_upper : {false, true}) {
      if (!is_axis && is_upper != (slice.held_value(split).value_or(point) >= point)) continue;
      waiting.emplace_back(cell.first_child + (is_upper ? 1 : 0), box).second[cell.coordinate] =
          is_upper ? Interval::between(point, side.upper()) : Interval::between(side.lower(), point);
    }
  }
  figure.layers.push_back(layer);
  figure.caption += " Each box is proved to hold no counterexample; the smallest may be merged.";
}

void add_rest(Figure& figure, const Slice& slice, const Remainder& remainder) {
  std::vector<std::pair<double, double>> sides;
  for (const Axis& axis : {figure.x, figure.y}) {
    for (const auto& [name, range] : remainder.rest) {
      if (name == axis.label) sides.push_back(range);
    }
  }
  if (sides.size() != 2 || slice.is_curve()) return;
  const auto [left, bottom, right, top] = rectangle(figure, sides);
  figure.layers.push_back({Kind::dashes,
                           "left open by splitting",
                           Ink::amber,
                           {{left, bottom}, {right, bottom}, {right, top}, {left, top}, {left, bottom}}});
}

bool has_values(const Figure& figure) {
  return std::any_of(figure.layers.begin(), figure.layers.end(), [](const Layer& layer) {
    const auto is_drawn = [](const Layer::Row& row) { return std::isfinite(row[1]); };
    return layer.label == "margin" && std::any_of(layer.rows.begin(), layer.rows.end(), is_drawn);
  });
}

void append_entries(std::vector<double>& entries, const Json& nested, double unit) {
  if (const auto value = Rational::parse(nested.text())) entries.push_back(unit * value->to_double());
  for (const Json& item : nested.items()) append_entries(entries, item, unit);
}

/// A statement about a function has no margin, so the function itself is drawn, with the points that refute it.
Figure function_figure(const Claim& claim, const RegionProperty& property, const ClaimResult& result) {
  const Expr variable = claim.variables.front().symbol;
  std::vector<Location> points;
  if (result.evidence && !result.evidence->counterexamples.empty()) {
    const Json& found = result.evidence->counterexamples.front().json;
    for (const char* field : {"from", "between", "to"}) {
      std::vector<double> entries;
      append_entries(entries, found[field], found["unit"].text() == "pi" ? std::numbers::pi : 1);
      if (entries.size() == variable.size()) points.push_back({{variable, entries}});
    }
  }
  Slice slice(claim, points.empty() ? Location() : points[points.size() / 2]);
  Figure figure = slice.draw(property.function(variable), "the function");
  figure.caption.insert(0, "The function that the claim is about.");
  if (points.empty()) return figure;
  if (!slice.is_whole()) figure.caption += " The ends of the segment are projected onto it.";
  Layer marks{Kind::crosses, "counterexample", Ink::black};
  for (const Location& point : points) marks.rows.push_back(slice.position_of(point));
  figure.layers.push_back({Kind::dashes, "segment", Ink::red, {marks.rows.front(), marks.rows.back()}, false});
  figure.layers.push_back(marks);
  return figure;
}

Figure figure_of(const Claim& claim, const ClaimResult& result) {
  const auto* property = claim.conclusion.predicate_as<RegionProperty>();
  if (property != nullptr && claim.variables.size() == 1 && result.verdict != Verdict::undefined &&
      claim.variables.front().symbol.shape() == property->function.parameter.shape())
    return function_figure(claim, *property, result);
  const Location witness = location_of(claim, result.evidence);
  const bool is_proved = result.verdict == Verdict::proved;
  Slice slice(claim, witness);
  Figure figure = slice.draw({}, "margin", is_proved);
  if (has_values(figure)) {
    figure.caption.insert(0, "The margin is by how much the claim holds at a point; it fails where that is negative.");
  } else if (witness.empty()) {
    return {"", "No picture: the claim has no numerical margin at the points that were tried."};
  } else {
    figure.caption.insert(0, "The region. The claim has no numerical margin at the points that were tried.");
  }
  if (is_proved) add_cells(figure, slice, result.search->decision().proofs().back());
  if (result.verdict == Verdict::undecided) add_rest(figure, slice, result.remainder);
  if (!witness.empty()) {
    const char* label = result.verdict == Verdict::refuted ? "counterexample" : "a term has no value";
    figure.layers.push_back({Kind::crosses, label, Ink::black, {slice.position_of(witness)}});
  }
  return figure;
}

Figure landscape_figure(const Landscape& result, const Document& document) {
  std::vector<Expr> arguments;
  for (const std::string& name : result.variables) arguments.push_back(document.find_variable(name)->symbol);
  Expression value = document.apply(result.function, arguments);
  value.mentions.insert(value.mentions.end(), arguments.begin(), arguments.end());
  const Claim context = document.context(value);
  Slice slice(context, {});
  Figure figure = slice.draw(value.expr, result.function);
  figure.caption.insert(0, result.complete ? "Every critical point of the region is marked."
                                           : "The list of critical points is not complete.");
  if (!slice.is_whole())
    figure.caption += " The points are projected onto the slice, so they need not be critical there.";

  // In the order of CriticalPlace::Kind.
  std::array<Layer, 5> marks{{{Kind::dots, "minimum", Ink::blue},
                              {Kind::crosses, "saddle", Ink::red},
                              {Kind::triangles, "maximum", Ink::black},
                              {Kind::diamonds, "degenerate", Ink::amber},
                              {Kind::rings, "unresolved", Ink::grey}}};
  for (const CriticalPlace& place : result.points) {
    Location location;
    auto side = place.box.begin();
    for (const Expr argument : arguments) {
      for (std::size_t i = 0; i < argument.size(); ++i) location[argument].push_back(side++->midpoint());
    }
    marks[place.exists ? static_cast<std::size_t>(place.kind) : 4].rows.push_back(slice.position_of(location));
  }
  figure.layers.insert(figure.layers.end(), marks.begin(), marks.end());
  return figure;
}

}  // namespace

Figures figures_of(const ProveResult& result) {
  constexpr std::size_t max_figures = 12;
  if (!result.document) return {};
  const Options options = for_drawing(Options());
  const Session session(options);
  result.document->graph->deadline = session.deadline();
  std::vector<const ClaimResult*> shown;
  for (const ClaimResult& claim : result.claims) {
    if (claim.verdict != Verdict::vacuous && has_region(*result.document->find_claim(claim.name)))
      shown.push_back(&claim);
  }
  std::stable_partition(shown.begin(), shown.end(), [](const ClaimResult* c) { return c->verdict != Verdict::proved; });
  Figures figures;
  for (const ClaimResult* claim : std::span(shown).first(std::min(shown.size(), max_figures))) {
    figures.push_back(attempt(fmt::format("{}: {}", claim->name, name_of(claim->verdict)),
                              [&] { return figure_of(*result.document->find_claim(claim->name), *claim); }));
  }
  if (shown.size() > max_figures)
    figures.push_back(
        {fmt::format("{} more claims", shown.size() - max_figures), "Choose one with --claim to see it."});
  result.document->graph->deadline = {};
  return figures;
}

Figures figures_of(const Landscape& result, const Source& source, const Options& options) {
  if (result.variables.empty()) return {};
  const Options limited = for_drawing(options);
  const Session session(limited);
  return {attempt("The critical points of " + result.function,
                  [&] { return landscape_figure(result, session.read(source)); })};
}

Figures figures_of(const BoundResult& result, const Source& source, const Options& options) {
  if (result.expression.empty() || result.fault) return {};
  const Options limited = for_drawing(options);
  const Session session(limited);
  bool is_whole = true;
  const auto draw = [&](const Extremum& through) {
    const Document document = session.read(source);
    const Expression value = document.expression(result.expression);
    const Claim context = document.context(value);
    if (!has_region(context) || !value.expr.shape().is_scalar())
      return Figure{"", "No picture: it is not a number that varies over a region."};
    Slice slice(context, location_of(context, through.attained));
    Figure figure = slice.draw(value.expr, result.expression);
    is_whole = slice.is_whole();
    const auto mark = [&](const Extremum& extremum, Layer layer) {
      if (!extremum.attained || !(is_whole || &extremum == &through)) return;
      layer.rows = {slice.position_of(location_of(context, extremum.attained))};
      figure.layers.push_back(layer);
    };
    mark(result.min, {Kind::dots, "least value found", Ink::blue});
    mark(result.max, {Kind::triangles, "greatest value found", Ink::red});
    return figure;
  };
  Figures figures{attempt(result.expression + " on the region", [&] { return draw(result.min); })};
  if (!is_whole) figures.push_back(attempt(result.expression + " on the region", [&] { return draw(result.max); }));
  return figures;
}

}  // namespace basin::report
