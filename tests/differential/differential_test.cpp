// Random claims against an independent evaluation, replay and, if BASIN_Z3 names that program, Z3.
// BASIN_TRIALS and BASIN_FIRST_SEED choose the claims; each trial makes three.
#include <cstdlib>
#include <map>

#include "differential/random_claim.hpp"
#include "kernel/exhibit.hpp"
#include "language/smtlib/export.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"
#include "support/scratch.hpp"

using namespace basin;

namespace {

unsigned setting(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

Spot place_of(const Trial& trial, Spot otherwise) {
  for (const auto& [coordinate, value] : trial.search.decision().witness()->point()) {
    const bool is_entry = coordinate.op() == Op::entry;
    otherwise[is_entry ? 2 + coordinate.index() : coordinate.name() == "x" ? 0 : 1] = value;
  }
  return otherwise;
}

/// What Z3 says within a second about the claim's negation.
std::string second_opinion(const Claim& claim) {
  const Scratch scratch;
  const auto file = scratch.write("claim.smt2", to_smtlib(claim));
  const std::string command =
      fmt::format("\"$BASIN_Z3\" -T:1 '{}' > '{}'", file.string(), (scratch.folder() / "answer").string());
  if (std::system(command.c_str()) == -1) FAIL("cannot start a shell");
  const std::string answer = scratch.read("answer");
  return answer.substr(0, answer.find('\n'));
}

/// "`left` >= bound where `guard` >= 0", with the lowest of some sample places that satisfy the guard.
struct Subject {
  explicit Subject(unsigned seed)
      : source(seed), left(source.scalar(2 + static_cast<int>(seed % 2))), guard(source.scalar(1)) {
    is_guarded = seed % 3 == 0;
    for (int sample = 0; sample < 30; ++sample) {
      const Spot candidate = source.place();
      const BigInterval value = left.at(candidate).front(), room = guard.at(candidate).front();
      const bool is_reached = !is_guarded || (room.defined() && certainly_nonnegative(room));
      if (!is_reached || !value.defined() || !is_subset(value, BigInterval::between(-1e9, 1e9))) continue;
      const Rational top = simplest_between(*value.exact_lower(), *value.exact_upper());
      if (place.empty() || top < lowest) lowest = top, place = candidate;
    }
    if (lowest.bit_size() > 100) lowest = round_to_bits(lowest, 70, Round::up);
    head = source.declarations() + (!is_guarded     ? "claim c: "
                                    : seed % 2 == 0 ? "assume " + guard.text + " >= 0\nclaim c: "
                                                    : "claim c: " + guard.text + " >= 0 implies ");
  }

  [[nodiscard]] std::string claim(const Rational& bound) const { return head + left.text + " >= " + bound.to_string(); }

  void check_witness(const Trial& trial, const Rational& bound) const {
    if (!trial.search.decision().witness()->far_corner().empty()) return;
    const Spot witness = place_of(trial, place);
    REQUIRE(source.contains(witness));
    const BigInterval value = left.at(witness).front(), room = is_guarded ? guard.at(witness).front() : BigInterval();
    if (trial.verdict() == Verdict::undefined) {
      REQUIRE_FALSE((value.defined() && room.defined()));
    } else {
      REQUIRE_FALSE(certainly_nonnegative(value - exactly(bound)));
      REQUIRE_FALSE(certainly_negative(room));
    }
  }

  RandomClaim source;
  Formulated left, guard;
  bool is_guarded = false;
  std::string head;
  Spot place;
  Rational lowest;
};

}  // namespace

TEST_CASE("random claims get no wrong verdict", "[differential]") {
  const unsigned first = setting("BASIN_FIRST_SEED", 0), trials = setting("BASIN_TRIALS", 150);
  std::map<std::string, unsigned> counts;
  for (unsigned seed = first; seed < first + trials; ++seed) {
    const Subject subject(seed);
    if (subject.place.empty()) continue;
    CAPTURE(seed);

    // False at a known place. With witnesses turned off, every proof rule gets its chance to go wrong.
    const std::string planted =
        subject.claim(subject.lowest + (seed % 4 == 0 ? Rational(1, 8) : *Rational::parse("1e-13")));
    const Document document = read_claim_text(planted);
    ClaimSearch blind(document.claims.back(), {.keep_cells = false, .on_progress = {}, .accept_witnesses = false});
    CAPTURE(planted);
    REQUIRE(blind.finish(0).verdict() == Verdict::undecided);
    ++counts["false, and not proved"];

    // Often tight, and often true with room to spare.
    for (const Rational& bound : {subject.lowest, subject.lowest - Rational(1, 8)}) {
      CAPTURE(bound);
      const Trial trial(subject.claim(bound), 1);
      const Verdict verdict = trial.verdict();
      ++counts[std::string(name_of(verdict))];
      REQUIRE(verdict != Verdict::vacuous);
      REQUIRE_NOTHROW(trial.replay(trial.text, trial.certificate));
      if (trial.search.decision().witness()) subject.check_witness(trial, bound);
      if (verdict != Verdict::proved || !subject.source.is_algebraic() || std::getenv("BASIN_Z3") == nullptr) continue;
      const std::string answer = second_opinion(trial.document.claims.back());
      REQUIRE(answer != "sat");
      ++counts["proved, and Z3 says " + answer];
    }
  }
  for (const auto& [outcome, count] : counts) fmt::print("{:7} {}\n", count, outcome);
  REQUIRE(counts["proved"] > trials / 2);
}
