#pragma once

#include <set>

#include "src/action/survey.hpp"

namespace olc {

inline constexpr std::size_t kMaxFilesRead = 20'000;

/// Answers a tool's file calls from a view, and notes each. The bytes that it serves are the bytes that it hashes, so
/// a file that is edited meanwhile cannot land under the wrong key. It may serve several runs. Not thread-safe.
class FileServer {
public:
    struct Served {
        std::string path;  ///< as the tool has it
        SharedText text;
        bool is_system;
    };

    FileServer(const View& view, SourceReader& reader)
        : view_(view), survey_(view, reader, Survey::Purpose::Serving), names_(view.RootCount()) {}

    /// `action` must outlive the run.
    void BeginRun(const Action& action);
    protocol::Answer Serve(const std::string& path);
    /// Counts `list` as read and served in this run, where a precompiled header stands for it.
    void Include(const ReadList& list);
    /// The files of this run, in the order in which they were first asked for.
    const std::vector<Served>& ServedFiles() const { return served_; }

    /// Of all runs so far.
    ReadList List();
    Reads Check(SystemFiles::SharedList list, const Action& action) { return survey_.Check(std::move(list), action); }

private:
    /// A program that asks for a file's exact bytes or for its time says so before it reads that file.
    void Notice(std::string_view text);
    std::optional<SourceFile> Look(std::size_t root, const std::string& name);
    /// Answers for the same name further along the likely search path, which saves three questions in four.
    void LookAhead(const std::string& missed, protocol::Answer& answer);
    void Deliver(std::string path, const SourceFile& file, bool is_system, protocol::Answer& answer);

    const View& view_;
    Survey survey_;
    std::vector<std::set<std::string>> names_;             ///< for each root that is not searched, and the system's
    std::map<std::string, std::size_t> deepest_searched_;  ///< for each name, the last root in which it was tried
    bool as_saved_ = false, tells_times_ = false;

    const Action* action_ = nullptr;
    std::vector<Served> served_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> copies_;  ///< by identity
};

}  // namespace olc
