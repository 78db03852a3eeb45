/* What the analysis knows of an integer or a pointer, and of the memory that holds them. */
#pragma once

#include "fix/flow/polynomial.h"
#include "source/syntax.h"

/* What keeps an array from being improved: "is handed to fftw_plan", at some line. */
struct obstacle {
  const char *reason; /* NULL if there is none. */
  struct position position;
};

/* A variable, a function, or what one line allocates when reached by one chain of calls. */
struct object {
  unsigned id;
  const struct source_variable *variable;
  struct function *function;
  GPtrArray *cells;
  bool is_many;           /* Several are alive at once. */
  bool escaped;           /* Code that cannot be seen may use it. */
  bool is_blurred;        /* Something has changed it at an unknown offset. */
  bool has_device_copy;   /* It is no array, and it stays mapped from one kernel to the next. */
  bool differs_on_device; /* A kernel has changed that copy. */
  struct obstacle obstacle;
};

/* Values never change. NULL is one of which nothing is known or needed, such as a float. */
struct value {
  poly number; /* An integer, or a pointer's offset in bytes from the start of its object. */
  bool is_pointer, maybe_null, maybe_unset;
  bool maybe_foreign; /* It may point to what has escaped, or to memory of a library's own. */
  unsigned identity;  /* Pointers with the same identity point into the same object. */
  int64_t first, end; /* If `end` is not 0, the offset stays within this array in a struct. */
  const struct source_variable *base; /* Within a kernel: the mapped pointer that it comes from. */
  unsigned count;
  struct object *objects[]; /* By id. */
};

struct object *object_new(void);
void block_object(struct object *object, const char *reason, struct position position);
void block_objects(const struct value *pointer, const char *reason, struct position position);

const struct value *integer_value(poly number);
const struct value *pointer_value(struct object *object);
const struct value *null_pointer(void);
const struct value *unset_pointer(void);
const struct value *foreign_pointer(void);
struct value *copy_value(const struct value *value);
unsigned new_identity(void);

/* These take any value for the kind that they need. */
poly number_of(const struct value *value);
const struct value *as_pointer(const struct value *value);

const struct value *moved_by(const struct value *pointer, poly bytes);
const struct value *join_values(const struct value *a, const struct value *b);
/* Whether `a` may point wherever `b` may, leaving offsets aside. */
bool includes_targets(const struct value *a, const struct value *b);
bool points_to(const struct value *pointer, const struct object *object);
bool may_alias(const struct value *a, const struct value *b);
bool same_object(const struct value *a, const struct value *b);
/* The one object that a valid pointer points into, or NULL. */
struct object *only_object(const struct value *pointer);
