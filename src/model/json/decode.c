#include "model/json/decode.h"

#include "model/json/encode.h"
#include "text/error.h"

#include <math.h>

/* Offsets are limited so that sums of a few of them, in bytes too, cannot overflow. */
static const double largest_offset = 0x1p52, largest_count = 0x1p63, longest_time = 1e15;

struct decoder {
  struct storage *storage;
  /* After a failure: what is wrong, and the way to it, which grows as the calls return. */
  GString *problem, *path;
};

static bool decode_struct(struct decoder *decoder, const struct schema *schema,
                          const struct node *object, void *instance);

static bool fail(struct decoder *decoder, const char *problem) {
  g_string_assign(decoder->problem, problem);
  return false;
}

static bool fail_within(struct decoder *decoder, const char *key) {
  g_string_prepend_c(g_string_prepend(decoder->path, key), '.');
  return false;
}

/* Some tools write 800 as 800.0 when they reformat a file. */
static bool decode_count(struct decoder *decoder, const struct node *node, uint64_t *count) {
  if (node->type != NUMBER_NODE || node->number < 0 || node->number > largest_count ||
      (!node->is_integer && node->number != floor(node->number)))
    return fail(decoder, "is not a whole number, 0 or more");
  *count = node->is_integer ? (uint64_t)node->integer : (uint64_t)node->number;
  return true;
}

static bool decode_offset(const struct node *node, int64_t *offset) {
  *offset = (int64_t)CLAMP(node->number, -largest_offset, largest_offset);
  return node->type == NUMBER_NODE;
}

static bool decode_offsets(struct decoder *decoder, const struct node *array, int64_t *offsets,
                           size_t count) {
  if (array->type != ARRAY_NODE)
    return fail(decoder, "is not a range");
  size_t found = 0;
  struct node item;
  for (struct members items = members_of(array); members_next(&items, &item); found++)
    if (found == count || !decode_offset(&item, &offsets[found]))
      return fail(decoder, "is not a range");
  return found == count || fail(decoder, "is not a range");
}

static bool decode_text(struct decoder *decoder, const struct node *node, const char **text) {
  if (node->type != TEXT_NODE)
    return fail(decoder, "is not text");
  *text = storage_text(decoder->storage, node->text);
  return true;
}

static bool decode_choice(struct decoder *decoder, struct choices choices, const struct node *node,
                          unsigned *choice) {
  if (node->type != TEXT_NODE)
    return fail(decoder, "is not text");
  for (unsigned value = 0; value < choices.count; value++)
    if (choices.names[value] && g_str_equal(choices.names[value], node->text)) {
      *choice = value;
      return true;
    }
  g_string_printf(decoder->problem, "is '%s', which this mapwise does not know", node->text);
  return false;
}

static bool decode_item(struct decoder *decoder, const struct field *field, const struct node *node,
                        void **item) {
  if (field->type == TEXT_LIST_FIELD)
    return decode_text(decoder, node, (const char **)item);
  *item = schema_create(field->schema, decoder->storage);
  if (!decode_struct(decoder, field->schema, node, *item))
    return false;
  if (field->type == KEYED_LIST_FIELD)
    *(const char **)field_in(*item, field->schema->fields) =
        storage_text(decoder->storage, node->key);
  return true;
}

static bool decode_list(struct decoder *decoder, const struct field *field, const struct node *node,
                        GPtrArray *list) {
  bool keyed = field->type == KEYED_LIST_FIELD;
  if (node->type != (keyed ? OBJECT_NODE : ARRAY_NODE))
    return fail(decoder, keyed ? "is not an object" : "is not a list");
  struct node member;
  for (struct members members = members_of(node); members_next(&members, &member);) {
    void *item = NULL;
    if (!decode_item(decoder, field, &member, &item)) {
      g_autofree char *index = g_strdup_printf("[%u]", list->len);
      g_string_prepend(decoder->path, index);
      return false;
    }
    g_ptr_array_add(list, item);
  }
  return true;
}

