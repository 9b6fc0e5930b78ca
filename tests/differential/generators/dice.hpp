// Random text from patterns.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "differential/oracle/array.hpp"

namespace basin::generators {

using oracle::Array;
using oracle::Axes;

/// Nested lists of the entries in order.
inline std::string literal(const Axes& shape, const std::function<std::string()>& entry) {
  if (shape.empty()) return entry();
  std::string text = "[";
  for (int i = 0; i < shape[0]; ++i) text += (i == 0 ? "" : ", ") + literal(oracle::without(shape, 0), entry);
  return text + "]";
}

/// Exact, or within a relative 1e-60.
inline std::string literal(const Array& array) {
  return literal(array.shape, [entry = array.entries.begin()]() mutable {
    const oracle::Real& real = (entry++)->real();
    return real.is_exact() ? real.rational().to_string() : to_decimal(real.rational(), 62);
  });
}

/// Never throw it twice in one expression: compilers differ in the order, and a seed must mean the same under all.
class Dice {
 public:
  Dice(unsigned seed, unsigned stream) : random_(seed * 64ULL + stream) {}

  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool one_in(int count) { return below(count) == 0; }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  /// Replaces each `{a|b|c}` by one of its choices, which may nest; each `?` by a small number; and `%N` by `texts[N]`.
  std::string fill(std::string text, const std::vector<std::string>& texts = {}) {
    for (std::size_t close = 0; (close = text.find('}')) != std::string::npos;) {
      const std::size_t open = text.rfind('{', close);
      std::vector<std::string> choices(1);
      for (const char letter : text.substr(open + 1, close - open - 1)) {
        if (letter == '|')
          choices.emplace_back();
        else
          choices.back() += letter;
      }
      text.replace(open, close - open + 1, pick(choices));
    }
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i)
      result += text[i] == '?' ? number() : text[i] == '%' ? texts.at(text[++i] - '0') : std::string(1, text[i]);
    return result;
  }

  std::string number() {
    return pick<std::string>({"0", "1", "1", "2", "3", ".5", "1.5", "(1/3)", "0.1", "(-1)", "(-1)", "(-2)", "(-1/2)"});
  }
  std::string array(const Axes& shape, const std::string& entry = "?") {
    return literal(shape, [&] { return fill(entry); });
  }
  std::string hair() { return fill("{0.125|0.125|1e-3|1e-3|1e-6|1e-9|1e-13|1e-25}"); }

  /// A matrix with rational entries, exactly orthogonal: the reflection along a short vector.
  std::string orthogonal(int size) {
    const std::string u = literal(
        {size}, [&, first = true]() mutable { return fill(std::exchange(first, false) ? "{1|2}" : "{0|1|-1|2}"); });
    return fmt::format("eye({0}) - 2 * outer({1}, {1}) / sqnorm({1})", size, u);
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace basin::generators
