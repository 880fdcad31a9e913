#pragma once

#include <string>
#include <vector>

namespace olc::tool {

/// A value that goes into a list in the environment.
struct Addition {
    std::string name, value;
    enum class Place { First, Last, OnlyIfEmpty } place;

    /// Does nothing if the list has it already.
    void Apply() const;
    /// The same for a POSIX shell, on the list as it is then.
    std::string AsExport() const;
};

/// What makes a program load the drop-in library. Throws if that is not installed.
std::vector<Addition> DropInVariables();

}  // namespace olc::tool
