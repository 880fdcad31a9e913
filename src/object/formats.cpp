#include "src/object/formats.hpp"

#include "src/object/kernel_name.hpp"

namespace olc {
namespace {

void Fields(auto& kernel, auto& io) {
    io(kernel.symbol, kernel.name, kernel.instances, kernel.arguments, kernel.resources);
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

}  // namespace

CodeObject::Contents ReadImage(std::string image) {
    if (image.size() > kMaxImageSize) throw FormatError("a code object is over the limit of 200 MiB");
    const ElfFile elf(image);
    const auto machine = elf.Header().e_machine;
    if (machine != EM_AMDGPU && machine != EM_CUDA) throw FormatError("the ELF file is neither an hsaco nor a cubin");
    auto contents = machine == EM_AMDGPU ? ReadHsaco(elf) : ReadCubin(elf);
    for (KernelInfo& kernel : contents.kernels) {
        CheckLayout(kernel);
        kernel.name = SourceName(kernel.symbol);
    }
    contents.image = std::move(image);
    return contents;
}

std::string Serialize(const CodeObject::Contents& contents) {
    ByteWriter writer;
    writer(contents.target.DbId(), contents.log, contents.image, static_cast<std::uint32_t>(contents.kernels.size()));
    for (const KernelInfo& kernel : contents.kernels) Fields(kernel, writer);
    return writer.Take();
}

CodeObject::Contents Deserialize(std::string_view payload) {
    ByteReader reader(payload);
    CodeObject::Contents contents{TargetProperties(reader.Read<std::string_view>())};
    reader(contents.log, contents.image);
    contents.kernels.resize(reader.ReadCount(sizeof(KernelResources)));
    for (KernelInfo& kernel : contents.kernels) {
        Fields(kernel, reader);
        CheckLayout(kernel);
    }
    return contents;
}

}  // namespace olc
