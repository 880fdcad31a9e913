#pragma once

#include "src/config/settings.hpp"
#include "src/dialect/installation.hpp"

namespace olc {

Installation FindCudaInstallation(const Settings& settings);

}  // namespace olc
