#include "checks/clarke/subdifferential.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/common/session.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/nearest.hpp"
#include "clarke/polytope.hpp"
#include "clarke/predicates.hpp"
#include "clarke/subdifferential.hpp"
#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "language/domain.hpp"
#include "search/claim_search.hpp"

namespace basin {
namespace {

using clarke::Real;
using clarke::Vector;
using Rounding = SubdifferentialResult::Rounding;

std::vector<std::string> split_outside_brackets(const std::string& text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

Expr constant_in(const Document& document, const std::string& text, const std::string& option) {
  const Expression value = document.expression(text, {}, option);
  if (!value.expr.is_constant()) throw UsageError(fmt::format("{} needs constants, but has '{}'", option, text));
  for (const Hazard& hazard : value.hazards) {
    if (decide(hazard.possible) == false) continue;
    throw UsageError(fmt::format("{}: {} has no value: {}", option, hazard.term, hazard.reason));
  }
  return value.expr;
}

Expr concatenated(const std::vector<Expr>& parts) {
  std::size_t size = 0;
  for (const Expr part : parts) size += part.size();
  return stack(parts, {size});
}

// The variables of --at, as parts of one parameter.
struct Place {
  Expr parameter, point;
  Bindings bindings;
  std::vector<std::string> coordinates;
};

Place read_place(const Document& document, const std::string& text) {
  if (text.empty()) throw UsageError("give the point with --at, as in --at x=0,y=0");
  Place place;
  std::vector<Expr> values;
  for (const std::string& part : split_outside_brackets(text)) {
    const std::size_t equals = part.find('=');
    std::string name = part.substr(0, equals);
    std::erase(name, ' ');
    if (equals == std::string::npos || name.empty()) {
      throw UsageError(fmt::format("--at needs NAME=VALUE, as in x=0,y=[1,2], not '{}'", part));
    }
    const auto has_name = [&](const auto& binding) { return binding.first == name; };
    if (std::any_of(place.bindings.begin(), place.bindings.end(), has_name))
      throw UsageError("--at gives " + name + " twice");
    values.push_back(constant_in(document, part.substr(equals + 1), "--at"));
    place.bindings.emplace_back(name, Expr());
  }
  place.point = concatenated(values);
  place.parameter = document.graph->variable("at#", place.point.shape());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Shape& shape = values[k].shape();
    std::vector<std::uint32_t> positions(shape.size());
    std::iota(positions.begin(), positions.end(), place.coordinates.size());
    place.bindings[k].second = gather(place.parameter, std::move(positions), shape);
    for (std::size_t i = 0; i < shape.size(); ++i) {
      place.coordinates.push_back(place.bindings[k].first + (shape.is_scalar() ? "" : shape.subscript(i)));
    }
  }
  return place;
}

Vector read_candidate(const Document& document, const std::string& text, std::size_t size) {
  std::vector<Expr> parts;
  for (const std::string& part : split_outside_brackets(text))
    parts.push_back(constant_in(document, part, "--candidate"));
  Vector candidate = clarke::vector_of(concatenated(parts));
  if (candidate.size() == size) return candidate;
  throw UsageError(fmt::format("--candidate has {} entries, but the point has {}", candidate.size(), size));
}

Range range_of(Graph& graph, const Real& x) {
  if (x.is_rational()) return {x.rational(), x.rational()};
  if (x.known_sign() == 0) return {0, 0};
  const BigInterval range = enclose(x.term(graph));
  return {range.exact_lower(), range.exact_upper()};
}

EnclosedVector enclosed(Graph& graph, const Vector& v, const Real& margin = 0) {
  EnclosedVector ranges;
  for (const Real& x : v) ranges.push_back({range_of(graph, x - margin).lower, range_of(graph, x + margin).upper});
  return ranges;
}

SetDescription summands_of(Graph& graph, const clarke::Body& body) {
  SetDescription description{std::nullopt, enclosed(graph, body.centre), {}, {}};
  for (const clarke::Ball& ball : body.balls) {
    description.balls.push_back({{}, ball.p});
    for (const Vector& generator : ball.generators)
      description.balls.back().generators.push_back(enclosed(graph, generator));
  }
  for (const std::vector<clarke::Body>& parts : body.hulls) {
    description.hulls.emplace_back();
    for (const clarke::Body& part : parts) description.hulls.back().push_back(summands_of(graph, part));
  }
  return description;
}

SetDescription describe(Graph& graph, const clarke::Body& body) {
  SetDescription description = summands_of(graph, body);
  if (auto corners = vertices(graph, body)) {
    std::sort(corners->begin(), corners->end(),
              [](const auto& a, const auto& b) { return to_doubles(a) < to_doubles(b); });
    description.vertices.emplace();
    for (const Vector& corner : *corners) description.vertices->push_back(enclosed(graph, corner));
  }
  return description;
}

// The nearest of the members found, adding more for as long as they come nearer.
Vector nearest_found(const clarke::SetBounds& bounds, const Vector& v, std::vector<Vector> hints) {
  constexpr int max_rounds = 40;
  Graph& graph = *bounds.graph;
  // Samples of a round set have a different root each, and exact steps among those take minutes.
  const auto find = [&] {
    const clarke::Body inner = bounds.inner(hints);
    const bool is_round = !bounds.is_exact() && !is_polytope(bounds.outer());
    return (is_round ? near_member(graph, inner, v) : nearest_member(graph, inner, v)).point;
  };
  Vector nearest = find();
  for (int round = 0; round < max_rounds && !bounds.is_exact(); ++round) {
    const Vector gap = clarke::vector_of(approximate(plus(v, nearest, -1)));
    const auto gain = [&] {
      return (support(graph, bounds.inner(hints), gap) - inner_product(nearest, gap)).to_double();
    };
    const double noise = 1e-14 * inner_product(gap, gap).to_double();
    for (Vector& hint : bounds.propose(gap)) hints.push_back(std::move(hint));
    if (gain() <= noise) {
      for (Vector& hint : bounds.support_bound(gap).hints) hints.push_back(std::move(hint));
    }
    if (gain() <= noise) break;
    nearest = find();
  }
  return nearest;
}

// If the support in the direction from a member g to v exceeds g's product by e, then the nearest member is within
// sqrt(e) of g, and no member is nearer to v than |v - g| - e / |v - g|.
Proximity proximity_of(const clarke::SetBounds& bounds, const Vector& v) {
  Graph& graph = *bounds.graph;
  const clarke::Placement placement = place(bounds, v);
  if (placement.weights) return {true, enclosed(graph, v), {0, 0}};
  const auto excess_at = [&](const Vector& member) {
    const Vector gap = plus(v, member, -1);
    return bounds.support_bound(gap).value - inner_product(member, gap);
  };
  Vector nearest = nearest_found(bounds, v, placement.hints);
  if (excess_at(nearest).known_sign() != 0) {
    const Vector simple = clarke::simplified(to_doubles(nearest), 1e-7);
    if (excess_at(simple).known_sign() == 0 && place(bounds, simple).weights) nearest = simple;
  }
  const Real excess = excess_at(nearest).known_sign() == 0 ? Real() : abs(excess_at(nearest));
  const Real distance = norm(graph, plus(v, nearest, -1));
  const Real least = distance.known_sign() > 0 ? max(distance - excess / distance, 0) : Real();
  const bool is_outside = placement.direction || least.known_sign() > 0;
  return {is_outside ? std::optional(false) : std::nullopt,
          enclosed(graph, nearest, power(graph, excess, Rational(1, 2))),
          {range_of(graph, least).lower, range_of(graph, distance).upper}};
}

// Between the inner and the outer set, the prover may still bound the gradients near the point.
void settle(const ConvexSet& set, const Vector& v, Proximity& proximity) {
  if (proximity.is_member) return;
  const Goal goal(set.graph(), is_member(array_of(set.graph(), v, set.shape()), set));
  if (Solver().decide(goal, 3).proof) proximity.is_member = false;
}

// A double is allowed the error of some cancellation among numbers near 1. A float must look like one.
Rounding rounding_of(const Vector& candidate, const Rational& distance) {
  Rational size;
  bool is_single = true;
  for (const Rational& x : approximate(candidate)) {
    size += abs(x);
    is_single = is_single && (x == round_to_bits(x, 24) || Rational::parse(to_decimal(x, 9)) == x ||
                              abs(x - round_to_bits(x, 24)) <= ldexp(abs(x), -50));
  }
  if (distance <= ldexp(max(size, 1), -48)) return Rounding::double_precision;
  return is_single && distance <= ldexp(size, -21) ? Rounding::single_precision : Rounding::none;
}

void check_hazards(const ScalarFunction& function, const Expression& body, Expr point, const std::string& text,
                   SubdifferentialResult& result) {
  Claim claim;
  claim.graph = &point.graph();
  claim.hazards = clarke::hazards_at(function, body.hazards, point, text);
  ClaimSearch search(claim, {});
  const Decision& decision = search.finish(4);
  result.verdict = decision.verdict();
  if (decision.verdict() == Verdict::undefined) {
    const Hazard& hazard = claim.hazards[decision.hazard().value()];
    result.reason = hazard.term + ": " + hazard.reason;
  } else if (decision.verdict() != Verdict::proved) {
    result.reason = "could not show that the function is locally Lipschitz at the point, nor that it is not";
  }
}

void compute(const Document& document, const std::string& text, const SubdifferentialOptions& options,
             SubdifferentialResult& result) {
  const Place place = read_place(document, options.at);
  result.coordinates = place.coordinates;
  const Expression body = document.expression(text, place.bindings, "EXPR");
  if (!body.expr.shape().is_scalar())
    throw UsageError("EXPR must give a number, but gives " + body.expr.shape().describe());
  for (const Expr variable : variables_of(body.expr)) {
    if (variable != place.parameter) throw UsageError("--at gives no value for the variable " + variable.name());
  }
  const Vector candidate =
      options.candidate.empty() ? Vector() : read_candidate(document, options.candidate, place.point.size());

  const ScalarFunction function{place.parameter, body.expr};
  check_hazards(function, body, place.point, text, result);
  if (result.verdict != Verdict::proved) return;
  const clarke::SetBounds bounds = clarke::subdifferential(function, place.point, clarke::many_pieces / 4);
  result.origin = proximity_of(bounds, Vector(place.point.size()));
  result.candidate_entries = enclosed(*bounds.graph, candidate);
  if (!candidate.empty()) result.candidate = proximity_of(bounds, candidate);
  const ConvexSet set = ConvexSet::clarke(function, place.point);
  settle(set, Vector(place.point.size()), result.origin);
  if (result.candidate) settle(set, candidate, *result.candidate);
  if (result.candidate && result.candidate->is_member != true) {
    result.rounding = rounding_of(candidate, result.candidate->distance.upper.value());
  }
  result.outer = describe(*document.graph, bounds.outer());
  if (!bounds.is_exact()) result.inner = describe(*document.graph, bounds.inner(bounds.axis_hints()));
}

}  // namespace

SubdifferentialResult subdifferential(const std::string& expression, const SubdifferentialOptions& options) {
  const Session session(options);
  SubdifferentialResult result;
  const auto give_up = [&](std::string reason) {
    result.verdict = Verdict::undecided;
    result.reason = std::move(reason);
  };
  try {
    compute(session.read(options.definitions.value_or(Source::from_text(""))), expression, options, result);
  } catch (const Interrupted&) {
    give_up(session.why_stopped());
  } catch (const TooLarge& limit) {
    give_up(limit.what());
  }
  result.seconds = session.seconds();
  return result;
}

}  // namespace basin
