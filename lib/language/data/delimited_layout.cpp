#include "language/data/delimited_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "language/data/delimited_fields.hpp"
#include "language/source.hpp"

namespace basin {
namespace {

using Fields = std::vector<std::string_view>;

bool is_number(std::string_view field) { return parse_field(field).has_value(); }
bool is_digits(std::string_view field) { return !field.empty() && std::all_of(field.begin(), field.end(), is_digit); }
bool is_zero_padded(std::string_view field) { return field.size() > 1 && field[0] == '0' && is_digit(field[1]); }
bool is_decimal(std::string_view field) { return field.find_first_of(".,eE") != std::string_view::npos; }
bool is_unnamed(std::string_view name) { return name.empty() || name.starts_with("Unnamed: "); }

// Three letters in a row that are no mark for a missing number.
bool has_word(std::string_view field) {
  const auto is_letter = [](unsigned char byte, bool) { return std::isalpha(byte) != 0; };
  return !marks_no_number(field) && std::search_n(field.begin(), field.end(), 3, true, is_letter) != field.end();
}

// The numbers 0, 1, 2, ... or, from 1, those of R.
bool counts_from(std::size_t first, std::span<const std::string_view> fields) {
  return std::all_of(fields.begin(), fields.end(),
                     [&](std::string_view field) { return field == std::to_string(first++); });
}

// pandas numbers the columns that have no names.
bool are_names(std::span<const std::string_view> fields) {
  return !fields.empty() && (counts_from(0, fields) || std::none_of(fields.begin(), fields.end(), resembles_number));
}

class Examiner {
 public:
  Examiner(const std::string& file, std::span<const DelimitedLine> lines) : file_(file), lines_(lines) {}

  DelimitedLayout run(char declared) {
    find_first_row(declared);
    for (std::size_t i = layout_.titles; i < lines_.size(); ++i) rows_.push_back(fields_at(i));
    check_titles();
    if (layout_.labels == 0) {
      if (layout_.titles > 0) compare_with_header();
      refuse_numbered_header();
      if (layout_.delimiter == ',' && declared == 0) refuse_split_decimals();
    }
    const auto shows_decimal_comma = [](std::string_view field) {
      return field.find(',') != std::string_view::npos && !may_group_thousands(field);
    };
    layout_.comma_is_decimal =
        layout_.delimiter == ';' || std::any_of(rows_.begin(), rows_.end(), [&](const Fields& row) {
          const auto labels = static_cast<std::ptrdiff_t>(std::min(layout_.labels, row.size()));
          return std::any_of(row.begin() + labels, row.end(), shows_decimal_comma);
        });
    return layout_;
  }

 private:
  [[nodiscard]] Fields fields_at(std::size_t line) const {
    Fields fields;
    split_fields(lines_[line].text, layout_.delimiter, fields);
    return fields;
  }

  [[nodiscard]] const DelimitedLine& first_row() const { return lines_[layout_.titles]; }

  /// Of the rows that reach so far.
  [[nodiscard]] Fields column(std::size_t which) const {
    Fields fields;
    for (const Fields& row : rows_) {
      if (which < row.size()) fields.push_back(row[which]);
    }
    return fields;
  }

  [[noreturn]] void refuse_bad_field(std::size_t line, const std::string& note) const {
    const Fields fields = fields_at(line);
    const auto bad = std::find_if_not(fields.begin(), fields.end(), is_number);
    refuse_field(file_, lines_[line], bad == fields.end() ? std::string_view() : *bad, {note});
  }

  // The first line that some delimiter splits into numbers, perhaps after labels.
  void find_first_row(char declared) {
    const std::string delimiters = declared != 0 ? std::string(1, declared) : ";\t, |";
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      for (const char delimiter : delimiters) {
        layout_ = {delimiter, i};
        const Fields fields = fields_at(i);
        if (fields.size() < (delimiter == ',' || declared != 0 ? 1U : 2U)) continue;
        layout_.labels = i == 0 ? 0 : labels_before(fields);
        if (std::all_of(fields.begin() + static_cast<std::ptrdiff_t>(layout_.labels), fields.end(), is_number)) return;
      }
    }
    if (lines_.empty()) throw InputError({file_, 0, 0, 0, ""}, "the file holds no numbers");
    const std::size_t line = std::min<std::size_t>(1, lines_.size() - 1);
    const std::string& text = lines_[line].text;
    const std::size_t found = text.find_first_of(";\t,");
    layout_.delimiter = found == std::string::npos ? ' ' : text[found];
    refuse_bad_field(line, text.find('[') != std::string::npos
                               ? "write a row on each line without brackets, as numpy.savetxt does"
                               : "no row of the file is all numbers");
  }

  // pandas and R's write.csv leave the labels of the rows unnamed. R's write.table omits that name, and quotes the
  // rest.
  [[nodiscard]] std::size_t labels_before(const Fields& row) const {
    const std::size_t above = layout_.titles - 1;
    const Fields header = fields_at(above);
    if (header.size() + 1 == row.size()) {
      const bool quotes_text_only =
          lines_[above].text.starts_with('"') && first_row().text.starts_with('"') && !first_row().text.ends_with('"');
      return quotes_text_only && are_names(header) && (is_digits(row[0]) || !resembles_number(row[0])) ? 1 : 0;
    }
    const auto named = std::find_if_not(header.begin(), header.end(), is_unnamed);
    if (header.size() != row.size() || !are_names({named, header.end()})) return 0;
    return static_cast<std::size_t>(named - header.begin());
  }

