// A C interface to the operations, for beside_pytorch.py.
#include <functional>
#include <map>

#include <olc/copy_tensor.hpp>
#include <olc/entrywise.hpp>
#include <olc/fused_cg.hpp>
#include <olc/reduce.hpp>

#include "bench/support/report.hpp"

namespace {

using namespace olc::ops;

/// As the script's class Tensor lays it out.
struct TensorRecord {
    void* data;
    std::int64_t type, size, rank, extents[kMaxRank], strides[kMaxRank];
};

using Views = std::vector<View>;
using Work = std::function<void()>;

template <class Real>
Work PrepareReal(const olc::Handle& handle, const std::string& name, const Views& views) {
    const auto at = [&views](std::size_t index) { return static_cast<Real*>(views.at(index).Data()); };
    const auto size = static_cast<std::size_t>(views[0].layout.Count());
    if (name == "sum" || name == "max") {
        const auto reduction = name == "sum" ? Reduction::Sum : Reduction::Max;
        return [=, &handle, &views] { Reduce(handle, reduction, views[0], at(1)); };
    }
    if (name == "dot") return [=, &handle, &views] { Dot(handle, views[0], views.at(1), at(2)); };
    if (name == "update_p") return [=, &handle] { cg::UpdateP(handle, at(0), at(1), at(2), 0.5, size); };
    if (name == "part2")
        return [=, &handle] { cg::Part2Async(handle, at(0), at(1), at(2), 0x1p-10, at(3), 0, size, at(4)); };
    if (name != "update_x") return {};
    return [=, &handle, &views] {
        cg::UpdateX(handle, at(0), static_cast<const Real* const*>(views.at(1).Data()), at(2), views[2].layout.Count(),
                    size);
    };
}

Work Prepare(const olc::Handle& handle, const std::string& name, const Views& views) {
    if (name == "copy") return [&] { CopyTensor(handle, views[0], views.at(1)); };
    const bool is_double = views.at(0).element.type == Type::Double;
    if (auto work = is_double ? PrepareReal<double>(handle, name, views) : PrepareReal<float>(handle, name, views))
        return work;
    const auto op = Operator::Expression(name);
    if (views.size() == 2) return [op, &handle, &views] { Apply(handle, op, views[0], views[1]); };
    return [op, &handle, &views] { Apply(handle, op, views[0], views.at(1), views.at(2)); };
}

}  // namespace

/// Queues an operation, or else an expression, `repeats` times on the default stream. False after printing an error.
extern "C" OLC_API bool olc_bench_queue(const char* name, const TensorRecord* tensors, int count, int repeats) try {
    static const olc::Handle handle;
    Views views;
    for (const auto* tensor = tensors; tensor != tensors + count; ++tensor) {
        const auto rank = static_cast<std::size_t>(tensor->rank);
        views.emplace_back(tensor->data,
                           Element{static_cast<Type>(tensor->type), static_cast<std::size_t>(tensor->size)},
                           Layout(Sizes(tensor->extents, rank), Sizes(tensor->strides, rank)));
    }
    const Work work = Prepare(handle, name, views);
    for (int repeat = 0; repeat < repeats; ++repeat) work();
    return true;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return false;
}

extern "C" OLC_API void olc_bench_report(const char* what, const char* baseline, double baseline_us, double olc_us,
                                         double bound) {
    olc::bench::Report(what, baseline, baseline_us, olc_us, "us", olc::bench::Faster(bound));
}
