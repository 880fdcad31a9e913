#include <algorithm>
#include <cstring>

#include <elf.h>
#include <nlohmann/json.hpp>

#include "test/hip_stand_in/state.hpp"

// It reads the hsaco itself, so that a mistake in olc's reader cannot agree with itself.

using Triple = std::array<unsigned, 3>;

struct ihipModuleSymbol_t {
    ihipModule_t* module;
    std::string name;
    std::size_t argument_bytes;
    unsigned max_block, shared_bytes;
    Triple required_block;
};

struct ihipModule_t {
    int device;
    const char* image;
    std::string copy{};
    std::map<std::string, ihipModuleSymbol_t> kernels{};
    std::map<std::string, std::vector<char>> variables{};
    int running = 0;
};

using namespace stand_in;

namespace {

template <class Record>
Record Read(const char* image, std::size_t offset) {
    Record record;
    std::memcpy(&record, image + offset, sizeof record);
    return record;
}

/// False if the code is for another device.
bool ReadMetadata(ihipModule_t& module, std::string_view bytes) {
    const auto metadata = nlohmann::json::from_msgpack(bytes, false);
    for (const auto& kernel : metadata.at("amdhsa.kernels")) {
        std::size_t end = 0;
        for (const auto& argument : kernel.value(".args", nlohmann::json::array())) {
            if (argument.at(".value_kind").get<std::string>().starts_with("hidden_")) continue;
            end = argument.at(".offset").get<std::size_t>() + argument.at(".size").get<std::size_t>();
        }
        module.kernels[kernel.at(".name")] = {&module,
                                              kernel.at(".name"),
                                              end,
                                              kernel.at(".max_flat_workgroup_size"),
                                              kernel.at(".group_segment_fixed_size"),
                                              kernel.value(".reqd_workgroup_size", Triple{})};
    }
    const std::string target = metadata.at("amdhsa.target");
    const auto has = [&](const char* part) { return target.find(part) != std::string::npos; };
    return module.device == 0 ? has("gfx90a") && !has("xnack+") && !has("sramecc-") : has("gfx1030");
}

bool ReadImage(ihipModule_t& module) {
    const char* image = module.image;
    Require(std::memcmp(image, ELFMAG, SELFMAG) == 0, "the image was not verified");
    const auto header = Read<Elf64_Ehdr>(image, 0);
    const auto section_at = [&](std::size_t index) {
        return Read<Elf64_Shdr>(image, header.e_shoff + index * sizeof(Elf64_Shdr));
    };
    module.copy.assign(image, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    bool runs = false;
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        const auto section = section_at(index);
        if (section.sh_type == SHT_NOTE) {
            const auto note = Read<Elf64_Nhdr>(image, section.sh_offset);
            runs = ReadMetadata(module,
                                {image + section.sh_offset + sizeof note + (note.n_namesz + 3) / 4 * 4, note.n_descsz});
        }
        for (std::size_t at = 0; section.sh_type == SHT_DYNSYM && at < section.sh_size; at += sizeof(Elf64_Sym)) {
            const auto symbol = Read<Elf64_Sym>(image, section.sh_offset + at);
            if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
            module.variables[image + section_at(section.sh_link).sh_offset + symbol.st_name].resize(symbol.st_size);
        }
    }
    return runs;
}

void RequireUsable(const ihipModule_t& module) {
    Require(module.device == Thread().device, "the module is not of the current device");
    Require(std::memcmp(module.image, module.copy.data(), module.copy.size()) == 0,
            "the image did not outlive the module");
}

unsigned ResidentBlocks(const ihipModuleSymbol_t& kernel, unsigned block, std::size_t dynamic_bytes) {
    const std::size_t shared = std::max<std::size_t>(kernel.shared_bytes + dynamic_bytes, 1);
    return std::min<std::size_t>(kThreadSlots / ((block + 63) / 64 * 64), kSharedMemory / shared);
}

}  // namespace

hipError_t hipModuleLoadData(hipModule_t* loaded, const void* image) {
    return Enter(__func__, [&] {
        RequireSafeBesideCapture();
        auto module = std::make_unique<ihipModule_t>(ihipModule_t{Thread().device, static_cast<const char*>(image)});
        Require(ReadImage(*module), "the code is for another device");
        ++Shared().loaded_modules;
        *loaded = module.release();
        return hipSuccess;
    });
}

hipError_t hipModuleUnload(hipModule_t module) {
    return Enter(__func__, [&] {
        RequireUsable(*module);
        Require(module->running == 0, "a kernel of the module is running");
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
        if (!module->variables.contains(name)) return hipErrorNotFound;
        *address = module->variables[name].data();
        *size = module->variables[name].size();
        return hipSuccess;
    });
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t kernel, int block,
                                                              std::size_t shared) {
    return Enter(__func__, [&] {
        RequireUsable(*kernel->module);
        *blocks = ResidentBlocks(*kernel, block, shared);
        return hipSuccess;
    });
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid, int* block, hipFunction_t kernel, std::size_t shared,
                                                   int limit) {
    return Enter(__func__, [&] {
        RequireUsable(*kernel->module);
        *block = limit > 0 ? limit : 1024;
        *grid = ResidentBlocks(*kernel, *block, shared);
        return hipSuccess;
    });
}

hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                 hipStream_t stream, void** parameters, void** extra) {
    return Enter(__func__, [&] {
        const Triple grid{grid_x, grid_y, grid_z}, block{block_x, block_y, block_z};
        RequireUsable(*kernel->module);
        Require(!parameters && extra && extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                    extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[4] == HIP_LAUNCH_PARAM_END,
                "the arguments are not in the documented form");
        const std::size_t size = *static_cast<std::size_t*>(extra[3]);
        Require(size == kernel->argument_bytes, "the argument buffer has the wrong size");
        for (int axis = 0; axis < 3; ++axis) {
            const auto work_items = std::uint64_t{grid.at(axis)} * block.at(axis);
            Require(work_items > 0 && work_items <= UINT32_MAX, "a dimension has no work-items, or 2^32");
        }
        Require(block_x * block_y * block_z <= kernel->max_block, "the block is over the kernel's limit");
        Require(kernel->required_block == Triple{} || kernel->required_block == block,
                "the block is not the required one");
        Require(kernel->shared_bytes + shared_bytes <= kSharedMemory, "there is not that much shared memory");

        const bool captured = Resolve(stream).capturing;
        Shared().launches.push_back({Thread().device, stream, kernel->name, grid, block, shared_bytes,
                                     std::string(static_cast<const char*>(extra[1]), size), captured});
        ++kernel->module->running;  // a captured kernel may run at any time from now on
        return Enqueue(stream, [kernel] {
            --kernel->module->running;
            Shared().faulted |= kernel->name == Shared().faulty_kernel;
        });
    });
}
