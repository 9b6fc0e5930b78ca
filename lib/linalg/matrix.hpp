// Row-major matrices of any number type, and views that share their entries.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace basin {

/// Throws std::invalid_argument unless `shapes_agree`. Every function of this folder checks its shapes this way.
inline void require_shape(bool shapes_agree, const char* message) {
  if (!shapes_agree) throw std::invalid_argument(message);
}

/// A read-only window on entries that someone else owns. Transposing or slicing it copies nothing.
template <class T>
class MatrixView {
 public:
  MatrixView() = default;

  /// A `rows` x `cols` matrix, stored row after row or, if `transposed`, column after column.
  MatrixView(const T* data, std::size_t rows, std::size_t cols, bool transposed = false)
      : data_(data), rows_(rows), cols_(cols), stride_(transposed ? rows : cols), transposed_(transposed) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] bool empty() const { return rows_ == 0 || cols_ == 0; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] bool is_transposed() const { return transposed_; }
  /// The distance in memory between consecutive rows, or columns if transposed.
  [[nodiscard]] std::size_t stride() const { return stride_; }

  const T& operator()(std::size_t i, std::size_t j) const { return data_[offset(i, j)]; }

  [[nodiscard]] MatrixView transposed() const {
    MatrixView result = *this;
    std::swap(result.rows_, result.cols_);
    result.transposed_ = !transposed_;
    return result;
  }

  /// The `rows` x `cols` part whose first entry is (i, j).
  [[nodiscard]] MatrixView block(std::size_t i, std::size_t j, std::size_t rows, std::size_t cols) const {
    MatrixView result = *this;
    if (rows != 0 && cols != 0) result.data_ += offset(i, j);
    result.rows_ = rows;
    result.cols_ = cols;
    return result;
  }

 private:
  [[nodiscard]] std::size_t offset(std::size_t i, std::size_t j) const {
    return transposed_ ? j * stride_ + i : i * stride_ + j;
  }

  const T* data_ = nullptr;
  std::size_t rows_ = 0, cols_ = 0, stride_ = 0;
  bool transposed_ = false;
};

/// A matrix that owns its entries, row after row. Converts implicitly to a view.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols, const T& fill = T())
      : rows_(rows), cols_(cols), data_(rows * cols, fill) {}
  Matrix(std::size_t rows, std::size_t cols, std::vector<T> entries)
      : rows_(rows), cols_(cols), data_(std::move(entries)) {
    require_shape(data_.size() == rows * cols, "a matrix needs rows * cols entries");
  }
  explicit Matrix(MatrixView<T> view) : rows_(view.rows()), cols_(view.cols()) {
    data_.reserve(rows_ * cols_);
    for (std::size_t i = 0; i < rows_; ++i) {
      for (std::size_t j = 0; j < cols_; ++j) data_.push_back(view(i, j));
    }
  }

  [[nodiscard]] static Matrix from_rows(std::initializer_list<std::initializer_list<T>> rows) {
    const std::size_t cols = rows.size() == 0 ? 0 : rows.begin()->size();
    std::vector<T> entries;
    for (const auto& row : rows) {
      require_shape(row.size() == cols, "the rows of a matrix need one length");
      entries.insert(entries.end(), row.begin(), row.end());
    }
    return Matrix(rows.size(), cols, std::move(entries));
  }

  [[nodiscard]] static Matrix identity(std::size_t size, const T& one = T(1), const T& zero = T()) {
    Matrix result(size, size, zero);
    for (std::size_t i = 0; i < size; ++i) result(i, i) = one;
    return result;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] bool empty() const { return data_.empty(); }

  T& operator()(std::size_t i, std::size_t j) { return data_[i * cols_ + j]; }
  const T& operator()(std::size_t i, std::size_t j) const { return data_[i * cols_ + j]; }

  [[nodiscard]] std::span<T> row(std::size_t i) { return {data_.data() + i * cols_, cols_}; }
  [[nodiscard]] std::span<const T> row(std::size_t i) const { return {data_.data() + i * cols_, cols_}; }

  /// All entries, row after row. Do not resize it.
  [[nodiscard]] std::vector<T>& data() { return data_; }
  [[nodiscard]] const std::vector<T>& data() const { return data_; }

  [[nodiscard]] MatrixView<T> view() const { return {data_.data(), rows_, cols_}; }
  operator MatrixView<T>() const { return view(); }

  /// A copy; `view().transposed()` makes none.
  [[nodiscard]] Matrix transposed() const { return Matrix(view().transposed()); }

 private:
  std::size_t rows_ = 0, cols_ = 0;
  std::vector<T> data_;
};

/// The matrix of `function(entry)`, for a Matrix or a MatrixView.
template <class Source, class Function>
[[nodiscard]] auto map_entries(const Source& source, Function function) {
  using Result = decltype(function(source(0, 0)));
  std::vector<Result> entries;
  entries.reserve(source.rows() * source.cols());
  for (std::size_t i = 0; i < source.rows(); ++i) {
    for (std::size_t j = 0; j < source.cols(); ++j) entries.push_back(function(source(i, j)));
  }
  return Matrix<Result>(source.rows(), source.cols(), std::move(entries));
}

/// A vector seen as a matrix of one column.
template <class T>
[[nodiscard]] MatrixView<T> as_column(std::span<const T> vector) {
  return {vector.data(), vector.size(), 1};
}

}  // namespace basin
