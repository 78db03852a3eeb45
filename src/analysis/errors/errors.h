/* Turns a mapping bug that an audit has seen into a finding: what happened, and the cure. */
#pragma once

#include "model/finding.h"

/* All that is known of one bug. Extents are in the site's elements. */
struct seen_fault {
  enum fault_kind kind;
  const struct site *site;  /* The clause responsible. */
  const struct site *other; /* The one that was skipped or came first, or NULL. */
  struct place access;      /* Its line is 0 if the fault is no access. */
  uint64_t count;
  bool writes, after_unmap;
  struct extent affected;

  const char *member; /* HOST_POINTER_IN_STRUCT: the pointer, as ".items"; NULL if unknown. */
  uint64_t clobbered_bytes;
  bool clobbers_all; /* Of `affected`, with no gaps. */
};

/* NULL for a kind of fault that does not exist. */
struct finding *describe_fault(struct storage *storage, const struct seen_fault *fault);
