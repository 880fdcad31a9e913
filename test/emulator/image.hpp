#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "test/emulator/disassembly.hpp"
#include "test/emulator/emulator.hpp"

namespace emulator {

/// An hsaco, laid out and relocated as a loader would. It reads the file itself, so that a mistake in olc's reader
/// cannot agree with itself.
class Image {
public:
    /// Like the runtime, it takes the length from the ELF header, and trusts the file.
    explicit Image(const char* hsaco);

    const std::string& File() const { return file_; }
    /// In MessagePack.
    std::string_view Metadata() const { return metadata_; }
    Range Memory() const { return {reinterpret_cast<u64>(pages_.data()), pages_.size() * sizeof(Page)}; }
    /// The variables and kernel descriptors, by symbol.
    const std::map<std::string, Range>& Objects() const { return objects_; }
    /// The first call runs the disassembler.
    Disassembly& Code();

private:
    struct alignas(4096) Page {
        std::array<char, 4096> bytes;
    };

    void LoadSegments();
    void ReadSections();

    std::string file_, metadata_;
    std::vector<Page> pages_;
    std::map<std::string, Range> objects_;
    std::unique_ptr<Disassembly> code_;
};

}  // namespace emulator
