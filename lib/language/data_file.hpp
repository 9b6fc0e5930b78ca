// Reads arrays of exact numbers from delimited text and from NumPy's .npy files. Faults throw InputError.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "expr/block.hpp"
#include "expr/deadline.hpp"
#include "expr/shape.hpp"
#include "language/input_error.hpp"

namespace basin {

struct DataArray {
  std::shared_ptr<const Block> block;
  Shape shape;
};

/// A single row or column of text is a vector. A .npy file keeps its shape.
[[nodiscard]] DataArray read_data_file(const std::filesystem::path& path, const Deadline& deadline = {});

/// Reads each path once. Threads may share one.
class DataCache {
 public:
  [[nodiscard]] DataArray read(const std::filesystem::path& path, const Deadline& deadline = {});

 private:
  std::mutex mutex_;
  std::map<std::filesystem::path, DataArray> arrays_;
};

/// How the program that wrote a file rounded its numbers.
struct StoredPrecision {
  enum class Kind { integer, float16, float32, float64, decimal };

  Kind kind = Kind::decimal;
  /// Of decimal text: the most significant digits, and the most decimal places, of any number read so far.
  int digits = 0;
  int places = 0;
};

/// Reads a file a row at a time, in memory that does not grow with the number of rows. Every row has the same width.
/// A .npy vector is a column; the axes of a .npy array after the first are flattened.
class RowReader {
 public:
  [[nodiscard]] static std::unique_ptr<RowReader> open(const std::filesystem::path& path);
  virtual ~RowReader() = default;

  /// Moves to the next row, or to the first. False at the end. Call it under the default rounding mode.
  [[nodiscard]] virtual bool next() = 0;

  /// The nearest double to each entry of the row, all finite. Valid until `next`.
  [[nodiscard]] virtual std::span<const double> nearest() const = 0;
  /// The entries as they are stored or written.
  [[nodiscard]] virtual std::vector<Rational> exact() const = 0;
  /// Whether `nearest` is exact in every row of the file.
  [[nodiscard]] virtual bool is_binary() const = 0;

  [[nodiscard]] virtual StoredPrecision precision() const = 0;
  /// Of the row, for messages. In a .npy file the line is the row's number, from 1.
  [[nodiscard]] virtual Place place() const = 0;
};

}  // namespace basin
