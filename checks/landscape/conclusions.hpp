// What a census says about the landscape as a whole.
#pragma once

#include "checks/landscape/census.hpp"

namespace basin::landscape {

/// Sets `all_saddles_strict`, `all_minima_global` and `about_minima`, given `points` and `complete`.
void draw_conclusions(const Terrain& terrain, Census& census, Landscape& landscape);

}  // namespace basin::landscape
