#pragma once

#include "test/emulator/image.hpp"
#include "test/hip_stand_in/state.hpp"

namespace stand_in {

using Triple = std::array<unsigned, 3>;

struct Argument {
    std::string kind;
    std::size_t offset, size;

    bool IsHidden() const { return kind.starts_with("hidden_"); }
};

/// The module must be of the current device, and its image still there.
void RequireUsable(const ihipModule_t& module);

}  // namespace stand_in

struct ihipModuleSymbol_t {
    ihipModule_t* module;
    std::string name;
    std::vector<stand_in::Argument> arguments;
    std::size_t segment_bytes;
    unsigned max_block, shared_bytes, registers, wave_width;
    stand_in::Triple required_block;
    bool uses_pairs;  ///< on RDNA, whether its blocks spread over a pair of CUs
};

struct ihipModule_t {
    int device;
    const char* given;
    emulator::Image image{given};
    std::map<std::string, ihipModuleSymbol_t> kernels{};
    int running = 0;
};
