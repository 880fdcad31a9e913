#pragma once

#include "src/source/header_graph.hpp"

namespace olc {

/// olc's own device headers and a toolkit's. They belong to the compiler, so like it they are read once and then held
/// to be fixed; a hit does not walk the hundreds of files below <type_traits>. Thread-safe.
class SystemHeaders {
public:
    struct Summary {
        Digest digest;
        std::size_t file_count;
        bool computes_includes;
    };

    /// `vendor_folder` is the one in kernels/ that holds stand-ins for this compiler.
    SystemHeaders(const std::string& vendor_folder, const std::vector<std::string>& toolkit_directories,
                  bool toolkit_needs_stand_ins);

    const Unit* Follow(const Unit* includer, const Directive& directive);
    /// Of `unit` and all below it.
    const Summary& Summarize(const Unit& unit);
    /// Whether `unit`, or a header below it, tests or defines `macro`.
    bool ReactsTo(const Unit& unit, std::string_view macro);

private:
    std::mutex mutex_;
    SourceReader reader_;
    HeaderGraph graph_;
    std::map<const Unit*, Summary> summaries_;
    std::map<const Unit*, NameSet> macro_names_;
};

}  // namespace olc
