#pragma once
// libc++ looks here for glibc, which a device does not have.
