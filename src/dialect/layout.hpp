#pragma once

#include "src/action/survey.hpp"
#include "src/dialect/program_source.hpp"
#include "src/dialect/toolchain.hpp"

namespace olc {

/// The source's own directory, as the compiler has it.
inline constexpr const char* kSourceRoot = "/.olc/source/";

/// Where the compiler finds a request's files. Their directories go by names of olc's, so that the code does not depend
/// on where they are; only with line info do they keep their real paths, which a debugger needs.
class Layout {
public:
    Layout(const CompileRequest& request, const Options& options, const Settings& settings, Toolchain& toolchain,
           SourceReader& reader);

    const ProgramSource& Source() const { return source_; }
    const View& GetView() const { return view_; }
    /// The source, as the compiler has it, and what __FILE__ is there.
    const Action::Input& Main() const { return main_; }
    const std::string& ShownName() const { return shown_name_; }
    /// The files of -include, as the compiler has them.
    const std::vector<std::string>& ForcedIncludes() const { return forced_includes_; }
    /// The options for real directories and for -imacros.
    const std::vector<std::string>& Arguments() const { return arguments_; }

    /// Whether one of the request's own directories has a header that the source names so.
    bool HasOwnHeader(const std::string& name, bool quoted, Survey& survey) const;

    /// `log` as a cache keeps it: `searched_roots` are numbered by their place in that list.
    std::string StoredLog(std::string log, const std::vector<std::size_t>& searched_roots) const;
    /// A stored log, with the user's paths.
    std::string ShownLog(std::string log, const std::vector<std::size_t>& searched_roots) const;

private:
    using Memory = std::vector<std::shared_ptr<const SourceMap>>;

    std::string RealPath(const std::string& directory) const;
    void PlaceSource(const Memory& memory);
    std::string PlaceFile(const std::string& path);
    void PlaceDirectories(std::vector<IncludeDirectory> directories, const Memory& memory, const Toolchain& toolchain);

    bool real_paths_;
    ProgramSource source_;
    View view_;
    Action::Input main_;
    std::string shown_name_;
    std::vector<std::string> forced_includes_, arguments_, real_directories_;
};

}  // namespace olc
