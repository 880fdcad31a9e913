#pragma once
// NVRTC's built-in header has the device side of the runtime already.