static bool decode_field(struct decoder *decoder, const struct field *field,
                         const struct node *node, void *member) {
  switch (field->type) {
  case COUNT_FIELD:
    return decode_count(decoder, node, member);
  case INTEGER_FIELD:
    return decode_offset(node, member) || fail(decoder, "is not a number");
  case OPTIONAL_COUNT_FIELD:
    ((struct optional_count *)member)->known = true;
    return decode_count(decoder, node, &((struct optional_count *)member)->value);
  case REAL_FIELD:
    *(double *)member = node->number;
    return (node->type == NUMBER_NODE && node->number >= 0 && node->number < longest_time) ||
           fail(decoder, "is not a number from 0 to 1e15");
  case TEXT_FIELD:
    return decode_text(decoder, node, (const char **)member);
  case FLAG_FIELD:
    *(bool *)member = node->flag;
    return node->type == FLAG_NODE || fail(decoder, "is not true or false");
  case CHOICE_FIELD:
    return decode_choice(decoder, field->choices, node, member);
  case RANGE_FIELD:
    ((struct element_range *)member)->known = true;
    return decode_offsets(decoder, node, &((struct element_range *)member)->first, 2);
  case BOUNDS_FIELD:
    return decode_offsets(decoder, node, member, 2);
  case EXTENT_FIELD:
    return decode_offsets(decoder, node, member, 4);
  case STRUCT_FIELD:
    return decode_struct(decoder, field->schema, node, member);
  case POINTER_FIELD:
    return decode_item(decoder, field, node, (void **)member);
  case LIST_FIELD:
  case KEYED_LIST_FIELD:
  case TEXT_LIST_FIELD:
    return decode_list(decoder, field, node, *(GPtrArray **)member);
  }
  return false;
}

/* Files mostly have their fields in the schema's order, so the search starts after the last hit. */
static size_t find_field(const struct schema *schema, const char *key, size_t start) {
  for (size_t tries = 0, i = start; tries < schema->count; tries++, i++) {
    i = i < schema->count ? i : 0;
    if (*schema->fields[i].name == *key && strcmp(schema->fields[i].name, key) == 0)
      return i;
  }
  return SIZE_MAX;
}

static bool keep_unknown(struct decoder *decoder, json_t **unknown, const struct node *member) {
  g_autofree char *text = node_json(member);
  json_t *value = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
  *unknown = *unknown ? *unknown : json_object();
  bool repeated = json_object_get(*unknown, member->key);
  json_object_set_new(*unknown, member->key, value);
  return (value && !repeated) || fail(decoder, "is or holds a duplicate, or too large a number");
}

static bool decode_struct(struct decoder *decoder, const struct schema *schema,
                          const struct node *object, void *instance) {
  if (object->type != OBJECT_NODE)
    return fail(decoder, "is not an object");
  struct as_loaded *loaded = instance;
  json_auto_t *unknown = NULL;
  struct node member;
  size_t next = 0;
  for (struct members members = members_of(object); members_next(&members, &member);) {
    size_t index = find_field(schema, member.key, next);
    if (index == SIZE_MAX ||
        (member.type == NULL_NODE && schema->fields[index].presence != REQUIRED)) {
      if (!keep_unknown(decoder, &unknown, &member))
        return fail_within(decoder, member.key);
      continue;
    }
    const struct field *field = &schema->fields[index];
    if (loaded->fields >> index & 1)
      return fail(decoder, "is a duplicate") || fail_within(decoder, member.key);
    if (!decode_field(decoder, field, &member, field_in(instance, field)))
      return fail_within(decoder, member.key);
    loaded->fields |= 1ULL << index;
    next = index + 1;
  }
  for (size_t i = 0; i < schema->count; i++)
    if (schema->fields[i].presence == REQUIRED && !(loaded->fields >> i & 1))
      return fail(decoder, "is missing") || fail_within(decoder, schema->fields[i].name);
  if (unknown) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_json(text, unknown, JSON_COMPACT);
    loaded->unknown = storage_text(decoder->storage, text->str);
  }
  return true;
}

bool decode(const struct schema *schema, struct storage *storage, const struct node *object,
            void *instance, GError **error) {
  g_autoptr(GString) problem = g_string_new(NULL);
  g_autoptr(GString) path = g_string_new(NULL);
  return decode_struct(&(struct decoder){storage, problem, path}, schema, object, instance) ||
         set_error(error, "\"%s\" %s", path->str + (path->len > 0), problem->str);
}
