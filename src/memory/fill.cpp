#include "src/memory/fill.hpp"

#include <algorithm>
#include <cstring>

namespace olc::detail {

void FillPattern(Device& device, NativeStream stream, char* to, std::string_view value, std::size_t count) {
    const std::size_t total = ByteSize(count, value.size());
    if (total == 0) return;
    std::size_t width = 4;
    while ((reinterpret_cast<std::uintptr_t>(to) | value.size()) % width != 0) width /= 2;
    const auto word_at = [&](std::size_t offset) {
        std::uint32_t word = 0;
        std::memcpy(&word, value.data() + offset, width);
        return word;
    };
    if (value.substr(width) == value.substr(0, value.size() - width)) {
        return device.Fill(to, word_at(0), width, total / width, stream);
    }
    // The drivers fill with one word only. A longer value is written once, word by word, and then doubled by copies.
    for (std::size_t offset = 0; offset < value.size(); offset += width) {
        device.Fill(to + offset, word_at(offset), width, 1, stream);
    }
    for (std::size_t done = value.size(); done < total; done *= 2) {
        device.Copy(to + done, to, std::min(done, total - done), stream);
    }
}

}  // namespace olc::detail
