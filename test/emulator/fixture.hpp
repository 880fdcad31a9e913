#pragma once

#include <olc/buffer.hpp>
#include <olc/source.hpp>

#include "test/emulator/disassembler.hpp"
#include "test/hip_stand_in/fixture.hpp"

namespace olc::test {

/// Kernels run, on each hipRTC and on each of the stand-in's devices, of which one has waves of 64 and one of 32.
class EmulatorTest : public StandInTest, public ::testing::WithParamInterface<std::tuple<TestCompiler, int>> {
public:
    static auto Each() { return ::testing::Combine(::testing::Values(Hiprtc5(), Hiprtc6()), ::testing::Values(0, 1)); }
    static std::string Name(const ::testing::TestParamInfo<ParamType>& info) {
        return std::get<0>(info.param).name + (std::get<1>(info.param) == 0 ? "Wave64" : "Wave32");
    }

protected:
    void SetUp() override {
        const auto& [compiler, device] = GetParam();
        OLC_REQUIRE_COMPILER(compiler);
        OLC_REQUIRE_DISASSEMBLER();
        stand_in::Reset();
        stand_in::ExecuteKernels();
        auto options = Options(device);
        options.compiler.hiprtc_library = compiler.library;
        gpu_.emplace(options);
    }

    const Handle& Gpu() const { return gpu_.value(); }
    /// The kernel `k` of `source`, in one block.
    KernelInvoke Load(const std::string& source, std::size_t threads, const std::string& params = "") const {
        RegisterSource("emulated.hip", source);
        return Gpu().LoadKernel("emulated.hip", "k", params).WithBlocks(threads, 1);
    }

private:
    std::optional<Handle> gpu_;
};

}  // namespace olc::test
