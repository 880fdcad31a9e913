#include "src/worker/interceptor.hpp"

#include <filesystem>

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "src/worker/channel.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace olc::worker {

Interceptor::Interceptor(Rule rule, const std::string& shown_directory)
    : rule_(std::move(rule)),
      directory_(std::filesystem::current_path().string() + '/'),
      shown_directory_(shown_directory.empty() ? kWorkingDirectory : shown_directory) {
    current_ = this;
}

Interceptor::~Interceptor() {
    current_ = nullptr;
    for (const auto& copy : passing_copies_) ::unlink(copy.c_str());
}

void Interceptor::Keep(protocol::Answer answer) {
    for (auto& absent : answer.absent) copies_.emplace(std::move(absent), "");
    if (answer.found.empty()) return;
    const auto& path = copies_[answer.found] = directory_ + ".copy-" + answer.copy;
    if (!answer.has_bytes) return;
    const File copy(static_cast<int>(
        ::syscall(SYS_openat, AT_FDCWD, path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)));
    if (!copy) throw SystemError("cannot write " + path);
    if (!answer.is_lasting) passing_copies_.push_back(path);
    copy.Write(answer.bytes);
    const timespec times[] = {{answer.modified, 0}, {answer.modified, 0}};
    ::futimens(copy.Get(), times);
}

void Interceptor::NoteTimeText(const char* text) {
    const std::string whole(text);  // Mon Jan  4 14:44:53 2027
    const std::scoped_lock lock(mutex_);
    time_texts_.insert(time_texts_.end(), {whole.substr(4, 7) + whole.substr(20, 4), whole.substr(11, 8)});
}

bool Interceptor::HoldsTime(std::string_view output) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(time_texts_,
                               [&](const std::string& text) { return protocol::HoldsString(output, text); });
}

bool Interceptor::IsLocal(std::string_view path) const {
    if (path.starts_with('/')) {
        return (std::string(path) + '/').starts_with(directory_) ||
               (StartsWithAny(path, {"/proc/", "/sys/", "/dev/"}) && !path.starts_with("/dev/shm/"));
    }
    // What the compiler itself has written under a relative name.
    struct stat status {};
    return !Contains(path, "..") && ::fstatat(AT_FDCWD, std::string(path).c_str(), &status, 0) == 0 &&
           S_ISREG(status.st_mode);
}

Route Interceptor::Ask(const std::string& path) {
    // The name of a root, which clang tries for each directory that it is given.
    if (std::string_view rest = path; Consume(rest, protocol::kVirtualRoot) && rest.find_first_of("/.") == rest.npos) {
        return {Route::Kind::Folder};
    }
    if (!copies_.contains(path)) {
        Send(protocol::Question{path});
        const auto frame = ReceiveFrame();
        if (!frame) ::_exit(0);
        Keep(ByteReader(*frame).Read<protocol::Answer>());
    }
    const auto& copy = copies_.at(path);
    return {copy.empty() ? Route::Kind::Folder : Route::Kind::File, copy};
}

Route Interceptor::Direct(const char* path, int flags) {
    const std::scoped_lock lock(mutex_);
    if (std::string_view rest = path; Consume(rest, kWorkingDirectory)) path = rest.size() > 1 ? rest.data() + 1 : ".";
    try {
        if ((flags & O_ACCMODE) == O_RDONLY) {
            saw_reads_ = true;
            if (StartsWithAny(path, {"/proc/self/cwd", "/proc/self/root", "/proc/self/fd/", "/proc/thread-self/",
                                     "/dev/fd/", "/dev/stdin"}))
                needs_app_ = true;
        } else if (*path != '/' || !IsLocal(path)) {
            needs_app_ = true;
        }
        if (auto route = rule_(*this, path, flags)) return std::move(*route);
        if ((flags & O_ACCMODE) != O_RDONLY || !*path || IsLocal(path)) return {Route::Kind::File, path};
        return Ask(path);
    } catch (const std::exception& error) {
        // Nothing may be thrown through the compiler, and it must not take this for a missing file.
        Send(protocol::Outcome{protocol::Outcome::Status::Crashed, error.what()});
        ::_exit(1);
    }
}

}  // namespace olc::worker
