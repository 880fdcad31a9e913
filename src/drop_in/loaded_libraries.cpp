#include "src/drop_in/loaded_libraries.hpp"

#include <atomic>
#include <climits>
#include <memory>
#include <span>
#include <vector>

#include <dlfcn.h>
#include <link.h>

#include "support/text.hpp"

namespace olc::drop_in {
namespace {

using Library = std::unique_ptr<void, int (*)(void*)>;

/// Null unless it is loaded.
Library Open(const std::string& name, int flags = 0) {
    return {name.empty() ? nullptr : ::dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD | flags), ::dlclose};
}

/// The loader's names for the libraries that hold `address`, or for all if that is null.
std::vector<std::string> Names(const void* address) {
    struct Search {
        std::uintptr_t address;
        std::vector<std::string> names{};
    } search{reinterpret_cast<std::uintptr_t>(address)};
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
            auto& [wanted, names] = *static_cast<Search*>(data);
            const auto holds_it = [offset = wanted - library->dlpi_addr](const ElfW(Phdr) & segment) {
                return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
            };
            if (wanted == 0 || std::ranges::any_of(std::span(library->dlpi_phdr, library->dlpi_phnum), holds_it))
                names.emplace_back(library->dlpi_name);
            return 0;
        },
        &search);
    return std::move(search.names);
}

std::string NameAt(const void* address) {
    auto names = Names(address);
    return names.empty() ? std::string() : std::move(names[0]);
}

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string NameOfLoaded(std::string_view file_name) {
    for (auto& name : Names(nullptr)) {
        if (FileName(name).starts_with(file_name)) return std::move(name);
    }
    return {};
}

/// A relative name starts from the directory that the app was in at the time.
std::string AbsolutePath(const std::string& name) {
    std::array<char, PATH_MAX> origin{};
    const auto library = Open(name);
    if (!library || name.starts_with('/') || ::dlinfo(library.get(), RTLD_DI_ORIGIN, origin.data()) != 0) return name;
    return (origin.data() + std::string("/")).append(FileName(name));
}

bool IsOurs(const void* address) { return address && NameAt(address) == NameAt(reinterpret_cast<void*>(&IsOurs)); }

void* Symbol(void* handle, const char* name, const char* version) {
    void* volatile found = version ? ::dlvsym(handle, name, version) : NextDlsym()(handle, name);  // never a tail call
    return found;
}

/// In that library or one that it needs.
void* SymbolIn(const std::string& library_name, const char* name, const char* version) {
    const auto library = Open(library_name);
    void* found = library ? Symbol(library.get(), name, version) : nullptr;
    return IsOurs(found) ? nullptr : found;
}

}  // namespace

Dlsym NextDlsym() noexcept {
    static std::atomic<Dlsym> next = nullptr;
    if (!next) next = reinterpret_cast<Dlsym>(::dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    return next;
}

Entry FindForLookup(void* handle, const char* name, const void* caller) noexcept {
    void* found = Symbol(handle, name, nullptr);
    if (found ? !IsOurs(found) : handle != RTLD_DEFAULT) return reinterpret_cast<Entry>(found);
    found = Symbol(RTLD_NEXT, name, nullptr);
    if (!found && handle == RTLD_DEFAULT) found = SymbolIn(NameAt(caller), name, nullptr);
    return reinterpret_cast<Entry>(found ? found : Symbol(RTLD_NEXT, name, nullptr));
}

Entry FindForLinkedCall(const char* name, const char* version, const void* caller) noexcept {
    void* found = Symbol(RTLD_NEXT, name, version);
    if (!found) found = SymbolIn(NameAt(caller), name, version);
    // The caller may have got the function's address from another library.
    for (const auto& library : found ? std::vector<std::string>() : Names(nullptr)) {
        if (!found) found = SymbolIn(library, name, version);
    }
    return reinterpret_cast<Entry>(found);
}

bool KeepIfCompiler(Entry function) noexcept {
    const auto name = NameAt(reinterpret_cast<void*>(function));
    return StartsWithAny(FileName(name), {"libnvrtc", "libhiprtc", "libamdhip64"}) && Open(name, RTLD_NODELETE);
}

std::string PathOfLibraryAt(const void* address) { return AbsolutePath(NameAt(address)); }

std::string PathOfLoaded(std::string_view file_name) { return AbsolutePath(NameOfLoaded(file_name)); }

void* SymbolOfLoaded(std::string_view file_name, const char* name) {
    return SymbolIn(NameOfLoaded(file_name), name, nullptr);
}

}  // namespace olc::drop_in
