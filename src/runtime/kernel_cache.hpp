#pragma once

#include "src/runtime/function.hpp"
#include "src/runtime/pair_map.hpp"

namespace olc::detail {

/// What an AddKernel call asked for, apart from the shape.
struct KernelRequest {
    std::string_view program, kernel, params;
    std::uint64_t generation;  ///< of the programs, before it was looked up
};

struct ShapedFunction {
    std::shared_ptr<Function> function;
    LaunchShape shape;
};

/// Kernels in numbered slots under (algorithm, network_config). Thread-safe.
class KernelCache {
public:
    /// The function in that slot, given the shape, if it came from the same request. Otherwise its function is null.
    ShapedFunction Refresh(const PairView& key, std::size_t index, const KernelRequest& request, Dim3 vld, Dim3 vgd);
    void File(const PairView& key, std::size_t index, const KernelRequest& request, ShapedFunction kernel);

    bool Has(const PairView& key);
    /// Its function is null if the slot is empty.
    ShapedFunction Get(const PairView& key, std::size_t index);
    std::vector<ShapedFunction> All(const PairView& key);
    void Clear(const PairView& key);

private:
    struct Slot {
        std::string program, kernel, params;
        std::uint64_t generation = 0;
        ShapedFunction filed;
    };
    using Slots = std::map<std::size_t, Slot>;

    Slot* Find(const PairView& key, std::size_t index);

    std::mutex mutex_;
    PairMap<Slots> slots_;
};

}  // namespace olc::detail
