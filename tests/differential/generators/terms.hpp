// Random variables, regions and array expressions, from a grammar.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

// In a pattern, `$mk` is a term with the axes m and k, and a bare `$` is a number. `&` is the same where the loop
// variable `i` is in scope. `#m` is the length of an axis. The result has the axes m, n and p, as far as its rank goes;
// k is any length, M is m + 1 and D is 2m. `$s` has the result's shape, and `$b` one that broadcasts to it.
namespace grammar {

using Patterns = std::vector<std::string>;

inline const Patterns algebraic = {
    "($s {+|-|*} $b)",
    "($b {+|-|*} $s)",
    "($s {+|-} $s)",
    "($s - $b {+|-|*} $b)",
    "({|-}$s{^|**}{2|2|3|0})",
    "($s / (1 + $b^2))",
    "($s / 2 * $b)",
    "(2^-1 * $s)",
    "{abs|relu}($s)",
    "{max|min|maximum|minimum}($s, $b)",
    "{max($b, $s, ?)|clip($s, -1, $b)|($s if ? < ? else $s)|(relu($s)^2)}",
    "{sum|mean|prod|max|min}(&s for i in range({2|1, 3|2, -1, -2}))",
    "({sum|prod}(&s {* j|+ j^i} for i in range(3) for j in range(i){| if j != 1}) + sum($ for j in range(0)))"};
inline const Patterns transcendental = {"{sin|cos|exp|tanh|atan}($s)", "{sinh|cosh|sigmoid|softplus}($s)",
                                        "{log|log2|log10|sqrt}(1 + $s^2)",
                                        "{(abs($s)^1.5)|(2^$s)|log(cosh($s))|(pi * $s)|{asin|acos|tan}(tanh($s))}"};
inline const Patterns partial = {"($s / $b)", "{sqrt|log}({|1 + |2 + }$s)", "($s^{-1|-2|.5|1.5|(1/3)|-.5|y})",
                                 "{{asin|acos|tan}($s)|pow($s, 2.5)|(0 * log($s))}"};
inline const std::vector<Patterns> by_rank = {
    {"{sum|mean|prod|max|min}({$k|$k|$2k})", "{norm|sqnorm|norm1|norminf}({$k|$k|$k2})",
     "{dot($k, $k)|($k @ $k)|dot($2k, $2k)|($k @ $kk @ $k)}",
     "{$k[{0|-1|#k - 1|-#k}]|$2k[{0|1|-1}, {0|-1}]|$k2[-1][1]|$2k2[1, 0, -2]}", "{trace($kk)|len($k2)}"},
    {"{($mk @ $k)|($k @ $km)|($km.T @ $k)}",
     "{sum|mean|prod|max|min|norm|sqnorm|norm1}({$km, axis=0|$mk, axis={1|-1}})",
     "{$M[{1:|:-1|:0:-1|-2::-1|-#m:|:#m|1:99|-99:-1}]|$m[{::-1|:}]|$D[{::2|1::2|::-2|-99:99:2}]}",
     "{$km[{0|-1}]|$mk[:, {0|-1}]|$2M[1, 1:]|$2m2[1, :, 0]|diag($mm)|flatten($1m)|$m.T}",
     "{roll($m, {1|-1|2|7})|concat($k, $, $m)[:#m]|({zeros|ones|range}(#m) + $)}",
     "{[& for i in range(#m)]|[$m[i] * i for i in range(#m)]|[sum(row) for row in $mk]|sum(row^2 for row in $km)}"},
    {"{($mk @ $kn)|outer($m, $n)|($m[:, None] {+|*} $n[None, :])}", "{$nm.T|transpose($nm)|reshape($nm, #m, -1)}",
     "{$Mn[1:]|$Dn[::-2, ::-1]|$kmn[-1]|$mkn[:, 0]|$mnk[:, :, -1]|{sum|max}($kmn, axis=0)|roll($mn, 1)}",
     "{[&n for i in range(#m)]|concat($mk, $mn, axis=1)[:, -#n:]|concat($mn, $1n)[1:]}",
     "{({eye(#m)|diag($m)} @ $mn)|(ones(#m, #n) * $n)}"},
    {"{($mn[:, :, None] * $p)|reshape($pmn, #m, #n, #p)|[&np for i in range(#m)]}"}};

}  // namespace grammar

