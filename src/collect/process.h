/* One traced process's ledger, read back. */
#pragma once

#include "debug_info/shape.h"
#include "ledger/ledger.h"
#include "model/profile.h"

/* What is known of one of the ledger's sites. */
struct site_view {
  const struct site_record *record;
  struct site *site;
  struct shape shape;
  const char *components; /* Of a Fortran element, as the ledger lists them. */
  int64_t origin;    /* Where element 0 lies, in bytes from the base that the runtime was given. */
  bool origin_moves; /* As for `m[i][2:5]` in a loop over `i`; `origin` is then the lowest. */
};

struct process {
  char *path;
  GMappedFile *file;
  const struct ledger_header *header;
  double seconds_per_tick;
  bool finished;
  struct profile *profile; /* Of this process alone. */
  GPtrArray *views;
  GHashTable *views_by_reference;
  GHashTable *stacks, *arrays; /* By reference, as far as they have been described. */
  GHashTable *fortran_files;   /* By the name of a kernel. */
  GHashTable *fortran_shapes;  /* By their items, once one has been asked for. */
};

/* NULL if the process died before its ledger had a header. */
struct process *process_open(const char *path, double seconds_per_tick);
void process_free(void *process);

/* The record of that kind after `previous`, or the first for NULL. */
const void *process_next(const struct process *process, enum record_kind kind,
                         const void *previous);
/* NULL unless the reference leads to a record of that kind. */
const void *process_record(const struct process *process, enum record_kind kind, reference record);
const char *process_text(const struct process *process, reference text);
struct site_view *process_view(const struct process *process, reference site);

/* The file that holds a code address. A device image is found where the audit has kept it. */
struct module *process_module(const struct process *process, reference path);

reference process_reference(const struct process *process, const void *record);

static inline bool is_clause(const struct site_record *record) {
  return record->origin == FROM_CLAUSE || record->origin == FROM_MAPPER ||
         record->origin == FROM_DESCRIPTOR;
}
