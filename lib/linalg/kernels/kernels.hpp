// The few products that are compiled once per instruction set. Internal to this folder.
// Only plain data crosses this boundary, so that no inline function is shared with wide code.
#pragma once

#include <cstddef>

namespace basin::kernels {

struct Operand {
  const double* data;
  std::ptrdiff_t rows, cols, stride;
  bool by_columns;
};

/// Each runs on the calling thread, in its rounding mode. C is stored by rows, `stride` apart.
struct Table {
  /// C += sign A B, for a sign of 1 or -1.
  void (*add_product)(const Operand& a, const Operand& b, double sign, double* c, std::ptrdiff_t stride);
  /// The lower triangle of C += A B, for A stored by columns and B by rows.
  void (*add_lower_product)(const Operand& a, const Operand& b, double* c, std::ptrdiff_t stride);
  /// y = A x.
  void (*apply)(const Operand& a, const double* x, double* y);
};

extern const Table baseline, avx2, avx512;

}  // namespace basin::kernels
