#include "support/paths.hpp"

#include <cerrno>

#include <boost/filesystem/directory.hpp>
#include <unistd.h>

#include "support/file.hpp"
#include "support/text.hpp"

namespace olc {

void MakePrivateDirectories(const fs::path& directory) {
    if (directory.empty() || IsDirectory(directory)) return;
    MakePrivateDirectories(directory.parent_path());
    if (::mkdir(directory.c_str(), 0700) == 0) return;
    const SystemError failure("cannot create " + directory.string());
    if (!IsDirectory(directory)) throw SystemError(failure);
}

std::vector<fs::path> ListDirectory(const fs::path& directory) {
    std::vector<fs::path> paths;
    boost::system::error_code error;
    for (fs::directory_iterator at(directory, error), end; !error && at != end; at.increment(error)) {
        paths.push_back(at->path());
    }
    return paths;
}

std::string NormalPath(const std::string& path) {
    if (!Contains(path, "./") && !Contains(path, "//")) return path;
    auto normal = fs::path(path).lexically_normal().string();
    return normal.starts_with("./") ? normal.substr(2) : normal;
}

bool IsDirectory(const fs::path& path) {
    boost::system::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::optional<std::pair<dev_t, ino_t>> DirectoryIdentity(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

bool RemoveFile(const fs::path& path) { return ::unlink(path.c_str()) == 0 || errno == ENOENT; }

}  // namespace olc
