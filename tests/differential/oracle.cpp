#include "differential/oracle/oracle.hpp"

#include <sstream>

#include "differential/oracle/builtins.hpp"

namespace basin::oracle {
namespace {

const Dual tiny = Real(ldexp(1, -120));

class Evaluation {
 public:
  Evaluation(const std::vector<Tree>& statements, Values point) : globals_(std::move(point)) {
    for (const Tree& statement : statements) {
      if (statement.head != "assume" && statement.head != "claim") declared_[statement.parts[0].head] = &statement;
    }
  }

  bool holds(const Tree& tree, const Values& locals = {}) { return of(tree, locals).integer() != 0; }

  Array of(const Tree& tree, const Values& locals = {}) {
    const auto& [head, parts] = tree;
    if (std::isdigit(head.back()) || head.back() == '.') {
      if (const auto number = Rational::parse(head)) return Dual(Real(*number));
    }
    if (locals.contains(head)) return locals.at(head);
    if (declared_.contains(head)) return parts.empty() ? global(head) : call(head, arguments(parts, locals));
    if (const auto found = array_functions.find(head); found != array_functions.end())
      return found->second(arguments(parts, locals));
    if (head == "implies") return truth(!holds(parts[0], locals) || holds(parts[1], locals));
    if (head == "if") return of(parts[holds(parts[0], locals) ? 1 : 2], locals);
    if (head == "pow") return power(parts[0], parts[1], locals);
    if (head == "in") return truth(is_in(of(parts[0], locals), parts[1], locals));
    if (head == "subscript") return subscripted(of(parts[0], locals), parts[1].parts, locals);
    if (head == "grad" || head == "hess")
      return derivative(parts[0].head, head == "grad" ? 1 : 2, of(parts[1], locals));
    return each(of(parts.at(0), locals), elementwise_functions.at(head));
  }

  bool is_in(const Array& point, const Tree& region, const Values& locals = {}) {
    const Arguments given = arguments(region.parts, locals);
    if (region.head == "list") return compares(given[0], point, -1, 0) && compares(point, given[1], -1, 0);
    const Array offset = region.head == "ball" ? each(point, given[0], std::minus()).flat() : point.flat();
    if (region.head == "sphere") return compares(product(offset, offset), Dual(1), 0, 0);
    return given[1].number().sign() >= 0 && compares(product(offset, offset), whole_power(given[1].number(), 2), -1, 0);
  }

 private:
  Array global(const std::string& name) {
    if (globals_.contains(name)) return globals_.at(name);
    const Tree& statement = *declared_.at(name);
    Array value = of(statement.head == "let" ? statement.parts[1] : Tree{"zeros", statement.parts[0].parts});
    return globals_[name] = std::move(value);
  }

  Array call(const std::string& name, const std::vector<Array>& given) {
    const Tree& statement = *declared_.at(name);
    Values locals;
    for (std::size_t i = 0; i < given.size(); ++i) locals[statement.parts[0].parts.at(i).head] = given[i];
    return of(statement.parts[1], locals);
  }

  Arguments arguments(const std::vector<Tree>& items, const Values& locals) {
    Arguments result;
    for (const Tree& item : items) append(item, locals, result);
    return result;
  }

  void append(const Tree& item, const Values& locals, Arguments& result) {
    if (item.head == "axis") {
      result.axis = of(item.parts[0], locals).integer();
    } else if (item.head == "filter") {
      if (holds(item.parts[0], locals)) append(item.parts[1], locals, result);
    } else if (item.head == "for") {
      result.generated = true;
      const Array rows = of(item.parts[1], locals);
      Values inner = locals;
      for (int i = 0; i < rows.shape[0]; ++i) {
        inner[item.parts[0].head] = take_one(rows, 0, i);
        append(item.parts[2], inner, result);
      }
    } else {
      result.push_back(of(item, locals));
    }
  }

  /// An exponent with a variable in it makes a real power, even where its value is an integer.
  Array power(const Tree& base, const Tree& exponent, const Values& locals) {
    const bool is_constant = !mentions_variable(exponent);
    return each(of(base, locals), of(exponent, locals), [&](Number x, Number p) {
      const bool is_whole = is_constant && p.level() == 0 && p.real().is_exact() && p.real().rational().is_integer();
      return is_whole ? whole_power(x, Array(p).integer()) : real_power(x, p);
    });
  }

