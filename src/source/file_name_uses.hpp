#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace olc {

/// The ways in which some headers let a program see the name of its main file. A constant expression can take that
/// apart and leave no trace in the output, so this goes by the text, and errs towards yes.
class FileNameUses {
public:
    explicit FileNameUses(const std::vector<std::string_view>& headers = {});

    /// Whether a main file with this text may see its name.
    bool Reach(std::string_view text) const;

private:
    std::set<std::string, std::less<>> words_;
    bool in_headers_ = false;
};

}  // namespace olc
