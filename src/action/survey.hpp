#pragma once

#include "src/action/action.hpp"
#include "src/action/system_files.hpp"

namespace olc {

/// What the paths of a read list hold in one view, at one time.
struct Reads {
    struct Found {
        std::size_t root;
        std::string_view name;  ///< in `list`
        SourceFile file;
    };

    SystemFiles::SharedList list;
    std::vector<Found> files{};  ///< those of the view's own roots
    /// The searched roots among them. The digest knows a root by its place here, not by its place in the view.
    std::vector<std::size_t> searched_roots{};
    Digest digest{};
};

/// One look at the files of a view. Not thread-safe.
class Survey {
public:
    /// What is served to a tool must not change under it, so that survey reads each path once. A lookup's is quicker.
    enum class Purpose { Lookup, Serving };

    Survey(const View& view, SourceReader& reader, Purpose purpose)
        : view_(view), reader_(reader), purpose_(purpose), folders_(view.own.size()) {}

    std::optional<SourceFile> Find(std::size_t root, const std::string& name);
    /// `action` gives the files from memory, since a path of the list may lead to one of them.
    Reads Check(SystemFiles::SharedList list, const Action& action);

private:
    /// Names come in order, so one folder that is known to be missing rules out hundreds of them.
    struct Folders {
        std::string present, missing;
    };

    std::optional<SourceFile> Read(const Root& root, const std::string& name);
    void FindMissingFolder(const Root& root, std::string_view name, Folders& folders) const;

    const View& view_;
    SourceReader& reader_;
    const Purpose purpose_;
    std::vector<Folders> folders_;
    std::map<std::pair<std::size_t, std::string>, std::optional<SourceFile>> served_;
};

}  // namespace olc
