#include "tools/run/summary.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <stdexcept>

#include <unistd.h>

namespace olc::tool {

Summary::Summary() {
    for (const char* directory : {static_cast<const char*>(std::getenv("TMPDIR")), "/tmp", "/dev/shm"}) {
        if (!directory || *directory != '/') continue;
        path_ = directory + std::string("/olc-run-XXXXXX");
        if (const int file = ::mkstemp(path_.data()); file >= 0 && ::close(file) == 0) return;
    }
    throw std::runtime_error("--summary needs a file: set TMPDIR to a writable directory");
}

Summary::~Summary() { ::unlink(path_.c_str()); }

void Summary::Print() const {
    std::map<char, unsigned long> counts;
    double seconds = 0, microseconds = 0;
    std::ifstream lines(path_);
    for (char kind = 0; lines >> kind >> microseconds; seconds += microseconds / 1e6) ++counts[kind];
    const auto in_app = counts['a'] > 0 ? ", " + std::to_string(counts['a']) + " left to the app" : "";
    std::fprintf(stderr, "olc-run: %lu compiled, %lu cached%s, %.1f s saved\n", counts['c'], counts['h'],
                 in_app.c_str(), seconds);
}

}  // namespace olc::tool
