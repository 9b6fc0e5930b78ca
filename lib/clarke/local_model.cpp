#include "clarke/local_model.hpp"

#include <algorithm>
#include <map>

#include "clarke/norm_form.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/transform.hpp"

namespace basin::clarke {
namespace {

// What the model knows of one term.
struct Jet {
  Real value;
  Slope slope;
  Expr smooth;
  bool is_affine = true;

  [[nodiscard]] bool is_flat() const { return is_affine && slope.coordinates.empty() && slope.kinks.empty(); }
};

struct NotShownLipschitz {};

Slope combined(const Slope& a, const Real& p, const Slope& b, const Real& q) {
  return {sparse_sum(sparse_sum({}, a.coordinates, p), b.coordinates, q),
          sparse_sum(sparse_sum({}, a.kinks, p), b.kinks, q)};
}

Jet linear_combination(const Jet& a, const Real& p, const Jet& b, const Real& q) {
  Graph& graph = a.smooth.graph();
  return {p * a.value + q * b.value, combined(a.slope, p, b.slope, q),
          p.term(graph) * a.smooth + q.term(graph) * b.smooth, a.is_affine && b.is_affine};
}

Jet multiple(const Jet& a, const Real& factor) { return linear_combination(a, factor, a, 0); }

void drop_hidden_zeros(Slope& slope) {
  for (SparseVector* entries : {&slope.coordinates, &slope.kinks}) {
    std::erase_if(*entries, [](const auto& entry) { return entry.second.known_sign() == 0; });
  }
}

Real value_of(Expr constant) {
  const auto value = exact_value(constant);
  return value ? Real(*value) : Real(constant);
}

bool is_inside_domain(Expr node, const Real& a, const Real& b) {
  switch (node.op()) {
    case Op::divide:
      return b.sign() != 0;
    case Op::sqrt:
    case Op::log:
    case Op::real_power:
      return a.sign() > 0;
    case Op::asin:
    case Op::acos:
      return (1 - abs(a)).sign() > 0;
    case Op::tan:
      return Real(cos(a.term(node.graph()))).sign() != 0;
    case Op::jump:
      return a.sign() != 0;
    default:
      return true;
  }
}

// t * |t|^r or |t| * |t|^r, for r > 0.
struct DampedRoot {
  Expr factor, root;
  Rational exponent;
};

std::optional<DampedRoot> damped_root(Expr node) {
  for (std::size_t which = 0; which < 2 && node.op() == Op::multiply; ++which) {
    const Expr factor = node.operand(which), root = node.operand(1 - which);
    if (root.op() != Op::sqrt && (root.op() != Op::real_power || root.operand(1).op() != Op::constant)) continue;
    const Rational exponent = root.op() == Op::sqrt ? Rational(1, 2) : root.operand(1).value();
    if (exponent > 0 && root.operand() == abs(factor)) return DampedRoot{factor, root, exponent};
  }
  return std::nullopt;
}

class ModelBuilder {
 public:
  ModelBuilder(Expr parameter, Expr point) : graph_(parameter.graph()), by_direction_(VectorOrder{&graph_}) {
    model_.coordinates = entries(parameter);
    model_.point = vector_of(point);
    for (std::size_t i = 0; i < model_.dimension(); ++i) {
      jets_[model_.coordinates[i]] = {model_.point[i], {{{i, 1}}, {}}, model_.coordinates[i]};
    }
  }

  LocalModel finish(Expr term) && {
    const Jet& top = jet(term);
    model_.value = top.value;
    model_.smooth = top.smooth;
    model_.slope = top.slope;
    drop_hidden_zeros(model_.slope);
    return std::move(model_);
  }

 private:
  const Jet& jet(Expr term) {
    const auto is_leaf = [this](Expr node) {
      return node.is_constant() || is_leaf_term(node) || jets_.contains(node) || damped_root(node);
    };
    for (const Expr node : postorder({&term, 1}, is_leaf)) {
      if (jets_.contains(node)) continue;
      if (jets_.size() % 256 == 0) graph_.deadline.check();
      jets_.emplace(node, jet_of_node(node));
    }
    return jets_.at(term);
  }

