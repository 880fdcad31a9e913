#pragma once

#include "src/config/settings.hpp"
#include "src/dialect/installation.hpp"

namespace olc {

Installation FindHipInstallation(const Settings& settings);
Installation FindHipInstallation(const Settings& settings, const VendorCall& call);
/// The text that hipRTC includes before each program, or nothing.
std::string ReadBuiltinHeader(const Installation& installation);

}  // namespace olc
