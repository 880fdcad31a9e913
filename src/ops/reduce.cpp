#include "src/ops/two_pass.hpp"

namespace olc::ops {
namespace {

template <class Total>
void Queue(const Handle& handle, Reduction reduction, const Shape& shape, Total* result) {
    if (reduction > Reduction::Max) throw Error("the reduction is none of Sum, Min and Max");
    const Sweep sweep(shape, Sweep::Unaligned::KeepOrder);
    ReduceInTwoPasses(handle, sweep, reduction, result, [&](std::size_t blocks, Total* results) {
        sweep.Launch(KernelFor(handle, "olc/ops/reduce.hip", ReduceClass{sweep.Class(), reduction}, blocks), results);
    });
}

void Queue(const Handle& handle, Reduction reduction, const Shape& shape, Result result) {
    if ((shape.element.type == Type::Double) != (result.type == Type::Double)) {
        throw Error("the result must be a double for double inputs, and a float for float and half inputs");
    }
    if (result.type == Type::Double) return Queue(handle, reduction, shape, static_cast<double*>(result.data));
    Queue(handle, reduction, shape, static_cast<float*>(result.data));
}

double Await(const Handle& handle, Reduction reduction, const Shape& shape) {
    const auto queue = [&](auto* result) { Queue(handle, reduction, shape, result); };
    return shape.element.type == Type::Double ? AwaitResult<double>(handle, queue) : AwaitResult<float>(handle, queue);
}

}  // namespace

void Reduce(const Handle& handle, Reduction reduction, const ConstView& x, Result result) {
    Queue(handle, reduction, Shape(Shape::Use::Read, {{"x", x}}), result);
}

void Dot(const Handle& handle, const ConstView& x, const ConstView& y, Result result) {
    Queue(handle, Reduction::Sum, Shape(Shape::Use::Read, {{"x", x}, {"y", y}}), result);
}

double Reduce(const Handle& handle, Reduction reduction, const ConstView& x) {
    return Await(handle, reduction, Shape(Shape::Use::Read, {{"x", x}}));
}

double Dot(const Handle& handle, const ConstView& x, const ConstView& y) {
    return Await(handle, Reduction::Sum, Shape(Shape::Use::Read, {{"x", x}, {"y", y}}));
}

}  // namespace olc::ops
