#pragma once
// hipRTC's built-in header has the half types already, and the real header would define them again.
