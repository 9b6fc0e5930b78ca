// Puts the common options into effect for the length of one command.
#pragma once

#include <memory>

#include "checks/common/options.hpp"
#include "language/document.hpp"

namespace basin {

/// The first local variable of a command. Starts the clock, limits the threads, and gives this thread the default
/// floating-point state until it ends. The options must outlive it. Any thread may call its functions.
class Session {
 public:
  /// Throws UsageError.
  explicit Session(const Options& options);
  ~Session();

  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  /// Since the start.
  [[nodiscard]] double seconds() const;
  /// Once the deadline has passed: "the time limit of 60 s was reached", or "interrupted".
  [[nodiscard]] std::string why_stopped() const;

  /// With the options' overrides and arrays, then `further`. Each data file is loaded once in a session.
  /// Throws InputError, Interrupted, or UsageError if the options name a claim that the file lacks.
  [[nodiscard]] Document read(const Source& source, const Overrides& further = {}) const;
  /// The claims that the options name, in the file's order. Throws InputError if the file has no claim.
  [[nodiscard]] std::vector<const Claim*> select(const Document& document) const;

  /// Passes `line()` to `Options::on_progress`, unless the last one is recent. Cheap to call often.
  void report(const std::function<std::string()>& line) const;
  /// See `Options::on_partial`. The function must own, or share, all that it reads.
  void offer_partial(std::function<Answer()> known) const;

 private:
  struct State;

  const Options* options_;
  Deadline::Clock::time_point start_ = Deadline::Clock::now();
  Deadline deadline_;
  std::unique_ptr<State> state_;
};

}  // namespace basin
