#include "checks/common/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checks/common/text.hpp"
#include "kernel/goal.hpp"
#include "number/big_interval.hpp"

namespace basin {
namespace {

using Tree = nlohmann::ordered_json;
constexpr int max_json_depth = 100;

Tree to_tree(const Json& value) {
  switch (value.kind()) {
    case Json::Kind::null:
      return nullptr;
    case Json::Kind::boolean:
      return value.boolean();
    case Json::Kind::integer:
      return value.integer();
    case Json::Kind::real:
      return value.real();
    case Json::Kind::string:
      return value.text();
    case Json::Kind::list:
    case Json::Kind::object:
      break;
  }
  Tree tree = value.kind() == Json::Kind::list ? Tree::array() : Tree::object();
  for (std::size_t i = 0; i < value.items().size(); ++i)
    (tree.is_array() ? tree[i] : tree[value.keys()[i]]) = to_tree(value.items()[i]);
  return tree;
}

std::optional<Json> from_tree(const Tree& tree, int depth) {
  if (tree.is_discarded() || depth > max_json_depth) return std::nullopt;
  if (tree.is_null()) return Json();
  if (tree.is_boolean()) return Json(tree.get<bool>());
  if (tree.is_number_integer()) return Json(tree.get<std::int64_t>());
  if (tree.is_number()) return Json(tree.get<double>());
  if (tree.is_string()) return Json(tree.get<std::string>());
  Json value = tree.is_array() ? Json::list() : Json::object();
  for (auto part = tree.begin(); part != tree.end(); ++part) {
    std::optional<Json> item = from_tree(*part, depth + 1);
    if (!item) return std::nullopt;
    tree.is_array() ? value.push(std::move(*item)) : value.set(part.key(), std::move(*item));
  }
  return value;
}

Json pair_of(const std::pair<std::string, std::string>& ends) { return std::vector<Json>{ends.first, ends.second}; }

Json nest(std::span<const std::size_t> extents, std::vector<Json>::iterator& next) {
  if (extents.empty()) return std::move(*next++);
  Json rows = Json::list();
  for (std::size_t row = 0; row < extents.front(); ++row) rows.push(nest(extents.subspan(1), next));
  return rows;
}

}  // namespace

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json::Json(Kind kind, std::int64_t integer) : kind_(kind), integer_(integer) {}
Json::Json(double value) : kind_(Kind::real), real_(value) {}
Json::Json(std::string text) : kind_(Kind::string), text_(std::move(text)) {}
Json::Json(std::string_view text) : Json(std::string(text)) {}
Json::Json(const char* text) : Json(std::string(text)) {}
Json::Json(const Rational& exact) : Json(exact.to_string()) {}
Json::Json(std::vector<Json> items) : kind_(Kind::list), items_(std::move(items)) {}

Json Json::list() { return {Kind::list, 0}; }
Json Json::object() { return {Kind::object, 0}; }

Json Json::nested(const Shape& shape, std::vector<Json> entries) {
  if (entries.size() != shape.size()) throw std::logic_error("the entries do not fill the shape");
  auto next = entries.begin();
  return nest(shape.extents(), next);
}

Json Json::enclosure(const Range& range, int digits) { return pair_of(to_strings(range, digits)); }
Json Json::enclosure(const Interval& interval, int digits) { return pair_of(to_strings(interval, digits)); }
Json Json::enclosure(const BigInterval& interval, int digits) { return pair_of(to_strings(interval, digits)); }

std::optional<Json> Json::parse(std::string_view text) {
  return from_tree(Tree::parse(text.begin(), text.end(), nullptr, false), 0);
}

Json& Json::set(std::string_view key, Json value) {
  const auto position = static_cast<std::size_t>(std::find(keys_.begin(), keys_.end(), key) - keys_.begin());
  if (position == keys_.size()) {
    keys_.emplace_back(key);
    items_.emplace_back();
  }
  kind_ = Kind::object;
  items_[position] = std::move(value);
  return *this;
}

Json& Json::push(Json item) {
  kind_ = Kind::list;
  items_.push_back(std::move(item));
  return *this;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json absent;
  const auto found = std::find(keys_.begin(), keys_.end(), key);
  return found == keys_.end() ? absent : items_[static_cast<std::size_t>(found - keys_.begin())];
}

std::string Json::dump(int indent) const {
  return to_tree(*this).dump(indent, ' ', false, Tree::error_handler_t::replace);
}

}  // namespace basin
