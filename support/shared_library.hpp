#pragma once

#include <string>

#include <dlfcn.h>

#include <olc/error.hpp>

#define OLC_QUOTE(text) #text

/// Declares a member named and typed as the vendor's `function`, resolved from the sibling member `library`.
/// The name is expanded first, so headers that redirect it (to cuMemAlloc_v2, say) are followed.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OLC_IMPORT(function) decltype(&::function) function = library.Require<decltype(::function)>(OLC_QUOTE(function))

namespace olc {

/// A vendor library. It stays loaded for good: these register exit handlers and do not survive an unload.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& path) : path_(path), handle_(::dlopen(path.c_str(), RTLD_LAZY)) {
        if (!handle_) throw Error(::dlerror());
    }

    template <class Symbol>
    Symbol* Find(const char* name) const {
        return reinterpret_cast<Symbol*>(::dlsym(handle_, name));
    }

    template <class Symbol>
    Symbol* Require(const char* name) const {
        if (auto* symbol = Find<Symbol>(name)) return symbol;
        throw Error(path_ + " has no " + name);
    }

private:
    std::string path_;
    void* handle_;
};

}  // namespace olc
