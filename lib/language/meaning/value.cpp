#include "language/meaning/value.hpp"

#include <fmt/core.h>

#include "expr/evaluate.hpp"
#include "language/limits.hpp"

namespace basin {
namespace {

template <class Kind>
const Kind& expect(const Operand& operand, const char* wanted) {
  if (!operand.is<Kind>()) operand.refuse(wanted);
  return std::get<Kind>(operand.value);
}

}  // namespace

std::string describe(const Value& value) {
  if (const Expr* array = std::get_if<Expr>(&value)) return array->shape().describe();
  if (std::holds_alternative<Condition>(value)) return "a condition";
  if (std::holds_alternative<Function>(value)) return "a function";
  if (std::holds_alternative<SetPointer>(value)) return "a set";
  if (std::holds_alternative<BoxEnd>(value)) return "infinite, which only a bound of a region may be";
  return std::holds_alternative<BallRegion>(value) ? "a region" : "text";
}

void Operand::refuse(const std::string& wanted) const {
  fail(span, fmt::format("expected {}, but {} is {}", wanted, span.quote(), describe(value)));
}

Expr Operand::array() const { return expect<Expr>(*this, "a number or an array"); }
const Condition& Operand::condition() const { return expect<Condition>(*this, "a condition"); }
const Function& Operand::function() const { return expect<Function>(*this, "the name of a function"); }
const SetPointer& Operand::set() const { return expect<SetPointer>(*this, "a set"); }
std::string_view Operand::text() const { return expect<Text>(*this, "a file name in quotes").characters; }

Expr Operand::scalar() const {
  if (!expect<Expr>(*this, "a number").shape().is_scalar()) refuse("a number");
  return array();
}

Expr Operand::constant() const {
  if (!array().is_constant())
    fail(span, fmt::format("expected a constant, but {} depends on a variable", span.quote()));
  return array();
}

Rational Operand::rational() const {
  if (scalar().op() == Op::constant) return scalar().value();
  const std::optional<Rational> exact = exact_value(constant());
  if (!exact) fail(span, fmt::format("{} is not known to be a rational number", span.quote()));
  return *exact;
}

std::int64_t Operand::integer() const {
  constexpr std::int64_t largest = std::int64_t{1} << 60;
  const Rational number = rational();
  if (!number.is_integer()) {
    fail(span, fmt::format("expected an integer, but {} is {}", span.quote(), to_decimal(number, 17)));
  }
  if (abs(number) > largest) fail(span, fmt::format("{} is too large", span.quote()));
  return *number.to_integer();
}

std::size_t Operand::extent() const {
  const std::int64_t length = integer();
  if (length < 1) fail(span, fmt::format("a size must be at least 1, but this is {}", length));
  if (static_cast<std::size_t>(length) > limits::array_entries) {
    fail(span, fmt::format("{} entries are too many: the limit is {}", length, limits::array_entries));
  }
  return static_cast<std::size_t>(length);
}

void Needs::add(Hazard hazard) {
  if (!hazard.possible.is_false()) add(std::make_shared<const Hazard>(std::move(hazard)));
}

void Needs::add(const std::shared_ptr<const Hazard>& hazard) {
  const auto [first, last] = by_hash_.equal_range(hazard->possible.hash());
  for (auto known = first; known != last; ++known) {
    if (known->second->possible != hazard->possible) continue;
    if (known->second->certain == hazard->certain || known->second->certain == hazard->possible) return;
  }
  by_hash_.emplace(hazard->possible.hash(), hazard.get());
  hazards_.push_back(hazard);
}

void Needs::mention(Expr variable) {
  if (mentioned_.insert(variable).second) mentions_.push_back(variable);
}

void Needs::include(const Needs& other) {
  const bool is_empty = other.hazards_.empty() && other.mentions_.empty() && other.links_.empty();
  if (is_empty || !included_.insert(&other).second) return;
  links_.push_back({&other, hazards_.size(), mentions_.size()});
  includes_hazards_ = includes_hazards_ || other.has_hazards();
}

// Depth first, so that the order is that of the text. A chain may be too long for recursion.
Needs Needs::flattened() const {
  struct Visit {
    const Needs* needs = nullptr;
    std::size_t link = 0, hazard = 0, mention = 0;
  };
  Needs result;
  std::unordered_set<const Needs*> seen;
  for (std::vector<Visit> open{{this}}; !open.empty();) {
    Visit& visit = open.back();
    const Needs& own = *visit.needs;
    const Link next = visit.link < own.links_.size() ? own.links_[visit.link++]
                                                     : Link{nullptr, own.hazards_.size(), own.mentions_.size()};
    while (visit.hazard < next.hazards) result.add(own.hazards_[visit.hazard++]);
    while (visit.mention < next.mentions) result.mention(own.mentions_[visit.mention++]);
    if (next.needs == nullptr) {
      open.pop_back();
    } else if (seen.insert(next.needs).second) {
      open.push_back({next.needs});
    }
  }
  return result;
}

void Needs::include_where(const Formula& guard, const Needs& inner, const std::vector<Expr>& unconstrained) {
  if (!inner.links_.empty()) return include_where(guard, inner.flattened(), unconstrained);
  for (const auto& hazard : inner.hazards_) {
    add(Hazard{guard && hazard->possible, guard && hazard->certain, hazard->term, hazard->reason, unconstrained});
  }
  for (const Expr variable : inner.mentions_) mention(variable);
}

std::vector<Hazard> Needs::hazards() const {
  if (!links_.empty()) return flattened().hazards();
  std::vector<Hazard> result;
  result.reserve(hazards_.size());
  for (const auto& hazard : hazards_) result.push_back(*hazard);
  return result;
}

}  // namespace basin
