#include <olc/builtin.hpp>

#include "src/ops/operator.hpp"
#include "src/ops/sweep.hpp"
#include "src/ops/tiling.hpp"

namespace olc {
namespace ops {
namespace {

using Sources = std::vector<KernelSource>;

// Programs are found by planning typical operations, so they cannot drift from what the operations ask for. A plan
// looks at no more of an address than its alignment and its distance from the others.
View Imagined(std::uintptr_t number, Element element, const Layout& layout) {
    return {reinterpret_cast<void*>((number + 1) << 28), element, layout};
}

SweepClass ClassOf(Element element, const Layout& layout, std::size_t operands) {
    const View x = Imagined(0, element, layout);
    auto sweep = Sweep(Shape(Shape::Use::Read, {{"x", x}}), Sweep::Unaligned::Narrow).Class();
    sweep.operands = static_cast<std::uint8_t>(operands);
    return sweep;
}

void AddEntrywise(Sources& sources, Element element, const Layout& layout, std::initializer_list<Operator> operators) {
    for (const Operator& op : operators) {
        const auto& signature = op.GetDefinition().signature;
        if (!signature) continue;
        const auto scalars = static_cast<std::uint8_t>(signature->scalars);
        sources.push_back(EntrywiseClass{ClassOf(element, layout, 1 + signature->inputs), scalars}.Source(op));
    }
}

void AddArithmetic(Sources& sources, Element element) {
    const Layout vector(Sizes{1024});
    AddEntrywise(sources, element, vector, {"exp", "log", "sqrt", "tanh", "scale", "add", "multiply", "axpy"});
    AddEntrywise(sources, element, Layout::ColumnMajor(64, 64, 128), {"scale", "add"});
    for (const auto reduction : {Reduction::Sum, Reduction::Min, Reduction::Max}) {
        sources.push_back(ReduceClass{ClassOf(element, vector, 1), reduction}.Source());
    }
    sources.push_back(ReduceClass{ClassOf(element, vector, 2), Reduction::Sum}.Source());
    if (element.type == Type::Half) return;
    sources.push_back(Part2Class{ClassOf(element, vector, 3)}.Source());
    sources.push_back(UpdateXClass{element.type}.Source());
}

void AddCopy(Sources& sources, Element element, const Layout& from) {
    const Shape shape(Shape::Use::CopyWords,
                      {{"to", Imagined(0, element, Layout(from.Extents()))}, {"from", Imagined(1, element, from)}});
    const auto source = [&]<class Plan>(const Plan& plan) {
        if constexpr (std::is_same_v<Plan, DirectPlan>) {
            return CopyClass{Sweep(shape, Sweep::Unaligned::Narrow).Class()}.Source();
        } else {
            return plan.kernel_class.Source();
        }
    };
    sources.push_back(std::visit(source, PlanCopy(shape)));
}

Sources CommonSources() {
    Sources sources;
    for (const Element element : {Element::Of<Half>(), Element::Of<float>(), Element::Of<double>()}) {
        AddArithmetic(sources, element);
        AddCopy(sources, element, Layout(Sizes{1001}));
        for (const int columns : {512, 3}) AddCopy(sources, element, Layout({65536, columns}).Permuted({1, 0}));
    }
    AddCopy(sources, Element::Of<float>(), Layout(Sizes{1024}));
    AddCopy(sources, Element::Of<float>(), Layout({64, 64}, {128, 1}));
    return sources;
}

}  // namespace
}  // namespace ops

std::vector<CompileRequest> BuiltinPrograms(const TargetProperties& target) {
    std::vector<CompileRequest> requests;
    for (const auto& source : ops::CommonSources()) requests.push_back({source.program, target.DbId(), source.params});
    return requests;
}

}  // namespace olc
