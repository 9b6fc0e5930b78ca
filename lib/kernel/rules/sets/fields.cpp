#include "kernel/rules/sets/fields.hpp"

#include <algorithm>

namespace basin::set_rules {

Formula without(const Goal& goal, std::size_t literal) { return goal.replacing(literal, Formula()).formula(); }

bool binds_variable(const Membership& membership) {
  const std::vector<Expr> others = membership.set.free_variables();
  return membership.element.op() == Op::variable &&
         std::find(others.begin(), others.end(), membership.element) == others.end();
}

void set_lists(Step& step, const std::string& field, const Lists& lists) {
  std::vector<Rational> numbers, lengths;
  for (const std::vector<Rational>& list : lists) {
    numbers.insert(numbers.end(), list.begin(), list.end());
    lengths.emplace_back(list.size());
  }
  step.set(field, std::move(numbers)).set(field + "_lengths", std::move(lengths));
}

Lists lists_of(const Step& step, const std::string& field) {
  std::span<const Rational> rest = step.numbers(field);
  Lists lists;
  for (const std::size_t length : step.indices(field + "_lengths", rest.size() + 1)) {
    require(length <= rest.size(), "a list is cut short");
    lists.emplace_back(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(length));
    rest = rest.subspan(length);
  }
  return lists;
}

std::vector<Rational> flattened(std::span<const clarke::Vector> hints) {
  std::vector<Rational> numbers;
  for (const clarke::Vector& hint : hints) {
    for (const clarke::Real& entry : hint) numbers.push_back(entry.approximate());
  }
  return numbers;
}

std::vector<clarke::Vector> hints_of(std::span<const Rational> numbers, const ConvexSet& set) {
  const std::size_t size = set.shape().size();
  require(numbers.size() % size == 0, "a hint has the wrong size");
  std::vector<clarke::Vector> hints;
  for (std::size_t first = 0; first < numbers.size(); first += size) {
    hints.push_back(clarke::vector_of(numbers.subspan(first, size)));
  }
  return hints;
}

void set_weights(Step& step, std::span<const clarke::Weights> weights) {
  Lists members, values, inexact;
  for (const clarke::Weights& one : weights) {
    members.push_back(one.members);
    values.push_back(one.values);
    inexact.emplace_back(one.inexact.begin(), one.inexact.end());
  }
  set_lists(step, "members", members);
  set_lists(step, "weights", values);
  set_lists(step, "inexact", inexact);
}

std::vector<clarke::Weights> weights_of(const Step& step, std::size_t count) {
  const Lists members = lists_of(step, "members"), values = lists_of(step, "weights"),
              inexact = lists_of(step, "inexact");
  require(members.size() == count && values.size() == count && inexact.size() == count, "weights are missing");
  std::vector<clarke::Weights> weights;
  for (std::size_t k = 0; k < count; ++k) {
    weights.push_back({members[k], values[k], Step("list").set("all", inexact[k]).indices("all", values[k].size())});
  }
  return weights;
}

}  // namespace basin::set_rules
