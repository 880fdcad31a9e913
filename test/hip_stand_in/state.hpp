#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "test/emulator/emulator.hpp"
#include "test/hip_stand_in/stand_in.hpp"

struct ihipStream_t {
    int device = 0;
    bool destroyed = false, capturing = false;
    bool blocking = true;  ///< ordered with the default stream
    std::deque<std::function<void()>> work{};
    std::size_t done = 0;
};

namespace stand_in {

inline constexpr int kDeviceCount = 2;
inline constexpr unsigned kSharedMemory = 64 << 10, kThreadSlots = 2048;

struct DeviceModel {
    std::string name, target;
    int compute_units;
    std::size_t memory;

    bool IsRdna() const { return target.starts_with("gfx1"); }
};

/// Whether OLC_EMULATED_TARGET is set.
bool IsStandalone();
const std::vector<DeviceModel>& Models();

struct Allocation {
    int device;  ///< -1 for pinned host memory
    std::size_t size;
};

struct State {
    std::mutex mutex;
    /// The default stream of each device, then all that were ever created.
    std::deque<ihipStream_t> streams{{.device = 0}, {.device = 1}};
    std::map<const char*, Allocation> allocations;
    std::array<std::size_t, kDeviceCount> used{}, capacity{Models()[0].memory, Models()[0].memory};
    int loaded_modules = 0;

    std::vector<Launch> launches;
    std::vector<std::string> violations;
    std::map<std::string, int> calls;
    std::map<std::string, hipError_t> failures;
    std::string faulty_kernel, kernel_fault;
    bool records_not_ready = true;
    bool faulted = false, executes = IsStandalone();
};

struct ThreadState {
    int device = 0;
    hipError_t last_error = hipSuccess;
    hipStreamCaptureMode capture_mode = hipStreamCaptureModeGlobal;
};

State& Shared();
ThreadState& Thread();

/// Runs an entry point's body under the lock, unless a failure is planned for it.
hipError_t Enter(const char* function, const std::function<hipError_t()>& body);
/// Records `violation` and fails the call unless `condition` holds.
void Require(bool condition, const std::string& violation);

/// The allocation or variable that starts at or last before `address`.
emulator::Range AllocationNear(std::uint64_t address);

/// The stream, which must be alive and of the current device.
ihipStream_t& Resolve(hipStream_t stream);
/// Work that is captured does not run.
hipError_t Enqueue(hipStream_t stream, std::function<void()> work);
/// What a free does first. Unlike hipDeviceSynchronize, it leaves captures alone.
hipError_t DrainDevice();
/// For the calls that a capture forbids unless the thread has relaxed its mode.
void RequireSafeBesideCapture();

}  // namespace stand_in
