/* All that a program can do to its arrays, for any input. It comes from following the source from
 * main() into each call, with symbols for what the input decides, and each loop until nothing more
 * is learned. */
#pragma once

#include "fix/flow/store.h"

/* Bytes from the start of an object. */
struct range {
  poly start, end; /* NULL if they are unknown. */
};

enum flow_step_kind {
  PLAIN_STEP,
  READ_STEP,
  WRITE_STEP,
  BIRTH_STEP,   /* The object is made, with no contents. */
  RELEASE_STEP, /* It is freed. */
  MOVE_STEP,    /* It may be given another address or size. */
  SWITCH_DEVICE_STEP,
  EXIT_STEP, /* The program ends. */
  THROW_STEP,
};

/* A node of the control flow graph. */
struct flow_step {
  enum flow_step_kind kind;
  unsigned index;
  const struct flow_step *previous[2];
  struct visit *visit;
  struct position position;
  const struct value *pointer;
  poly size;    /* NULL if any part of the object may be meant. */
  bool guarded; /* It may not happen although its statement runs. */
  bool on_device;
};

/* The local variables in scope, innermost first. */
struct scope {
  const struct source_variable *variable;
  const struct scope *next;
};

struct moment {
  const struct store *store;
  const struct scope *scope;
};

/* `for (i = low; i < high; i += stride)`, however it is written, or the same values backwards. */
struct counter {
  const struct symbol *symbol; /* NULL for another kind of loop. */
  poly low, high;
  poly stride;
  bool is_unsigned; /* `high` cannot be negative. */
};

/* A statement as it is reached by one chain of calls. Its steps are those from `first` to `last`,
 * and its children are its own statements and the bodies of the functions that it calls. */
struct visit {
  const struct syntax *node;
  struct visit *parent;
  GPtrArray *children;
  unsigned first, last;
  unsigned clock; /* Symbols that are this young come from within it. */
  const struct function *function;
  const struct value *self;
  struct moment before, after;
  bool is_body;     /* Of a function. */
  bool conditional; /* It may be skipped although its parent runs. */
  bool editable;    /* A directive may go before or after it. */
  bool is_entered;  /* A jump leads into it. */
  bool breaks;      /* A jump other than `continue` leaves one of its statements. */
  bool falls_through;
  GPtrArray *exits; /* The visits of the jumps that leave it; NULL if there are none. */
  poly condition;   /* For the first branch of an `if`: what is not 0 there. It may be NULL. */
  struct counter counter;
  const struct scope *loop_scope; /* What is in scope in a loop, outside its body. */
};

/* One item of a directive's map clauses at one visit, or an array that a kernel maps implicitly. */
struct map_item {
  struct visit *visit;
  const struct pragma_item *item; /* NULL if it is implicit. */
  const char *name;
  const struct syntax *base, *length;
  const struct value *pointer; /* To element 0. */
  const struct type *element;
  poly element_size;
  struct range section;
  poly device, condition; /* Of the directive's `device` and `if` clauses, or NULL. */
  bool to, from;
  bool is_enclosed;     /* A `target data` around it has mapped the array. */
  bool is_aliased;      /* The directive may reach the array by another name too. */
  bool is_mapped_again; /* By a directive within its own. */
  GPtrArray *accesses;  /* The steps of kernels that may use it. */
};

struct flow {
  const struct program *program;
  GPtrArray *steps, *mappings;
  GPtrArray *stops; /* The steps that exit or throw. */
  struct visit *root;
  GHashTable *objects;    /* By variable or function. */
  GHashTable *unfollowed; /* The functions that may also run where they were not followed. */
  GArray *obstacles;      /* Of struct obstacle: why directives were not followed. */
};

/* NULL if the program is too large to follow. */
struct flow *follow_program(const struct program *program);

struct object *object_for(const struct flow *flow, const void *variable_or_function);
/* NULL if the name means none. */
const struct source_variable *find_variable(const struct program *program,
                                            const struct scope *scope, const char *name);
poly size_at(const struct flow *flow, struct moment moment, const struct type *type);

/* NULL for an operator whose result is not followed. */
poly integer_operation(poly a, const char *operation, poly b);

/* A vector is taken for a pointer to its elements, followed by their count. */
static inline const struct value *length_of(const struct value *vector) {
  return moved_by(vector, poly_number(sizeof(void *)));
}

static inline bool is_loop(const struct syntax *node) {
  return node->kind == LOOP_NODE || node->kind == DO_NODE || node->kind == RANGE_LOOP_NODE;
}

static inline bool may_leave_before(const struct visit *visit, unsigned step) {
  return visit->exits && ((const struct visit *)visit->exits->pdata[0])->last < step;
}

static inline bool visit_holds(const struct visit *visit, unsigned step) {
  return visit->first <= step && step <= visit->last;
}
