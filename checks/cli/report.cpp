// --report, for every command.
#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "checks/cli/command.hpp"
#include "checks/common/atomic_file.hpp"
#include "checks/common/shell_word.hpp"
#include "checks/report/page.hpp"
#include "checks/sample/sample.hpp"

namespace basin::cli {
namespace {

std::string shown_text(const Source& source) {
  constexpr std::size_t max_bytes = 1U << 20U;
  if (source.text) return *source.text;
  std::error_code is_not_a_file;
  const std::uintmax_t size = file_size(source.path, is_not_a_file);
  if (is_not_a_file) return {};
  if (size > max_bytes) return fmt::format("({} bytes: too long to show)", size);
  std::ostringstream text;
  text << std::ifstream(source.path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

void Call::begin_report() {
  report::require_destination(text("--report"));
  claims_ = shown_text(has("FAMILY") ? template_of(source("FAMILY")) : source(has("--with") ? "--with" : "FILE"));
}

std::string Call::shell_line() const {
  std::string line = "basin " + command_->name, arguments;
  std::map<std::string, std::size_t> value_counts{{"--set", 1}, {"--claim", 1}, {"--timeout", 1}, {"--threads", 1}};
  const auto is_dashed = [](const std::string& word) { return word.starts_with("--") || word == "-h"; };
  bool needs_separator = false;
  const auto add_argument = [&](const std::string& word) {
    arguments += " " + shell_word(word);
    needs_separator |= is_dashed(word);
  };
  if (has("FILE")) add_argument(text("FILE"));
  for (const Parameter& parameter : command_->parameters) {
    if (parameter.name.starts_with("--")) {
      value_counts[parameter.name] =
          parameter.values.empty() ? 0 : 1 + std::count(parameter.values.begin(), parameter.values.end(), ' ');
    } else if (has(parameter.name)) {
      add_argument(text(parameter.name));
    }
  }
  if (text("--timeout") == command_->default_timeout) value_counts.erase("--timeout");
  std::string options;
  for (const auto& [name, count] : value_counts) {
    const std::vector<std::string> values = texts(name);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (count == 0 || i % count == 0) options += " " + name;
      if (count > 0) options += (is_dashed(values[i]) ? "=" : " ") + shell_word(values[i]);
    }
  }
  return line + (needs_separator ? options + " --" + arguments : arguments + options);
}

void Call::write_report(const Answer& answer, const Pictures& pictures) const {
  if (front_.before_report) front_.before_report(answer);
  report::Page page{command_->name, text("FAMILY"), answer, claims_, shell_line(), {}, {}};
  if (page.subject.empty())
    page.subject = has("FILE") ? std::filesystem::path(text("FILE")).filename().string() : text("EXPR");
  page.preparation =
      front_.source ? "Save the claims as file.claim." : "Run this in the folder where the report was asked for.";
  if (front_.has_arrays)
    page.preparation +=
        " The arrays that Python passed as data are not in this page: save them, and load them in the file.";
  try {
    if (pictures) page.figures = pictures();
  } catch (const std::exception& error) {
    page.figures = {{"No picture", error.what()}};
  }
  write_file(text("--report"), to_html(page));
}

}  // namespace basin::cli
