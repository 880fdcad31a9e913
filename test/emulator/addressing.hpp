#pragma once

#include "test/emulator/wave.hpp"

namespace emulator {

enum class Space { Global, Flat, Shared, Scratch, Buffer };

/// Where each active lane's access of `size` bytes lands, checked. `address` is the operand that holds the address.
Lanes<char*> Locate(Wave& wave, const Instruction& instruction, Space space, const Operand& address, i64 offset,
                    u32 size, Access access);

}  // namespace emulator
