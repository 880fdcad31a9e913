#pragma once

#include "src/config/settings.hpp"
#include "src/dialect/installation.hpp"

namespace olc {

Installation FindCudaInstallation(const Settings& settings);
Installation FindCudaInstallation(const Settings& settings, const VendorCall& call);

}  // namespace olc
