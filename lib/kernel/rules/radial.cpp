#include "kernel/rules/radial.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/power_divider.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/algebra/terms.hpp"

namespace basin {
namespace {

constexpr std::size_t max_order = 16, max_moving = 32;

Formula conjunction(std::span<const Atom> atoms, const Substitution& replacements) {
  const std::vector<Expr> terms = substitute(terms_of(atoms), replacements);
  std::vector<Formula> parts;
  for (std::size_t i = 0; i < atoms.size(); ++i) parts.push_back(Formula::every_entry(terms[i], atoms[i].relation));
  return Formula::all(std::move(parts));
}

void read_centre(const Goal& goal, const Step& step, RadialForm& form) {
  for (const std::size_t which : step.indices("moving", goal.coordinates().size()))
    form.moving.push_back(goal.coordinates()[which]);
  const std::size_t size = form.moving.size();
  require(size > 0 && size <= max_moving, "too few or too many coordinates move");
  require(std::unordered_set<Expr>(form.moving.begin(), form.moving.end()).size() == size, "a coordinate moves twice");
  const std::vector<Expr> known = anchors_of(goal, step);
  const std::vector<std::size_t> rows = step.indices("rows", size), anchors = step.indices("anchors", known.size());
  const auto factors = step.numbers("factors", rows.size());
  require(anchors.size() == rows.size(), "each row needs an anchor");
  form.centre.assign(size, goal.graph().constant(0));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Expr anchor = known[anchors[k]];
    require(anchor.is_constant() ? enclose(anchor, 64).defined()
                                 : std::count(form.moving.begin(), form.moving.end(), anchor) == 0,
            "an anchor moves, or may be undefined");
    form.centre[rows[k]] = form.centre[rows[k]] + factors[k] * anchor;
  }
}

/// Solves the square system whose rows end with their right side, in constant terms.
std::vector<Expr> solve_constants(std::vector<std::vector<Expr>> rows) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto pivot = std::find_if(rows.begin() + static_cast<std::ptrdiff_t>(k), rows.end(), [&](const auto& row) {
      return row[k].is_constant() && certain_sign(row[k], 256).value_or(0) != 0;
    });
    require(pivot != rows.end(), "the active atoms are not independent at the centre");
    std::swap(*pivot, rows[k]);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Expr ratio = rows[i][k] / rows[k][k];
      for (std::size_t j = k; j <= rows.size() && i != k; ++j) rows[i][j] = rows[i][j] - ratio * rows[k][j];
    }
  }
  std::vector<Expr> solution;
  for (std::size_t k = 0; k < rows.size(); ++k) solution.push_back(rows[k].back() / rows[k][k]);
  return solution;
}

/// Holds wherever the atoms do, for any constant weights of the right sign: each active atom adds something
/// nonnegative.
Atom lagrangian(const Goal& goal, const Step& step, const RadialForm& form) {
  const auto atoms = goal.atoms();
  const std::vector<std::size_t> active = step.indices("active", atoms.size()),
                                 pivots = step.indices("pivots", form.moving.size());
  require(active.size() == pivots.size() && active.size() <= max_moving, "each active atom needs a pivot");
  require(atoms.back().relation != Relation::nonzero, "the last atom has no sign");
  std::vector<std::vector<Expr>> system;
  for (const std::size_t pivot : pivots) {
    std::vector<Expr> row;
    for (const std::size_t which : active) row.push_back(gradient(atoms[which].term, form.moving[pivot]));
    row.push_back(-gradient(atoms.back().term, form.moving[pivot]));
    system.push_back(substitute(row, form.at_centre()));
  }
  const std::vector<Expr> weights = solve_constants(std::move(system));
  Atom sum{atoms.back().term, atoms.back().relation == Relation::positive ? Relation::positive : Relation::nonnegative};
  for (std::size_t k = 0; k < active.size(); ++k) {
    const Atom& atom = atoms[active[k]];
    const auto sign = weights[k].is_constant() ? certain_sign(weights[k], 256) : std::nullopt;
    require(sign && (atom.relation == Relation::zero || (atom.relation != Relation::nonzero && *sign >= 0)),
            "a multiplier has the wrong sign");
    sum.term = sum.term + weights[k] * atom.term;
  }
  return sum;
}

}  // namespace

bool is_radial_distance(Expr variable) {
  return variable.op() == Op::variable && variable.name().starts_with("distance#");
}
bool is_radial_unknown(Expr variable) {
  return variable.op() == Op::variable && variable.name().starts_with("between#");
}

