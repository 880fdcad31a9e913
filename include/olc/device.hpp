#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <olc/dim3.hpp>
#include <olc/target.hpp>

namespace olc {

/// A GPU as its driver describes it.
struct DeviceInfo {
    TargetProperties target;
    std::string name{};  ///< the product: `AMD Instinct MI210`
    int ordinal = 0;     ///< among its vendor's devices
    /// What blocks are scheduled on: SMs, CUs, or on RDNA pairs of CUs. OLC_DEVICE_CU does not change it here.
    std::size_t compute_units = 0;
    std::size_t threads_per_compute_unit = 0;
    std::size_t wavefront_width = 0;
    std::size_t global_memory = 0;
    std::size_t shared_memory = 0;      ///< for a block, by default
    std::size_t max_shared_memory = 0;  ///< for a block whose kernel opts in, which olc does as needed
    std::size_t max_block_size = 0;
    Dim3 max_block{0}, max_grid{0};  ///< in threads and in blocks
    std::size_t max_work_items = 0;  ///< in each dimension of a grid
    /// Whether MemoryKind::HostVisible lies on the device. Otherwise it is pinned host memory.
    bool host_reaches_memory = false;
    std::size_t texture_alignment = 0;  ///< which each allocation meets
    int driver_version = 0;  ///< the major version of the HIP runtime, or of the CUDA that the driver supports
};

/// The GPUs of both vendors. Empty if there are none, or no driver.
OLC_API std::vector<DeviceInfo> ListDevices();

/// The free bytes of the calling thread's current device.
OLC_API std::size_t GetAvailableMemory();

}  // namespace olc
