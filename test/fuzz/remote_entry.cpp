#include "cache/remote_store.hpp"
#include "src/object/formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    constexpr std::size_t kKeyOffset = 8;
    try {
        const auto key = olc::LoadAt<olc::cache::Key>({bytes, size}, kKeyOffset);
        if (olc::cache::OpenSignedEntry({bytes, size}, key, "secret")) __builtin_trap();
        if (const auto entry = olc::cache::OpenSignedEntry({bytes, size}, key, "")) olc::Deserialize(entry->Payload());
    } catch (const olc::Error&) {
        // Refusing is right; any other way out is a finding.
    }
    return 0;
}
