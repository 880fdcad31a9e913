#include <set>

#include <boost/algorithm/hex.hpp>
#include <toml++/toml.h>

#include <olc/manifest.hpp>

#include "src/config/settings.hpp"
#include "src/dialect/options.hpp"
#include "src/manifest/recorder.hpp"
#include "src/source/registry.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

constexpr std::size_t kMaxPrograms = 1'000'000, kMaxExpandedSize = std::size_t{2} << 30;

class ManifestReader {
public:
    ManifestReader(const std::string& path, const ManifestOptions& options)
        : path_(path), directory_(fs::path(path).parent_path()), options_(options) {}

    std::vector<CompileRequest> Read() {
        const auto document = Parse();
        CheckKeys(document, {"arch", "program"});
        const auto targets = Texts(document.get("arch"), "arch");
        const auto* programs = document.get("program");
        if (!programs || !programs->is_array_of_tables())
            Fail(programs ? *programs : document, "expected a [[program]]");
        for (const auto& program : *programs->as_array()) ReadProgram(*program.as_table(), targets);
        return std::move(requests_);
    }

private:
    toml::table Parse() const {
        const auto text = ReadFile(path_, kMaxManifestSize);
        if (text.find('\0') != text.npos) throw Error(path_ + " is not UTF-8 text");
        try {
            return toml::parse(text);
        } catch (const toml::parse_error& error) {
            throw Error(fmt::format("{}:{}: {}", path_, error.source().begin.line, error.description()));
        }
    }

    [[noreturn]] void Fail(const toml::node& node, std::string_view message) const {
        throw Error(fmt::format("{}:{}: {}", path_, node.source().begin.line, message));
    }

    void CheckKeys(const toml::table& table, std::initializer_list<std::string_view> known) const {
        for (const auto& [key, value] : table) {
            if (IsOneOf(key.str(), known)) continue;
            Fail(value, fmt::format("unknown key '{}'; the keys here are {}", key.str(),
                                    Join({known.begin(), known.end()}, ", ")));
        }
    }

    std::string Text(const toml::node* node, std::string_view key) const {
        // A recording spells out bytes that are not UTF-8.
        if (const auto* table = node ? node->as_table() : nullptr;
            table && table->size() == 1 && table->contains("hex")) {
            try {
                return boost::algorithm::unhex(Text(table->get("hex"), "hex"));
            } catch (const boost::algorithm::hex_decode_error&) {
                Fail(*node, "'hex' takes pairs of hexadecimal digits");
            }
        }
        if (node && !node->is_string()) Fail(*node, fmt::format("'{}' takes text in quotes", key));
        return node ? node->as_string()->get() : "";
    }

    /// A single value counts as a list of one.
    static std::vector<const toml::node*> Items(const toml::node* node) {
        if (!node) return {};
        if (!node->is_array()) return {node};
        std::vector<const toml::node*> items;
        for (const auto& item : *node->as_array()) items.push_back(&item);
        return items;
    }

    Strings Texts(const toml::node* node, std::string_view key) const {
        Strings texts;
        for (const auto* item : Items(node)) texts.push_back(Text(item, key));
        return texts;
    }

    const toml::table& Table(const toml::table& program, std::string_view key) const {
        const auto* node = program.get(key);
        if (node && !node->is_table()) Fail(*node, fmt::format("'{}' takes a table, as in {{ NAME = ... }}", key));
        return node ? *node->as_table() : empty_table_;
    }

    std::string MatrixValue(const toml::node& value) const {
        if (value.is_string()) return value.as_string()->get();
        if (value.is_integer()) return std::to_string(value.as_integer()->get());
        if (value.is_boolean()) return value.as_boolean()->get() ? "true" : "false";
        // The key holds the spelling, which TOML does not keep.
        Fail(value, "a matrix takes whole numbers, booleans and text; write other numbers in quotes, as in \"0.5f\"");
    }

    /// For each name of the matrix, its options.
    std::vector<Strings> Axes(const toml::table& matrix) const {
        std::vector<Strings> axes;
        for (const auto& [name, values] : matrix) {
            auto& axis = axes.emplace_back();
            for (const auto* value : Items(&values)) {
                axis.push_back(
                    QuoteWord(fmt::format("-D{}={}", name.str(), ExpandComputeUnits(MatrixValue(*value), options_))));
            }
            if (axis.empty()) Fail(values, fmt::format("the matrix has no values for {}", name.str()));
        }
        return axes;
    }

    std::string Rebase(const std::string& path) const {
        return path.starts_with('/') ? path : (directory_ / path).string();
    }

