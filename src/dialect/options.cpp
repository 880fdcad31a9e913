#include "src/dialect/options.hpp"

#include <fmt/core.h>

#include <olc/error.hpp>

#include "support/text.hpp"

namespace olc {
namespace {

enum class Role { Define, Undefine, Directory, ForcedInclude, MacroFile, Standard, Target, Forward, Other };
using Kind = IncludeDirectory::Kind;

struct Spelling {
    std::string_view name;
    Role role;
    bool joins;  ///< takes its value with no = between: -DX
    Kind directory = Kind::Plain;
};

// Both compilers' spellings are taken on both. Longer names come before those that begin them.
constexpr Spelling kSpellings[] = {
    {"-D", Role::Define, true},
    {"-U", Role::Undefine, true},
    {"-I", Role::Directory, true},
    {"--define-macro", Role::Define, false},
    {"--undefine-macro", Role::Undefine, false},
    {"--include-path", Role::Directory, false},
    {"-iquote", Role::Directory, true, Kind::Quoted},
    {"-isystem", Role::Directory, true, Kind::System},
    {"-idirafter", Role::Directory, true, Kind::After},
    {"--include-directory", Role::Directory, false},
    {"-imacros", Role::MacroFile, true},
    {"--imacros", Role::MacroFile, false},
    {"-include", Role::ForcedInclude, false},
    {"--include", Role::ForcedInclude, false},
    {"--pre-include", Role::ForcedInclude, false},
    {"-std", Role::Standard, false},
    {"--std", Role::Standard, false},
    {"-mcpu", Role::Target, false},
    {"--offload-arch", Role::Target, false},
    {"--amdgpu-target", Role::Target, false},
    {"--cuda-gpu-arch", Role::Target, false},
    {"--gpu-architecture", Role::Target, false},
    {"-arch", Role::Target, false},
    {"-mllvm", Role::Forward, false},
    {"-Xclang", Role::Forward, false},
    {"-Xpreprocessor", Role::Forward, false},
    {"-Xarch_device", Role::Forward, false},
    {"-Xarch_host", Role::Forward, false},
    {"-Xlinker", Role::Forward, false},
    {"-Xoffload-linker", Role::Forward, false},
    {"-Xptxas", Role::Forward, false},
    {"--ptxas-options", Role::Forward, false},
};

struct Parsed {
    const Spelling* spelling;
    std::string value;

