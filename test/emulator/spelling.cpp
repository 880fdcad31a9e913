#include <string_view>

#include "test/emulator/instruction.hpp"

namespace emulator {

std::string CommonName(std::string mnemonic) {
    using Rule = std::pair<std::string_view, std::string_view>;
    // In order. Operations take gfx9's names, and sizes in memory take gfx11's. A space stands for the name's end.
    static constexpr Rule kRules[]{
        {"_e32", ""},
        {"_e64", ""},
        {"_sdwa", ""},
        {"_dpp", ""},
        {"v_dual_", "v_"},
        {"_nc_", "_"},
        {"add_co_ci", "addc_co"},
        {"sub_co_ci", "subb_co"},
        {"subrev_co_ci", "subbrev_co"},
        {"_not0", "n1"},
        {"_not1", "n2"},
        {"v_clz_i32_u32", "v_ffbh_u32"},
        {"v_cls_i32", "v_ffbh_i32"},
        {"v_ctz_i32_b32", "v_ffbl_b32"},
        {"s_clz_i32_u", "s_flbit_i32_b"},
        {"s_cls_i32", "s_flbit_i32"},
        {"s_ctz", "s_ff1"},
        {"mad_legacy_u16", "mad_u16"},
        {"v_dot2acc", "v_dot2c"},
        {"v_accvgpr_read", "v_mov"},
        {"v_accvgpr_write", "v_mov"},
        {"v_accvgpr_mov", "v_mov"},
        {"ds_load", "ds_read"},
        {"ds_storexchg", "ds_wrxchg"},
        {"ds_store", "ds_write"},
        {"_2addr", "2"},
        {"_stride64", "st64"},
        {"_dwordx16", "_b512"},
        {"_dwordx8", "_b256"},
        {"_dwordx4", "_b128"},
        {"_dwordx3", "_b96"},
        {"_dwordx2", "_b64"},
        {"_dword", "_b32"},
        {"load_ushort", "load_u16"},
        {"load_sshort", "load_i16"},
        {"load_ubyte", "load_u8"},
        {"load_sbyte", "load_i8"},
        {"_short", "_b16"},
        {"store_byte", "store_b8"},
        {"_d16_hi_b16 ", "_b16_d16_hi "},
        {"_d16_hi_b8 ", "_b8_d16_hi "},
        {"_d16_hi_u8 ", "_u8_d16_hi "},
        {"_d16_hi_i8 ", "_i8_d16_hi "},
        {"_d16_b16 ", "_b16_d16 "},
        {"_d16_u8 ", "_u8_d16 "},
        {"_d16_i8 ", "_i8_d16 "},
    };
    mnemonic += ' ';
    for (const auto& [from, to] : kRules) {
        if (const auto at = mnemonic.find(from); at != std::string::npos) mnemonic.replace(at, from.size(), to);
    }
    mnemonic.pop_back();
    return mnemonic;
}

}  // namespace emulator
