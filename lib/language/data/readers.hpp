// The row readers of each format. `stream` is at the start of the file.
#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "language/data_file.hpp"

namespace basin {

[[nodiscard]] std::unique_ptr<RowReader> open_delimited(std::ifstream stream, std::string name);
/// Also gives the shape of the array.
[[nodiscard]] std::unique_ptr<RowReader> open_npy(std::ifstream stream, std::string name, Shape& shape);

}  // namespace basin
