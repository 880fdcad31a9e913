#include "test/emulator/shared_memory.hpp"

#include <algorithm>

#include "test/emulator/wave.hpp"

namespace emulator {

void SharedMemory::StartBlock() {
    std::ranges::fill(bytes_, kPoison);
    PassBarrier();
}

char* SharedMemory::Reach(unsigned wave, u32 address, u32 size, Access access) {
    if (u64{address} + size > bytes_.size()) {
        throw Fault("byte " + std::to_string(address) + " of LDS is out of bounds");
    }
    for (u32 at = address; at < address + size; ++at) {
        Use& use = uses_[at];
        if (use.phase != phase_) use = {phase_};
        const u32 conflicts =
            use.writers | (access == Access::Read ? 0 : use.readers) | (access == Access::Atomic ? 0 : use.atomics);
        if (const u32 others = conflicts & ~(1U << wave)) {
            throw Fault("waves " + std::to_string(std::countr_zero(others)) + " and " + std::to_string(wave) +
                        " race for byte " + std::to_string(at) + " of LDS, with no barrier between them");
        }
        (access == Access::Read ? use.readers : (access == Access::Write ? use.writers : use.atomics)) |= 1U << wave;
    }
    return &bytes_[address];
}

}  // namespace emulator
