#pragma once

#include <string>
#include <vector>

#include "support/digest.hpp"

namespace olc {

/// Each path that one run of a tool read or looked for in vain, relative to its root. It holds no contents: a Survey
/// adds what those paths hold today, and the two make the key. So one list serves all versions of a header.
struct ReadList {
    struct Group {
        std::string root;
        std::vector<std::string> names;

        static void Fields(auto& self, auto& io) { io(self.root, self.names); }
    };
    /// A name that was tried on the search path. It counts in each directory there, until `finds` of them have it. A
    /// directory that has no such name makes no difference, wherever it stands.
    struct Search {
        std::string name;
        std::uint32_t finds = 1;

        static void Fields(auto& self, auto& io) { io(self.name, self.finds); }
    };

    std::vector<Group> own, system;
    std::vector<Search> searches;
    /// What the dialect learned from these files, and needs to make the same action again.
    std::vector<std::string> lessons;
    bool shows_root_names = false;  ///< the output may hold the name of a searched root, which tells its position
    bool as_saved = false;          ///< line ends and byte-order marks count

    Digest Id() const { return DigestOf(*this); }
    static void Fields(auto& self, auto& io) {
        io(self.own, self.system, self.searches, self.lessons, self.shows_root_names, self.as_saved);
    }
};

}  // namespace olc
