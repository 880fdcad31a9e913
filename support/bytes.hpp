#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <olc/error.hpp>

namespace olc {

static_assert(std::endian::native == std::endian::little, "stored formats are little-endian");

/// Bytes that are not in the format they claim.
class FormatError : public Error {
public:
    using Error::Error;
};

template <class Value>
concept PlainValue = std::is_trivially_copyable_v<Value> && !std::is_convertible_v<Value, std::string_view>;

template <PlainValue Value>
std::string_view BytesOf(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(Value)};
}

inline std::string_view Slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) throw FormatError("data ends early");
    return bytes.substr(offset, size);
}

template <PlainValue Value>
Value LoadAt(std::string_view bytes, std::uint64_t offset) {
    Value value;
    std::memcpy(&value, Slice(bytes, offset, sizeof(Value)).data(), sizeof(Value));
    return value;
}

/// Encodes plain values as they lie in memory, and strings and vectors behind a 32-bit count.
/// A struct takes part by listing its members once: `static void Fields(auto& self, auto& io) { io(self.a); }`.
class ByteWriter {
public:
    ByteWriter() = default;
    explicit ByteWriter(std::size_t expected_size) { bytes_.reserve(expected_size); }

    template <class... Values>
    ByteWriter& operator()(const Values&... values) {
        (Put(values), ...);
        return *this;
    }
    std::string_view View() const { return bytes_; }
    std::string Take() { return std::move(bytes_); }

private:
    template <class Value>
    void Put(const Value& value) {
        if constexpr (PlainValue<Value>) {
            bytes_ += BytesOf(value);
        } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
            const std::string_view text = value;
            Put(static_cast<std::uint32_t>(text.size()));
            bytes_ += text;
        } else {
            Value::Fields(value, *this);
        }
    }
    template <class Value>
    void Put(const std::vector<Value>& values) {
        Put(static_cast<std::uint32_t>(values.size()));
        for (const auto& value : values) Put(value);
    }

    std::string bytes_;
};

/// The inverse of ByteWriter. Throws FormatError rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (Get(values), ...);
    }
    template <class Value>
    Value Read() {
        Value value{};
        Get(value);
        return value;
    }
    /// A count of items that each take at least `item_size` bytes, so that a false count cannot exhaust memory.
    std::uint32_t ReadCount(std::size_t item_size) {
        const auto count = Read<std::uint32_t>();
        if (count > rest_.size() / item_size) throw FormatError("a count exceeds the data");
        return count;
    }
    std::string_view ReadRaw(std::size_t size) {
        const auto bytes = Slice(rest_, 0, size);
        rest_.remove_prefix(size);
        return bytes;
    }
    bool AtEnd() const { return rest_.empty(); }

private:
    template <class Value>
    void Get(Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            value = Read<std::uint8_t>() != 0;
        } else if constexpr (PlainValue<Value>) {
            value = LoadAt<Value>(ReadRaw(sizeof(Value)), 0);
        } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
            value = ReadRaw(Read<std::uint32_t>());
        } else {
            Value::Fields(value, *this);
        }
    }
    template <class Value>
    void Get(std::vector<Value>& values) {
        values.resize(ReadCount(sizeof(std::uint32_t)));
        for (auto& value : values) Get(value);
    }

    std::string_view rest_;
};

}  // namespace olc
