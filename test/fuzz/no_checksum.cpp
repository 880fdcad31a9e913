// A fuzzer cannot forge a checksum, and would never reach the code behind one. Linked with --wrap, this accepts the
// eight bytes that follow the data, which is where an entry keeps its checksum.

#include <cstddef>
#include <cstdint>
#include <cstring>

extern "C" std::uint64_t __wrap_XXH3_64bits(const char* bytes, std::size_t size) {
    std::uint64_t stored = 0;
    std::memcpy(&stored, bytes + size, sizeof(stored));
    return stored;
}
