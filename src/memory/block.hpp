#pragma once

#include <cstddef>
#include <cstdint>

namespace olc::detail {

class FreeList;

/// A stretch of an arena, free or in use. One cache line.
struct alignas(64) Block {
    std::uintptr_t address = 0;
    std::size_t size = 0;
    Block *below = nullptr, *above = nullptr;    ///< its neighbours in the arena
    Block *previous = nullptr, *next = nullptr;  ///< in its free list; in use, `next` chains the address index
    FreeList* list = nullptr;                    ///< null while it is in use
    std::uint64_t tick = 0;                      ///< when it was freed, on the timeline of its list's stream
};

}  // namespace olc::detail
