#include "checks/fit/fit.hpp"

#include <fmt/core.h>

#include "checks/common/text.hpp"

namespace basin {
namespace {

class Fit {
 public:
  Fit(const Study& study, const Source& source, const FitOptions& options)
      : options_(options), search_(study.search(problem_of(study, source, options))) {}

  void run() {
    while (search_.advance()) {
    }
  }
  void write(CertificateWriter& writer) const { search_.write(writer); }

  [[nodiscard]] FitResult result(const std::string& /*stopped*/) const {
    return {options_.name, options_.maximises, options_.low, options_.high, search_.bracket(), {}, 0};
  }

  [[nodiscard]] std::string progress() const {
    const Bracket bracket = search_.bracket();
    return fmt::format("{}: proved at {}, fails at {}", options_.name, bracket.proved ? show(*bracket.proved) : "?",
                       bracket.failed ? show(*bracket.failed) : "?");
  }

 private:
  static ThresholdProblem problem_of(const Study& study, const Source& source, const FitOptions& options) {
    const std::optional<Expression> value = study.document->value_of(options.name);
    if (!value || !value->expr.shape().is_scalar() || !value->expr.is_constant())
      throw UsageError(fmt::format("{} has no `let {}` that is a number", study.document->file_name, options.name));
    if (options.low >= options.high) throw UsageError("--between needs LO below HI");
    static_cast<void>(study.session.select(*study.document));

    const auto family = [&session = study.session, text = Source{source.path, study.document->text},
                         name = options.name](const Rational& at) {
      const Overrides overrides{{name, at.to_string()}};
      Instance instance{std::make_shared<const Document>(session.read(text, overrides)), {}, overrides};
      for (const Claim* claim : session.select(*instance.document)) instance.claims.push_back(as_stated(*claim));
      return instance;
    };
    Tolerance tolerance = relative_tolerance(options.tolerance);
    tolerance.absolute *= min(options.high - options.low, 1);
    return {.family = family,
            .safe = options.maximises ? options.low : options.high,
            .risky = options.maximises ? options.high : options.low,
            .tolerance = tolerance,
            .is_arbitrary = true};
  }

  const FitOptions& options_;
  ThresholdSearch search_;
};

/// Why a closed bracket lacks an end. Empty if it has both.
std::string remark_on(const FitResult& result) {
  const Bracket& bracket = result.bracket;
  if (!bracket.is_closed || (bracket.proved && bracket.failed)) return {};
  return fmt::format("nothing changes between {} and {}: {}; widen --between", show(result.low), show(result.high),
                     bracket.proved ? fmt::format("the claims still hold at {}", show(*bracket.proved))
                                    : "no value that was tried makes the claims hold");
}

}  // namespace

FitResult fit(const Source& source, const FitOptions& options) { return conduct<Fit>(source, options, "fit"); }

Json to_json(const FitResult& result) {
  const Bracket& bracket = result.bracket;
  Json json = Json::object().set("name", result.name).set("proved", bracket.proved).set("refuted", bracket.refuted());
  json.set("complete", bracket.is_closed).set("failed", bracket.failed);
  json.set("failure", bracket.failure ? to_json(*bracket.failure) : Json());
  json.set("undecided", bracket.undecided).set("trials", bracket.trials);
  if (const std::string remark = remark_on(result); !remark.empty()) json.set("remark", remark);
  if (!result.stopped.empty()) json.set("stopped", result.stopped);
  return json.set("seconds", result.seconds);
}

std::string to_text(const FitResult& result) {
  const Bracket& bracket = result.bracket;
  std::string text = fmt::format("the {} {}   {:.3f} s   {} values tried\n", result.maximises ? "largest" : "smallest",
                                 result.name, result.seconds, bracket.trials);
  if (bracket.proved)
    text += fmt::format("  {:9} at {} = {}\n", show(Verdict::proved), result.name, show(*bracket.proved));
  if (bracket.failure) {
    const ClaimResult& failure = *bracket.failure;
    text += fmt::format("  {:9} at {} = {}: {}\n", show(failure.verdict), result.name, show(*bracket.failed),
                        failure.name.empty() ? failure.reason : failure.name);
    if (failure.evidence)
      text += to_text(*failure.evidence, failure.term.empty() ? "" : failure.term + " has no value: " + failure.reason);
  }
  if (const std::string remark = remark_on(result); !remark.empty()) text += fmt::format("  {}\n", remark);
  return bracket.is_closed ? text : text + unfinished_text(result.stopped);
}

Status status_of(const FitResult& result) {
  return !result.bracket.is_closed ? Status::undecided : result.bracket.proved ? Status::success : Status::failure;
}

}  // namespace basin
