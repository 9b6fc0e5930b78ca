#include "checks/run/method.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/prove/theorem.hpp"
#include "checks/run/projection.hpp"
#include "checks/run/selection.hpp"
#include "clarke/predicates.hpp"
#include "expr/build.hpp"
#include "expr/map_leaves.hpp"
#include "expr/placing.hpp"
#include "search/solver.hpp"

namespace basin {
namespace {

constexpr int goldstein_level = 3;

/// A hazard of a Goldstein set has a variable of its own, which ranges over the ball.
bool is_place_in_ball(Expr symbol) { return symbol.name().ends_with("#nearby"); }

Expr slice(Expr array, std::size_t start, const Shape& shape) {
  std::vector<std::uint32_t> positions(shape.size());
  std::iota(positions.begin(), positions.end(), start);
  return gather(array, std::move(positions), shape);
}

Expr shaped(Expr value, const Shape& shape, const std::string& what) {
  if (value.shape() == shape || value.shape().is_scalar()) return broadcast_to(value, shape);
  throw UsageError(fmt::format("{} must be {}, but it is {}", what, shape.describe(), value.shape().describe()));
}

class Builder {
 public:
  Builder(const Document& document, const Claim& claim, const RunOptions& options)
      : document_(document), claim_(claim), options_(options), graph_(*claim.graph) {
    const Expr zero = graph_.constant(0);
    const Correlation given =
        claim.correlation
            ? *claim.correlation
            : Correlation{
                  claim.sharpness->direction, claim.sharpness->point, claim.sharpness->optimum, zero, zero, zero};
    point_ = given.point;
    direction_ = given.direction;
    if (!placing(point_, point_)) throw UsageError("a run needs the claim's point to be a variable, or a list of them");
    if (!given.optimum.is_constant()) throw UsageError("a run needs the claim's optimum to be a constant");
    method_.claim = &claim;
    method_.optimum = given.optimum;
    method_.alpha = given.alpha;
    method_.beta = given.beta;
    method_.eps = given.eps;
    method_.gamma = claim.correlation ? zero : claim.sharpness->gamma;
    method_.step = graph_.variable("step#");
  }

  Method along_claim() {
    lay_out_state(std::nullopt);
    if (!options_.from.empty()) method_.start = first_iterate();
    method_.description = "z - eta*d";
    method_.follows_claim = true;
    method_.direction = resolved(direction_);
    add_hazards(claim_.hazards);
    if (!claim_.assumptions.is_true()) add_hazards(claim_.unguarded_hazards);
    add_other_premises();
    read_eta();
    method_.next_state = method_.next_point = projected(method_.point - method_.eta * method_.direction);
    return finish();
  }

  Method by_update() {
    const Expr first = first_iterate();
    const Expr first_memory = options_.memory.empty() ? first : read_constant(document_, options_.memory, "--memory");
    const bool remembers = document_.arity(options_.update) > 1U;
    lay_out_state(remembers ? std::optional(first_memory.shape()) : std::nullopt);
    method_.description = fmt::format("{}(...), with d = (z - z+)/eta", options_.update);
    method_.start = remembers ? stack({first, first_memory}, method_.state.shape()) : first;
    const Expr next = projected(applied(options_.update, point_.shape(), "--update"));
    method_.next_state = next;
    if (remembers) {
      const Expr next_memory = options_.remember.empty()
                                   ? shaped(method_.point, memory_.shape(), "without --remember, the iterate")
                                   : applied(options_.remember, memory_.shape(), "--remember");
      method_.next_state = stack({next, next_memory}, method_.state.shape());
    }
    Method method = stepping_to(next);
    const Formula rests = is_zero(method.eta);
    method.hazards.push_back({rests, rests, "(z - z+)/eta", "eta is 0"});
    return method;
  }

  Method from_log() {
    lay_out_state(point_.shape());
    method_.description = "the log's, with d = (z - z+)/eta";
    method_.next_state = method_.state;
    return stepping_to(memory_);
  }

