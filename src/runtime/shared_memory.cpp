#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include <olc/dim3.hpp>
#include <olc/error.hpp>
#include <olc/shared_memory.hpp>

namespace olc {

SharedMemoryPlan::SharedMemoryPlan(std::size_t limit)
    : limit_(std::min<std::size_t>(limit, std::numeric_limits<unsigned>::max())) {}

std::size_t SharedMemoryPlan::Room(std::size_t size, std::size_t alignment) const {
    return (limit_ - std::min(RoundUp(used_, alignment).x, limit_)) / size;
}

unsigned SharedMemoryPlan::Reserve(std::size_t count, std::size_t size, std::size_t alignment) {
    if (count > Room(size, alignment)) {
        throw LaunchError(
            fmt::format("shared memory has room for {} values of {} bytes, not {}: {} of {} bytes are taken",
                        Room(size, alignment), size, count, used_, limit_));
    }
    const std::size_t offset = RoundUp(used_, alignment).x;
    if (count > 0) used_ = offset + count * size;
    alignment_ = std::max(alignment_, alignment);
    return offset;
}

void SharedMemoryPlan::NothingFits(std::size_t size, std::size_t alignment) const {
    throw LaunchError(
        fmt::format("nothing fits in the shared memory that is left: {} of {} bytes are taken, leaving room "
                    "for {} values of {} bytes",
                    used_, limit_, Room(size, alignment), size));
}

}  // namespace olc
