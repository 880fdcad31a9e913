// Starts waves as the hardware does, and runs a grid: one block at a time, each wave up to its next barrier.
#include <algorithm>
#include <cstring>

#include "test/emulator/image.hpp"
#include "test/emulator/wave.hpp"

namespace emulator {
namespace {

using Triple = std::array<unsigned, 3>;

/// The kernel descriptor, as LLVM's guide to the AMDGPU back end lays it out.
struct Descriptor {
    u32 shared_bytes, scratch_bytes, argument_bytes, reserved0;
    i64 entry_offset;
    std::array<u32, 5> reserved1;
    u32 resources3, resources1, resources2;
    u16 properties, preloaded_arguments;
    u32 reserved2;

    unsigned WaveWidth() const { return properties >> 10 & 1 ? 32 : 64; }
    bool HasDynamicStack() const { return properties >> 11 & 1; }
    unsigned RegisterBlocks() const { return BitField(resources1, 0, 6) + 1; }
    unsigned UserScalars() const { return BitField(resources2, 1, 5); }
    bool WantsBlockId(unsigned axis) const { return resources2 >> (7 + axis) & 1; }
    bool WantsScratchOffset() const { return resources2 & 1; }
    unsigned ThreadIdAxes() const { return BitField(resources2, 11, 2) + 1; }
};
static_assert(sizeof(Descriptor) == 64);

/// HSA's dispatch packet, from which older code reads its shape.
struct Packet {
    u16 header, dimensions;
    std::array<u16, 4> block;
    Triple work_items;
    u32 scratch_bytes, shared_bytes;
    std::array<u64, 4> addresses;
};
static_assert(sizeof(Packet) == 64);

struct Processor {
    unsigned generation;
    /// The three thread IDs share one register.
    bool packs_ids;
};

Processor ProcessorOf(const Image& image) {
    const auto metadata = image.Metadata();
    const auto name = metadata.substr(metadata.rfind("amdhsa--gfx") + std::strlen("amdhsa--gfx"));
    if (name.starts_with('9')) return {9, name.starts_with("90a") || name.starts_with("94")};
    if (name.starts_with("10")) return {10, false};
    if (name.starts_with("11")) return {11, true};
    throw Fault("the emulator knows gfx9, gfx10 and gfx11 only");
}

template <class Value>
Range RangeOf(const Value* values, std::size_t count) {
    return {reinterpret_cast<u64>(values), count * sizeof(Value)};
}

class Grid {
public:
    Grid(Image& image, const Dispatch& dispatch)
        : image_(image),
          dispatch_(dispatch),
          processor_(ProcessorOf(image)),
          descriptor_(*reinterpret_cast<const Descriptor*>(image.Objects().at(dispatch.kernel + ".kd").start)),
          threads_(dispatch.block[0] * dispatch.block[1] * dispatch.block[2]),
          shared_(descriptor_.shared_bytes + dispatch.dynamic_shared_bytes) {
        if (descriptor_.preloaded_arguments != 0) throw Fault("the emulator does not preload arguments");
        // The runtime's default for a kernel whose stack is not known.
        const u32 scratch_bytes = descriptor_.scratch_bytes + (descriptor_.HasDynamicStack() ? 1024 : 0);
        packet_ = {.dimensions = 3,
                   .scratch_bytes = scratch_bytes,
                   .shared_bytes = descriptor_.shared_bytes + dispatch.dynamic_shared_bytes};
        for (unsigned axis = 0; axis < 3; ++axis) {
            packet_.block[axis] = dispatch.block[axis];
            packet_.work_items[axis] = dispatch.block[axis] * dispatch.grid[axis];
        }
        const unsigned width = descriptor_.WaveWidth();
        const bool small_blocks = width == 64 && !(processor_.generation == 9 && processor_.packs_ids);
        const std::vector<Lanes<u32>> registers(descriptor_.RegisterBlocks() * (small_blocks ? 4 : 8));
        for (unsigned rank = 0; rank * width < threads_; ++rank) {
            waves_.push_back({processor_.generation, width, rank, &shared_, &find_allocation_, registers,
                              processor_.generation == 9 ? registers : std::vector<Lanes<u32>>(),
                              std::vector<char>(std::size_t{scratch_bytes} * width)});
        }
    }

