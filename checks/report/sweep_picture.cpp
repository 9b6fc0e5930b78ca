// sweep: how often the claims hold, over the grid.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks/report/pictures.hpp"
#include "checks/sweep/sweep.hpp"

namespace basin::report {
namespace {

using Kind = Layer::Kind;

/// Where a value stands on its axis, which learns of it if it is new.
double place_on(Axis& axis, const std::pair<std::string, std::string>& parameter) {
  auto found = std::find(axis.names.begin(), axis.names.end(), parameter.second);
  if (found == axis.names.end()) found = axis.names.insert(found, parameter.second);
  axis.label = parameter.first;
  axis.low = -0.5;
  axis.high = static_cast<double>(axis.names.size()) - 0.5;
  return static_cast<double>(found - axis.names.begin());
}

double share_of(const SweepCell& cell, Verdict verdict) {
  const double total = std::accumulate(cell.counts.begin(), cell.counts.end(), 0.0);
  return total > 0 ? static_cast<double>(cell.counts[static_cast<std::size_t>(verdict)]) / total : NAN;
}

Figure curve_of(const SweepResult& result) {
  Figure figure{"How often the claims hold",
                "A bar holds, with 95% confidence, the chance that all claims of an instance are true.",
                {},
                {"share of instances", -0.05, 1.05}};
  Layer proved{Kind::bars, "proved", Ink::blue}, undecided{Kind::diamonds, "undecided", Ink::amber};
  for (const SweepCell& cell : result.cells) {
    const double x =
        place_on(figure.x, cell.parameters.empty() ? Overrides::value_type("", result.family) : cell.parameters[0]);
    proved.rows.push_back(
        {x, share_of(cell, Verdict::proved), cell.interval.first.to_double(), cell.interval.second.to_double()});
    if (const double share = share_of(cell, Verdict::undecided); share > 0) undecided.rows.push_back({x, share});
  }
  figure.layers = {{Kind::hairline, "proved, joined", Ink::blue, proved.rows, false}, proved, undecided};
  return figure;
}

}  // namespace

Figures figures_of(const SweepResult& result) {
  constexpr std::size_t max_figures = 24;
  if (result.cells.empty()) return {};
  const std::size_t count = result.cells.front().parameters.size();
  if (count < 2) return {curve_of(result)};
  // The last two parameters vary fastest, so the cells of one diagram follow each other.
  Figures figures;
  for (const SweepCell& cell : result.cells) {
    std::string title = "Phase diagram";
    for (std::size_t i = 0; i + 2 < count; ++i)
      title += ", " + cell.parameters[i].first + " = " + cell.parameters[i].second;
    if (figures.empty() || figures.back().title != title) {
      if (figures.size() == max_figures) {
        figures.push_back({"More diagrams", "Fix a parameter with --set to see them."});
        break;
      }
      figures.push_back(
          {title,
           "The share of instances whose claims are all proved. A diamond marks a cell with undecided ones.",
           {},
           {},
           {"share proved", 0, 1},
           Figure::Frame::square,
           Figure::Palette::by_share,
           {{Kind::tiles, "share proved"}, {Kind::diamonds, "some undecided", Ink::black}}});
    }
    Figure& figure = figures.back();
    const double x = place_on(figure.x, cell.parameters[count - 1]), y = place_on(figure.y, cell.parameters[count - 2]);
    if (const double share = share_of(cell, Verdict::proved); share >= 0)
      figure.layers[0].rows.push_back({x, y, share});
    if (share_of(cell, Verdict::undecided) > 0) figure.layers[1].rows.push_back({x + 0.3, y + 0.3});
  }
  return figures;
}

}  // namespace basin::report