/// Writes terms in the variables x, y and z, and the `let` and `def` lines that they need.
class Terms {
 public:
  Terms(Dice& dice, bool has_partial_operations)
      : dice_(dice), size_(dice.between(2, 3)), scope_{{"x", {}}, {"y", {}}, {"z", {size_}}} {
    if (dice.one_in(3)) rules_.insert(rules_.end(), grammar::transcendental.begin(), grammar::transcendental.end());
    if (has_partial_operations) rules_.insert(rules_.end(), grammar::partial.begin(), grammar::partial.end());
    // Each region comes with a pattern for its members, which favours the rim, where minima tend to lie.
    const std::string unit = size_ == 2 ? "{|-}roll({[1, 0]|[3, -4] / 5|[.6, .8]}, {0|1})"
                                        : "{|-}roll({[1, 0, 0]|[.6, 0, -.8]|[1, 2, 2] / 3}, {0|1|2})";
    const auto entries = [&](const std::string& entry) { return literal({size_}, [&] { return entry; }); };
    const std::string centre = dice.array({size_}), mixed = entries("{-1|0|1|1/2}");
    regions_.push_back(dice.pick<Region>({{" in [-1, 2]", "{-1|0|1|2|1/2|-1/3}"}, {" in [0, 1]", "{0|1|1/4}"}}));
    regions_.push_back(dice.pick<Region>({{" in [0, 1]", "{0|1|1/2}"},
                                          {" in [0, 1]", "{0|1|2/3}"},
                                          {" in [0, inf]", "{0|1|3}"},
                                          {" in [0, x]", "{0|1|1/2} * x"},
                                          {" in ball(x, 1)", "x + {-1|0|1}"}}));
    regions_.push_back(dice.pick<Region>({{" in [-1, 1]", mixed},
                                          {" in [0, 1]", entries("{0|1|1/3}")},
                                          {"", mixed},
                                          {" in sphere()", unit},
                                          {" in ball(0, 1)", "{1|1|0|.5} * " + unit},
                                          {" in ball(" + centre + ", .5)", centre + " + {.5|.5|0} * " + unit},
                                          {fmt::format(" in [-1 - range({}), 1]", size_), mixed},
                                          {" in ball(0, y)", "{y|0} * " + unit}}));
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const std::string& definitions() const { return definitions_; }
  [[nodiscard]] std::string head() const {
    return fmt::format("var x{}\nvar y{}\nvar z[{}]{}\n{}", regions_[0].text, regions_[1].text, size_, regions_[2].text,
                       definitions_);
  }

  /// Most of them lie in the regions.
  std::vector<Values> points(int count) {
    std::vector<Values> result(count);
    for (Values& point : result) {
      for (int i = 0; i < 3; ++i) point[scope_[i].text] = members_.value(dice_.fill(regions_[i].member), point);
    }
    return result;
  }

  std::string term(const Axes& shape, int depth) {
    if (depth <= 0) return leaf(shape);
    const int kind = dice_.below(20);
    if (kind == 0) return named(shape, depth);
    if (kind == 1) return call(shape, depth);
    if (kind == 2 && !in_function_) return derivative(shape, depth);
    return expand(dice_.fill(dice_.pick(kind < 10 ? grammar::by_rank[shape.size()] : rules_)), shape, depth);
  }

  std::string derivative(const Axes& shape, int depth) {
    const bool is_hessian = shape.size() == 2 && shape[0] == shape[1] && !dice_.one_in(3);
    const Axes domain = is_hessian ? Axes{shape[0]} : shape;
    const std::string name = function({}, {domain}, depth);
    return fmt::format("{}({}, {})", is_hessian ? "hess" : "grad", name, term(domain, dice_.below(2)));
  }

  /// The name of a new `def`.
  std::string function(const Axes& shape, const std::vector<Axes>& domains, int depth) {
    std::vector<Name> parameters;
    for (const Axes& domain : domains) parameters.push_back({parameters.empty() ? dice_.fill("{w|x|z}") : "v", domain});
    const bool was_in_function = std::exchange(in_function_, true);
    const std::string text = body(shape, parameters, depth);
    in_function_ = was_in_function;
    definitions_ +=
        fmt::format("def f{}({}{}) = {}\n", ++names_, parameters[0].text, domains.size() > 1 ? ", v" : "", text);
    return fmt::format("f{}", names_);
  }

 private:
  struct Name {
    std::string text;
    Axes shape;
  };
  struct Region {
    std::string text, member;
  };

  std::string expand(const std::string& pattern, const Axes& shape, int depth) {
    std::map<char, int> lengths = {{'1', 1}, {'2', 2}, {'k', dice_.one_in(3) ? dice_.between(1, 3) : size_}};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) lengths["mnp"[axis]] = shape[axis];
    lengths['M'] = lengths['m'] + 1, lengths['D'] = 2 * lengths['m'];
    std::string text;
    bool is_first = true;
    for (const char* letter = pattern.c_str(); *letter != '\0';) {
      const char sign = *letter++;
      if (sign != '$' && sign != '&') {
        text += sign == '#' ? std::to_string(lengths.at(*letter++)) : std::string(1, sign);
        continue;
      }
      Axes wanted;
      for (; std::isalnum(*letter); ++letter)
        wanted = *letter == 's'   ? shape
                 : *letter == 'b' ? narrowed(shape)
                                  : oracle::with(wanted, std::ssize(wanted), lengths.at(*letter));
      if (sign == '&') scope_.push_back({"i", {}});
      text += term(wanted, depth - 1 - (std::exchange(is_first, false) ? 0 : dice_.below(2)));
      if (sign == '&') scope_.pop_back();
    }
    return text;
  }

