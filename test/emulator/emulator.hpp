#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

/// Executes AMD GPU code on the CPU. docs/emulation.md says what it checks and what it does not model.
namespace emulator {

class Image;

/// What a kernel did wrong, or something that the emulator does not know.
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Range {
    std::uint64_t start = 0, size = 0;

    bool Holds(std::uint64_t address, std::uint64_t bytes) const {
        return address - start < size && bytes <= size - (address - start);
    }
};

/// The allocation that an address may lie in, or an empty range.
using FindAllocation = std::function<Range(std::uint64_t address)>;

struct Dispatch {
    std::string kernel;
    std::array<unsigned, 3> grid, block;
    unsigned dynamic_shared_bytes;
    std::string arguments;  ///< the whole segment, with the hidden ones
    FindAllocation find_allocation;
};

/// Runs the kernel to its end. Throws Fault.
void Execute(Image& image, const Dispatch& dispatch);

}  // namespace emulator