 private:
  Expr first_iterate() const {
    return shaped(read_constant(document_, options_.from, "--from"), point_.shape(), "--from");
  }

  void lay_out_state(const std::optional<Shape>& memory) {
    method_.state = graph_.variable("state#", memory ? Shape{point_.size() + memory->size()} : point_.shape());
    method_.point = memory ? slice(method_.state, 0, point_.shape()) : method_.state;
    if (memory) memory_ = slice(method_.state, point_.size(), *memory);
    values_ = *placing(point_, method_.point);
    for (const auto& [name, text] : options_.choices) {
      const Variable* variable = document_.find_variable(name);
      if (variable == nullptr || mentions(point_, variable->symbol) || variable->region == Variable::Region::set)
        throw UsageError(fmt::format("--choose needs a variable other than the point or a subgradient, not {}", name));
      const Expression choice = document_.expression(text, bindings(), "--choose");
      const Expr value = shaped(resolved(choice.expr), variable->symbol.shape(), name);
      values_[variable->symbol] = value;
      add_hazards(choice.hazards);
    }
    for (Expr* constant : {&method_.alpha, &method_.beta, &method_.eps, &method_.gamma})
      *constant = resolved(*constant);
  }

  /// The file's own names come first.
  Bindings bindings() const {
    Bindings names{{"t", method_.step}, {"iteration", method_.step}, {"direction", direction_}};
    std::erase_if(names, [&](const auto& name) {
      return document_.find_variable(name.first) != nullptr || document_.value_of(name.first);
    });
    return names;
  }

  /// Gives each of the file's variables among these a value.
  void choose(const std::vector<Expr>& symbols) {
    for (const Expr symbol : symbols) {
      const Variable* variable = document_.find_variable(symbol.name());
      if (variable == nullptr || values_.contains(symbol)) continue;
      const Membership* membership = variable->constraint.predicate_as<Membership>();
      if (membership == nullptr) {
        throw UsageError(
            fmt::format("the run depends on the variable {0}: give it a value with --choose {0}=EXPR", symbol.name()));
      }
      const Selection selection = select_member(membership->set);
      const Expr member = resolved(selection.member);
      values_.emplace(symbol, member);
      add_hazards(hazards_of_set(symbol));
      add_hazards(selection.doubts);
    }
  }

  /// The claim need not mention the variable, so this reads one of its kind that does.
  std::vector<Hazard> hazards_of_set(Expr symbol) const {
    const char* statement =
        claim_.correlation ? "correlated(member, member, member, 0, 0, 0)" : "sharp(member, member, member, 0)";
    const Claim about = document_.condition(statement, "set", {{"member", symbol}});
    return about.correlation || about.sharpness ? about.unguarded_hazards : about.hazards;
  }

  /// Those of the optimum and the constants. If their text has another meaning at the end of the file, as inside a
  /// `def`, the direction's cannot be told from them.
  std::vector<Hazard> hazards_of_constants() const {
    std::vector<std::pair<std::string, Expr>> terms;
    if (const std::optional<Correlation>& given = claim_.correlation) {
      const std::vector<std::string>& texts = given->sources;
      terms = {{texts[2], given->optimum}, {texts[3], given->alpha}, {texts[4], given->beta}, {texts[5], given->eps}};
    } else {
      terms = {{claim_.comparisons.at(0).right_text, claim_.comparisons.at(0).right}};
    }
    std::vector<Hazard> hazards;
    try {
      for (const auto& [text, term] : terms) {
        const Expression again = document_.expression(text);
        if ((again.expr.shape().is_scalar() ? broadcast_to(again.expr, term.shape()) : again.expr) != term)
          return claim_.unguarded_hazards;
        hazards.insert(hazards.end(), again.hazards.begin(), again.hazards.end());
      }
    } catch (const InputError&) {
      return claim_.unguarded_hazards;
    }
    return hazards;
  }

