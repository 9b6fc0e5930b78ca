#include "checks/fit/trial.hpp"

#include <algorithm>
#include <cmath>

#include "checks/common/certificate_writer.hpp"
#include "kernel/exhibit.hpp"
#include "search/claim_search.hpp"
#include "search/tactics/sets/tactics.hpp"
#include "search/tactics/spectral.hpp"

namespace basin {
namespace {

std::vector<Expr> coordinates_of(const Claim& claim) {
  return all_coordinates(violation_goal(claim, claim.conclusion));
}

}  // namespace

Goal violation_goal(const Claim& claim, const Formula& conclusion) {
  return {*claim.graph, claim.regions() && claim.assumptions && !conclusion};
}

Trial::Trial(Instance instance, bool keep_cells)
    : instance_(std::move(instance)), goes_on_(instance_.claims.size(), true) {
  for (const StatedClaim& stated : instance_.claims)
    searches_.push_back(std::make_shared<ClaimSearch>(stated.claim, SolverOptions{keep_cells, {}}));
}

void Trial::suggest(const Hint& hint) {
  const Claim& claim = instance_.claims[hint.claim].claim;
  // A rounded subgradient is seldom one, and finding that out takes longer than a new search.
  const Goal goal = violation_goal(claim, claim.conclusion);
  if (ranges_over_set(goal)) return;
  const std::vector<Expr> coordinates = all_coordinates(goal);
  if (coordinates.size() != hint.point.size()) return;
  Point point;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (!std::isfinite(hint.point[i])) return;
    point.emplace(coordinates[i], Rational::from_double(hint.point[i]));
  }
  searches_[hint.claim]->suggest(std::move(point));
}

Verdict Trial::advance_to(int level) {
  for (int current = 0; current <= level; ++current) {
    for (std::size_t i = 0; i < searches_.size() && is_open(); ++i) {
      if (!goes_on_[i] || searches_[i]->level() > current) continue;
      const auto start = Deadline::Clock::now();
      try {
        goes_on_[i] = searches_[i]->advance();
      } catch (const std::length_error&) {
        goes_on_[i] = false;
      }
      seconds_ += std::chrono::duration<double>(Deadline::Clock::now() - start).count();
    }
  }
  return verdict();
}

std::size_t Trial::deciding_claim() const {
  const auto rank = [](const auto& search) {
    const Verdict verdict = search->decision().verdict();
    return verdict == Verdict::proved ? 3 : verdict == Verdict::undecided ? 2 : verdict == Verdict::refuted ? 0 : 1;
  };
  const auto is_before = [&](const auto& a, const auto& b) { return rank(a) < rank(b); };
  return std::min_element(searches_.begin(), searches_.end(), is_before) - searches_.begin();
}

Verdict Trial::verdict() const { return searches_[deciding_claim()]->decision().verdict(); }

bool Trial::is_open() const {
  return verdict() == Verdict::undecided && std::count(goes_on_.begin(), goes_on_.end(), true) != 0;
}

bool Trial::is_large() const {
  return std::any_of(instance_.claims.begin(), instance_.claims.end(), [](const StatedClaim& stated) {
    return scalar_cost(violation_goal(stated.claim, stated.claim.conclusion).formula().expressions()) > large_cost;
  });
}

int Trial::level() const {
  int highest = 0;
  for (const auto& search : searches_) highest = std::max(highest, search->level() - 1);
  return highest;
}

std::optional<Hint> Trial::hint() const {
  Hint found{deciding_claim(), {}};
  const std::optional<Witness>& witness = searches_[found.claim]->decision().witness();
  if (!witness) return std::nullopt;
  for (const Expr coordinate : coordinates_of(instance_.claims[found.claim].claim)) {
    const auto value = witness->point().find(coordinate);
    found.point.push_back(value == witness->point().end() ? 0 : value->second.to_double());
  }
  return found;
}

ClaimResult Trial::result(const std::string& stopped) const {
  if (result_) return *result_;
  const std::size_t index = deciding_claim();
  ClaimResult made = result_of(instance_.claims[index].claim, *searches_[index], stopped);
  made.seconds = seconds_;
  if (made.verdict != Verdict::undecided) result_ = made;
  return made;
}

void Trial::write(CertificateWriter& writer) const {
  for (std::size_t i = 0; i < searches_.size(); ++i) {
    if (verdict() != Verdict::proved && i != deciding_claim()) continue;
    const StatedClaim& stated = instance_.claims[i];
    writer.add(stated.claim, searches_[i]->decision(), instance_.overrides, stated.statement);
  }
}

}  // namespace basin
