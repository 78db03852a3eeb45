/* The host objects that have been mapped and are still alive, and the steps of their history.
 * Needs the lock. */
#pragma once

#include "base/span.h"
#include "inside/audit/call_stacks.h"
#include "ledger/arrays.h"

/* The new values that one site's downloads have brought, as far as they may still be unread. */
struct delivery {
  struct span hull;
  struct site_record *site;
  struct step_record *step;
  uint64_t library_calls; /* Their count at the latest of those downloads. */
  struct delivery *next;
};

struct live_array {
  struct span host; /* For STORAGE_UNKNOWN, only what has been mapped. */
  struct array_record *record;
  struct delivery *deliveries;

  /* The latest of each, to name the cause of an error. */
  struct site_record *kernel_write; /* NULL once the host has written. */
  stack_id host_write;
  struct site_record *absent_copy[2]; /* A clause that found nothing on the device to copy. */

  /* The first kernel to read it after an upload of current values. */
  struct site_record *first_reader;
  bool awaits_reader;
  bool bypassed; /* A kernel has reached it through a host pointer. */

  /* Libraries have been given pointers into it: the lowest since the last directive, or 0. */
  uintptr_t lent_from;
  stack_id lent_at;
  bool lent_since_upload;
};

/* The array at an address, or NULL. */
struct live_array *array_at(uintptr_t address);

/* The lowest that overlaps a span, or NULL. */
struct live_array *array_in(struct span host);

/* The array at the start of a span that `site` names. It is made if need be. */
struct live_array *array_for(struct span host, const struct site_record *site);

void array_remove(struct live_array *array);

/* Reports a section, with its variable's element 0 at `base`, that leaves the host's object. */
void array_check_bounds(const struct live_array *array, struct span section, uintptr_t base,
                        struct site_record *site, stack_id stack);

/* Its sites get no advice from now on. `function` may be NULL. */
void array_mark_unseen(struct array_record *array, enum unseen_reason reason, const char *function);

/* Advances the clock of the history. */
void history_tick(void);
uint64_t history_time(void);

/* Notes that a step happens now. `array` and `site` may be NULL. */
struct step_record *history_step(enum step_kind kind, struct array_record *array,
                                 struct site_record *site, stack_id stack);
