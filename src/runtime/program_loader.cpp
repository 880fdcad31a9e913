#include "src/runtime/program_loader.hpp"

#include <fmt/format.h>

#include "src/config/settings.hpp"
#include "src/dialect/program_source.hpp"
#include "src/dialect/provenance.hpp"
#include "src/object/formats.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace olc::detail {
namespace {

bool IsDefault(const CompilerOptions& options) {
    // The binding stops compiling when an option is added, so that none is overlooked here.
    const auto& [dir, size, disable, mode, node_dir, bundles, remote, key, read_only, path, hiprtc, nvrtc, record, jobs,
                 time_limit, disable_pch, level, idle_time, sink] = options;
    return !(dir || size || disable || mode || node_dir || bundles || remote || key || read_only || path || hiprtc ||
             nvrtc || record || jobs || time_limit || disable_pch || level || sink) &&
           idle_time == CompilerOptions().idle_time;
}

}  // namespace

struct ProgramLoader::Service {
    explicit Service(const CompilerOptions& options) : settings(options), compiler(options) {}

    Settings settings;
    Compiler compiler;
};

std::shared_ptr<const ProgramLoader::Service> ProgramLoader::ServiceFor(const CompilerOptions& options) {
    if (!IsDefault(options)) return std::make_shared<const Service>(options);
    // Otherwise an app with a handle on each thread would start a set of workers for each.
    static std::mutex mutex;
    static auto& shared = *new std::weak_ptr<const Service>;
    const std::scoped_lock lock(mutex);
    auto service = shared.lock();
    if (!service) shared = service = std::make_shared<const Service>(options);
    return service;
}

ProgramLoader::ProgramLoader(Device& device, ModuleTable& modules, const CompilerOptions& options)
    : device_(device), modules_(modules), service_(ServiceFor(options)), compiler_(service_->compiler.Share()) {}

CompileRequest ProgramLoader::ForDevice(const ProgramRequest& request) const {
    return {.source = request.name,
            .target = device_.Info().target.DbId(),
            .params = request.params,
            .kernels = request.kernels,
            .accept_compatible_target = true};
}

/// For a chip that the compiler does not know, it gives PTX.
CodeObject ProgramLoader::Assembled(const CodeObject& code) const {
    if (code.Image().starts_with(ELFMAG)) return code;
    auto contents = ReadImage(device_.Assemble(code.Image()));
    for (KernelInfo& kernel : contents.kernels) {
        const KernelInfo& compiled = code.Kernel(kernel.symbol);
        kernel.instances = compiled.instances;
        kernel.arguments = compiled.arguments;
    }
    contents.log = code.Log();
    contents.origin = code.GetOrigin();
    contents.key = code.Key();
    contents.provenance = code.GetProvenance();
    return CodeObject(std::move(contents));
}

std::shared_ptr<Module> ProgramLoader::Load(const CodeObject& code, const std::string& name,
                                            const std::string& owner) const {
    auto [module, is_new] = modules_.Load(Assembled(code), owner);
    if (is_new && !code.Log().empty()) {
        service_->settings.log.Write(LogLevel::Warning, "{} compiled with warnings:\n{}", name, Trim(code.Log()));
    }
    return std::move(module);
}

std::shared_ptr<Module> ProgramLoader::Load(const CodeObject& code) const {
    // What the app asked the compiler for is not known here, so only copies of one result share their variables.
    return Load(code, "a program", code.GetProvenance() ? fmt::to_string(fmt::ptr(code.GetProvenance())) : "");
}

LoadedProgram ProgramLoader::Load(const CodeObject& code, const ProgramRequest& request) const {
    const auto& provenance = code.GetProvenance();
    return {Load(code, request.name, Join(request.kernels, ";").append(BytesOf(provenance->identity))), provenance};
}

std::shared_ptr<Module> ProgramLoader::LoadFile(const std::string& name) const {
    auto image = ReadFile(FindProgramFile(name, service_->settings.kernel_path), kMaxImageSize);
    try {
        image = name.ends_with(".ptx") ? device_.Assemble(image) : Unbundle(std::move(image), device_.Info().target);
        return Load(CodeObject::FromImage(std::move(image)), name, "");
    } catch (const DeviceError& error) {
        throw DeviceError(name + ": " + error.what(), error.Call(), error.Code());
    } catch (const CompileError& error) {
        throw CompileError(name + " did not assemble", error.Log());
    } catch (const Error& error) {
        throw Error(name + ": " + error.what());
    }
}

LoadedProgram ProgramLoader::Load(const ProgramRequest& request) const {
    if (NamesCodeObject(request.name)) return {LoadFile(request.name)};
    return Load(GetCompiler().Compile(ForDevice(request)), request);
}

std::vector<std::future<LoadedProgram>> ProgramLoader::Start(const std::vector<ProgramRequest>& requests) const {
    std::vector<CompileRequest> sources;
    for (const auto& request : requests) {
        if (!NamesCodeObject(request.name)) sources.push_back(ForDevice(request));
    }
    auto compiles = GetCompiler().CompileBatchAsync(sources);
    auto compile = compiles.begin();
    std::vector<std::future<LoadedProgram>> loads;
    loads.reserve(requests.size());
    for (const auto& request : requests) {
        auto pending = NamesCodeObject(request.name) ? std::future<CodeObject>() : std::move(*compile++);
        loads.push_back(std::async(std::launch::deferred, [this, request, code = std::move(pending)]() mutable {
            return code.valid() ? Load(code.get(), request) : Load(request);
        }));
    }
    return loads;
}

}  // namespace olc::detail
