#include <algorithm>
#include <cstring>
#include <sstream>

#include <elf.h>
#include <nlohmann/json.hpp>

#include "test/hip_stand_in/module.hpp"

using namespace stand_in;

namespace {

ihipModuleSymbol_t ReadKernel(ihipModule_t& module, const nlohmann::json& kernel) {
    std::vector<Argument> arguments;
    for (const auto& argument : kernel.value(".args", nlohmann::json::array())) {
        arguments.push_back({argument.at(".value_kind"), argument.at(".offset"), argument.at(".size")});
    }
    // Bit 29 of the descriptor's first word of resources.
    const auto descriptor = module.image.Objects().at(kernel.at(".symbol"));
    const bool uses_pairs = reinterpret_cast<const std::uint32_t*>(descriptor.start)[12] >> 29 & 1;
    return {&module,
            kernel.at(".name"),
            arguments,
            kernel.at(".kernarg_segment_size"),
            kernel.at(".max_flat_workgroup_size"),
            kernel.at(".group_segment_fixed_size"),
            kernel.at(".vgpr_count"),
            kernel.at(".wavefront_size"),
            kernel.value(".reqd_workgroup_size", Triple{}),
            uses_pairs};
}

/// The processors must be equal, and the device must have each feature that the code names.
bool Runs(const std::string& device, const std::string& triple) {
    std::istringstream parts(triple.substr(triple.find("gfx")));
    for (std::string part; std::getline(parts, part, ':');) {
        if ((device + ':').find(part + ':') == std::string::npos) return false;
    }
    return true;
}

const char* Pointer(emulator::Range range) { return reinterpret_cast<const char*>(range.start); }

unsigned RoundUp(unsigned count, unsigned step) { return (count + step - 1) / step * step; }

bool RunsOnHalfAPair(const ihipModuleSymbol_t& kernel) {
    return Models()[kernel.module->device].IsRdna() && !kernel.uses_pairs;
}

/// As registers allow, on one CU, or on a pair if that is what the kernel uses.
unsigned ResidentThreads(const ihipModuleSymbol_t& kernel) {
    const bool rdna = Models()[kernel.module->device].IsRdna();
    const unsigned simds = RunsOnHalfAPair(kernel) ? 2 : 4, registers = rdna ? 1024 : 512, slots = rdna ? 16 : 8;
    return simds * std::min(slots, registers / RoundUp(std::max(kernel.registers, 1U), 8)) * kernel.wave_width;
}

}  // namespace

void stand_in::RequireUsable(const ihipModule_t& module) {
    const std::string& file = module.image.File();
    Require(module.device == Thread().device, "the module is not of the current device");
    Require(std::memcmp(module.given, file.data(), file.size()) == 0, "the image did not outlive the module");
}

hipError_t hipModuleLoadData(hipModule_t* loaded, const void* image) {
    return Enter(__func__, [&] {
        RequireSafeBesideCapture();
        Require(std::memcmp(image, ELFMAG, SELFMAG) == 0, "the image was not verified");
        auto module = std::make_unique<ihipModule_t>(ihipModule_t{Thread().device, static_cast<const char*>(image)});
        const auto metadata = nlohmann::json::from_msgpack(module->image.Metadata(), false);
        Require(Runs(Models()[module->device].target, metadata.at("amdhsa.target")), "the code is for another device");
        for (const auto& kernel : metadata.at("amdhsa.kernels")) {
            module->kernels[kernel.at(".name")] = ReadKernel(*module, kernel);
        }
        for (const auto& [name, range] : module->image.Objects()) {
            Shared().allocations[Pointer(range)] = {module->device, range.size};
        }
        ++Shared().loaded_modules;
        *loaded = module.release();
        return hipSuccess;
    });
}

hipError_t hipModuleUnload(hipModule_t module) {
    return Enter(__func__, [&] {
        RequireUsable(*module);
        Require(module->running == 0, "a kernel of the module is running");
        for (const auto& [name, range] : module->image.Objects()) Shared().allocations.erase(Pointer(range));
        --Shared().loaded_modules;
        delete module;
        return hipSuccess;
    });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
    return Enter(__func__, [&] {
        RequireUsable(*module);
        if (!module->kernels.contains(name)) return hipErrorNotFound;
        *function = &module->kernels[name];
        return hipSuccess;
    });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, std::size_t* size, hipModule_t module, const char* name) {
    return Enter(__func__, [&] {
        RequireUsable(*module);
        const auto found = module->image.Objects().find(name);
        if (found == module->image.Objects().end()) return hipErrorNotFound;
        *address = reinterpret_cast<hipDeviceptr_t>(found->second.start);
        *size = found->second.size;
        return hipSuccess;
    });
}

/// The largest block that fits, which need not be the best.
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid, int* block, hipFunction_t kernel, std::size_t shared,
                                                   int limit) {
    return Enter(__func__, [&] {
        RequireUsable(*kernel->module);
        const unsigned threads = ResidentThreads(*kernel);
        const unsigned units = Models()[Thread().device].compute_units * (RunsOnHalfAPair(*kernel) ? 2 : 1);
        *block = std::min(threads, RoundUp(limit > 0 ? limit : 1024, kernel->wave_width));
        *grid = units * std::min<std::size_t>(threads / *block,
                                              kSharedMemory / std::max<std::size_t>(kernel->shared_bytes + shared, 1));
        return hipSuccess;
    });
}
