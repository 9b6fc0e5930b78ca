// Asks, for a few step sizes, whether gradient descent contracts on a quadratic.
#include <iostream>

#include "checks/prove/prove.hpp"

int main() {
  const auto source = basin::Source::from_text(R"(
    def f(z) = (z[0]^2 + 4*z[1]^2) / 2
    let eta = 1
    var z[2] in ball([0, 0], 1)
    claim shrinks: sqnorm(z - eta*grad(f, z)) <= sqnorm(z)
  )");
  for (const char* eta : {"1/4", "1/2", "0.51"}) {
    basin::ProveOptions options;
    options.overrides = {{"eta", eta}};
    const basin::ClaimResult claim = basin::prove(source, options).claims.front();
    std::cout << "eta = " << eta << ": " << name_of(claim.verdict) << '\n';
    if (claim.evidence) std::cout << to_text(*claim.evidence);
  }
}
