#include "language/smtlib/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "language/smtlib/s_expression.hpp"
#include "language/smtlib/theory.hpp"

namespace basin::smtlib {
namespace {

constexpr std::string_view ignored_commands[] = {"set-logic",
                                                 "set-info",
                                                 "set-option",
                                                 "get-model",
                                                 "get-value",
                                                 "get-info",
                                                 "get-option",
                                                 "get-proof",
                                                 "echo",
                                                 "get-unsat-core",
                                                 "get-assertions",
                                                 "get-assignment",
                                                 "get-unsat-assumptions"};

// Those of the theories Core and Reals, which nothing may declare again or hide.
constexpr std::string_view theory_symbols[] = {"true", "false", "not", "=>", "and", "or", "xor", "=", "distinct",
                                               "ite",  "+",     "-",   "*",  "/",   "<",  "<=",  ">", ">="};
constexpr std::string_view reserved_words[] = {"!", "_", "as", "let", "exists", "forall", "match", "par"};

bool is_among(std::span<const std::string_view> words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_symbol(const SExpression& syntax) {
  if (syntax.kind != SExpression::Kind::word) return syntax.kind == SExpression::Kind::quoted_symbol;
  return !is_digit(syntax.word[0]) && syntax.word[0] != '#' && syntax.word[0] != ':' &&
         !is_among(reserved_words, syntax.word);
}

std::uint64_t hash_of(const std::vector<Term>& terms) {
  std::uint64_t hash = 0;
  for (const Term& term : terms) {
    const Boolean* boolean = std::get_if<Boolean>(&term);
    hash = combine_hash(hash, boolean != nullptr ? boolean->formula.hash() : std::get<Real>(term)[0].value.hash());
  }
  return hash;
}

void expect_shape(bool right, const SExpression& syntax, std::string_view form) {
  if (!right) fail(syntax.span, fmt::format("expected {}", form));
}

std::string_view new_symbol(const SExpression& syntax) {
  expect_shape(is_symbol(syntax), syntax, "a name");
  if (is_among(theory_symbols, syntax.word))
    fail(syntax.span, fmt::format("{} belongs to the theory, and cannot be declared", syntax.word));
  return syntax.word;
}

bool is_boolean_sort(const SExpression& sort) {
  if (!is_symbol(sort) || (sort.word != "Bool" && sort.word != "Real")) {
    fail(sort.span, fmt::format("the sort {} is not supported: only Real and Bool are", sort.span.quote()));
  }
  return sort.word == "Bool";
}

void expect_sort(const Term& term, const SExpression& sort, const SExpression& place) {
  if (std::holds_alternative<Boolean>(term) == is_boolean_sort(sort)) return;
  fail(place.span, fmt::format("expected a term of the sort {}", sort.word));
}

void expect_pairs(const SExpression& list, std::string_view form) {
  expect_shape(list.is_list(), list, form);
  std::unordered_set<std::string_view> names;
  for (const SExpression* pair : list.items) {
    expect_shape(pair->size() == 2, *pair, form);
    const SExpression& name = (*pair)[0];
    if (!names.insert(new_symbol(name)).second) fail(name.span, fmt::format("{} is bound twice here", name.word));
  }
}

class Script {
 public:
  explicit Script(Elaborator& elaborator) : elaborator_(elaborator), theory_(elaborator) {}

  Claim run(const SExpression& commands) {
    for (const SExpression* command : commands.items) {
      if (command->head() == "exit") break;
      try {
        execute(*command);
      } catch (const std::length_error& error) {
        fail(command->span, error.what());
      }
    }
    return theory_.claim(std::move(assertions_));
  }

 private:
  /// A constant, or a `define-fun` with parameters and the results of its uses so far.
  struct Global {
    std::size_t order = 0;
    Term value;
    const SExpression* definition = nullptr;
    std::unordered_multimap<std::uint64_t, std::pair<std::vector<Term>, Term>> results;
  };

  /// Names are seen only within the call that bound them.
  struct Binding {
    Term value;
    std::size_t call = 0;
  };

  /// A list whose operands, and then perhaps a body, are being evaluated.
  struct Frame {
    const SExpression* syntax = nullptr;
    std::vector<Term> operands{};
    /// The pairs that are in scope while the body is evaluated.
    const SExpression* bindings = nullptr;
    Global* function = nullptr;
  };

  void execute(const SExpression& command) {
    const std::string_view name = command.head();
    expect_shape(!name.empty(), command, "a command in brackets");
    if (is_among(ignored_commands, name)) return;
    if (name == "check-sat") {
      // Some solvers take assumptions here.
      expect_shape(command.size() == 1, command, "(check-sat)");
      checked_ = true;
    } else if (name == "assert") {
      expect_shape(command.size() == 2, command, "(assert TERM)");
      if (checked_) fail(command.span, "an assertion after check-sat is not supported: put each query in its own file");
      const Term term = evaluate(command[1]);
      expect_shape(std::holds_alternative<Boolean>(term), command[1], "a term of the sort Bool");
      assertions_.push_back(std::get<Boolean>(term).formula);
    } else if (name == "declare-const" || name == "declare-fun") {
      declare(command, name == "declare-fun");
    } else if (name == "define-const" || name == "define-fun") {
      define(command, name == "define-fun");
    } else {
      fail(command[0].span, fmt::format("the command {} is not supported", name));
    }
  }

  Global& add_global(const SExpression& name) {
    const auto [entry, is_new] = globals_.try_emplace(new_symbol(name));
    if (!is_new) fail(name.span, fmt::format("{} is already declared", name.word));
    entry->second.order = globals_.size();
    return entry->second;
  }

  void declare(const SExpression& command, bool has_parameters) {
    expect_shape(command.size() == (has_parameters ? 4 : 3) && (!has_parameters || command[2].is_list()), command,
                 "(declare-const NAME SORT) or (declare-fun NAME () SORT)");
    if (has_parameters && command[2].size() > 0) fail(command[2].span, "uninterpreted functions are not supported");
    Global& global = add_global(command[1]);
    // A name of the program's own has a '#' and no bars.
    const std::string name(command[1].word.find('#') == std::string_view::npos ? std::string(command[1].word)
                                                                               : fmt::format("|{}|", command[1].word));
    const bool is_boolean = is_boolean_sort(*command.items.back());
    global.value = is_boolean ? Term(theory_.boolean_variable(name)) : Term(theory_.real_variable(name));
  }

  void define(const SExpression& command, bool has_parameters) {
    expect_shape(command.size() == (has_parameters ? 5 : 4), command, "(define-fun NAME (PARAMETERS) SORT TERM)");
    if (has_parameters) expect_pairs(command[2], "parameters of the form (NAME SORT)");
    if (has_parameters && command[2].size() > 0) {
      add_global(command[1]).definition = &command;
      return;
    }
    const Term value = evaluate(*command.items.back());
    expect_sort(value, command[command.size() - 2], *command.items.back());
    add_global(command[1]).value = value;
  }

  // The body of a function sees what was declared before it, so nothing recurses.
  Global* find_global(std::string_view name) {
    const auto found = globals_.find(name);
    return found != globals_.end() && (calls_.empty() || found->second.order < calls_.back()) ? &found->second
                                                                                              : nullptr;
  }

  const Term* find_local(std::string_view name) const {
    const auto found = locals_.find(name);
    if (found == locals_.end() || found->second.empty() || found->second.back().call != calls_.size()) return nullptr;
    return &found->second.back().value;
  }

  // A numeral is a number even where |1| is declared. To the standard -1 is a name, so it is a number only if it is
  // free.
  Term atom(const SExpression& syntax) {
    const std::string_view word = syntax.word;
    expect_shape(syntax.kind != SExpression::Kind::text, syntax, "a term, not a string");
    Graph& graph = elaborator_.graph();
    if (is_symbol(syntax)) {
      if (const Term* local = find_local(word)) return *local;
      if (const Global* global = find_global(word)) {
        if (global->definition != nullptr) fail(syntax.span, fmt::format("{} needs arguments", word));
        return global->value;
      }
      if (word == "true" || word == "false") return Boolean{Formula::truth(word == "true")};
      if (word == "real.pi" || word == "pi") return theory_.number(graph.pi());
    }
    if (syntax.kind == SExpression::Kind::word) {
      if (const std::optional<Rational> number = Rational::parse(word)) return theory_.number(graph.constant(*number));
      if (is_digit(word[0])) fail(syntax.span, "this is not a number, or it is past the limits on numbers");
    }
    fail(syntax.span, fmt::format("unknown name '{}'", syntax.span.quote()));
  }

  // The next operand of a list, or null if all have been evaluated.
  static const SExpression* next_operand(const Frame& frame) {
    const SExpression& list = *frame.syntax;
    const std::size_t done = frame.operands.size();
    if (list.head() == "let") return done < list[1].size() ? &list[1][done][1] : nullptr;
    return done + 1 < (list.head() == "!" ? 2 : list.size()) ? &list[done + 1] : nullptr;
  }

  static void check_list(const SExpression& list) {
    const std::string_view head = list.head();
    if (head == "forall" || head == "exists" || head == "match" || head == "_" || head == "as") {
      fail(list[0].span, fmt::format("{} is not supported", head));
    }
    if (list.size() > 0 && list[0].is_list())
      fail(list[0].span, fmt::format("{} is not supported", list[0].span.quote()));
    expect_shape(list.size() >= 2, list, "a function and its arguments");
    if (head != "let") return;
    expect_shape(list.size() == 3, list, "(let (BINDINGS) TERM)");
    expect_pairs(list[1], "bindings of the form (NAME TERM)");
  }

  void bind(Frame& frame, const SExpression& pairs) {
    frame.bindings = &pairs;
    for (std::size_t i = 0; i < pairs.size(); ++i)
      locals_[pairs[i][0].word].push_back({frame.operands[i], calls_.size()});
  }

  // With the operands known: either the value, or a body to evaluate.
  std::variant<Term, const SExpression*> reduce(Frame& frame) {
    const SExpression& list = *frame.syntax;
    if (list.head() == "let") {
      bind(frame, list[1]);
      return &list[2];
    }
    if (list.head() == "!") {
      for (std::size_t i = 2; i + 1 < list.size(); ++i) {
        if (list[i].span.view() == ":named") add_global(list[i + 1]).value = frame.operands[0];
      }
      return frame.operands[0];
    }
    expect_shape(is_symbol(list[0]), list[0], "the name of a function");
    const std::string_view name = list[0].word;
    if (find_local(name) != nullptr) fail(list[0].span, fmt::format("{} is a variable here, not a function", name));
    Global* function = find_global(name);
    if (function == nullptr) return theory_.apply(name, std::move(frame.operands), list.span);
    if (function->definition == nullptr || (*function->definition)[2].size() != frame.operands.size()) {
      fail(list.span, fmt::format("wrong number of arguments for {}", name));
    }
    const SExpression& definition = *function->definition;
    for (std::size_t i = 0; i < frame.operands.size(); ++i)
      expect_sort(frame.operands[i], definition[2][i][1], list[i + 1]);
    const auto [first, last] = function->results.equal_range(hash_of(frame.operands));
    for (auto known = first; known != last; ++known) {
      if (known->second.first == frame.operands) return known->second.second;
    }
    frame.function = function;
    calls_.push_back(function->order);
    bind(frame, definition[2]);
    return &definition[4];
  }

  void leave_body(Frame& frame, const Term& value) {
    for (const SExpression* pair : frame.bindings->items) locals_[(*pair)[0].word].pop_back();
    if (frame.function == nullptr) return;
    calls_.pop_back();
    expect_sort(value, (*frame.function->definition)[3], (*frame.function->definition)[4]);
    frame.function->results.emplace(hash_of(frame.operands), std::pair(frame.operands, value));
  }

  // Generated scripts nest thousands deep, so this keeps its own stack.
  Term evaluate(const SExpression& root) {
    elaborator_.start_counting(root.span.view().size());
    std::vector<Frame> frames;
    std::variant<Term, const SExpression*> state = &root;
    while (true) {
      if (const SExpression* const* syntax = std::get_if<const SExpression*>(&state)) {
        const SExpression& next = **syntax;
        elaborator_.charge(calls_.empty() ? 1 : 4, next.span);
        if (!next.is_list()) {
          state = atom(next);
          continue;
        }
        check_list(next);
        frames.push_back({&next});
      } else if (frames.empty()) {
        return std::get<Term>(state);
      } else if (frames.back().bindings != nullptr) {
        leave_body(frames.back(), std::get<Term>(state));
        frames.pop_back();
        continue;
      } else {
        frames.back().operands.push_back(std::get<Term>(state));
      }
      const SExpression* operand = next_operand(frames.back());
      state = operand != nullptr ? operand : reduce(frames.back());
      if (std::holds_alternative<Term>(state)) frames.pop_back();
    }
  }

  Elaborator& elaborator_;
  Theory theory_;
  std::unordered_map<std::string_view, Global> globals_;
  std::unordered_map<std::string_view, std::vector<Binding>> locals_;
  /// The `order` of each function that is being applied.
  std::vector<std::size_t> calls_;
  std::vector<Formula> assertions_;
  bool checked_ = false;
};

}  // namespace

Claim read_script(Elaborator& elaborator, const SourceText& source) {
  const std::deque<SExpression> syntax = parse_script(source, elaborator.fingerprint(), elaborator.graph().deadline);
  if (syntax.front().size() == 0) fail({&source, 0, 0}, "the script has no commands");
  return Script(elaborator).run(syntax.front());
}

}  // namespace basin::smtlib
