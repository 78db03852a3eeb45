#include "model/document.h"

const char *const count_fields[6] = {"h2d_bytes",     "d2h_bytes",   "h2d_transfers",
                                     "d2h_transfers", "allocations", "kernels"};

const char *document_format_name(enum document_kind kind) {
  static const char *const names[] = {
      [RESULTS] = "mapwise-results", [PROFILE] = "mapwise-profile", [DIFFERENCE] = "mapwise-diff"};
  return names[kind];
}

json_t *document_new(enum document_kind kind) {
  return json_pack("{ss si}", "format", document_format_name(kind), "version", DOCUMENT_VERSION);
}

bool document_is(const json_t *document, enum document_kind kind) {
  return text_is(document, "format", document_format_name(kind));
}

uint64_t get_count(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  /* Some tools write 800 as 800.0 when they reformat a file. */
  return json_is_real(value) ? (uint64_t)CLAMP(json_real_value(value), 0, 0x1p63)
                             : (uint64_t)json_integer_value(value);
}

double get_real(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

const char *get_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

bool get_flag(const json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key));
}

bool text_is(const json_t *object, const char *key, const char *text) {
  return strcmp(get_text(object, key), text) == 0;
}

void set_count(json_t *object, const char *key, uint64_t count) {
  json_object_set_new(object, key, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

void add_count(json_t *object, const char *key, uint64_t count) {
  set_count(object, key, get_count(object, key) + count);
}

void add_real(json_t *object, const char *key, double amount) {
  json_object_set_new(object, key, json_real(get_real(object, key) + amount));
}

json_t *json_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

void set_text(json_t *object, const char *key, const char *text) {
  if (text)
    json_object_set_new(object, key, json_text(text));
}

void set_printed(json_t *object, const char *key, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  set_text(object, key, text);
}

json_t *list_in(json_t *object, const char *key) {
  if (!json_is_array(json_object_get(object, key)))
    json_object_set_new(object, key, json_array());
  return json_object_get(object, key);
}

json_t *object_in(json_t *object, const char *key) {
  if (!json_is_object(json_object_get(object, key)))
    json_object_set_new(object, key, json_object());
  return json_object_get(object, key);
}

void copy_fields(json_t *to, const json_t *from, const char *const *fields) {
  for (; *fields; fields++)
    if (json_object_get(from, *fields))
      json_object_set(to, *fields, json_object_get(from, *fields));
}

void set_counts(json_t *object, const mapwise_counts *counts) {
  const uint64_t values[] = {counts->h2d_bytes,     counts->d2h_bytes,   counts->h2d_transfers,
                             counts->d2h_transfers, counts->allocations, counts->kernels};
  for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
    set_count(object, count_fields[i], values[i]);
}

uint64_t bytes_moved(const json_t *object) {
  return get_count(object, "h2d_bytes") + get_count(object, "d2h_bytes");
}

uint64_t copies_made(const json_t *object) {
  return get_count(object, "h2d_transfers") + get_count(object, "d2h_transfers");
}

int append_to_string(const char *text, size_t length, void *string) {
  g_string_append_len(string, text, (gssize)length);
  return 0;
}

char *key_of(const json_t *object, const char *const *fields) {
  GString *key = g_string_new(NULL);
  for (; *fields; fields++) {
    const json_t *value = json_object_get(object, *fields);
    if (json_is_number(value))
      g_string_append_printf(key, "%" PRIu64, get_count(object, *fields));
    else if (json_is_object(value))
      json_dump_callback(value, append_to_string, key, JSON_SORT_KEYS);
    else
      g_string_append(key, get_text(object, *fields));
    g_string_append_c(key, '\x1f');
  }
  return g_string_free(key, false);
}

json_t *group_by(const json_t *list, const char *const *fields) {
  json_auto_t *by_key = json_object();
  json_t *groups = json_array(), *member;
  size_t i;
  json_array_foreach(list, i, member) {
    g_autofree char *key = key_of(member, fields);
    json_t *group = list_in(by_key, key);
    if (json_array_size(group) == 0)
      json_array_append(groups, group);
    json_array_append(group, member);
  }
  return groups;
}

void sort_list(json_t *list, GCompareFunc compare) {
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  json_t *member;
  size_t i;
  json_array_foreach(list, i, member)
    g_ptr_array_add(members, json_incref(member));
  g_ptr_array_sort(members, compare);
  for (i = 0; i < members->len; i++)
    json_array_set_new(list, i, members->pdata[i]);
}