  [[nodiscard]] bool mentions_variable(const Tree& tree) const {
    return (declared_.contains(tree.head) && declared_.at(tree.head)->head == "var") ||
           std::any_of(tree.parts.begin(), tree.parts.end(), [&](const Tree& part) { return mentions_variable(part); });
  }

  Array subscripted(Array array, const std::vector<Tree>& subscripts, const Values& locals) {
    int axis = 0;
    for (const Tree& subscript : subscripts) {
      if (subscript.head == "None") {
        array.shape = with(array.shape, axis++, 1);
      } else if (subscript.head == "slice" || subscript.head == "list") {
        const bool is_list = subscript.head == "list";
        array = take(
            array, axis,
            is_list ? arguments(subscript.parts, locals).integers() : slice(subscript, array.shape.at(axis), locals));
        ++axis;
      } else {
        array = take_one(array, axis, of(subscript, locals).integer());
      }
    }
    return array;
  }

  /// Walks the whole axis, and keeps what lies from the start up to the stop.
  Axes slice(const Tree& tree, int length, const Values& locals) {
    const auto is_given = [&](int which) { return tree.parts[which].head != "None"; };
    const auto place = [&](int which) {
      const int given = of(tree.parts[which], locals).integer();
      return given < 0 ? given + length : given;
    };
    const int step = is_given(2) ? of(tree.parts[2], locals).integer() : 1;
    Axes kept;
    for (const int i : step > 0 ? range(0, length, 1) : range(length - 1, -1, -1)) {
      const bool is_inside =
          (!is_given(0) || (i - place(0)) * step >= 0) && (!is_given(1) || (place(1) - i) * step > 0);
      if (is_inside && (kept.empty() || i == kept.back() + step)) kept.push_back(i);
    }
    return kept;
  }

  Array derivative(const std::string& name, int order, const Array& point) {
    try {
      return derivative_off_kinks(name, order, point);
    } catch (const Kink&) {
      if (jumps(name, order, point)) throw NoValue();
      throw;
    }
  }

  Array derivative_off_kinks(const std::string& name, int order, const Array& point) {
    const int level = ++levels_;
    Array result(order == 1 ? point.shape : Axes{point.size(), point.size()}, {});
    for (int i = 0; i < point.size(); ++i) {
      Array moved = point;
      for (int j = 0; j < point.size(); ++j) moved.entries[j] = Dual(level, point.entries[j], i == j ? 1 : 0);
      const Array image = order == 1 ? call(name, {moved}) : derivative(name, 1, moved);
      for (Number entry : image.entries) result.entries.push_back(entry.slope(level));
    }
    return result;
  }

  /// Whether the derivatives a tiny step to either side are far apart.
  bool jumps(const std::string& name, int order, const Array& point) try {
    Dual irregular = tiny;
    const Array step = each(point, [&](Number) { return irregular = irregular * 17 / 23; });
    const Array gap = each(derivative_off_kinks(name, order, each(point, step, std::plus())),
                           derivative_off_kinks(name, order, each(point, step, std::minus())), std::minus());
    return compares(product(gap.flat(), gap.flat()), Dual(Real(ldexp(1, -20))), 1, 1);
  } catch (const NoValue&) {
    return false;
  }

  std::map<std::string, const Tree*> declared_;
  Values globals_;
  int levels_ = 0;
};

}  // namespace

Oracle::Oracle(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) statements_.push_back(Parser(line).statement());
}

Finding Oracle::judge(const Values& point) const try {
  Evaluation evaluation(statements_, point);
  for (const auto& [keyword, parts] : statements_) {
    if (keyword == "claim") return evaluation.holds(parts[1]) ? Finding::holds : Finding::fails;
    if (keyword == "assume" && !evaluation.holds(parts[0])) return Finding::outside;
    const bool has_region = keyword == "var" && parts.size() == 2 && point.contains(parts[0].head);
    if (has_region && !evaluation.is_in(point.at(parts[0].head), parts[1])) return Finding::outside;
  }
  throw std::logic_error("there is no claim");
} catch (const NoValue&) {
  return Finding::no_value;
} catch (const Unknown&) {
  return Finding::unknown;
}

Array Oracle::value(const std::string& expression, const Values& point) const {
  return Evaluation(statements_, point).of(Parser(expression).expression());
}

}  // namespace basin::oracle
