#include "report/csv.h"

#include "report/page.h"

static const json_t *follow(const json_t *row, const char *field) {
  const char *dot = strchr(field, '.');
  if (!dot)
    return json_object_get(row, field);
  const json_t *inner = json_object_getn(row, field, (size_t)(dot - field));
  return json_is_array(inner) ? json_array_get(inner, strcmp(dot + 1, "first") != 0)
                              : json_object_get(inner, dot + 1);
}

static void put_text(GString *out, const char *text) {
  g_autofree char *safe = printable(text);
  g_autoptr(GString) field = g_string_new(safe);
  /* A spreadsheet would run it as a formula. */
  char first = safe[strspn(safe, " ")];
  if (first && strchr("=+-@", first))
    g_string_prepend_c(field, '\'');
  g_string_replace(field, "\"", "\"\"", 0);
  g_string_append_printf(out, strpbrk(field->str, "\",;") ? "\"%s\"" : "%s", field->str);
}

static void put_value(GString *out, const json_t *value) {
  if (json_is_string(value))
    put_text(out, json_string_value(value));
  else if (json_is_integer(value))
    g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  else if (json_is_real(value))
    g_string_append_printf(out, "%.15g", json_real_value(value));
  else if (json_is_boolean(value))
    g_string_append(out, json_is_true(value) ? "true" : "false");
}

void csv_write(GString *out, const json_t *rows, const char *const *fields) {
  for (const char *const *field = fields; *field; field++) {
    g_autofree char *title = g_strdelimit(g_strdup(*field), ".", '_');
    g_string_append_printf(out, "%s%c", title, field[1] ? ',' : '\n');
  }
  const json_t *row;
  size_t i;
  json_array_foreach(rows, i, row)
    for (const char *const *field = fields; *field; field++) {
      put_value(out, follow(row, *field));
      g_string_append_c(out, field[1] ? ',' : '\n');
    }
}

void csv_add_rows(json_t *rows, const json_t *list, const char *record) {
  json_t *item;
  size_t i;
  json_array_foreach(list, i, item) {
    json_t *row = json_copy(item);
    json_object_set_new(row, "record", json_string(record));
    json_array_append_new(rows, row);
  }
}
