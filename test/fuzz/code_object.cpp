#include "src/object/formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        const olc::CodeObject code(olc::ReadImage(olc::Unbundle({bytes, size}, olc::TargetProperties("gfx90a"))));
        code.FindKernel("volume(int)");
    } catch (const olc::Error&) {
        // Refusing is right; any other way out is a finding.
    }
    return 0;
}
