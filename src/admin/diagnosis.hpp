#pragma once

#include <olc/cache_admin.hpp>

#include "src/config/settings.hpp"

namespace olc {

std::vector<Finding> Diagnose(const Settings& settings, cache::BinaryCache& cache);

}  // namespace olc
