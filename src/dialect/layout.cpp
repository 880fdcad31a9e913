#include "src/dialect/layout.hpp"

#include <climits>

#include <unistd.h>

#include "src/source/registry.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Kind = IncludeDirectory::Kind;

/// With its final slash; empty if there is none.
std::string DirectoryOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::string WithSlash(const std::string& directory) { return directory.ends_with('/') ? directory : directory + '/'; }

std::string StoredName(std::size_t place) { return fmt::format("/.olc/found-{}/", place); }

/// If it has been removed, a relative path must lead nowhere.
std::string WorkingDirectory() {
    std::array<char, PATH_MAX> path;
    return ::getcwd(path.data(), path.size()) ? WithSlash(path.data()) : kCurrentDirectory;
}

/// Drops the toolkit's own, which are searched anyway and must stay behind the headers that stand in for some of
/// theirs. clang keeps one of two paths to a directory, the system one if there is one, and cannot tell through olc's
/// names that they are the same.
void DropNeedless(std::vector<IncludeDirectory>& directories, const Toolchain& toolchain) {
    std::vector<std::optional<std::pair<dev_t, ino_t>>> identities(directories.size());
    std::ranges::transform(directories, identities.begin(), DirectoryIdentity, &IncludeDirectory::path);
    const auto is_repeated = [&](std::size_t index) {
        const auto kind = directories[index].kind;
        for (std::size_t other = 0; other < directories.size(); ++other) {
            const auto other_kind = directories[other].kind;
            if (identities[other] != identities[index] || (kind == Kind::Quoted) != (other_kind == Kind::Quoted))
                continue;
            if ((kind == Kind::Plain) == (other_kind == Kind::Plain) ? other < index : kind == Kind::Plain) return true;
        }
        return false;
    };
    std::vector<IncludeDirectory> kept;
    for (std::size_t index = 0; index < directories.size(); ++index) {
        const bool needless =
            identities[index] && (toolchain.IsOwnIncludeDirectory(*identities[index]) ||
                                  (toolchain.GetTraits().drops_repeated_directories && is_repeated(index)));
        if (!needless) kept.push_back(std::move(directories[index]));
    }
    directories = std::move(kept);
}

}  // namespace

Layout::Layout(const CompileRequest& request, const Options& options, const Settings& settings, Toolchain& toolchain,
               SourceReader& reader)
    : real_paths_(options.has_line_info),
      view_{View::PlainRoots(), &toolchain.System(), kCurrentDirectory,
            real_paths_ && !toolchain.GetTraits().maps_debug_paths} {
    Memory memory;
    if (!request.headers.empty()) {
        SourceMap headers;
        for (const auto& [name, text] : request.headers) headers[NormalPath(name)] = std::make_shared<SourceText>(text);
        memory.push_back(std::make_shared<const SourceMap>(std::move(headers)));
    }
    const auto registered = RegisteredSources();
    if (registered) memory.push_back(registered);
    source_ = FindProgramSource(request, settings.kernel_path, registered.get(), reader);

    // The app may change its directory before the compile begins. Most requests do not care, and save the call.
    const auto is_relative = [](const std::string& path) { return !path.starts_with('/'); };
    if ((source_.file.stamp && is_relative(source_.path)) || !options.others.empty() ||
        std::ranges::any_of(options.directories, is_relative, &IncludeDirectory::path) ||
        !options.forced_includes.empty() || !options.macro_files.empty() || real_paths_) {
        view_.working_directory = WorkingDirectory();
    }
    view_.own.reserve(options.directories.size() + 6);
    PlaceSource(memory);
    for (const auto& path : options.forced_includes) forced_includes_.push_back(PlaceFile(path));
    for (const auto& path : options.macro_files) arguments_.insert(arguments_.end(), {"-imacros", PlaceFile(path)});
    auto directories = options.directories;
    for (const auto& path : settings.kernel_path) directories.push_back({Kind::Plain, path});
    PlaceDirectories(std::move(directories), memory, toolchain);
}

std::string Layout::RealPath(const std::string& directory) const {
    const auto path = fs::path(directory.starts_with('/') ? directory : view_.working_directory + directory);
    boost::system::error_code error;
    const auto real = fs::canonical(path, error);
    return WithSlash((error ? path : real).string());
}

