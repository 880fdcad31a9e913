#pragma once

/// Makes this test program's memory and processes run out.
namespace olc::test::scarcity {

/// One allocation fails: the one after `count` more, on threads other than the caller's.
void FailAllocationAfter(long count);
/// Whether that has happened. It also calls the failure off.
bool AllocationHasFailed();
/// While a child of this process lives, no other starts.
void AllowOneChild();

}  // namespace olc::test::scarcity
