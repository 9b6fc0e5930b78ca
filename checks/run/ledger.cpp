#include "checks/run/ledger.hpp"

#include <fmt/core.h>

namespace basin {
namespace {

constexpr std::size_t max_trace = 2048;
constexpr int kept_bits = 128, table_digits = 10;

void note(RunResult::Check& check, Truth truth, std::size_t step) {
  std::optional<std::size_t>& first = truth == Truth::no ? check.failed : check.undecided;
  if (truth != Truth::yes && !first) first = step;
}

const char* word_for(Truth truth) { return truth == Truth::yes ? "yes" : truth == Truth::no ? "no" : "undecided"; }

std::string ends_of(const BigInterval& value) {
  const auto [lower, upper] = to_strings(value, table_digits);
  return lower + "," + upper;
}

}  // namespace

bool is_accurate(const BigInterval& value) {
  if (!value.defined() || !value.is_finite()) return false;
  const BigInterval size = abs(value.with_bits(64));
  return certainly_nonnegative(lower_end(size) * BigInterval::exactly(1 + 0x1p-28) - upper_end(size));
}

Ledger::Ledger(RunResult& result, const std::filesystem::path& table) : result_(&result) {
  if (table.empty()) return;
  table_.emplace(table);
  table_->stream() << "t,distance2_lo,distance2_hi,bound,in_region,iterated,eta,slack_lo,slack_hi,"
                   << (result.is_sharp ? "sharp" : "correlated") << ",one_step\n";
}

// Where the two are too close to compare, the bound carries over a step that obeys its own with a rate of at least 0.
void Ledger::check_iterated(StepRecord& record) const {
  record.bound = previous_ ? previous_->rate * *previous_->bound : record.distance2;
  if (previous_ && !certainly_zero(previous_->allowance)) *record.bound += previous_->allowance;
  const bool carries_over = !previous_ || (previous_->iterated == Truth::yes && previous_->one_step == Truth::yes &&
                                           certainly_nonnegative(previous_->rate));
  record.iterated = carries_over ? Truth::yes : truth_of(*record.bound - record.distance2, Relation::nonnegative);
}

void Ledger::add(StepRecord record) {
  for (BigInterval* value : {&record.distance2, &record.eta, &record.rate, &record.allowance, &record.slack}) {
    if (value->bits() > kept_bits) *value = value->with_bits(kept_bits);
  }
  RunResult& result = *result_;
  if (!result.is_sharp) {
    check_iterated(record);
    note(result.iterated, record.iterated, record.step);
  }
  note(result.in_region, record.in_region, record.step);
  if (!record.is_last) {
    note(result.correlated, record.correlated, record.step);
    note(result.one_step, record.one_step, record.step);
    if (!result.violation && std::min(record.correlated, record.one_step) == Truth::no) result.violation = record;
  }
  if (table_) write_row(record);
  if (result.trace.size() == max_trace) {
    stride_ *= 2;
    std::erase_if(result.trace, [&](const StepRecord& kept) { return kept.step % stride_ != 0; });
  }
  if (record.step % stride_ == 0) result.trace.push_back(record);
  previous_ = std::move(record);
}

void Ledger::write_row(const StepRecord& record) {
  table_->stream() << fmt::format("{},{},{},{},{},", record.step, ends_of(record.distance2),
                                  record.bound ? to_strings(*record.bound, table_digits).second : "",
                                  word_for(record.in_region), record.bound ? word_for(record.iterated) : "");
  table_->stream() << (record.is_last ? ",,,,\n"
                                      : fmt::format("{:.10g},{},{},{}\n", record.eta.to_interval().midpoint(),
                                                    ends_of(record.slack), word_for(record.correlated),
                                                    word_for(record.one_step)));
  if (!table_->stream()) table_->flush();  // which says why
}

void Ledger::close() {
  RunResult& result = *result_;
  if (previous_) {
    result.steps = previous_->step;
    result.distance2 = previous_->distance2;
    if (result.trace.back().step != previous_->step) result.trace.push_back(*previous_);
  }
  if (result.violation) {
    result.verdict = Verdict::refuted;
  } else if (result.stopped.empty() && !result.correlated.undecided && !result.one_step.undecided) {
    result.verdict = Verdict::proved;
  }
  if (table_) table_->commit();
}

}  // namespace basin
