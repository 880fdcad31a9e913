#include "src/memory/heap.hpp"

#include <algorithm>

namespace olc::detail {

Block& Heap::NewBlock() { return spare_ ? *std::exchange(spare_, spare_->next) : blocks_.emplace_back(); }

void Heap::Recycle(Block& block) { block.next = std::exchange(spare_, &block); }

void Heap::AddArena(Arena arena) {
    idle_.Insert(NewBlock() = {.address = arena.address, .size = arena.size});
    held_ += arena.size;
}

std::vector<Arena> Heap::RemoveIdleArenas(std::size_t keep) {
    std::vector<Arena> removed;
    auto blocks = idle_.All();
    std::ranges::reverse(blocks);
    for (Block* block : blocks) {
        if (held_ <= keep || block->below || block->above) continue;
        removed.push_back({block->address, block->size});
        held_ -= block->size;
        idle_.Remove(*block);
        Recycle(*block);
    }
    return removed;
}

std::uintptr_t Heap::Allocate(std::size_t size, FreeList* own) {
    const auto find = [&](const FreeList& list) { return exact_ ? list.FindExact(size) : list.Find(size); };
    Block* block = own ? find(*own) : nullptr;
    if (Block* idle = find(idle_); idle && (!block || idle->size < block->size)) block = idle;
    if (!block) return 0;

    used_.Reserve();
    Block* rest = block->size > size ? &NewBlock() : nullptr;
    FreeList& list = *block->list;
    list.Remove(*block);
    if (rest) {
        *rest = {.address = block->address + size,
                 .size = block->size - size,
                 .below = block,
                 .above = block->above,
                 .tick = block->tick};
        if (rest->above) rest->above->below = rest;
        block->above = rest;
        block->size = size;
        list.Insert(*rest);
    }
    used_.Insert(*block);
    in_use_ += size;
    return block->address;
}

void Heap::Absorb(Block& block, FreeList& list) {
    for (Block* neighbour : {block.below, block.above}) {
        if (!neighbour || neighbour->list != &list) continue;
        list.Remove(*neighbour);
        block.size += neighbour->size;
        block.tick = std::max(block.tick, neighbour->tick);
        if (neighbour == block.below) {
            block.address = neighbour->address;
            block.below = neighbour->below;
            if (block.below) block.below->above = &block;
        } else {
            block.above = neighbour->above;
            if (block.above) block.above->below = &block;
        }
        Recycle(*neighbour);
    }
}

void Heap::Place(Block& block, FreeList& list, std::uint64_t tick) {
    block.tick = tick;
    Absorb(block, list);
    list.Insert(block);
}

bool Heap::Free(std::uintptr_t address, FreeList& list, std::uint64_t tick) {
    Block* block = used_.Extract(address);
    if (!block) return false;
    in_use_ -= block->size;
    Place(*block, list, tick);
    return true;
}

void Heap::MakeIdle(FreeList& list, std::uint64_t tick) {
    for (Block* block : list.All()) {
        if (block->tick > tick) continue;
        list.Remove(*block);
        Place(*block, idle_, 0);
    }
}

void Heap::Transfer(FreeList& from, FreeList& to, std::uint64_t tick) {
    for (Block* block : from.All()) {
        from.Remove(*block);
        Place(*block, to, tick);
    }
}

bool Heap::JoinWithIdle(FreeList& own, std::size_t size) {
    const auto usable = [&](const Block* block) { return block && (block->list == &own || block->list == &idle_); };
    for (Block* block : own.All()) {
        // Blocks of the two lists alternate along a run, which is measured once, from its lowest block of `own`.
        const Block* first = usable(block->below) ? block->below : block;
        if (usable(first->below)) continue;
        std::size_t run = 0;
        for (const Block* part = first; usable(part); part = part->above) run += part->size;
        if (run < size) continue;

        own.Remove(*block);
        while (block->size < size) {
            Absorb(*block, idle_);
            Absorb(*block, own);
        }
        own.Insert(*block);
        return true;
    }
    return false;
}

}  // namespace olc::detail
