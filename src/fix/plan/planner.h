/* What the files that make a plan share. Each calls only those that come before it here. */
#pragma once

#include "fix/plan/plan.h"

enum { MOST_OBJECTS = 32, MOST_GUARDS = 3 };

/* Guesses that rank plans: how often a loop and a branch run, and what a part of an array and an
 * allocation cost against a copy of the whole. */
static const double loop_trips = 10, branch_share = 0.5, part_share = 0.1, allocation_share = 0.05;

/* A range that holds only if each of some loops runs. Otherwise it is empty. */
struct bounds {
  struct range range;
  const struct counter *guards[MOST_GUARDS];
  unsigned guard_count;
  bool certain; /* Its first and last bytes are sure to be accessed. */
  bool dense;   /* So are all between them. */
};

/* What a mapping's kernels do with it. */
struct array_use {
  const struct map_item *mapping;
  struct planned_array *array; /* NULL if it is none that is followed. */
  uint32_t objects;
  uint64_t mapped_bytes, used_bytes;
  bool oversized, clobbered;
  bool reads, writes;
  bool fills;            /* Every element of `section` is written. */
  struct bounds section; /* The mapping's, or less. */
  const char *trimmed;   /* How to write it, if it is less. */
};

/* A way to write a pointer at some moment. */
struct name {
  const char *text;
  const struct type *element;
  const struct value *value;
  bool is_member; /* A directive needs a variable instead. */
};

/* A directive's item at one visit. */
struct placed {
  const struct visit *visit;
  struct insertion insertion;
};

/* Statements around which an array stays on the device. */
struct region {
  const struct visit *first, *last;
  uint32_t objects, to, from;
  GArray *directives; /* Of struct placed. */
  uint64_t bytes;     /* On the device. */
  double cost;
};

static inline bool region_holds(const struct region *region, const struct visit *visit) {
  return region->first->first <= visit->first && visit->last <= region->last->last;
}

struct planner {
  const struct flow *flow;
  GHashTable *setbacks; /* By statement_key(): how often its visits wanted different directives. */
};

/* sections.c */
/* The bytes that a step may touch during a visit around it, in values from before that visit. */
struct bounds section_within(const struct flow_step *step, const struct visit *visit);
/* Drops the guards where the range is sure to lie within `whole` in any case; false if it may not.
 */
bool fit_section(struct bounds *section, struct range whole);
bool range_covers(struct range outer, struct range inner);
bool section_covers(const struct bounds *outer, const struct bounds *inner);
/* Whether a range is all of each object that a pointer may point to. */
bool is_whole_object(struct range range, const struct value *pointer, struct moment moment);
poly allocated_size(struct object *object, struct moment moment);

/* names.c */
/* `liked` is a name to prefer. The result's text is NULL if there is none. */
struct name name_pointer(const struct flow *flow, const struct visit *visit, struct moment moment,
                         const struct value *pointer, const char *liked);
/* "[0:n]", or NULL. For a new directive, `like` is a mapping whose words are used if they fit. For
 * a kernel's own clause it is NULL. */
const char *spell_section(const struct flow *flow, const struct visit *visit, struct moment moment,
                          const struct name *name, const struct bounds *section,
                          const struct map_item *like);

/* uses.c */
void describe_use(const struct flow *flow, struct array_use *use, bool may_trim);
uint32_t objects_in(const struct planned_array *array, const struct value *pointer);
/* The same if it is sure to be one object, else 0. */
uint32_t certain_object(const struct planned_array *array, const struct value *pointer);
bool is_inactive(const struct flow_step *step);

/* liveness.c */
/* What a step does to a bit set that flows along the paths, or against them. */
struct effect {
  uint32_t clears, sets;
};
/* The bits before each of the steps from `first` on, and going backwards, those after each. */
uint32_t *flow_forwards(const struct flow *flow, unsigned first, unsigned count,
                        const struct effect *effects);
uint32_t *flow_backwards(const struct flow *flow, unsigned first, unsigned count,
                         const struct effect *effects);
void find_liveness(const struct flow *flow, struct planned_array *array);
/* The directions that a use needs if no region is around it. */
void needed_directions(const struct array_use *use, bool *to, bool *from);

/* updates.c */
/* A place where the host uses an array within a region. */
struct update {
  const struct visit *visit;
  uint32_t objects, certain;
  bool fetches, sends; /* It needs the host's copy to be current; it changes that copy. */
  bool is_whole;
  bool fetches_after; /* The end of a loop's body stands for the loop's condition. */
  struct insertion item;
  double cost;
};
/* What a region maps under one name: an object, or whichever of several one pointer points to. */
struct resident {
  const struct value *pointer;
  struct insertion item;
};
/* A region in the making. */
struct attempt {
  const struct planner *planner;
  const struct planned_array *array;
  struct region *region;
  GPtrArray *statements, *uses;
  GPtrArray *tails; /* Statements that lead out of it, and before which it ends. */
  GPtrArray *accesses;
  struct bounds section;
  const struct map_item *model; /* The mapping that the section comes from. */
  GPtrArray *residents;
  GArray *updates;
  struct obstacle obstacle;
};
const char *statement_key(const struct visit *visit);
unsigned setbacks_at(const struct planner *planner, const struct visit *visit);
bool takes_directives(const struct planner *planner, const struct visit *visit);
/* How often a statement is guessed to run. */
double frequency_of(const struct visit *visit);
bool has_uses(const GPtrArray *uses, const struct visit *visit);
/* The objects of the resident that a pointer is sure to point to, or 0. */
uint32_t certain_in(const struct attempt *attempt, const struct value *pointer);
bool give_up(struct attempt *attempt, const char *reason, struct position position);
bool place_updates(struct attempt *attempt);

/* transfers.c */
/* Keeps the updates that are needed, and settles the directions at the region's ends. */
void decide_transfers(struct attempt *attempt);

/* residents.c */
bool choose_residents(struct attempt *attempt);

/* region.c */
/* NULL, with the reason, if the array cannot stay on the device around these statements. */
struct region *try_region(const struct planner *planner, const struct planned_array *array,
                          GPtrArray *statements, struct obstacle *obstacle);

/* placement.c */
void choose_regions(const struct planner *planner, struct planned_array *array);
bool is_in_region(const struct array_use *use);

/* clauses.c */
/* Describes each use, with a shorter section only where all visits of its clause agree on it. */
void settle_trims(struct plan *plan);
void change_clauses(struct plan *plan);
void add_to_summary(struct planned_array *array, const char *phrase);
