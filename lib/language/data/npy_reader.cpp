// NumPy's .npy format, versions 1 to 3.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstring>

#include "language/data/readers.hpp"
#include "language/source.hpp"

namespace basin {
namespace {

constexpr std::size_t longest_header = 65'536;
constexpr std::size_t buffer_bytes = std::size_t{1} << 21;
constexpr std::size_t widest_row = 50'000'000;

double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  const double size =
      exponent == 31 ? HUGE_VAL : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return (bits & 0x8000U) != 0 ? -size : size;
}

class NpyReader final : public RowReader {
 public:
  NpyReader(std::ifstream stream, std::string name) : stream_(std::move(stream)), name_(std::move(name)) {
    const std::string header = read_header();
    read_type(field(header, "descr"));
    const std::string_view order = field(header, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False")) refuse("its header is damaged");
    read_shape(field(header, "shape"));
    by_columns_ = order.starts_with("True") && shape_.rank() > 1;
    rows_ = shape_.is_scalar() ? 1 : shape_[0];
    start_ = stream_.tellg();
    const auto present = static_cast<std::size_t>(stream_.seekg(0, std::ios::end).tellg() - start_);
    const std::size_t needed = shape_.size() * item_size_;
    if (present != needed) {
      refuse(fmt::format("{} takes {} bytes, but it holds {}{}", shape_.describe(), needed, present,
                         present > needed ? "; if arrays were saved one after another, stack them and save once" : ""));
    }
    if (shape_.size() / rows_ > widest_row) refuse(fmt::format("a row has over {} entries", widest_row));
    row_.resize(shape_.size() / rows_);
  }

  [[nodiscard]] const Shape& shape() const { return shape_; }

  bool next() override {
    if (read_ == rows_) return false;
    if (read_ == first_buffered_ + buffered_) fill_buffer();
    ++read_;
    bool finite = true;
    for (std::size_t column = 0; column < row_.size(); ++column) {
      row_[column] = to_double(bits_at(column));
      finite &= std::isfinite(row_[column]);
    }
    if (!finite) {
      const auto bad = std::find_if(row_.begin(), row_.end(), [](double x) { return !std::isfinite(x); });
      const std::size_t position = (read_ - 1) * row_.size() + static_cast<std::size_t>(bad - row_.begin());
      throw InputError({name_, 0, 0, 0, ""}, fmt::format("entry {} is NaN or infinite", shape_.subscript(position)));
    }
    return true;
  }

  [[nodiscard]] std::span<const double> nearest() const override { return row_; }
  [[nodiscard]] bool is_binary() const override { return kind_ == 'f' || item_size_ < 8; }
  [[nodiscard]] Place place() const override { return {name_, read_, 0, 0, ""}; }

  [[nodiscard]] std::vector<Rational> exact() const override {
    std::vector<Rational> values;
    for (std::size_t column = 0; column < row_.size(); ++column) {
      values.push_back(is_binary()    ? Rational::from_double(row_[column])
                       : kind_ == 'u' ? Rational(bits_at(column))
                                      : Rational(static_cast<std::int64_t>(bits_at(column))));
    }
    return values;
  }

  [[nodiscard]] StoredPrecision precision() const override {
    using Kind = StoredPrecision::Kind;
    if (kind_ != 'f') return {Kind::integer};
    return {item_size_ == 2 ? Kind::float16 : item_size_ == 4 ? Kind::float32 : Kind::float64};
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError({name_, 0, 0, 0, ""}, "cannot read this as a .npy file: " + cause);
  }

  void read_bytes(char* target, std::size_t count) {
    if (!stream_.read(target, static_cast<std::streamsize>(count))) refuse("it ends too soon");
  }

  std::string read_text(std::size_t count) {
    std::string text(count, '\0');
    read_bytes(text.data(), count);
    return text;
  }

  std::string read_header() {
    const std::string start = read_text(8);
    if (start.starts_with("PK")) refuse("it is an archive; save one array with numpy.save");
    if (!start.starts_with("\x93NUMPY")) refuse("it does not begin as one does");
    if (start[6] < 1 || start[6] > 3 || start[7] != 0)
      refuse(fmt::format("version {}.{} is not known", int{start[6]}, int{start[7]}));
    std::size_t length = 0;
    int shift = 0;
    for (const char byte : read_text(start[6] == 1 ? 2 : 4)) {
      length |= std::size_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
    }
    if (length > longest_header) refuse("its header is too long");
    std::string header = read_text(length);
    std::replace(header.begin(), header.end(), '"', '\'');
    std::erase_if(header, [](unsigned char byte) { return std::isspace(byte) != 0; });
    return header;
  }

  // The rest of the header after this key.
  [[nodiscard]] std::string_view field(std::string_view header, std::string_view key) const {
    const std::string label = fmt::format("'{}':", key);
    const std::size_t at = header.find(label);
    if (at == std::string_view::npos) refuse(fmt::format("its header has no {}", key));
    return header.substr(at + label.size());
  }

  // The format allows whatever numpy.dtype takes: a kind and a size, a name, or a letter.
  void read_type(std::string_view text) {
    constexpr std::string_view known[][3] = {{"f2", "float16", "e"}, {"f4", "float32", "f"}, {"f8", "float64", "d"},
                                             {"i1", "int8", "b"},    {"i2", "int16", "h"},   {"i4", "int32", "i"},
                                             {"i8", "int64", "q"},   {"u1", "uint8", "B"},   {"u2", "uint16", "H"},
                                             {"u4", "uint32", "I"},  {"u8", "uint64", "Q"},  {"b1", "bool", "?"}};
    std::string_view type = text.starts_with('\'') ? text.substr(1, text.find('\'', 1) - 1) : "";
    big_endian_ = type.starts_with('>') || (!type.starts_with('<') && std::endian::native == std::endian::big);
    if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);
    for (const auto& spellings : known) {
      if (std::find(std::begin(spellings), std::end(spellings), type) == std::end(spellings)) continue;
      kind_ = spellings[0][0];
      item_size_ = static_cast<std::size_t>(spellings[0][1] - '0');
      return;
    }
    refuse(type.starts_with('c') ? "its entries are complex; save the real and imaginary parts as two arrays"
                                 : "its entries are not float16, float32, float64, integers or booleans");
  }

