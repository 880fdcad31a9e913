#pragma once

#include <string_view>

/// Skips a test that runs kernels on the emulator, if the build found nothing to decode them with.
#define OLC_REQUIRE_DISASSEMBLER() \
    if (std::string_view(OLC_DISASSEMBLER).ends_with("NOTFOUND")) GTEST_SKIP() << "llvm-objdump 19 is not installed"