    std::optional<VendorCall> CallOf(const toml::table& program) const {
        if (!program.contains("compiler")) {
            for (const char* key : {"comgr", "directory", "environment"}) {
                if (program.contains(key)) Fail(*program.get(key), fmt::format("'{}' goes with 'compiler'", key));
            }
            return std::nullopt;
        }
        if (!program.contains("text")) Fail(program, "a program with 'compiler' needs its 'text'");
        const auto path = [&](const char* key) {
            return program.contains(key) ? Rebase(Text(program.get(key), key)) : "";
        };
        auto environment = Texts(program.get("environment"), "environment");
        if (!std::ranges::all_of(environment, [](const std::string& variable) { return Contains(variable, "="); }))
            Fail(*program.get("environment"), "'environment' takes NAME=value");
        return VendorCall{path("compiler"), path("comgr"), path("directory"), std::move(environment)};
    }

    CompileRequest Prototype(const toml::table& program) const {
        CompileRequest request{.source = Text(program.get("source"), "source"), .verbatim = CallOf(program)};
        if (request.source.empty() && !request.verbatim) Fail(program, "a program needs a source");
        if (program.contains("text")) {
            request.text = Text(program.get("text"), "text");
        } else if (!request.source.starts_with("olc/") || !FindBuiltinSource(request.source)) {
            request.source = Rebase(request.source);
        }
        for (const auto& [name, text] : Table(program, "headers"))
            request.headers[std::string(name.str())] = Text(&text, "headers");
        request.kernels = Texts(program.get("kernels"), "kernels");
        const auto params = Text(program.get("params"), "params");
        try {
            request.params = ExpandComputeUnits(params, options_);
            if (request.verbatim) return request;
            request.params = RebaseParams(
                request.params,
                [&](const std::string& path, bool is_file) {
                    // A forced include that is not beside the manifest is left to the include path.
                    return is_file && !FileStamp::Of(Rebase(path)) ? path : Rebase(path);
                },
                true);
        } catch (const Error& error) {
            Fail(program, error.what());
        }
        return request;
    }

    void ReadProgram(const toml::table& program, const Strings& manifest_targets) {
        CheckKeys(program, {"source", "params", "kernels", "matrix", "arch", "text", "headers", "compiler", "comgr",
                            "directory", "environment"});
        auto targets = options_.targets.empty() ? Texts(program.get("arch"), "arch") : options_.targets;
        if (targets.empty()) targets = manifest_targets;
        if (targets.empty() && options_.default_targets) targets = options_.default_targets();
        if (targets.empty()) Fail(program, "no target: give the manifest an arch list, or pass --arch");

        auto request = Prototype(program);
        // An app's own call is for one vendor.
        std::erase_if(targets, [&](const std::string& target) {
            return request.verbatim && target.starts_with("gfx") != (VendorOf(*request.verbatim) == Vendor::Amd);
        });
        const auto axes = Axes(Table(program, "matrix"));
        auto count = static_cast<double>(targets.size());
        auto size = request.params.size() + request.text.value_or("").size();
        for (const auto& [name, text] : request.headers) size += text.size();
        for (const auto& axis : axes) {
            count *= static_cast<double>(axis.size());
            size += std::ranges::max(axis, {}, &std::string::size).size();
        }
        expanded_size_ += count * static_cast<double>(size);
        if (count + static_cast<double>(requests_.size()) > kMaxPrograms || expanded_size_ > kMaxExpandedSize) {
            Fail(program,
                 fmt::format("this matrix makes {:.0f} programs; a manifest may hold {} programs, and 2 GiB of "
                             "their options and text",
                             count, kMaxPrograms));
        }

        const auto params = request.params;
        for (std::size_t index = 0; index < static_cast<std::size_t>(count); ++index) {
            request.params = params;
            auto rest = index;
            for (const auto& axis : axes) {
                request.params += (request.params.empty() ? "" : " ") + axis[rest % axis.size()];
                rest /= axis.size();
            }
            request.target = targets[rest];
            // A recording from two kinds of GPU holds each program twice once --arch replaces the targets.
            ByteWriter identity;
            identity(request.source, request.target, request.params, request.kernels, request.text.value_or(""));
            for (const auto& [name, text] : request.headers) identity(name, text);
            if (const auto& call = request.verbatim)
                identity(call->library, call->comgr, call->directory, call->environment);
            if (seen_.insert(Sha256(identity.View())).second) requests_.push_back(request);
        }
    }

    const std::string& path_;
    const fs::path directory_;
    const ManifestOptions& options_;
    const toml::table empty_table_;
    std::vector<CompileRequest> requests_;
    std::set<Digest> seen_;
    double expanded_size_ = 0;
};

}  // namespace

std::string ExpandComputeUnits(const std::string& params, const ManifestOptions& options) {
    if (!Contains(params, "{cu}")) return params;
    auto count = ComputeUnitOverride().value_or(0);
    if (count == 0 && options.default_compute_units) count = options.default_compute_units();
    if (count == 0) throw Error("{cu} needs a number of compute units: set OLC_DEVICE_CU, since no GPU is installed");
    return ReplaceAll(params, "{cu}", std::to_string(count));
}

std::vector<CompileRequest> LoadManifest(const std::string& path, const ManifestOptions& options) {
    return ManifestReader(path, options).Read();
}

}  // namespace olc
