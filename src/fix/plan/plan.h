/* From what a program can do, and what one run of it did, to the changes that make it copy less.
 * The source alone decides what is safe. The run only says what is worth changing. */
#pragma once

#include "fix/flow/flow.h"
#include "source/rewrite.h"

/* What the audit saw of one variable at one line. */
struct observation {
  const char *path; /* As in struct source_file. */
  unsigned line;
  const char *variable;
  uint64_t moved_bytes;
  uint64_t mapped_bytes, used_bytes; /* By one execution. */
  bool oversized, clobbered;
  bool is_planned; /* It belongs to an array of the plan. */
  bool has_error;  /* Any other than clobbered host data. */
};

/* How far the changes to an array may go. A failed check lowers it. */
enum freedom { ANY_CHANGE, KEEP_UPLOADS, NO_CHANGE };

/* Objects that one clause may map, such as two whose pointers are swapped. Most are alone. */
struct planned_array {
  const char *name;
  GPtrArray *objects, *uses;
  GPtrArray *steps; /* What the host does to it. */
  uint64_t moved_bytes;
  struct obstacle obstacle; /* Why it is left alone. */
  enum freedom freedom;
  bool may_stay; /* On the device. The limit on its memory clears this. */

  bool stayed_in_vain; /* The check found that its regions save nothing. */

  /* By step: a bit for each object. */
  uint32_t *live;    /* Its value may be read later. */
  uint32_t *defined; /* Something may have written it. */

  GPtrArray *regions;
  struct obstacle limit;     /* Why it does not stay on the device for longer. */
  struct position oversized; /* A clause that could not be narrowed, if it has a file. */
  GPtrArray *summary;        /* Phrases that say what was changed. */
};

struct plan {
  const struct flow *flow;
  GPtrArray *arrays; /* The heaviest first. */
  GHashTable *uses;  /* By mapping. */
  struct rewrite rewrite;
  uint64_t device_bytes; /* At the peak, in the run that was observed. */
  uint64_t kernel_bytes; /* The same without the new regions. */
};

struct plan *plan_new(const struct flow *flow, GArray *observations);
/* Decides the changes, within each array's freedom. It may be called again. */
void plan_changes(struct plan *plan, uint64_t most_device_bytes);
/* Whether one of the array's clauses has the name that the audit gives a variable. */
bool array_is_called(const struct planned_array *array, const char *variable);
