/* What the files that make a plan share. Each calls only those that come before it here. */
#pragma once

#include "fix/plan/plan.h"

enum { MOST_OBJECTS = 32, MOST_GUARDS = 3, MOST_REQUIREMENTS = 4 };

/* Guesses that rank plans: how often a loop runs, a branch with a kernel and a branch without one,
 * and what a part of an array and an allocation cost against a copy of the whole. */
static const double loop_trips = 10, branch_share = 0.5, host_branch_share = 0.1, part_share = 0.1,
                    allocation_share = 0.05;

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

/* Where words are to be written. */
struct viewpoint {
  const struct flow *flow;
  const struct visit *visit;
  struct moment moment;
};

static inline struct viewpoint view_before(const struct flow *flow, const struct visit *visit) {
  return (struct viewpoint){flow, visit, visit->before};
}

/* When and where a region maps. If it does not, the clauses within it copy as they always did. */
struct selectors {
  poly device; /* NULL for the default. */
  /* The innermost first. Each is a value that must not be 0, or a loop that must run. */
  struct requirement {
    poly condition;
    const struct counter *loop;
  } requirements[MOST_REQUIREMENTS];
  unsigned count;
  const char *loop_test; /* The condition of the region's own loop, as it is first tested. */
};

/* A way to write a pointer or an integer at some moment. */
struct name {
  const char *text;
  const struct type *element;
  const struct value *value;
  bool is_member;  /* A directive needs a variable instead. */
  bool is_array;   /* It is no pointer, so that its name alone means all of it. */
  bool is_wide;    /* An integer of 64 bits. */
  bool may_throw;  /* It calls a method of the user's. */
  GSList *getters; /* New ones that it calls. */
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
  struct bounds section;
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

/* observations.c */
void observe(struct array_use *use, GArray *observations);
/* Takes up those that no use has. */
void observe_the_rest(const struct flow *flow, GArray *observations);

/* sections.c */
/* The bytes that a step may touch during a visit around it, in values from before that visit. */
struct bounds section_within(const struct flow_step *step, const struct visit *visit);
/* Drops the guards where the range is sure to lie within `whole` in any case; false if it may not.
 */
bool fit_section(struct bounds *section, struct range whole);
/* Whether a <= b is certain wherever the section's guards hold. */
bool at_most_within(const struct bounds *section, poly a, poly b);
bool ranges_equal(struct range a, struct range b);
bool range_covers(struct range outer, struct range inner);
bool section_covers(const struct bounds *outer, const struct bounds *inner);
/* Whether a range is all of each object that a pointer may point to. */
bool is_whole_object(struct range range, const struct value *pointer, struct moment moment);
poly allocated_size(struct object *object, struct moment moment);

/* vocabulary.c */
/* Of struct name. The array lasts until the next call for another viewpoint. */
const GArray *integers_at(struct viewpoint view);
/* `liked` is a name to prefer; without one, the oldest is. The text is NULL if there is none. */
struct name name_pointer(struct viewpoint view, const struct value *pointer, const char *liked);

/* spelling.c */
/* "[0:n]" for the user's own clause, or NULL. */
const char *spell_section(const struct flow *flow, const struct map_item *mapping,
                          const struct bounds *section);
/* An item of a new directive, whose base is NULL if it has no words. Those of `like` are used if
 * they fit. */
struct insertion spell_item(struct viewpoint view, const struct name *name,
                            const struct bounds *section, const struct selectors *selectors,
                            const struct map_item *like);

/* uses.c */
void describe_use(const struct flow *flow, struct array_use *use, bool may_trim);
uint32_t objects_in(const struct planned_array *array, const struct value *pointer);
/* The same if it is sure to be one object, else 0. */
uint32_t certain_object(const struct planned_array *array, const struct value *pointer);
bool has_uses(const GPtrArray *uses, const struct visit *visit);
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

/* attempt.c */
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
  unsigned parts; /* How many of the clauses' sections it is as large as. */
  struct selectors selectors;
  const struct map_item *model; /* The mapping that the section comes from. */
  GPtrArray *residents;
  GArray *updates;
  struct obstacle obstacle;
};
const char *statement_key(const struct visit *visit);
unsigned setbacks_at(const struct planner *planner, const struct visit *visit);
bool may_edit(const struct planner *planner, const struct visit *visit);
/* The same, but not for lines that #if leaves out. */
bool takes_directives(const struct planner *planner, const struct visit *visit);
/* How often a statement is guessed to run. */
double frequency_of(const struct planned_array *array, const struct visit *visit);

/* The objects of the resident that a pointer is sure to point to, or 0. */
uint32_t certain_in(const struct attempt *attempt, const struct value *pointer);
bool give_up(struct attempt *attempt, const char *reason, struct position position);

/* update_items.c */
bool add_whole_update(struct attempt *attempt, struct update update, const struct flow_step *step);
bool add_updates(struct attempt *attempt, struct update update, GPtrArray *accesses, bool in_parts);

/* updates.c */
bool place_updates(struct attempt *attempt);

/* transfers.c */
/* Keeps the updates that are needed, and settles the directions at the region's ends. */
void decide_transfers(struct attempt *attempt);

/* tails.c */
/* Finds the statements that lead out of a region, and what the host does outside those. */
bool find_tails(struct attempt *attempt);
/* Whether `target data` can be used. Clang ends the program if an exception leaves that, and
 * refuses a structured binding within it. */
bool is_structured(const struct attempt *attempt);

/* selectors.c */
/* Takes over the `if` and `device` clauses of the kernels. */
bool share_selectors(struct attempt *attempt);
/* Adds the conditions under which a use is sure to come. False if they cannot be written. */
bool await_use(struct attempt *attempt, const struct array_use *use);

/* residents.c */
bool choose_residents(struct attempt *attempt);

/* region.c */
/* NULL, with the reason, if the array cannot stay on the device around these statements. */
struct region *try_region(const struct planner *planner, const struct planned_array *array,
                          GPtrArray *statements, struct obstacle *obstacle);

/* placement.c */
void choose_regions(const struct planner *planner, struct planned_array *array);
/* NULL if there is none. */
const struct region *region_around(const struct planned_array *array, const struct visit *visit);

/* device_memory.c */
/* Sets the plan's figures for memory. False if no array had to lose its regions. */
bool evict_arrays(struct plan *plan, uint64_t most_bytes);

/* clauses.c */
/* Describes each use, with a shorter section only where all visits of its clause agree on it. */
void settle_trims(struct plan *plan);
void change_clauses(struct plan *plan);
void add_to_summary(struct planned_array *array, const char *phrase);
