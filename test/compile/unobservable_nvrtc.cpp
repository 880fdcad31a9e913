// A test double: the real NVRTC, loaded so that its file calls go straight to the C library, past the worker's.

#include <dlfcn.h>
#include <nvrtc.h>

namespace {

void* Real(const char* name) {
    static void* const library = ::dlopen(OLC_TEST_NVRTC, RTLD_NOW | RTLD_DEEPBIND);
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
FORWARD(nvrtcGetSupportedArchs, (int* targets), (targets))
FORWARD(nvrtcCreateProgram, (nvrtcProgram* program, const char* source, const char* name, int count,
                             const char* const* texts, const char* const* names), (program, source, name, count, texts, names))
FORWARD(nvrtcDestroyProgram, (nvrtcProgram* program), (program))
FORWARD(nvrtcAddNameExpression, (nvrtcProgram program, const char* name), (program, name))
FORWARD(nvrtcCompileProgram, (nvrtcProgram program, int count, const char* const* options), (program, count, options))
FORWARD(nvrtcGetProgramLogSize, (nvrtcProgram program, size_t* size), (program, size))
FORWARD(nvrtcGetProgramLog, (nvrtcProgram program, char* log), (program, log))
FORWARD(nvrtcGetCUBINSize, (nvrtcProgram program, size_t* size), (program, size))
FORWARD(nvrtcGetCUBIN, (nvrtcProgram program, char* image), (program, image))
FORWARD(nvrtcGetLoweredName, (nvrtcProgram program, const char* name, const char** symbol), (program, name, symbol))
}
// clang-format on
