/* Describes the model's structs, so that one piece of code creates, copies, loads and saves them
 * all. A member is saved once it has a row in its struct's schema; docs/formats.md explains each.
 *
 * Such a struct starts with a `struct as_loaded`, and comes from schema_create() or schema_copy().
 * Its texts are then never NULL, and neither are its lists. */
#pragma once

#include "ledger/extent.h"
#include "model/storage.h"

#include <stdbool.h>
#include <stddef.h>

/* What it takes to save a struct again just as it was loaded. */
struct as_loaded {
  uint64_t fields;     /* One bit for each field that the file had; 0 if it is from no file. */
  const char *unknown; /* A JSON object of the fields that mapwise does not know, or NULL. */
};

/* For a count whose absence says something else than 0 does. */
struct optional_count {
  bool known;
  uint64_t value;
};

/* Saved as [first, length]. */
struct element_range {
  bool known;
  int64_t first, length;
};

enum field_type {
  COUNT_FIELD,
  INTEGER_FIELD,
  OPTIONAL_COUNT_FIELD,
  REAL_FIELD, /* A time or a share, so never negative. */
  TEXT_FIELD,
  FLAG_FIELD,
  CHOICE_FIELD, /* An enum, saved by name. */
  RANGE_FIELD,
  BOUNDS_FIELD, /* Two int64_t in a row, saved as [first, end]. */
  EXTENT_FIELD, /* Saved as [first, end, head, tail]. */
  STRUCT_FIELD,
  POINTER_FIELD,    /* To a struct, or NULL. */
  LIST_FIELD,       /* A GPtrArray of structs. */
  KEYED_LIST_FIELD, /* The same, saved as an object. A struct's key is its first field. */
  TEXT_LIST_FIELD,
};

enum field_presence {
  IF_SET,   /* Saved unless it is zero or empty. */
  ALWAYS,   /* Always saved, though a file may lack it. */
  REQUIRED, /* Always saved, and a file without it is refused. */
};

/* The names of an enum's values, by value. A value without a name is not saved. */
struct choices {
  const char *const *names;
  size_t count;
};

struct field {
  const char *name;
  size_t offset;
  enum field_presence presence;
  enum field_type type;
  const struct schema *schema;
  struct choices choices;
};

struct schema {
  size_t size;
  const struct field *fields;
  size_t count; /* At most 64. */
};

// clang-format off
#define SCHEMA(type, fields) {sizeof(type), fields, G_N_ELEMENTS(fields)}

/* The compiler picks a plain field's type from its member's. */
#define FIELD(owner, name, member, presence)                                                       \
  {name, offsetof(owner, member), presence,                                                        \
   _Generic(((owner *)0)->member, uint64_t: COUNT_FIELD, int64_t: INTEGER_FIELD,                   \
            struct optional_count: OPTIONAL_COUNT_FIELD, double: REAL_FIELD,                       \
            const char *: TEXT_FIELD, bool: FLAG_FIELD, struct element_range: RANGE_FIELD,         \
            struct extent: EXTENT_FIELD)}
#define CHOICE(owner, name, member, presence, names)                                               \
  {name, offsetof(owner, member), presence, CHOICE_FIELD, .choices = {names, G_N_ELEMENTS(names)}}
#define NESTED(owner, name, member, presence, type, schema)                                        \
  {name, offsetof(owner, member), presence, type, schema}
// clang-format on

static inline void *field_in(const void *instance, const struct field *field) {
  return (char *)instance + field->offset;
}

void *schema_create(const struct schema *schema, struct storage *storage);
/* A copy that shares nothing with the original, so that it can outlive it. */
void *schema_copy(const struct schema *schema, struct storage *storage, const void *original);
