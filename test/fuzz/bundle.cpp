#include "cache/bundle.hpp"

#include <sys/mman.h>

#include "cache/record.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    const olc::File file(::memfd_create("bundle", MFD_CLOEXEC));
    file.Write({bytes, size});
    try {
        const auto bundle = std::make_shared<olc::cache::Bundle>("/proc/self/fd/" + std::to_string(file.Get()));
        std::size_t damaged = 0;
        olc::cache::Merge(std::array{StreamOf(bundle, damaged)}, [&](const olc::cache::Entry& entry) {
            bundle->Get(entry.GetKey());
            entry.Payload();
            entry.Details();
            if (entry.GetLabel().kind != olc::cache::Kind::Record) return;
            olc::cache::Combine(olc::cache::Record(entry).ToEntry(entry.GetKey(), {}), entry);
        });
    } catch (const olc::Error&) {
        // Refusing is right; any other way out is a finding.
    }
    return 0;
}
