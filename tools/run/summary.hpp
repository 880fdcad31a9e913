#pragma once

#include <string>

namespace olc::tool {

/// A temporary file to which the drop-in library adds a line for each compile: `c`, `h` or `a` for one that olc
/// compiled, found or left to the app, and the microseconds saved.
class Summary {
public:
    Summary();
    Summary(const Summary&) = delete;
    Summary& operator=(const Summary&) = delete;
    ~Summary();

    const std::string& Path() const { return path_; }
    void Print() const;

private:
    std::string path_;
};

}  // namespace olc::tool
