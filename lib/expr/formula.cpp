#include "expr/formula.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/map_leaves.hpp"
#include "expr/print.hpp"

namespace basin {

struct Formula::Contents {
  Kind kind = Kind::all;
  Relation relation = Relation::zero;
  Expr term{};
  std::vector<Formula> parts{};
  std::shared_ptr<const Predicate> predicate{};
  std::uint64_t hash = 0;
  /// Each is made once from the other, so shared parts stay shared. Only one direction owns.
  mutable std::shared_ptr<const Contents> negation{};
  mutable std::weak_ptr<const Contents> negated_from{};
};

namespace {

using Kind = Formula::Kind;

struct FormulaHash {
  std::size_t operator()(const Formula& formula) const { return formula.hash(); }
};
using FormulaSet = std::unordered_set<Formula, FormulaHash>;

/// The distinct comparisons and predicates, in order of appearance.
void collect_leaves(const Formula& formula, FormulaSet& seen, std::vector<Formula>& leaves) {
  if (!seen.insert(formula).second) return;
  if (formula.is_comparison() || formula.is_predicate()) leaves.push_back(formula);
  for (const Formula& part : formula.parts()) collect_leaves(part, seen, leaves);
}

std::vector<Formula> leaves_of(const Formula& formula) {
  FormulaSet seen;
  std::vector<Formula> leaves;
  collect_leaves(formula, seen, leaves);
  return leaves;
}

Formula map_leaves(const Formula& formula, const std::function<Formula(const Formula&)>& change,
                   std::unordered_map<Formula, Formula, FormulaHash>& done) {
  if (const auto known = done.find(formula); known != done.end()) return known->second;
  if (formula.is_comparison() || formula.is_predicate()) return done[formula] = change(formula);
  const bool is_all = formula.kind() == Formula::Kind::all;
  std::vector<Formula> parts;
  for (const Formula& part : formula.parts()) {
    parts.push_back(map_leaves(part, change, done));
    if (is_all ? parts.back().is_false() : parts.back().is_true()) break;
  }
  return done[formula] = is_all ? Formula::all(std::move(parts)) : Formula::any(std::move(parts));
}

Formula with_images(const Formula& leaf, const Substitution& images) {
  if (leaf.kind() == Kind::every_entry) return Formula::every_entry(images.at(leaf.term()), leaf.relation());
  if (leaf.kind() == Kind::some_entry) return Formula::some_entry(images.at(leaf.term()), leaf.relation());
  std::vector<Expr> operands = leaf.predicate().operands();
  for (Expr& operand : operands) operand = images.at(operand);
  const Formula holds = Formula::holds(leaf.predicate().with_operands(operands));
  return leaf.kind() == Kind::holds ? holds : !holds;
}

/// A simpler term in the same relation to zero, wherever the term is defined.
Expr simpler_term(Expr term, Relation relation) {
  const bool is_order = relation == Relation::positive || relation == Relation::nonnegative;
  if (!is_order && (term.op() == Op::power || term.op() == Op::abs || term.op() == Op::sqrt)) return term.operand();
  if (!is_order && term.op() == Op::multiply && term.operand(0).op() == Op::constant) return term.operand(1);
  // Both sides of `norm(h) <= r` are nonnegative, so it is `sqnorm(h) <= r^2`, which the rules know as a ball.
  if ((term.op() != Op::add && term.op() != Op::subtract) || term.operand(1).op() != Op::sqrt) return term;
  const Expr bound = term.op() == Op::add ? -term.operand(0) : term.operand(0);
  if (bound.op() != Op::constant || bound.value().sign() <= 0) return term;
  const Expr room = square(bound) - term.operand(1).operand();
  return term.op() == Op::add ? -room : room;
}

}  // namespace

Formula::Formula() : Formula(Contents{}) {}

Formula::Formula(Contents contents) {
  std::uint64_t hash = combine_hash(static_cast<int>(contents.kind), static_cast<int>(contents.relation));
  if (contents.term) hash = combine_hash(hash, contents.term.hash());
  for (const Formula& part : contents.parts) hash = combine_hash(hash, part.hash());
  if (contents.predicate) {
    for (const Expr operand : contents.predicate->operands()) hash = combine_hash(hash, operand.hash());
  }
  contents.hash = hash;
  contents_ = std::make_shared<const Contents>(std::move(contents));
}

Formula Formula::truth(bool value) { return Formula(Contents{.kind = value ? Kind::all : Kind::any}); }
Formula Formula::all(std::vector<Formula> parts) { return join(Kind::all, std::move(parts)); }
Formula Formula::any(std::vector<Formula> parts) { return join(Kind::any, std::move(parts)); }
Formula Formula::every_entry(Expr term, Relation relation) { return compare(Kind::every_entry, term, relation); }
Formula Formula::some_entry(Expr term, Relation relation) { return compare(Kind::some_entry, term, relation); }

Formula Formula::holds(std::shared_ptr<const Predicate> predicate) {
  return Formula(Contents{.kind = Kind::holds, .predicate = std::move(predicate)});
}

Formula Formula::join(Kind kind, std::vector<Formula> parts) {
  std::vector<Formula> flat;
  FormulaSet seen;
  for (const Formula& part : parts) {
    if (kind == Kind::all ? part.is_false() : part.is_true()) return part;
    for (const Formula& inner : part.kind() == kind ? part.parts() : std::span(&part, 1)) {
      if (seen.insert(inner).second) flat.push_back(inner);
    }
  }
  return flat.size() == 1 ? flat.front() : Formula(Contents{.kind = kind, .parts = std::move(flat)});
}

Formula Formula::compare(Kind kind, Expr term, Relation relation) {
  if (term.size() == 0) return truth(kind == Kind::every_entry);
  if (term.op() == Op::constant) return truth(satisfies(term.value().sign(), relation));
  if (const Expr simpler = simpler_term(term, relation); simpler != term) return compare(kind, simpler, relation);
  if (term.size() == 1)
    return Formula(Contents{.kind = Kind::every_entry, .relation = relation, .term = entry(term, 0)});
  return Formula(Contents{.kind = kind, .relation = relation, .term = term});
}

Kind Formula::kind() const { return contents_->kind; }
std::span<const Formula> Formula::parts() const { return contents_->parts; }
Expr Formula::term() const { return contents_->term; }
Relation Formula::relation() const { return contents_->relation; }
const Predicate& Formula::predicate() const { return *contents_->predicate; }
std::uint64_t Formula::hash() const { return contents_->hash; }

bool Formula::operator==(const Formula& other) const {
  const Contents &a = *contents_, &b = *other.contents_;
  if (&a == &b) return true;
  if (a.hash != b.hash || a.kind != b.kind || a.relation != b.relation || a.term != b.term) return false;
  if (!a.predicate) return a.parts == b.parts;
  return a.predicate->kind() == b.predicate->kind() && a.predicate->operands() == b.predicate->operands();
}

Formula Formula::operator!() const {
  Formula result = *this;
  if ((result.contents_ = contents_->negation ? contents_->negation : contents_->negated_from.lock())) return result;
  if (is_predicate()) {
    result =
        Formula(Contents{.kind = kind() == Kind::holds ? Kind::fails : Kind::holds, .predicate = contents_->predicate});
  } else if (is_comparison()) {
    constexpr Relation opposites[] = {Relation::nonnegative, Relation::positive, Relation::nonzero, Relation::zero};
    const bool is_order = relation() == Relation::positive || relation() == Relation::nonnegative;
    result = compare(kind() == Kind::every_entry ? Kind::some_entry : Kind::every_entry, is_order ? -term() : term(),
                     opposites[static_cast<int>(relation())]);
  } else {
    std::vector<Formula> negations;
    for (const Formula& part : parts()) negations.push_back(!part);
    result = Formula(Contents{.kind = kind() == Kind::all ? Kind::any : Kind::all, .parts = std::move(negations)});
  }
  contents_->negation = result.contents_;
  result.contents_->negated_from = contents_;
  return result;
}

std::vector<Expr> Formula::expressions() const {
  std::vector<Expr> found;
  for (const Formula& leaf : leaves_of(*this)) {
    const std::vector<Expr> more = leaf.is_predicate() ? leaf.predicate().operands() : std::vector{leaf.term()};
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

std::vector<Expr> Formula::variables() const {
  std::vector<Expr> roots;
  for (const Formula& leaf : leaves_of(*this)) {
    if (leaf.is_comparison()) {
      roots.push_back(leaf.term());
      continue;
    }
    const std::vector<Expr> bound = leaf.predicate().bound_variables();
    for (const Expr variable : variables_of(leaf.predicate().operands())) {
      if (std::find(bound.begin(), bound.end(), variable) == bound.end()) roots.push_back(variable);
    }
  }
  return variables_of(roots);
}

Formula Formula::substitute(const Substitution& replacements) const {
  const std::vector<Expr> originals = expressions(), replaced = basin::substitute(originals, replacements);
  Substitution images;
  for (std::size_t i = 0; i < originals.size(); ++i) images.emplace(originals[i], replaced[i]);
  return map_leaves(*this, [&](const Formula& leaf) { return with_images(leaf, images); });
}

Formula map_leaves(const Formula& formula, const std::function<Formula(const Formula&)>& change) {
  std::unordered_map<Formula, Formula, FormulaHash> done;
  return map_leaves(formula, change, done);
}

std::string to_string(const Formula& formula) {
  if (formula.is_predicate()) return (formula.kind() == Kind::fails ? "not " : "") + formula.predicate().kind();
  if (formula.is_comparison()) {
    constexpr const char* symbols[] = {" > 0", " >= 0", " == 0", " != 0"};
    return (formula.kind() == Kind::some_entry ? "somewhere " : "") + to_string(formula.term()) +
           symbols[static_cast<int>(formula.relation())];
  }
  if (formula.parts().empty()) return formula.is_true() ? "true" : "false";
  std::string text;
  for (const Formula& part : formula.parts()) {
    if (text.size() > 1000) return text + " ...)";
    text += (text.empty() ? "(" : formula.kind() == Kind::all ? " and " : " or ") + to_string(part);
  }
  return text + ")";
}

}  // namespace basin
