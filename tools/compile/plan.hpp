#pragma once

#include <string>
#include <vector>

#include <olc/compiler.hpp>

namespace olc::tool {

/// The part of the command line that says what to compile.
struct Selection {
    std::vector<std::string> sources, manifests, targets, params, defines, include_directories, kernels;
    bool builtin = false;
    std::string shard;
};

/// This process's share of the selected programs.
std::vector<CompileRequest> Plan(const Selection& selection);

}  // namespace olc::tool
