/* What an audit saw of one site's data. Offsets count from the variable's base: in bytes in the
 * audited process, and in elements in a profile. */
#pragma once

#include "ledger/extent.h"

enum { UP, DOWN };

/* A link between two sites has a range. What a download carries back has two more: the bytes before
 * and after all its results, which a narrower download would leave out. */
enum link_part { LINK_RANGE, LINK_BEFORE, LINK_AFTER, LINK_PARTS };

struct usage {
  struct extent mapped;             /* By any execution. */
  int64_t common_first, common_end; /* By every execution. */
  uint64_t shortest;
  struct extent used;                  /* Accessed while a mapping that this site made was alive. */
  struct extent read;                  /* Of this site's uploads, what was needed. */
  struct extent written;               /* Of this site's downloads, what had changed. */
  uint64_t fewest_written;             /* In any one download. */
  uint64_t owned;                      /* Mappings that it made. */
  uint64_t used_bytes, enclosed_bytes; /* Summed over those; the second includes the gaps. */
  uint64_t judged_bytes[2], needed_bytes[2];
  bool sometimes_empty; /* An execution named no elements, perhaps of a null pointer. */
  bool escaped;         /* The device address was handed to host code. */
  /* What became of the new values that this site's downloads brought, in bytes. The host read them,
   * or they were sent to a device again. Both err on the high side. */
  uint64_t host_read_bytes, resent_bytes;
  bool maybe_read;     /* Code without hooks ran while some were unread, and may have read them. */
  bool presence_asked; /* By omp_target_is_present() or the `present` modifier, of its data. */
  bool partly_present; /* An implicit map of this site found only a part of its variable. */
  bool unseen;         /* Its array has accesses that were not seen; the array says why. */
  uint32_t alignment;  /* The least of any mapped start in host memory, up to 64; 0 for none. */
};

/* All that kernels touched, by any kind of evidence. */
static inline struct extent usage_touched(const struct usage *usage) {
  return extent_union(usage->used, extent_union(usage->read, usage->written));
}

static inline void usage_add_range(struct usage *usage, struct extent mapped, int64_t common_first,
                                   int64_t common_end, uint64_t shortest) {
  if (extent_is_empty(mapped))
    return;
  bool first = extent_is_empty(usage->mapped);
  usage->common_first = first ? common_first : greater(usage->common_first, common_first);
  usage->common_end = first ? common_end : lesser(usage->common_end, common_end);
  usage->shortest = first || shortest < usage->shortest ? shortest : usage->shortest;
  usage->mapped = extent_union(usage->mapped, mapped);
}