  // A line above the first row is dropped only if it cannot be a row with a slip or a remark in it.
  void check_titles() const {
    const std::size_t width = rows_[0].size();
    for (std::size_t i = 0; i + (layout_.labels > 0 ? 1 : 0) < layout_.titles; ++i) {
      const Fields fields = fields_at(i);
      const auto numbers = static_cast<std::size_t>(std::count_if(fields.begin(), fields.end(), resembles_number));
      if (!fields.empty() && numbers == 0) continue;
      const bool begins_as_row = numbers >= width && resembles_number(fields[0]);
      if (fields.size() != width && !begins_as_row && std::any_of(fields.begin(), fields.end(), has_word)) continue;
      refuse_bad_field(i, "if this line is a title or a header, begin it with #");
    }
    // A title in the last cell of its line looks like the header of several columns of labels.
    for (std::size_t j = 1; j < layout_.labels; ++j) {
      if (!fields_at(layout_.titles - 1)[j].empty() || rows_[0][j].empty()) continue;
      refuse_line(file_, first_row(), rows_[0][j], "is this column data, or labels? It has no name",
                  {"save with index=False; or begin the line above with #, to keep every column"});
    }
  }

  void compare_with_header() const {
    const Fields header = fields_at(layout_.titles - 1), first = column(0);
    if (header.size() > rows_[0].size() && layout_.delimiter != ' ' && first_row().text.ends_with(layout_.delimiter))
      refuse_field(file_, first_row(), {});
    const bool is_title = header.size() == 1 && header[0].find(' ') != std::string_view::npos;
    if (header.size() + 1 != rows_[0].size() || is_title || first.size() < 2) return;
    if (!counts_from(0, first) && !counts_from(1, first)) return;
    refuse_line(file_, first_row(), first[0], "is this column data, or the numbers of the rows? It has no name",
                {"save with index=False or row.names=FALSE; or begin the line above with #, to keep every column"});
  }

  // pandas writes a point or an exponent in every float, so a bare 0,1,2 stands out above such columns.
  void refuse_numbered_header() const {
    const bool has_header = layout_.titles > 0 && fields_at(layout_.titles - 1).size() == rows_[0].size();
    if (has_header || !counts_from(0, rows_[0])) return;
    std::size_t decimal_columns = 0;
    for (std::size_t j = 0; j < rows_[0].size(); ++j) {
      const Fields fields = column(j);
      decimal_columns += fields.size() > 1 && std::all_of(fields.begin() + 1, fields.end(), is_decimal) ? 1 : 0;
    }
    if (decimal_columns < std::min<std::size_t>(2, rows_[0].size())) return;
    refuse_line(file_, first_row(), {}, "is this row data, or the column numbers that pandas writes?",
                {"begin a header with #, or save with header=False; if it is data, write its 0 as 0.0"});
  }

  // One column with decimal commas splits into pairs of integers. "-0,5" and "1,05" give it away.
  void refuse_split_decimals() const {
    const auto may_be_split = [](const Fields& row) {
      if (row.empty() || row.size() > 2) return false;
      const std::string_view whole = row[0].substr(row[0].starts_with('-') ? 1 : 0);
      return row.size() == 1 || (is_digits(whole) && !is_zero_padded(whole) && !row[1].empty() && is_digit(row[1][0]));
    };
    if (rows_.size() < 2 || !std::all_of(rows_.begin(), rows_.end(), may_be_split)) return;
    const bool has_one_name = layout_.titles > 0 && fields_at(layout_.titles - 1).size() == 1 &&
                              lines_[layout_.titles - 1].text.find_first_of(", ") == std::string::npos;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].size() != 2 || !(has_one_name || rows_[i][0] == "-0" || is_zero_padded(rows_[i][1]))) continue;
      refuse_line(file_, lines_[layout_.titles + i], {}, "are these two numbers, or one with a comma in it?",
                  {"make the first line sep=; for decimal commas, or sep=, for two columns"});
    }
  }

  const std::string& file_;
  std::span<const DelimitedLine> lines_;
  DelimitedLayout layout_;
  std::vector<Fields> rows_;
};

}  // namespace

DelimitedLayout layout_of(const std::string& file, std::span<const DelimitedLine> lines, char declared) {
  return Examiner(file, lines).run(declared);
}

void refuse_line(const std::string& file, const DelimitedLine& line, std::string_view field, const std::string& message,
                 std::vector<std::string> notes) {
  Place place{file, line.number, 0, count_characters(field), line.text};
  if (field.data() != nullptr) place.column = count_characters({line.text.data(), field.data()}) + 1;
  throw InputError(place, message, std::move(notes));
}

void refuse_field(const std::string& file, const DelimitedLine& line, std::string_view field,
                  std::vector<std::string> notes) {
  refuse_line(file, line, field,
              field.empty() ? "a value is missing" : fmt::format("'{}' is not a finite number", field.substr(0, 40)),
              std::move(notes));
}

}  // namespace basin
