#include "kernel/spectral/ridge.hpp"

#include "expr/build.hpp"
#include "kernel/spectral/combination.hpp"
#include "kernel/spectral/gram.hpp"

namespace basin::spectral {
namespace {

bool is_profile_leaf(Expr node) { return node.is_constant() || !is_elementwise(node.op()); }

/// Calls `recognise` on the term without its constant scalar factors, which then multiply the profile.
template <class Recognise>
std::optional<Ridge> through_factors(Expr term, Recognise recognise) {
  const auto [factor, core] = without_factors(term);
  std::optional<Ridge> ridge = recognise(core);
  if (ridge) ridge->profile = factor * ridge->profile;
  return ridge;
}

}  // namespace

std::optional<Ridge> as_ridge(Expr rows, const Frame& frame) {
  Graph& graph = rows.graph();
  Ridge ridge{{}, {}, graph.variable("ridge#argument", rows.shape()), graph.variable("ridge#parameter", rows.shape())};
  Substitution arguments;
  for (const Expr node : postorder({&rows, 1}, is_profile_leaf)) {
    if (node.is_constant() || !is_profile_leaf(node)) continue;
    const bool is_product = node.op() == Op::matmul && node.shape().rank() == 1 && node.operand(0).is_constant();
    const Expr matrix = is_product ? node.operand(0) : graph.constant(1), source = is_product ? node.operand(1) : node;
    const bool is_parameter = frame.parameter && source == frame.parameter->variable;
    if ((source != frame.variable() && !is_parameter) || node.shape() != rows.shape()) return std::nullopt;
    if (ridge.matrix && ridge.matrix != matrix) return std::nullopt;
    ridge.matrix = matrix;
    arguments.emplace(node, is_parameter ? ridge.parameter : ridge.argument);
  }
  if (!ridge.matrix) return std::nullopt;
  ridge.profile = substitute(rows, arguments);
  return ridge;
}

std::optional<Ridge> as_ridge_field(Expr term, const Frame& frame) {
  return through_factors(term, [&](Expr field) -> std::optional<Ridge> {
    const bool is_product = field.op() == Op::matmul;
    auto ridge = as_ridge(is_product ? field.operand(1) : field, frame);
    if (!ridge || ridge->matrix.shape().is_scalar() == is_product) return std::nullopt;
    if (!is_product) return ridge;
    const auto ratio = ratio_of(terms_of(field.operand(0)), terms_of(normal_form(transpose(ridge->matrix))));
    if (!ratio) return std::nullopt;
    ridge->profile = *ratio * ridge->profile;
    return ridge;
  });
}

std::optional<Ridge> as_ridge_value(Expr term, const Frame& frame) {
  return through_factors(
      term, [&](Expr value) { return value.op() == Op::sum ? as_ridge(value.operand(), frame) : std::nullopt; });
}

template <class T>
Rows<T>::Rows(Expr matrix, Setting<T>& setting) : setting_(&setting) {
  const Arithmetic<T>& arithmetic = setting.arithmetic;
  if (matrix.shape().is_scalar()) {
    lengths_.assign(setting.frame.variable().size(), arithmetic.from(1));
    return;
  }
  const std::size_t rows = matrix.shape()[0], cols = matrix.shape()[1];
  require_dense_size(cols);
  const Expr stored = matrix.op() == Op::transpose ? matrix.operand() : matrix;
  if (stored.op() == Op::data && stored.block().is_binary()) {
    exact_ = MatrixView(stored.block().nearest().data(), rows, cols, stored != matrix);
  } else {
    enclosed_ = setting.matrix(matrix);
  }
  for (std::size_t i = 0; i < rows; ++i) {
    if (i % 64 == 0) matrix.graph().deadline.check();
    const std::vector<T> entries = row(i);
    lengths_.push_back(
        exact_.empty() ? length_of(entries)
                       : sqrt(abs(enclose_product(MidRadView(exact_.block(i, 0, 1, cols)), std::span(entries))[0])));
  }
}

template <class T>
std::size_t Rows<T>::width() const {
  return is_identity() ? lengths_.size() : std::max(exact_.cols(), enclosed_.cols());
}

template <class T>
std::vector<T> Rows<T>::row(std::size_t i) const {
  std::vector<T> entries(width());
  if (is_identity()) entries[i] = setting_->arithmetic.from(1);
  for (std::size_t j = 0; j < exact_.cols(); ++j) entries[j] = setting_->arithmetic.exactly(exact_(i, j));
  for (std::size_t j = 0; j < enclosed_.cols(); ++j) entries[j] = enclosed_(i, j);
  return entries;
}

template <class T>
std::vector<T> Rows<T>::times(const std::vector<T>& vector) const {
  if (is_identity()) return vector;
  return exact_.empty() ? enclose_product(enclosed_, std::span(vector))
                        : enclose_product(MidRadView(exact_), std::span(vector));
}

template <class T>
std::vector<T> Rows<T>::transpose_times(const std::vector<T>& vector) const {
  if (is_identity()) return vector;
  return exact_.empty() ? enclose_product(enclosed_.transposed(), std::span(vector))
                        : enclose_product(MidRadView(exact_.transposed()), std::span(vector));
}

template <class T>
std::vector<T> Rows<T>::reach(Expr variable) const {
  const Extent<T>& extent = setting_->extent(variable);
  if (is_identity()) return extent.offsets;
  if (!extent.length.is_finite()) return std::vector<T>(lengths_.size(), setting_->arithmetic.from(Interval::whole()));
  const bool is_ball = !extent.centre_offset.empty();
  const std::vector<T>& start = is_ball ? extent.centre_offset : extent.offsets;
  const bool is_centred = std::all_of(start.begin(), start.end(), [](const T& x) { return certainly_zero(x); });
  std::vector<T> result = is_centred ? std::vector<T>(lengths_.size()) : times(start);
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = hull(T{}, is_ball ? result[i] + within(extent.radius * lengths_[i]) : result[i]);
  }
  return result;
}

template <class T>
void Rows<T>::add_gram(const std::vector<T>& weights, Symmetric<T>& form) const {
  if (is_identity()) {
    for (std::size_t i = 0; i < weights.size(); ++i) form.diagonal[i] += weights[i];
  } else if (exact_.empty()) {
    form.add(gram_of(enclosed_, weights, deadline()));
  } else {
    form.add(gram_of(exact_, weights, deadline()));
  }
}

template class Rows<Interval>;
template class Rows<BigInterval>;

}  // namespace basin::spectral
