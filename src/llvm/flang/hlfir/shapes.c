/* The calls that this adds are those of inside/audit/fortran_shapes.c. */
#include "text/fortran_item.h"
#include "llvm/flang/hlfir/edits.h"

#define DIMENSION_TYPE "(index, index, index, index) -> ()"
#define ARRAY_TYPE "(index, index, index) -> ()"
#define ELEMENT_TYPE "(index, index, !fir.box<none>) -> ()"
#define BYTE_TYPE "() -> index"

static bool is_unsized(const char *element) {
  return g_str_equal(element, "none") ||
         (g_str_has_prefix(element, "!fir.char<") && strchr(element, '?'));
}

static char *element_type(const struct list_item *item) {
  if (!g_str_has_prefix(item->type, "!fir.array<"))
    return g_strdup(item->type);
  const char *element = item->type + strlen("!fir.array<");
  element += strspn(element, "0123456789?x");
  return g_strndup(element, strlen(element) - strlen(">"));
}

/* The operation that gives an explicit-shape array's extents, or NULL. */
static const struct hlfir_operation *shape_of(const struct hlfir *module, const char *variable) {
  const struct hlfir_operation *maker = hlfir_definition(module, variable);
  if (operation_is(maker, "fir.box_addr") || operation_is(maker, "fir.convert"))
    return shape_of(module, maker->operands[0]);
  for (char **operand = maker->operands; *operand; operand++)
    if (g_str_has_prefix(hlfir_definition(module, *operand)->name, "fir.shape"))
      return hlfir_definition(module, *operand);
  return NULL;
}

/* For a single index, a clause's bounds have 1 in place of the array's extent. */
static const char *extent_of(const struct hlfir_operation *shape, guint dimension,
                             const char *otherwise) {
  guint operand = shape && operation_is(shape, "fir.shape_shift") ? 2 * dimension + 1 : dimension;
  return shape && operand < g_strv_length(shape->operands) ? shape->operands[operand] : otherwise;
}

static void describe_dimensions(struct hlfir *module, struct hlfir_operation *item) {
  enum { FIRST, LAST, EXTENT, STRIDE, LOWER_BOUND, ALL };
  hlfir_declare(module, "mapwise_fortran_dimension", DIMENSION_TYPE);
  const struct hlfir_operation *shape = shape_of(module, item->operands[0]);
  guint dimension = 0;
  for (char **operand = item->operands; *operand; operand++) {
    const struct hlfir_operation *bounds = hlfir_definition(module, *operand);
    char **value = bounds->operands;
    if (operation_is(bounds, "omp.map.bounds") && g_strv_length(value) == ALL)
      operation_put_before(item,
                           "fir.call @mapwise_fortran_dimension(%s, %s, %s, %s) : " DIMENSION_TYPE,
                           value[LOWER_BOUND], extent_of(shape, dimension++, value[EXTENT]),
                           value[FIRST], value[LAST]);
  }
}

static void describe_by_descriptor(struct hlfir *module, struct hlfir_operation *item) {
  hlfir_declare(module, "mapwise_fortran_array", ARRAY_TYPE);
  operation_put_before(item, "%%box_%u = fir.convert %s : (%s) -> index", item->line,
                       item->operands[0], operation_operand_type(item, 0));
  operation_put_before(
      item, "fir.call @mapwise_fortran_array(%%key_%1$u, %%fixed_%1$u, %%box_%1$u) : " ARRAY_TYPE,
      item->line);
}

/* A descriptor of no data still has the size and the components of its type. */
static void describe_by_type(struct hlfir *module, struct hlfir_operation *item,
                             const char *element) {
  hlfir_declare(module, "mapwise_fortran_element", ELEMENT_TYPE);
  operation_put_before(item, "%%null_%u = fir.zero_bits !fir.ref<%s>", item->line, element);
  operation_put_before(item,
                       "%%typed_%1$u = fir.embox %%null_%1$u : (!fir.ref<%2$s>) -> !fir.box<%2$s>",
                       item->line, element);
  operation_put_before(item,
                       "%%box_%1$u = fir.convert %%typed_%1$u : (!fir.box<%2$s>) -> !fir.box<none>",
                       item->line, element);
  operation_put_before(
      item,
      "fir.call @mapwise_fortran_element(%%key_%1$u, %%fixed_%1$u, %%box_%1$u) : " ELEMENT_TYPE,
      item->line);
}

/* Flang takes each string for one character, and LLVM 19 misplaces a section of several dimensions
 * whose extents it does not know. A component in place must keep its type. */
static bool would_be_misplaced(const struct list_item *item, const char *element) {
  if (!item->descriptor &&
      (strchr(item->name, '%') || !operation_group_size(item->operation, ITEM_BOUNDS)))
    return false;
  return g_str_has_prefix(element, "!fir.char<") ||
         operation_group_size(item->operation, ITEM_BOUNDS) > 1;
}

static void map_as_bytes(struct hlfir *module, struct hlfir_operation *item) {
  hlfir_declare(module, "mapwise_fortran_first_byte", BYTE_TYPE);
  hlfir_declare(module, "mapwise_fortran_last_byte", BYTE_TYPE);
  g_autofree char *first = g_strdup_printf("%%first_%u", item->line),
                  *last = g_strdup_printf("%%last_%u", item->line);
  operation_put_before(item, "%s = fir.call @mapwise_fortran_first_byte() : " BYTE_TYPE, first);
  operation_put_before(item, "%s = fir.call @mapwise_fortran_last_byte() : " BYTE_TYPE, last);
  set_item_bytes(module, item, first, last);
}

void describe_shape(struct hlfir *module, const struct list_item *item, guint64 key) {
  struct hlfir_operation *operation = item->operation;
  g_autofree char *element = element_type(item);
  bool has_descriptor =
      item->descriptor && !g_str_has_prefix(item->descriptor->type, "!fir.boxchar");
  if (!has_descriptor && is_unsized(element))
    return;
  g_auto(fortran_item_t) parts = fortran_item_parse(item->name);
  put_index(operation, "key", (gint64)key);
  put_index(operation, "fixed", parts.fixed_dimensions);
  describe_dimensions(module, operation);
  if (has_descriptor)
    describe_by_descriptor(module, operation);
  else
    describe_by_type(module, operation, element);
  if (would_be_misplaced(item, element))
    map_as_bytes(module, operation);
}