  /// A condition without terms has the hazards of the file's assumptions, of which the claim has those above it.
  Formula doubt_of_assumptions() const {
    if (claim_.hazards.empty()) return Formula::truth(false);
    std::vector<Formula> places;
    for (const Hazard& hazard : document_.condition("0 == 0").hazards) {
      const Formula place = parts_about(hazard.possible, point_);
      if (!place.is_true() && std::ranges::count(claim_.hazards, hazard.possible, &Hazard::possible) != 0)
        places.push_back(place);
    }
    return Formula::any(std::move(places));
  }

  Expr resolved(Expr expr) {
    choose(variables_of(expr));
    return substitute(expr, values_);
  }

  Formula resolved(const Formula& formula) {
    choose(formula.variables());
    return formula.substitute(values_);
  }

  /// A condition on a variable that has no value is replaced by false.
  Formula where_known(const Formula& formula) const {
    return map_leaves(formula.substitute(values_), [&](const Formula& leaf) {
      const std::vector<Expr> symbols = leaf.variables();
      const auto is_input = [&](Expr symbol) {
        return symbol == method_.state || symbol == method_.step || is_place_in_ball(symbol);
      };
      return std::all_of(symbols.begin(), symbols.end(), is_input) ? leaf : Formula::truth(false);
    });
  }

  /// A run evaluates at points, so it cannot search a ball at each step.
  void rule_out(const Hazard& hazard) const {
    if (Solver().decide(Goal(graph_, hazard.possible), goldstein_level).proof) return;
    throw UsageError(
        fmt::format("a run needs the function of a Goldstein set to be defined and locally Lipschitz everywhere, but "
                    "{} may not be: {}\n  use `clarke`, whose subgradient the run would follow anyway",
                    hazard.term, hazard.reason));
  }

  // Variables without a value play no part in the step, and neither do their terms.
  void add_hazards(const std::vector<Hazard>& hazards, const Formula& guard = {}) {
    for (Hazard hazard : hazards) {
      hazard.possible = guard && where_known(hazard.possible);
      hazard.certain = guard && where_known(hazard.certain);
      if (std::ranges::any_of(hazard.possible.variables(), is_place_in_ball)) {
        rule_out(hazard);
      } else if (!hazard.possible.is_false()) {
        method_.hazards.push_back(std::move(hazard));
      }
    }
  }

  void add_other_premises() {
    Formula premises = claim_.assumptions;
    for (const Variable& variable : claim_.variables) {
      const bool is_selected = variable.region == Variable::Region::set && !mentions(point_, variable.symbol);
      if (!is_selected && !mentions(point_, variable.symbol)) premises = premises && variable.constraint;
    }
    method_.other_premises = where_known(premises);
  }

  // Where the direction is 0 the step is 0, whatever its length. Polyak's has none there, so its divisors are moved.
  void read_eta() {
    const Expression eta = document_.expression(options_.eta, bindings(), "--eta");
    method_.eta = shaped(resolved(eta.expr), {}, "--eta");
    if (!method_.follows_claim || !mentions(method_.eta, method_.state)) return add_hazards(eta.hazards);
    const Expr length2 = sqnorm(method_.direction), rests = indicator_of_zero(length2);
    const auto spare = [&](Expr original, Expr rebuilt) {
      const bool divides = original.op() == Op::divide && rebuilt.op() == Op::divide && !mentions(length2, original);
      return divides ? rebuilt.operand(0) / (rebuilt.operand(1) + rests) : rebuilt;
    };
    method_.eta = (1 - rests) * rewrite({&method_.eta, 1}, spare).front();
    add_hazards(eta.hazards, is_positive(length2));
  }

  Expr applied(const std::string& name, const Shape& shape, const std::string& option) {
    const std::size_t arity = document_.arity(name).value_or(0);
    if (arity == 0 || arity > 3)
      throw UsageError(fmt::format("{} needs a `def {}` of (z), (z, memory) or (z, memory, t)", option, name));
    const std::vector<Expr> arguments{method_.point, memory_, method_.step};
    const Expression value = document_.apply(name, std::span(arguments).first(arity));
    const Expr result = shaped(resolved(value.expr), shape, "the value of " + name);
    add_hazards(value.hazards);
    return result;
  }

