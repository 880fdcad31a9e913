#pragma once

#include <utility>
#include <vector>

#include "src/memory/block.hpp"

namespace olc::detail {

/// The blocks in use, by address. It chains them through their own links, where a standard map would allocate for each.
class AddressIndex {
public:
    /// Makes room, so that the next Insert cannot throw.
    void Reserve() {
        if (2 * count_ < buckets_.size()) return;
        const auto old = std::exchange(buckets_, std::vector<Block*>(2 * buckets_.size()));
        count_ = 0;
        for (Block* chain : old) {
            while (chain) Insert(*std::exchange(chain, chain->next));
        }
    }

    void Insert(Block& block) {
        block.next = std::exchange(Bucket(block.address), &block);
        ++count_;
    }

    /// Null if no block starts there.
    Block* Extract(std::uintptr_t address) {
        Block** link = &Bucket(address);
        while (*link && (*link)->address != address) link = &(*link)->next;
        if (!*link) return nullptr;
        --count_;
        return std::exchange(*link, (*link)->next);
    }

private:
    Block*& Bucket(std::uintptr_t address) {
        constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
        return buckets_[(address * kGoldenRatio >> 32) & (buckets_.size() - 1)];
    }

    std::vector<Block*> buckets_ = std::vector<Block*>(1024);
    std::size_t count_ = 0;
};

}  // namespace olc::detail
