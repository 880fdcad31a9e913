#pragma once

#include <array>

#include <gmock/gmock.h>

#include <olc/buffer.hpp>

/// Checks that hold on the stand-in and on a GPU alike.
namespace olc::test {

inline constexpr std::array kAllKinds{MemoryKind::Device, MemoryKind::Zeroed, MemoryKind::Pinned,
                                      MemoryKind::HostVisible};

template <class Value>
void CheckFill(const Handle& handle, const Value& value) {
    for (const std::size_t count : {1, 2, 3, 1001}) {
        Buffer<Value> buffer(handle, count + 2, MemoryKind::Zeroed);
        handle.Fill(buffer.Data() + 1, value, count);
        std::vector<Value> expected(count + 2, value);
        expected.front() = expected.back() = Value{};
        EXPECT_EQ(buffer.ToVector(), expected);
    }
}

inline void CheckFills(const Handle& handle) {
    CheckFill(handle, 'x');
    CheckFill(handle, short{0x1234});
    CheckFill(handle, -1.5F);
    CheckFill(handle, 3.14);
    CheckFill(handle, -1L);
    CheckFill(handle, std::array<char, 3>{1, 2, 3});
    CheckFill(handle, std::array<short, 4>{1, 2, 1, 3});
    CheckFill(handle, std::array<char, 4>{1, 2, 3, 4});
}

inline void CheckCopies(const Handle& handle) {
    for (const MemoryKind from_kind : kAllKinds) {
        for (const MemoryKind to_kind : kAllKinds) {
            const Buffer<int> from(handle, std::vector{1, 2, 3}, from_kind);
            Buffer<int> to(handle, 5, to_kind);
            to.Fill(9);
            to.CopyFrom(from.Data() + 1, 2, 3);
            EXPECT_THAT(to.ToVector(), ::testing::ElementsAre(9, 9, 9, 2, 3));
        }
    }
}

inline void CheckZeroedAfterReuse(const Handle& handle) {
    const void* first = nullptr;
    for (int round = 0; round < 3; ++round) {
        Buffer<char> buffer(handle, 1001, MemoryKind::Zeroed);
        EXPECT_EQ(buffer.ToVector(), std::vector<char>(1001));
        EXPECT_EQ(buffer.Data(), first = first ? first : buffer.Data());
        buffer.Fill('x');
    }
}

}  // namespace olc::test
