#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include <olc/code_object.hpp>

namespace olc {

template <class Value>
class Buffer;

namespace detail {

/// What a launch checks of an argument.
struct ArgumentType {
    std::size_t size;
    ArgumentInfo::Kind kind;  ///< unknown for a struct or plain bytes, which may stand for anything
    ArgumentInfo::Number number;
};

template <class Value>
constexpr ArgumentInfo::Number NumberOf() {
    using Number = ArgumentInfo::Number;
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
        switch (sizeof(Value)) {
            case 1: return Number::Int8;
            case 2: return Number::Int16;
            case 4: return Number::Int32;
            case 8: return Number::Int64;
            default: break;
        }
    }
    if (std::is_same_v<Value, float>) return Number::Float;
    return std::is_same_v<Value, double> ? Number::Double : Number::Unknown;
}

template <class Value>
constexpr ArgumentType TypeOf() {
    static_assert(std::is_trivially_copyable_v<Value>, "a kernel argument must be trivially copyable");
    using Kind = ArgumentInfo::Kind;
    constexpr bool kIsNumber = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;
    return {sizeof(Value),
            std::is_pointer_v<Value> ? Kind::Pointer
            : kIsNumber              ? Kind::Value
                                     : Kind::Unknown,
            NumberOf<std::remove_cv_t<std::remove_pointer_t<Value>>>()};
}

/// What a kernel receives for an argument: itself, or the pointer that it stands for.
template <class Value>
const Value& Passed(const Value& value) {
    return value;
}
template <class Value, std::size_t Count>
const Value* Passed(const Value (&array)[Count]) {
    return array;
}
template <class Value>
const Value* Passed(const Buffer<Value>& buffer) {
    return buffer.Data();
}
inline const void* Passed(std::nullptr_t) { return nullptr; }

}  // namespace detail

/// A copy of one argument, for lists that are put together at run time.
class OpKernelArg {
public:
    template <class Value>
    OpKernelArg(const Value& value) {
        const auto& passed = detail::Passed(value);
        type_ = detail::TypeOf<std::decay_t<decltype(passed)>>();
        bytes_.assign(reinterpret_cast<const char*>(&passed), type_.size);
    }
    /// `size` bytes of an argument whose type the host code does not have.
    static OpKernelArg FromBytes(const void* bytes, std::size_t size) {
        OpKernelArg argument;
        argument.bytes_.assign(static_cast<const char*>(bytes), size);
        argument.type_.size = size;
        return argument;
    }

    const void* Data() const { return bytes_.data(); }
    detail::ArgumentType Type() const { return type_; }

private:
    OpKernelArg() = default;

    std::string bytes_;
    detail::ArgumentType type_{};
};

}  // namespace olc
