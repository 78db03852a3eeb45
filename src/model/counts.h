/* The six counts that totals, sites, processes and results all have. */
#pragma once

#include "ledger/usage.h"
#include "model/schema.h"

#include <mapwise/meter.h>

/* For a struct with a member `mapwise_counts counts`. */
#define COUNT_FIELDS(owner)                                                                        \
  FIELD(owner, "h2d_bytes", counts.h2d_bytes, REQUIRED),                                           \
      FIELD(owner, "d2h_bytes", counts.d2h_bytes, REQUIRED),                                       \
      FIELD(owner, "h2d_transfers", counts.h2d_transfers, ALWAYS),                                 \
      FIELD(owner, "d2h_transfers", counts.d2h_transfers, ALWAYS),                                 \
      FIELD(owner, "allocations", counts.allocations, ALWAYS),                                     \
      FIELD(owner, "kernels", counts.kernels, ALWAYS)

/* `direction` is UP or DOWN. */
static inline uint64_t bytes_in(const mapwise_counts *counts, int direction) {
  return direction == UP ? counts->h2d_bytes : counts->d2h_bytes;
}

static inline uint64_t copies_in(const mapwise_counts *counts, int direction) {
  return direction == UP ? counts->h2d_transfers : counts->d2h_transfers;
}

/* Both directions together. */
static inline uint64_t bytes_moved(const mapwise_counts *counts) {
  return counts->h2d_bytes + counts->d2h_bytes;
}

static inline uint64_t copies_made(const mapwise_counts *counts) {
  return counts->h2d_transfers + counts->d2h_transfers;
}

static inline void counts_add(mapwise_counts *sum, const mapwise_counts *counts) {
  sum->h2d_bytes += counts->h2d_bytes;
  sum->d2h_bytes += counts->d2h_bytes;
  sum->h2d_transfers += counts->h2d_transfers;
  sum->d2h_transfers += counts->d2h_transfers;
  sum->allocations += counts->allocations;
  sum->kernels += counts->kernels;
}
