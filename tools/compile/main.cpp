#include <csignal>
#include <deque>
#include <fstream>
#include <set>

#include "tools/common/output.hpp"
#include "tools/compile/plan.hpp"
#include "tools/compile/progress.hpp"

namespace olc::tool {
namespace {

struct Arguments {
    Selection selection;
    CompilerOptions options;
    std::string output, depfile, depfile_target, depfile_style = "make";
    bool json = false, resources = false;
};

// A signal handler has no other way to speak.
volatile std::sig_atomic_t interrupted_by = 0;

void Save(const std::string& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    if (!(file << bytes << std::flush)) throw Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

/// Make needs a backslash before a colon or an equals sign. Ninja and CMake would take it for part of the name.
std::string Escaped(std::string_view path, const std::string& style) {
    std::string escaped;
    for (const char c : path) {
        escaped += (std::strchr(style == "make" ? " #:=" : " #", c) ? "\\" : c == '$' ? "$" : "") + std::string(1, c);
    }
    return escaped;
}

/// Compiles a plan and keeps its score.
class Run {
public:
    explicit Run(const Arguments& arguments)
        : arguments_(arguments),
          compiler_(AsPartOfTheCall([&] { return Compiler(arguments.options); })),
          requests_(AsPartOfTheCall([&] { return Plan(arguments.selection); })) {
        if (!arguments.output.empty() && requests_.size() != 1) {
            throw WrongCall(fmt::format("-o takes one program for one target, not {}", requests_.size()));
        }
    }

    int Finish() {
        CompileAll();
        const auto total = compiler_.Statistics();
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
        const auto left =
            requests_.size() - std::min<std::size_t>(total.compiled + total.cached + failed_, requests_.size());
        if (arguments_.json) {
            Json json{{"compiled", total.compiled},
                      {"cached", total.cached},
                      {"failed", failed_},
                      {"unfinished", left},
                      {"compiled_with_pch", total.compiled_with_pch},
                      {"pchs_built", total.pchs_built},
                      {"workers_started", total.workers_started},
                      {"seconds", seconds},
                      {"errors", errors_}};
            if (arguments_.resources) json["programs"] = std::move(programs_);
            PrintJson(json);
        } else {
            if (arguments_.resources) PrintTable(table_);
            fmt::print("{} compiled{}, {} cached, {} failed{} in {:.3f} s\n", total.compiled,
                       total.compiled_with_pch > 0
                           ? fmt::format(" ({} with a precompiled header)", total.compiled_with_pch)
                           : "",
                       total.cached, failed_, left > 0 ? fmt::format(", {} left unfinished", left) : "", seconds);
        }
        if (failed_ > 0 || left > 0) return kFailed;
        if (!arguments_.depfile.empty()) WriteDepfile();
        return kDone;
    }

private:
    // Requests go in by the batch, so that memory does not grow with the manifest.
    void CompileAll() {
        constexpr std::size_t kBatch = 1024;
        Progress progress(requests_.size());
        std::deque<std::future<CodeObject>> pending;
        for (std::size_t done = 0; done < requests_.size() && !interrupted_by;) {
            if (const auto next = done + pending.size(); pending.size() < kBatch / 2 && next < requests_.size()) {
                const auto* first = &requests_[next];
                std::ranges::move(
                    compiler_.CompileBatchAsync({first, first + std::min(kBatch, requests_.size() - next)}),
                    std::back_inserter(pending));
            }
            if (pending.front().wait_for(std::chrono::milliseconds(50)) == std::future_status::ready) {
                Collect(requests_[done++], pending.front(), progress);
                pending.pop_front();
            }
            const auto so_far = compiler_.Statistics();
            progress.Show(so_far.compiled + so_far.cached + so_far.failed);
        }
        if (interrupted_by) compiler_.Cancel();
    }

    void Collect(const CompileRequest& request, std::future<CodeObject>& future, Progress& progress) {
        std::optional<CodeObject> code;
        try {
            code = future.get();
        } catch (const Error& error) {
            ++failed_;
            // One missing file or unknown target fails a whole matrix alike.
            if (!said_.insert(error.what()).second) return;
            const bool shows_params = dynamic_cast<const CompileError*>(&error) && !request.params.empty();
            progress.Say(
                fmt::format("olc-compile: {}{}", error.what(), shows_params ? "\noptions: " + request.params : ""));
            errors_.push_back({{"source", request.source},
                               {"target", request.target},
                               {"params", request.params},
                               {"message", error.what()}});
            return;
        }
        auto remarks = code->Log();
        if (code->Kernels().empty() && !request.verbatim) {
            remarks += fmt::format("olc-compile: warning: {} has no kernels; a template's instances must be listed",
                                   request.source);
        }
        if (!remarks.empty() && said_.insert(remarks).second) progress.Say(remarks);
        if (!arguments_.output.empty()) Save(arguments_.output, code->Image());
        if (arguments_.resources) NoteResources(request, *code);
    }

    void NoteResources(const CompileRequest& request, const CodeObject& code) {
        if (arguments_.json) {
            programs_.push_back({{"source", request.source},
                                 {"target", request.target},
                                 {"params", request.params},
                                 {"key", code.Key()},
                                 {"kernels", KernelsJson(code)}});
            return;
        }
        const auto add = [&](Row row, const Row& more) {
            row.insert(row.end(), more.begin(), more.end());
            table_.push_back(std::move(row));
        };
        if (table_.empty()) add(KernelHeading(), {"target", "program"});
        for (const KernelInfo& kernel : code.Kernels())
            add(KernelRow(kernel), {request.target, request.source + ' ' + request.params});
    }

    void WriteDepfile() const {
        std::set<std::string> paths;
        for (const auto& request : requests_) {
            for (auto& path : compiler_.Dependencies(request)) paths.insert(std::move(path));
        }
        // To Make, an equals sign in the first one is an assignment, whatever is before it.
        std::vector<std::string> ordered(paths.begin(), paths.end());
        std::stable_partition(ordered.begin(), ordered.end(),
                              [](const std::string& path) { return path.find('=') == path.npos; });
        auto rule = Escaped(arguments_.depfile_target, arguments_.depfile_style) + ':';
        for (const auto& path : ordered) rule += " \\\n  " + Escaped(path, arguments_.depfile_style);
        // With an empty rule for each, Make carries on after a header is removed.
        for (const auto& path : ordered) {
            if (arguments_.depfile_style == "make" && path.find('=') == path.npos)
                rule += '\n' + Escaped(path, "make") + ':';
        }
        Save(arguments_.depfile, rule + '\n');
    }

    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    const Arguments& arguments_;
    const Compiler compiler_;
    const std::vector<CompileRequest> requests_;
    std::size_t failed_ = 0;
    std::set<std::string> said_;
    Json errors_ = Json::array(), programs_ = Json::array();
    std::vector<Row> table_;
};

}  // namespace
}  // namespace olc::tool

int main(int count, char** words) {
    using namespace olc::tool;
    Arguments arguments;
    auto& selection = arguments.selection;
    CLI::App app("Compiles GPU kernels into olc's cache. It needs no GPU.", "olc-compile");
    const auto repeatable = [&](const char* name, std::vector<std::string>& values, const char* description) {
        app.add_option(name, values, description)->allow_extra_args(false);
    };
    app.add_option("SOURCE", selection.sources, "HIP or CUDA C++ files");
    repeatable("--manifest", selection.manifests, "A TOML list of programs");
    app.add_flag("--builtin", selection.builtin, "The common instances of olc's own kernels");
    repeatable("--arch", selection.targets, "gfx90a, gfx90a:xnack-, sm_90 (default: the manifest's, else the GPUs')");
    repeatable("--params", selection.params, "Compiler options, in one string");
    repeatable("-D", selection.defines, "Define a macro");
    repeatable("-I", selection.include_directories, "Add an include directory");
    repeatable("--kernel", selection.kernels, "A kernel that each source must have; needed for template instances");
    app.add_option("-j,--jobs", arguments.options.jobs, "Compiles at once (default: by CPUs and memory)")
        ->check(CLI::Range(1, 65536));
    app.add_option("--shard", selection.shard, "Compile share I/N only, I from 0; auto asks Slurm or MPI");
    app.add_option("-o,--output", arguments.output, "Also write the code object of a single program");
    app.add_option("--cache-dir", arguments.options.cache_dir, "The cache to use, in place of OLC_CACHE_DIR");
    app.add_flag("--resources", arguments.resources, "Show each kernel's registers, shared memory and spills");
    app.add_flag("--json", arguments.json, "Print one JSON object");
    auto* depfile = app.add_option("--depfile", arguments.depfile, "Write the files that were read as a Make rule");
    depfile->needs(app.add_option("--depfile-target", arguments.depfile_target, "That rule's target")->needs(depfile));
    app.add_option("--depfile-style", arguments.depfile_style, "Who reads it: make (default), or ninja, also for CMake")
        ->check(CLI::IsMember({"make", "ninja"}));

    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int received) { interrupted_by = received; });
    }
    const int status = Main(app, count, words, [&] { return Run(arguments).Finish(); });
    // Dying of the signal, now that the cache is closed, tells a calling shell to stop too.
    if (const int signal = interrupted_by) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
    return status;
}
