#pragma once

#include "src/dialect/verbatim_recipe.hpp"
#include "src/source/opening.hpp"

namespace olc {

/// Lets verbatim NVRTC programs that open with the same includes share a precompiled header. A worker makes one at the
/// second such program, if the first gave no warning in them; this keeps what it was made from. Thread-safe.
class SharedOpenings {
public:
    struct Candidate {
        std::string id;       ///< of its includes
        std::string variant;  ///< with the names of its typedefs
        Opening opening;
    };
    struct Choice {
        protocol::Shortcut shortcut{};
        /// The program's openings that have not been refused, the shortest first. The last is the one that is wanted.
        std::vector<Candidate> candidates{};
        /// The number of files of the header that the shortcut names. Empty if that is still to be made.
        std::optional<std::size_t> files_held{};
    };

    /// For the run of `action` that `files` has begun.
    Choice Choose(const VerbatimRecipe& recipe, const Action& action, FileServer& files);
    /// Learns from that run. Returns whether its outcome is the one that the source as it stands would have had.
    bool Review(const Choice& choice, const protocol::Outcome& outcome, const VerbatimRecipe& recipe,
                const Action& action, FileServer& files);
    /// For an opening that has failed where the source as it stands did not.
    void Refuse(const Choice& choice);

private:
    struct Header {
        std::string name;
        SystemFiles::SharedList reads;
        Digest reads_digest;
    };

    /// Counts its files as read. Empty unless they are as they were.
    std::optional<std::size_t> Take(const Candidate& candidate, const Action& action, FileServer& files,
                                    protocol::Shortcut& shortcut);

    std::mutex mutex_;
    std::map<std::string, Header> headers_;
    std::set<std::string> refused_;  ///< variants
    std::set<std::string> checked_;  ///< headers' names, each with a variant that its files cannot mind
    std::set<std::string> large_;    ///< those that read much more than a shorter one which has a header
    std::uint64_t names_given_ = 0;
};

}  // namespace olc
