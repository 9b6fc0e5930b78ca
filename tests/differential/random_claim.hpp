// Random regions and formulas as text, each with a meaning that is computed without the expression graph.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "number/big_interval.hpp"

namespace basin {

/// The values of x, y and the entries of z.
using Spot = std::vector<Rational>;

inline BigInterval exactly(const Rational& value) { return BigInterval::enclosing(value, 256); }

struct Formulated {
  std::string text;
  std::function<std::vector<BigInterval>(const Spot&)> at;  ///< one entry, or as many as z has
};

class RandomClaim {
 public:
  explicit RandomClaim(unsigned seed) : random_(seed), size_(2 + pick(2)), region_(pick(5)), algebraic_(pick(3) != 0) {}

  [[nodiscard]] bool is_algebraic() const { return algebraic_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  unsigned pick(unsigned count) { return random_() % count; }

  [[nodiscard]] std::string declarations() const {
    const std::string regions[] = {" in [-1, 1]", fmt::format(" in ball(zeros({}), 1)", size_), " in sphere()",
                                   " in [0, 1]", ""};
    return fmt::format("var x in [-1, 2]\nvar y in [0, {}]\nvar z[{}]{}\n", region_ == 4 ? "inf" : "1", size_,
                       regions[region_]);
  }

  [[nodiscard]] bool contains(const Spot& place) const {
    Rational length;
    for (std::size_t i = 2; i < place.size(); ++i) {
      length += square(place[i]);
      if (region_ != 4 && (place[i] > 1 || place[i] < (region_ == 3 ? 0 : -1))) return false;
    }
    return place[0] >= -1 && place[0] <= 2 && place[1] >= 0 && (region_ == 4 || place[1] <= 1) &&
           (region_ != 1 || length <= 1) && (region_ != 2 || length == 1);
  }

  /// Favours corners, zeros and the boundary, where minima tend to lie.
  Spot place() {
    const Rational values[] = {0,       0,      1,       -1,     1,      -1,     2,      {1, 2},
                               {-1, 2}, {3, 5}, {-4, 5}, {4, 5}, {1, 4}, {2, 3}, {-1, 3}};
    for (;;) {
      Spot candidate;
      for (std::size_t i = 0; i < size_ + 2; ++i) candidate.push_back(values[pick(std::size(values))]);
      if (contains(candidate)) return candidate;
    }
  }

  Formulated scalar(int depth) {
    if (depth <= 0) {
      const unsigned which = pick(size_ + 3);
      if (which == size_ + 2) return constant(1);
      return {which < 2 ? std::string(1, "xy"[which]) : fmt::format("z[{}]", which - 2),
              [which](const Spot& place) { return std::vector{exactly(place[which])}; }};
    }
    switch (pick(10)) {
      case 0:
        return total("sum({})", vector(depth - 1));
      case 1:
        return total("{}", combine("dot({}, {})", vector(depth - 1), vector(depth - 2), std::multiplies()));
      case 2:
        return squared_norm(vector(depth - 1));
      case 3:
        return map("sqrt({})", squared_norm(vector(depth - 1)),
                   [](const BigInterval& a) { return sqrt(a).with_defined(a.defined()); });
      default:
        return elementwise(depth, [this](int below) { return scalar(below); });
    }
  }

 private:
  using Big = const BigInterval&;

  Formulated constant(std::size_t count) {
    std::vector<BigInterval> values;
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
      const Rational value(static_cast<int>(pick(9)) - 4, 2);
      values.push_back(exactly(value));
      text += (i == 0 ? "" : ", ") + value.to_string();
    }
    return {count == 1 ? "(" + text + ")" : "[" + text + "]", [values](const Spot&) { return values; }};
  }

