// Branches, calls, barriers and the hardware's own registers.
#include <algorithm>
#include <utility>

#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

enum HardwareValue : i64 { kMode, kScratchBase, kCycles, kRealTime, kSharedBase, kPrivateBase };

/// Time passes only when it is read, and in long steps, so that a kernel which waits for it ends soon.
u64 ReadClock(Wave& wave) { return wave.clock += 1 << 16; }

u64 ReadHardware(Wave& wave, const Operand& which) {
    constexpr unsigned kCycleCounterBits = 20;
    switch (which.integer) {
        case kCycles: return ReadClock(wave) & LowBits(kCycleCounterBits);
        case kRealTime: return ReadClock(wave);
        case kSharedBase: return kSharedAperture >> 16;
        case kPrivateBase: return kPrivateAperture >> 16;
        default: throw Fault("unknown hardware register to read");
    }
}

void DefineBranch(InstructionSet& set, const std::string& name, bool (*taken)(const Wave&)) {
    set.Define(name, [taken](Wave& wave, const Instruction& instruction) {
        if (taken(wave)) wave.pc += 4 * i64{ReadScalar<i16>(wave, instruction.operands.at(0))};
    });
}

}  // namespace

bool OnlyAffectsTiming(const std::string& name) {
    constexpr std::array kPrefixes{"s_nop",           "v_nop",        "s_waitcnt",           "s_clause",
                                   "s_delay_alu",     "s_sleep",      "s_set_inst_prefetch", "s_setprio",
                                   "s_inst_prefetch", "s_dcache_inv", "s_dcache_wb",         "buffer_gl",
                                   "buffer_inv",      "buffer_wb"};
    // gfx11 ends a kernel with a message that frees its registers early.
    return name == "s_sendmsg" || std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

Operand HardwareRegister(const std::string& text) {
    const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
    const auto value = [](i64 integer) { return Operand{.kind = Operand::Kind::Integer, .integer = integer}; };
    // Bits 4 and 5 of the mode are the flushing of float denormals, which division turns off and on.
    if (has("HW_REG_MODE, 4, 2")) return value(kMode);
    if (has("HW_REG_FLAT_SCR")) return value(kScratchBase);
    if (has("HW_REG_SHADER_CYCLES")) return value(kCycles);
    if (has("MSG_RTN_GET_REALTIME")) return value(kRealTime);
    if (has("HW_REG_SH_MEM_BASES, 16, 16")) return value(kSharedBase);
    if (has("HW_REG_SH_MEM_BASES, 0, 16")) return value(kPrivateBase);
    throw Fault("unknown hardware register " + text);
}

void DefineControl(InstructionSet& set) {
    DefineBranch(set, "s_branch", [](const Wave&) { return true; });
    DefineBranch(set, "s_cbranch_scc0", [](const Wave& wave) { return !wave.scc; });
    DefineBranch(set, "s_cbranch_scc1", [](const Wave& wave) { return wave.scc; });
    DefineBranch(set, "s_cbranch_vccz", [](const Wave& wave) { return wave.Mask(kVcc) == 0; });
    DefineBranch(set, "s_cbranch_vccnz", [](const Wave& wave) { return wave.Mask(kVcc) != 0; });
    DefineBranch(set, "s_cbranch_execz", [](const Wave& wave) { return wave.Mask(kExec) == 0; });
    DefineBranch(set, "s_cbranch_execnz", [](const Wave& wave) { return wave.Mask(kExec) != 0; });

    set.Define("s_getpc_b64", [](Wave& wave, const Instruction& in) { WriteScalar(wave, in.operands[0], wave.pc); });
    set.Define("s_setpc_b64",
               [](Wave& wave, const Instruction& in) { wave.pc = ReadScalar<u64>(wave, in.operands[0]); });
    set.Define("s_swappc_b64", [](Wave& wave, const Instruction& in) {
        WriteScalar(wave, in.operands[0], std::exchange(wave.pc, ReadScalar<u64>(wave, in.operands[1])));
    });

    set.Define("s_barrier", [](Wave& wave, const Instruction&) { wave.state = Wave::State::AtBarrier; });
    set.Define("s_endpgm", [](Wave& wave, const Instruction&) { wave.state = Wave::State::Ended; });
    set.Define("s_trap", [](Wave&, const Instruction&) { throw Fault("the kernel trapped"); });

    for (const char* name : {"s_memtime", "s_memrealtime"}) {
        set.Define(name, [](Wave& wave, const Instruction& in) { WriteScalar(wave, in.operands[0], ReadClock(wave)); });
    }
    set.Define("s_sendmsg_rtn_b64", [](Wave& wave, const Instruction& in) {
        WriteScalar(wave, in.operands[0], ReadHardware(wave, in.operands[1]));
    });
    set.Define("s_getreg_b32", [](Wave& wave, const Instruction& in) {
        WriteScalar<u32>(wave, in.operands[0], ReadHardware(wave, in.operands[1]));
    });
    // Denormals are always kept, and scratch is found by the wave, not by an address.
    set.Define("s_denorm_mode", [](Wave&, const Instruction&) {});
    for (const char* name : {"s_setreg_b32", "s_setreg_imm32_b32"}) {
        set.Define(name, [](Wave&, const Instruction& in) {
            if (in.operands[0].integer > kScratchBase) throw Fault("unknown hardware register to write");
        });
    }
}

}  // namespace emulator
