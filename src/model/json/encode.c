#include "model/json/encode.h"

static bool is_set(const struct field *field, const void *member);

static bool has_content(const struct schema *schema, const void *instance) {
  for (const struct field *field = schema->fields; field < schema->fields + schema->count; field++)
    if (is_set(field, field_in(instance, field)))
      return true;
  return false;
}

static bool is_set(const struct field *field, const void *member) {
  switch (field->type) {
  case COUNT_FIELD:
  case INTEGER_FIELD:
    return *(const uint64_t *)member != 0;
  case OPTIONAL_COUNT_FIELD:
    return ((const struct optional_count *)member)->known;
  case REAL_FIELD:
    return *(const double *)member != 0;
  case TEXT_FIELD:
    return **(const char *const *)member;
  case FLAG_FIELD:
    return *(const bool *)member;
  case CHOICE_FIELD:
    return *(const unsigned *)member != 0;
  case RANGE_FIELD:
    return ((const struct element_range *)member)->known;
  case BOUNDS_FIELD:
  case EXTENT_FIELD:
    return ((const int64_t *)member)[0] < ((const int64_t *)member)[1];
  case STRUCT_FIELD:
    return has_content(field->schema, member);
  case POINTER_FIELD:
    return *(void *const *)member;
  case LIST_FIELD:
  case KEYED_LIST_FIELD:
  case TEXT_LIST_FIELD:
    return (*(GPtrArray *const *)member)->len > 0;
  }
  return false;
}

static json_t *encode_count(uint64_t count) {
  return json_integer((json_int_t)MIN(count, INT64_MAX));
}

static json_t *encode_offsets(const int64_t *offsets, size_t count) {
  json_t *array = json_array();
  for (size_t i = 0; i < count; i++)
    json_array_append_new(array, json_integer(offsets[i]));
  return array;
}

static json_t *encode_list(const struct field *field, const GPtrArray *list) {
  json_t *array = json_array();
  FOR_EACH(const void, item, list)
    json_array_append_new(array, field->schema ? encode(field->schema, item) : json_string(item));
  return array;
}

static json_t *encode_keyed_list(const struct field *field, const GPtrArray *list) {
  const struct field *key = field->schema->fields;
  json_t *object = json_object();
  FOR_EACH(const void, item, list) {
    json_t *value = encode(field->schema, item);
    json_object_del(value, key->name);
    json_object_set_new(object, *(const char **)field_in(item, key), value);
  }
  return object;
}

/* NULL if the member has no value that could be written. */
static json_t *encode_field(const struct field *field, const void *member) {
  switch (field->type) {
  case COUNT_FIELD:
    return encode_count(*(const uint64_t *)member);
  case INTEGER_FIELD:
    return json_integer(*(const int64_t *)member);
  case OPTIONAL_COUNT_FIELD:
    return is_set(field, member) ? encode_count(((const struct optional_count *)member)->value)
                                 : NULL;
  case REAL_FIELD:
    return json_real(*(const double *)member);
  case TEXT_FIELD:
    return json_string(*(const char *const *)member);
  case FLAG_FIELD:
    return json_boolean(*(const bool *)member);
  case CHOICE_FIELD:
    return json_string(field->choices.names[*(const unsigned *)member]);
  case RANGE_FIELD:
    return is_set(field, member) ? encode_offsets(&((const struct element_range *)member)->first, 2)
                                 : NULL;
  case BOUNDS_FIELD:
    return encode_offsets(member, 2);
  case EXTENT_FIELD:
    return encode_offsets(member, 4);
  case STRUCT_FIELD:
    return encode(field->schema, member);
  case POINTER_FIELD:
    return is_set(field, member) ? encode(field->schema, *(void *const *)member) : NULL;
  case LIST_FIELD:
  case TEXT_LIST_FIELD:
    return encode_list(field, *(GPtrArray *const *)member);
  case KEYED_LIST_FIELD:
    return encode_keyed_list(field, *(GPtrArray *const *)member);
  }
  return NULL;
}

json_t *encode(const struct schema *schema, const void *instance) {
  const struct as_loaded *loaded = instance;
  json_t *object = json_object();
  for (size_t i = 0; i < schema->count; i++) {
    const struct field *field = &schema->fields[i];
    const void *member = field_in(instance, field);
    bool expected = loaded->fields ? loaded->fields >> i & 1 : field->presence != IF_SET;
    if (expected || is_set(field, member))
      json_object_set_new_nocheck(object, field->name, encode_field(field, member));
  }
  if (loaded->unknown)
    json_object_update_missing_new(object, json_loads(loaded->unknown, JSON_ALLOW_NUL, NULL));
  return object;
}

static json_t *encode_as(const char *format, const struct schema *schema, const void *instance) {
  json_t *object = json_pack("{ss si}", "format", format, "version", DOCUMENT_VERSION);
  json_object_update_missing_new(object, encode(schema, instance));
  return object;
}

json_t *encode_document(const struct document *document) {
  if (document->profile)
    return encode_as(PROFILE_FORMAT, &profile_schema, document->profile);
  if (document->results)
    return encode_as(RESULTS_FORMAT, &results_schema, document->results);
  return encode_as(DIFFERENCE_FORMAT, &difference_schema, document->difference);
}

static int append_piece(const char *text, size_t length, void *out) {
  g_string_append_len(out, text, (gssize)length);
  return 0;
}

void append_json(GString *out, const json_t *value, size_t flags) {
  json_dump_callback(value, append_piece, out, flags);
}

void write_json_file(GString *out, const json_t *value) {
  append_json(out, value, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
  g_string_append_c(out, '\n');
}
