#include "src/dialect/parameter_probe.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "src/object/parameters.hpp"
#include "src/source/text_hints.hpp"
#include "support/text.hpp"

namespace olc::parameter_probe {
namespace {

using Names = std::vector<std::string_view>;

// The answer is a list of numbers: for each kernel a hash of its name, and then a code for each parameter. Smaller
// numbers among them are the mangler's.
constexpr std::uint64_t kFirstCode = 1000, kPointerCode = 1100, kFirstHash = std::uint64_t{1} << 62;
constexpr std::string_view kAnswerStart = "__olc_parameters";

/// As `__olc_hash` below. The compiler does the hashing, because a guessed name may be a macro.
std::uint64_t HashOf(std::string_view name) {
    std::uint64_t hash = 0;
    for (auto c = name.rbegin(); c != name.rend(); ++c) hash = hash * 131 + static_cast<unsigned char>(*c);
    return hash % kFirstHash + kFirstHash;
}

constexpr std::string_view kStart = R"(#ifdef __clang__
#pragma clang system_header
#endif
namespace __olc_absent {}
namespace __olc_probe {
template <class...> struct __olc_all;
)";

constexpr std::string_view kCodes = R"(using namespace __olc_absent;
#define __OLC_TEXT(__olc_name) #__olc_name
#define __OLC_HASH(__olc_name) __olc_hash(__OLC_TEXT(__olc_name)) % (1ULL << 62) + (1ULL << 62)
constexpr unsigned long long __olc_hash(const char* __olc_text) {
    return *__olc_text ? __olc_hash(__olc_text + 1) * 131 + static_cast<unsigned char>(*__olc_text) : 0;
}
template <unsigned long long...> struct __olc_list;
template <class> struct __olc_number { enum { __olc_value = 1000, __olc_pointer = 1100 }; };
template <class __olc_t> struct __olc_code : __olc_number<__olc_t> {};
template <class __olc_t> struct __olc_code<__olc_t*> { enum { __olc_value = __olc_number<__olc_t>::__olc_pointer }; };
template <class __olc_t> struct __olc_code<const __olc_t*> : __olc_code<__olc_t*> {};
template <class __olc_t> struct __olc_code<volatile __olc_t*> : __olc_code<__olc_t*> {};
template <class __olc_t> struct __olc_code<const volatile __olc_t*> : __olc_code<__olc_t*> {};
template <unsigned long long __olc_n> struct __olc_kernel {
    template <class... __olc_t> static __olc_list<__olc_n, __olc_code<__olc_t>::__olc_value...>* __olc_of(void (*)(__olc_t...));
};
)";

// A name that is not there finds the function that returns int. That, a template and overloads all fail the deduction.
constexpr std::string_view kQuestion = R"(}} namespace __olc_absent {{ int({1})(); }} namespace __olc_probe {{
template <unsigned long long __olc_n> auto __olc_try{0}(int) -> decltype(__olc_kernel<__olc_n>::__olc_of({1}));
template <unsigned long long> void __olc_try{0}(...);
)";

// NVRTC names an instance that is only declared. clang must emit one, so it is empty and local.
constexpr std::string_view kSymbol = R"(#ifndef __clang__
template <class> __global__ void __olc_parameters();
#elif defined __OLC_HASH
template <class> __attribute__((used, device)) static const char __olc_parameters[0] = {};
template const char __olc_parameters<__olc_kernels>[0];
#endif
)";

constexpr std::string_view kError = R"(template <class...> struct __olc_parameters;
template <class... __olc_t> struct __olc_stop;
template <class... __olc_t> struct __olc_stop<__olc_all<__olc_t...>> { __olc_parameters<__olc_t...> __olc_member; };
__olc_stop<__olc_kernels> __olc_object;
)";

/// Each function to ask about, and the name of the kernel that it may be.
using Candidates = std::map<std::string, std::string_view>;

std::string AliasAt(std::string_view text, std::size_t place) {
    return fmt::format("__olc_at_{}_of_{}", place, text.size());
}

std::string FileFor(const Candidates& kernels, const std::vector<std::string>& instances, std::string_view scopes,
                    std::string_view ending) {
    std::string text(kStart);
    std::vector<std::string> answers;
    // Ahead of the names that stand in for absent kernels.
    for (const auto& instance : instances) {
        text += fmt::format("typedef decltype(&{}) __olc_pointer{};\n", instance, answers.size());
        answers.push_back(fmt::format("decltype(__olc_kernel<{}ULL>::__olc_of(__olc_pointer{}()))", HashOf(instance),
                                      answers.size()));
    }
    if (!kernels.empty() || !instances.empty()) {
        text.append(scopes).append(kCodes);
        for (const auto& [name, number] : NumberTypes()) {
            const auto code = static_cast<std::uint64_t>(number);
            text += fmt::format(
                "template <> struct __olc_number<{}> {{ enum {{ __olc_value = {}, __olc_pointer = {} }}; }};\n", name,
                kFirstCode + code, kPointerCode + code);
        }
    }
    for (const auto& [function, name] : kernels) {
        text += fmt::format(kQuestion, answers.size(), function);
        const auto hash = function == name ? fmt::format("__OLC_HASH({})", name) : fmt::format("{}ULL", HashOf(name));
        answers.push_back(fmt::format("decltype(__olc_try{}<{}>(0))", answers.size(), hash));
    }
    return fmt::format("{}typedef __olc_all<{}> __olc_kernels;\n{}}}\n", text, fmt::join(answers, ",\n"), ending);
}

