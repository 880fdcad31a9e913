#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <olc/target.hpp>

namespace olc {

namespace detail {
struct Provenance;
}

struct ArgumentInfo {
    enum class Kind : std::uint32_t { Unknown, Value, Pointer };
    /// Signed and unsigned are one. Unknown stands for all else too: void, a struct, an enum, a half.
    enum class Number : std::uint32_t { Unknown, Int8, Int16, Int32, Int64, Float, Double };

    std::uint32_t offset = 0, size = 0;
    Kind kind = Kind::Unknown;
    Number number = Number::Unknown;  ///< what it is, or points to
};

/// What a kernel needs of a GPU.
struct KernelResources {
    std::uint32_t registers = 0;         ///< for each thread
    std::uint32_t scalar_registers = 0;  ///< for each wavefront; AMD only
    std::uint32_t shared_bytes = 0;      ///< declared statically, for each block
    std::uint32_t scratch_bytes = 0;     ///< stack, for each thread
    std::uint32_t spill_bytes = 0;       ///< registers that did not fit
    std::uint32_t wavefront_size = 0;
    std::uint32_t max_block_size = 0;               ///< 0 where only the device limits it
    std::array<std::uint32_t, 3> required_block{};  ///< zeros where any shape will do
};

struct KernelInfo {
    std::string symbol;                  ///< as the binary has it
    std::string name;                    ///< as the source has it: `physics::scale<float, 4>`
    std::vector<std::string> instances;  ///< the template instances that were asked for and came to this kernel
    std::vector<ArgumentInfo> arguments;
    KernelResources resources;
};

/// Where a code object came from.
enum class Origin { Compiled, LocalCache, Bundle, NetworkCache, RemoteCache, File };

/// An hsaco or cubin and what is known of it. Immutable and cheap to copy.
class OLC_API CodeObject {
public:
    struct Contents {
        TargetProperties target;
        std::string image{};
        std::vector<KernelInfo> kernels{};
        std::string log{};
        Origin origin = Origin::File;
        std::string key{};
        bool has_variables = true;
        std::shared_ptr<const detail::Provenance> provenance{};
        std::chrono::microseconds time_saved{};
        std::string vendor_answers{};
    };

    explicit CodeObject(Contents contents);
    /// Reads an hsaco or a cubin. Throws if it is neither, or is damaged.
    static CodeObject FromImage(std::string image);

    const std::string& Image() const { return contents_->image; }
    const TargetProperties& Target() const { return contents_->target; }
    const std::vector<KernelInfo>& Kernels() const { return contents_->kernels; }
    /// By extern "C" name, C++ name, template instance or symbol. If none fits, the error lists those there are.
    const KernelInfo& Kernel(std::string_view name) const;
    /// Null if none fits.
    const KernelInfo* FindKernel(std::string_view name) const;
    /// Whether a loaded copy has state: a `__device__`, `__constant__` or static variable.
    bool HasVariables() const { return contents_->has_variables; }
    /// The compiler's warnings.
    const std::string& Log() const { return contents_->log; }
    Origin GetOrigin() const { return contents_->origin; }
    /// The cache key, as `olc-cache show` takes it. Empty for a file.
    const std::string& Key() const { return contents_->key; }
    /// How long the compile took that the cache has spared. Zero for code from a bundle.
    std::chrono::microseconds TimeSaved() const { return contents_->time_saved; }
    /// For olc's own use. Empty unless the request was verbatim.
    const std::string& VendorAnswers() const { return contents_->vendor_answers; }
    /// For olc's own use. Null for a file.
    const std::shared_ptr<const detail::Provenance>& GetProvenance() const { return contents_->provenance; }

private:
    std::shared_ptr<const Contents> contents_;
};

}  // namespace olc
