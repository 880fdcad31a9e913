#pragma once
// Some of libc++'s headers include this and use none of it.
