/* Numbers as people read them. The text lives until the end of the expression that asks for it. */
#pragma once

#include <stdint.h>

struct label {
  char text[48];
};

__attribute__((format(printf, 1, 2))) struct label label_of(const char *format, ...);

struct label as_count(uint64_t count);       /* 1,200 */
struct label as_elements(uint64_t elements); /* 64Mi, or 1,200 */
struct label as_bytes(uint64_t bytes);       /* 800 B, 1.50 MiB */
struct label as_seconds(double seconds);     /* 12.3 ms */
struct label as_ratio(double ratio);         /* 13.2x */

/* "1 step", "1,200 steps". */
struct label as_plural(uint64_t count, const char *one, const char *many);
