#include <cstdio>
#include <cstdlib>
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

const char* EmulatedTarget() { return std::getenv("OLC_EMULATED_TARGET"); }

std::vector<DeviceModel> MakeModels() {
    if (IsStandalone()) return {{std::string("an emulated ") + EmulatedTarget(), EmulatedTarget(), 4, 1 << 30}};
    constexpr std::size_t kMemory = std::size_t{8} << 30;
    return {{"Stand-in 0", "gfx90a:sramecc+:xnack-", 104, kMemory}, {"Stand-in 1", "gfx1030", 36, kMemory}};
}

bool Exists(int device) { return device >= 0 && device < std::ssize(Models()); }

}  // namespace

bool IsStandalone() { return EmulatedTarget() != nullptr; }

const std::vector<DeviceModel>& Models() {
    static const auto* const models = new std::vector(MakeModels());
    return *models;
}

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
            if (!IsStandalone()) return hipErrorInvalidValue;
            std::fprintf(stderr, "%s\n", state.violations.back().c_str());
            std::abort();
        }
    });
    const bool recorded = result != hipErrorNotReady || Locked([](State& state) { return state.records_not_ready; });
    if (result != hipSuccess && recorded) Thread().last_error = result;
    return result;
}

void Reset() {
    Locked([](State& state) {
        state.launches.clear();
        state.violations.clear();
        state.calls.clear();
        state.failures.clear();
        state.faulty_kernel.clear();
        state.kernel_fault.clear();
        state.faulted = false;
        state.records_not_ready = true;
        state.executes = IsStandalone();
        state.capacity.fill(Models()[0].memory);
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
void ExecuteKernels() {
    Locked([](State& state) { state.executes = true; });
}
std::string KernelFault() {
    return Locked([](State& state) { return state.kernel_fault; });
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
void KeepNotReadyOutOfLastError() {
    Locked([](State& state) { state.records_not_ready = false; });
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
hipError_t hipPeekAtLastError() { return Thread().last_error; }

hipError_t hipGetDeviceCount(int* count) {
    *count = static_cast<int>(Models().size());
    return Enter(__func__, [] { return hipSuccess; });
}

hipError_t hipGetDevice(int* device) {
    *device = Thread().device;
    return hipSuccess;
}

hipError_t hipSetDevice(int device) {
    if (!Exists(device)) return hipErrorInvalidDevice;
    Thread().device = device;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
    if (!Exists(device)) return hipErrorInvalidDevice;
    const DeviceModel& model = Models()[device];
    *properties = {};
    model.name.copy(properties->name, sizeof properties->name - 1);
    model.target.copy(properties->gcnArchName, sizeof properties->gcnArchName - 1);
    properties->multiProcessorCount = model.compute_units;
    properties->warpSize = model.IsRdna() ? 32 : 64;
    properties->isLargeBar = 1;
    properties->textureAlignment = model.IsRdna() ? 512 : 256;
    properties->totalGlobalMem = model.memory;
    properties->sharedMemPerBlock = kSharedMemory;
    properties->maxThreadsPerMultiProcessor = kThreadSlots;
    properties->maxThreadsPerBlock = 1024;
    for (int& size : properties->maxThreadsDim) size = 1024;
    for (int& size : properties->maxGridSize) size = INT32_MAX;
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
    if (!Exists(device) || attribute != hipDeviceAttributeFineGrainSupport) return hipErrorInvalidValue;
    *value = !Models()[device].IsRdna();
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
    std::swap(*mode, Thread().capture_mode);
    return hipSuccess;
}
