#pragma once
// A device has no calendar, but <chrono> names the type.
typedef long time_t;
