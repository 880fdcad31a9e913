#include "src/runtime/function.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "src/runtime/grid.hpp"
#include "src/runtime/module.hpp"

namespace olc::detail {
namespace {

std::string Text(Dim3 size) { return fmt::format("{} x {} x {}", size.x, size.y, size.z); }

Dim3 RequiredBlock(const KernelInfo& kernel) {
    const auto [x, y, z] = kernel.resources.required_block;
    return {x, y, z};
}

using Kind = ArgumentInfo::Kind;
using Number = ArgumentInfo::Number;

/// Whatever is unknown on either side passes, and a pointer to bytes stands for any pointer.
bool TypesAgree(const ArgumentType& given, const ArgumentInfo& wanted) {
    if (given.kind == Kind::Unknown) return true;
    const bool wants_pointer = wanted.kind == Kind::Pointer;
    if (wants_pointer != (given.kind == Kind::Pointer)) return !wants_pointer && wanted.number == Number::Unknown;
    const auto is_opaque = [&](Number number) {
        return number == Number::Unknown || (wants_pointer && number == Number::Int8);
    };
    return given.number == wanted.number || is_opaque(given.number) || is_opaque(wanted.number);
}

std::string Text(Kind kind, Number number) {
    constexpr std::array kNames{"a number",         "an 8-bit integer", "a 16-bit integer", "a 32-bit integer",
                                "a 64-bit integer", "a float",          "a double"};
    std::string name = kNames.at(static_cast<std::size_t>(number));
    if (kind != Kind::Pointer) return name;
    return number == Number::Unknown ? "a pointer" : "a pointer to " + name;
}

}  // namespace

Function::Function(Module& module, NativeFunction native, const KernelInfo& info)
    : module_(module), device_(module.GetDevice()), native_(native), info_(info) {
    const DeviceInfo& device = device_.Info();
    const auto [max_block_size, static_shared] = device_.Limits(native, info);
    const auto left_of = [used = static_shared](std::size_t all) { return all - std::min(used, all); };
    max_block_size_ = std::min(max_block_size, device.max_block_size);
    max_shared_ = left_of(std::max(device.max_shared_memory, device.shared_memory));
    allowed_shared_ = left_of(device.shared_memory);
}

void Function::Refuse(const std::string& reason) const {
    throw LaunchError(fmt::format("kernel '{}': {}", info_.name, reason));
}

void Function::CheckArguments(const ArgumentType* types, std::size_t count) const {
    const auto& arguments = info_.arguments;
    if (count != arguments.size())
        Refuse(fmt::format("it takes {} arguments, but was given {}", arguments.size(), count));
    for (std::size_t index = 0; index < count; ++index) {
        const ArgumentInfo& wanted = arguments[index];
        if (!TypesAgree(types[index], wanted)) {
            Refuse(fmt::format("argument {} of {} is {}, but was given {}", index + 1, count,
                               Text(wanted.kind, wanted.number), Text(types[index].kind, types[index].number)));
        }
        if (types[index].size != wanted.size) {
            Refuse(fmt::format("argument {} of {} has {} bytes, but was given {}", index + 1, count, wanted.size,
                               types[index].size));
        }
    }
}

void Function::CheckBlock(Dim3 block) const {
    const Dim3 most = device_.Info().max_block, required = RequiredBlock(info_);
    if (IsEmpty(block)) Refuse(fmt::format("a block of {} has no threads", Text(block)));
    if (required.x != 0 && block != required) {
        Refuse(fmt::format("it requires a block of {}, not {}", Text(required), Text(block)));
    }
    if (!Fits(block, most))
        Refuse(fmt::format("a block of {} is over the device's limit of {}", Text(block), Text(most)));
    if (block.Volume() > max_block_size_) {
        Refuse(fmt::format("a block of {} is over its limit of {} threads", Text(block), max_block_size_));
    }
}

void Function::CheckGrid(Dim3 block, Dim3 grid) const {
    // With both within the device's limits the products cannot overflow, and they spare a launch three divisions.
    const DeviceInfo& device = device_.Info();
    const std::size_t most = device.max_work_items;
    if (IsEmpty(grid) || (Fits(grid, device.max_grid) && Fits(WorkItems(block, grid), {most, most, most}))) return;
    Refuse(fmt::format("a grid of {} blocks is over the device's limit of {} for that block", Text(grid),
                       Text(MaxGrid(device, block))));
}

LaunchShape Function::ShapeFor(Dim3 vld, Dim3 vgd) const {
    CheckBlock(vld);
    const auto blocks = [](std::size_t items, std::size_t block) { return block == 1 ? items : items / block; };
    const Dim3 grid(blocks(vgd.x, vld.x), blocks(vgd.y, vld.y), blocks(vgd.z, vld.z));
    CheckGrid(vld, grid);
    if (!IsEmpty(vgd) && WorkItems(vld, grid) != vgd) {
        Refuse(fmt::format(
            "blocks of {} do not divide {} work-items; the next size that fits is {}, which olc::RoundUp gives",
            Text(vld), Text(vgd), Text(RoundUp(vgd, vld))));
    }
    return {vld, grid};
}

void Function::PrepareSharedMemory(std::size_t bytes) {
    if (bytes <= allowed_shared_) return;
    if (bytes > max_shared_) {
        Refuse(fmt::format("{} bytes of dynamic shared memory are over its limit of {}", bytes, max_shared_));
    }
    // All of it at once, so that no thread lowers the limit under another's launch.
    device_.AllowSharedMemory(native_, max_shared_);
    allowed_shared_ = max_shared_;
}

template <class Ask>
std::size_t Function::Remembered(std::size_t block, std::size_t shared_bytes, const Ask& ask) {
    const std::scoped_lock lock(mutex_);
    const std::pair key(block, shared_bytes);
    const auto found = occupancy_.find(key);
    return found != occupancy_.end() ? found->second : occupancy_.emplace(key, ask()).first->second;
}

std::size_t Function::BestBlockSize(std::size_t shared_bytes) {
    if (const auto required = RequiredBlock(info_).Volume()) return required;
    return Remembered(0, shared_bytes, [&] {
        const auto best = device_.BestBlockSize(native_, shared_bytes, max_block_size_);
        if (best == 0) Refuse(fmt::format("no block fits with {} bytes of dynamic shared memory", shared_bytes));
        return std::min(best, max_block_size_);
    });
}

std::size_t Function::ResidentBlocks(std::size_t block, std::size_t shared_bytes) {
    if (block == 0 || block > max_block_size_) {
        Refuse(fmt::format("a block has 1 to {} threads, not {}", max_block_size_, block));
    }
    return Remembered(block, shared_bytes, [&] { return device_.ResidentBlocks(native_, block, shared_bytes); });
}

}  // namespace olc::detail
