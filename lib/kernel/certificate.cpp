#include "kernel/certificate.hpp"

#include <fmt/core.h>

#include <istream>
#include <ostream>

#include "kernel/cover/precise.hpp"
#include "kernel/rule.hpp"

namespace basin {
namespace {

constexpr int replay_bits = 128, retry_bits = 512;

void write_step(std::ostream& stream, const Step& step) {
  stream << step.rule();
  for (const auto& [name, values] : step.fields()) {
    stream << ' ' << name << '=';
    const char* separator = "";
    for (const Rational& value : values) stream << std::exchange(separator, ",") << value.to_string();
  }
  stream << '\n';
}

void write_proofs(std::ostream& stream, std::span<const Proof> proofs) {
  for (const Proof& proof : proofs) {
    write_step(stream, proof.step());
    if (proof.cells() != nullptr) proof.cells()->write([&](const Step& cells) { write_step(stream, cells); });
    write_proofs(stream, proof.premises());
  }
}

/// Removes the text up to the next separator, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return piece;
}

/// Enclosures in midpoint-radius form need not shrink with every added bit, so a rule gets a second chance.
std::vector<Goal> replay_rule(const Goal& goal, const Step& step) {
  const Rule rule = rule_named(step.rule());
  try {
    return rule(goal, step, precision_of(step, replay_bits));
  } catch (const Rejected&) {
    return rule(goal, step, precision_of(step, retry_bits));
  }
}

}  // namespace

Step parse_step(std::string_view line) {
  // With exponents, a short line could otherwise fill the memory.
  const std::size_t most_bits = (std::size_t{1} << 28U) + 64 * line.size();
  std::size_t bits = 0;
  Step step{std::string(take_until(line, ' '))};
  while (!line.empty()) {
    std::string_view field = take_until(line, ' ');
    const std::string_view name = take_until(field, '=');
    std::vector<Rational> values;
    while (!field.empty()) {
      const auto value = Rational::parse(take_until(field, ','));
      require(value.has_value(), "a number cannot be read");
      require((bits += value->bit_size()) <= most_bits, "the numbers of the step are too long");
      values.push_back(*value);
    }
    require(step.fields().size() < 1000, "the step has too many fields");
    step.set(name, std::move(values));
  }
  return step;
}

void write_decision(std::ostream& stream, const Claim& claim, const Decision& decision) {
  stream << "claim " << name_of(decision.verdict()) << ' ' << claim.name << '\n';
  if (decision.hazard()) write_step(stream, Step("hazard").set("index", *decision.hazard()));
  if (decision.witness()) write_step(stream, decision.witness()->step());
  write_proofs(stream, decision.witness() ? decision.witness()->premises() : decision.proofs());
}

bool CertificateReader::peek() {
  if (!is_pending_ && std::getline(*stream_, line_)) {
    if (line_.ends_with('\r')) line_.pop_back();
    is_pending_ = true;
    ++line_number_;
    // Parts of a line are shown to the user, and these could rewrite what a terminal has printed.
    if (std::any_of(line_.begin(), line_.end(), [](unsigned char byte) { return byte < ' ' && byte != '\t'; })) {
      line_.clear();
      reject("it holds a control character");
    }
  }
  return is_pending_;
}

std::optional<std::string> CertificateReader::accept(std::string_view word) {
  if (!peek()) return std::nullopt;
  std::string_view rest = line_;
  if (take_until(rest, ' ') != word) return std::nullopt;
  is_pending_ = false;
  return std::string(rest);
}

std::string CertificateReader::expect(std::string_view word) {
  auto rest = accept(word);
  if (!rest)
    reject(fmt::format(fmt::runtime(at_end() ? "it ends before the line '{}'" : "expected the line '{}'"), word));
  return std::move(*rest);
}

void CertificateReader::reject(const std::string& reason) const {
  std::string_view line = line_;
  const std::string_view word = take_until(line, ' ').substr(0, 40);
  throw Rejected(fmt::format("line {}{}: {}", line_number_, word.empty() ? "" : fmt::format(" ({})", word), reason));
}

Step CertificateReader::next_step() {
  require(peek(), "the certificate ends before the proof does");
  is_pending_ = false;
  return parse_step(line_);
}

void CertificateReader::replay_proofs(std::vector<Goal> goals) {
  for (std::vector<Goal> open(goals.rbegin(), goals.rend()); !open.empty();) {
    const Goal goal = std::move(open.back());
    open.pop_back();
    goal.graph().deadline.check();
    const Step step = next_step();
    if (step.rule() == "cover") {
      replay_cover(goal, step, [&] { return next_step(); });
    } else {
      goals = replay_rule(goal, step);
      open.insert(open.end(), goals.rbegin(), goals.rend());
    }
  }
}

void CertificateReader::replay(const Claim& claim, Verdict verdict) {
  try {
    if (verdict == Verdict::proved || verdict == Verdict::vacuous) return replay_proofs(obligations(claim, verdict));
    if (verdict == Verdict::undecided) return;
    const Goal goal = verdict == Verdict::refuted
                          ? refutation_goal(claim)
                          : undefinedness_goal(claim, next_step().index("index", claim.hazards.size()));
    const Exhibit exhibit(goal, next_step(), replay_bits);
    replay_proofs({exhibit.subgoals().begin(), exhibit.subgoals().end()});
  } catch (const std::logic_error& error) {  // TooLarge, and numbers that make no sense
    reject(error.what());
  } catch (const Rejected& error) {
    reject(error.what());
  }
}

}  // namespace basin
