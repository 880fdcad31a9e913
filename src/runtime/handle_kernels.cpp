#include <fmt/core.h>

#include "src/runtime/handle_impl.hpp"

namespace olc {

KernelInvoke Handle::Invoker(std::shared_ptr<detail::Function> function, const LaunchShape& shape) const {
    KernelInvoke invoke;
    invoke.function_ = std::move(function);
    invoke.shape_ = shape;
    invoke.queue_ = impl_->CurrentQueue();
    invoke.compute_units_ = GetMaxComputeUnits();
    invoke.synchronous_ = impl_->synchronous;
    return invoke;
}

KernelInvoke Handle::AddKernel(std::string_view algorithm, std::string_view network_config,
                               std::string_view program_name, std::string_view kernel_name, Dim3 vld, Dim3 vgd,
                               std::string_view params, std::size_t cache_index) const {
    if (algorithm.empty() || network_config.empty())
        return LoadKernel(program_name, kernel_name, params).WithWorkItems(vld, vgd);
    const detail::PairView key(algorithm, network_config);
    const detail::KernelRequest request{program_name, kernel_name, params, impl_->programs.Generation()};
    if (auto [function, shape] = impl_->kernels.Refresh(key, cache_index, request, vld, vgd); function) {
        return Invoker(std::move(function), shape);
    }
    auto invoke = LoadKernel(program_name, kernel_name, params).WithWorkItems(vld, vgd);
    impl_->kernels.File(key, cache_index, request, {invoke.function_, invoke.shape_});
    return invoke;
}

KernelInvoke Handle::LoadKernel(std::string_view program_name, std::string_view kernel_name,
                                std::string_view params) const {
    const auto module =
        impl_->variables.Apply({program_name, params}, impl_->programs.Get(program_name, params, kernel_name));
    return Invoker(module->FindFunction(kernel_name), {});
}

bool Handle::HasKernel(std::string_view algorithm, std::string_view network_config) const {
    return impl_->kernels.Has({algorithm, network_config});
}

KernelInvoke Handle::GetKernel(std::string_view algorithm, std::string_view network_config) const {
    auto [function, shape] = impl_->kernels.Get({algorithm, network_config}, 0);
    if (!function) throw Error(fmt::format("no kernel is filed in slot 0 of ('{}', '{}')", algorithm, network_config));
    return Invoker(std::move(function), shape);
}

std::vector<KernelInvoke> Handle::GetKernels(std::string_view algorithm, std::string_view network_config) const {
    std::vector<KernelInvoke> invokers;
    for (auto& [function, shape] : impl_->kernels.All({algorithm, network_config})) {
        invokers.push_back(Invoker(std::move(function), shape));
    }
    return invokers;
}

void Handle::ClearKernels(std::string_view algorithm, std::string_view network_config) const {
    impl_->kernels.Clear({algorithm, network_config});
}

KernelInvoke Handle::Run(const Kernel& kernel) const {
    impl_->RequireOwnDevice(kernel.Loaded().GetModule());
    return Invoker(kernel.function_, kernel.shape_);
}

Program Handle::LoadProgram(std::string_view program_name, std::string_view params) const {
    return Program(impl_->variables.Apply({program_name, params}, impl_->programs.Get(program_name, params)));
}

Program Handle::LoadProgram(const CodeObject& code) const { return Program(impl_->loader.Load(code)); }

bool Handle::HasProgram(std::string_view program_name, std::string_view params) const {
    return impl_->programs.Has(program_name, params);
}

void Handle::AddProgram(const Program& program, std::string_view program_name, std::string_view params) const {
    impl_->RequireOwnDevice(program.Loaded());
    impl_->programs.Add(program_name, params, program.module_);
    impl_->variables.Apply({program_name, params}, program.module_);
}

void Handle::SetVariableBytes(std::string_view program_name, std::string_view params, std::string_view variable,
                              std::string_view bytes) const {
    const auto queue = impl_->CurrentQueue();
    if (queue->IsCapturing()) throw Error(fmt::format("variable '{}' cannot be set during a stream capture", variable));
    impl_->programs.Get(program_name, params);  // so that there is a module to check the name and size against
    queue->Finish();
    impl_->variables.Set({program_name, params}, variable, bytes,
                         [&] { return impl_->programs.Loaded(program_name, params); });
}

std::vector<std::future<Program>> Handle::Prefetch(const std::vector<ProgramRequest>& requests) const {
    const auto promises = std::make_shared<std::vector<std::promise<Program>>>(requests.size());
    std::vector<std::future<Program>> futures;
    for (auto& promise : *promises) futures.push_back(promise.get_future());
    const auto asked = std::make_shared<const std::vector<ProgramRequest>>(requests);
    impl_->programs.Prefetch(requests, [promises, asked, impl = impl_.get()](std::size_t index, const auto& result) {
        const ProgramRequest& request = (*asked)[index];
        // Moved out, so that the batch does not keep each program loaded until its last is done.
        auto promise = std::move((*promises)[index]);
        try {
            promise.set_value(Program(impl->variables.Apply({request.name, request.params}, result())));
        } catch (...) {
            promise.set_exception(std::current_exception());
        }
    });
    return futures;
}

void Handle::Impl::RequireOwnDevice(const detail::Module& module) const {
    const DeviceInfo &own = context.GetDevice().Info(), &other = module.GetDevice().Info();
    if (&own == &other) return;
    throw Error(fmt::format("the program was loaded on device {} ({}), but this handle has device {} ({})",
                            other.ordinal, other.target.Name(), own.ordinal, own.target.Name()));
}

}  // namespace olc
