#include "language/meaning/scope.hpp"

#include <algorithm>

#include "expr/placing.hpp"

namespace basin {
namespace {

// Those that can belong to the parts of an assumption that are about the point alone.
Needs needs_about(const Needs& needs, Expr point) {
  Needs result;
  for (const Hazard& hazard : needs.hazards()) {
    const Formula possible = parts_about(hazard.possible, point);
    if (possible.is_true()) continue;
    result.add(
        {possible, possible == hazard.possible ? hazard.certain : Formula::truth(false), hazard.term, hazard.reason});
  }
  return result;
}

}  // namespace

void Scope::declare(Declaration declaration) {
  by_name_.emplace(declaration.name, declarations_.size());
  declarations_.push_back(std::move(declaration));
}

void Scope::add_variable(Region region) {
  has_restricting_ = has_restricting_ || region.may_be_empty;
  for (const Expr symbol : region.needs.mentions()) {
    if (const auto found = by_symbol_.find(symbol); found != by_symbol_.end())
      dependents_[found->second].push_back(regions_.size());
  }
  dependents_.emplace_back();
  by_symbol_.emplace(region.variable.symbol, regions_.size());
  regions_.push_back(std::move(region));
}

void Scope::assume(Formula formula, Needs needs) {
  assumptions_.push_back({std::move(formula), std::move(needs), regions_.size()});
}

const Declaration* Scope::find(std::string_view name, std::size_t visible) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() && found->second < visible ? &declarations_[found->second] : nullptr;
}

const Variable* Scope::find_variable(Expr symbol) const {
  const auto found = by_symbol_.find(symbol);
  return found == by_symbol_.end() ? nullptr : &regions_[found->second].variable;
}

std::vector<Variable> Scope::variables() const {
  std::vector<Variable> result;
  for (const Region& region : regions_) result.push_back(region.variable);
  return result;
}

Formula Scope::assumptions_before(std::size_t count) const {
  std::vector<Formula> parts;
  for (std::size_t i = 0; i < count; ++i) parts.push_back(assumptions_[i].formula);
  return Formula::all(std::move(parts));
}

// A region need only be defined where the assumptions above it hold, and those below that have a meaning everywhere.
Formula Scope::guard_of_region(std::size_t variable) const {
  std::vector<Formula> parts;
  for (const Assumption& assumption : assumptions_) {
    if (assumption.variables_before <= variable || !assumption.needs.has_hazards()) parts.push_back(assumption.formula);
  }
  return Formula::all(std::move(parts));
}

// Adds these variables, those that their regions mention, and so on. Returns those that are new.
std::vector<std::size_t> Scope::add_involved(std::vector<Expr> pending,
                                             std::unordered_set<std::size_t>& involved) const {
  std::vector<std::size_t> added;
  while (!pending.empty()) {
    const auto found = by_symbol_.find(pending.back());
    pending.pop_back();
    if (found == by_symbol_.end() || !involved.insert(found->second).second) continue;
    added.push_back(found->second);
    const std::vector<Expr> mentions = regions_[found->second].needs.mentions();
    pending.insert(pending.end(), mentions.begin(), mentions.end());
  }
  return added;
}

std::vector<std::size_t> Scope::relevant_variables(const Needs& needs) const {
  std::vector<Expr> mentioned = needs.mentions();
  for (const Assumption& assumption : assumptions_) {
    for (const Expr symbol : assumption.needs.mentions()) mentioned.push_back(symbol);
  }
  std::unordered_set<std::size_t> relevant, seen;
  std::vector<std::size_t> pending = add_involved(std::move(mentioned), relevant);
  // `var y in [0, x]` allows no point with x < 0, so it matters to a claim about x alone. So does a region that can be
  // empty and depends on x through others.
  while (has_restricting_ && !pending.empty()) {
    const std::size_t next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    pending.insert(pending.end(), dependents_[next].begin(), dependents_[next].end());
    if (!regions_[next].may_be_empty) continue;
    for (const std::size_t added : add_involved({regions_[next].variable.symbol}, relevant)) pending.push_back(added);
  }
  std::vector<std::size_t> ordered(relevant.begin(), relevant.end());
  std::sort(ordered.begin(), ordered.end());
  return ordered;
}