bool HasCLinkage(std::string_view text) { return Contains(text, "\"C\""); }

using Codes = std::vector<std::uint64_t>;

/// By the hash of a kernel's name, the codes of each candidate's parameters.
std::multimap<std::uint64_t, Codes> ReadCodes(std::string_view answer) {
    std::multimap<std::uint64_t, Codes> kernels;
    for (auto at = answer.find(kAnswerStart); kernels.empty() && at != answer.npos;
         at = answer.find(kAnswerStart, at + 1)) {
        Codes* codes = nullptr;
        for (auto line = answer.substr(at, answer.find('\n', at) - at); !line.empty();) {
            const std::size_t digits = std::ranges::find_if_not(line, IsDigit) - line.begin();
            const auto number = ParseNumber<std::uint64_t>(line.substr(0, digits)).value_or(0);
            if (number >= kFirstHash) {
                codes = &kernels.emplace(number, Codes())->second;
            } else if (codes && number >= kFirstCode) {
                codes->push_back(number);
            }
            line.remove_prefix(std::max<std::size_t>(digits, 1));
        }
    }
    return kernels;
}

/// What all candidates with that many parameters agree on. Empty if there is none.
Codes Agreed(const std::multimap<std::uint64_t, Codes>& known, std::string_view name, std::size_t count) {
    Codes agreed;
    for (auto [at, end] = known.equal_range(HashOf(name)); at != end; ++at) {
        if (at->second.size() != count) continue;
        if (agreed.empty()) agreed = at->second;
        std::ranges::transform(agreed, at->second, agreed.begin(),
                               [](auto one, auto other) { return one == other ? one : kFirstCode; });
    }
    return agreed;
}

}  // namespace

std::string Guessing(const Names& texts, const std::vector<std::string>& instances) {
    Candidates kernels;
    if (std::ranges::any_of(texts, HasCLinkage)) {
        for (const auto text : texts) {
            for (const auto name : KernelNames(text)) kernels.emplace(name, name);
        }
    }
    return FileFor(kernels, instances, "", kSymbol);
}

// This compile fails anyway, so a namespace that is not there does no harm.
std::string Asking(const Names& kernels, const Names& texts) {
    std::string scopes;
    std::set<std::string_view> seen;
    for (const auto text : texts) {
        for (const auto name : HasCLinkage(text) ? NamespaceNames(text) : Names()) {
            if (seen.insert(name).second) scopes += fmt::format("using namespace {};\n", name);
        }
    }
    Candidates candidates;
    for (const auto name : kernels) {
        const auto count_before = candidates.size();
        for (const auto text : texts) {
            for (const auto place : DefinitionsOf(name, text)) candidates.emplace(AliasAt(text, place), name);
        }
        if (candidates.size() == count_before) candidates.emplace(name, name);
    }
    return FileFor(candidates, {}, scopes, kError);
}

std::string WithAliases(const Names& kernels, std::string_view text) {
    std::map<std::size_t, std::size_t, std::greater<>> sizes;
    for (const auto name : kernels) {
        for (const auto place : DefinitionsOf(name, text)) sizes[place] = name.size();
    }
    std::string renamed(text);
    for (const auto& [place, size] : sizes) renamed.replace(place, size, AliasAt(text, place));
    return renamed;
}

bool IsIn(std::string_view log) { return Contains(log, kPath) || Contains(log, "__olc_probe"); }

Names Apply(std::string_view answer, std::vector<KernelInfo>& kernels) {
    const auto known = ReadCodes(answer);
    // The probe cannot tell which of two kernels with one name it has found.
    std::multiset<std::string_view> names;
    for (const KernelInfo& kernel : kernels) names.insert(kernel.name);
    Names unknown;
    for (KernelInfo& kernel : kernels) {
        const bool is_mangled = kernel.symbol.starts_with("_Z");
        if (kernel.arguments.empty() || (is_mangled ? kernel.instances.empty() : names.count(kernel.name) > 1))
            continue;
        const auto codes = Agreed(known, is_mangled ? kernel.instances[0] : kernel.symbol, kernel.arguments.size());
        if (codes.empty()) {
            if (!is_mangled) unknown.emplace_back(kernel.symbol);
            continue;
        }
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            const auto code = codes[index];
            if (code == kFirstCode) continue;
            ArgumentInfo& argument = kernel.arguments[index];
            argument.kind = code >= kPointerCode ? ArgumentInfo::Kind::Pointer : ArgumentInfo::Kind::Value;
            argument.number =
                static_cast<ArgumentInfo::Number>(code - (code >= kPointerCode ? kPointerCode : kFirstCode));
        }
    }
    return unknown;
}

}  // namespace olc::parameter_probe
