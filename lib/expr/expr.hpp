// Expressions: handles on the nodes of a graph in which equal structure means the same node.
//
// A node is a whole array. A *term* is a scalar expression made of elementwise operations on scalar constants and on
// *coordinates* (scalar variables, or entries of array variables); `entries` in transform.hpp derives terms.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/block.hpp"
#include "expr/deadline.hpp"
#include "expr/operation.hpp"
#include "expr/shape.hpp"
#include "number/rational.hpp"

namespace basin {

class Graph;
class Implicit;
struct Node;

/// Valid while its graph lives. The default is null.
class Expr {
 public:
  Expr() = default;
  explicit Expr(const Node* node) : node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  /// The same node, hence the same structure.
  bool operator==(const Expr&) const = default;

  [[nodiscard]] Graph& graph() const;
  [[nodiscard]] Op op() const;
  [[nodiscard]] const Shape& shape() const;
  [[nodiscard]] std::size_t size() const { return shape().size(); }
  [[nodiscard]] std::span<const Expr> operands() const;
  [[nodiscard]] Expr operand(std::size_t which = 0) const { return operands()[which]; }

  /// Depends on the structure only, never on the order in which nodes were made.
  [[nodiscard]] std::uint64_t hash() const;
  /// Mentions no variable.
  [[nodiscard]] bool is_constant() const;
  [[nodiscard]] bool is_term() const;
  /// Every entry is this number.
  [[nodiscard]] bool is(const Rational& number) const { return op() == Op::constant && value() == number; }
  /// A scalar variable, or an entry of an array variable.
  [[nodiscard]] bool is_coordinate() const;

  // Each of these belongs to the operations that name it in operation.hpp.
  [[nodiscard]] const Rational& value() const;
  [[nodiscard]] int index() const;
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const Block& block() const;
  [[nodiscard]] const Implicit& implicit() const;
  [[nodiscard]] std::span<const std::uint32_t> positions() const;

 private:
  const Node* node_ = nullptr;
};

/// Orders by structure, so the same in every run. Whatever a certificate refers to must be ordered by this, or by the
/// order of a traversal; never by address or by the iteration order of a hash table.
struct StructuralOrder {
  bool operator()(Expr a, Expr b) const;
};

/// What only a few nodes carry.
struct Payload {
  std::string name;
  std::shared_ptr<const Block> block;
  std::shared_ptr<const Implicit> implicit;
  std::vector<std::uint32_t> positions;
  std::vector<Expr> parts;
};

struct Node {
  Op op = Op::constant;
  bool constant = true;
  bool term = true;
  std::uint8_t arity = 0;
  int index = 0;
  const Shape* shape = nullptr;
  Expr operands[2];
  Rational value;
  std::unique_ptr<Payload> payload;
  std::uint64_t hash = 0;
  Graph* graph = nullptr;
};

}  // namespace basin

template <>
struct std::hash<basin::Expr> {
  std::size_t operator()(basin::Expr expr) const { return expr.hash(); }
};

namespace basin {

template <class Value>
using ExprMap = std::unordered_map<Expr, Value>;

/// Exact values of coordinates.
using Point = ExprMap<Rational>;

/// Owns nodes. One thread at a time may make nodes; any number may read those that exist.
/// Making a node can throw Interrupted, or TooLarge past `max_nodes`.
class Graph {
 public:
  static constexpr std::size_t max_nodes = 12'000'000;

  Graph();
  ~Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  [[nodiscard]] Expr constant(const Rational& value, const Shape& shape = {});
  [[nodiscard]] Expr data(Block block, const Shape& shape);
  [[nodiscard]] Expr data(std::shared_ptr<const Block> block, const Shape& shape);
  /// The same name and shape give the same variable. Names made by the program contain '#'.
  [[nodiscard]] Expr variable(const std::string& name, const Shape& shape = {});
  [[nodiscard]] Expr pi();
  [[nodiscard]] Expr implicit(std::shared_ptr<const Implicit> definition, const Shape& shape);

  /// Makes exactly this node. For the builders of build.hpp, which check shapes and simplify.
  [[nodiscard]] Expr make(Op op, const Shape& shape, Expr a, Expr b = {}, int index = 0,
                          std::unique_ptr<Payload> payload = nullptr);

  [[nodiscard]] std::size_t node_count() const;
  /// Remembers the result of `entries` for each array.
  [[nodiscard]] ExprMap<std::vector<Expr>>& known_entries();

  /// Of the command that is using the graph.
  Deadline deadline;

 private:
  struct Storage;
  Expr intern(Node node, const Shape& shape);

  std::unique_ptr<Storage> storage_;
};

inline Graph& Expr::graph() const { return *node_->graph; }
inline Op Expr::op() const { return node_->op; }
inline const Shape& Expr::shape() const { return *node_->shape; }
inline std::span<const Expr> Expr::operands() const {
  if (node_->op == Op::stack) return node_->payload->parts;
  return {node_->operands, node_->arity};
}
inline std::uint64_t Expr::hash() const { return node_->hash; }
inline bool Expr::is_constant() const { return node_->constant; }
inline bool Expr::is_term() const { return node_->term; }
inline bool Expr::is_coordinate() const {
  return op() == Op::variable ? shape().is_scalar() : op() == Op::entry && operand().op() == Op::variable;
}
inline const Rational& Expr::value() const { return node_->value; }
inline int Expr::index() const { return node_->index; }
inline const std::string& Expr::name() const { return node_->payload->name; }
inline const Block& Expr::block() const { return *node_->payload->block; }
inline const Implicit& Expr::implicit() const { return *node_->payload->implicit; }
inline std::span<const std::uint32_t> Expr::positions() const { return node_->payload->positions; }

/// Mixes `value` into a structural hash.
[[nodiscard]] constexpr std::uint64_t combine_hash(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ (hash >> 29) ^ (value * 0x9e3779b97f4a7c15U)) * 0xbf58476d1ce4e5b9U + 0x94d049bb133111ebU;
  return hash ^ (hash >> 32);
}

}  // namespace basin