std::vector<Hazard> Scope::hazards_of_region(Expr point) const {
  std::vector<std::pair<Formula, Needs>> parts;  // in the order of the file
  auto assumption = assumptions_.begin();
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    const Region& region = regions_[i];
    if (mentions(point, region.variable.symbol)) parts.emplace_back(region.variable.constraint, region.needs);
    for (; assumption != assumptions_.end() && assumption->variables_before <= i + 1; ++assumption) {
      const Formula formula = parts_about(assumption->formula, point);
      if (!formula.is_true()) parts.emplace_back(formula, needs_about(assumption->needs, point));
    }
  }
  // What has a meaning everywhere guards all the rest.
  std::stable_partition(parts.begin(), parts.end(), [](const auto& part) { return !part.second.has_hazards(); });
  Needs all;
  Formula guard;
  for (const auto& [formula, needs] : parts) {
    all.include_where(guard, needs);
    guard = guard && formula;
  }
  return all.hazards();
}

std::vector<Hazard> Scope::hazards_when_moved(const Variable& variable) const {
  const auto mentions_it = [&](const Needs& needs) {
    const std::vector<Expr> mentions = needs.mentions();
    return std::find(mentions.begin(), mentions.end(), variable.symbol) != mentions.end();
  };
  if (std::none_of(regions_.begin(), regions_.end(), [&](const Region& other) { return mentions_it(other.needs); }))
    return {};
  Needs all;
  for (std::size_t i = 0; i < assumptions_.size(); ++i) {
    const Needs& needs = assumptions_[i].needs;
    if (needs.has_hazards() && mentions_it(needs))
      all.include_where(variable.constraint && assumptions_before(i), needs);
  }
  return all.hazards();
}

std::vector<Hazard> Scope::with_those_of_sets(const Needs& needs) const {
  Needs all;
  for (const Expr symbol : needs.mentions()) {
    const Variable* variable = find_variable(symbol);
    if (variable != nullptr && variable->region == Variable::Region::set)
      all.include(regions_[by_symbol_.at(symbol)].needs);
  }
  all.include(needs);
  return all.hazards();
}

Claim Scope::claim(Graph& graph, std::string name, const Condition& condition, const Needs& needs) const {
  Claim result;
  result.name = std::move(name);
  result.graph = &graph;
  result.assumptions = assumptions();
  result.conclusion = condition.formula;
  result.comparisons = condition.comparisons;
  result.correlation = condition.correlation;
  result.sharpness = condition.sharpness;

  Needs all;
  const std::vector<std::size_t> relevant = relevant_variables(needs);
  // Regions and assumptions are examined in the order of the file. A region with hazards is not known to have a meaning
  // before its turn is over: assuming it earlier would let two terms hide each other's poles.
  std::vector<Expr> doubtful;
  for (const std::size_t i : relevant) {
    result.variables.push_back(regions_[i].variable);
    if (regions_[i].needs.has_hazards()) doubtful.push_back(regions_[i].variable.symbol);
  }
  const auto examine_regions = [&](std::size_t end) {
    for (; !doubtful.empty() && by_symbol_.at(doubtful.front()) < end; doubtful.erase(doubtful.begin())) {
      const std::size_t i = by_symbol_.at(doubtful.front());
      all.include_where(guard_of_region(i), regions_[i].needs, doubtful);
    }
  };
  // A command may bring variables of its own.
  for (const Expr symbol : needs.mentions()) {
    if (!by_symbol_.contains(symbol)) result.variables.emplace_back().symbol = symbol;
  }
  for (std::size_t i = 0; i < assumptions_.size(); ++i) {
    examine_regions(assumptions_[i].variables_before);
    if (assumptions_[i].needs.has_hazards()) all.include_where(assumptions_before(i), assumptions_[i].needs, doubtful);
  }
  examine_regions(regions_.size());
  all.include_where(result.assumptions, needs);
  result.hazards = all.hazards();
  if (result.correlation || result.sharpness) result.unguarded_hazards = with_those_of_sets(needs);
  return result;
}

}  // namespace basin
