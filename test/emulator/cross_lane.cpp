// Instructions through which lanes see each other.
#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

constexpr int kRow = 16;

/// The lane that an LDS permutation's byte address means. From gfx10 it stays within its 32 lanes.
unsigned AddressedLane(const Wave& wave, unsigned lane, u32 address) {
    const unsigned reach = wave.generation >= 10 ? 32 : 64;
    return lane / reach * reach + address / 4 % reach;
}

void DefinePermutation(InstructionSet& set, const std::string& name, bool gathers) {
    set.Define(name, [=](Wave& wave, const Instruction& in) {
        const auto addresses = Read<u32>(wave, in.operands[1]), values = Read<u32>(wave, in.operands[2]);
        Lanes<u32> results{};
        for (const unsigned lane : wave.Active()) {
            const unsigned other = AddressedLane(wave, lane, addresses[lane] + in.offset);
            if (wave.Mask(kExec) >> other & 1) results[gathers ? lane : other] = values[gathers ? other : lane];
        }
        Write(wave, in, results);
    });
}

/// Four bits of two scalars pick each lane's source, in its own row or in the one beside it.
void DefineRowPermutation(InstructionSet& set, const std::string& name, unsigned row_flip) {
    set.Define(name, [=](Wave& wave, const Instruction& in) {
        const auto values = Read<u32>(wave, in.operands[1]);
        const u64 picks = ReadScalar<u32>(wave, in.operands[2]) | u64{ReadScalar<u32>(wave, in.operands[3])} << 32;
        const bool reads_inactive = in.op_sel & 1, zero_if_absent = in.op_sel & 2;
        auto results = zero_if_absent ? Lanes<u32>{} : Read<u32>(wave, in.operands[0]);
        for (const unsigned lane : wave.Active()) {
            const unsigned source = ((lane / kRow * kRow) ^ row_flip) + BitField(picks, lane % kRow * 4, 4);
            if (reads_inactive || wave.Mask(kExec) >> source & 1) results[lane] = values[source];
        }
        Write(wave, in, results);
    });
}

}  // namespace

std::function<int(int)> PatternSource(const std::string& key, const std::vector<i64>& values) {
    const int by = values.empty() ? 0 : static_cast<int>(values[0]);
    const auto in_row = [](int lane, int place) {
        return place < 0 || place >= kRow ? -1 : lane / kRow * kRow + place;
    };
    if (key == "quad_perm") return [=](int lane) { return lane / 4 * 4 + static_cast<int>(values.at(lane % 4)); };
    if (key == "dpp8") return [=](int lane) { return lane / 8 * 8 + static_cast<int>(values.at(lane % 8)); };
    if (key == "row_shl") return [=](int lane) { return in_row(lane, lane % kRow + by); };
    if (key == "row_shr") return [=](int lane) { return in_row(lane, lane % kRow - by); };
    if (key == "row_ror") return [=](int lane) { return in_row(lane, (lane + kRow - by) % kRow); };
    if (key == "row_share" || key == "row_newbcast") return [=](int lane) { return in_row(lane, by); };
    if (key == "row_xmask") return [=](int lane) { return lane ^ by; };
    if (key == "row_mirror") return [](int lane) { return lane ^ 15; };
    if (key == "row_half_mirror") return [](int lane) { return lane ^ 7; };
    if (key == "row_bcast") return [=](int lane) { return lane / (by + 1) * (by + 1) - 1; };
    if (key == "wave_shl") return [](int lane) { return lane == 63 ? -1 : lane + 1; };
    if (key == "wave_shr") return [](int lane) { return lane - 1; };
    if (key == "wave_rol") return [](int lane) { return (lane + 1) % 64; };
    if (key == "wave_ror") return [](int lane) { return (lane + 63) % 64; };
    return {};
}

Behaviour WithLanePattern(Behaviour plain, std::size_t source) {
    return [plain = std::move(plain), source](Wave& wave, const Instruction& in) {
        const LanePattern& pattern = in.pattern;
        const u64 exec = wave.Mask(kExec);
        const auto values = wave.Vector(in.operands[source].index);
        Lanes<u32> moved{};
        u64 enabled = 0;
        for (const unsigned lane : LaneSet{exec}) {
            const int from = pattern.source(static_cast<int>(lane));
            const bool present = from >= 0 && (exec >> from & 1);
            const bool selected = (pattern.row_mask >> lane / kRow & 1) && (pattern.bank_mask >> lane / 4 % 4 & 1);
            if (present) moved[lane] = values[from];
            enabled |= u64{selected && (present || pattern.zero_if_absent)} << lane;
        }
        // The moved values stand in a register of their own, past the accumulators, for this one instruction.
        Instruction redirected = in;
        redirected.operands[source].index = kFirstAccumulator + wave.accumulators.size();
        wave.accumulators.push_back(moved);
        wave.SetMask(kExec, enabled);
        plain(wave, redirected);
        if (wave.Mask(kExec) == enabled) wave.SetMask(kExec, exec);
        wave.accumulators.pop_back();
    };
}

void DefineCrossLane(InstructionSet& set) {
    DefinePermutation(set, "ds_bpermute_b32", true);
    DefinePermutation(set, "ds_permute_b32", false);
    DefineRowPermutation(set, "v_permlane16_b32", 0);
    DefineRowPermutation(set, "v_permlanex16_b32", kRow);

    set.Define("v_readfirstlane_b32", [](Wave& wave, const Instruction& in) {
        WriteScalar(wave, in.operands[0], Read<u32>(wave, in.operands[1])[*wave.Active() % kMaxLanes]);
    });
    set.Define("v_readlane_b32", [](Wave& wave, const Instruction& in) {
        const unsigned lane = ReadScalar<u32>(wave, in.operands[2]) % wave.width;
        WriteScalar(wave, in.operands[0], wave.Vector(in.operands[1].index)[lane]);
    });
    set.Define("v_writelane_b32", [](Wave& wave, const Instruction& in) {
        const unsigned lane = ReadScalar<u32>(wave, in.operands[2]) % wave.width;
        wave.Vector(in.operands[0].index)[lane] = ReadScalar<u32>(wave, in.operands[1]);
    });
    for (const unsigned first : {0, 32}) {
        set.Define(first == 0 ? "v_mbcnt_lo_u32_b32" : "v_mbcnt_hi_u32_b32", [=](Wave& wave, const Instruction& in) {
            const auto masks = Read<u32>(wave, in.operands[1]);
            auto counts = Read<u32>(wave, in.operands[2]);
            for (const unsigned lane : wave.Active())
                counts[lane] += std::popcount(masks[lane] & LowBits(lane) >> first);
            Write(wave, in, counts);
        });
    }
}

}  // namespace emulator
