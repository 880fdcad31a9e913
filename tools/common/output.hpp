#pragma once

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <olc/code_object.hpp>

/// What the two tools share: their exit codes, tables and JSON.
namespace olc::tool {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

constexpr int kDone = 0, kFailed = 1, kWrongCall = 2;

/// The call itself is at fault, not a program or the cache.
class WrongCall : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs `work`, and blames what it throws on the call.
template <class Work>
auto AsPartOfTheCall(const Work& work) {
    try {
        return work();
    } catch (const std::runtime_error& error) {
        throw WrongCall(error.what());
    }
}

inline void PrintJson(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

/// Parses the command line and runs `work`. An error becomes one message and an exit code.
template <class Work>
int Main(CLI::App& app, int count, char** words, const Work& work) {
    app.set_version_flag("--version", app.get_name() + " " OLC_VERSION);
    try {
        app.parse(count, words);
        const int status = work();
        if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
        return status;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? kDone : kWrongCall;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", app.get_name(), error.what());
        return dynamic_cast<const WrongCall*>(&error) ? kWrongCall : kFailed;
    }
}

inline void PrintTable(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths;
    for (const Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    for (const Row& row : rows) {
        for (std::size_t column = 0; column + 1 < row.size(); ++column)
            fmt::print("{:{}}  ", row[column], widths[column]);
        fmt::print("{}\n", row.back());
    }
}

inline Row KernelHeading() { return {"kernel", "registers", "scalar", "shared", "scratch", "spilled"}; }

inline Row KernelRow(const KernelInfo& kernel) {
    const auto& used = kernel.resources;
    Row row{kernel.name};
    for (const auto figure :
         {used.registers, used.scalar_registers, used.shared_bytes, used.scratch_bytes, used.spill_bytes}) {
        row.push_back(std::to_string(figure));
    }
    return row;
}

inline Json KernelsJson(const CodeObject& code) {
    Json kernels = Json::array();
    for (const KernelInfo& kernel : code.Kernels()) {
        const auto& used = kernel.resources;
        Json arguments = Json::array();
        for (const auto& argument : kernel.arguments)
            arguments.push_back({{"offset", argument.offset}, {"size", argument.size}});
        kernels.push_back({{"name", kernel.name},
                           {"symbol", kernel.symbol},
                           {"arguments", arguments},
                           {"registers", used.registers},
                           {"scalar_registers", used.scalar_registers},
                           {"shared_bytes", used.shared_bytes},
                           {"scratch_bytes", used.scratch_bytes},
                           {"spill_bytes", used.spill_bytes}});
    }
    return kernels;
}

}  // namespace olc::tool
