#include "checks/run/log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/run/judge.hpp"
#include "checks/run/log_comparison.hpp"
#include "checks/run/logged_region.hpp"
#include "checks/run/logged_step.hpp"
#include "expr/build.hpp"

namespace basin {
namespace {

/// A step counts toward the supported constants if it is this many times its rounding.
constexpr double well_above = 1000;

/// The exact values of rows that have gone by. Text is read a second time, and only as far as it is needed.
class ExactRows {
 public:
  explicit ExactRows(std::filesystem::path path) : path_(std::move(path)) {}

  /// For indices that never decrease.
  void append(std::size_t index, std::vector<Rational>& values) {
    if (!reader_) reader_ = RowReader::open(path_);
    for (; read_ <= index; ++read_) {
      if (!reader_->next()) throw UsageError(fmt::format("{} changed while it was read", path_.string()));
    }
    const std::vector<Rational> row = reader_->exact();
    values.insert(values.end(), row.begin(), row.end());
  }

 private:
  std::filesystem::path path_;
  std::unique_ptr<RowReader> reader_;
  std::size_t read_ = 0;
};

/// The constants at one step. Those that scale with z - zs are scaled as it is.
struct Constants {
  Interval eta, alpha, beta, eps, gamma;
};

struct Slacks {
  Interval correlation, one_step;
};

// With d = m / eta, and |z+ - zs|^2 = |h|^2 - 2 <m, h> + |m|^2.
Slacks slacks_of(const LoggedStep::Products& step, const Constants& given, bool is_sharp) {
  const Interval demand = given.alpha * square(step.distance) + given.gamma * step.distance - given.eps;
  const Interval gain = step.progress - given.eta * demand;
  return {gain / given.eta - given.beta * square(step.motion / given.eta),
          is_sharp ? gain : gain + gain - square(step.motion)};
}

BigInterval big(const Interval& value) { return BigInterval::from(value, BigInterval::min_bits); }

void keep_least(std::optional<Interval>& least, const Interval& value) { least = least ? min(*least, value) : value; }

Formula any_hazard(const Method& method) {
  std::vector<Formula> parts;
  for (const Hazard& hazard : method.hazards) parts.push_back(hazard.possible);
  return Formula::any(std::move(parts));
}

class LogChecker {
 public:
  LogChecker(const Document& document, const Method& method, const RunOptions& options, RunResult& result)
      : method_(method),
        options_(options),
        result_(result),
        findings_(result.log.emplace()),
        reader_(RowReader::open(options.log)),
        rounding_(LogRounding::of(options.log)),
        exact_rows_(options.log),
        judge_(method),
        comparison_(document, *method.claim, options),
        root_size_(std::ceil(std::sqrt(static_cast<double>(method.point.size())))),
        all_constants_(stack({method.eta, method.alpha, method.beta, method.eps, method.gamma}, Shape{5})),
        constants_({method.state, method.step}, {all_constants_}),
        danger_(any_hazard(method)),
        danger_terms_({method.state, method.step}, danger_.expressions()),
        region_(method) {
    findings_.precision = rounding_.description;
    Evaluator<Interval> evaluate;
    const UpwardRounding rounding;
    for (const Interval& side : evaluate(method.optimum)) {
      optimum_.push_back(side.midpoint());
      optimum_error_ = std::max(optimum_error_, side.radius() * root_size_);
    }
  }

  void run(const Session& session, Ledger& ledger) {
    if (!read_row(point_)) throw InputError({options_.log.string(), 0, 0, 0, {}}, "the log has no rows");
    for (; options_.steps != step_ && read_row(next_); ++step_, std::swap(point_, next_)) {
      if (step_ % 16 == 0) session.deadline().check();
      if (step_ % 256 == 0) session.report([&] { return fmt::format("step {}", step_); });
      if (may_be_in_danger() && stops_here()) break;
      ledger.add(check_step());
    }
    if (step_ == 0 && options_.steps != 0U && result_.stopped.empty())
      throw InputError(reader_->place(), "the log has one row, so no step", {"write one iterate in each row"});
    StepRecord last;
    check_precisely(last, true);
    ledger.add(std::move(last));
  }

