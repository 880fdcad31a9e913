#pragma once

#include "src/source/system_headers.hpp"

namespace olc {

/// What one pass of the compiler through `#include MACRO` came to.
struct ComputedInclude {
    std::string site;
    std::string spelling;  ///< with its quotes or angle brackets

    static void Fields(auto& self, auto& io) { io(self.site, self.spelling); }
};

/// Names one directive, alike in every process.
std::string SiteOf(const Unit& unit, std::size_t directive_index);

/// A program's source and all that it includes, as they were at one moment. Not thread-safe.
class SourceTree {
public:
    /// Only the compiler can expand a macro, so computed includes are learned from it one pass at a time.
    struct Visit {
        std::string site, spelling;
        const Unit* target;
    };

    SourceTree(Unit main, std::vector<SearchPlace> places, const std::vector<std::string>& forced_includes,
               SourceReader& reader, SystemHeaders& system);

    const Unit& Main() const { return *main_; }
    const std::vector<const Unit*>& ForcedIncludes() const { return forced_; }
    /// The system headers that the source includes before all else. They are read as part of the built-in header.
    std::vector<const Unit*> Preamble() const;
    std::vector<const Unit*> Units(bool enter_system) const;
    SystemHeaders& System() const { return system_; }

    const Digest& GetDigest() const { return digest_; }
    bool ComputesIncludes() const { return computes_includes_; }
    bool EmbedsFiles() const { return embeds_files_; }

    const std::vector<Visit>& Visits() const { return visits_; }
    void SetVisits(std::vector<Visit> visits);
    void Learn(const ComputedInclude& include);

    /// Puts the paths of this tree where `log` has the compiler's names for its files.
    std::string WithPaths(const std::string& log) const;

private:
    void Summarize();

    SystemHeaders& system_;
    HeaderGraph graph_;
    const Unit* main_;
    std::vector<const Unit*> forced_;
    std::vector<Visit> visits_;
    Digest digest_{};
    bool computes_includes_ = false, embeds_files_ = false;
};

}  // namespace olc
