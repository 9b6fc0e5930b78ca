// Helpers for the rules that rewrite the scalar view of a goal.
#pragma once

#include <span>
#include <vector>

#include "kernel/goal.hpp"

namespace basin {

[[nodiscard]] std::vector<Expr> terms_of(std::span<const Atom> atoms);

/// Whether an atom applies exp, sin or another function that is not algebraic to a term that is not constant.
[[nodiscard]] bool has_elementary_function(const Goal& goal);

/// Whether a predicate in it has bound variables, which a substitution must leave alone.
[[nodiscard]] bool binds_variables(const Formula& formula);

/// Unlike Goal::replacing, keeps the place of the literal, so that the conclusion stays last.
[[nodiscard]] Goal in_place_of(const Goal& goal, std::size_t literal, const Formula& replacement);

/// The goal under one more condition, which comes first, with `terms` in place of those of its atoms.
/// A literal none of whose terms changes stays as it is written.
[[nodiscard]] Goal with_terms(const Goal& goal, std::span<const Expr> terms, const Formula& condition);

}  // namespace basin
