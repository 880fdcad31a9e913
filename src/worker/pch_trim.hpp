#pragma once

#include <string>

namespace olc::worker {

/// Stops clang from loading half of a precompiled header in each compile.
///
/// A header lists all its functions twice over: to warn of unused ones, and to report device-side errors that were
/// put off. clang loads each listed function at the end of every compile, only to find nothing to say of a header that
/// compiled cleanly. The two lists feed diagnostics alone, so they are given record codes that clang skips.
/// Throws FormatError if `pch` is not a precompiled header.
void TrimPch(std::string& pch);

}  // namespace olc::worker
