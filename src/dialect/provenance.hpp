#pragma once

#include "src/action/survey.hpp"
#include "src/dialect/program_source.hpp"

namespace olc::detail {

/// What a request was made of, as far as those who keep loaded programs must know.
struct Provenance {
    Provenance(const Digest& action, const ProgramSource& source, const Reads& reads);

    /// Whether the program would now include a source that is registered under `name`, a normal path.
    bool LooksUp(std::string_view name) const;

    /// Stands for the request and its files, whichever entry of the cache answered it.
    Digest identity;

private:
    std::string source_path_;
    bool source_is_in_memory_;
    SystemFiles::SharedList list_;
};

}  // namespace olc::detail
