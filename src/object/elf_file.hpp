#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <elf.h>

#include "support/bytes.hpp"

namespace olc {

/// A bounds-checked view of a 64-bit ELF image. Throws FormatError at anything that points outside it.
class ElfFile {
public:
    struct Section {
        std::string_view name, bytes;
        Elf64_Shdr header;
    };
    struct Symbol {
        std::string_view name;
        Elf64_Sym entry;
    };

    /// `bytes` must outlive the view.
    explicit ElfFile(std::string_view bytes);

    const Elf64_Ehdr& Header() const { return header_; }
    const std::vector<Section>& Sections() const { return sections_; }
    const Section* FindSection(std::string_view name) const;
    /// From the table of that type: SHT_SYMTAB or SHT_DYNSYM.
    std::vector<Symbol> Symbols(std::uint32_t table_type) const;
    std::vector<std::string_view> Notes(std::string_view owner, std::uint32_t type) const;
    /// The strings of the dynamic entries with that tag: DT_NEEDED, DT_RUNPATH and so on.
    std::vector<std::string_view> DynamicStrings(std::int64_t tag) const;

    template <class Item>
    static std::vector<Item> Table(std::string_view bytes) {
        std::vector<Item> items(bytes.size() / sizeof(Item));
        for (std::size_t index = 0; index < items.size(); ++index)
            items[index] = LoadAt<Item>(bytes, index * sizeof(Item));
        return items;
    }

private:
    const Section& SectionAt(std::size_t index) const;
    std::string_view StringAt(std::size_t section, std::uint64_t offset) const;

    Elf64_Ehdr header_;
    std::vector<Section> sections_;
};

}  // namespace olc
