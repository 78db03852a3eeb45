/* Flang's array descriptors, and its tables about derived types. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct dimension {
  int64_t lower_bound, extent, stride; /* The stride is in bytes. */
};

struct descriptor {
  char *data; /* NULL if it is not allocated. */
  uint64_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, flags;
  struct dimension dimensions[];
};
enum { LARGEST_RANK = 15, DERIVED_TYPE = 42, HAS_ADDENDUM = 1 };

struct derived_type;

struct component {
  uint64_t name[3];
  uint8_t genre, category, kind, rank;
  uint64_t offset;
  uint64_t length[2];
  const struct derived_type *type; /* NULL for an intrinsic type. */
  uint64_t rest_of_type[4], length_parameters[8];
  const struct {
    uint64_t genre;
    int64_t value;
  } *bounds; /* A lower and an upper one for each dimension. */
};
enum { DATA_COMPONENT = 1, ALLOCATABLE_COMPONENT = 3 };

struct derived_type {
  uint64_t bindings[8], name[3], size, uninstantiated[5], kind_parameters[6], length_parameters[6];
  /* The start of a descriptor of an array of struct component. */
  const char *components;
  uint64_t component_size, header;
  struct dimension component_range;
};

/* NULL for an intrinsic type. */
static inline const struct derived_type *derived_type_of(const struct descriptor *array) {
  return array->type == DERIVED_TYPE && array->flags & HAS_ADDENDUM
             ? *(const struct derived_type *const *)&array->dimensions[array->rank]
             : 0;
}
