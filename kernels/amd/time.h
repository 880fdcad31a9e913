#pragma once
// A device has no calendar, but <chrono> names the types.
typedef long time_t;
typedef long clock_t;
