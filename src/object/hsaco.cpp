#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <zstd.h>

#include "src/object/formats.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Json = nlohmann::json;

/// The MessagePack reader recurses, so a first pass refuses nesting that could overflow the stack.
struct DepthGuard : nlohmann::json_sax<Json> {
    static constexpr int kMaxDepth = 16;
    int depth = 0;

    bool start_object(std::size_t /*size*/) override { return ++depth < kMaxDepth; }
    bool start_array(std::size_t /*size*/) override { return ++depth < kMaxDepth; }
    bool end_object() override { return --depth >= 0; }
    bool end_array() override { return --depth >= 0; }
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return false; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool key(string_t& /*value*/) override { return true; }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
        return false;
    }
};

Json Decode(std::string_view note) {
    constexpr std::size_t kMaxMetadataSize = 32 << 20;
    DepthGuard guard;
    if (note.size() > kMaxMetadataSize || !Json::sax_parse(note, &guard, Json::input_format_t::msgpack, false)) {
        throw FormatError("the hsaco's metadata is damaged");
    }
    return Json::from_msgpack(note, false);
}

KernelInfo ReadKernel(const Json& metadata) {
    KernelInfo kernel;
    kernel.symbol = metadata.at(".name");
    for (const Json& argument : metadata.value(".args", Json::array())) {
        const std::string kind = argument.at(".value_kind");
        if (kind.starts_with("hidden_")) continue;  // the runtime fills these
        kernel.arguments.push_back({argument.at(".offset"), argument.at(".size"),
                                    kind == "global_buffer" ? ArgumentInfo::Kind::Pointer : ArgumentInfo::Kind::Value});
    }
    const auto figure = [&](const char* name) { return metadata.value(name, std::uint32_t{0}); };
    kernel.resources = {
        .registers = figure(".vgpr_count"),
        .scalar_registers = figure(".sgpr_count"),
        .shared_bytes = figure(".group_segment_fixed_size"),
        .scratch_bytes = figure(".private_segment_fixed_size"),
        .spill_bytes = 4 * (figure(".vgpr_spill_count") + figure(".sgpr_spill_count")),
        .wavefront_size = figure(".wavefront_size"),
        .max_block_size = figure(".max_flat_workgroup_size"),
        .required_block = metadata.value(".reqd_workgroup_size", std::array<std::uint32_t, 3>{}),
    };
    return kernel;
}

/// From `amdgcn-amd-amdhsa--gfx90a:xnack-`.
TargetProperties TargetOf(std::string_view triple) {
    return TargetProperties(triple.substr(std::min(triple.find("gfx"), triple.size())));
}

/// What follows the magic of a compressed bundle: a version, a method, sizes, a hash and the compressed bytes.
std::string Decompress(std::string_view bundle) {
    constexpr std::uint16_t kZstd = 1;
    ByteReader reader(bundle);
    const auto [version, method] = reader.Read<std::array<std::uint16_t, 2>>();
    if (version < 1 || version > 3 || method != kZstd) {
        throw FormatError("the bundle is compressed in a way that olc does not read; use --no-offload-compress");
    }
    const auto read_size = [&, wide = version == 3] {
        return wide ? reader.Read<std::uint64_t>() : reader.Read<std::uint32_t>();
    };
    if (version > 1) read_size();  // of the whole, which the frame tells too
    const std::uint64_t size = read_size();
    if (size > kMaxImageSize) throw FormatError("the bundle expands to over the limit of 200 MiB");
    const auto hash = reader.ReadRaw(sizeof(std::uint64_t));
    const auto frame = bundle.substr(hash.end() - bundle.begin());
    const std::size_t frame_size = ZSTD_findFrameCompressedSize(frame.data(), frame.size());
    std::string plain(size, '\0');
    if (ZSTD_isError(frame_size) || ZSTD_decompress(plain.data(), size, frame.data(), frame_size) != size) {
        throw FormatError("the compressed bundle is damaged");
    }
    return plain;
}

}  // namespace

CodeObject::Contents ReadHsaco(const ElfFile& elf) {
    constexpr std::uint32_t kMetadataNote = 32;
    const auto notes = elf.Notes("AMDGPU", kMetadataNote);
    if (notes.empty()) throw FormatError("the hsaco has no metadata; olc reads code object version 4 and later");
    try {
        CodeObject::Contents contents{TargetOf(Decode(notes[0]).at("amdhsa.target").get<std::string>())};
        for (const auto note : notes) {
            for (const Json& kernel : Decode(note).value("amdhsa.kernels", Json::array())) {
                contents.kernels.push_back(ReadKernel(kernel));
            }
        }
        return contents;
    } catch (const Json::exception& error) {
        throw FormatError(fmt::format("the hsaco's metadata is not of version 4 or later: {}", error.what()));
    }
}

std::map<std::string_view, std::string_view> FunctionPointers(const ElfFile& elf) {
    std::map<std::string_view, std::string_view> pointers;
    const auto* relocations = elf.FindSection(".rela.dyn");
    if (!relocations) return pointers;
    std::map<std::uint64_t, std::string_view> variables, functions;
    for (const auto& [name, entry] : elf.Symbols(SHT_SYMTAB)) {
        if (ELF64_ST_TYPE(entry.st_info) == STT_OBJECT) variables[entry.st_value] = name;
        if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC) functions[entry.st_value] = name;
    }
    const auto dynamic_symbols = elf.Symbols(SHT_DYNSYM);
    for (const auto& relocation : ElfFile::Table<Elf64_Rela>(relocations->bytes)) {
        const auto symbol = ELF64_R_SYM(relocation.r_info);
        pointers[variables[relocation.r_offset]] =
            symbol ? dynamic_symbols.at(symbol).name : functions[relocation.r_addend];
    }
    return pointers;
}

std::string Unbundle(std::string image, const TargetProperties& device) {
    if (std::string_view compressed = image; Consume(compressed, "CCOB")) image = Decompress(compressed);
    std::string_view index = image;
    if (!Consume(index, "__CLANG_OFFLOAD_BUNDLE__")) return image;
    ByteReader reader(index);
    std::vector<std::string> others;
    std::optional<std::string_view> generic;
    for (auto count = reader.Read<std::uint64_t>(); count > 0; --count) {
        const auto [offset, size, id_size] = reader.Read<std::array<std::uint64_t, 3>>();
        const auto id = reader.ReadRaw(id_size);
        if (!Contains(id, "gfx")) continue;
        const auto target = TargetOf(id);
        if (!device.Runs(target)) {
            others.push_back(target.DbId());
        } else if (target.Name() == device.Name()) {
            return std::string(Slice(image, offset, size));
        } else {
            generic = Slice(image, offset, size);
        }
    }
    if (generic) return std::string(*generic);
    throw Error(fmt::format("it holds code for {}, not for {}", Join(others, ", "), device.DbId()));
}

}  // namespace olc
