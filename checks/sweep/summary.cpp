// Counts records, and shows the counts.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/common/shell_word.hpp"
#include "checks/common/text.hpp"
#include "checks/sweep/journal.hpp"
#include "number/big_interval.hpp"

namespace basin {
namespace {

constexpr std::int64_t interval_steps = 10'000;

// Whether `successes` or more certainly have a chance of at most 1/40, for 0 < p < 1. Each term of the binomial sum
// follows from the one above it.
bool is_unlikely(std::size_t successes, std::size_t trials, const Rational& p) {
  const auto number = [](const Rational& value) { return BigInterval::enclosing(value, 96); };
  const Rational odds = (1 - p) / p;
  BigInterval term = pow(number(p), static_cast<int>(trials)), tail = term;
  for (std::size_t count = trials; count > successes; --count) {
    term *= number(odds * count / (trials - count + 1));
    tail += term;
  }
  return certainly_nonpositive(tail - number(Rational(1, 40)));
}

Rational lower_limit(std::size_t successes, std::size_t trials) {
  std::int64_t low = 0, high = interval_steps;
  while (successes > 0 && high - low > 1) {
    const std::int64_t middle = (low + high) / 2;
    (is_unlikely(successes, trials, Rational(middle, interval_steps)) ? low : high) = middle;
  }
  return {low, interval_steps};
}

std::size_t count_of(const SweepCell& cell, Verdict verdict) { return cell.counts[static_cast<std::size_t>(verdict)]; }

Json cell_json(const SweepCell& cell, const Overrides& fixed) {
  Json json = json_of(fixed), claims = Json::object(), counterexamples = Json::list();
  for (const auto& [name, value] : cell.parameters) json.set(name, value);
  for (std::size_t i = 0; i < cell.counts.size(); ++i) json.set(name_of(static_cast<Verdict>(i)), cell.counts[i]);
  for (const auto& [name, count] : cell.proved_claims) claims.set(name, count);
  for (const InstanceRecord& record : cell.counterexamples) counterexamples.push(record.seed);
  json.set("interval", Json::list().push(cell.interval.first).push(cell.interval.second));
  return json.set("proved_claims", claims).set("counterexamples", counterexamples);
}

std::string table_of(const SweepResult& result) {
  std::vector<std::vector<std::string>> columns;
  const auto add = [&](std::string_view title, const std::function<std::string(const SweepCell&)>& entry) {
    columns.push_back({std::string(title)});
    for (const SweepCell& cell : result.cells) columns.back().push_back(entry(cell));
  };
  for (std::size_t i = 0; i < result.cells.front().parameters.size(); ++i)
    add(result.cells.front().parameters[i].first, [&](const SweepCell& cell) { return cell.parameters[i].second; });
  for (const Verdict verdict :
       {Verdict::proved, Verdict::refuted, Verdict::undefined, Verdict::vacuous, Verdict::undecided})
    add(name_of(verdict), [&](const SweepCell& cell) { return std::to_string(count_of(cell, verdict)); });
  add("holds (95%)", [](const SweepCell& cell) {
    return fmt::format("[{:.4f}, {:.4f}]", cell.interval.first.to_double(), cell.interval.second.to_double());
  });
  std::vector<std::string> rows(result.cells.size() + 1);
  for (const std::vector<std::string>& column : columns) {
    std::size_t width = 0;
    for (const std::string& entry : column) width = std::max(width, entry.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i] += fmt::format("{:>{}}", column[i], width + (&column == columns.data() ? 0 : 2));
  }
  return joined(rows, "\n") + "\n";
}

std::string how_to_see(const SweepResult& result, const SweepCell& cell) {
  std::string line = fmt::format(
      "Each counterexample is in {}. To write the instance of the last cell that has one:\n"
      "  basin sample {} --seed {} --out instance",
      result.results.string(), shell_word(result.family), cell.counterexamples.front().seed);
  for (const Overrides& values : {result.fixed, cell.parameters}) {
    for (const auto& [name, value] : values) line += " --set " + shell_word(fmt::format("{}={}", name, value));
  }
  return line + "\n";
}

}  // namespace

std::pair<Rational, Rational> clopper_pearson(std::size_t fewest, std::size_t most, std::size_t trials) {
  return {lower_limit(fewest, trials), 1 - lower_limit(trials - most, trials)};
}

SweepCell summarise(Overrides parameters, std::span<const InstanceRecord> records) {
  SweepCell cell;
  cell.parameters = std::move(parameters);
  auto& claims = cell.proved_claims;
  for (const InstanceRecord& record : records) {
    ++cell.counts[static_cast<std::size_t>(record.verdict)];
    if (record.verdict == Verdict::refuted || record.verdict == Verdict::undefined)
      cell.counterexamples.push_back(record);
    for (const Json& claim : record.claims.items()) {
      auto entry =
          std::find_if(claims.begin(), claims.end(), [&](const auto& c) { return c.first == claim["name"].text(); });
      if (entry == claims.end()) entry = claims.emplace(entry, claim["name"].text(), 0);
      if (claim["verdict"].text() == name_of(Verdict::proved)) ++entry->second;
    }
  }
  const std::size_t proved = count_of(cell, Verdict::proved);
  cell.interval = clopper_pearson(proved, proved + count_of(cell, Verdict::undecided), records.size());
  return cell;
}

Json to_json(const SweepResult& result) {
  Json cells = Json::list();
  for (const SweepCell& cell : result.cells) cells.push(cell_json(cell, result.fixed));
  Json json = Json::object().set("cells", cells).set("file", result.results.string());
  json.set("ran", result.ran).set("missing", result.missing).set("seconds", result.seconds);
  return result.stopped.empty() ? json : json.set("stopped", result.stopped);
}

std::string to_text(const SweepResult& result) {
  std::string text = table_of(result);
  const auto failed = std::find_if(result.cells.rbegin(), result.cells.rend(),
                                   [](const SweepCell& cell) { return !cell.counterexamples.empty(); });
  if (failed != result.cells.rend()) text += how_to_see(result, *failed);
  if (!result.stopped.empty()) text += "Stopped: " + result.stopped + ". The same command resumes.\n";
  if (result.missing > 0) text += fmt::format("Instances still to run: {}.\n", result.missing);
  return text;
}

}  // namespace basin
