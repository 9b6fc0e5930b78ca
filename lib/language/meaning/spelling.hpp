// Guesses what a name that is not known was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace basin {

/// Notes for an error: "did you mean sqrt?", or none if nothing is near. Earlier names win a tie.
[[nodiscard]] std::vector<std::string> suggest(std::string_view name, std::span<const std::string_view> known);

}  // namespace basin
