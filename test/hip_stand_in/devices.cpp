#include <cstdio>
#include <utility>

#include "test/hip_stand_in/state.hpp"

namespace stand_in {
namespace {

struct Violation {
    std::string what;
};

template <class Work>
auto Locked(const Work& work) {
    const std::scoped_lock lock(Shared().mutex);
    return work(Shared());
}

}  // namespace

State& Shared() {
    static auto* const state = new State;
    return *state;
}

ThreadState& Thread() {
    thread_local ThreadState state;
    return state;
}

void Require(bool condition, const std::string& violation) {
    if (!condition) throw Violation{violation};
}

hipError_t Enter(const char* function, const std::function<hipError_t()>& body) {
    const auto result = Locked([&](State& state) {
        ++state.calls[function];
        if (const auto planned = state.failures.extract(function)) return planned.mapped();
        try {
            return body();
        } catch (const Violation& violation) {
            state.violations.push_back(function + (": " + violation.what));
            return hipErrorInvalidValue;
        }
    });
    if (result != hipSuccess) Thread().last_error = result;
    return result;
}

void Reset() {
    Locked([](State& state) {
        state.launches.clear();
        state.violations.clear();
        state.calls.clear();
        state.failures.clear();
        state.faulty_kernel.clear();
        state.faulted = false;
        state.capacity.fill(kDeviceMemory);
    });
    Thread() = {};
}

std::vector<Launch> Launches() {
    return Locked([](State& state) { return state.launches; });
}
std::vector<std::string> Violations() {
    return Locked([](State& state) { return state.violations; });
}
int CallCount(const std::string& function) {
    return Locked([&](State& state) { return state.calls[function]; });
}
int LoadedModules() {
    return Locked([](State& state) { return state.loaded_modules; });
}
std::size_t PendingWork(hipStream_t stream) {
    return Locked([&](State&) { return Resolve(stream).work.size(); });
}
void FailNext(const std::string& function, hipError_t error) {
    Locked([&](State& state) { state.failures[function] = error; });
}
void FaultIn(const std::string& kernel) {
    Locked([&](State& state) { state.faulty_kernel = kernel; });
}
void LimitMemory(std::size_t bytes) {
    Locked([&](State& state) { state.capacity.at(Thread().device) = state.used.at(Thread().device) + bytes; });
}
void SetCapturing(hipStream_t stream, bool capturing) {
    Locked([&](State&) { Resolve(stream).capturing = capturing; });
}

}  // namespace stand_in

using namespace stand_in;

const char* hipGetErrorName(hipError_t error) {
    switch (error) {
        case hipErrorInvalidValue: return "hipErrorInvalidValue";
        case hipErrorIllegalAddress: return "hipErrorIllegalAddress";
        case hipErrorNoDevice: return "hipErrorNoDevice";
        default: return "hipErrorUnknown";
    }
}
const char* hipGetErrorString(hipError_t error) { return hipGetErrorName(error); }
hipError_t hipGetLastError() { return std::exchange(Thread().last_error, hipSuccess); }

hipError_t hipGetDeviceCount(int* count) {
    *count = kDeviceCount;
    return Enter(__func__, [] { return hipSuccess; });
}

hipError_t hipGetDevice(int* device) {
    *device = Thread().device;
    return hipSuccess;
}

hipError_t hipSetDevice(int device) {
    if (device < 0 || device >= kDeviceCount) return hipErrorInvalidDevice;
    Thread().device = device;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
    if (device < 0 || device >= kDeviceCount) return hipErrorInvalidDevice;
    const bool cdna = device == 0;
    *properties = {};
    std::snprintf(properties->name, sizeof properties->name, "Stand-in %d", device);
    std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, cdna ? "gfx90a:sramecc+:xnack-" : "gfx1030");
    properties->multiProcessorCount = cdna ? 104 : 36;
    properties->warpSize = cdna ? 64 : 32;
    properties->isLargeBar = cdna;
    properties->totalGlobalMem = kDeviceMemory;
    properties->sharedMemPerBlock = kSharedMemory;
    properties->maxThreadsPerMultiProcessor = kThreadSlots;
    properties->maxThreadsPerBlock = 1024;
    for (int& size : properties->maxThreadsDim) size = 1024;
    for (int& size : properties->maxGridSize) size = INT32_MAX;
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
    std::swap(*mode, Thread().capture_mode);
    return hipSuccess;
}
