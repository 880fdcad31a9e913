#pragma once

#include <functional>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include <olc/error.hpp>

namespace olc::test {

/// A path in the project's source tree, or in its build tree.
std::string SourcePath(const std::string& relative);
std::string BuildPath(const std::string& relative);

/// A directory that is removed at the end.
class TempDirectory {
public:
    TempDirectory();
    TempDirectory(const TempDirectory&) = delete;
    TempDirectory& operator=(const TempDirectory&) = delete;
    ~TempDirectory();

    const std::string& Path() const { return path_; }
    std::string operator/(const std::string& relative) const { return path_ + '/' + relative; }
    /// Makes the folders above it too. Returns the full path.
    std::string Write(const std::string& relative, const std::string& text) const;

private:
    std::string path_;
};

/// Sets or unsets an environment variable, and puts it back at the end.
class ScopedVariable {
public:
    ScopedVariable(std::string name, const std::optional<std::string>& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    std::string name_;
    std::optional<std::string> before_;
};

std::string Contents(const std::string& path);
/// The message of the olc::Error that `work` throws, or "no error".
std::string ErrorOf(const std::function<void()>& work);
/// Polls for up to half a minute.
bool Eventually(const std::function<bool()>& condition);

}  // namespace olc::test
