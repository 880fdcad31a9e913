#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace olc {

/// All that a vendor's API tells of a program once it is compiled. Each status is a hiprtcResult or an nvrtcResult.
struct Answers {
    /// What a pair of calls such as nvrtcGetPTXSize and nvrtcGetPTX gives.
    struct Output {
        std::string name;  ///< PTX
        std::int32_t size_status = 0, status = 0;
        std::string bytes{};

        static void Fields(auto& self, auto& io) { io(self.name, self.size_status, self.status, self.bytes); }
    };
    /// The lowered name of a name expression.
    struct Symbol {
        std::string expression;
        std::int32_t status = 0;
        std::string name{};

        static void Fields(auto& self, auto& io) { io(self.expression, self.status, self.name); }
    };
    static constexpr const char* kLog = "ProgramLog";

    std::int32_t status = 0;
    std::vector<Output> outputs{};
    std::vector<Symbol> symbols{};
    std::string printed{};  ///< what went to standard error

    static void Fields(auto& self, auto& io) { io(self.status, self.outputs, self.symbols, self.printed); }
};

}  // namespace olc
