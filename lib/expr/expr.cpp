#include "expr/expr.hpp"

#include <algorithm>
#include <deque>

#include "expr/implicit.hpp"

namespace basin {
namespace {

std::uint64_t hash_text(std::uint64_t hash, const std::string& text) {
  for (const char letter : text) hash = combine_hash(hash, static_cast<unsigned char>(letter));
  return hash;
}

std::uint64_t hash_payload(std::uint64_t hash, const Payload& payload) {
  hash = hash_text(hash, payload.name);
  if (payload.block) hash = combine_hash(hash, payload.block->hash());
  if (payload.implicit) {
    hash = hash_text(hash, payload.implicit->kind());
    for (const Expr parameter : payload.implicit->parameters()) hash = combine_hash(hash, parameter.hash());
  }
  for (const std::uint32_t position : payload.positions) hash = combine_hash(hash, position);
  return hash;
}

bool same_payload(const Payload& a, const Payload& b) {
  const bool same_block = a.block == b.block || *a.block == *b.block;
  const bool same_implicit = a.implicit == b.implicit || (a.implicit->kind() == b.implicit->kind() &&
                                                          a.implicit->parameters() == b.implicit->parameters());
  return same_block && same_implicit && a.name == b.name && a.positions == b.positions && a.parts == b.parts;
}

bool same_node(const Node& a, const Node& b) {
  return a.hash == b.hash && a.op == b.op && a.shape == b.shape && a.index == b.index &&
         a.operands[0] == b.operands[0] && a.operands[1] == b.operands[1] && a.value == b.value &&
         (!a.payload || same_payload(*a.payload, *b.payload));
}

/// Fills in what follows from the operation and its operands.
void derive_properties(Node& node) {
  node.hash = combine_hash(static_cast<std::uint64_t>(node.op) + 1, static_cast<std::uint64_t>(node.index));
  for (const std::size_t extent : node.shape->extents()) node.hash = combine_hash(node.hash, extent);
  if (node.op == Op::constant) node.hash = combine_hash(node.hash, node.value.hash());
  if (node.payload) node.hash = hash_payload(node.hash, *node.payload);
  node.constant = node.op != Op::variable;
  node.term = node.shape->is_scalar() && node.op < Op::sum;
  for (const Expr operand : Expr(&node).operands()) {
    node.hash = combine_hash(node.hash, operand.hash());
    node.constant = node.constant && operand.is_constant();
    node.term = node.term && operand.is_term();
  }
  if (node.op == Op::entry) node.term = node.operands[0].op() == Op::variable || node.operands[0].op() == Op::implicit;
}

/// With `sources_of`, all that `same_node` compares.
struct OwnParts {
  explicit OwnParts(Expr node)
      : op(node.op()), index(node.index()), extents(node.shape().extents().begin(), node.shape().extents().end()) {
    if (op == Op::variable) name = node.name();
    if (op == Op::implicit) name = node.implicit().kind();
    if (op == Op::gather || op == Op::scatter) positions.assign(node.positions().begin(), node.positions().end());
    if (op == Op::constant) values.push_back(node.value());
    for (std::size_t i = 0; op == Op::data && i < node.size(); ++i) values.push_back(node.block()[i]);
  }
  auto operator<=>(const OwnParts&) const = default;

  Op op;
  int index;
  std::vector<std::size_t> extents;
  std::string name;
  std::vector<std::uint32_t> positions;
  std::vector<Rational> values;
};

std::vector<Expr> sources_of(Expr node) {
  if (node.op() == Op::implicit) return node.implicit().parameters();
  return {node.operands().begin(), node.operands().end()};
}

bool is_uniform(const Block& block) {
  const auto values = block.nearest();
  if (std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) != values.end()) return false;
  for (std::size_t i = 1; i < block.size(); ++i) {
    if (block[i] != block[0]) return false;
  }
  return true;
}

}  // namespace

