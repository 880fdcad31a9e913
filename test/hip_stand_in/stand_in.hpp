#pragma once

#include <array>
#include <string>
#include <vector>

#include <hip/hip_runtime_api.h>

/// A stand-in for the HIP runtime, and the means to look inside it.
///
/// Device 0 is a gfx90a:sramecc+:xnack- with 104 CUs and fine-grained memory; device 1 is a gfx1030 with 36 pairs and
/// none. Both have a large BAR. Where ROCm's versions differ, it keeps the strictest rule.
/// It loads real hsaco and records launches, and runs them on the emulator if asked to. Copies and fills are real.
/// All work is as late as it may be: a stream moves only when it is waited for.
///
/// With OLC_EMULATED_TARGET set it serves a program that knows nothing of it: there is one small device of that target,
/// kernels run, a kernel's fault is printed, and a violation ends the process.
namespace stand_in {

struct Launch {
    int device;
    hipStream_t stream;
    std::string kernel;
    std::array<unsigned, 3> grid, block;
    unsigned shared_bytes;
    std::string arguments;
    bool captured;
};

/// Forgets launches, violations, call counts and planned failures, and restores the default amount of memory.
void Reset();

std::vector<Launch> Launches();
/// Each thing that was done which the real runtime answers with a crash, corruption or a broken capture.
std::vector<std::string> Violations();
int CallCount(const std::string& function);
int LoadedModules();
std::size_t PendingWork(hipStream_t stream);

/// Until the next Reset, kernels that are launched run on the emulator.
void ExecuteKernels();
/// What the emulator said of the first kernel that faulted, after which each wait fails. Empty if none has.
std::string KernelFault();

void FailNext(const std::string& function, hipError_t error);
/// Once that kernel has run, each wait fails.
void FaultIn(const std::string& kernel);
/// Leaves this much free on the current device.
void LimitMemory(std::size_t bytes);
/// As HIP 7 does. Earlier versions make hipErrorNotReady the last error.
void KeepNotReadyOutOfLastError();
void SetCapturing(hipStream_t stream, bool capturing);

}  // namespace stand_in
