#pragma once

#include <deque>
#include <vector>

#include "src/memory/address_index.hpp"
#include "src/memory/free_list.hpp"

namespace olc::detail {

struct Arena {
    std::uintptr_t address;
    std::size_t size;
};

/// A pool's bookkeeping: which parts of its arenas are in use, which are idle, and which wait for a stream in one of
/// the caller's lists. It knows addresses and sizes, not devices. Sizes are multiples of the alignment. Not
/// thread-safe.
class Heap {
public:
    /// With `exact`, no block is split: one serves only an allocation of just its size, which need not be aligned.
    explicit Heap(bool exact = false) : exact_(exact) {}

    /// All of it starts idle.
    void AddArena(Arena arena);
    /// Takes out wholly idle arenas, the largest first, until at most `keep` bytes are held.
    std::vector<Arena> RemoveIdleArenas(std::size_t keep);

    /// From the idle blocks or, if it is given, from `own`. 0 if neither has room.
    std::uintptr_t Allocate(std::size_t size, FreeList* own);
    /// Puts the block in `list`, merged with its neighbours there. False if no block in use starts at `address`.
    bool Free(std::uintptr_t address, FreeList& list, std::uint64_t tick);

    /// Moves the blocks of `list` that were freed up to `tick` to the idle ones.
    void MakeIdle(FreeList& list, std::uint64_t tick);
    /// Moves all of `from` to `to`, as if it were freed there at `tick`.
    void Transfer(FreeList& from, FreeList& to, std::uint64_t tick);
    /// Joins a block of `own` with the idle ones beside it, if that makes one of `size`.
    bool JoinWithIdle(FreeList& own, std::size_t size);

    std::size_t InUse() const { return in_use_; }
    std::size_t Held() const { return held_; }

private:
    Block& NewBlock();
    void Recycle(Block& block);
    /// `block` is in no list. It goes into `list`, merged with its neighbours there.
    void Place(Block& block, FreeList& list, std::uint64_t tick);
    /// `block` is in no list. It takes over the neighbours that are in `list`.
    void Absorb(Block& block, FreeList& list);

    const bool exact_;
    std::deque<Block> blocks_;
    Block* spare_ = nullptr;
    AddressIndex used_;
    FreeList idle_;
    std::size_t in_use_ = 0, held_ = 0;
};

}  // namespace olc::detail
