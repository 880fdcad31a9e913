#include "test/emulator/wave.hpp"

#include <sstream>

namespace emulator {

char* Wave::Global(u64 address, u32 size) {
    if (!last_allocation.Holds(address, size)) last_allocation = (*find_allocation)(address);
    if (last_allocation.Holds(address, size)) return reinterpret_cast<char*>(address);
    std::ostringstream message;
    message << size << " bytes at 0x" << std::hex << address << " are outside every allocation";
    throw Fault(message.str());
}

char* Wave::Private(unsigned lane, u32 address, u32 size) {
    const std::size_t each = scratch.size() / width;
    if (u64{address} + size > each) throw Fault("byte " + std::to_string(address) + " of scratch is out of bounds");
    return &scratch[lane * each + address];
}

char* Wave::Flat(unsigned lane, u64 address, u32 size, Access access) {
    if (address >> 32 == kSharedAperture) return Shared(address, size, access);
    return address >> 32 == kPrivateAperture ? Private(lane, address, size) : Global(address, size);
}

}  // namespace emulator
