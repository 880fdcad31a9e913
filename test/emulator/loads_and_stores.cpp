// Loads and stores of each size, in each address space.
#include <algorithm>
#include <cstring>

#include "test/emulator/addressing.hpp"
#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

/// What is moved, and for less than a register, how it lies there.
struct Element {
    std::string name;
    u32 size;
    bool is_signed = false;
    enum class Half { Neither, Low, High } half = Half::Neither;

    unsigned Shift() const { return half == Half::High ? 16 : 0; }
};

std::vector<Element> Elements() {
    std::vector<Element> elements;
    for (const u32 size : {4, 8, 12, 16}) elements.push_back({"b" + std::to_string(8 * size), size});
    for (const u32 size : {1, 2}) {
        for (const char kind : {'b', 'u', 'i'}) {
            const auto name = kind + std::to_string(8 * size);
            elements.push_back({name, size, kind == 'i'});
            elements.push_back({name + "_d16", size, kind == 'i', Element::Half::Low});
            elements.push_back({name + "_d16_hi", size, kind == 'i', Element::Half::High});
        }
    }
    return elements;
}

void Load(Wave& wave, const Element& element, unsigned first_register, const Lanes<char*>& places) {
    const u32 size = std::min(element.size, 4U);
    const u32 kept = element.half == Element::Half::Neither ? 0 : 0xffff0000 >> element.Shift();
    for (u32 at = 0; at < element.size; at += 4) {
        auto& values = wave.Vector(first_register + at / 4);
        for (const unsigned lane : wave.Active()) {
            u32 word = 0;
            std::memcpy(&word, places[lane] + at, size);
            if (element.is_signed) word = BitField<i32>(word, 0, 8 * size);
            values[lane] = (values[lane] & kept) | (word << element.Shift() & ~kept);
        }
    }
}

void Store(Wave& wave, const Element& element, unsigned first_register, const Lanes<char*>& places) {
    for (u32 at = 0; at < element.size; at += 4) {
        const auto& values = wave.Vector(first_register + at / 4);
        for (const unsigned lane : wave.Active()) {
            const u32 word = values[lane] >> element.Shift();
            std::memcpy(places[lane] + at, &word, std::min(element.size, 4U));
        }
    }
}

void DefineSpace(InstructionSet& set, const Element& element, Space space, const char* load, const char* store) {
    set.Define(load + element.name, [=](Wave& wave, const Instruction& in) {
        Load(wave, element, in.operands[0].index,
             Locate(wave, in, space, in.operands[1], in.offset, element.size, Access::Read));
    });
    const std::size_t data = space == Space::Buffer ? 0 : 1;
    set.Define(store + element.name, [=](Wave& wave, const Instruction& in) {
        Store(wave, element, in.operands[data].index,
              Locate(wave, in, space, in.operands[1 - data], in.offset, element.size, Access::Write));
    });
}

/// Two elements of LDS, at offsets that count in steps of `stride` elements.
void DefineTwoAtOnce(InstructionSet& set, const Element& element, const std::string& infix, u32 stride) {
    const auto locate = [=](Wave& wave, const Instruction& in, const Operand& address, Access access) {
        const auto at = [&](i64 steps) {
            return Locate(wave, in, Space::Shared, address, steps * stride * element.size, element.size, access);
        };
        return std::pair(at(in.offset0), at(in.offset1));
    };
    set.Define("ds_read" + infix + element.name, [=](Wave& wave, const Instruction& in) {
        const auto [first, second] = locate(wave, in, in.operands[1], Access::Read);
        Load(wave, element, in.operands[0].index, first);
        Load(wave, element, in.operands[0].index + element.size / 4, second);
    });
    set.Define("ds_write" + infix + element.name, [=](Wave& wave, const Instruction& in) {
        const auto [first, second] = locate(wave, in, in.operands[0], Access::Write);
        Store(wave, element, in.operands[1].index, first);
        Store(wave, element, in.operands[2].index, second);
    });
}

}  // namespace

void DefineLoadsAndStores(InstructionSet& set) {
    for (const Element& element : Elements()) {
        DefineSpace(set, element, Space::Global, "global_load_", "global_store_");
        DefineSpace(set, element, Space::Flat, "flat_load_", "flat_store_");
        DefineSpace(set, element, Space::Shared, "ds_read_", "ds_write_");
        DefineSpace(set, element, Space::Scratch, "scratch_load_", "scratch_store_");
        DefineSpace(set, element, Space::Buffer, "buffer_load_", "buffer_store_");
        if (element.size != 4 && element.size != 8) continue;
        DefineTwoAtOnce(set, element, "2_", 1);
        DefineTwoAtOnce(set, element, "2st64_", 64);
    }
    for (const u32 words : {1, 2, 4, 8, 16}) {
        set.Define("s_load_b" + std::to_string(32 * words), [=](Wave& wave, const Instruction& in) {
            const u64 address =
                ReadScalar<u64>(wave, in.operands[1]) + ReadScalar<i32>(wave, in.operands[2]) + in.offset;
            const char* const source = wave.Global(address & ~u64{3}, 4 * words);
            for (u32 word = 0; word < words; ++word) {
                std::memcpy(&wave.scalars.at(in.operands[0].index + word), source + 4 * word, 4);
            }
        });
    }
}

}  // namespace emulator
