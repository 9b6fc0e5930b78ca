#include "checks/prove/prove.hpp"

#include <cfenv>

#include "checks/common/certificate_writer.hpp"
#include "checks/common/session.hpp"
#include "checks/common/text.hpp"
#include "checks/verify/verify.hpp"
#include "search/claim_search.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace basin {
namespace {

ClaimResult prove_one(const std::string& text) { return prove(Source::from_text(text)).claims.at(0); }
bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

const std::string four_verdicts = R"(
let c = 2
var x in [0, 1]
claim holds: exp(x) + sin(3*x) >= c*x*(1 - x) + 0.9
claim fails: x^2 <= 1/2
claim pole: 1/x > 0
assume x > 2
claim empty: x == 7
)";

TEST_CASE("each verdict comes with its evidence", "[prove]") {
  const ProveResult result = prove(Source::from_text(four_verdicts));
  REQUIRE(result.claims.size() == 4);
  CHECK(result.claims[0].verdict == Verdict::proved);
  CHECK_FALSE(result.claims[0].rules.empty());

  REQUIRE(result.claims[1].verdict == Verdict::refuted);
  const Evidence& evidence = *result.claims[1].evidence;
  const Rational x = evidence.variables.at(0).values.at(0);
  CHECK((x <= 1 && x * x > Rational(1, 2)));
  CHECK(evidence.sides.at(0).left.lower == x * x);
  CHECK(evidence.sides.at(0).right.upper == Rational(1, 2));

  REQUIRE(result.claims[2].verdict == Verdict::undefined);
  CHECK(result.claims[2].term == "1/x");
  CHECK(to_json(result.claims[2])["witness"].dump() == R"({"x":"0"})");
  CHECK(result.claims[3].verdict == Verdict::vacuous);
  CHECK(status_of(result) == Status::failure);
}

TEST_CASE("a witness has the shape of its variable, and names the failing entry", "[prove]") {
  const ClaimResult claim = prove_one("let B = [[1, 2], [3, 4]]\nvar M[2, 2] in [B, B]\nclaim c: M <= [5, 3]");
  CHECK(to_json(claim)["witness"].dump() == R"({"M":[["1","2"],["3","4"]]})");
  CHECK(has(to_text(claim), "in entry [1, 1],  M = 4,  but [5, 3] = 3"));
}

TEST_CASE("sides that differ by a hair are shown with enough digits", "[prove]") {
  const std::string text = to_text(prove_one("claim c: pi <= 3.14159265358979323846264338327950288"));
  CHECK(has(text, "3.141592653589793238462643383279502884"));
}

TEST_CASE("an irrational witness is a box that holds it", "[prove]") {
  const ClaimResult claim = prove_one("var x in [0, 2]\nclaim c: x^2 != 2");
  REQUIRE(claim.verdict == Verdict::refuted);
  const Json box = to_json(claim)["witness_box"]["x"];
  CHECK(square(*Rational::parse(box.items().at(0).text())) < 2);
  CHECK(square(*Rational::parse(box.items().at(1).text())) > 2);
}

TEST_CASE("options replace constants, supply arrays and select claims", "[prove]") {
  ProveOptions options;
  options.overrides = {{"c", "100"}};
  options.claims = {"holds"};
  const ProveResult result = prove(Source::from_text(four_verdicts), options);
  REQUIRE(result.claims.size() == 1);
  CHECK(result.claims[0].verdict == Verdict::refuted);

  options.claims = {"absent"};
  CHECK_THROWS_AS(prove(Source::from_text(four_verdicts), options), UsageError);
  CHECK_THROWS_AS(prove(Source::from_text("let a = 1")), InputError);

  ProveOptions data;
  data.arrays["v"] = {std::make_shared<Block>(std::vector<double>{0.1, 0.5}), Shape{2}};
  CHECK(status_of(prove(Source::from_text("claim c: v[0] > 0.1 and v[1] == 0.5"), data)) == Status::success);
}

TEST_CASE("a cancelled command is undecided, and the caller's rounding is kept", "[prove]") {
  const std::atomic<bool> cancel = true;
  ProveOptions options;
  options.cancel = &cancel;
  std::fesetround(FE_DOWNWARD);
  const ProveResult result = prove(Source::from_text(four_verdicts), options);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(mode == FE_DOWNWARD);
  CHECK(result.stopped == "interrupted");
  CHECK(status_of(result) == Status::undecided);
}

