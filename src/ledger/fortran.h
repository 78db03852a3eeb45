/* What `mapwise fc`, the audit's library and the command agree on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Flang maps an allocatable, a pointer and some other arrays as a descriptor, in several pieces,
 * and then the data. `mapwise fc` gives them all one name, with this in front of the list item. */
#define DESCRIPTOR_MARK "@"
/* After that mark, for a named constant: no clause can change how it is mapped either. */
#define CONSTANT_MARK "="

/* A function that takes a scalar whose old value the next kernel does not need. */
#define UNREAD_SCALAR_MARK "mapwise_fortran_unread"
/* In front of a scalar's name, a function that stands for a kernel's assignment to its copy. */
#define ASSIGNED_SCALAR_MARK "mapwise_fortran_assigned_"
/* The same for a `nowait` kernel, which may not have started when its directive ends. */
#define ASSIGNED_LATER_MARK "mapwise_fortran_later_assigned_"

/* A function that returns its argument, which is the address of the pointer in a component. */
#define COMPONENT_POINTER_MARK "mapwise_fortran_component"

/* In front of a number, a function that stands for the start of that line in a kernel. */
#define LINE_MARK "mapwise_fortran_line_"

/* The variable of the environment that gives the pass the path of the user's own file. */
#define SOURCE_VARIABLE "MAPWISE_FORTRAN_SOURCE"

/* `mapwise fc` numbers each list item, and puts that number where its name has a column. */
static inline uint64_t fortran_item_key(uint32_t line, uint32_t number) {
  return (uint64_t)line << 32 | number;
}

/* The shape of the array that a list item names. A row is one index of its last dimension. Where
 * single indices end the item, as in `t(1:n, j)`, the array is that column or plane. */
struct fortran_shape {
  uint64_t item;
  uint64_t element_size; /* 0 if the compiler does not know it. */
  uint64_t rank;
  int64_t row_elements; /* 0 if it differs between executions, or if the array has a stride. */
  int64_t lower_bound;  /* Of the last dimension. */
  int64_t first;        /* The lowest element that the item has named. */
  bool lower_bound_varies;
  bool has_gaps; /* The item has not always been contiguous. */
};

/* What a call into Fortran's runtime library does with an argument. */
enum fortran_use {
  READS_ARRAY = 0,
  WRITES_ARRAY = 1,
  READS_BYTES = 2,
  WRITES_BYTES = 3,
  ON_DEVICE = 4
};
