#include <olc/cache_admin.hpp>
#include <olc/device.hpp>

#include "tools/common/output.hpp"

namespace olc::tool {
namespace {

struct Arguments {
    CompilerOptions options;
    bool json = false;
    std::string key, file, max_size;
    std::vector<std::string> targets;
    std::optional<unsigned> days;
};

double Seconds(std::chrono::microseconds time) { return std::chrono::duration<double>(time).count(); }

std::string Size(std::uint64_t bytes) {
    auto size = static_cast<double>(bytes);
    for (const char* unit : {"B", "KiB", "MiB", "GiB"}) {
        if (size < 1000) return fmt::format("{:.3g} {}", size, unit);
        size /= 1024;
    }
    return fmt::format("{:.1f} TiB", size);
}

Json ProgramJson(const CachedProgram& program) {
    return {{"key", program.key},
            {"target", program.target},
            {"source", program.source},
            {"size", program.size},
            {"compile_seconds", Seconds(program.compile_time)}};
}

/// Each verb returns its exit code.
class Verbs {
public:
    explicit Verbs(const Arguments& arguments)
        : arguments_(arguments),
          cache_(AsPartOfTheCall([&] { return std::make_unique<CacheAdmin>(arguments.options); })) {}

    int Stats() {
        const auto s = cache_->Statistics();
        const auto network = s.network_size > 0 ? fmt::format(" on this host, {} shared", Size(s.network_size)) : "";
        return Answer({{"directory", s.directory},
                       {"programs", s.programs},
                       {"size", s.size},
                       {"network_size", s.network_size},
                       {"max_size", s.max_size},
                       {"hits",
                        {{"local", s.local_hits},
                         {"bundle", s.bundle_hits},
                         {"network", s.network_hits},
                         {"remote", s.remote_hits}}},
                       {"misses", s.misses},
                       {"seconds_saved", Seconds(s.time_saved)}},
                      {{"directory", s.directory},
                       {"programs", std::to_string(s.programs)},
                       {"size", fmt::format("{} of {}{}", Size(s.size), Size(s.max_size), network)},
                       {"hits", fmt::format("{} local, {} bundle, {} network, {} remote", s.local_hits, s.bundle_hits,
                                            s.network_hits, s.remote_hits)},
                       {"misses", std::to_string(s.misses)},
                       {"time saved", fmt::format("{:.1f} s", Seconds(s.time_saved))}});
    }

    // Rows are printed as they come, so that memory does not grow with the cache.
    int List() {
        constexpr auto kRow = "{:16}  {:22}  {:>9}  {:>9}  {}\n";
        arguments_.json ? fmt::print("{{\"programs\": [")
                        : fmt::print(kRow, "key", "target", "size", "compile", "source");
        const char* separator = "";
        cache_->List([&](const CachedProgram& p) {
            if (!arguments_.json)
                return fmt::print(kRow, p.key, p.target, Size(p.size),
                                  fmt::format("{} ms", p.compile_time.count() / 1000), p.source);
            fmt::print("{}\n  {}", std::exchange(separator, ","),
                       ProgramJson(p).dump(-1, ' ', false, Json::error_handler_t::replace));
        });
        if (arguments_.json) fmt::print("\n]}}\n");
        return kDone;
    }

    int Show() {
        const auto [program, inputs, code] = cache_->Show(arguments_.key);
        Json json = ProgramJson(program);
        std::vector<Row> rows{{"key", program.key}, {"size", Size(program.size)}};
        for (const auto& [what, value] : inputs) {
            json["inputs"][what] = value;
            rows.push_back({what, value});
        }
        json["kernels"] = KernelsJson(code);
        json["log"] = code.Log();
        Answer(json, rows);
        if (arguments_.json) return kDone;
        rows = {KernelHeading()};
        for (const KernelInfo& kernel : code.Kernels()) rows.push_back(KernelRow(kernel));
        fmt::print("\n");
        PrintTable(rows);
        fmt::print("{}", code.Log());
        return kDone;
    }

    int Verify() {
        const auto [sound, damaged] = cache_->Verify();
        Answer({{"sound", sound}, {"damaged", damaged}}, {{fmt::format("{} sound, {} damaged", sound, damaged)}});
        return damaged == 0 ? kDone : kFailed;
    }