TEST_CASE("a certificate replays, and no longer does once any line is changed or dropped", "[verify]") {
  const Scratch scratch;
  const Source source = Source::from_text(four_verdicts);
  ProveOptions options;
  options.certificate = scratch.folder() / "good";
  REQUIRE(prove(source, options).claims.size() == 4);
  const VerifyResult good = verify(source, options.certificate);
  REQUIRE(good.accepted);
  CHECK(good.established.at(2).verdict == Verdict::undefined);

  const std::string text = scratch.read("good");
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = text.find('\n', start);
    const std::string before = text.substr(0, start), line = text.substr(start, end - start), after = text.substr(end);
    for (const std::string& damaged : {before, before + after.substr(1), before + line + " x=1" + after}) {
      CAPTURE(damaged);
      const VerifyResult result = verify(source, scratch.write("bad", damaged));
      CHECK(status_of(result) == Status::failure);
      CHECK(result.reason.starts_with("line "));
      CHECK(result.established.empty());
    }
  }
  CHECK_FALSE(verify(source, scratch.write("bad", text + text)).accepted);

  std::string from_windows;
  for (const char letter : text) from_windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  CHECK(verify(source, scratch.write("crlf", from_windows)).accepted);
  CHECK(verify(Source::from_text("# a comment" + four_verdicts), options.certificate).accepted);
  CHECK(has(verify(Source::from_text("let d = 1" + four_verdicts), options.certificate).reason, "another file"));
}

TEST_CASE("a verdict under other constants, or on another statement, does not answer for a claim", "[verify]") {
  const Scratch scratch;
  const Source source = Source::from_text("let c = 0\nvar x in [0, 1]\nclaim below: x <= c");
  const Options options;
  const Session session(options);
  const Document stated = session.read(source), varied = session.read(source, {{"c", "1"}});
  const Claim other = stated.condition("x >= 0", "below");
  const auto verdicts_from = [&](const std::string& command, const std::string& value) {
    CertificateWriter writer(scratch.folder() / "c", stated.fingerprint, command);
    writer.add(varied.claims[0], ClaimSearch(varied.claims[0], {true, {}}).finish(), {{"c", value}});
    writer.add(other, ClaimSearch(other, {true, {}}).finish(), {}, "x >=\n0");
    writer.finish();
    return verify(source, scratch.folder() / "c");
  };
  CHECK(verdicts_from("prove", "1").missing == std::vector<std::string>{"below"});
  CHECK_FALSE(verdicts_from("fit", "0.999").accepted);
  CHECK_FALSE(verdicts_from("fit", "1 +").accepted);
  const VerifyResult fitted = verdicts_from("fit", "1");
  CHECK(fitted.accepted);
  CHECK(has(to_text(fitted), "none of these verdicts is about a claim as the file states it"));
  CHECK(to_json(fitted)["claims"].items().empty());
  CHECK(to_json(fitted)["variants"].items().at(0)["set"].dump() == R"({"c":"1"})");
}

TEST_CASE("a file that is not committed leaves the old one alone", "[common]") {
  const Scratch scratch;
  const auto path = scratch.write("kept", "old");
  AtomicFile(path).stream() << "new";
  CHECK(scratch.read("kept") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}) == 1);

  create_symlink(path, scratch.folder() / "link");
  write_file(scratch.folder() / "link", "new");
  CHECK(scratch.read("kept") == "new");
  CHECK_THROWS_AS(require_writable(scratch.folder() / "link", path), UsageError);
  CHECK_THROWS_AS(write_file(scratch.folder() / "no" / "such", ""), UsageError);
  CHECK_THROWS_AS(write_file(scratch.folder(), ""), UsageError);
}

TEST_CASE("numbers are written exactly, or rounded outward", "[common]") {
  CHECK(Json::enclosure(Range{Rational(1, 3), Rational(2, 3)}, 3).dump() == R"(["0.333","0.667"])");
  CHECK(Json::enclosure(Range{std::nullopt, Rational(-1, 3)}, 3).dump() == R"(["-inf","-0.333"])");
  CHECK(show(Rational(-1, 3)) == "-1/3");
  CHECK(show(Rational(2, 3) + pow(Rational(7), -40), 4) == "0.6666...");
  const std::string text = R"({"b":[1,true,null,0.5],"a":"\"\n"})";
  CHECK(Json::parse(text)->dump() == text);
  CHECK_FALSE(Json::parse("{\"a\":"));
  CHECK(Json("\xff").dump() == "\"\xef\xbf\xbd\"");
}

}  // namespace
}  // namespace basin
