/* The type of a mapped list item: how large its elements and rows are, and what lies in them. */
#pragma once

#include "debug_info/variables.h"
#include "text/section.h"

struct shape {
  size_t element_size; /* 0 if the type is unknown. */
  size_t row_elements; /* In one index of the section; 0 if that is unknown, or for no array. */
  bool variable_rows;  /* Rows whose length is known only at run time. */
  bool is_pointee;     /* The section is of what a pointer points to, not of an array in place. */
  char row_shape[128]; /* The dimensions after the first, as "[0:128]". */
  Dwarf_Die element;
};

struct shape shape_of(const struct use *use, const struct section *section);

/* The member of an element that holds a byte, as ".items" or ".cells.data"; NULL for padding. */
char *shape_member_at(const struct shape *shape, size_t offset);

/* Writing one bit-field reads its neighbours, so reads of such elements prove nothing. */
bool shape_has_bit_fields(const struct shape *shape);
