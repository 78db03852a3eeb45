/* Keeps the shapes of the arrays in a Fortran program's map clauses. */
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/records.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/subscriber.h"

static void keep(const struct fortran_shape *shape) {
  struct shape_record **slot =
      (struct shape_record **)record_slots(&(struct record_key){RECORD_SHAPE, 0, {shape->item}}, 1);
  if (!*slot) {
    *slot = ledger_add(RECORD_SHAPE, sizeof **slot);
    (*slot)->shape = *shape;
  }
  struct fortran_shape *kept = &(*slot)->shape;
  if (kept->row_elements != shape->row_elements)
    kept->row_elements = 0;
  kept->lower_bound_varies |= kept->lower_bound != shape->lower_bound;
  kept->first = lesser(kept->first, shape->first);
}

/* Called for each dimension of a list item, the last one first, and then once to say that there is
 * no other. `first` is where the item's section begins, from 0. */
EXPORT void mapwise_fortran_dimension(uint64_t item, uint64_t element_size, uint64_t is_dimension,
                                      int64_t lower_bound, int64_t extent, int64_t first);

void mapwise_fortran_dimension(uint64_t item, uint64_t element_size, uint64_t is_dimension,
                               int64_t lower_bound, int64_t extent, int64_t first) {
  static _Thread_local struct fortran_shape shape;
  shape.item = item;
  shape.element_size = element_size;
  if (is_dimension && shape.rank++ == 0) {
    shape.row_elements = 1;
    shape.lower_bound = lower_bound;
    shape.first = first;
  } else if (is_dimension) {
    shape.row_elements *= extent;
    shape.first = shape.first * extent + first;
  } else {
    if (subscriber && ledger_open()) {
      tracer_lock();
      keep(&shape);
      tracer_unlock();
    }
    shape = (struct fortran_shape){0};
  }
}