    void RunBlock(const Triple& block) {
        shared_.StartBlock();
        for (Wave& wave : waves_) Start(wave, block);
        const auto ended = [](const Wave& wave) { return wave.state == Wave::State::Ended; };
        for (; !std::ranges::all_of(waves_, ended); shared_.PassBarrier()) {
            for (Wave& wave : waves_) {
                if (!ended(wave)) RunToBarrier(wave);
            }
        }
    }

private:
    Range Find(u64 address) const {
        const auto& arguments = dispatch_.arguments;
        for (const Range own : {RangeOf(&packet_, 1), RangeOf(arguments.data(), arguments.size()), image_.Memory()}) {
            if (own.Holds(address, 1)) return own;
        }
        return dispatch_.find_allocation(address);
    }

    void Start(Wave& wave, const Triple& block) const {
        for (auto* file : {&wave.vectors, &wave.accumulators}) {
            for (auto& lanes : *file) std::memset(lanes.data(), kPoison, sizeof lanes);
        }
        std::memset(wave.scalars.data(), kPoison, sizeof wave.scalars);
        std::ranges::fill(wave.scratch, kPoison);
        wave.pc = reinterpret_cast<u64>(&descriptor_) + descriptor_.entry_offset;
        wave.state = Wave::State::Running;
        wave.SetMask(kExec, LowBits(std::min(wave.width, threads_ - wave.rank * wave.width)));
        SetScalars(wave, block);
        SetThreadIds(wave);
    }

    void SetScalars(Wave& wave, const Triple& block) const {
        struct Offer {
            unsigned words;
            u64 value;
        };
        // In the order of their bits among the properties: scratch's buffer, the packet, the queue, the arguments, the
        // dispatch's ID, scratch's address and its size.
        const std::array<Offer, 7> offers{{{4, 0},
                                           {2, reinterpret_cast<u64>(&packet_)},
                                           {2, 0},
                                           {2, reinterpret_cast<u64>(dispatch_.arguments.data())},
                                           {2, 0},
                                           {2, 0},
                                           {1, packet_.scratch_bytes}}};
        unsigned next = 0;
        for (unsigned bit = 0; bit < offers.size(); ++bit) {
            if (!(descriptor_.properties >> bit & 1)) continue;
            for (unsigned word = 0; word < offers[bit].words; ++word) {
                wave.scalars[next++] = word < 2 ? offers[bit].value >> 32 * word : 0;
            }
        }
        next = descriptor_.UserScalars();
        for (unsigned axis = 0; axis < 3; ++axis) {
            if (descriptor_.WantsBlockId(axis)) wave.scalars[next++] = block[axis];
        }
        if (descriptor_.WantsScratchOffset()) wave.scalars[next] = 0;
    }

    void SetThreadIds(Wave& wave) const {
        for (const unsigned lane : wave.Active()) {
            wave.vectors[0][lane] = 0;
            unsigned rest = wave.rank * wave.width + lane;
            for (unsigned axis = 0; axis < descriptor_.ThreadIdAxes(); rest /= dispatch_.block[axis++]) {
                const unsigned id = rest % dispatch_.block[axis];
                if (processor_.packs_ids) {
                    wave.vectors[0][lane] |= id << 10 * axis;
                } else {
                    wave.vectors[axis][lane] = id;
                }
            }
        }
    }

    void RunToBarrier(Wave& wave) {
        Disassembly& code = image_.Code();
        const u64 base = image_.Memory().start;
        for (wave.state = Wave::State::Running; wave.state == Wave::State::Running;) {
            auto& [text, size, instruction] = code.At(wave.pc - base);
            wave.pc += size;
            try {
                if (!instruction) instruction = Parse(text);
                instruction->behaviour(wave, *instruction);
            } catch (const std::exception& error) {
                throw Fault(std::string(error.what()) + ", at `" + text + '`');
            }
        }
    }

    Image& image_;
    const Dispatch& dispatch_;
    const Processor processor_;
    const Descriptor& descriptor_;
    const unsigned threads_;
    const FindAllocation find_allocation_ = [this](u64 address) { return Find(address); };
    Packet packet_{};
    SharedMemory shared_;
    std::vector<Wave> waves_;
};

}  // namespace

void Execute(Image& image, const Dispatch& dispatch) {
    Grid grid(image, dispatch);
    for (unsigned z = 0; z < dispatch.grid[2]; ++z) {
        for (unsigned y = 0; y < dispatch.grid[1]; ++y) {
            for (unsigned x = 0; x < dispatch.grid[0]; ++x) grid.RunBlock({x, y, z});
        }
    }
}

}  // namespace emulator
