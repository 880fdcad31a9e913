#pragma once

/// Marks what the shared library exports. All else is hidden.
#define OLC_API __attribute__((visibility("default")))

namespace olc {}

/// Programs written for olCompile keep their spelling.
namespace olCompile = olc;  // NOLINT(misc-unused-alias-decls)
