// Vertices and facets of bodies that have few of them, and what two bodies have in common.
#pragma once

#include "clarke/body.hpp"

namespace basin::clarke {

/// Members whose hull is the body: its vertices, each once, unless irrational entries leave a tie open.
/// Nothing if the body is not a polytope, or if listing them takes over `max_tests` linear programs.
[[nodiscard]] std::optional<std::vector<Vector>> vertices(Graph& graph, const Body& body, std::size_t max_tests = 6000);

/// Directions w such that the body is the set of v with dot(w, v) <= support(w) for all of them. Some may be redundant.
/// Nothing if the body is not a polytope, or if there are over `max_candidates` hyperplanes to try.
[[nodiscard]] std::optional<std::vector<Vector>> facet_normals(Graph& graph, const Body& body,
                                                               std::size_t max_candidates = 6000);

/// Removes a summand that both have: parts of parallel segments and of similar balls. The difference of their support
/// functions stays the same, and with it inclusion and distance.
void cancel_common_summands(Graph& graph, Body& a, Body& b);

/// Also removes pairs of Euclidean balls of which a's lies within b's. If then a is within b, it was before.
void cancel_for_inclusion(Graph& graph, Body& a, Body& b);

/// The matrix G G' for the generators G, row after row.
[[nodiscard]] Vector gram_of(const Ball& ball);

}  // namespace basin::clarke
