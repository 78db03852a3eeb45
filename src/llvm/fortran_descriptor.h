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
  const char *name;
  uint64_t name_length, name_header;
  uint8_t genre, category, kind, rank;
  uint64_t offset;
  uint64_t length_genre, length;   /* Of a string. */
  const struct derived_type *type; /* NULL for an intrinsic type. */
  uint64_t rest_of_type[4], length_parameters[8];
  const struct {
    uint64_t genre;
    int64_t value;
  } *bounds; /* A lower and an upper one for each dimension. */
};
enum { DATA_COMPONENT = 1, ALLOCATABLE_COMPONENT = 3 };
enum { COMPLEX_CATEGORY = __clang_major__ < 20 ? 2 : 3, CHARACTER_CATEGORY };

struct derived_type {
  uint64_t bindings[8], name[3], size, uninstantiated[5], kind_parameters[6], length_parameters[6];
  /* The start of a descriptor of an array of struct component. */
  const char *components;
  uint64_t element_size, header;
  struct dimension component_range;
};

/* NULL for an intrinsic type. */
static inline const struct derived_type *derived_type_of(const struct descriptor *array) {
  return array->type == DERIVED_TYPE && array->flags & HAS_ADDENDUM
             ? *(const struct derived_type *const *)&array->dimensions[array->rank]
             : 0;
}

#define FOR_EACH_COMPONENT(component, type)                                                        \
  for (const struct component *(component) = (const void *)(type)->components;                     \
       (const char *)(component) <                                                                 \
       (type)->components + (type)->component_range.extent * (type)->component_range.stride;       \
       (component) = (const void *)((const char *)(component) + (type)->component_range.stride))

/* For a component in place. */
static inline uint64_t component_elements(const struct component *component) {
  uint64_t count = 1;
  for (uint64_t i = 0; component->bounds && i < component->rank; i++) {
    int64_t extent = component->bounds[2 * i + 1].value - component->bounds[2 * i].value + 1;
    count *= extent > 0 ? (uint64_t)extent : 0;
  }
  return count;
}

/* The bytes of its type that it fills. That is a descriptor for a pointer or an allocatable. */
static inline uint64_t component_size(const struct component *component) {
  if (component->genre != DATA_COMPONENT)
    return sizeof(struct descriptor) + component->rank * sizeof(struct dimension);
  return component_elements(component) *
         (component->type                             ? component->type->size
          : component->category == COMPLEX_CATEGORY   ? 2 * (uint64_t)component->kind
          : component->category == CHARACTER_CATEGORY ? component->length * component->kind
                                                      : component->kind);
}
