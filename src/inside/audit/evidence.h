/* Gathers, for each site, what its data was used for: the evidence for advice. Needs the lock. */
#pragma once

#include "inside/audit/buffers.h"
#include "ledger/arrays.h"

/* Some bytes of a range, added from the lowest up. Zero-initialised, it is empty. */
struct coverage {
  struct span hull;
  size_t bytes, shortest_run, shortest_gap;
  uintptr_t last_run; /* Where it begins; `shortest_run` leaves it out. */
};

void coverage_add_runs(struct coverage *coverage, uintptr_t at, uint64_t bytes);

ALWAYS_INLINE void coverage_add(struct coverage *coverage, uintptr_t at, uint64_t bytes) {
  if (bytes == ALL_BYTES && at == coverage->hull.end) {
    coverage->hull.end += LINE_BYTES;
    coverage->bytes += LINE_BYTES;
  } else if (bytes) {
    coverage_add_runs(coverage, at, bytes);
  }
}

/* What is left of an upload that later ones have not overwritten. */
struct upload {
  struct span memory, whole;
  uintptr_t base;
  struct site_record *site;
  struct step_record *step;
  double fresh_share; /* Of its bytes, those that the device did not have already. */
  bool with_mapping;  /* It came with the allocation, not later. */
};

/* The device address of the variable's element 0. For an API call that is the copied range. */
uintptr_t transfer_base(const struct transfer *transfer);

void evidence_note_range(const struct clause *clause);

/* A clause, or a question, relies on data that another clause has mapped. */
void evidence_found_present(const struct device_buffer *buffer, const struct clause *clause);
void evidence_presence_asked(const struct device_buffer *buffer);

/* Judges the uploads that filled this memory, before it is overwritten. */
void evidence_end_uploads(struct device_buffer *buffer, struct span memory);
void evidence_upload(struct device_buffer *buffer, const struct transfer *transfer,
                     struct step_record *step);

/* `changed` has the device addresses of the values that the host did not have. */
void evidence_download(const struct device_buffer *buffer, const struct transfer *transfer,
                       struct coverage changed);

/* At the end of the buffer's life. */
void evidence_settle(struct device_buffer *buffer);
