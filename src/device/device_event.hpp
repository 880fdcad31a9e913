#pragma once

#include "src/device/drivers.hpp"

namespace olc::detail {

/// Owns one of the vendor's events.
class DeviceEvent {
public:
    DeviceEvent(Device& device, bool timing) : device_(device), event_(device.CreateEvent(timing)) {}
    DeviceEvent(const DeviceEvent&) = delete;
    DeviceEvent& operator=(const DeviceEvent&) = delete;
    ~DeviceEvent() {
        TryRelease([this] { device_.DestroyEvent(event_); });
    }

    NativeEvent Get() const { return event_; }

private:
    Device& device_;
    NativeEvent event_;
};

}  // namespace olc::detail
