#include "kernel/rules/radial.hpp"

#include <unordered_set>

#include "expr/build.hpp"
#include "expr/series.hpp"

namespace basin {
namespace {

constexpr std::size_t max_order = 16, max_moving = 32;

std::vector<Expr> terms_of(std::span<const Atom> atoms) {
  std::vector<Expr> terms;
  for (const Atom& atom : atoms) terms.push_back(atom.term);
  return terms;
}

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
  const std::vector<Expr> constants = anchors_of(goal);
  const auto offsets = step.numbers("offsets", size), factors = step.numbers("factors", size);
  const std::vector<std::size_t> anchors = step.indices("anchors", constants.size());
  require(anchors.size() == size, "each moving coordinate needs an anchor");
  for (std::size_t i = 0; i < size; ++i) {
    form.centre.push_back(offsets[i] + factors[i] * constants[anchors[i]]);
    require(enclose(form.centre.back(), 64).defined(), "the centre may be undefined");
  }
}

}  // namespace

bool is_radial_distance(Expr variable) {
  return variable.op() == Op::variable && variable.name().starts_with("distance#");
}
bool is_radial_unknown(Expr variable) {
  return variable.op() == Op::variable && variable.name().starts_with("between#");
}

std::vector<Expr> anchors_of(const Goal& goal) {
  std::vector<Expr> anchors{goal.graph().constant(0), goal.graph().pi()};
  for (const Expr node : postorder(terms_of(goal.atoms()))) {
    if (node.is_constant() && node.is_term() && node.op() != Op::constant) anchors.push_back(node);
  }
  return anchors;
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
  const std::vector<Expr> terms = substitute(terms_of(goal.atoms()), along);
  // Scalars rather than entries of one array, so that a subgoal has no coordinates that it does not use.
  const std::string stem = "between#" + form.r.name() + ".";
  int count = 0;
  Series series(form.r, order, [&] { return goal.graph().variable(stem + std::to_string(count++)); });
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto [power, quotient] = series.factor(terms[i]);
    // An atom that gives up nothing stays exact, free of Taylor remainders.
    form.atoms.push_back({power == 0 ? terms[i] : quotient, goal.atoms()[i].relation});
    form.orders.push_back(power);
  }
  const Expr lead = form.orders.back() == order ? series.start(form.atoms.back().term) : Expr();
  form.reached_limit = lead && lead.is(0);
  form.unknowns = series.unknowns();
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
  Substitution at_centre;
  Expr distance = graph.constant(0);
  std::vector<Atom> atoms{{form.r, Relation::positive}};
  if (is_local) atoms.push_back({step.number("radius") - form.r});
  for (std::size_t i = 0; i < form.moving.size(); ++i) {
    at_centre[form.moving[i]] = form.centre[i];
    distance = max(distance, abs(form.moving[i] - form.centre[i]));
    atoms.insert(atoms.end(), {{1 + form.direction[i]}, {1 - form.direction[i]}});
  }
  const std::vector<Expr> used = coordinates_of(terms_of(form.atoms));
  for (const Expr unknown : form.unknowns) {
    if (std::find(used.begin(), used.end(), unknown) != used.end())
      atoms.insert(atoms.end(), {{unknown}, {1 - unknown}});
  }
  atoms.insert(atoms.end(), form.atoms.begin(), form.atoms.end());

  std::vector<Goal> subgoals{Goal(graph, conjunction(goal.atoms(), at_centre))};
  for (const Expr side : form.direction) {
    for (const int sign : {1, -1}) subgoals.emplace_back(graph, conjunction(atoms, {{side, graph.constant(sign)}}));
  }
  if (is_local) subgoals.emplace_back(graph, is_positive(distance - step.number("radius")) && goal.formula());
  return subgoals;
}

}  // namespace basin