  Expr projected(Expr value) {
    const auto is_on_sphere = [&](const Variable& variable) {
      return variable.symbol == point_ && variable.region == Variable::Region::sphere;
    };
    const bool normalises = std::any_of(claim_.variables.begin(), claim_.variables.end(), is_on_sphere);
    method_.is_projected = options_.projection == RunOptions::Projection::always ||
                           (options_.projection == RunOptions::Projection::on_spheres && normalises);
    if (!method_.is_projected) return value;
    method_.description += normalises ? ", normalised" : ", projected";
    if (normalises) {
      const Formula vanishes = is_zero(sqnorm(value));
      method_.hazards.push_back({vanishes, vanishes, "the normalised step", "the step ends at 0"});
    }
    const Projected result = project(claim_, point_, value, method_.optimum);
    if (method_.follows_claim) method_.implies_one_step = result.approaches;
    return result.point;
  }

  Method stepping_to(Expr next) {
    read_eta();
    add_hazards(hazards_of_constants());
    method_.next_point = next;
    method_.direction = (method_.point - next) / method_.eta;
    return finish();
  }

  // With a, c for the squared lengths of z - zs and d, and s for the slack, the one-step bound's own slack is
  // 2*eta*s + eta*(2*beta - eta)*c for a correlated step, and 2*eta*s for a sharp one.
  Method finish() {
    method_.rate = 1 - 2 * method_.alpha * method_.eta;
    method_.allowance = 2 * method_.eta * method_.eps;
    method_.terms =
        method_.terms_of(method_.point - method_.optimum, method_.direction, method_.next_point - method_.optimum);
    method_.implies_one_step = method_.implies_one_step && is_nonnegative(method_.eta);
    if (claim_.correlation)
      method_.implies_one_step = method_.implies_one_step && is_nonnegative(2 * method_.beta - method_.eta);

    Claim part = claim_;
    part.assumptions = {};
    method_.inside = resolved(region_of(part, point_));
    part = claim_;
    part.variables.clear();
    method_.assumed = resolved(region_of(part, point_));
    method_.assumed_in_doubt = resolved(doubt_of_assumptions());
    return method_;
  }

  const Document& document_;
  const Claim& claim_;
  const RunOptions& options_;
  Graph& graph_;
  Expr point_, direction_, memory_;
  Substitution values_;
  Method method_;
};

}  // namespace

StepTerms Method::terms_of(Expr offset, Expr along, Expr next_offset) const {
  const Expr distance2 = sqnorm(offset), product = dot(along, offset), length2 = sqnorm(along);
  if (claim->correlation) {
    return {distance2, product - (alpha * distance2 + beta * length2 - eps),
            rate * distance2 + allowance - sqnorm(next_offset)};
  }
  const Expr gain = gamma * sqrt(distance2);
  return {distance2, product - gain, distance2 - 2 * eta * gain + square(eta) * length2 - sqnorm(next_offset)};
}

std::vector<Expr> Method::outputs() const {
  std::vector<Expr> all{next_state, direction, eta, rate, allowance, terms.distance2, terms.slack, terms.one_step};
  std::vector<Formula> formulas{inside, assumed, assumed_in_doubt, other_premises, implies_one_step};
  for (const Hazard& hazard : hazards) formulas.insert(formulas.end(), {hazard.possible, hazard.certain});
  for (const Formula& formula : formulas) {
    static_cast<void>(map_leaves(formula, [&](const Formula& leaf) {
      if (leaf.is_comparison() && std::count(all.begin(), all.end(), leaf.term()) == 0) all.push_back(leaf.term());
      return leaf;
    }));
  }
  return all;
}

Method method_of(const Document& document, const Claim& claim, const RunOptions& options) {
  Builder builder(document, claim, options);
  return options.update.empty() ? builder.along_claim() : builder.by_update();
}

Method logged_method(const Document& document, const Claim& claim, const RunOptions& options) {
  return Builder(document, claim, options).from_log();
}

}  // namespace basin
