// The syntax tree of a claim file. It refers to the source.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "language/source.hpp"

namespace basin {

struct Syntax {
  enum class Kind {
    number,       ///< `text`
    text,         ///< `text`, which was in quotes
    name,         ///< `text`
    list,         ///< the children, or one generator
    call,         ///< of the name `text`, with the children
    keyword,      ///< the argument `text` = child
    index,        ///< the first child, at the others
    slice,        ///< start, stop, step
    absent,       ///< a part of a slice
    transpose,    ///< of the child
    negative,     ///< of the child
    arithmetic,   ///< children with `operators` between them, from left to right; flat, so that long sums are shallow
    comparison,   ///< likewise
    membership,   ///< element, region or set
    conjunction,  ///< of the children
    disjunction,  ///< of the children
    negation,     ///< of the child
    implication,  ///< premise, conclusion
    choice,       ///< value, `if` condition, `else` value
    generator,    ///< the element, then loops and filters
    loop,         ///< for `text` in child
    filter,       ///< if child
  };

  Kind kind = Kind::absent;
  Span span;
  std::string_view text;
  std::vector<Syntax> children;
  std::vector<std::string_view> operators;
};

struct Statement {
  enum class Kind { let, def, var, assume, claim };

  Kind kind = Kind::let;
  Span span;
  std::string_view name;
  Span name_span;
  std::vector<std::string_view> parameters;
  std::vector<Syntax> extents;
  /// The right side, condition or region. Only a `var` may lack one.
  std::optional<Syntax> body;
};

}  // namespace basin
