// The app loads the vendor's library just as it would without olc. This one is preloaded, and gets the calls in two
// ways: it exports the functions for code that is linked with them, and it answers dlsym for code that looks them up.

#include <atomic>
#include <utility>

#include <dlfcn.h>

#include "src/drop_in/loaded_libraries.hpp"
#include "src/drop_in/programs.hpp"

namespace olc::drop_in {
namespace {

/// A pointer from dlsym must tell which library it stands for, so each gets a function of its own.
constexpr std::size_t kMaxBindings = 256;
struct Slot {
    std::atomic<Entry> vendors;
    std::atomic<const Function*> function;
};
std::array<Slot, kMaxBindings> slots;

template <std::size_t Index>
int CallSlot(Word a, Word b, Word c, Word d, Word e, Word f) noexcept {
    return Handle({slots[Index].function, slots[Index].vendors}, {a, b, c, d, e, f});
}

constexpr auto kSlotEntries = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array<Entry, kMaxBindings>{CallSlot<Index>...};
}
(std::make_index_sequence<kMaxBindings>());

Entry Wrap(const Function& function, Entry vendors) {
    for (std::size_t index = 0; index < kMaxBindings; ++index) {
        Entry held = nullptr;
        if (!slots[index].vendors.compare_exchange_strong(held, vendors) && held != vendors) continue;
        slots[index].function = &function;
        return kSlotEntries[index];
    }
    StopAnswering();
    return vendors;
}

[[gnu::noinline]] void* LookUp(void* handle, const Function& function, const void* caller) noexcept {
    const Entry found = FindForLookup(handle, function.name.data(), caller);
    return reinterpret_cast<void*>(found && KeepIfCompiler(found) ? Wrap(function, found) : found);
}

int CallLinked(const Function& function, const char* version, const void* caller, const Arguments& words) noexcept {
    constexpr int kInternalError = 11;  // in both APIs
    const Binding binding{&function, FindForLinkedCall(function.name.data(), version, caller)};
    if (!binding.vendors) return kInternalError;
    return KeepIfCompiler(binding.vendors) ? Handle(binding, words) : binding.Forward(words);
}

}  // namespace
}  // namespace olc::drop_in

using olc::drop_in::Word;

#define OLC_DEFINE(symbol, name, version)                                                        \
    extern "C" int symbol(Word a, Word b, Word c, Word d, Word e, Word f) {                      \
        using namespace olc::drop_in;                                                            \
        constexpr const Function* kFunction = FindFunction(name);                                \
        return CallLinked(*kFunction, version, __builtin_return_address(0), {a, b, c, d, e, f}); \
    }
#define OLC_DEFINE_HIPRTC(name, role, output) OLC_DEFINE(hiprtc##name, "hiprtc" #name, nullptr)
// NVRTC's symbols have its soname for their version. With a single @, these serve only code that asks for just that.
#define OLC_DEFINE_NVRTC_OF(major, name)                                \
    OLC_DEFINE(olc_##major##name, "nvrtc" #name, "libnvrtc.so." #major) \
    asm(".symver olc_" #major #name ", nvrtc" #name "@libnvrtc.so." #major);
#define OLC_DEFINE_NVRTC(name, role, output) OLC_DEFINE_NVRTC_OF(12, name) OLC_DEFINE_NVRTC_OF(13, name)

#pragma GCC visibility push(default)
OLC_HIPRTC_FUNCTIONS(OLC_DEFINE_HIPRTC)
OLC_NVRTC_FUNCTIONS(OLC_DEFINE_NVRTC)

extern "C" void* dlsym(void* handle, const char* name) noexcept {
    using namespace olc::drop_in;
    // This may run before the C library is ready, so it calls nothing of that for other names.
    if (handle != RTLD_NEXT && ((name[0] == 'n' && name[1] == 'v') || (name[0] == 'h' && name[1] == 'i'))) {
        if (const Function* function = FindFunction(name))
            return LookUp(handle, *function, __builtin_return_address(0));
    }
    // A tail call, because the answer depends on who is asking.
    return NextDlsym()(handle, name);
}
#pragma GCC visibility pop
