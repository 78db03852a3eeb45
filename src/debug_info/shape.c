#include "debug_info/shape.h"

#include <dwarf.h>
#include <inttypes.h>

enum { MOST_DIMENSIONS = 8 };
static const char name_characters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$:";

/* DWARF has one entry for all dimensions of an array, so a type is that and how many are taken. */
struct cursor {
  Dwarf_Die type;
  size_t taken;
};

/* An extent is 0 where it is known only at run time. */
static size_t dimensions_of(Dwarf_Die *array, Dwarf_Word extents[MOST_DIMENSIONS]) {
  size_t count = 0;
  Dwarf_Die child;
  for (int done = dwarf_child(array, &child); !done && count < MOST_DIMENSIONS;
       done = dwarf_siblingof(&child, &child))
    extents[count++] = number_in(&child, DW_AT_count);
  return count;
}

static bool is_array(Dwarf_Die *type) {
  return dwarf_tag(type) == DW_TAG_array_type && !dwarf_hasattr(type, DW_AT_GNU_vector);
}

static bool subscript(struct cursor *cursor) {
  Dwarf_Word extents[MOST_DIMENSIONS];
  if (is_array(&cursor->type) && ++cursor->taken < dimensions_of(&cursor->type, extents))
    return true;
  cursor->taken = 0;
  return (is_array(&cursor->type) || dwarf_tag(&cursor->type) == DW_TAG_pointer_type) &&
         type_of(&cursor->type, &cursor->type);
}

static bool select_member(Dwarf_Die *record, const char *name, Dwarf_Die *type) {
  Dwarf_Die child, inner;
  for (int done = dwarf_child(record, &child); !done; done = dwarf_siblingof(&child, &child)) {
    int tag = dwarf_tag(&child);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || !type_of(&child, &inner))
      continue;
    if (g_strcmp0(dwarf_diename(&child), name) == 0) {
      *type = inner;
      return true;
    }
    if (!dwarf_diename(&child) && select_member(&inner, name, type))
      return true;
  }
  return false;
}

struct walk {
  const struct use *use;
  const char *next;
  struct cursor cursor;
};

static char *take_name(struct walk *walk) {
  size_t length = strspn(walk->next, name_characters);
  g_autofree char *qualified = g_strndup(walk->next, length);
  walk->next += length;
  return g_strdup(strrchr(qualified, ':') ? strrchr(qualified, ':') + 1 : qualified);
}

/* Follows an lvalue such as `(*p).rows[i]->data` through the types. False if the end is unknown. */
static bool follow(struct walk *walk) {
  struct cursor *cursor = &walk->cursor;
  bool known;
  if (*walk->next == '*') {
    walk->next++;
    return follow(walk) && subscript(cursor);
  }
  if (*walk->next == '(') {
    walk->next++;
    known = follow(walk) && *walk->next == ')';
    walk->next += *walk->next == ')';
  } else {
    g_autofree char *name = take_name(walk);
    known = variable_type(walk->use, name, &cursor->type);
  }
  while (*walk->next == '[' || *walk->next == '.' || g_str_has_prefix(walk->next, "->")) {
    if (*walk->next != '.')
      known = known && subscript(cursor);
    if (*walk->next == '[') {
      walk->next = closing_bracket(walk->next);
      walk->next += *walk->next != '\0';
      continue;
    }
    walk->next += *walk->next == '.' ? 1 : 2;
    g_autofree char *name = take_name(walk);
    Dwarf_Die record = cursor->type;
    known = (known && select_member(&record, name, &cursor->type)) ||
            any_member_type(walk->use->module, name, &cursor->type);
    cursor->taken = 0;
  }
  return known;
}

struct shape shape_of(const struct use *use, const struct section *section) {
  struct shape shape = {0};
  struct walk walk = {use, section->prefix};
  if (!use->module || !use->module->dwarf || !follow(&walk) || *walk.next)
    return shape;
  struct cursor *cursor = &walk.cursor;
  bool has_rows = section->lower || is_array(&cursor->type);
  shape.is_pointee = has_rows && !is_array(&cursor->type);
  if (has_rows && !subscript(cursor))
    return shape;

  size_t row = has_rows;
  while (is_array(&cursor->type)) {
    Dwarf_Word extents[MOST_DIMENSIONS] = {0};
    dimensions_of(&cursor->type, extents);
    row *= extents[cursor->taken];
    size_t length = strlen(shape.row_shape);
    g_snprintf(shape.row_shape + length, sizeof shape.row_shape - length, "[0:%" PRIu64 "]",
               extents[cursor->taken]);
    if (!subscript(cursor))
      return shape;
  }
  Dwarf_Word size = 0;
  /* What follows the section may reach into its elements, as in `a[0:n].x`. */
  if (dwarf_aggregate_size(&cursor->type, &size) == 0 && !strchr(section->suffix, '.')) {
    shape.element_size = size;
    shape.row_elements = row;
    shape.variable_rows = has_rows && !row;
    shape.element = cursor->type;
  }
  return shape;
}

static bool is_record(Dwarf_Die *type) {
  int tag = dwarf_tag(type);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static bool is_field(Dwarf_Die *member, Dwarf_Die *type) {
  int tag = dwarf_tag(member);
  Dwarf_Attribute attribute;
  /* A reference is a pointer here, so it is not peeled off. */
  return (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
         !dwarf_hasattr(member, DW_AT_declaration) &&
         dwarf_formref_die(dwarf_attr(member, DW_AT_type, &attribute), type) &&
         dwarf_peel_type(type, type) == 0;
}

static bool append_member_at(Dwarf_Die type, size_t offset, GString *path) {
  Dwarf_Word size = 0;
  while (is_array(&type) && type_of(&type, &type))
    if (dwarf_aggregate_size(&type, &size) == 0 && size)
      offset %= size;
  /* x87's long double fills 10 of its 16 bytes. A union's shorter members leave the rest unused. */
  if (!is_record(&type))
    return offset < 10 || g_strcmp0(dwarf_diename(&type), "long double") != 0;
  if (dwarf_tag(&type) == DW_TAG_union_type)
    return offset == 0;

  Dwarf_Die member, inner;
  for (int done = dwarf_child(&type, &member); !done; done = dwarf_siblingof(&member, &member)) {
    size_t start = number_in(&member, DW_AT_data_member_location);
    if (!is_field(&member, &inner) || dwarf_hasattr(&member, DW_AT_bit_size) ||
        dwarf_aggregate_size(&inner, &size) != 0 || offset - start >= size)
      continue;
    size_t length = path->len;
    if (dwarf_diename(&member))
      g_string_append_printf(path, ".%s", dwarf_diename(&member));
    if (append_member_at(inner, offset - start, path))
      return true;
    g_string_truncate(path, length);
  }
  return false;
}

char *shape_member_at(const struct shape *shape, size_t offset) {
  GString *path = g_string_new(NULL);
  return g_string_free(path, !append_member_at(shape->element, offset, path));
}

static bool has_bit_fields(Dwarf_Die type) {
  while (is_array(&type))
    if (!type_of(&type, &type))
      return false;
  Dwarf_Die member, inner;
  for (int done = !is_record(&type) || dwarf_child(&type, &member); !done;
       done = dwarf_siblingof(&member, &member))
    if (is_field(&member, &inner) &&
        (dwarf_hasattr(&member, DW_AT_bit_size) || has_bit_fields(inner)))
      return true;
  return false;
}

bool shape_has_bit_fields(const struct shape *shape) {
  return shape->element_size && has_bit_fields(shape->element);
}
