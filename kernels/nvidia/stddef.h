#pragma once
// The built-in header has size_t, ptrdiff_t and NULL.

// libcu++'s own is no constant expression.
#undef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
