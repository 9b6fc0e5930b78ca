#include "language/data_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "language/data/readers.hpp"
#include "language/limits.hpp"
#include "language/source.hpp"

namespace basin {
namespace {

// Only a .npy file has a `shape`, which it states before its rows.
std::unique_ptr<RowReader> open_reader(const std::filesystem::path& path, std::optional<Shape>& shape) {
  std::ifstream stream = open_input(path);
  if (stream.peek() != 0x93 && path.extension() != ".npy") return open_delimited(std::move(stream), path.string());
  return open_npy(std::move(stream), path.string(), shape.emplace());
}

bool doubles_are_exact(const RowReader& reader) {
  if (reader.is_binary()) return true;
  const auto row = reader.nearest();
  return reader.precision().kind == StoredPrecision::Kind::integer &&
         std::all_of(row.begin(), row.end(), [](double x) { return std::abs(x) < 0x1p53; });
}

}  // namespace

std::unique_ptr<RowReader> RowReader::open(const std::filesystem::path& path) {
  std::optional<Shape> unused;
  return open_reader(path, unused);
}

DataArray read_data_file(const std::filesystem::path& path, const Deadline& deadline) {
  std::optional<Shape> shape;
  const std::unique_ptr<RowReader> reader = open_reader(path, shape);
  const auto check_size = [&](std::size_t size) {
    if (size <= limits::array_entries) return;
    throw InputError({path.string(), 0, 0, 0, ""}, fmt::format("the file has over {} entries", limits::array_entries));
  };
  std::vector<double> doubles;
  std::vector<Rational> rationals;
  if (shape) {
    check_size(shape->size());
    doubles.reserve(shape->size());
  }
  std::size_t rows = 0;
  std::size_t width = 0;
  for (; reader->next(); ++rows) {
    width = reader->nearest().size();
    if (width > 64 || rows % 256 == 0) deadline.check();
    check_size((rows + 1) * width);
    if (rationals.empty() && doubles_are_exact(*reader)) {
      doubles.insert(doubles.end(), reader->nearest().begin(), reader->nearest().end());
      continue;
    }
    for (const double earlier : std::exchange(doubles, {})) rationals.push_back(Rational::from_double(earlier));
    for (Rational& value : reader->exact()) rationals.push_back(std::move(value));
  }
  if (!shape) shape = rows == 1 || width == 1 ? Shape{rows * width} : Shape{rows, width};
  if (rationals.empty()) return {std::make_shared<const Block>(std::move(doubles)), *shape};
  return {std::make_shared<const Block>(std::move(rationals)), *shape};
}

DataArray DataCache::read(const std::filesystem::path& path, const Deadline& deadline) {
  const std::scoped_lock lock(mutex_);
  const auto known = arrays_.find(path);
  return known != arrays_.end() ? known->second : arrays_.emplace(path, read_data_file(path, deadline)).first->second;
}

}  // namespace basin
