#include "src/ops/operator.hpp"

#include <map>

#include <fmt/format.h>

#include <olc/source.hpp>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace olc::ops {
namespace {

using Definition = Operator::Definition;
using Definitions = std::map<std::string, Definition, std::less<>>;

constexpr const char* kProgram = "olc/ops/entrywise.hip";

Definition OfExpression(const std::string& text) { return {kProgram, text, "olc/ops/" + text}; }

Definitions MakeBuiltins() {
    Definitions builtins;
    const auto add = [&](const std::string& name, const std::string& text, std::size_t inputs,
                         std::size_t scalars = 0) {
        (builtins[name] = OfExpression(text)).signature = {name, inputs, scalars};
    };
    for (const std::string name :
         {"abs",   "round", "ceil",  "floor", "sqrt", "rsqrt",  "exp",      "expm1", "log",
          "log1p", "cos",   "sin",   "tan",   "acos", "asin",   "atan",     "cosh",  "sinh",
          "tanh",  "acosh", "asinh", "atanh", "erf",  "erfinv", "isfinite", "isinf", "isnan"}) {
        add(name, name + "(x)", 1);
    }
    for (const std::string name : {"min", "max", "mod", "pow"}) add(name, name + "(x, y)", 2);
    add("negate", "-x", 1);
    add("reciprocal", "1 / x", 1);
    add("square", "x * x", 1);
    add("relu", "max(x, 0)", 1);
    add("sigmoid", "1 / (1 + exp(-x))", 1);
    add("scale", "a * x", 1, 1);
    add("add", "x + y", 2);
    add("subtract", "x - y", 2);
    add("multiply", "x * y", 2);
    add("divide", "x / y", 2);
    add("axpy", "a * x + y", 2, 1);
    return builtins;
}

const Definition& FindBuiltin(std::string_view name) {
    // Never destroyed: operators point into it, and one may be used from the destructor of a static.
    static const auto& builtins = *new Definitions(MakeBuiltins());
    const auto found = builtins.find(name);
    if (found != builtins.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& builtin : builtins) names.push_back(builtin.first);
    throw Error(
        fmt::format("no operator is called '{}'; use Operator::Expression, or one of {}", name, Join(names, ", ")));
}

std::string OnOneLine(std::string_view text, std::string_view what) {
    if (Contains(text, "//") || Contains(text, "/*")) throw Error(fmt::format("{} may not hold a comment", what));
    auto line = Trim(text);
    if (line.empty()) throw Error(fmt::format("{} may not be empty", what));
    std::ranges::replace_if(line, IsSpace, ' ');
    return line;
}

}  // namespace

// A pointer that owns nothing, so that threads naming one operator do not share a reference count.
Operator::Operator(std::string_view name) : definition_(std::shared_ptr<void>(), &FindBuiltin(name)) {}

// The text travels as a macro, so that a manifest can record it and warm it.
Operator Operator::Expression(std::string_view text) {
    return Operator(std::make_shared<const Definition>(OfExpression(OnOneLine(text, "an operator's expression"))));
}

Operator Operator::Functor(std::string_view source, std::string_view type) {
    // The empty line keeps a backslash at the source's end away from what follows.
    auto text = fmt::format(
        "#include <olc/device/math.hpp>\n#line 1 \"functor\"\n{}\n\n#define OLC_FUNCTOR {}\n#include <{}>\n", source,
        OnOneLine(type, "a functor's type"), kProgram);
    const auto program = fmt::format("olc-functor-{}.hip", Hex(Sha256(text)));
    RegisterSource(program, std::move(text));
    return Operator(std::make_shared<const Definition>(Definition{program, "", program}));
}

}  // namespace olc::ops
