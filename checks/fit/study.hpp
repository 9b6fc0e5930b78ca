// The frame that fit, bound and audit share: a session, its document, a time limit and a certificate.
#pragma once

#include "checks/common/certificate_writer.hpp"
#include "checks/fit/threshold.hpp"

namespace basin {

struct CertifyingOptions : Options {
  /// Where to write a certificate of the verdicts that the answer rests on; empty for none.
  std::filesystem::path certificate;
};

/// What a `Work` is given.
struct Study {
  const Session& session;
  std::shared_ptr<const Document> document;
  bool keep_cells = false;
  /// To be called when the result has changed.
  std::function<void()> on_change;

  /// Adds the last two to a problem.
  [[nodiscard]] ThresholdSearch search(ThresholdProblem problem) const {
    problem.keep_cells = keep_cells;
    problem.on_change = on_change;
    return ThresholdSearch(std::move(problem));
  }
};

/// A search that is not bounded by the user looks this far.
[[nodiscard]] inline Rational far_end() { return 1'000'000'000'000; }

/// Throws UsageError unless it is positive.
[[nodiscard]] Tolerance relative_tolerance(const Rational& share);

/// "the time limit ... was reached", or that no method settles the rest; then what to try. A whole line, indented.
[[nodiscard]] std::string unfinished_text(const std::string& stopped);

/// Runs a `Work(study, source, options)`, which has `run()`, `result(stopped)`, `progress()` and `write(writer)`.
/// If time runs out, the result and the certificate hold what is known.
template <class Work, class OwnOptions>
[[nodiscard]] auto conduct(const Source& source, const OwnOptions& options, const std::string& command) {
  const Session session(options);
  const bool certifies = !options.certificate.empty();
  if (certifies) require_writable(options.certificate, source.path);
  std::optional<Work> work;
  const auto result_now = [&](const std::string& stopped) {
    auto result = work ? work->result(stopped) : decltype(work->result(stopped))();
    result.stopped = stopped;
    result.seconds = session.seconds();
    return result;
  };
  Study study{session, nullptr, certifies, [&] {
                session.report([&] { return work->progress(); });
                if (options.on_partial)
                  session.offer_partial([known = result_now("it was stopped")] { return answer_of(known); });
              }};
  std::string stopped;
  try {
    study.document = std::make_shared<const Document>(session.read(source));
    work.emplace(study, source, options);
    work->run();
  } catch (const Interrupted&) {
    stopped = session.why_stopped();
  }
  if (work) study.document->graph->deadline = {};
  if (certifies && work) {
    CertificateWriter writer(options.certificate, study.document->fingerprint, command);
    work->write(writer);
    writer.finish();
  }
  return result_now(stopped);
}

}  // namespace basin
