#include "test/emulator/image.hpp"

#include <algorithm>
#include <cstring>

#include <elf.h>

namespace emulator {
namespace {

template <class Record>
Record RecordAt(const char* bytes) {
    Record record;
    std::memcpy(&record, bytes, sizeof record);
    return record;
}

template <class Record>
std::vector<Record> Table(const std::string& file, u64 offset, u64 count) {
    std::vector<Record> records;
    for (u64 index = 0; index < count; ++index) {
        records.push_back(RecordAt<Record>(&file.at(offset + index * sizeof(Record))));
    }
    return records;
}

template <class Record>
std::vector<Record> Table(const std::string& file, const Elf64_Shdr& section) {
    return Table<Record>(file, section.sh_offset, section.sh_size / sizeof(Record));
}

void Relocate(const Elf64_Rela& relocation, const std::vector<Elf64_Sym>& symbols, u64 base) {
    constexpr unsigned kAbsolute64 = 3, kRelative64 = 13;
    const unsigned type = ELF64_R_TYPE(relocation.r_info);
    if (type != kAbsolute64 && type != kRelative64) throw Fault("unknown relocation " + std::to_string(type));
    const u64 target = base + symbols.at(ELF64_R_SYM(relocation.r_info)).st_value + relocation.r_addend;
    std::memcpy(reinterpret_cast<char*>(base + relocation.r_offset), &target, sizeof target);
}

}  // namespace

Image::Image(const char* hsaco) {
    const auto header = RecordAt<Elf64_Ehdr>(hsaco);
    file_.assign(hsaco, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    LoadSegments();
    ReadSections();
}

void Image::LoadSegments() {
    const auto header = RecordAt<Elf64_Ehdr>(file_.data());
    for (const auto& segment : Table<Elf64_Phdr>(file_, header.e_phoff, header.e_phnum)) {
        if (segment.p_type != PT_LOAD) continue;
        pages_.resize(std::max(pages_.size(), (segment.p_vaddr + segment.p_memsz) / sizeof(Page) + 1));
        file_.copy(reinterpret_cast<char*>(pages_.data()) + segment.p_vaddr, segment.p_filesz, segment.p_offset);
    }
}

void Image::ReadSections() {
    const auto header = RecordAt<Elf64_Ehdr>(file_.data());
    const auto sections = Table<Elf64_Shdr>(file_, header.e_shoff, header.e_shnum);
    const u64 base = Memory().start;
    for (const auto& section : sections) {
        if (section.sh_type == SHT_NOTE) {
            const auto note = RecordAt<Elf64_Nhdr>(&file_.at(section.sh_offset));
            metadata_ = file_.substr(section.sh_offset + sizeof note + (note.n_namesz + 3) / 4 * 4, note.n_descsz);
        } else if (section.sh_type == SHT_DYNSYM) {
            const char* const names = &file_.at(sections.at(section.sh_link).sh_offset);
            for (const auto& symbol : Table<Elf64_Sym>(file_, section)) {
                if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
                objects_[names + symbol.st_name] = {base + symbol.st_value, symbol.st_size};
            }
        } else if (section.sh_type == SHT_RELA) {
            const auto symbols = Table<Elf64_Sym>(file_, sections.at(section.sh_link));
            for (const auto& relocation : Table<Elf64_Rela>(file_, section)) Relocate(relocation, symbols, base);
        }
    }
}

Disassembly& Image::Code() {
    if (!code_) code_ = std::make_unique<Disassembly>(file_);
    return *code_;
}

}  // namespace emulator