    Role GetRole() const { return spelling ? spelling->role : Role::Other; }
};

std::vector<Parsed> Parse(std::string_view params) {
    if (params.size() > kMaxParamsSize) throw Error("the options are longer than the limit of 1 MiB");
    if (params.find('\0') != params.npos) throw Error("the options hold a NUL character");
    auto words = SplitWords(params);
    std::vector<Parsed> parsed;
    parsed.reserve(words.size());
    for (auto word = words.begin(); word != words.end(); ++word) {
        const auto* spelling = std::ranges::find_if(kSpellings, [&](const Spelling& known) {
            return word->starts_with(known.name) &&
                   (known.joins || word->size() == known.name.size() || (*word)[known.name.size()] == '=');
        });
        if (spelling == std::end(kSpellings)) {
            if (!word->empty()) parsed.push_back({nullptr, std::move(*word)});
        } else if (word->size() > spelling->name.size()) {
            parsed.push_back({spelling, std::move(word->erase(0, spelling->name.size() + (spelling->joins ? 0 : 1)))});
        } else if (++word != words.end()) {
            parsed.push_back({spelling, std::move(*word)});
        } else {
            throw Error(fmt::format("option {} needs a value", spelling->name));
        }
    }
    return parsed;
}

Macro ParseMacro(std::string text, bool defines) {
    text.erase(0, text.find_first_not_of(" \t"));
    std::string name(text.begin(), std::ranges::find_if_not(text, IsWordCharacter));
    const bool ends_well =
        name.size() == text.size() || (defines && (text[name.size()] == '=' || text[name.size()] == '('));
    if (name.empty() || IsDigit(name[0]) || !ends_well) throw Error(fmt::format("'{}' does not name a macro", text));
    // Either would carry the definition over into the line after it.
    if (text.find_first_of("\r\n") != text.npos || Trim(text).ends_with('\\')) {
        throw Error(fmt::format("the value of macro {} holds a line break or ends in a backslash", name));
    }
    if (text.find('=') == text.npos) text += "=1";
    return {std::move(name), defines ? std::move(text) : std::string()};
}

bool IsWarning(std::string_view word) {
    return word == "-w" || (word.starts_with("-W") && !StartsWithAny(word, {"-Wl,", "-Wp,", "-Wa,"}));
}

}  // namespace

std::optional<bool> AsksForLineInfo(std::string_view word) {
    if (IsOneOf(word, {"-g0", "-ggdb0"})) return false;
    const bool asks =
        IsOneOf(word, {"-g", "-g1", "-g2", "-g3", "-G", "-lineinfo", "--generate-line-info", "--device-debug"}) ||
        StartsWithAny(word, {"-gline-", "-ggdb", "-gdwarf", "-gmlt", "-glldb"});
    return asks ? std::optional(true) : std::nullopt;
}

std::string Macro::AsDirective() const {
    if (definition.empty()) return "#undef " + name + "\n";
    return "#define " + std::string(definition).replace(definition.find('='), 1, " ") + "\n";
}

Options::Options(std::string_view params) {
    bool may_take_value = false;
    for (auto& item : Parse(params)) {
        auto& value = item.value;
        const bool follows_unknown = std::exchange(may_take_value, false);
        switch (item.GetRole()) {
            case Role::Define: macros.push_back(ParseMacro(std::move(value), true)); break;
            case Role::Undefine: macros.push_back(ParseMacro(std::move(value), false)); break;
            case Role::Directory: directories.push_back({item.spelling->directory, std::move(value)}); break;
            case Role::MacroFile: macro_files.push_back(std::move(value)); break;
            case Role::ForcedInclude: forced_includes.push_back(std::move(value)); break;
            case Role::Standard: standard = std::move(value); break;
            case Role::Target: targets.emplace_back(ReplaceAll(value, "compute_", "sm_")); break;
            case Role::Forward: others.push_back({std::string(item.spelling->name), std::move(value)}); break;
            case Role::Other:
                if (IsWarning(value)) {
                    warnings.push_back({std::move(value)});
                } else if (value[0] == '-') {
                    others.push_back({IsOneOf(value, {"--use_fast_math", "-use_fast_math"}) ? "-ffast-math" : value});
                    has_line_info = AsksForLineInfo(value).value_or(has_line_info);
                    may_take_value = !value.starts_with("-O") || value.starts_with("-Ofc");
                } else if (follows_unknown) {
                    others.back().push_back(std::move(value));
                } else {
                    throw Error(fmt::format("'{}' is not an option; a value with spaces needs quotes", value));
                }
        }
    }
    const auto is_other_level = [](const Option& option) { return option[0].starts_with("-O") && option[0] != "-O3"; };
    if (std::ranges::none_of(others, is_other_level)) std::erase(others, Option{"-O3"});
    std::erase_if(directories, [](const IncludeDirectory& directory) { return directory.path.empty(); });
    std::ranges::reverse(macros);
    std::ranges::stable_sort(macros, {}, &Macro::name);
    const auto same_name = [](const Macro& one, const Macro& other) { return one.name == other.name; };
    macros.erase(std::unique(macros.begin(), macros.end(), same_name), macros.end());
}

std::vector<std::string> Options::Words() const {
    std::vector<std::string> words{"-std=" + standard};
    for (const auto* group : {&warnings, &others}) {
        for (const Option& option : *group) words.insert(words.end(), option.begin(), option.end());
    }
    for (const Macro& macro : macros) words.push_back(macro.AsOption());
    return words;
}

std::string RebaseParams(std::string_view params, const PathMover& move_path, bool keep_targets) {
    std::vector<std::string> words;
    for (const auto& item : Parse(params)) {
        const auto role = item.GetRole();
        if (role == Role::Target && !keep_targets) continue;
        const bool is_file = role == Role::ForcedInclude || role == Role::MacroFile;
        const auto value = QuoteWord(is_file || role == Role::Directory ? move_path(item.value, is_file) : item.value);
        words.push_back(
            item.spelling ? fmt::format("{}{}{}", item.spelling->name, item.spelling->joins ? "" : " ", value) : value);
    }
    return Join(words, " ");
}

}  // namespace olc
