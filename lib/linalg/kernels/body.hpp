// The kernels themselves. Each instruction set includes this once, after giving Eigen a namespace of its own.
#pragma once

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // false alarms in the AVX-512 intrinsics of g++ 12
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include <Eigen/Core>

#include "linalg/kernels/kernels.hpp"

namespace basin::kernels {
namespace {

template <int order>
using Storage = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, order>;
using Output = Eigen::Map<Storage<Eigen::RowMajor>, Eigen::Unaligned, Eigen::OuterStride<>>;

template <int order>
auto mapped(const Operand& a) {
  using Input = Eigen::Map<const Storage<order>, Eigen::Unaligned, Eigen::OuterStride<>>;
  return Input(a.data, a.rows, a.cols, Eigen::OuterStride<>(a.stride));
}

template <class Function>
void with_matrix(const Operand& a, Function function) {
  if (a.by_columns) return function(mapped<Eigen::ColMajor>(a));
  function(mapped<Eigen::RowMajor>(a));
}

inline void add_product(const Operand& a, const Operand& b, double sign, double* c, std::ptrdiff_t stride) {
  Output result(c, a.rows, b.cols, Eigen::OuterStride<>(stride));
  with_matrix(a, [&](const auto& left) {
    with_matrix(b, [&](const auto& right) { result.noalias() += sign * (left * right); });
  });
}

inline void add_lower_product(const Operand& a, const Operand& b, double* c, std::ptrdiff_t stride) {
  Output result(c, a.rows, b.cols, Eigen::OuterStride<>(stride));
  result.triangularView<Eigen::Lower>() += mapped<Eigen::ColMajor>(a) * mapped<Eigen::RowMajor>(b);
}

inline void apply(const Operand& a, const double* x, double* y) {
  Eigen::Map<Eigen::VectorXd> result(y, a.rows);
  with_matrix(a, [&](const auto& matrix) { result.noalias() = matrix * Eigen::Map<const Eigen::VectorXd>(x, a.cols); });
}

}  // namespace
}  // namespace basin::kernels