  Axes narrowed(Axes shape) {
    if (!shape.empty() && dice_.one_in(3)) shape.erase(shape.begin());
    for (int& length : shape) length = dice_.one_in(5) ? 1 : length;
    return shape;
  }

  std::string leaf(const Axes& shape) {
    if (dice_.one_in(shape.size() > 1 ? 2 : 6)) return dice_.array(shape);
    std::string chosen = scope_.size() > 3 && !dice_.one_in(3) ? scope_.back().text : dice_.fill("{x|y|z|z}");
    const Axes has =
        std::find_if(scope_.rbegin(), scope_.rend(), [&](const Name& name) { return name.text == chosen; })->shape;
    if (has == shape) return chosen;
    const auto place = [&](int length) { return std::to_string(dice_.between(-length, length - 1)); };
    if (shape.size() == 1 && has.size() == 1) return chosen + "[" + literal(shape, [&] { return place(has[0]); }) + "]";
    if (!shape.empty()) return literal({shape[0]}, [&] { return leaf(oracle::without(shape, 0)); });
    for (const int length : has) chosen += "[" + place(length) + "]";
    return chosen;
  }

  /// A body sees the variables and its own parameters, and nothing of the place where it is used.
  std::string body(const Axes& shape, const std::vector<Name>& parameters, int depth) {
    std::vector<Name> outer = std::exchange(scope_, {scope_.begin(), scope_.begin() + 3});
    scope_.insert(scope_.end(), parameters.begin(), parameters.end());
    std::string text = term(shape, depth);
    scope_ = std::move(outer);
    return text;
  }

  std::string named(const Axes& shape, int depth) {
    const std::string text = body(shape, {}, depth - 1);
    definitions_ += fmt::format("let a{} = {}\n", ++names_, text);
    return fmt::format("a{}", names_);
  }

  std::string call(const Axes& shape, int depth) {
    const std::string name = function(shape, {shape, {}}, depth - 1);
    return expand(name + "($s, $)", shape, depth - 1);
  }

  Dice& dice_;
  int size_;
  std::vector<Name> scope_;
  std::vector<Region> regions_;
  grammar::Patterns rules_ = grammar::algebraic;
  Oracle members_{"var x\nvar y"};
  std::string definitions_;
  int names_ = 0;
  bool in_function_ = false;
};

/// Nothing where the term has no value, or none that the oracle knows.
inline std::optional<Array> value_at(const Oracle& oracle, const std::string& term, const Values& point) try {
  return oracle.value(term, point);
} catch (const oracle::NoValue&) {
  return std::nullopt;
} catch (const oracle::Unknown&) {
  return std::nullopt;
}

}  // namespace basin::generators
