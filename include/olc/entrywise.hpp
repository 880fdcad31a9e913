#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include <olc/handle.hpp>
#include <olc/view.hpp>

namespace olc::ops {

/// What an entrywise operation computes. Immutable, thread-safe and cheap to copy; make one once and keep it.
class OLC_API Operator {
public:
    /// A built-in one, such as "exp" or "add". For an unknown name, the error lists those there are.
    Operator(const char* name) : Operator(std::string_view(name ? name : "")) {}
    Operator(const std::string& name) : Operator(std::string_view(name)) {}
    Operator(std::string_view name);

    /// A C++ expression in the inputs `x` and `y` and the scalars `a`, `b`, `c` and `d`, which all have type `T`.
    /// It can call what <olc/device/math.hpp> has, without the namespace.
    static Operator Expression(std::string_view text);
    /// `source` defines the class `type`, which is default-constructed and called with the inputs, then the scalars.
    static Operator Functor(std::string_view source, std::string_view type);

    struct Definition;
    const Definition& GetDefinition() const { return *definition_; }

private:
    explicit Operator(std::shared_ptr<const Definition> definition) : definition_(std::move(definition)) {}

    std::shared_ptr<const Definition> definition_;
};

/// Up to four. They are kernel arguments, so a new value costs no compile.
using Scalars = std::initializer_list<double>;

/// Queues out = op(x, scalars...) or out = op(x, y, scalars...) on the handle's stream.
///
/// The views have the same extents and the same type: half, which is computed in float, float or double. `out` may be
/// exactly an input, but must not overlap one in any other way.
OLC_API void Apply(const Handle& handle, const Operator& op, const ConstView& x, const View& out, Scalars scalars = {});
OLC_API void Apply(const Handle& handle, const Operator& op, const ConstView& x, const ConstView& y, const View& out,
                   Scalars scalars = {});

}  // namespace olc::ops
