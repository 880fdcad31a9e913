#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The functions of hipRTC and NVRTC that the drop-in library stands in front of: those that take a program. Each entry
/// has its name after the prefix, its role, and the output that it is about.
// clang-format off
#define OLC_OUTPUT_FUNCTIONS(X, output) X(Get##output##Size, OutputSize, #output) X(Get##output, Output, #output)
#define OLC_COMMON_FUNCTIONS(X)           \
    X(CreateProgram, Create, "")          \
    X(DestroyProgram, Destroy, "")        \
    X(AddNameExpression, AddName, "")     \
    X(CompileProgram, Compile, "")        \
    X(GetLoweredName, LoweredName, "")    \
    OLC_OUTPUT_FUNCTIONS(X, ProgramLog)
#define OLC_HIPRTC_FUNCTIONS(X)           \
    OLC_COMMON_FUNCTIONS(X)               \
    OLC_OUTPUT_FUNCTIONS(X, Code)         \
    OLC_OUTPUT_FUNCTIONS(X, Bitcode)
#define OLC_NVRTC_FUNCTIONS(X)            \
    OLC_COMMON_FUNCTIONS(X)               \
    OLC_OUTPUT_FUNCTIONS(X, PTX)          \
    OLC_OUTPUT_FUNCTIONS(X, CUBIN)        \
    OLC_OUTPUT_FUNCTIONS(X, LTOIR)        \
    OLC_OUTPUT_FUNCTIONS(X, NVVM)         \
    OLC_OUTPUT_FUNCTIONS(X, OptiXIR)      \
    X(GetPCHCreateStatus, Other, "")      \
    X(GetPCHHeapSizeRequired, Other, "")  \
    X(SetFlowCallback, Other, "")
// clang-format on

namespace olc::drop_in {

/// All of them take at most six integers or pointers, which travel in registers, so one signature serves.
using Word = void*;
using Arguments = std::array<Word, 6>;
using Entry = int (*)(Word, Word, Word, Word, Word, Word);

enum class Role { Create, Destroy, AddName, Compile, LoweredName, OutputSize, Output, Other };

struct Function {
    std::string_view name;  ///< ends in a NUL
    Role role;
    std::string_view output;

    bool IsAmd() const { return name[0] == 'h'; }
};

#define OLC_HIPRTC_ROW(name, role, output) {"hiprtc" #name, Role::role, output},
#define OLC_NVRTC_ROW(name, role, output) {"nvrtc" #name, Role::role, output},
inline constexpr Function kFunctions[] = {OLC_HIPRTC_FUNCTIONS(OLC_HIPRTC_ROW) OLC_NVRTC_FUNCTIONS(OLC_NVRTC_ROW)};

/// Null for any other name.
constexpr const Function* FindFunction(std::string_view name) {
    for (const Function& function : kFunctions) {
        if (function.name == name) return &function;
    }
    return nullptr;
}

/// One of those functions in one of the vendor's libraries.
struct Binding {
    const Function* function = nullptr;
    Entry vendors = nullptr;

    int Forward(const Arguments& words) const {
        return vendors(words[0], words[1], words[2], words[3], words[4], words[5]);
    }
};

}  // namespace olc::drop_in
