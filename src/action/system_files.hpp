#pragma once

#include <functional>

#include "src/action/read_list.hpp"
#include "src/action/view.hpp"

namespace olc {

/// olc's own headers, the standard library and a toolkit's headers. They belong to the compiler, so like it they are
/// read once and then held to be fixed; a hit does not walk the hundreds of files below <type_traits>. Thread-safe.
class SystemFiles {
public:
    /// A read list, with the digest of what it reads here.
    struct KnownList {
        ReadList list;
        Digest id, system_digest;
    };
    using SharedList = std::shared_ptr<const KnownList>;

    /// In the order in which they are searched.
    explicit SystemFiles(std::vector<Root> roots)
        : roots_(std::move(roots)), files_(roots_.size()), empty_list_(Learn({})) {}

    const std::vector<Root>& Roots() const { return roots_; }
    std::optional<SourceFile> Find(std::size_t root, const std::string& name);
    /// Calls `visit(root, name, file)` for each name of `list` here, found or not.
    void ForEach(const ReadList& list,
                 const std::function<void(std::size_t, const std::string&, const std::optional<SourceFile>&)>& visit);

    SharedList Learn(ReadList list);
    /// Null unless it has been learned.
    SharedList Recall(const Digest& id);
    const SharedList& EmptyList() const { return empty_list_; }

private:
    const std::vector<Root> roots_;
    SourceReader reader_;
    std::mutex files_mutex_, lists_mutex_;
    std::vector<std::unordered_map<std::string, std::optional<SourceFile>>> files_;
    std::map<Digest, SharedList> lists_;
    const SharedList empty_list_;
};

}  // namespace olc
