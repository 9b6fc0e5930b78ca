#include "checks/export/export.hpp"

#include <fmt/core.h>

#include "checks/common/atomic_file.hpp"
#include "checks/common/session.hpp"
#include "language/smtlib/export.hpp"

namespace basin {

ExportResult export_claim(const Source& source, const ExportOptions& options) {
  const Session session(options);
  if (!options.out.empty()) require_writable(options.out, source.path);
  const Document document = session.read(source);
  const std::vector<const Claim*> claims = session.select(document);
  if (claims.size() != 1)
    throw UsageError(fmt::format("a script holds one claim: choose it, as in --claim {}", claims.front()->name));
  ExportResult result{claims.front()->name, to_smtlib(*claims.front()), options.out};
  if (!options.out.empty()) write_file(options.out, result.script);
  return result;
}

Json to_json(const ExportResult& result) {
  return Json::object().set("claim", result.claim).set("script", result.script);
}

std::string to_text(const ExportResult& result) {
  return result.out.empty() ? result.script : fmt::format("wrote {}\n", result.out.string());
}

}  // namespace basin
