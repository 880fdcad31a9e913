#pragma once

#include "src/drop_in/api.hpp"

namespace olc::drop_in {

/// Carries out one call of the vendor's API. Thread-safe.
///
/// A program is the vendor's own, and all calls that build it go there too. Only its compile does not: the broker's
/// answers are kept beside it. At any call that those do not cover, the vendor compiles it after all and takes over.
int Handle(const Binding& binding, const Arguments& words) noexcept;

/// Leaves all later compiles to the vendor, for when some of the app's calls cannot be seen.
void StopAnswering() noexcept;

}  // namespace olc::drop_in