 private:
  bool read_row(std::vector<double>& row) {
    if (!reader_->next()) return false;
    row.assign(reader_->nearest().begin(), reader_->nearest().end());
    if (row.size() == optimum_.size()) return true;
    throw InputError(reader_->place(),
                     fmt::format("a row of the log has {} {}, but the iterate is {}", row.size(),
                                 row.size() == 1 ? "number" : "numbers", method_.point.shape().describe()),
                     {"write one iterate in each row, and nothing else: no column for the step or the loss"});
  }

  /// How far an entry of at most this size may be from its double. Needs an UpwardRounding in scope.
  [[nodiscard]] double misread_of(double largest) const {
    return reader_->is_binary() ? 0 : largest * 0x1p-52 + 0x1p-1074;
  }

  bool may_be_in_danger() {
    if (danger_.is_false()) return false;
    const UpwardRounding upward;
    double largest = 0;
    for (const double entry : point_) largest = std::max(largest, std::abs(entry));
    enclose_row(point_, misread_of(largest), danger_terms_.input(0));
    danger_terms_.input(1).front() = Interval::enclosing(step_);
    danger_terms_.run();
    return truth_by(danger_terms_, danger_) != Truth::no;
  }

  bool stops_here() {
    std::optional<Obstacle> obstacle;
    examine(true, [&](const Iterate& iterate) {
      obstacle = judge_.obstacle(iterate);
      return !obstacle || obstacle->is_certain;
    });
    if (!obstacle) return false;
    if (obstacle->is_certain) result_.verdict = Verdict::undefined;
    result_.stopped = fmt::format("at t = {}, {}", step_, obstacle->reason());
    return true;
  }

  Constants constants_at(double scale, double misread) {
    if (step_ == 0 || !all_constants_.is_constant()) {
      enclose_row(point_, misread, constants_.input(0));
      constants_.input(1).front() = Interval::enclosing(step_);
      constants_.run();
      const std::vector<Interval>& own = constants_[all_constants_];
      constant_part_.eta = big(own[0]);
      constant_part_.rate = big(Interval::exactly(1) - (own[0] + own[0]) * own[1]);
      constant_part_.allowance = big((own[0] + own[0]) * own[3]);
    }
    const std::vector<Interval>& values = constants_[all_constants_];
    if (certainly_nonpositive(values[0]))
      throw UsageError(fmt::format("with --log, --eta must be positive, but it is not at t = {}", step_));
    const Interval factor = Interval::exactly(scale);
    return {values[0], values[1], values[2], values[3] * factor * factor, values[4] * factor};
  }

  StepRecord check_step() {
    const LoggedStep sums(point_, next_, optimum_);
    const double rounding = root_size_ * (rounding_.relative * sums.largest_entry + rounding_.absolute);
    comparison_.compare(step_, point_, next_, rounding, findings_);
    StepRecord record = check_quickly(sums, rounding);
    const bool wants_all = !options_.table.empty();
    const bool is_close = !is_decided(record.correlated) || !is_decided(record.one_step);
    if ((is_close && (wants_all || !result_.violation)) ||
        (!is_decided(record.in_region) && (wants_all || !result_.in_region.failed)) ||
        ((step_ == 0 || wants_all) && !is_accurate(record.distance2)))
      check_precisely(record, false);
    return record;
  }

  StepRecord check_quickly(const LoggedStep& sums, double rounding) {
    const UpwardRounding upward;
    const double misread = misread_of(sums.largest_entry);
    const Constants given = constants_at(sums.scale, misread);
    const LoggedStep::Products step = sums.enclose(misread * root_size_, optimum_error_);
    const Slacks slacks = slacks_of(step, given, result_.is_sharp);
    const auto holds = [](const Interval& slack) {
      return slack.defined() ? truth_of(slack, Relation::nonnegative) : Truth::unsure;
    };
    const Interval unit = Interval::exactly(1 / sums.scale);
    const auto unscaled = [&](const Interval& value) {
      const bool fits = sums.scale < 0x1p400 && sums.scale > 0x1p-400;
      return fits ? big(value * square(unit)) : big(value) * square(big(unit));
    };
    StepRecord record = constant_part_;
    record.step = step_;
    record.distance2 = unscaled(square(step.distance));
    record.in_region = result_.in_region.failed && options_.table.empty()
                           ? Truth::open
                           : region_.contains(point_, misread, (step.distance * unit).upper());
    record.slack = unscaled(slacks.correlation);
    record.correlated = holds(slacks.correlation);
    record.one_step = holds(slacks.one_step);

    if (std::min(record.correlated, record.one_step) == Truth::no && !findings_.first_real_violation) {
      const Slacks blurred = slacks_of(sums.enclose(rounding, optimum_error_), given, result_.is_sharp);
      if (certainly_negative(min(blurred.correlation, blurred.one_step))) findings_.first_real_violation = step_;
    }
    if (std::min(step.distance.lower(), step.motion.lower()) > well_above * (rounding + optimum_error_) * sums.scale)
      note_constants(step, given, slacks.correlation, Interval::exactly(sums.scale));
    return record;
  }

