/* One traced process's ledger, read back, and turned into a profile. */
#pragma once

#include "debug_info/shape.h"
#include "ledger/ledger.h"
#include "model/document.h"

/* What is known of one of the ledger's sites. */
struct site_view {
  const struct site_record *site;
  json_t *json;
  struct shape shape;
  int64_t origin; /* Where element 0 lies, in bytes from the base that the runtime was given. */
};

struct process {
  char *path;
  GMappedFile *file;
  const struct ledger_header *header;
  double seconds_per_tick;
  bool finished;
  GHashTable *views;         /* By reference. */
  GHashTable *fortran_files; /* By the name of a kernel. */
};

/* NULL if the process died before its ledger had a header. */
struct process *process_open(const char *path, double seconds_per_tick);
void process_free(void *process);

/* The record of that kind after `previous`, or the first for NULL. */
const void *process_next(const struct process *process, enum record_kind kind,
                         const void *previous);
const char *process_text(const struct process *process, reference text);
struct site_view *process_view(const struct process *process, reference site);

/* The file that holds a code address. A device image is found where the audit has kept it. */
struct module *process_module(const struct process *process, reference path);

json_t *process_profile(struct process *process, bool audit);

/* The names of the kinds of waste in a site's "costs". */
extern const char *const waste_names[WASTE_KINDS];

static inline bool is_clause(const struct site_record *site) {
  return site->origin == FROM_CLAUSE || site->origin == FROM_MAPPER ||
         site->origin == FROM_DESCRIPTOR;
}

/* The steps of process_profile(). */
void describe_site(const struct process *process, struct site_view *view, bool audit);
/* `declared` is the line of the variable's declaration. */
void describe_usage(const struct process *process, struct site_view *view, unsigned declared);
void describe_links(const struct process *process, enum record_kind kind);
void describe_faults(const struct process *process, json_t *profile);
void describe_unseen_code(const struct process *process, json_t *profile);

/* Gives `object` the file, line and source text of a call, from its return address. */
bool describe_call(const struct process *process, struct code_address call, json_t *object);

/* A reach in bytes from the runtime's base, as one in the site's elements. */
struct extent in_elements(const struct site_view *view, struct extent bytes);
