// f(z) = the sum of k_i * p_i(t_i) for t = R (z - zs), with R orthogonal and each |t_i| at most 1.
// The axes of t lie in the region, so each best constant of f is the worst of those of its profiles p_i.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

/// A function on [-1, 1] with a zero slope at 0, and the exact ranges of p'' and of p'(t) / t there.
struct Profile {
  std::string formula, least_curvature, most_curvature, least_secant, most_secant;
};

inline const std::vector<Profile> profiles = {{"%0^2 / 2", "1", "1", "1", "1"},
                                              {"%0^2", "2", "2", "2", "2"},
                                              {"%0^3 / 3", "-2", "2", "-1", "1"},
                                              {"%0^4 / 4", "0", "3", "0", "1"},
                                              {"(%0^2 - 1)^2 / 4", "-1", "2", "-1", "0"},
                                              {"relu(%0)^2 / 2", "0", "1", "0", "1"},
                                              {"%0 * abs(%0) / 2", "-1", "1", "-1", "1"},
                                              {"-cos(%0)", "cos(1)", "1", "sin(1)", "1"},
                                              {"exp(%0) - %0", "exp(-1)", "exp(1)", "1 - exp(-1)", "exp(1) - 1"},
                                              {"log(cosh(%0))", "1 - tanh(1)^2", "1", "tanh(1)", "1"},
                                              {"sqrt(1 + %0^2)", "sqrt(2) / 4", "1", "sqrt(2) / 2", "1"},
                                              {"log(1 + %0^2)", "0", "2", "1", "2"}};

struct Separable {
  explicit Separable(Dice& dice) : size(dice.pick<int>({1, 1, 1, 1, 2, 2, 2, 3})) {
    const bool is_quadratic = size == 3 ? !dice.one_in(4) : dice.one_in(4), is_round = dice.one_in(2);
    const std::string turn = is_round && !dice.one_in(3) ? dice.orthogonal(size) : fmt::format("eye({})", size);
    std::string sum;
    for (int i = 0; i < size; ++i) {
      const Profile& profile = profiles[dice.below(is_quadratic ? 2 : profiles.size())];
      const std::string k = dice.fill("{1|1|2|.5|(-.25)}"), t = fmt::format("t(z)[{}]", i);
      sum += fmt::format(" + {} * ({})", k, dice.fill(profile.formula, {t}));
      const char* comma = i == 0 ? "" : ", ";
      curvatures +=
          fmt::format("{0}{1} * ({2}), {1} * ({3})", comma, k, profile.least_curvature, profile.most_curvature);
      secants += fmt::format("{0}{1} * ({2}), {1} * ({3})", comma, k, profile.least_secant, profile.most_secant);
    }
    region = is_round ? "ball(zs, 1)" : "[zs - 1, zs + 1]";
    definitions = dice.fill("let zs = %0\nlet R = %1\ndef t(z) = R @ (z - zs)\ndef f(z) = ?%2\n",
                            {dice.array({size}), turn, sum});
  }

  [[nodiscard]] std::string variable(const std::string& name) const {
    return fmt::format("var {}[{}] in {}\n", name, size, region);
  }

  int size;
  std::string definitions, region;
  /// The ends of the ranges, with commas between them.
  std::string curvatures, secants;
};

}  // namespace basin::generators