void Layout::PlaceSource(const Memory& memory) {
    const bool on_disk = source_.file.stamp.has_value();
    auto name = source_.Name();
    if (real_paths_ && on_disk) {
        shown_name_ = RealPath(DirectoryOf(source_.path)) + name;
        main_ = {shown_name_, source_.file};
        return;
    }
    view_.own.push_back({kSourceRoot, DirectoryOf(source_.path), on_disk ? Memory() : memory, on_disk});
    // NVRTC would put the worker's directory before a relative name in line info.
    shown_name_ = real_paths_ ? kSourceRoot + name : name;
    // These cannot stand in an #include, or in an option that maps one name to another.
    std::ranges::replace_if(
        name, [](char c) { return c == '"' || c == '=' || c == '\n' || c == '\r'; }, '_');
    main_ = {kSourceRoot + name, source_.file};
}

std::string Layout::PlaceFile(const std::string& path) {
    if (!FileStamp::Of(path)) return path;  // it is left to the search path
    const auto directory = DirectoryOf(path), name = path.substr(directory.size());
    if (real_paths_) return RealPath(directory) + name;
    view_.own.push_back({fmt::format("/.olc/forced-{}/", view_.own.size()), directory});
    return view_.own.back().name + name;
}

void Layout::PlaceDirectories(std::vector<IncludeDirectory> directories, const Memory& memory,
                              const Toolchain& toolchain) {
    std::ranges::stable_sort(directories, {}, &IncludeDirectory::kind);
    DropNeedless(directories, toolchain);
    const auto option_for = [&](Kind kind) { return toolchain.GetTraits().directory_options[static_cast<int>(kind)]; };
    // A header's __FILE__ shows these numbers. Where the source is in memory, so are its headers as a rule, and they
    // take the number that they have on disk, in the first directory.
    int number = source_.file.stamp ? 0 : 1;
    const Root in_memory{fmt::format("/.olc/{}/", number), "", memory, false, option_for(Kind::Plain)};
    bool placed = false;
    for (const auto& [kind, path] : directories) {
        if (real_paths_) {
            arguments_.push_back(option_for(kind) + Root{real_directories_.emplace_back(RealPath(path))}.Folder());
            continue;
        }
        if (kind != Kind::Quoted && !std::exchange(placed, true)) view_.own.push_back(in_memory);
        view_.own.push_back(
            {.name = fmt::format("/.olc/{}/", ++number), .location = WithSlash(path), .option = option_for(kind)});
    }
    if (!placed) view_.own.push_back(in_memory);
}

bool Layout::HasOwnHeader(const std::string& name, bool quoted, Survey& survey) const {
    const auto is_at = [&](const std::string& directory) {
        const auto root = view_.RootOf(directory);
        return survey.Find(root, directory.substr(view_.NameOf(root).size()) + name).has_value();
    };
    return (quoted && is_at(DirectoryOf(main_.path))) || std::ranges::any_of(real_directories_, is_at) ||
           std::ranges::any_of(view_.own, [&](const Root& root) { return root.IsSearched() && is_at(root.name); });
}

std::string Layout::StoredLog(std::string log, const std::vector<std::size_t>& searched_roots) const {
    for (std::size_t place = 0; place < searched_roots.size(); ++place) {
        log = ReplaceAll(log, view_.own[searched_roots[place]].name, StoredName(place));
    }
    return log;
}

std::string Layout::ShownLog(std::string log, const std::vector<std::size_t>& searched_roots) const {
    if (log.empty()) return log;
    // clang starts each chain of includes in the text that it was handed.
    for (const char* start : {"In file included from <command line>:", "In file included from CompileSource:",
                              "In file included from olc-program:"}) {
        for (auto at = log.find(start); at != log.npos; at = log.find(start, at))
            log.erase(at, std::min(log.find('\n', at), log.size()) - at + 1);
    }
    log = ReplaceAll('\n' + log, '\n' + shown_name_ + '(', '\n' + main_.path + '(').substr(1);
    log = ReplaceAll(ReplaceAll(log, DirectoryOf(main_.path) + kProgramName, main_.path), main_.path + ':',
                     source_.path + ':');
    log = ReplaceAll(ReplaceAll(log, main_.path + '(', source_.path + '('), main_.path + '"', source_.path + '"');
    for (std::size_t place = 0; place < searched_roots.size(); ++place) {
        log = ReplaceAll(log, StoredName(place), view_.own[searched_roots[place]].location);
    }
    for (std::size_t root = 0; root < view_.RootCount(); ++root) {
        if (view_.At(root).name.starts_with(protocol::kVirtualRoot))
            log = ReplaceAll(log, view_.At(root).name, view_.At(root).location);
    }
    return log;
}

}  // namespace olc
