/* The functions of WRAPPED_FUNCTIONS: each says what it touches, and calls the real one. */
#include "base/basics.h"
#include "inside/audit/device_accesses.h"
#include "inside/audit/shadow.h"

#include <math.h>
#include <printf.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma clang diagnostic ignored "-Wmissing-prototypes"

#define READS(memory, bytes)                                                                       \
  device_access(span_of(memory, bytes), false, __builtin_return_address(0))
#define WRITES(memory, bytes)                                                                      \
  device_access(span_of(memory, bytes), true, __builtin_return_address(0))

/* The bytes of a string that a function reads if it stops after `limit`. */
static size_t string_bytes(const char *string, size_t limit) {
  return min_size(strnlen(string, limit) + 1, limit);
}

/* How many bytes from a string's start on are filled device memory; no limit for other memory. */
static size_t mapped_bytes_from(const char *string) {
  if (!(*shadow_of((uintptr_t)string) & MAPPED))
    return SIZE_MAX;
  size_t bytes = 0;
  while (ALL_HAVE(uint8_t, *shadow_of((uintptr_t)string + bytes), MAPPED | FILLED))
    if (!string[bytes++])
      break;
  return bytes ? bytes : SIZE_MAX;
}

EXPORT void *__wrap_memmove(void *to, const void *from, size_t bytes) {
  READS(from, bytes);
  WRITES(to, bytes);
  return memmove(to, from, bytes);
}

EXPORT void *__wrap_memset(void *to, int value, size_t bytes) {
  WRITES(to, bytes);
  return memset(to, value, bytes);
}

EXPORT int __wrap_memcmp(const void *a, const void *b, size_t bytes) {
  READS(a, bytes);
  READS(b, bytes);
  return memcmp(a, b, bytes);
}

/* The instrumentation turns the compiler's own block copies into calls of the `__asan` names. */
EXPORT __attribute__((alias("__wrap_memmove"))) typeof(memmove) __wrap_memcpy, __asan_memcpy,
    __asan_memmove;
EXPORT __attribute__((alias("__wrap_memset"))) typeof(memset) __asan_memset;
EXPORT __attribute__((alias("__wrap_memcmp"))) typeof(memcmp) __wrap_bcmp;

EXPORT void *__wrap_memchr(const char *memory, int value, size_t bytes) {
  char *found = memchr(memory, value, bytes);
  READS(memory, found ? (size_t)(found - memory) + 1 : bytes);
  return found;
}

EXPORT size_t __wrap_strlen(const char *string) {
  READS(string, strlen(string) + 1);
  return strlen(string);
}

EXPORT size_t __wrap_strnlen(const char *string, size_t limit) {
  READS(string, string_bytes(string, limit));
  return strnlen(string, limit);
}

static int compare_strings(const char *a, const char *b, size_t limit, const void *access) {
  size_t same = 0;
  while (same < limit && a[same] && a[same] == b[same])
    same++;
  device_access(span_of(a, min_size(same + 1, limit)), false, access);
  device_access(span_of(b, min_size(same + 1, limit)), false, access);
  return same == limit ? 0 : (unsigned char)a[same] - (unsigned char)b[same];
}

EXPORT int __wrap_strcmp(const char *a, const char *b) {
  return compare_strings(a, b, SIZE_MAX, __builtin_return_address(0));
}

EXPORT int __wrap_strncmp(const char *a, const char *b, size_t limit) {
  return compare_strings(a, b, limit, __builtin_return_address(0));
}

EXPORT char *__wrap_strchr(const char *string, int character) {
  READS(string, (size_t)(strchrnul(string, character) - string) + 1);
  return strchr(string, character);
}

EXPORT char *__wrap_strcpy(char *to, const char *from) {
  size_t bytes = strlen(from) + 1;
  READS(from, bytes);
  WRITES(to, bytes);
  return memcpy(to, from, bytes);
}

EXPORT char *__wrap_strncpy(char *to, const char *from, size_t bytes) {
  READS(from, string_bytes(from, bytes));
  WRITES(to, bytes);
  return strncpy(to, from, bytes);
}

EXPORT void __wrap_qsort(void *array, size_t count, size_t size,
                         int (*compare)(const void *, const void *)) {
  READS(array, count * size);
  WRITES(array, count * size);
  qsort(array, count, size, compare);
}

