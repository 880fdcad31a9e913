#pragma once
// A device has no variadic calls, but declarations name the type.
typedef __builtin_va_list va_list;
