#include "src/object/parameters.hpp"

#include "support/text.hpp"

namespace olc {
namespace {

using enum ArgumentInfo::Number;

constexpr NumberType kNumberTypes[] = {{"bool", Int8},           {"char", Int8},          {"signed char", Int8},
                                       {"unsigned char", Int8},  {"short", Int16},        {"unsigned short", Int16},
                                       {"int", Int32},           {"unsigned int", Int32}, {"long", Int64},
                                       {"unsigned long", Int64}, {"long long", Int64},    {"unsigned long long", Int64},
                                       {"float", Float},         {"double", Double}};

/// Read backwards, from the parenthesis that closes the parameters to the one that opens them.
std::vector<std::string_view> ParametersOf(std::string_view signature) {
    if (!signature.ends_with(')')) return {};
    std::vector<std::string_view> parameters;
    int depth = 1;
    for (auto end = signature.size() - 1, at = end; depth > 0 && at-- > 0;) {
        const char c = signature[at];
        if (c == ')' || c == '>') ++depth;
        if (c == '(' || c == '<') --depth;
        if (depth > (c == ',' ? 1 : 0)) continue;
        parameters.push_back(signature.substr(at + 1, end - at - 1));
        end = at;
    }
    std::ranges::reverse(parameters);
    return parameters;
}

void ReadType(std::string_view type, ArgumentInfo& argument) {
    const auto drop_end = [&](std::string_view end) {
        const bool has_it = type.ends_with(end);
        if (has_it) type.remove_suffix(end.size());
        return has_it;
    };
    Consume(type, " ");
    const bool is_pointer = drop_end("*");
    while (drop_end(" const") || drop_end(" volatile")) continue;
    const auto* known = std::ranges::find(kNumberTypes, type, &NumberType::name);
    if (known != std::end(kNumberTypes)) {
        argument.kind = ArgumentInfo::Kind::Value;
        argument.number = known->number;
    }
    if (is_pointer) argument.kind = ArgumentInfo::Kind::Pointer;
}

}  // namespace

std::span<const NumberType> NumberTypes() { return kNumberTypes; }

void ReadParameterTypes(std::string_view signature, std::vector<ArgumentInfo>& arguments) {
    const auto parameters = ParametersOf(signature);
    if (parameters.size() != arguments.size()) return;
    for (std::size_t index = 0; index < arguments.size(); ++index) ReadType(parameters[index], arguments[index]);
}

}  // namespace olc
