#pragma once
// libc++ names it in its streampos.
typedef struct {
    int __count, __value;
} mbstate_t;
