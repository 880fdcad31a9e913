#include "src/object/formats.hpp"

#include "src/object/kernel_name.hpp"
#include "src/object/parameters.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

void Write(const KernelInfo& kernel, ByteWriter& writer) {
    writer(kernel.symbol, kernel.name, kernel.instances, static_cast<std::uint32_t>(kernel.arguments.size()));
    for (const auto& argument : kernel.arguments) writer(argument.offset, argument.size, argument.kind);
    writer(kernel.resources);
}

void Read(KernelInfo& kernel, ByteReader& reader) {
    reader(kernel.symbol, kernel.name, kernel.instances);
    kernel.arguments.resize(reader.ReadCount(3 * sizeof(std::uint32_t)));
    for (auto& argument : kernel.arguments) reader(argument.offset, argument.size, argument.kind);
    reader(kernel.resources);
}

/// Launches write each argument where the layout says, so it is checked wherever it comes from.
void CheckLayout(const KernelInfo& kernel) {
    std::uint64_t end = 0;
    for (const auto& argument : kernel.arguments) {
        if (argument.offset < end) throw FormatError("the arguments of " + kernel.symbol + " overlap");
        end = std::uint64_t{argument.offset} + argument.size;
    }
    if (end > kMaxArgumentBytes) throw FormatError("the arguments of " + kernel.symbol + " take more than 32 KiB");
}

/// Static variables count too. An object that is not known to be the toolchain's is taken for a variable.
bool HasVariables(const ElfFile& elf) {
    return !std::ranges::all_of(ObjectSymbols(elf, SHT_SYMTAB), [](std::string_view symbol) {
        // NVRTC emits each constexpr value, those in the mangled olc::device and cuda::std too.
        return symbol.ends_with(".kd") || Contains(symbol, "3olc6device") || Contains(symbol, "4cuda3std") ||
               Contains(symbol, "__olc_") || Contains(symbol, "__nv_atomic") || Contains(symbol, "__HIP_Coordinates") ||
               StartsWithAny(symbol, {"__hip_cuid_", "__ocl", "__ocml", "__cudart_", ".nv.", "$str"});
    });
}

}  // namespace

std::vector<std::string_view> ObjectSymbols(const ElfFile& elf, std::uint32_t table_type) {
    std::vector<std::string_view> symbols;
    for (const auto& [name, entry] : elf.Symbols(table_type)) {
        if (ELF64_ST_TYPE(entry.st_info) == STT_OBJECT && entry.st_shndx != SHN_UNDEF) symbols.push_back(name);
    }
    return symbols;
}

CodeObject::Contents ReadImage(std::string image) {
    if (image.size() > kMaxImageSize) throw FormatError("a code object is over the limit of 200 MiB");
    const ElfFile elf(image);
    const auto machine = elf.Header().e_machine;
    if (machine != EM_AMDGPU && machine != EM_CUDA) throw FormatError("the ELF file is neither an hsaco nor a cubin");
    auto contents = machine == EM_AMDGPU ? ReadHsaco(elf) : ReadCubin(elf);
    for (KernelInfo& kernel : contents.kernels) {
        CheckLayout(kernel);
        kernel.name = SourceName(kernel.symbol);
        ReadParameterTypes(Signature(kernel.symbol), kernel.arguments);
    }
    contents.has_variables = HasVariables(elf);
    contents.image = std::move(image);
    return contents;
}

std::string Serialize(const CodeObject::Contents& contents) {
    ByteWriter writer;
    writer(contents.target.DbId(), contents.log, contents.image, static_cast<std::uint32_t>(contents.kernels.size()));
    for (const KernelInfo& kernel : contents.kernels) Write(kernel, writer);
    for (const KernelInfo& kernel : contents.kernels) {
        for (const auto& argument : kernel.arguments) writer(argument.number);
    }
    writer(contents.has_variables);
    if (!contents.vendor_answers.empty()) writer(contents.vendor_answers);
    return writer.Take();
}

CodeObject::Contents Deserialize(std::string_view payload) {
    ByteReader reader(payload);
    CodeObject::Contents contents{TargetProperties(reader.Read<std::string_view>())};
    reader(contents.log, contents.image);
    contents.kernels.resize(reader.ReadCount(sizeof(KernelResources)));
    for (KernelInfo& kernel : contents.kernels) {
        Read(kernel, reader);
        CheckLayout(kernel);
    }
    if (reader.AtEnd()) return contents;  // format 1 ends here
    for (KernelInfo& kernel : contents.kernels) {
        for (auto& argument : kernel.arguments) reader(argument.number);
    }
    contents.has_variables = reader.Read<std::uint8_t>() != 0;
    if (!reader.AtEnd()) reader(contents.vendor_answers);
    return contents;
}

}  // namespace olc
