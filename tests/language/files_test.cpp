// Data files and SMT-LIB scripts.
#include <fmt/core.h>

#include "language/smtlib/export.hpp"
#include "reading.hpp"
#include "support/catch.hpp"

namespace basin::testing {
namespace {

using namespace std::string_literals;

// The shape and the entries, or the error.
std::string contents(const std::string& bytes, const std::string& name = "d.csv") {
  const Folder folder;
  try {
    const DataArray array = read_data_file(folder.write(name, bytes));
    std::string text = array.shape.describe() + ":";
    for (std::size_t i = 0; i < array.block->size(); ++i) text += fmt::format(" {}", (*array.block)[i].to_string());
    return text;
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool fortran = false,
                char version = 1) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type, fortran ? "True" : "False", shape);
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0') +
         header + data;
}

TEST_CASE("delimited text reads the same however it was saved", "[language]") {
  for (const char* text : {"0.1,-2\n3,400\n",
                           "\uFEFF0.1,-2\r\n3,4e2\r\n",
                           "0.1,-2\r3,400",
                           "0.1\t-2\n3\t400\n",
                           "  0.1   -2\n 3 +400 \n",
                           "0,1;-2\n3;400\n",
                           "sep=;\n0.1;-2\n3;400\n",
                           "\"0,1\",\"-2\"\n\"3\",\"400\"\n",
                           "\n0.1, -2,\n,,\n\n3, 400,\n\n",
                           "2024 results\n\"a\" \"b\"\n\"1\" 0.1 -2\n\"2\" 3 400\n",
                           "x1,x2\n0.1,-2\n3,400\n",
                           "Run 3 of 2024\n\na,b\n0.1,-2\n3,400\n",
                           "# a b\n0.1 −2\n# more\n3 400\n",
                           ",a,b\n0,0.1,-2\n1,3,400\n",
                           ",0,1\n0,0.1,-2\n1,3,400\n",
                           "\"\",\"V1\",\"V2\"\n\"p\",1/10,-2\n\"q\",3,400\n",
                           ",Unnamed: 0,a,b\n0,0,0.1,-2\n1,1,3,400\n",
                           "\"a\" \"b\"\n\"p\" 0.1 -2\n\"q\" 3 400\n",
                           "Data\n\"0,1\",-2\n3,400\n",
                           "1//10\t-2//1\n3\t400\n",
                           ",,a,b\n,,0.1,-2\n,,3,400\n",
                           "# Created by Octave\n# name: A\n# type: matrix\n 0.1 -2\n 3 400\n"}) {
    CAPTURE(text);
    CHECK(contents(text) == "a 2 x 2 matrix: 0.1 -2 3 400");
  }
  CHECK(contents("x\n1\n2\n") == "a vector of 2: 1 2");
  CHECK(contents("1,2") == "a vector of 2: 1 2");
  CHECK(contents("sep=;\ny\n0,05\n-0,5\n") == "a vector of 2: 0.05 -0.5");
  CHECK(contents("sep=,\ny\n0,05\n-0,5\n") == "a 2 x 2 matrix: 0 5 0 5");
  CHECK(contents("010,020\n1,02\n") == "a 2 x 2 matrix: 10 20 1 2");
  CHECK(contents("true,x\nTrue,0.5\nFALSE,2\n") == "a 2 x 2 matrix: 1 0.5 0 2");
  CHECK(contents("a,b\n0,1\n0.5,0.25\n") == "a 2 x 2 matrix: 0 1 0.5 0.25");
  CHECK(contents("0,1\n1,0.5\n") == "a 2 x 2 matrix: 0 1 1 0.5");
}

TEST_CASE("a row with a fault is never dropped", "[language]") {
  const Table table{{"1,2\n3\n", "d.csv:2:1: error: this row has 1 value, but the row on line 1 has 2"},
                    {"1,2\n3,nan\n", "d.csv:2:3: error: 'nan'"},
                    {"1,2x\n3,4\n", ":1:3: error: '2x'"},
                    {"O.5\n1\n", "'O.5'"},
                    {"1,nan,\n1,2,3\n", "'nan'"},
                    {"0.5abc\n1\n", "'0.5abc'"},
                    {"a,b\n1,\n2,\n", "missing"},
                    {"NaN,NaN\n1,2\n", "'NaN'"},
                    {"a,b\nx,2\n3,4\n", ":2:1: error: 'x'"},
                    {",2,3\n4,5,6\n", "missing"},
                    {"1,2,3\n4,,6\n", "missing"},
                    {"1\n#N/A\n2\n", "'#N/A'"},
                    {"1\n\"\"\n2\n", "missing"},
                    {"1,2\na,b\n3,4\n", "'a'"},
                    {"1e999\n", "too large"},
                    {"1e-99999\n", "too small"},
                    {"1 2 # the first\n3 4\n", ":1:5: error: '#'"},
                    {"1,2,checked\n3,4\n", "'checked'"},
                    {"about 0.5\n1\n", "'about 0.5'"},
                    {"０．５\n1\n", "'０．５'"},
                    {"1;2\n#WERT!;3\n", "'#WERT!'"},
                    {"1\n+-2\n", "'+-2'"},
                    {"", "no numbers"},
                    {"\"1,234\",5\n", "thousands"},
                    {"1.234;0,5\n", "both commas and points"},
                    {"0,1,2\n0.5,0.25,1.5\n", "pandas"},
                    {"1\0,\0"s, "UTF-8"}};
  for (const auto& row : table) CHECK_SAYS(contents(row.first), row.second);
}

TEST_CASE("text that could be read in two ways is refused", "[language]") {
  const Table table{{"0\n0.5\n2.5\n", "pandas"},
                    {"0,1\n0.5,-1.25\n", "pandas"},
                    {"0,1,2\n0.5,-1.25,3\n", "pandas"},
                    {"V1 V2\n1 0.5 1.5\n2 2.5 3.5\n", ":2:1: error: is this column data, or the numbers of the rows?"},
                    {"a,b\n0,0.5,1.5\n1,2.5,3.5\n", "numbers of the rows"},
                    {",,a\n0,0,0.5\n0,1,2.5\n", ":2:3: error: is this column data, or labels?"},
                    {"1,25\n-0,5\n", ":2:1: error: are these two numbers"},
                    {"1,25\n3,05\n", "two numbers"},
                    {"y\n1,25\n3,5\n", "two numbers"},
                    {"true\n0.5\n", "expected true or false"},
                    {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0.5\n", "Matrix Market"},
                    {"# Created by Octave\n# type: diagonal matrix\n1\n1\n", "Octave"},
                    {"# Created by Octave\n# type: matrix\n1 2\n# type: matrix\n3 4\n", ":4:1: error: Octave"}};
  for (const auto& row : table) CHECK_SAYS(contents(row.first), row.second);
}

TEST_CASE("a .npy file gives the exact value of each stored number", "[language]") {
  const Table table{
      {npy("<f8", "(1,)", "\0\0\0\0\0\0\xF8\xBF"s), "a vector of 1: -1.5"},
      {npy(">f8", "()", "\xBF\xF8\0\0\0\0\0\0"s, false, 2), "a scalar: -1.5"},
      {npy("<f4", "(1,)", "\0\0\x20\x3E"s, false, 3), "a vector of 1: 0.15625"},
      {npy("<f2", "(2,)", "\0\xC1\0\x02"s), "a vector of 2: -2.5 " + Rational(1, 32768).to_string()},
      {npy("|i1", "(2, 3)", "\1\4\2\5\3\xFA", true), "a 2 x 3 matrix: 1 2 3 4 5 -6"},
      {npy(">i2", "(1, 1)", "\xFF\xFE"), "a 1 x 1 matrix: -2"},
      {npy("<u8", "(2,)", "\1\0\0\0\0\0\0\0"s + std::string(8, '\xFF')), "a vector of 2: 1 18446744073709551615"},
      {npy("float32", "(1,\n\t)", "\0\0\x20\x3E"s), "a vector of 1: 0.15625"},
      {npy(">h", "(1L,)", "\xFF\xFE"), "a vector of 1: -2"},
      {npy("u1", "(1,)", "\xFE"), "a vector of 1: 254"},
      {npy("|b1", "(2,)", "\1\0"s), "a vector of 2: 1 0"}};
  for (const auto& row : table) CHECK(contents(row.first, "d.npy") == row.second);
  CHECK_SAYS(contents(npy("|u1", "(2, 2, 2)", "\0\4\2\6\1\5\3\7"s, true)), ": 0 1 2 3 4 5 6 7");
  CHECK_SAYS(contents(npy("<f4", "(1, 2)", "\0\0\0\0\0\0\xC0\x7F"s)), "entry [0, 1] is NaN");
  CHECK_SAYS(contents(npy("<f8", "(1000000, 10)", "abc")), "but it holds 3");
  CHECK_SAYS(contents(npy("|u1", "(1,)", "a" + npy("|u1", "(1,)", "b"))), "stack them");
  CHECK_SAYS(contents(npy("<c16", "(1,)", "")), "complex");
  CHECK_SAYS(contents(npy("|O", "(1,)", "")), "not float16");
  CHECK_SAYS(contents("1,2,3,4,5", "d.npy"), "does not begin");
}

TEST_CASE("rows stream with the file's own rounding", "[language]") {
  const Folder folder;
  const auto text = RowReader::open(folder.write("log.csv", "x,y\n0.00125,-1.2345e+01\n\n2,3\n"));
  REQUIRE(text->next());
  CHECK(text->nearest()[0] == 0.00125);
  CHECK(text->exact()[1] == Rational(-12345, 1000));
  CHECK(text->precision().digits == 5);
  REQUIRE(text->next());
  CHECK(text->place().line == 4);
  CHECK_FALSE(text->next());

  // More rows than one buffer holds, stored by columns.
  const std::size_t rows = 1'100'000;
  std::string data;
  for (std::size_t i = 0; i < 2 * rows; ++i) data += static_cast<char>(i % 101);
  const auto binary = RowReader::open(folder.write("log.npy", npy("|u1", fmt::format("({}, 2)", rows), data, true)));
  std::size_t right = 0;
  for (std::size_t i = 0; binary->next(); ++i) right += binary->nearest()[1] == static_cast<double>((rows + i) % 101);
  CHECK(right == rows);
}

TEST_CASE("load is relative to the file, cached, and part of the fingerprint", "[language]") {
  const Folder folder;
  const auto file = folder.write("a.claim", "\nlet A = load(\"A.csv\")");
  ReadOptions cached;
  cached.data_cache = std::make_shared<DataCache>();
  folder.write("A.csv", "1,2");
  const std::string first = read_claim_file(file, cached).fingerprint;
  folder.write("A.csv", "1.0;2.0\n");
  CHECK(read_claim_file(file).fingerprint == first);
  folder.write("A.csv", "1,2.0000000000000000000001");
  CHECK(read_claim_file(file).fingerprint != first);
  folder.write("A.csv", "1,3");
  CHECK(read_claim_file(file).fingerprint != first);
  CHECK(read_claim_file(file, cached).fingerprint == first);
  folder.write("A.csv", "1,3\n\n4");
  const std::string report = report_of([&] { return read_claim_file(file); });
  CHECK_SAYS(report, "a.claim:2:14: error");
  CHECK_SAYS(report, "A.csv:3:1: this row");
}

ReadOptions as_script() {
  ReadOptions options;
  options.file_name = "a.smt2";
  return options;
}

// The claim is that there is no solution.
bool solves(const std::string& script, const std::vector<Rational>& values) {
  const std::string found = at(script, values, as_script());
  CAPTURE(found);
  REQUIRE((found == "true" || found == "false"));
  return found == "false";
}

const std::string two_reals =
    "(set-logic QF_NRA) ; (\n(set-info :source |a\n) b|)(declare-fun x () Real)(declare-const |y| Real)";

TEST_CASE("SMT-LIB terms mean what the standard says", "[language]") {
  const std::vector<std::pair<std::string, bool>> at_two_three{
      {"(< 1 x y 4.5)", true},
      {"(distinct x y 2)", false},
      {"(= (- 10 x y) (- (- 5)) (/ 20 2 2))", true},
      {"(let ((x y) (y x)) (> x y))", true},
      {"(and (let ((x 0)) (= x 0)) (= x 2))", true},
      {"(=> (> x 5) (> x 5) false)", true},
      {"(xor true (< x y) (< x y))", true},
      {"(= (< x 0) (< y 0))", true},
      {"(= (+ (ite (< x y) x y) (ite (> x y) 10 20)) 22)", true},
      {"(ite (> x y) true (! (= x y) :named n))", false},
      {"(= (min x y) (- (max x y) 1) (abs (- x)) (^ (sqrt 2) 2))", true},
      {"(< (exp x) (pow y 2))", true}};
  for (const auto& row : at_two_three) {
    CAPTURE(row.first);
    CHECK(solves(two_reals + "(assert " + row.first + ")(check-sat)(exit)", {2, 3}) == row.second);
  }
  CHECK(solves(two_reals + "(define-fun f ((y Real)) Real (* x y))(assert (let ((x 7)) (= (f x) 14)))", {2, 3}));
  CHECK(solves("(declare-const b Bool)(assert b)", {1}));
  CHECK_FALSE(solves("(declare-const b Bool)(assert b)", {0}));
}

TEST_CASE("bars make a name of a numeral or a reserved word", "[language]") {
  CHECK_FALSE(solves("(declare-const |1| Real)(assert (< 1 0))", {-3}));
  CHECK(solves("(declare-const |1| Real)(assert (< |1| 0 1))", {-3}));
  CHECK(solves("(assert (let ((|2| 5)) (= (+ 2 |2|) 7)))", {}));
  CHECK(solves("(define-fun |!| ((p Bool)) Bool (not p))(assert (|!| false))", {}));
  CHECK(solves("(define-fun |let| ((a Real) (b Real)) Real b)(assert (|=| (|let| 1 2) 2))", {}));
  CHECK(solves("(declare-const -1 Real)(assert (= -1 4))(get-assertions)", {4}));
}

TEST_CASE("a script that the standard forbids is refused", "[language]") {
  const Table table{{"(assert (let ((a 1) (a 2)) (= a 1)))", "a is bound twice"},
                    {"(declare-const true Bool)", "belongs to the theory"},
                    {"(define-fun |+| ((a Real) (b Real)) Real a)", "belongs to the theory"},
                    {"(assert (let ((false true)) false))", "belongs to the theory"},
                    {"(declare-const let Real)", "expected a name"},
                    {"(assert (let ((sin 1)) (= (sin 0) 0)))", "a variable here"},
                    {"(assert (\"not\" true))", "name of a function"},
                    {"(assert (= |2| 2))", "unknown name"},
                    {"(declare-const p Bool)(check-sat p)", "expected (check-sat)"},
                    {"(assert (> 1e999999999 0))", "limits"}};
  for (const auto& row : table) CHECK_SAYS(error_in(row.first, as_script()), row.second);
}

TEST_CASE("a quotient by zero is any one value for each numerator", "[language]") {
  CHECK(solves(two_reals + "(assert (= (/ x y) 7))", {1, 0, 7}));
  CHECK_FALSE(solves(two_reals + "(assert (= (/ x y) 7))", {1, 1, 7}));
  CHECK(solves(two_reals + "(assert (distinct (/ x x) 1))", {0, 0, 5}));
  const std::string different = two_reals + "(assert (distinct (/ x 0) (/ y 0)))";
  CHECK(solves(different, {1, 2, 5, 6}));
  CHECK_FALSE(solves(different, {1, 1, 5, 6}));
}

TEST_CASE("shared and deep SMT-LIB terms stay small", "[language]") {
  const std::string booleans = repeated("(let ((p (xor (or p (< x y)) (and p (< 0 y)))))", 300);
  const std::string reals = repeated("(let ((x (ite (< x y) (+ x x) (- x 1))))", 300);
  const Document document = read_claim_text(
      two_reals + "(assert (let ((p (< x 1))) " + booleans + reals + "(and p (< x 0))" + repeated(")", 602),
      as_script());
  CHECK(document.claims.at(0).conclusion.expressions().size() < 100'000);
  CHECK(solves(two_reals + "(assert (= y " + repeated("(+ 1 ", 50'000) + "x" + repeated(")", 50'002), {0, 50'000}));
}

TEST_CASE("what SMT-LIB has and we lack is refused by name", "[language]") {
  const Table table{{"(declare-const n Int)", "sort Int"},
                    {"(declare-fun f (Real) Real)", "uninterpreted"},
                    {"(push 1)", "command push"},
                    {"(assert (forall ((t Real)) true))", "forall is not"},
                    {"(assert (= (to_int x) 1))", "function to_int"},
                    {"(check-sat)(assert false)", "after check-sat"},
                    {"(assert (+ x 1))", "Bool"},
                    {"(assert (< q 1))", "unknown name 'q'"},
                    {"(assert (< x 1)", "never closed"}};
  for (const auto& row : table) CHECK_SAYS(error_in(two_reals + row.first, as_script()), row.second);
}

TEST_CASE("an exported claim's solutions are its counterexamples", "[language]") {
  const std::string text =
      "var z[2] in [-1e20, 2]\nassume z[0] != 2\nclaim c: max(z)^3 + abs(z[0])/3 - 1e-30 >= sum(z)";
  const std::string script = to_smtlib(read_claim_text(text).claims[0]);
  CHECK_SAYS(script, "(set-logic QF_NRA)");
  CHECK_SAYS(script, " 100000000000000000000.0");
  for (int x = -4; x < 6; ++x) {
    for (int y = -4; y < 6; ++y) {
      const std::vector point{Rational(x, 2), Rational(y, 2)};
      CHECK(solves(script, point) == (at(text, point) == "false"));
    }
  }
  CHECK(solves(to_smtlib(read_claim_text("var x\nclaim c: x/x == 1").claims[0]), {0}));

  const std::string power = to_smtlib(read_claim_text("var x\nclaim c: x^131 != -2^131").claims[0]);
  CHECK(power.find('^') == std::string::npos);
  CHECK(solves(power, {-2}));
  CHECK_FALSE(solves(power, {2}));
  CHECK_SAYS(to_smtlib(read_claim_text("var x\nclaim c: exp(x) > x").claims[0]), "(set-logic ALL)");
  const std::string names = "(declare-const e Real)(declare-const e! Real)(assert (< e e!))";
  CHECK(solves(to_smtlib(read_claim_text(names, as_script()).claims[0]), {1, 2}));
}

}  // namespace
}  // namespace basin::testing
