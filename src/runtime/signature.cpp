#include "src/runtime/signature.hpp"

#include "support/text.hpp"

namespace olc::detail {

void MarkPointers(std::string_view signature, std::vector<ArgumentInfo>& arguments) {
    if (!signature.ends_with(')')) return;
    // Backwards, from the parenthesis that closes the parameters to the one that opens them.
    std::vector<bool> pointers;
    int depth = 0;
    for (std::size_t index = signature.size(); index-- > 1;) {
        const char c = signature[index];
        if (c == ')' || c == '>') ++depth;
        if (c == '(' || c == '<') --depth;
        if (depth <= 0) break;
        if (index + 1 == signature.size() || (c == ',' && depth == 1)) pointers.push_back(signature[index - 1] == '*');
    }
    if (pointers.size() != arguments.size()) return;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (pointers[pointers.size() - 1 - index]) arguments[index].kind = ArgumentInfo::Kind::Pointer;
    }
}

}  // namespace olc::detail