// Different nodes can share a hash, as do data that agree to double precision. A map must still tell them apart.
bool StructuralOrder::operator()(Expr a, Expr b) const {
  while (a != b) {
    if (a.hash() != b.hash()) return a.hash() < b.hash();
    if (const auto own = OwnParts(a) <=> OwnParts(b); own != 0) return own < 0;
    const std::vector<Expr> left = sources_of(a), right = sources_of(b);
    if (left.size() != right.size()) return left.size() < right.size();
    const auto [first, second] = std::mismatch(left.begin(), left.end(), right.begin());
    std::tie(a, b) = std::pair(*first, *second);
  }
  return false;
}

struct Graph::Storage {
  std::deque<Node> nodes;
  std::vector<const Node*> slots = std::vector<const Node*>(1024);  // open addressing, at most half full
  std::deque<Shape> shapes{Shape()};
  ExprMap<std::vector<Expr>> entries;
  std::size_t requests = 0;

  const Shape* intern(const Shape& shape) {
    const auto known = std::find(shapes.begin(), shapes.end(), shape);
    return known != shapes.end() ? &*known : &shapes.emplace_back(shape);
  }

  const Node*& slot_for(const Node& node) {
    for (std::size_t place = node.hash;; ++place) {
      const Node*& slot = slots[place & (slots.size() - 1)];
      if (slot == nullptr || same_node(*slot, node)) return slot;
    }
  }

  void grow() {
    slots.assign(4 * slots.size(), nullptr);
    for (const Node& node : nodes) slot_for(node) = &node;
  }
};

Graph::Graph() : storage_(std::make_unique<Storage>()) {}
Graph::~Graph() = default;

Expr Graph::intern(Node node, const Shape& shape) {
  if (++storage_->requests % 1024 == 0) deadline.check();
  node.graph = this;
  node.shape = storage_->intern(shape);
  derive_properties(node);
  const Node*& slot = storage_->slot_for(node);
  if (slot != nullptr) return Expr(slot);
  if (node_count() >= max_nodes) throw TooLarge("the expressions need more than 12 million operations");
  const Expr made(slot = &storage_->nodes.emplace_back(std::move(node)));
  if (2 * node_count() > storage_->slots.size()) storage_->grow();
  return made;
}

Expr Graph::constant(const Rational& value, const Shape& shape) {
  Node node;
  if (shape.size() != 0) node.value = value;
  return intern(std::move(node), shape);
}

Expr Graph::data(Block block, const Shape& shape) {
  return data(std::make_shared<const Block>(std::move(block)), shape);
}

Expr Graph::data(std::shared_ptr<const Block> block, const Shape& shape) {
  if (block->size() != shape.size()) throw ShapeError("the data do not fill " + shape.describe());
  if (is_uniform(*block)) return constant(block->size() == 0 ? Rational() : (*block)[0], shape);
  auto payload = std::make_unique<Payload>();
  payload->block = std::move(block);
  return make(Op::data, shape, {}, {}, 0, std::move(payload));
}

Expr Graph::variable(const std::string& name, const Shape& shape) {
  auto payload = std::make_unique<Payload>();
  payload->name = name;
  return make(Op::variable, shape, {}, {}, 0, std::move(payload));
}

Expr Graph::pi() { return make(Op::pi, {}, {}); }

Expr Graph::implicit(std::shared_ptr<const Implicit> definition, const Shape& shape) {
  auto payload = std::make_unique<Payload>();
  payload->implicit = std::move(definition);
  return make(Op::implicit, shape, {}, {}, 0, std::move(payload));
}

Expr Graph::make(Op op, const Shape& shape, Expr a, Expr b, int index, std::unique_ptr<Payload> payload) {
  Node node;
  node.op = op;
  node.arity = b ? 2 : a ? 1 : 0;
  node.operands[0] = a;
  node.operands[1] = b;
  node.index = index;
  node.payload = std::move(payload);
  return intern(std::move(node), shape);
}

std::size_t Graph::node_count() const { return storage_->nodes.size(); }
ExprMap<std::vector<Expr>>& Graph::known_entries() { return storage_->entries; }

}  // namespace basin
