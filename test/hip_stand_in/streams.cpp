#include <algorithm>

#include "test/hip_stand_in/state.hpp"

/// Complete once its stream has done `position` pieces of work.
struct ihipEvent_t {
    int device;
    bool timed;
    ihipStream_t* stream = nullptr;
    std::size_t position = 0;
};

namespace stand_in {
namespace {

hipError_t RunUntil(ihipStream_t& stream, std::size_t position) {
    while (stream.done < position && !stream.work.empty()) {
        const auto work = std::move(stream.work.front());
        stream.work.pop_front();
        work();
        ++stream.done;
    }
    return Shared().faulted ? hipErrorIllegalAddress : hipSuccess;
}

std::size_t End(const ihipStream_t& stream) { return stream.done + stream.work.size(); }
bool IsComplete(hipEvent_t event) { return !event->stream || event->stream->done >= event->position; }
bool AnyCaptures() { return std::ranges::any_of(Shared().streams, &ihipStream_t::capturing); }

bool IsTiedToCapture(hipStream_t stream) {
    return !stream &&
           std::ranges::any_of(Shared().streams, [](const auto& other) { return other.capturing && other.blocking; });
}

/// For a wait or a query.
ihipStream_t& ResolveUncaptured(hipStream_t stream) {
    Require(!Resolve(stream).capturing, "the call breaks the stream's capture");
    Require(!IsTiedToCapture(stream), "using the default stream breaks another stream's capture");
    return Resolve(stream);
}

/// From ROCm 6.2, a query or a wait looks at the stream on which the event was recorded.
void RequireSafeStream(hipEvent_t event) {
    Require(!event->stream || !event->stream->destroyed, "the event's stream was destroyed");
    Require(!event->stream || !event->stream->capturing, "the call breaks the capture of the event's stream");
}

}  // namespace

ihipStream_t& Resolve(hipStream_t stream) {
    if (!stream || stream == hipStreamPerThread) return Shared().streams[Thread().device];
    Require(!stream->destroyed, "the stream was destroyed");
    Require(stream->device == Thread().device, "the stream is not of the current device");
    return *stream;
}

hipError_t Enqueue(hipStream_t stream, std::function<void()> work) {
    if (auto& resolved = Resolve(stream); !resolved.capturing) resolved.work.push_back(std::move(work));
    return hipSuccess;
}

hipError_t DrainDevice() {
    hipError_t result = hipSuccess;
    for (auto& stream : Shared().streams) {
        if (stream.device == Thread().device) result = RunUntil(stream, End(stream));
    }
    return result;
}

void RequireSafeBesideCapture() {
    Require(Thread().capture_mode == hipStreamCaptureModeRelaxed || !AnyCaptures(),
            "the call is forbidden during a capture");
}

}  // namespace stand_in

using namespace stand_in;

hipError_t hipDeviceSynchronize() {
    return Enter(__func__, [] {
        Require(!AnyCaptures(), "a wait for the device breaks each capture");
        return DrainDevice();
    });
}

hipError_t hipStreamCreate(hipStream_t* stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
    return Enter(__func__, [&] {
        *stream = &Shared().streams.emplace_back(
            ihipStream_t{.device = Thread().device, .blocking = flags != hipStreamNonBlocking});
        return hipSuccess;
    });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    return Enter(__func__, [&] {
        Resolve(stream).destroyed = true;  // its work goes on
        return hipSuccess;
    });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    return Enter(__func__, [&] {
        RequireSafeBesideCapture();
        return RunUntil(ResolveUncaptured(stream), End(Resolve(stream)));
    });
}

hipError_t hipStreamQuery(hipStream_t stream) {
    return Enter(__func__, [&] {
        const auto& resolved = ResolveUncaptured(stream);
        if (stream && AnyCaptures()) return hipErrorStreamCaptureUnsupported;  // as 5.7 and 6.0 do, in any mode
        return resolved.work.empty() ? hipSuccess : hipErrorNotReady;
    });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
    return Enter(__func__, [&] {
        if (IsTiedToCapture(stream)) return hipErrorStreamCaptureImplicit;
        *status = Resolve(stream).capturing ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
        return hipSuccess;
    });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
    return Enter(__func__, [&] {
        return Enqueue(stream, [point = *event] {
            if (point.stream) static_cast<void>(RunUntil(*point.stream, point.position));
        });
    });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
    return Enter(__func__, [&] {
        *event = new ihipEvent_t{Thread().device, !(flags & hipEventDisableTiming)};
        return hipSuccess;
    });
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return Enter(__func__, [&] {
        delete event;
        return hipSuccess;
    });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    return Enter(__func__, [&] {
        Require(event->device == Resolve(stream).device, "the event and the stream are of different devices");
        event->stream = &Resolve(stream);
        event->position = End(*event->stream);
        return hipSuccess;
    });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    return Enter(__func__, [&] {
        RequireSafeStream(event);
        return event->stream ? RunUntil(*event->stream, event->position) : hipSuccess;
    });
}

hipError_t hipEventQuery(hipEvent_t event) {
    return Enter(__func__, [&] {
        RequireSafeBesideCapture();
        RequireSafeStream(event);
        return IsComplete(event) ? hipSuccess : hipErrorNotReady;
    });
}

/// Each piece of work takes a millisecond.
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    return Enter(__func__, [&] {
        if (!start->timed || !stop->timed || !start->stream || !stop->stream) return hipErrorInvalidHandle;
        *milliseconds = static_cast<float>(stop->position) - static_cast<float>(start->position);
        return IsComplete(start) && IsComplete(stop) ? hipSuccess : hipErrorNotReady;
    });
}