  /// Each constant may move by the slack over its own coefficient.
  void note_constants(const LoggedStep::Products& step, const Constants& given, const Interval& slack,
                      const Interval& scale) {
    ++findings_.steps_above_rounding;
    if (result_.is_sharp) return keep_least(findings_.gamma, (given.gamma + slack / step.distance) / scale);
    keep_least(findings_.alpha, given.alpha + slack / square(step.distance));
    keep_least(findings_.beta, given.beta + slack / square(step.motion / given.eta));
    findings_.eps = max(findings_.eps.value_or(Interval()), constants_[all_constants_][3] - slack / scale / scale);
  }

  std::vector<Rational> exact_state(bool is_last) {
    std::vector<Rational> state;
    for (const bool is_next : {false, true}) {
      const bool ahead = is_next && !is_last;
      if (!reader_->is_binary()) {
        exact_rows_.append(step_ + (ahead ? 1 : 0), state);
        continue;
      }
      for (const double value : ahead ? next_ : point_) state.push_back(Rational::from_double(value));
    }
    return state;
  }

  void check_precisely(StepRecord& record, bool is_last) {
    examine(is_last, [&](const Iterate& iterate) {
      record = judge_.locate(iterate);
      if (!is_last) judge_.check_step(iterate, record);
      const bool is_checked = is_last || (is_decided(record.correlated) && is_decided(record.one_step));
      return is_checked && is_decided(record.in_region) && is_accurate(record.distance2);
    });
  }

  /// Offers the exact row at rising precision, until `is_settled`. With `is_last`, the next row is not read.
  void examine(bool is_last, const std::function<bool(const Iterate&)>& is_settled) {
    const std::vector<Rational> state = exact_state(is_last);
    const Rational number = step_;
    exact_.bind(method_.state, state);
    exact_.bind(method_.step, {&number, 1});
    for (const int bits : {128, 4096}) {
      auto known = precise_.find(bits);
      if (known == precise_.end())
        known = precise_.emplace(bits, Values({method_.state, method_.step}, method_.outputs(), {bits})).first;
      Values& values = known->second;
      for (std::size_t i = 0; i < state.size(); ++i) values.input(0)[i] = BigInterval::enclosing(state[i], bits);
      values.input(1).front() = BigInterval::enclosing(number, bits);
      values.run();
      if (is_settled({step_, values, [&] { return &exact_; }})) return;
    }
  }

  using Values = ArrayFunction<BigInterval>;

  const Method& method_;
  const RunOptions& options_;
  RunResult& result_;
  LogFindings& findings_;
  std::unique_ptr<RowReader> reader_;
  LogRounding rounding_;
  ExactRows exact_rows_;
  Judge judge_;
  LogComparison comparison_;
  /// Times the largest entry, it bounds the length of a row.
  double root_size_;

  Expr all_constants_;
  ArrayFunction<Interval> constants_;
  StepRecord constant_part_;
  /// Holds wherever a term of the checks has no value.
  Formula danger_;
  ArrayFunction<Interval> danger_terms_;
  LoggedRegion region_;
  std::vector<double> optimum_;
  double optimum_error_ = 0;
  std::map<int, Values> precise_;
  ExactEvaluator exact_;

  std::size_t step_ = 0;
  std::vector<double> point_, next_;
};

}  // namespace

void check_log(const Session& session, const Document& document, const Method& method, const RunOptions& options,
               Ledger& ledger, RunResult& result) {
  if (std::filesystem::is_fifo(options.log)) throw UsageError("the log is read more than once, so it cannot be a pipe");
  LogChecker(document, method, options, result).run(session, ledger);
}

}  // namespace basin
