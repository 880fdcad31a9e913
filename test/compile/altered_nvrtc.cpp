// The real NVRTC with one of two faults. With OLC_NEWEST_TARGET it knows no later chip. Otherwise it is loaded so that
// its file calls go straight to the C library, past the worker's.

#include <algorithm>

#include <dlfcn.h>
#include <nvrtc.h>

namespace {

#ifdef OLC_NEWEST_TARGET
constexpr int kBinding = 0, kNewestTarget = OLC_NEWEST_TARGET;
#else
constexpr int kBinding = RTLD_DEEPBIND, kNewestTarget = 999;
#endif

void* Real(const char* name) {
    static void* const library = ::dlopen(OLC_TEST_NVRTC, RTLD_NOW | kBinding);
    return ::dlsym(library, name);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FORWARD(name, parameters, arguments) \
    auto name parameters->decltype(name arguments) { return reinterpret_cast<decltype(&name)>(Real(#name)) arguments; }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
extern "C" {
FORWARD(nvrtcVersion, (int* major, int* minor), (major, minor))
FORWARD(nvrtcGetErrorString, (nvrtcResult result), (result))
FORWARD(nvrtcGetNumSupportedArchs, (int* count), (count))
FORWARD(nvrtcCreateProgram, (nvrtcProgram* program, const char* source, const char* name, int count,
                             const char* const* texts, const char* const* names), (program, source, name, count, texts, names))
FORWARD(nvrtcDestroyProgram, (nvrtcProgram* program), (program))
FORWARD(nvrtcAddNameExpression, (nvrtcProgram program, const char* name), (program, name))
FORWARD(nvrtcCompileProgram, (nvrtcProgram program, int count, const char* const* options), (program, count, options))
FORWARD(nvrtcGetProgramLogSize, (nvrtcProgram program, size_t* size), (program, size))
FORWARD(nvrtcGetProgramLog, (nvrtcProgram program, char* log), (program, log))
FORWARD(nvrtcGetCUBINSize, (nvrtcProgram program, size_t* size), (program, size))
FORWARD(nvrtcGetCUBIN, (nvrtcProgram program, char* image), (program, image))
FORWARD(nvrtcGetPTXSize, (nvrtcProgram program, size_t* size), (program, size))
FORWARD(nvrtcGetPTX, (nvrtcProgram program, char* text), (program, text))
FORWARD(nvrtcGetLoweredName, (nvrtcProgram program, const char* name, const char** symbol), (program, name, symbol))
}
// clang-format on

extern "C" nvrtcResult nvrtcGetSupportedArchs(int* targets) {
    int count = 0;
    nvrtcGetNumSupportedArchs(&count);
    const auto result = reinterpret_cast<decltype(&nvrtcGetSupportedArchs)>(Real("nvrtcGetSupportedArchs"))(targets);
    std::transform(targets, targets + count, targets, [](int target) { return std::min(target, kNewestTarget); });
    return result;
}
