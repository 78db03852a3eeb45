/* Takes a Fortran list item apart, such as `grid%cells(:, first:last, k)`. Its range is the last
 * subscript with a colon, and an item without subscripts has the whole of its last dimension. */
#pragma once

#include <glib.h>

typedef struct fortran_item {
  char *array;         /* grid%cells */
  char *lower, *upper; /* Of the range, and empty where left out. */
  char *fixed;         /* The single indices after the range, as ", k". */
  unsigned fixed_dimensions;
} fortran_item_t;

struct fortran_item fortran_item_parse(const char *expression);
void fortran_item_clear(struct fortran_item *item);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fortran_item_t, fortran_item_clear)
