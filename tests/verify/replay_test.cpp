// This program links to basin_verify alone. The test verify_has_no_search looks at its symbols.
#include "checks/common/checksum.hpp"
#include "checks/verify/verify.hpp"
#include "language/document.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace basin {
namespace {

/// With the right header and checksum, so that only the steps can be at fault.
VerifyResult replay(const std::string& sections) {
  const std::string claims = "var x in [0, 1]\nclaim small: x^2 <= 2\nclaim large: x^2 >= 1/4";
  const std::string body = "basin-certificate 1\ninput " + read_claim_text(claims).fingerprint + "\n" + sections;
  Checksum checksum;
  checksum.add(body);
  const Scratch scratch;
  return verify(Source::from_text(claims), scratch.write("certificate", body + "end " + checksum.text() + "\n"));
}

TEST_CASE("a certificate written by hand replays without the search", "[verify]") {
  const std::string small = "claim proved small\nevaluate\n";
  CHECK(replay(small + "claim refuted large\npoint values=1/3\n").accepted);
  CHECK(replay(small).missing == std::vector<std::string>{"large"});
  CHECK_FALSE(replay(small).accepted);

  for (const char* large :
       {"claim refuted large\npoint values=1/2\n", "claim refuted large\npoint values=-1/3\n",
        "claim proved large\nevaluate\n", "claim vacuous large\nevaluate\n", "claim proved large\ntrust\n",
        "claim undefined large\nhazard index=0\n", "claim proved large\n"}) {
    CAPTURE(large);
    const VerifyResult result = replay(small + large);
    CHECK_FALSE(result.accepted);
    CHECK(result.reason.starts_with("line 6 "));
  }
  CHECK(replay(small + "claim undecided large\n").reason.starts_with("line 5 "));
}

TEST_CASE("another statement never passes for a claim of the file", "[verify]") {
  const std::string other = "claim proved small\nevaluate\nstatement x >= 0\nclaim proved large\nevaluate\n";
  CHECK_FALSE(replay(other).accepted);
  CHECK(replay(other).missing == std::vector<std::string>{"large"});
  const VerifyResult bound = replay("command bound\n" + other);
  CHECK(bound.accepted);
  CHECK(to_json(bound)["claims"].items().size() == 1);
  CHECK(replay("statement x >= 0\nclaim proved large   PROVED\x1b[8m\nevaluate\n").reason ==
        "line 4: it holds a control character");
}

}  // namespace
}  // namespace basin
