#pragma once

#include <optional>
#include <string>

#include <olc/entrywise.hpp>

namespace olc::ops {

struct Operator::Definition {
    struct Signature {
        std::string name;
        std::size_t inputs, scalars;
    };

    std::string program;
    /// Empty for a functor, which is in its program.
    std::string expression;
    /// Different for any two operators that differ.
    std::string id;
    /// Known only for a built-in operator. The compiler checks the others.
    std::optional<Signature> signature;
};

}  // namespace olc::ops