EXPORT int __wrap_rand_r(unsigned *seed) {
  READS(seed, sizeof *seed);
  WRITES(seed, sizeof *seed);
  return rand_r(seed);
}

EXPORT double __wrap_erand48(unsigned short state[3]) {
  READS(state, 3 * sizeof *state);
  WRITES(state, 3 * sizeof *state);
  return erand48(state);
}

#define WRAP_MATH(type, suffix)                                                                    \
  EXPORT type __wrap_modf##suffix(type x, typeof(x) *whole) {                                      \
    WRITES(whole, sizeof *whole);                                                                  \
    return modf##suffix(x, whole);                                                                 \
  }                                                                                                \
  EXPORT type __wrap_frexp##suffix(type x, int *exponent) {                                        \
    WRITES(exponent, sizeof *exponent);                                                            \
    return frexp##suffix(x, exponent);                                                             \
  }                                                                                                \
  EXPORT void __wrap_sincos##suffix(type x, typeof(x) *sine, typeof(x) *cosine) {                  \
    WRITES(sine, sizeof *sine);                                                                    \
    WRITES(cosine, sizeof *cosine);                                                                \
    sincos##suffix(x, sine, cosine);                                                               \
  }                                                                                                \
  EXPORT type __wrap_remquo##suffix(type x, type y, int *quotient) {                               \
    WRITES(quotient, sizeof *quotient);                                                            \
    return remquo##suffix(x, y, quotient);                                                         \
  }                                                                                                \
  EXPORT type __wrap_lgamma##suffix##_r(type x, int *sign) {                                       \
    WRITES(sign, sizeof *sign);                                                                    \
    return lgamma##suffix##_r(x, sign);                                                            \
  }

WRAP_MATH(float, f)
WRAP_MATH(double, )
WRAP_MATH(long double, l)

EXPORT int __wrap_puts(const char *string) {
  READS(string, strlen(string) + 1);
  return puts(string);
}

__attribute__((format(printf, 1, 2))) EXPORT int __wrap_printf(const char *format, ...) {
  int types[64];
  size_t count = min_size(parse_printf_format(format, COUNT_OF(types), types), COUNT_OF(types));
  READS(format, strlen(format) + 1);
  va_list arguments;
  va_start(arguments, format);
  for (size_t i = 0; i < count; i++) {
    const char *string = NULL;
    if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
      (void)va_arg(arguments, long double); // NOLINT(bugprone-branch-clone): the types differ.
    else if (types[i] == PA_DOUBLE)
      (void)va_arg(arguments, double);
    else
      string = va_arg(arguments, const char *);
    /* With a precision, a string need not end within its array. */
    if (types[i] == PA_STRING && string)
      READS(string,
            string_bytes(string, strchr(format, '.') ? mapped_bytes_from(string) : SIZE_MAX));
  }
  va_end(arguments);
  va_start(arguments, format);
  int printed = vprintf(format, arguments);
  va_end(arguments);
  return printed;
}

/* Atomic operations on objects too large for an instruction. Device code reaches them by no other
 * way, so one lock of their own makes them atomic. */
static pthread_mutex_t atomics_lock = PTHREAD_MUTEX_INITIALIZER;

static bool exchange(size_t size, void *object, void *old, const void *new, bool only_if_old,
                     const void *access) {
  pthread_mutex_lock(&atomics_lock);
  bool replace = new && (!only_if_old || memcmp(object, old, size) == 0);
  if (old) {
    device_access(span_of(object, size), false, access);
    device_access(span_of(old, size), true, access);
    memcpy(old, object, size);
  }
  if (replace) {
    device_access(span_of(new, size), false, access);
    device_access(span_of(object, size), true, access);
    memcpy(object, new, size);
  }
  pthread_mutex_unlock(&atomics_lock);
  return replace;
}

EXPORT void __wrap___atomic_load(size_t size, void *object, void *result) {
  exchange(size, object, result, NULL, false, __builtin_return_address(0));
}

EXPORT void __wrap___atomic_store(size_t size, void *object, void *value) {
  exchange(size, object, NULL, value, false, __builtin_return_address(0));
}

EXPORT void __wrap___atomic_exchange(size_t size, void *object, void *value, void *result) {
  exchange(size, object, result, value, false, __builtin_return_address(0));
}

EXPORT bool __wrap___atomic_compare_exchange(size_t size, void *object, void *expected,
                                             void *value) {
  return exchange(size, object, expected, value, true, __builtin_return_address(0));
}