    int Prune() {
        std::optional<std::uint64_t> max_size;
        if (!arguments_.max_size.empty()) max_size = AsPartOfTheCall([&] { return ParseSize(arguments_.max_size); });
        std::optional<std::chrono::seconds> max_age;
        if (arguments_.days) max_age = std::chrono::days(*arguments_.days);
        return Count("removed", cache_->Prune(max_size, max_age), "entries");
    }

    int Clear() {
        cache_->Clear();
        return Answer({{"cleared", true}}, {});
    }

    int Export() {
        AsPartOfTheCall(
            [&] { return std::vector<TargetProperties>(arguments_.targets.begin(), arguments_.targets.end()); });
        return Count("exported", cache_->Export(arguments_.file, arguments_.targets), "programs");
    }

    int Import() { return Count("imported", cache_->Import(arguments_.file), "programs"); }

    int Doctor() {
        auto findings = cache_->Diagnose();
        const auto devices = ListDevices();
        for (const auto& device : devices) {
            findings.push_back(
                {"GPU", Finding::State::Good,
                 fmt::format("{}, {}, {} compute units", device.name, device.target.DbId(), device.compute_units)});
        }
        if (devices.empty()) findings.push_back({"GPU", Finding::State::Absent, "none found; compiling needs none"});
        Json json = Json::array();
        std::vector<Row> rows;
        for (const auto& [subject, state, detail] : findings) {
            const char* word = std::array{"ok", "absent", "BAD"}[static_cast<std::size_t>(state)];
            json.push_back({{"subject", subject}, {"state", word}, {"detail", detail}});
            rows.push_back({subject, word, detail});
        }
        Answer({{"findings", json}}, rows);
        return std::ranges::count(findings, Finding::State::Bad, &Finding::state) == 0 ? kDone : kFailed;
    }

private:
    int Answer(const Json& json, const std::vector<Row>& rows) const {
        arguments_.json ? PrintJson(json) : PrintTable(rows);
        return kDone;
    }

    int Count(const char* verb, std::uint64_t count, const char* things) const {
        return Answer({{verb, count}}, {{fmt::format("{} {} {}", verb, count, things)}});
    }

    const Arguments& arguments_;
    std::unique_ptr<CacheAdmin> cache_;
};

}  // namespace
}  // namespace olc::tool

int main(int count, char** words) {
    using namespace olc::tool;
    Arguments arguments;
    CLI::App app("Inspects and maintains olc's cache.", "olc-cache");
    app.require_subcommand(1)->fallthrough();
    app.add_option("--cache-dir", arguments.options.cache_dir, "The cache to use, in place of OLC_CACHE_DIR");
    app.add_flag("--json", arguments.json, "Print one JSON object");

    int (Verbs::*chosen)() = nullptr;
    const auto verb = [&](const char* name, int (Verbs::*run)(), const char* description) {
        return app.add_subcommand(name, description)->callback([&chosen, run] { chosen = run; });
    };
    verb("stats", &Verbs::Stats, "Size, hits by tier, misses and the compile time saved");
    verb("list", &Verbs::List, "The cached programs");
    verb("show", &Verbs::Show, "One program's source, options, headers, compiler and kernels")
        ->add_option("KEY", arguments.key, "A key from the list, or its first digits")
        ->required();
    verb("verify", &Verbs::Verify, "Check each entry, and remove the damaged ones");
    auto* prune = verb("prune", &Verbs::Prune, "Evict the least recently used entries");
    prune->add_option("--max-size", arguments.max_size, "The size to get down to, such as 500M (default: the cap)");
    prune->add_option("--days", arguments.days, "Also evict all that was not used for this many days")
        ->check(CLI::Range(0, 36500));
    verb("clear", &Verbs::Clear, "Remove all of olc's files from the cache directory");
    auto* to_bundle = verb("export", &Verbs::Export, "Write a sealed bundle");
    to_bundle->add_option("FILE", arguments.file)->required();
    to_bundle->add_option("--arch", arguments.targets, "Only programs for this target")->allow_extra_args(false);
    verb("import", &Verbs::Import, "Merge a bundle into the cache")->add_option("FILE", arguments.file)->required();
    verb("doctor", &Verbs::Doctor, "Check the compilers, the GPUs, the cache and the server");
    return Main(app, count, words, [&] { return (Verbs(arguments).*chosen)(); });
}
