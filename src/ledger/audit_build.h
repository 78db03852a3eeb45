/* What an audit build, the audit's library and the command agree on. */
#pragma once

#include <stdint.h>

/* In the debug information of every unit, to tell it from code that was built without the hooks. */
#define AUDIT_BUILD_MARK "mapwise-audit-build"
#define AUDIT_LIBRARY "libmapwise-audit.so"
#define AUDIT_PASS "audit-pass.so"

/* The C library's functions that read or write through pointers and that the audit understands.
 * `mapwise cc` has the device link send calls of each to the function `__wrap_NAME`. A kernel that
 * calls any other function of a library has accesses that go unseen. */
#define WRAPPED_FUNCTIONS                                                                          \
  "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "strlen", "strnlen", "strcmp",        \
      "strncmp", "strchr", "strcpy", "strncpy", "qsort", "rand_r", "erand48", "modf", "modff",     \
      "modfl", "frexp", "frexpf", "frexpl", "sincos", "sincosf", "sincosl", "remquo", "remquof",   \
      "remquol", "lgamma_r", "lgammaf_r", "lgammal_r", "printf", "puts", "__atomic_load",          \
      "__atomic_store", "__atomic_exchange", "__atomic_compare_exchange", "omp_get_team_num",      \
      "omp_get_thread_num", "omp_get_num_teams", "omp_get_num_threads", "__kmpc_push_num_threads"

/* The compiler pass lists each unit's static variables here. */
#define STATIC_OBJECTS_SECTION "mapwise_static_objects"

/* An attribute of a call whose accesses another pass has already shown to the audit. */
#define DESCRIBED_CALL "mapwise-described"

/* The eight bytes before each host function that has hooks. */
#define HOOKED_FUNCTION_MARK 0x657369777061d3ccULL

enum { MOST_CALL_ARGUMENTS = 24 };

/* A call that may lead into code without hooks. It lies in the caller's frame. */
struct hooked_call {
  const void *callee;
  const char *name;  /* Empty for a call through a pointer. */
  uint64_t pointers; /* One bit for each argument that is one. */
  /* The audit's own, from before the call to after it. */
  uint64_t stale_arguments, time, written_bytes, was_tried;
  uintptr_t arguments[MOST_CALL_ARGUMENTS];
};
