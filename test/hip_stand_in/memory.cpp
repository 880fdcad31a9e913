#include <algorithm>
#include <cstring>

#include <sys/mman.h>

#include "test/hip_stand_in/state.hpp"

using namespace stand_in;

namespace {

constexpr int kHost = -1;

hipError_t Allocate(void** memory, std::size_t size, int device) {
    RequireSafeBesideCapture();
    State& state = Shared();
    if (size > (device == kHost ? Models()[0].memory : state.capacity.at(device) - state.used.at(device)))
        return hipErrorOutOfMemory;
    *memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*memory == MAP_FAILED) return hipErrorOutOfMemory;
    std::memset(*memory, 0xcd, std::min<std::size_t>(size, 64 << 10));  // new memory is not zero
    state.allocations[static_cast<const char*>(*memory)] = {device, size};
    if (device != kHost) state.used.at(device) += size;
    return hipSuccess;
}

hipError_t Free(void* memory, bool host) {
    RequireSafeBesideCapture();
    const hipError_t result = DrainDevice();
    const auto node = Shared().allocations.extract(static_cast<const char*>(memory));
    Require(node && (node.mapped().device == kHost) == host, "the memory was not allocated in the matching way");
    if (!host) Shared().used.at(node.mapped().device) -= node.mapped().size;
    ::munmap(memory, node.mapped().size);
    return result;
}

/// Whether the range starts in the runtime's memory, whose end it must not pass.
bool IsAllocated(const void* memory, std::size_t size) {
    const auto address = reinterpret_cast<std::uint64_t>(memory);
    const auto allocation = AllocationNear(address);
    if (!allocation.Holds(address, 1)) return false;
    Require(allocation.Holds(address, size), "the range runs past its allocation");
    return true;
}

template <class Word>
hipError_t Fill(const char* function, void* to, Word word, std::size_t count, hipStream_t stream) {
    return Enter(function, [&] {
        Require(IsAllocated(to, count * sizeof word), "the memory is not the runtime's");
        Require(reinterpret_cast<std::uintptr_t>(to) % sizeof word == 0, "the address is not aligned to the word");
        return Enqueue(stream, [=] { std::fill_n(static_cast<Word*>(to), count, word); });
    });
}

}  // namespace

emulator::Range stand_in::AllocationNear(std::uint64_t address) {
    auto found = Shared().allocations.upper_bound(reinterpret_cast<const char*>(address));
    if (found == Shared().allocations.begin()) return {};
    --found;
    return {reinterpret_cast<std::uint64_t>(found->first), found->second.size};
}

hipError_t hipMalloc(void** memory, std::size_t size) {
    return Enter(__func__, [&] { return Allocate(memory, size, Thread().device); });
}

hipError_t hipExtMallocWithFlags(void** memory, std::size_t size, unsigned flags) {
    return Enter(__func__, [&] {
        Require(flags == hipDeviceMallocFinegrained && !Models()[Thread().device].IsRdna(),
                "the device has no fine-grained memory");
        return Allocate(memory, size, Thread().device);
    });
}

hipError_t hipHostMalloc(void** memory, std::size_t size, unsigned flags) {
    return Enter(__func__, [&] {
        Require(flags & hipHostMallocMapped, "the memory is not mapped to the device");
        return Allocate(memory, size, kHost);
    });
}

hipError_t hipFree(void* memory) {
    return Enter(__func__, [&] { return Free(memory, false); });
}

hipError_t hipHostFree(void* memory) {
    return Enter(__func__, [&] { return Free(memory, true); });
}

hipError_t hipMemGetInfo(std::size_t* available, std::size_t* total) {
    return Enter(__func__, [&] {
        *total = Models()[0].memory;
        *available = Shared().capacity.at(Thread().device) - Shared().used.at(Thread().device);
        return hipSuccess;
    });
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t size, hipMemcpyKind /*kind*/, hipStream_t stream) {
    return Enter(__func__, [&] {
        IsAllocated(to, size);
        IsAllocated(from, size);
        return Enqueue(stream, [=] { std::memcpy(to, from, size); });
    });
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char word, std::size_t count, hipStream_t stream) {
    return Fill(__func__, to, word, count, stream);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short word, std::size_t count, hipStream_t stream) {
    return Fill(__func__, to, word, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int word, std::size_t count, hipStream_t stream) {
    return Fill(__func__, to, word, count, stream);
}
