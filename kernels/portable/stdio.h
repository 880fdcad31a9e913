#pragma once
// Both built-in headers have printf.
#include <stddef.h>

#define EOF (-1)
