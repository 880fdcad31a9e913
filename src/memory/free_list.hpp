#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "src/memory/block.hpp"

namespace olc::detail {

/// Free blocks in bins by size, 32 to each doubling, with bitmaps that find the next filled bin in constant time
/// (a two-level segregated fit). It does not own them.
class FreeList {
public:
    FreeList() = default;
    FreeList(const FreeList&) = delete;
    FreeList& operator=(const FreeList&) = delete;

    std::size_t Bytes() const { return bytes_; }

    void Insert(Block& block) {
        const auto bin = BinOf(block.size);
        block.list = this;
        block.previous = nullptr;
        block.next = heads_[bin];
        if (block.next) block.next->previous = &block;
        heads_[bin] = &block;
        filled_bins_[bin / kSteps] |= 1U << bin % kSteps;
        filled_levels_ |= std::uint64_t{1} << bin / kSteps;
        bytes_ += block.size;
    }

    void Remove(Block& block) {
        block.list = nullptr;
        bytes_ -= block.size;
        if (block.next) block.next->previous = block.previous;
        if (block.previous) {
            block.previous->next = block.next;
            return;
        }
        const auto bin = BinOf(block.size);
        heads_[bin] = block.next;
        if (block.next) return;
        filled_bins_[bin / kSteps] &= ~(1U << bin % kSteps);
        if (filled_bins_[bin / kSteps] == 0) filled_levels_ &= ~(std::uint64_t{1} << bin / kSteps);
    }

    /// A block of at least `size`, and within a bin of the smallest such. Null only if there is none.
    Block* Find(std::size_t size) const {
        const auto bin = BinOf(size);
        Block* candidate = heads_[bin];
        if (candidate && candidate->size >= size) return candidate;
        if (Block* larger = FirstAbove(bin)) return larger;
        while (candidate && candidate->size < size) candidate = candidate->next;
        return candidate;
    }

    Block* FindExact(std::size_t size) const {
        Block* block = heads_[BinOf(size)];
        while (block && block->size != size) block = block->next;
        return block;
    }

    std::vector<Block*> All() const {
        std::vector<Block*> blocks;
        for (Block* head = FirstAbove(0); head; head = FirstAbove(BinOf(head->size))) {
            for (Block* block = head; block; block = block->next) blocks.push_back(block);
        }
        return blocks;
    }

private:
    static constexpr unsigned kStepBits = 5, kSteps = 1U << kStepBits, kLevels = 64;

    /// Sizes up to kSteps share a bin, so the lowest levels stay empty.
    static unsigned BinOf(std::size_t size) {
        size = std::max<std::size_t>(size, kSteps);
        const unsigned level = std::bit_width(size) - 1;
        return level * kSteps + (size >> (level - kStepBits)) % kSteps;
    }

    Block* FirstAbove(unsigned bin) const {
        unsigned level = bin / kSteps;
        std::uint32_t bins = filled_bins_[level] & (~std::uint32_t{1} << bin % kSteps);
        if (bins == 0) {
            const auto levels = filled_levels_ & (~std::uint64_t{1} << level);
            if (levels == 0) return nullptr;
            level = std::countr_zero(levels);
            bins = filled_bins_[level];
        }
        return heads_[level * kSteps + std::countr_zero(bins)];
    }

    std::size_t bytes_ = 0;
    std::uint64_t filled_levels_ = 0;
    std::array<std::uint32_t, kLevels> filled_bins_{};
    std::array<Block*, std::size_t{kLevels} * kSteps> heads_{};
};

}  // namespace olc::detail
