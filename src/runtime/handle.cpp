#include <ostream>

#include <fmt/core.h>

#include "src/config/settings.hpp"
#include "src/runtime/handle_impl.hpp"

namespace olc {

Handle::Impl::Impl(const HandleOptions& options)
    : compute_units(ComputeUnitOverride(options.compute_units)),
      synchronous(SynchronousLaunches(options.synchronous_launches)),
      context(detail::Context::For(options)),
      loader(context.GetDevice(), context.Modules(), options.compiler),
      variables(context.Queues()),
      programs(loader),
      own_queue(options.own_stream ? context.Queues().Create() : nullptr),
      queue(own_queue ? own_queue : context.Queues().Borrow(options.stream)) {}

Handle::Handle() : Handle(HandleOptions()) {}
Handle::Handle(Stream stream) : Handle(HandleOptions{.stream = stream}) {}
Handle::Handle(const HandleOptions& options) : impl_(std::make_unique<Impl>(options)) {}
Handle::Handle(Handle&&) noexcept = default;

Handle& Handle::operator=(Handle&& other) noexcept {
    Handle replaced(std::move(other));
    impl_.swap(replaced.impl_);
    return *this;
}

Handle::~Handle() {
    // A child of fork() has the parent's threads and locks in name only, and would wait for them for ever.
    if (impl_ && impl_->process != ::getpid()) static_cast<void>(impl_.release());
}

Stream Handle::GetStream() const { return impl_->CurrentQueue()->Expose(); }

void Handle::SetStream(Stream stream) const {
    auto queue = impl_->context.Queues().Borrow(stream);
    const std::scoped_lock lock(impl_->queue_mutex);
    impl_->queue.swap(queue);
}

void Handle::Finish() const { impl_->CurrentQueue()->Finish(); }

void Handle::FinishAll() const { impl_->context.Queues().FinishAll(); }

MemoryPool Handle::GetPool(MemoryKind kind) const { return {impl_->context.GetPool(kind), impl_->CurrentQueue()}; }

const DeviceInfo& Handle::GetDeviceInfo() const { return impl_->context.GetDevice().Info(); }

std::size_t Handle::GetMaxComputeUnits() const { return impl_->compute_units.value_or(GetDeviceInfo().compute_units); }

std::size_t Handle::GetMaxHardwareComputeUnits() const {
    return GetMaxComputeUnits() * (GetDeviceName().starts_with("gfx1") ? 2 : 1);
}

std::size_t Handle::GetAvailableMemory() const { return impl_->context.GetDevice().AvailableMemory(); }

std::string Handle::GetDbBasename(const TargetProperties& target, std::size_t compute_units) {
    // The names of existing databases change their form above 64.
    return target.DbId() +
           (compute_units <= 64 ? fmt::format("_{}", compute_units) : fmt::format("{:x}", compute_units));
}

const Compiler& Handle::GetCompiler() const { return impl_->loader.GetCompiler(); }

std::ostream& Handle::Print(std::ostream& out) const {
    const DeviceInfo& info = GetDeviceInfo();
    return out << fmt::format("device {}: {} ({}, {} compute units), stream {}", info.ordinal, info.name,
                              info.target.DbId(), GetMaxComputeUnits(),
                              static_cast<void*>(impl_->CurrentQueue()->Native()));
}

}  // namespace olc
