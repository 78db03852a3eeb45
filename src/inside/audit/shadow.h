/* Reading and changing the shadow of whole ranges, a line of 64 bytes at a time. A set of a line's
 * bytes is a word with one bit for each. */
#pragma once

#include "base/span.h"
#include "inside/audit/layout.h"

/* For the functions that go over large arrays. */
#define FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v3", "default")))

/* True once the shadow is there. */
extern bool shadow_ready;

/* Sets aside the address space. False, with errno, if the system refuses. */
bool shadow_reserve(void);

enum { LINE_BYTES = 64 };
#define ALL_BYTES UINT64_MAX

struct shadow_line {
  uintptr_t at;   /* A multiple of its size. */
  uint64_t bytes; /* Those that lie in the span. */
};

ALWAYS_INLINE struct shadow_line line_in(struct span span, uintptr_t at) {
  if (at >= span.end || span.begin == span.end)
    return (struct shadow_line){at, 0};
  uint64_t bytes = span.begin > at ? ALL_BYTES << (span.begin - at) : ALL_BYTES;
  return (struct shadow_line){
      at, span.end - at < LINE_BYTES ? bytes & ~(ALL_BYTES << (span.end - at)) : bytes};
}

#define FOR_EACH_LINE(line, span)                                                                  \
  for (struct shadow_line line = line_in(span, (span).begin / LINE_BYTES * LINE_BYTES);            \
       (line).bytes; (line) = line_in(span, (line).at + LINE_BYTES))

#define FOR_EACH_BYTE(index, bytes)                                                                \
  for (uint64_t index##_rest = (bytes), index;                                                     \
       index##_rest && ((index) = (uint64_t)__builtin_ctzll(index##_rest), true);                  \
       index##_rest &= index##_rest - 1)

ALWAYS_INLINE size_t byte_count(uint64_t bytes) {
  return (size_t)__builtin_popcountll(bytes);
}

/* From the first of the bytes to the last. */
ALWAYS_INLINE struct span byte_hull(uintptr_t at, uint64_t bytes) {
  return bytes ? (struct span){at + (uintptr_t)__builtin_ctzll(bytes),
                               at + LINE_BYTES - (uintptr_t)__builtin_clzll(bytes)}
               : (struct span){0};
}

/* Takes the first run of neighbours out of some bytes. Empty if there are none. */
ALWAYS_INLINE struct span take_run(uintptr_t at, uint64_t *bytes) {
  uint64_t rest = *bytes & (*bytes + (*bytes & -*bytes));
  struct span run = byte_hull(at, *bytes ^ rest);
  *bytes = rest;
  return run;
}

/* Some bytes, and the others of the same four-byte words. A new value may keep some of its bytes.
 */
ALWAYS_INLINE uint64_t whole_words(uint64_t bytes) {
  return ((bytes | bytes >> 1 | bytes >> 2 | bytes >> 3) & 0x1111111111111111) * 0xf;
}

ALWAYS_INLINE uint64_t whole_double_words(uint64_t bytes) {
  uint64_t words = whole_words(bytes);
  return ((words | words >> 4) & 0x0101010101010101) * 0xff;
}

typedef uint8_t line_states __attribute__((vector_size(LINE_BYTES), aligned(1), may_alias));
typedef bool line_flags __attribute__((ext_vector_type(LINE_BYTES)));
#define BYTES_WHERE(comparison)                                                                    \
  __builtin_bit_cast(uint64_t, __builtin_convertvector(comparison, line_flags))

/* Of the 64 bytes from `at` on, those whose state under `mask` is `state`. */
ALWAYS_INLINE uint64_t shadow_where(uintptr_t at, uint8_t mask, uint8_t state) {
  return BYTES_WHERE((*(const line_states *)shadow_of(at) & mask) == state);
}

ALWAYS_INLINE uint64_t shadow_having(uintptr_t at, uint8_t bits) {
  return shadow_where(at, bits, bits);
}

/* It leaves the other bytes alone, since hooks on other threads may be changing them. */
ALWAYS_INLINE void shadow_update(uintptr_t at, uint64_t bytes, uint8_t clear, uint8_t set) {
  uint8_t *shadow = shadow_of(at), keep = (uint8_t)~clear;
  if (bytes == ALL_BYTES)
    *(line_states *)shadow = (*(line_states *)shadow & keep) | set;
  else
    FOR_EACH_BYTE(i, bytes)
      shadow[i] = (shadow[i] & keep) | set;
}

/* Those of `bytes` whose values differ between two lines of memory. */
ALWAYS_INLINE uint64_t differing_bytes(uintptr_t first, uintptr_t second, uint64_t bytes) {
  if (bytes == ALL_BYTES)
    return BYTES_WHERE(*(const line_states *)first != *(const line_states *)second);
  uint64_t differing = 0;
  FOR_EACH_BYTE(i, bytes)
    differing |= (uint64_t)(((const char *)first)[i] != ((const char *)second)[i]) << i;
  return differing;
}

#define CHECKSUM_OF(value) (((value) ^ (value) >> 3 ^ (value) >> 6) << 2 & HOST_CHECKSUM)

ALWAYS_INLINE uint64_t stale_bytes(struct shadow_line host) {
  return host.bytes & shadow_where(host.at, HOST_KIND | MAPPED, HOST_STALE);
}

/* These two read the whole line of host memory, which lies in one page. */
ALWAYS_INLINE void mark_stale(uintptr_t at, uint64_t bytes) {
  uint8_t *shadow = shadow_of(at);
  if (bytes == ALL_BYTES)
    *(line_states *)shadow =
        (*(line_states *)shadow & DEVICE_OWN) | HOST_STALE | CHECKSUM_OF(*(const line_states *)at);
  else
    FOR_EACH_BYTE(i, bytes)
      shadow[i] =
          (uint8_t)((shadow[i] & DEVICE_OWN) | HOST_STALE | CHECKSUM_OF(((const uint8_t *)at)[i]));
}

/* Of some stale bytes, those that code without hooks has surely overwritten. */
ALWAYS_INLINE uint64_t overwritten_bytes(uintptr_t at, uint64_t stale) {
  return stale ? stale & BYTES_WHERE((*(const line_states *)shadow_of(at) & HOST_CHECKSUM) !=
                                     CHECKSUM_OF(*(const line_states *)at))
               : 0;
}

/* The bits that all bytes have. */
uint8_t shadow_common(struct span span);

void shadow_change(struct span span, uint8_t clear, uint8_t set);
void shadow_set(struct span span, uint8_t state);

/* Has the host's hooks look at these pages' shadow. */
void shadow_mark_pages(struct span span, uint8_t card);
bool shadow_any_page_marked(struct span span);

/* The pages with accesses that the library has yet to look at. Adding one takes no lock. */
enum page_queue { HOST_PAGES, DEVICE_PAGES };
void shadow_queue_page(enum page_queue queue, uintptr_t address);

/* Calls `visit` for each page that was queued, and empties the queue. */
void shadow_drain_queue(enum page_queue queue, void (*visit)(struct span page));

static inline struct span page_around(uintptr_t address) {
  uintptr_t begin = address / PAGE_BYTES * PAGE_BYTES;
  return (struct span){begin, begin + PAGE_BYTES};
}

/* Large arrays are walked from end to end, which huge pages make much cheaper. */
void prefer_huge_pages(struct span memory);

/* Gives the whole pages of a range back to the system, which makes them zero. */
void discard_pages(struct span memory);
