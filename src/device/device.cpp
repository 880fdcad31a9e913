#include "src/device/device.hpp"

namespace olc::detail {

// No call tells whether some stream of the app's is being captured. But both vendors wait for the device before they
// free memory, and allow that during a capture.
void Device::Drain() {
    for (const MemoryKind kind : {MemoryKind::Device, MemoryKind::Pinned}) {
        if (void* token = Allocate(kind, 1)) return Free(kind, token);
    }
    throw OutOfMemoryError("cannot wait for the device: neither it nor the host has a byte to spare");
}

}  // namespace olc::detail
