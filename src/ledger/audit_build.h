/* What an audit build, the audit's library and the command agree on. */
#pragma once

/* In the debug information of every unit, to tell it from code that was built without the hooks. */
#define AUDIT_BUILD_MARK "mapwise-audit-build"
#define AUDIT_LIBRARY "libmapwise-audit.so"

/* The C library's functions that read or write through pointers and that the audit understands.
 * `mapwise cc` has the device link send calls of each to the function `__wrap_NAME`. A kernel that
 * calls any other function of a library has accesses that go unseen. */
#define WRAPPED_FUNCTIONS                                                                          \
  "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "strlen", "strnlen", "strcmp",        \
      "strncmp", "strchr", "strcpy", "strncpy", "qsort", "rand_r", "erand48", "modf", "modff",     \
      "modfl", "frexp", "frexpf", "frexpl", "sincos", "sincosf", "sincosl", "remquo", "remquof",   \
      "remquol", "lgamma_r", "lgammaf_r", "lgammal_r", "printf", "puts", "__atomic_load",          \
      "__atomic_store", "__atomic_exchange", "__atomic_compare_exchange"
