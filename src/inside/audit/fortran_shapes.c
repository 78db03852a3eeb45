/* Keeps the shapes of the arrays in a Fortran program's map clauses. `mapwise fc` has the program
 * describe each list item just before it is mapped: first its dimensions, and then its type. */
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/records.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/subscriber.h"
#include "llvm/fortran_descriptor.h"

#include <inttypes.h>
#include <stdio.h>

EXPORT void mapwise_fortran_dimension(int64_t lower_bound, int64_t extent, int64_t first,
                                      int64_t last);
/* `fixed` counts the single indices that the item ends with. */
EXPORT void mapwise_fortran_array(uint64_t item, uint64_t fixed, const struct descriptor *array);
EXPORT void mapwise_fortran_element(uint64_t item, uint64_t fixed,
                                    const struct descriptor *element);
/* The item's place in its array, for maps that Flang would misplace. */
EXPORT int64_t mapwise_fortran_first_byte(void);
EXPORT int64_t mapwise_fortran_last_byte(void);

static _Thread_local struct {
  struct section_bounds {
    int64_t lower_bound, extent, first, count; /* `first` counts from 0. */
  } dimensions[LARGEST_RANK];
  uint64_t rank;
  int64_t first_byte, bytes;
} current;

struct component_list {
  char text[16384], name[512];
  size_t length;
};

/* One line for each component, at any depth: its offset, its size, and a name such as "%x". */
static void list_components(struct component_list *list, const struct derived_type *type,
                            uint64_t offset, size_t name_length) {
  enum { MOST_LISTED_ELEMENTS = 16 };
  FOR_EACH_COMPONENT(component, type) {
    size_t room = sizeof list->name - name_length,
           added = (size_t)snprintf(list->name + name_length, room, "%%%.*s",
                                    (int)component->name_length, component->name);
    uint64_t count = component_elements(component);
    if (component->genre == DATA_COMPONENT && component->type && count <= MOST_LISTED_ELEMENTS &&
        added < room) {
      for (uint64_t i = 0; i < count; i++)
        list_components(list, component->type,
                        offset + component->offset + i * component->type->size,
                        name_length + added);
    } else if (list->length < sizeof list->text) {
      list->length += (size_t)snprintf(list->text + list->length, sizeof list->text - list->length,
                                       "%" PRIu64 " %" PRIu64 " %s\n", offset + component->offset,
                                       component_size(component), list->name);
    }
  }
}

static reference components_of(const struct descriptor *element) {
  static struct component_list list;
  list.length = 0;
  if (derived_type_of(element))
    list_components(&list, derived_type_of(element), 0, 0);
  return list.length && list.length < sizeof list.text ? ledger_text(list.text) : 0;
}

static void keep(const struct fortran_shape *shape, const struct descriptor *element) {
  struct shape_record **slot =
      (struct shape_record **)record_slots(&(struct record_key){RECORD_SHAPE, 0, {shape->item}}, 1);
  if (!*slot) {
    *slot = ledger_add(RECORD_SHAPE, sizeof **slot);
    (*slot)->shape = *shape;
    (*slot)->components = components_of(element);
  }
  struct fortran_shape *kept = &(*slot)->shape;
  if (kept->element_size != shape->element_size)
    kept->element_size = 0;
  if (kept->row_elements != shape->row_elements)
    kept->row_elements = 0;
  kept->lower_bound_varies |= kept->lower_bound != shape->lower_bound;
  kept->has_gaps |= shape->has_gaps;
  kept->first = lesser(kept->first, shape->first);
}

static bool has_stride(const struct descriptor *array) {
  int64_t stride = (int64_t)array->element_size;
  for (size_t i = 0; i < array->rank; stride *= array->dimensions[i++].extent)
    if (array->dimensions[i].extent > 1 && array->dimensions[i].stride != stride)
      return true;
  return false;
}

void mapwise_fortran_dimension(int64_t lower_bound, int64_t extent, int64_t first, int64_t last) {
  if (current.rank < LARGEST_RANK)
    current.dimensions[current.rank++] =
        (struct section_bounds){lower_bound, extent, first, greater(last - first + 1, 0)};
}

void mapwise_fortran_element(uint64_t item, uint64_t fixed, const struct descriptor *element) {
  struct fortran_shape shape = {item, element ? element->element_size : 0,
                                current.rank > fixed ? current.rank - fixed : 0};
  int64_t row = 1, first = 0, count = 1;
  for (size_t i = 0; i < current.rank; row *= current.dimensions[i++].extent) {
    const struct section_bounds *bounds = &current.dimensions[i];
    shape.has_gaps |= bounds->count > 1 && count != row;
    first += bounds->first * row;
    count *= bounds->count;
    if (i + 1 == shape.rank) {
      shape.row_elements = row;
      shape.lower_bound = bounds->lower_bound;
      shape.first = first;
    }
  }
  current.rank = 0;
  current.first_byte = first * (int64_t)shape.element_size;
  current.bytes = count * (int64_t)shape.element_size;
  if (!current.bytes || !subscriber || !ledger_open())
    return;
  if (has_stride(element)) {
    shape.has_gaps = true;
    shape.row_elements = 0;
  }
  tracer_lock();
  keep(&shape, element);
  tracer_unlock();
}

void mapwise_fortran_array(uint64_t item, uint64_t fixed, const struct descriptor *array) {
  for (size_t i = 0; array && array->data && i < current.rank && i < array->rank; i++)
    current.dimensions[i].extent = array->dimensions[i].extent;
  mapwise_fortran_element(item, fixed, array && array->data ? array : NULL);
}

int64_t mapwise_fortran_first_byte(void) {
  return current.first_byte;
}

int64_t mapwise_fortran_last_byte(void) {
  return current.first_byte + current.bytes - 1;
}
