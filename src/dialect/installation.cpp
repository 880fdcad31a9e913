#include "src/dialect/installation.hpp"

#include <future>
#include <set>

#include <dlfcn.h>
#include <fcntl.h>

#include "src/object/elf_file.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

/// Found at load time: the loader's name for this library may be relative to a directory that the app then leaves.
[[maybe_unused]] const std::string& kFoundAtLoadTime = PrivateDirectory();

/// The loader's defaults and what ld.so.conf.d adds to them.
Strings ReadSystemDirectories() {
    Strings directories;
    auto files = ListDirectory("/etc/ld.so.conf.d");
    std::ranges::sort(files, {}, [](const fs::path& file) { return file.native(); });
    for (const auto& file : files) {
        if (!file.native().ends_with(".conf") || ::access(file.c_str(), R_OK) != 0) continue;
        for (const auto& line : Split(ReadFile(file.string(), 1 << 20), '\n')) {
            if (line.starts_with('/')) directories.push_back(Trim(line));
        }
    }
    directories.insert(directories.end(), {"/usr/lib64", "/usr/lib"});
    return directories;
}

const Strings& SystemDirectories() {
    static const auto& directories = *new Strings(ReadSystemDirectories());
    return directories;
}

void Append(Strings& list, const Strings& more) { list.insert(list.end(), more.begin(), more.end()); }

/// A build ID stands for a library's code. Without one, all that gets loaded is hashed, in halves that run side by
/// side.
std::string Identify(const std::string& library) {
    const MappedFile file(library);
    const auto bytes = file.Bytes();
    const ElfFile elf(bytes);
    if (const auto ids = elf.Notes("GNU", NT_GNU_BUILD_ID); !ids.empty()) {
        return fmt::format("{} {}", Hex(ids[0]), bytes.size());
    }
    std::uint64_t end = 0;
    for (const auto& section : elf.Sections()) {
        if (section.header.sh_flags & SHF_ALLOC) end = std::max(end, section.header.sh_offset + section.bytes.size());
    }
    // Reading in small pieces is a third faster than faulting the mapping in.
    const auto fingerprint = [source = File::Open(library, O_RDONLY)](std::uint64_t from, std::uint64_t to) {
        constexpr std::uint64_t kPiece = 96 << 10;
        std::string prints;
        for (auto at = from; at < to; at += kPiece) prints += Fingerprint(source.ReadAt(at, std::min(kPiece, to - at)));
        return prints;
    };
    auto second = std::async(std::launch::async | std::launch::deferred, std::cref(fingerprint), end / 2, end);
    const auto first = fingerprint(0, end / 2);
    return fmt::format("{} {}", Fingerprint(first + second.get()), bytes.size());
}

}  // namespace

const std::string& PrivateDirectory() {
    static const auto& directory = *[] {
        Dl_info library{};
        ::dladdr(reinterpret_cast<void*>(&PrivateDirectory), &library);
        boost::system::error_code error;
        auto path = fs::canonical(library.dli_fname, error);
        if (error) path = fs::read_symlink("/proc/self/exe", error);
        return new std::string((path.parent_path() / "olc/").string());
    }();
    return directory;
}

void Installation::FindOutputs(std::string_view prefix) {
    const MappedFile file(libraries.back());
    std::set<std::string> getters;
    for (auto [function, entry] : ElfFile(file.Bytes()).Symbols(SHT_DYNSYM)) {
        if (entry.st_shndx != SHN_UNDEF && Consume(function, prefix) && Consume(function, "Get"))
            getters.emplace(function);
    }
    std::ranges::copy_if(getters, std::back_inserter(outputs),
                         [&](const std::string& output) { return getters.contains(output + "Size"); });
}

std::optional<std::string> Installation::FindLibrary(const Strings& names, const Strings& directories) {
    for (const auto& directory : directories) {
        for (const auto& name : names) {
            const auto path = fs::path(directory) / name;
            if (FileStamp::Of(path.string())) return fs::canonical(path).string();
        }
    }
    return std::nullopt;
}

Strings Installation::Directories(const Strings& library_path, const Strings& roots) {
    auto directories = library_path;
    for (const auto& root : roots) Append(directories, {root + "/lib64", root + "/lib"});
    Append(directories, SystemDirectories());
    return directories;
}

std::string Installation::FindCompiler(const std::string& chosen, const char* variable, const Strings& names,
                                       const Strings& library_path, const Strings& roots) {
    if (Contains(chosen, "/")) {
        if (!FileStamp::Of(chosen)) throw Error(fmt::format("{}: there is no file {}", variable, chosen));
        return fs::canonical(chosen).string();
    }
    const auto directories = Directories(library_path, roots);
    const auto wanted = chosen.empty() ? names : Strings{chosen};
    if (auto library = FindLibrary(wanted, directories)) return *library;
    throw Error(fmt::format("no compiler found: none of {} is in {}; install it or set {}", Join(wanted, ", "),
                            Join(directories, ", "), variable));
}

Strings Installation::DirectoriesFor(const std::string& library, const Strings& library_path) {
    const auto origin = fs::path(library).parent_path().string();
    Strings directories{origin};
    const MappedFile file(library);
    try {
        const ElfFile elf(file.Bytes());
        for (const auto tag : {DT_RPATH, DT_RUNPATH}) {
            for (const auto list : elf.DynamicStrings(tag)) {
                Append(directories,
                       Split(ReplaceAll(ReplaceAll(std::string(list), "${ORIGIN}", origin), "$ORIGIN", origin), ':'));
            }
        }
    } catch (const FormatError& error) {
        throw Error(fmt::format("{} is not a shared library: {}", library, error.what()));
    }
    Append(directories, library_path);
    Append(directories, SystemDirectories());
    return directories;
}

std::optional<std::string> Installation::FindIncludeDirectory(const std::string& library, const char* header) {
    auto prefix = fs::path(library).parent_path();
    // Two levels, for lib/x86_64-linux-gnu.
    for (int level = 0; level < 2; ++level) {
        prefix = prefix.parent_path();
        if (FileStamp::Of((prefix / "include" / header).string())) return (prefix / "include").string();
    }
    return std::nullopt;
}

Digest IdentifyLibraries(const Strings& libraries, cache::BinaryCache& cache) {
    Strings identities;
    std::vector<cache::Entry> learned;
    for (const auto& library : libraries) {
        const auto stamp = FileStamp::Of(library).value_or(FileStamp{});
        const auto key = DigestOf("library", library, stamp);
        const auto known = cache.Get(key);
        identities.push_back(known ? known->entry.Payload() : Identify(library));
        if (!known && stamp.Settled()) learned.emplace_back(key, cache::Label{cache::Kind::Scratch}, identities.back());
    }
    if (!learned.empty()) cache.Put(learned, cache::Reach::Machine);
    return DigestOf(identities);
}

}  // namespace olc
