#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>

#include "src/source/source_text.hpp"

namespace olc {

inline constexpr std::size_t kMaxHeaders = 20'000;

/// Somewhere to look for headers: a directory, or texts in memory.
struct SearchPlace {
    std::string directory{};
    std::function<SharedText(const std::string&)> find_in_memory{};
};

/// One file of a graph. It does not change once the call that added it returns.
struct Unit {
    SharedText text;
    /// Where it was read from.
    std::string path;
    /// What the compiler calls it, in __FILE__ too. It is relative, so that a tree that has moved builds the same code.
    std::string name;
    /// The name under which the compiler is handed its text.
    std::string flat_name{};
    /// For each directive, what it reached; null where nothing.
    std::vector<const Unit*> targets{};
    std::optional<FileStamp> stamp{};  ///< empty for a text from memory
    std::optional<std::size_t> place{};
    bool system = false;
};

/// Source files and where each of their includes leads. olc resolves includes itself and hands the compiler only the
/// result, so the key covers exactly what is compiled. Not thread-safe.
class HeaderGraph {
public:
    using Fallback = std::function<const Unit*(const std::string&)>;
    struct Rules {
        std::vector<SearchPlace> places;
        /// Asked for what no place has.
        Fallback fallback{};
        bool system = false;
        /// Files on disk do not see the places in memory.
        bool files_see_only_files = false;
    };

    HeaderGraph(Rules rules, SourceReader& reader) : rules_(std::move(rules)), reader_(reader) {}

    /// Adds a file and all that it reaches.
    const Unit& AddRoot(Unit root);
    /// Follows `directive` as if it stood in `includer`, which may be null. Null if it leads nowhere.
    const Unit* Follow(const Unit* includer, const Directive& directive);

private:
    const Unit* Resolve(const Unit* includer, const Directive& directive);
    const Unit* FindBeside(const Unit& includer, const std::string& name);
    const Unit* FindFile(const std::string& path, const std::string& name, std::optional<std::size_t> place);
    const Unit* FindInMemory(const std::string& path, const std::string& name, std::size_t place);
    const Unit* Add(Unit unit);
    void LinkNewUnits();

    Rules rules_;
    SourceReader& reader_;
    std::deque<Unit> units_;
    std::size_t linked_ = 0;
    std::map<std::string, const Unit*> by_path_, by_memory_name_;
    std::multimap<std::uint64_t, const Unit*> by_inode_;
    NameSet names_;
};

/// All that `roots` include, themselves too, each once and in a fixed order.
/// Without `enter_system`, system headers are listed but not what they include.
std::vector<const Unit*> Reachable(std::span<const Unit* const> roots, bool enter_system);

/// Covers the names, texts and links of `units`. `digest_of_system` stands in for a system header and all below it.
Digest DigestOfUnits(std::span<const Unit* const> units, const std::function<Digest(const Unit&)>& digest_of_system);

}  // namespace olc
