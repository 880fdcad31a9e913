#pragma once
// Both built-in headers have abs, malloc and free.
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
