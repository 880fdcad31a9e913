#pragma once

#include "test/emulator/wave.hpp"

/// Reading and writing operands as a type, with their modifiers. T is one of the types of numbers.hpp, 16 bits or more.
namespace emulator {

template <class T>
T ReadScalar(const Wave& wave, const Operand& operand);
/// A scalar or a constant is the same in each lane.
template <class T>
Lanes<T> Read(Wave& wave, const Operand& operand);
/// An operand with a bit for each lane.
u64 ReadMask(const Wave& wave, const Operand& operand);

/// `null` discards what is written to it.
template <class T>
void WriteScalar(Wave& wave, const Operand& operand, T value);
/// To the active lanes of the instruction's first operand.
template <class T>
void Write(Wave& wave, const Instruction& instruction, const Lanes<T>& values);
void WriteMask(Wave& wave, const Operand& operand, u64 mask);

}  // namespace emulator