  void read_shape(std::string_view text) {
    if (!text.starts_with('(') || text.find(')') == std::string_view::npos) refuse("its header is damaged");
    std::vector<std::size_t> extents;
    for (const char* at = text.data() + 1; *at != ')';) {
      const auto [after, error] = std::from_chars(at, text.data() + text.size(), extents.emplace_back());
      if (error != std::errc()) refuse("its header is damaged");
      if (extents.back() == 0) refuse("its array is empty");
      for (at = after; *at == 'L' || *at == ',';) ++at;
    }
    try {
      shape_ = Shape(extents);
    } catch (const ShapeError& error) {
      refuse(error.what());
    }
  }

  // Where a column of the flattened rows comes among the columns of a file in Fortran order.
  [[nodiscard]] std::size_t stored_column(std::size_t column) const {
    std::size_t stored = 0;
    for (std::size_t axis = shape_.rank() - 1; axis > 0; column /= shape_[axis--]) {
      stored = stored * shape_[axis] + column % shape_[axis];
    }
    return stored;
  }

  // The buffer keeps the file's order. In Fortran order each column costs a seek, so it takes many rows at a time.
  void fill_buffer() {
    const std::size_t row_bytes = row_.size() * item_size_;
    first_buffered_ = read_;
    buffered_ = std::min(rows_ - read_, std::max<std::size_t>(buffer_bytes / row_bytes, by_columns_ ? 64 : 1));
    buffer_.resize(buffered_ * row_bytes);
    const std::size_t pieces = by_columns_ ? row_.size() : 1;
    const std::size_t piece_bytes = buffer_.size() / pieces;
    for (std::size_t piece = 0, end = SIZE_MAX; piece < pieces; ++piece) {
      const std::size_t offset = by_columns_ ? (stored_column(piece) * rows_ + read_) * item_size_ : read_ * row_bytes;
      if (offset != end) stream_.seekg(start_ + static_cast<std::streamoff>(offset));
      read_bytes(buffer_.data() + piece * piece_bytes, piece_bytes);
      end = offset + piece_bytes;
    }
  }

  [[nodiscard]] std::uint64_t bits_at(std::size_t column) const {
    const std::size_t row = read_ - 1 - first_buffered_;
    const char* bytes =
        buffer_.data() + (by_columns_ ? column * buffered_ + row : row * row_.size() + column) * item_size_;
    std::uint64_t bits = 0;
    if (item_size_ == sizeof bits && big_endian_ == (std::endian::native == std::endian::big)) {
      std::memcpy(&bits, bytes, sizeof bits);
      return bits;
    }
    for (std::size_t i = 0; i < item_size_; ++i) {
      bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : item_size_ - 1 - i]);
    }
    return bits;
  }

  [[nodiscard]] double to_double(std::uint64_t bits) const {
    if (kind_ == 'f' && item_size_ == 8) return std::bit_cast<double>(bits);
    if (kind_ == 'f') return item_size_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : from_half(bits);
    if (kind_ == 'b') return bits != 0 ? 1 : 0;
    if (kind_ == 'u') return static_cast<double>(bits);
    const std::size_t unused = 64 - 8 * item_size_;
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  }

  std::ifstream stream_;
  std::string name_;
  std::streampos start_;
  Shape shape_;
  char kind_ = 'f';
  std::size_t item_size_ = 8;
  bool big_endian_ = false;
  bool by_columns_ = false;
  std::size_t rows_ = 0, read_ = 0, first_buffered_ = 0, buffered_ = 0;
  std::vector<char> buffer_;
  std::vector<double> row_;
};

}  // namespace

std::unique_ptr<RowReader> open_npy(std::ifstream stream, std::string name, Shape& shape) {
  auto reader = std::make_unique<NpyReader>(std::move(stream), std::move(name));
  shape = reader->shape();
  return reader;
}

}  // namespace basin
