// Copies between our matrices and Eigen's. For the sources of this folder only.
#pragma once

#include <Eigen/Core>

#include "linalg/matrix.hpp"

namespace basin::detail {

inline Eigen::MatrixXd to_eigen(MatrixView<double> a) {
  const Matrix<double> by_columns(a.transposed());
  return Eigen::Map<const Eigen::MatrixXd>(by_columns.data().data(), static_cast<Eigen::Index>(a.rows()),
                                           static_cast<Eigen::Index>(a.cols()));
}

inline MatrixView<double> view_of(const Eigen::MatrixXd& a) {
  return {a.data(), static_cast<std::size_t>(a.rows()), static_cast<std::size_t>(a.cols()), true};
}

}  // namespace basin::detail
