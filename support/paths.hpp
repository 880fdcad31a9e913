#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/filesystem/operations.hpp>
#include <boost/filesystem/path.hpp>

namespace olc {

// Compare paths as text: Boost allocates within noexcept to compare them, so a lack of memory would end the app.
namespace fs = boost::filesystem;

/// Makes `directory` and its missing parents, open to their owner alone.
void MakePrivateDirectories(const fs::path& directory);
/// Empty if `directory` cannot be read.
std::vector<fs::path> ListDirectory(const fs::path& directory);
/// Without `.`, `..` and doubled slashes, going by the text alone.
std::string NormalPath(const std::string& path);
bool IsDirectory(const fs::path& path);
/// Its device and inode; empty unless it is a directory.
std::optional<std::pair<dev_t, ino_t>> DirectoryIdentity(const std::string& path);
/// Succeeds if the file is gone afterwards.
bool RemoveFile(const fs::path& path);

}  // namespace olc
