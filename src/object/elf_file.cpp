#include "src/object/elf_file.hpp"

#include <algorithm>
#include <array>

namespace olc {
namespace {

Elf64_Ehdr ReadHeader(std::string_view bytes) {
    if (!bytes.starts_with(ELFMAG)) throw FormatError("not an ELF file");
    const auto header = LoadAt<Elf64_Ehdr>(bytes, 0);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_shentsize != sizeof(Elf64_Shdr)) {
        throw FormatError("not a 64-bit little-endian ELF file");
    }
    return header;
}

/// NVIDIA gives sections that take no room in the file, such as shared memory, types of its own.
bool OccupiesFile(const Elf64_Shdr& header) {
    constexpr std::uint32_t kGlobal = 0x70000007, kLocal = 0x70000009, kShared = 0x7000000a, kReserved = 0x70000015;
    return std::ranges::count(std::array<std::uint32_t, 5>{SHT_NOBITS, kGlobal, kLocal, kShared, kReserved},
                              header.sh_type) == 0;
}

std::size_t Padded(std::size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

ElfFile::ElfFile(std::string_view bytes) : header_(ReadHeader(bytes)) {
    // Loaders take an image without its length, so all that they will read must be inside it.
    for (const auto& segment : Table<Elf64_Phdr>(Slice(bytes, header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr)))) {
        Slice(bytes, segment.p_offset, segment.p_filesz);
    }
    std::uint64_t total = 0;
    for (const auto& header : Table<Elf64_Shdr>(Slice(bytes, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr)))) {
        sections_.push_back({{}, OccupiesFile(header) ? Slice(bytes, header.sh_offset, header.sh_size) : "", header});
        // Sections that lay over each other many times would make reading them all take quadratic time.
        if ((total += sections_.back().bytes.size()) > 4 * bytes.size()) throw FormatError("ELF sections overlap");
    }
    for (Section& section : sections_) section.name = StringAt(header_.e_shstrndx, section.header.sh_name);
}

const ElfFile::Section& ElfFile::SectionAt(std::size_t index) const {
    if (index >= sections_.size()) throw FormatError("an ELF section is missing");
    return sections_[index];
}

std::string_view ElfFile::StringAt(std::size_t section, std::uint64_t offset) const {
    constexpr std::size_t kMaxName = 256 << 10;
    const auto table = SectionAt(section).bytes;
    const auto rest = table.substr(std::min(offset, table.size()), kMaxName);
    return Slice(rest, 0, rest.find('\0'));
}

const ElfFile::Section* ElfFile::FindSection(std::string_view name) const {
    const auto found = std::ranges::find(sections_, name, &Section::name);
    return found == sections_.end() ? nullptr : &*found;
}

std::vector<ElfFile::Symbol> ElfFile::Symbols(std::uint32_t table_type) const {
    std::vector<Symbol> symbols;
    const auto table = std::ranges::find(sections_, table_type, [](const Section& s) { return s.header.sh_type; });
    if (table == sections_.end()) return symbols;
    for (const auto& entry : Table<Elf64_Sym>(table->bytes)) {
        symbols.push_back({StringAt(table->header.sh_link, entry.st_name), entry});
    }
    return symbols;
}

std::vector<std::string_view> ElfFile::Notes(std::string_view owner, std::uint32_t type) const {
    std::vector<std::string_view> notes;
    for (const Section& section : sections_) {
        for (std::size_t at = 0; section.header.sh_type == SHT_NOTE && at < section.bytes.size();) {
            const auto note = LoadAt<Elf64_Nhdr>(section.bytes, at);
            const auto name = Slice(section.bytes, at + sizeof(note), note.n_namesz);
            const auto body_at = at + sizeof(note) + Padded(note.n_namesz);
            const auto body = Slice(section.bytes, body_at, note.n_descsz);
            if (note.n_type == type && name.substr(0, name.find('\0')) == owner) notes.push_back(body);
            at = body_at + Padded(note.n_descsz);
        }
    }
    return notes;
}

std::vector<std::string_view> ElfFile::DynamicStrings(std::int64_t tag) const {
    std::vector<std::string_view> strings;
    if (const Section* dynamic = FindSection(".dynamic")) {
        for (const auto& entry : Table<Elf64_Dyn>(dynamic->bytes)) {
            if (entry.d_tag == tag) strings.push_back(StringAt(dynamic->header.sh_link, entry.d_un.d_val));
        }
    }
    return strings;
}

}  // namespace olc
