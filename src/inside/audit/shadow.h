/* Reading and changing the shadow of whole ranges. */
#pragma once

#include "base/span.h"
#include "inside/audit/layout.h"

/* True once the shadow is there. */
extern bool shadow_ready;

/* Sets aside the address space. False, with errno, if the system refuses. */
bool shadow_reserve(void);

/* Neighbouring bytes whose states agree in the bits that were asked for. */
struct run {
  struct span span;
  uint8_t state;
};

/* The run at the start of `within`; an empty one if `within` is empty. */
struct run shadow_run(struct span within, uint8_t mask);

/* The loop's body may change the shadow of its run. */
#define FOR_EACH_RUN(run_name, within, mask)                                                       \
  for (struct run run_name = shadow_run(within, mask); span_size(run_name.span);                   \
       (run_name) = shadow_run((struct span){(run_name).span.end, (within).end}, mask))

/* The bits that all bytes have. */
uint8_t shadow_common(struct span span);

void shadow_change(struct span span, uint8_t clear, uint8_t set);
void shadow_set(struct span span, uint8_t state);

/* Has the host's hooks look at these pages' shadow. */
void shadow_mark_pages(struct span span);
bool shadow_any_page_marked(struct span span);

/* Calls `visit` for each page that was queued, and empties the queue. */
void shadow_drain_queue(void (*visit)(struct span page));

static inline struct span page_around(uintptr_t address) {
  uintptr_t begin = address / PAGE_BYTES * PAGE_BYTES;
  return (struct span){begin, begin + PAGE_BYTES};
}

/* Large arrays are walked from end to end, which huge pages make much cheaper. */
void prefer_huge_pages(struct span memory);
