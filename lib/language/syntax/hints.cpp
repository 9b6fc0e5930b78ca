#include "language/syntax/hints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace basin {
namespace {

struct Hint {
  /// Signs and LaTeX commands, with spaces between them.
  std::string_view spellings;
  std::string_view advice;
};

constexpr Hint hints[] = {
    {"=>", "write `implies`, or >= for a comparison"},
    {R"(=< \le \leq \leqslant)", "write <="},
    {R"(\ge \geq \geqslant)", "write >="},
    {R"(<> \ne \neq)", "write !="},
    {R"(:= ≔ ≜ \coloneqq \triangleq)", "write let NAME = EXPR"},
    {R"(-> → \to \implies \Rightarrow \Longrightarrow)", "write `implies`"},
    {R"(<=> ⇔ ⟺ \iff \Leftrightarrow)", "write (A implies B) and (B implies A)"},
    {"|", "write abs(x) for |x|, norm(x) for ||x||, and `or` between conditions"},
    {R"(\vert \lvert \rvert)", "write abs(x)"},
    {R"(‖ ∥ \| \Vert \lVert \rVert \norm)", "write norm(x), sqnorm(x) for its square, norm1(x) or norminf(x)"},
    {R"(⟨ 〈 〈 \langle)", "write dot(u, v)"},
    {R"(∇ \nabla)", "write grad(f, x), or hess(f, x)"},
    {R"(∂ \partial)", "write clarke(f, x)"},
    {R"(√ \sqrt)", "write sqrt(x)"},
    {R"(∑ \sum)", "write sum(x), or sum(x[i] for i in range(n))"},
    {R"(∏ \prod)", "write prod(x), or prod(x[i] for i in range(n))"},
    {R"(\frac \dfrac \tfrac)", "write (a)/(b)"},
    {"½ ⅓ ⅔ ¼ ¾ ⅛ ⁄", "write a fraction as 1/2"},
    {R"(\cdot \times)", "write * for a product, dot(u, v) for vectors, or A @ B for matrices"},
    {R"(⊙ ∘ \odot \circ)", "write * for a product entry by entry, or f(g(x)) for a composition"},
    {"' ’ ′", "write A.T for a transpose, and grad(f, x) for a derivative"},
    {R"(ᵀ ⊤ \top \intercal)", "write A.T"},
    {R"(⪰ ≽ ⪯ ≼ \succeq \preceq)", "write psd(A - B) for A ⪰ B"},
    {R"(≻ ≺ \succ \prec)", "write psd(A - B - c*eye(n)), with some c > 0, for A ≻ B"},
    {R"(⊆ ⊂ \subseteq \subset)", "write subset(S, T)"},
    {R"(∉ \notin)", "write `not in`"},
    {R"(∀ \forall)", "a claim is about every value of its variables: declare each, as in var x in [0, 1]"},
    {R"(∃ \exists)", "claim the opposite for every point; its counterexample is then the point that you seek"},
    {R"(ℝ \mathbb)", "a variable with no region ranges over all reals: write var x, or var z[3]"},
    {R"(≈ ≪ ≫ ≲ ≳ \approx \ll \gg \lesssim \gtrsim)", "state the constant, as in abs(a - b) <= 1e-6 or a <= 10*b"},
    {R"(± \pm)", "write each sign as a case of its own, or use abs(x)"},
    {R"(⋆ ★ \star \ast)", "a name has no star: write x_star"},
    {R"(\infty)", "write inf"},
    {R"(\left \right \big \Big \, \; \! \quad)", "leave it out"},
    {R"(& \land \wedge)", "write `and`"},
    {R"(\lor \vee)", "write `or`"},
    {R"(! ~ \neg \lnot)", "write `not`"},
    {"— －", "write - for a minus sign"},
    {"$", "LaTeX is not read: leave out the dollar signs"},
    {"... …", "to continue a statement on the next line, leave a bracket open; for a long sum, write a comprehension"},
    {";", "write a matrix as [[1, 2], [3, 4]], and one statement on each line"},
    {"{", "group with round brackets"}};

// A backslash with its letters, or else with one sign.
std::string_view command_at(std::string_view text) {
  const auto end =
      std::find_if(text.begin() + 1, text.end(), [](unsigned char byte) { return std::isalpha(byte) == 0; });
  return text.substr(0, end == text.begin() + 1 && text.find_first_of("|,;!", 1) == 1
                            ? 2
                            : static_cast<std::size_t>(end - text.begin()));
}

}  // namespace

void refuse_foreign_notation(const SourceText& source, std::size_t at) {
  const std::string_view rest = std::string_view(source.text).substr(at);
  const std::string_view command = rest.starts_with('\\') ? command_at(rest) : "";
  const auto refuse = [&](std::string_view written, std::string_view advice) {
    fail({&source, at, at + written.size()}, fmt::format("unexpected {}: {}", written, advice));
  };
  for (const Hint& hint : hints) {
    for (std::string_view others = hint.spellings; !others.empty();) {
      const std::string_view spelling = others.substr(0, others.find(' '));
      if (command.empty() ? rest.starts_with(spelling) : command == spelling) refuse(spelling, hint.advice);
      others.remove_prefix(std::min(others.size(), spelling.size() + 1));
    }
  }
  if (command.size() == 1) refuse(command, "to continue a statement on the next line, leave a bracket open");
  if (!command.empty()) {
    const bool follows_name = at > 0 && std::isalnum(static_cast<unsigned char>(source.text[at - 1])) != 0;
    refuse(command, fmt::format("LaTeX commands are not read{}; a name such as {} has no backslash",
                                follows_name ? ", nor is MATLAB's A\\b" : "", command.substr(1)));
  }
  // U+1D400 to U+1D7FF, which a PDF gives for italic and bold letters.
  if (rest.starts_with("\xF0\x9D") && rest.substr(0, 4) >= "\U0001D400" && rest.substr(0, 4) <= "\U0001D7FF")
    refuse(rest.substr(0, 4), "this is a letter from a mathematical font; type the plain one");
}

}  // namespace basin
