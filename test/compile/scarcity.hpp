#pragma once

/// Makes this test program's memory and descriptors run out. It also breaks posix_spawn.
namespace olc::test::scarcity {

/// One allocation fails: the one after `count` more, on threads other than the caller's.
void FailAllocationAfter(long count);
/// Whether that has happened. It also calls the failure off.
bool AllocationHasFailed();
/// While one pair of sockets is open, no other can be made.
void AllowOneConnection();

}  // namespace olc::test::scarcity