  Jet jet_of_node(Expr node) {
    if (node.is_constant()) return {Real(node), {}, node};
    if (is_leaf_term(node)) throw TooLarge("the function depends on a variable other than its parameter");
    if (const auto damped = damped_root(node)) return of_damped_root(node, *damped);
    const Jet &a = jets_.at(node.operands().front()), &b = jets_.at(node.operands().back());
    if (node.op() == Op::abs) return absolute_value(a);
    if (node.op() == Op::max) return maximum(a, b);
    if (node.op() == Op::sign) {
      if (a.value.sign() == 0) throw NotShownLipschitz();
      return constant(a.value.sign());
    }
    const auto linear = linearise(node, a.value, b.value);
    if (!linear) return root_at_zero(node, a);
    const bool is_linear = node.op() == Op::add || node.op() == Op::subtract ||
                           (node.op() == Op::multiply && (a.is_flat() || b.is_flat())) ||
                           (node.op() == Op::divide && b.is_flat()) || (a.is_flat() && b.is_flat());
    const bool unchanged = a.smooth == node.operands().front() && b.smooth == node.operands().back();
    return {linear->value, combined(a.slope, linear->in_first, b.slope, linear->in_second),
            unchanged ? node : apply_operation(node.op(), a.smooth, b.smooth, node.index()),
            is_linear && a.is_affine && b.is_affine};
  }

  // The product is continuously differentiable, with the slope 0 where t is.
  Jet of_damped_root(Expr node, const DampedRoot& parts) {
    const Jet factor = jet(parts.factor), size = jet(parts.root.operand());
    if (size.value.sign() != 0) {
      const Jet root = jet(parts.root);
      return {factor.value * root.value, combined(factor.slope, root.value, root.slope, factor.value),
              factor.smooth * root.smooth, false};
    }
    return {0, {}, factor.smooth * pow(size.smooth, node.graph().constant(parts.exponent)), false};
  }

  Jet constant(const Rational& value) { return {value, {}, graph_.constant(value)}; }

  Jet absolute_value(const Jet& a) {
    const int sign = a.value.sign();
    return sign == 0 ? active_kink({a}, 2) : multiple(a, sign);
  }

  Jet maximum(const Jet& a, const Jet& b) {
    const int sign = (a.value - b.value).sign();
    if (sign != 0) return sign > 0 ? a : b;
    const Real half = Rational(1, 2);
    Jet result = linear_combination(linear_combination(a, half, b, half), 1,
                                    active_kink({linear_combination(a, 1, b, -1)}, 2), half);
    result.value = a.value;
    return result;
  }

  Jet root_at_zero(Expr node, const Jet& base) {
    const auto form = norm_form(node);
    if (!form || base.value.sign() != 0) throw NotShownLipschitz();
    std::vector<Jet> components;
    for (const Expr component : form->components) components.push_back(jet(component));
    Jet length = active_kink(std::move(components), form->p);
    if (form->degree == 1 || length.is_flat()) return length;
    return {0, {}, pow(length.smooth, graph_.constant(form->degree)), false};
  }

  // The norm of arguments that all vanish at the point.
  Jet active_kink(std::vector<Jet> arguments, const Rational& p) {
    for (Jet& argument : arguments) drop_hidden_zeros(argument.slope);
    std::erase_if(arguments, [](const Jet& argument) { return argument.is_flat(); });
    if (arguments.empty()) return constant(0);
    Kink kink{graph_.variable("kink#" + std::to_string(model_.kinks.size())), {}, {}, p};
    kink.is_affine = arguments.size() == 1 && arguments.front().is_affine;
    for (Jet& argument : arguments) {
      kink.arguments.push_back(argument.smooth);
      kink.slopes.push_back(std::move(argument.slope));
    }
    if (kink.arguments.size() == 1) {
      if (const auto earlier = as_multiple_of_earlier(kink)) return *earlier;
    }
    model_.kinks.push_back(std::move(kink));
    return symbol(model_.kinks.size() - 1);
  }

