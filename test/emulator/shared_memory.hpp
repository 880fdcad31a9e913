#pragma once

#include <vector>

#include "test/emulator/numbers.hpp"

namespace emulator {

enum class Access { Read, Write, Atomic };

/// A block's LDS. It faults on an access out of bounds, and on a race: two waves that touch one byte with no barrier
/// between them, unless both read or both are atomic.
class SharedMemory {
public:
    explicit SharedMemory(std::size_t size) : bytes_(size), uses_(size) {}

    void StartBlock();
    void PassBarrier() { ++phase_; }
    char* Reach(unsigned wave, u32 address, u32 size, Access access);

private:
    /// A bit for each wave that has touched a byte in that way during `phase`.
    struct Use {
        u32 phase = 0, readers = 0, writers = 0, atomics = 0;
    };

    std::vector<char> bytes_;
    std::vector<Use> uses_;
    u32 phase_ = 0;
};

}  // namespace emulator
