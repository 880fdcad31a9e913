#pragma once
// hipRTC's built-in header has all else.
#include <cassert>
#include <cstdint>
