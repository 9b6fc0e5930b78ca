// Checks the iterates that another program logged.
#pragma once

#include "checks/common/session.hpp"
#include "checks/run/ledger.hpp"
#include "checks/run/method.hpp"

namespace basin {

/// Adds a record for each row to the ledger, and fills in `result.log`. The method is a `logged_method`.
/// Throws InputError for a bad log, UsageError, or Interrupted.
void check_log(const Session& session, const Document& document, const Method& method, const RunOptions& options,
               Ledger& ledger, RunResult& result);

}  // namespace basin
