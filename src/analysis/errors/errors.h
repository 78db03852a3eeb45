/* Turns a mapping bug that an audit has seen into a finding: what happened, and the cure. */
#pragma once

#include "model/array.h"
#include "model/finding.h"

/* All that is known of one bug. See struct fault_record. Extents are in the site's elements, and
 * stacks are lists of struct location. */
struct seen_fault {
  enum fault_kind kind;
  enum fault_cause cause;
  const struct site *site;
  const struct site *other, *culprit, *kernel, *reader; /* Each may be NULL. */
  const struct array *array;                            /* Or NULL. */
  const GPtrArray *array_sites;                         /* All that name the array. */
  struct place access; /* Its line is 0 if the fault is no access. */
  GPtrArray *stack, *host_write;
  /* The place at or above another before which a directive may be put. */
  struct place (*place_for_directive)(struct place place, enum language language);
  const char *name, *library; /* Or "". */
  uint64_t count;
  bool by_kernel, writes, after_unmap;
  struct extent affected;
  bool origin_moves; /* The extents may run through several rows, so no section gives them. */

  const char *member; /* Of a struct, as ".items", if the fault is in one; or NULL. */
  int64_t object_end; /* SECTION_PAST_OBJECT. */
  uint64_t clobbered_bytes;
  bool clobbers_all; /* Of `affected`, with no gaps. */
};

/* NULL for a kind of fault that does not exist. */
struct finding *describe_fault(struct storage *storage, const struct seen_fault *fault);