std::vector<Expr> anchors_of(const Goal& goal, const Step& step) {
  std::vector<Expr> anchors{goal.graph().constant(1), goal.graph().pi()};
  for (const Rational& radicand : step.numbers("radicands")) anchors.push_back(sqrt(goal.graph().constant(radicand)));
  for (const Expr node : postorder(terms_of(goal.atoms()))) {
    if (node.is_constant() && node.is_term() && node.op() != Op::constant) anchors.push_back(node);
  }
  anchors.insert(anchors.end(), goal.coordinates().begin(), goal.coordinates().end());
  return anchors;
}

Substitution RadialForm::at_centre() const {
  Substitution replacements;
  for (std::size_t i = 0; i < moving.size(); ++i) replacements[moving[i]] = centre[i];
  return replacements;
}

RadialForm radial_form(const Goal& goal, const Step& step) {
  RadialForm form;
  read_centre(goal, step, form);
  form.r = goal.fresh_variable("distance");
  form.direction = entries(goal.fresh_variable("direction", {form.moving.size()}));
  Substitution along;
  for (std::size_t i = 0; i < form.moving.size(); ++i)
    along[form.moving[i]] = form.centre[i] + form.r * form.direction[i];

  const int order = static_cast<int>(step.index("order", max_order + 1));
  require(order > 0, "the order must be positive");
  std::vector<Atom> atoms(goal.atoms().begin(), goal.atoms().end());
  if (!step.numbers("active").empty()) atoms.push_back(lagrangian(goal, step, form));
  const std::vector<Expr> terms = substitute(terms_of(atoms), along);
  // Scalars rather than entries of one array, so that a subgoal has no coordinates that it does not use.
  const std::string stem = "between#" + form.r.name() + ".";
  int count = 0;
  PowerDivider divider(form.r, order, [&] { return goal.graph().variable(stem + std::to_string(count++)); });
  for (auto& [variable, box] : enclose_variables(goal, Arithmetic<BigInterval>{64}))
    divider.confine(variable, std::move(box));
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto [power, quotient] = divider.factor(terms[i]);
    // An atom that gives up nothing stays exact, free of Taylor remainders.
    form.atoms.push_back({power == 0 ? terms[i] : quotient, atoms[i].relation});
    form.orders.push_back(power);
  }
  const Expr lead = form.orders.back() == order ? divider.start(form.atoms.back().term) : Expr();
  form.reached_limit = lead && lead.is(0);
  form.unknowns = divider.unknowns();
  for (const Expr variable : goal.variables()) require(!variable.name().starts_with(stem), "a new name is taken");
  return form;
}

// A solution is the centre, or lies farther from it than the radius in the maximum norm, or is centre + r u with r its
// distance in that norm, so that some entry of u is 1 or -1 and all lie between. There each atom is r^k times its
// quotient for some values of the unknowns, and r^k > 0 does not change its sign.
std::vector<Goal> radial_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  Graph& graph = goal.graph();
  const RadialForm form = radial_form(goal, step);
  const bool is_local = !step.numbers("radius").empty();
  Expr distance = graph.constant(0);
  std::vector<Atom> atoms{{form.r, Relation::positive}};
  if (is_local) atoms.push_back({step.number("radius") - form.r});
  for (std::size_t i = 0; i < form.moving.size(); ++i) {
    distance = max(distance, abs(form.moving[i] - form.centre[i]));
    atoms.insert(atoms.end(), {{1 + form.direction[i]}, {1 - form.direction[i]}});
  }
  const std::vector<Expr> used = coordinates_of(terms_of(form.atoms));
  for (const Expr unknown : form.unknowns) {
    if (std::find(used.begin(), used.end(), unknown) != used.end())
      atoms.insert(atoms.end(), {{unknown}, {1 - unknown}});
  }
  atoms.insert(atoms.end(), form.atoms.begin(), form.atoms.end());

  std::vector<Goal> subgoals{Goal(graph, conjunction(goal.atoms(), form.at_centre()))};
  for (const Expr side : form.direction) {
    for (const int sign : {1, -1}) subgoals.emplace_back(graph, conjunction(atoms, {{side, graph.constant(sign)}}));
  }
  if (is_local) subgoals.emplace_back(graph, is_positive(distance - step.number("radius")) && goal.formula());
  return subgoals;
}

}  // namespace basin
