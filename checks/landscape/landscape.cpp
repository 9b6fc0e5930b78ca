#include "checks/landscape/landscape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/common/session.hpp"
#include "checks/landscape/conclusions.hpp"
#include "checks/landscape/sieve.hpp"
#include "checks/prove/evidence.hpp"
#include "search/claim_search.hpp"

namespace basin {
namespace {

using namespace landscape;

constexpr int hazard_level = 5;
/// The rest of the time is for classifying what the sieve has found.
constexpr double sieve_share = 0.8;

/// The only variable that the function accepts.
std::vector<Expr> fitting_variable(const Document& document, const std::string& function) {
  std::vector<Expr> fitting;
  for (const Variable& variable : document.variables) {
    try {
      if (document.apply(function, {&variable.symbol, 1}).expr.shape().is_scalar()) fitting.push_back(variable.symbol);
    } catch (const InputError&) {
      continue;
    }
  }
  return fitting;
}

std::vector<Expr> arguments_for(const Document& document, const LandscapeOptions& options) {
  const std::optional<std::size_t> arity = document.arity(options.function);
  if (!arity) throw UsageError(fmt::format("{} has no `def {}`", document.file_name, options.function));
  std::vector<Expr> arguments;
  for (const std::string& name : options.over) {
    const Variable* variable = document.find_variable(name);
    if (variable == nullptr) throw UsageError(fmt::format("{} has no `var {}`", document.file_name, name));
    if (std::count(arguments.begin(), arguments.end(), variable->symbol) > 0)
      throw UsageError(fmt::format("{} is named twice", name));
    arguments.push_back(variable->symbol);
  }
  if (options.over.empty()) {
    for (const Variable& variable : document.variables) arguments.push_back(variable.symbol);
    if (*arity == 1 && arguments.size() > 1) arguments = fitting_variable(document, options.function);
  }
  if (arguments.size() == *arity && *arity > 0) return arguments;
  throw UsageError(fmt::format("{} needs {} variable{} with a region: declare {}, or choose with --over NAME",
                               options.function, *arity, *arity == 1 ? "" : "s", *arity == 1 ? "one" : "them"));
}

/// The regions and the assumptions of the arguments, which must not involve other variables.
Claim context_of(const Document& document, Expression value, const std::vector<Expr>& arguments) {
  const auto is_argument = [&](Expr variable) { return std::count(arguments.begin(), arguments.end(), variable) > 0; };
  value.mentions.insert(value.mentions.end(), arguments.begin(), arguments.end());
  Claim context = document.context(value);
  for (const Variable& variable : context.variables) {
    if (is_argument(variable.symbol)) continue;
    throw UsageError(fmt::format("the function or its region depends on the variable {}; make that a `let`",
                                 variable.symbol.name()));
  }
  return context;
}

/// Says why the function is not known to be defined on the region, or nothing if it is.
std::string doubt_about_domain(const Claim& context, const std::string& function) {
  if (context.hazards.empty()) return {};
  ClaimSearch search(context);
  const Decision& decision = search.finish(hazard_level);
  if (decision.verdict() == Verdict::undefined) {
    const Hazard& hazard = context.hazards.at(decision.hazard().value());
    std::string place =
        to_text(evidence_of(context, decision), fmt::format("{} has no value: {}", hazard.term, hazard.reason));
    place.pop_back();
    throw UsageError(fmt::format("{} is not defined on the whole region\n{}", function, place));
  }
  const Hazard* open = search.open_hazard();
  return open == nullptr ? "" : fmt::format("{} was not shown to have a value on the whole region", open->term);
}

void list_points(const Census& census, Landscape& result) {
  for (const Entry& entry : census.entries()) {
    if (!entry.is_outside) result.points.push_back(entry.place);
  }
  std::stable_sort(result.points.begin(), result.points.end(), [](const CriticalPlace& a, const CriticalPlace& b) {
    return static_cast<float>(a.value.midpoint()) < static_cast<float>(b.value.midpoint());
  });
  const auto unresolved = std::count_if(result.points.begin(), result.points.end(),
                                        [](const CriticalPlace& p) { return !p.exists || !p.isolated; });
  if (result.reason.empty() && unresolved > 0) {
    result.reason = fmt::format("{} place{} not shown to hold exactly one critical point of the region", unresolved,
                                unresolved == 1 ? " was" : "s were");
  }
  result.complete = result.reason.empty();
}

Sediment negated(Sediment sediment) {
  for (Box& place : sediment.places) {
    for (Interval& side : place) side = Interval::between(-side.upper(), -side.lower());
  }
  return sediment;
}

void take_census(const Session& session, const Terrain& terrain, Landscape& result) {
  const Deadline sieve_deadline = session.deadline().within(sieve_share * session.deadline().seconds_left());
  const auto on_round = [&](std::size_t boxes) {
    result.boxes += boxes;
    session.report([&] { return fmt::format("{} boxes examined, {} in this round", result.boxes, boxes); });
  };
  Census census(terrain);
  try {
    Sediment sediment;
    for (const Chart& chart : terrain.charts) {
      const bool is_mirror = terrain.is_mirrored && chart.faces.front().second < 0;
      sediment = is_mirror ? negated(std::move(sediment)) : sift(chart, sieve_deadline, on_round);
      if (sediment.unexplored > 0) {
        result.reason = sieve_deadline.expired()
                            ? "time ran out before the whole region was searched; raise --timeout or shrink the region"
                            : "too many boxes stay open; shrink the region, or fix a symmetry by an assumption";
      }
      census.add(chart, sediment.places);
    }
    if (result.reason.empty() && !terrain.charts.empty() && !census.has_room(terrain.inequalities)) {
      result.reason = "part of the region may have no interior; write each equation with ==, and outside any `or`";
    }
  } catch (const Interrupted&) {
    result.reason = session.why_stopped();
  }
  list_points(census, result);
  try {
    draw_conclusions(terrain, census, result);
  } catch (const Interrupted&) {
    result.about_minima = "the minima were not compared: " + session.why_stopped();
  }
}

}  // namespace

Landscape survey_landscape(const Source& source, const LandscapeOptions& options) {
  const Session session(options);
  Landscape result;
  result.function = options.function;
  try {
    const Document document = session.read(source);
    const std::vector<Expr> arguments = arguments_for(document, options);
    const Expression value = document.apply(options.function, arguments);
    if (!value.expr.shape().is_scalar()) {
      throw UsageError(
          fmt::format("{} must give a number, but gives {}", options.function, value.expr.shape().describe()));
    }
    const Claim context = context_of(document, value, arguments);
    for (const Expr argument : arguments) result.variables.push_back(argument.name());
    const Terrain terrain(context, arguments, value.expr);
    result.shape = arguments.front().shape().rank() > 1 && arguments.size() == 1 ? arguments.front().shape()
                                                                                 : terrain.function.parameter.shape();
    result.reason = doubt_about_domain(context, options.function);
    take_census(session, terrain, result);
  } catch (const Interrupted&) {
    result.reason = session.why_stopped();
  } catch (const TooLarge& error) {
    result.complete = false;
    result.reason = error.what();
  }
  result.seconds = session.seconds();
  return result;
}

}  // namespace basin
