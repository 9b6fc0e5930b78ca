#include "expr/transform.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "expr/array_operation.hpp"
#include "expr/build.hpp"
#include "expr/evaluate.hpp"

namespace basin {
namespace {

bool by_name(Expr a, Expr b) {
  const auto key = [](Expr x) {
    const Expr whole = x.op() == Op::entry ? x.operand() : x;
    return std::tuple<const std::string&, std::uint64_t, int>(whole.name(), whole.hash(), x.index());
  };
  return key(a) < key(b);
}

/// Rebuilds `nodes`, which are in postorder, except those that `images` already holds.
std::vector<Expr> rebuild_all(std::span<const Expr> roots, const std::vector<Expr>& nodes, ExprMap<Expr> images,
                              const std::function<Expr(Expr, Expr)>& change) {
  std::vector<Expr> operands;
  const auto image_of = [&](Expr node) {
    const auto image = images.find(node);
    return image == images.end() ? node : image->second;
  };
  for (const Expr node : nodes) {
    if (images.contains(node)) continue;
    operands.clear();
    for (const Expr operand : node.operands()) operands.push_back(image_of(operand));
    const Expr image = change ? change(node, rebuild(node, operands)) : rebuild(node, operands);
    if (image != node) images.emplace(node, image);
  }
  std::vector<Expr> results;
  for (const Expr root : roots) results.push_back(image_of(root));
  return results;
}

std::vector<Expr> entries_of_leaf(Expr leaf) {
  std::vector<Expr> terms;
  terms.reserve(leaf.size());
  for (std::size_t i = 0; i < leaf.size(); ++i) terms.push_back(entry(leaf, i));
  return terms;
}

/// Computes constant arrays as numbers, which leaves no nodes behind for the intermediate values.
bool learn_exact_entries(Expr array) {
  const bool is_bulky =
      array.size() > 16 || array.op() == Op::matmul || array.op() == Op::sum || array.op() == Op::entry;
  if (!array.is_constant() || !is_bulky) return false;
  const auto values = exact_values(array);
  if (!values) return false;
  std::vector<Expr> terms;
  for (const Rational& value : *values) terms.push_back(array.graph().constant(value));
  array.graph().known_entries().emplace(array, std::move(terms));
  return true;
}

bool is_linear_node(Expr node) {
  return node.op() == Op::add || node.op() == Op::subtract ||
         (node.op() == Op::multiply && node.operand(0).op() == Op::constant);
}

}  // namespace

std::vector<Expr> postorder(std::span<const Expr> roots, const std::function<bool(Expr)>& is_leaf) {
  std::vector<Expr> order;
  boost::unordered_flat_set<Expr, std::hash<Expr>> seen;
  std::vector<std::pair<Expr, std::span<const Expr>>> path;  // each with the operands still to visit
  const auto visit = [&](Expr node) {
    if (!seen.insert(node).second) return;
    path.emplace_back(node, is_leaf && is_leaf(node) ? std::span<const Expr>() : node.operands());
  };
  for (const Expr root : roots) {
    for (visit(root); !path.empty();) {
      auto& [node, rest] = path.back();
      if (rest.empty()) {
        order.push_back(node);
        path.pop_back();
      } else {
        const Expr next = rest.front();
        rest = rest.subspan(1);
        visit(next);
      }
    }
  }
  return order;
}

std::vector<Expr> variables_of(std::span<const Expr> roots) {
  std::vector<Expr> found = postorder(roots, [](Expr node) { return node.is_constant(); });
  std::erase_if(found, [](Expr node) { return node.op() != Op::variable; });
  std::sort(found.begin(), found.end(), by_name);
  return found;
}

std::vector<Expr> coordinates_of(std::span<const Expr> terms) {
  std::vector<Expr> found = postorder(terms, [](Expr node) { return node.is_constant(); });
  std::erase_if(found, [](Expr node) { return !node.is_coordinate(); });
  std::sort(found.begin(), found.end(), by_name);
  return found;
}

bool mentions(Expr root, Expr node) {
  const std::vector<Expr> nodes = postorder(root);
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

std::vector<Expr> substitute(std::span<const Expr> roots, const Substitution& replacements) {
  const auto nodes = postorder(roots, [&](Expr node) { return replacements.contains(node); });
  ExprMap<Expr> images;
  for (const Expr node : nodes) {
    const auto replacement = replacements.find(node);
    if (replacement != replacements.end()) images.emplace(node, broadcast_to(replacement->second, node.shape()));
  }
  return rebuild_all(roots, nodes, std::move(images), {});
}

Expr substitute(Expr root, const Substitution& replacements) { return substitute({&root, 1}, replacements).front(); }

std::vector<Expr> rewrite(std::span<const Expr> roots, const std::function<Expr(Expr, Expr)>& change) {
  return rebuild_all(roots, postorder(roots), {}, change);
}

Substitution assign(std::span<const Expr> variables, const Point& point) {
  Substitution replacements;
  for (const Expr variable : variables) {
    std::vector<Rational> values;
    for (const Expr coordinate : entries(variable)) {
      const auto known = point.find(coordinate);
      values.push_back(known == point.end() ? Rational() : known->second);
    }
    replacements.emplace(variable, variable.graph().data(Block(std::move(values)), variable.shape()));
  }
  return replacements;
}

const std::vector<Expr>& entries(Expr array) {
  Graph& graph = array.graph();
  auto& known = graph.known_entries();
  if (const auto found = known.find(array); found != known.end()) return found->second;
  const auto is_ready = [&](Expr node) { return node.is_term() || known.contains(node) || learn_exact_entries(node); };
  for (const Expr node : postorder({&array, 1}, is_ready)) {
    if (known.contains(node)) continue;
    if (node.is_term() || node.operands().empty()) {
      known.emplace(node, entries_of_leaf(node));
      continue;
    }
    known.emplace(node,
                  apply_to_entries<Expr>(
                      node, [&](Expr operand) -> const std::vector<Expr>& { return known.at(operand); },
                      apply_operation<Expr>, [&](const std::vector<Expr>& addends) { return sum(graph, addends); }));
  }
  return known.at(array);
}

std::size_t scalar_cost(std::span<const Expr> roots) {
  std::size_t cost = 0;
  for (const Expr node : postorder(roots, [](Expr below) { return below.is_constant(); })) {
    if (node.is_constant()) continue;
    cost += node.op() == Op::matmul ? 2 * node.size() * node.operand(1).shape()[0]
            : node.op() == Op::sum  ? node.operand().size()
                                    : node.size();
  }
  return cost;
}

std::vector<Addend> addends_of(Expr expr) {
  const std::vector<Expr> nodes = postorder({&expr, 1}, [](Expr node) { return !is_linear_node(node); });
  const Expr one = expr.graph().constant(1);
  ExprMap<Rational> factors{{expr, 1}};
  Rational constant;
  std::vector<Addend> addends;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    const Rational factor = factors[*node];
    if (factor.is_zero()) continue;
    if (node->op() == Op::constant) {
      constant += factor * node->value();
    } else if (!is_linear_node(*node)) {
      addends.push_back({factor, *node});
    } else if (node->op() == Op::multiply) {
      factors[node->operand(1)] += factor * node->operand(0).value();
    } else {
      factors[node->operand(0)] += factor;
      factors[node->operand(1)] += node->op() == Op::add ? factor : -factor;
    }
  }
  std::reverse(addends.begin(), addends.end());
  if (!constant.is_zero()) addends.push_back({constant, one});
  return addends;
}

}  // namespace basin
