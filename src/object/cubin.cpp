#include <algorithm>
#include <map>

#include "src/object/formats.hpp"

namespace olc {
namespace {

// The attributes of the .nv.info sections, which `cuobjdump --dump-elf` prints with an EIATTR_ prefix.
enum class Attribute : std::uint8_t {
    MaxThreads = 0x05,
    RequiredThreads = 0x10,
    MinStackSize = 0x12,
    Parameter = 0x17,
    RegisterCount = 0x2f,
    LargeParameter = 0x45,
};

/// Calls `visit` for each attribute that carries bytes of its own.
template <class Visit>
void ForEachAttribute(const ElfFile::Section& section, const Visit& visit) {
    constexpr std::uint8_t kSizedFormat = 4;
    for (ByteReader reader(section.bytes); !reader.AtEnd();) {
        std::uint8_t format = 0;
        Attribute attribute{};
        std::uint16_t size = 0;
        reader(format, attribute, size);
        if (format == kSizedFormat) visit(attribute, reader.ReadRaw(size));
    }
}

void ReadKernelAttributes(const ElfFile::Section& section, KernelInfo& kernel) {
    using Triple = std::array<std::uint32_t, 3>;
    ForEachAttribute(section, [&](Attribute attribute, std::string_view value) {
        if (attribute == Attribute::Parameter || attribute == Attribute::LargeParameter) {
            const auto word = LoadAt<std::uint32_t>(value, 8);
            const auto size = attribute == Attribute::Parameter ? word >> 18 : word & 0xffff;
            kernel.arguments.push_back({LoadAt<std::uint16_t>(value, 6), size});
        } else if (attribute == Attribute::MaxThreads) {
            const auto [x, y, z] = LoadAt<Triple>(value, 0);
            kernel.resources.max_block_size = x * y * z;
        } else if (attribute == Attribute::RequiredThreads) {
            kernel.resources.required_block = LoadAt<Triple>(value, 0);
        }
    });
    std::ranges::sort(kernel.arguments, {}, &ArgumentInfo::offset);
}

TargetProperties TargetOf(const ElfFile& elf) {
    // The architecture moved by a byte with version 8 of the ABI, in CUDA 13.
    const auto flags = elf.Header().e_flags;
    const auto capability = (elf.Header().e_ident[EI_ABIVERSION] >= 8 ? flags >> 8 : flags) & 0xff;
    return TargetProperties("sm_" + std::to_string(capability));
}

}  // namespace

CodeObject::Contents ReadCubin(const ElfFile& elf) {
    CodeObject::Contents contents{TargetOf(elf)};
    std::map<std::string_view, const ElfFile::Section*> sections;
    for (const auto& section : elf.Sections()) sections.emplace(section.name, &section);
    const auto take_section = [&](const std::string& name) {
        const auto node = sections.extract(name);
        return node ? node.mapped() : nullptr;
    };

    std::map<std::pair<Attribute, std::uint32_t>, std::uint32_t> by_symbol;
    if (const auto* info = take_section(".nv.info")) {
        ForEachAttribute(*info, [&](Attribute attribute, std::string_view value) {
            if (attribute != Attribute::RegisterCount && attribute != Attribute::MinStackSize) return;
            by_symbol[{attribute, LoadAt<std::uint32_t>(value, 0)}] = LoadAt<std::uint32_t>(value, 4);
        });
    }

    constexpr unsigned char kEntryPoint = 0x10;
    // From sm_90 on, a kernel's shared section starts with this much that is the driver's.
    const std::uint64_t reserved_shared = elf.FindSection(".nv.shared.reserved.0") ? 1024 : 0;
    const auto symbols = elf.Symbols(SHT_SYMTAB);
    for (std::uint32_t index = 0; index < symbols.size(); ++index) {
        const auto& [name, entry] = symbols[index];
        if (ELF64_ST_TYPE(entry.st_info) != STT_FUNC || !(entry.st_other & kEntryPoint) || entry.st_shndx == SHN_UNDEF)
            continue;
        KernelInfo& kernel = contents.kernels.emplace_back();
        kernel.symbol = name;
        kernel.resources.registers = by_symbol[{Attribute::RegisterCount, index}];
        kernel.resources.scratch_bytes = by_symbol[{Attribute::MinStackSize, index}];
        kernel.resources.wavefront_size = 32;
        const auto* info = take_section(".nv.info." + kernel.symbol);
        if (!info) throw FormatError("the cubin does not describe one of its kernels");
        ReadKernelAttributes(*info, kernel);
        if (const auto* shared = take_section(".nv.shared." + kernel.symbol)) {
            kernel.resources.shared_bytes = std::max(shared->header.sh_size, reserved_shared) - reserved_shared;
        }
    }
    return contents;
}

}  // namespace olc