  Jet symbol(std::size_t j) { return {0, {{}, {{j, 1}}}, model_.kinks[j].symbol, model_.kinks[j].is_affine}; }

  // Otherwise records the kink as the next one.
  std::optional<Jet> as_multiple_of_earlier(const Kink& kink) {
    const Slope& slope = kink.slopes.front();
    if (slope.coordinates.empty() && slope.kinks.empty()) return std::nullopt;
    const Real leading = (slope.coordinates.empty() ? slope.kinks : slope.coordinates).front().second;
    if (!leading.known_sign()) return std::nullopt;
    Vector key;
    for (const auto& [i, value] : slope.coordinates) key.insert(key.end(), {Rational(i), value / leading});
    for (const auto& [j, value] : slope.kinks) key.insert(key.end(), {-1 - Rational(j), value / leading});
    auto& parallel = by_direction_[std::move(key)];
    for (const auto& [j, its_leading] : parallel) {
      const Kink& other = model_.kinks[j];
      const Real ratio = leading / its_leading;
      if ((kink.is_affine && other.is_affine) ||
          is_identically_zero(kink.arguments.front() - ratio.term(graph_) * other.arguments.front())) {
        return multiple(symbol(j), abs(ratio));
      }
    }
    parallel.emplace_back(model_.kinks.size(), leading);
    return std::nullopt;
  }

  Graph& graph_;
  LocalModel model_;
  ExprMap<Jet> jets_;
  std::map<Vector, SparseVector, VectorOrder> by_direction_;  // earlier kinks and their leading slopes
};

}  // namespace

SparseVector sparse_sum(const SparseVector& a, const SparseVector& b, const Real& factor) {
  if (factor.is_plain_zero()) return a;
  SparseVector total;
  total.reserve(std::max(a.size(), b.size()));
  auto next = a.begin();
  for (const auto& [index, value] : b) {
    while (next != a.end() && next->first < index) total.push_back(*next++);
    Real entry = factor * value;
    if (next != a.end() && next->first == index) entry += (next++)->second;
    if (!entry.is_plain_zero()) total.emplace_back(index, std::move(entry));
  }
  total.insert(total.end(), next, a.end());
  return total;
}

std::optional<Linearised> linearise(Expr node, const Real& a, const Real& b) {
  if (!is_inside_domain(node, a, b)) return std::nullopt;
  if (node.op() == Op::add) return Linearised{a + b, 1, 1};
  if (node.op() == Op::subtract) return Linearised{a - b, 1, -1};
  if (node.op() == Op::multiply) return Linearised{a * b, b, a};
  Graph& graph = node.graph();
  const Expr x = graph.variable("operand#0"), y = graph.variable("operand#1");
  const Expr generic = apply_operation(node.op(), x, y, node.index());
  const std::vector<Expr> formulas = {generic, gradient(generic, x), gradient(generic, y)};
  const std::vector<Expr> values = substitute(formulas, {{x, a.term(graph)}, {y, b.term(graph)}});
  if (a.is_rational() && b.is_rational())
    return Linearised{value_of(values[0]), value_of(values[1]), value_of(values[2])};
  return Linearised{Real(values[0]), Real(values[1]), Real(values[2])};
}

Vector LocalModel::dense(const SparseVector& entries) const {
  Vector v(dimension());
  for (const auto& [i, entry] : entries) v[i] = entry;
  return v;
}

Vector LocalModel::gradient(const Slope& partials, std::span<const Vector> of_kinks) const {
  Vector v = dense(partials.coordinates);
  for (const auto& [j, entry] : partials.kinks) v = plus(std::move(v), of_kinks[j], entry);
  return v;
}

std::optional<LocalModel> local_model(const ScalarFunction& function, Expr point) {
  if (!point.is_constant()) throw TooLarge("the point depends on a variable");
  try {
    return ModelBuilder(function.parameter, point).finish(term_of(function.body));
  } catch (const NotShownLipschitz&) {
    return std::nullopt;
  }
}

}  // namespace basin::clarke