  Formulated vector(int depth) {
    if (depth <= 0 && pick(4) == 0) return constant(size_);
    if (depth <= 0) {
      return {"z", [](const Spot& place) {
                std::vector<BigInterval> values;
                for (std::size_t i = 2; i < place.size(); ++i) values.push_back(exactly(place[i]));
                return values;
              }};
    }
    if (pick(5) == 0) return combine("({} * {})", vector(depth - 1), scalar(depth - 2), std::multiplies());
    if (pick(4) != 0) return elementwise(depth, [this](int below) { return vector(below); });
    const Formulated v = vector(depth - 1);
    std::vector<Formulated> rows;
    std::string text;
    for (std::size_t i = 0; i < size_; ++i) {
      const Formulated row = constant(size_);
      text += (i == 0 ? "" : ", ") + row.text;
      rows.push_back(total("{}", combine("{}{}", row, v, std::multiplies())));
    }
    return {fmt::format("([{}] @ {})", text, v.text), [rows](const Spot& place) {
              std::vector<BigInterval> values;
              for (const Formulated& row : rows) values.push_back(row.at(place).front());
              return values;
            }};
  }

  Formulated elementwise(int depth, const std::function<Formulated(int)>& make) {
    const Formulated a = make(depth - 1), b = make(depth - 1 - static_cast<int>(pick(2)));
    const BigInterval one = exactly(1);
    // clang-format off
    switch (pick(algebraic_ ? 13 : 22)) {
      case 0: case 1: return combine("({} + {})", a, b, std::plus());
      case 2: case 3: return combine("({} - {})", a, b, std::minus());
      case 4: case 5: return combine("({} * {})", a, b, std::multiplies());
      case 6: return map("({}^2)", a, [](Big t) { return square(t); });
      case 7: return map("abs({})", a, [](Big t) { return abs(t); });
      case 8: return combine("max({}, {})", a, b, [](Big s, Big t) { return max(s, t); });
      case 9: return combine("min({}, {})", a, b, [](Big s, Big t) { return min(s, t); });
      case 10: return combine("({} / (1 + {}^2))", a, b, [one](Big s, Big t) { return s / (one + square(t)); });
      case 11: return map("({}^3)", a, [](Big t) { return pow(t, 3); });
      case 12: return pick(4) != 0 ? map("relu({})", a, [](Big t) { return max(t, BigInterval()); }) : combine("({} / {})", a, b, std::divides());
      case 13: return map("sin({})", a, [](Big t) { return sin(t); });
      case 14: return map("cos({})", a, [](Big t) { return cos(t); });
      case 15: return map("exp({})", a, [](Big t) { return exp(t); });
      case 16: return map("tanh({})", a, [](Big t) { return tanh(t); });
      case 17: return map("atan({})", a, [](Big t) { return atan(t); });
      case 18: return map("log(1 + exp({}))", a, [one](Big t) { return log(one + exp(t)); });
      case 19: return map("log(cosh({}))", a, [](Big t) { return log(cosh(t)); });
      case 20: return map("(abs({})^1.5)", a, [](Big t) { return abs(t) * sqrt(abs(t)); });
      default: return map("log(2 + {})", a, [one](Big t) { return log(one + one + t); });
    }
    // clang-format on
  }

  static Formulated combine(const char* form, const Formulated& a, const Formulated& b,
                            const std::function<BigInterval(Big, Big)>& operation) {
    return {fmt::format(fmt::runtime(form), a.text, b.text), [=](const Spot& place) {
              std::vector<BigInterval> left = a.at(place);
              const std::vector<BigInterval> right = b.at(place);
              for (std::size_t i = 0; i < left.size(); ++i) left[i] = operation(left[i], right[i % right.size()]);
              return left;
            }};
  }

  static Formulated map(const char* form, const Formulated& a, const std::function<BigInterval(Big)>& operation) {
    return {fmt::format(fmt::runtime(form), a.text), [=](const Spot& place) {
              std::vector<BigInterval> values = a.at(place);
              for (BigInterval& value : values) value = operation(value);
              return values;
            }};
  }

  static Formulated total(const char* form, const Formulated& a) {
    return {fmt::format(fmt::runtime(form), a.text), [=](const Spot& place) {
              BigInterval sum;
              for (Big value : a.at(place)) sum += value;
              return std::vector{sum};
            }};
  }

  static Formulated squared_norm(const Formulated& a) {
    return total("sqnorm({})", map("{}", a, [](Big t) { return square(t); }));
  }

  std::mt19937 random_;
  std::size_t size_;
  unsigned region_;
  bool algebraic_;
};

}  // namespace basin
