#include "test/support/sandbox.hpp"

#include <cstdlib>
#include <thread>

#include "support/file.hpp"
#include "support/paths.hpp"

namespace olc::test {
namespace {

void Assign(const std::string& name, const std::optional<std::string>& value) {
    value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
}

}  // namespace

std::string SourcePath(const std::string& relative) { return OLC_SOURCE_DIR "/" + relative; }
std::string BuildPath(const std::string& relative) { return OLC_BINARY_DIR "/" + relative; }

TempDirectory::TempDirectory() : path_((fs::temp_directory_path() / "olc-test-XXXXXX").string()) {
    if (!::mkdtemp(path_.data())) throw SystemError("cannot create " + path_);
}

TempDirectory::~TempDirectory() {
    boost::system::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string TempDirectory::Write(const std::string& relative, const std::string& text) const {
    auto path = *this / relative;
    fs::create_directories(fs::path(path).parent_path());
    WriteFile(path, text);
    return path;
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value) : name_(std::move(name)) {
    if (const char* before = std::getenv(name_.c_str())) before_ = before;
    Assign(name_, value);
}

ScopedVariable::~ScopedVariable() { Assign(name_, before_); }

std::string Contents(const std::string& path) { return ReadFile(path, std::uint64_t{1} << 30); }

std::string ErrorOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

bool Eventually(const std::function<bool()>& condition) {
    for (int attempt = 0; attempt < 3000; ++attempt) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

}  // namespace olc::test
