#include "language/meaning/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

namespace basin {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

// Either may be meant by the other.
constexpr Pair synonyms[] = {{"α", "alpha"},
                             {"β", "beta"},
                             {"γ", "gamma"},
                             {"δ", "delta"},
                             {"ε", "eps"},
                             {"ϵ", "eps"},
                             {"ε", "epsilon"},
                             {"ε", "ϵ"},
                             {"η", "eta"},
                             {"θ", "theta"},
                             {"κ", "kappa"},
                             {"λ", "lambda"},
                             {"μ", "mu"},
                             {"µ", "mu"},
                             {"μ", "µ"},
                             {"ρ", "rho"},
                             {"σ", "sigma"},
                             {"τ", "tau"},
                             {"ln", "log"},
                             {"arcsin", "asin"},
                             {"arccos", "acos"},
                             {"arctan", "atan"},
                             {"gradient", "grad"},
                             {"hessian", "hess"},
                             {"tr", "trace"},
                             {"length", "len"},
                             {"infinity", "inf"},
                             {"identity", "eye"},
                             {"concatenate", "concat"},
                             {"arange", "range"},
                             {"inner", "dot"}};

constexpr Pair advice[] = {{"e", "write exp(1) for Euler's number, and exp(x) for its powers"},
                           {"T", "a transpose is written A.T"},
                           {"np", "functions need no prefix: write sum(x)"},
                           {"R", "a variable with no region ranges over all reals: write var x, or var z[3]"},
                           {"inv", "there is no inverse: declare a variable x, and assume A @ x == b"},
                           {"eig", "write psd(M - c*eye(n)) to say that every eigenvalue is at least c"},
                           {"size", "len(A) counts the rows, and len(A.T) the columns"},
                           {"end", "the last entry is x[-1]"},
                           {"sign", "sign is not continuous; the subgradients of abs are clarke(abs, x)"}};

// Edits of one character, or swaps of two; case is ignored.
std::size_t distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1])});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::vector<std::string> suggest(std::string_view name, std::span<const std::string_view> known) {
  constexpr std::size_t longest = 64;
  const auto is_known = [&](std::string_view word) { return std::count(known.begin(), known.end(), word) != 0; };
  const auto ask = [](std::string_view word) { return std::vector{fmt::format("did you mean {}?", word)}; };
  if (name.size() > longest) return {};
  for (const auto& [one, other] : synonyms) {
    if (name == one && is_known(other)) return ask(other);
    if (name == other && is_known(one)) return ask(one);
  }
  for (const auto& [word, note] : advice) {
    if (name == word) return {std::string(note)};
  }
  const std::string_view stem =
      name.substr(0, std::min(name.find('_'), name.find("\xE2\x82")));  // or a subscript digit
  if (stem.size() < name.size() && name.size() - stem.size() <= 3 && is_known(stem))
    return {fmt::format("an entry is written {}[i], counting from 0", stem)};
  for (std::size_t cut = 1; cut < name.size(); ++cut) {
    if (!is_known(name.substr(0, cut)) || !is_known(name.substr(cut))) continue;
    return ask(fmt::format("{}*{}", name.substr(0, cut), name.substr(cut)));
  }
  std::string_view best;
  std::size_t least = std::min<std::size_t>(name.size() / 3, 2) + 1;
  for (const std::string_view candidate : known) {
    const std::size_t edits = candidate.size() > longest ? least : distance(name, candidate);
    if (edits < least) std::tie(least, best) = std::pair(edits, candidate);
  }
  return best.empty() ? std::vector<std::string>() : ask(best);
}

}  // namespace basin
