/* New methods that return private members, at the end of their classes. */
#include "source/rewrite.h"

static void write_class(struct position class, GPtrArray *getters, GArray *edits) {
  const struct source_file *file = class.file;
  const char *newline = line_end_of(file), *step = indentation_step(file);
  g_autofree char *indentation = indentation_at(file, class.start), *old = text_at(class);
  unsigned brace = class.end - 1;

  GString *text = g_string_new(newline);
  if (!text_matches("\\bpublic ?:(?!.*\\b(private|protected|class|struct)\\b)", old))
    g_string_append_printf(text, "%spublic:%s", indentation, newline);
  g_string_append_printf(
      text, "%s%s// For the directives that keep this object's arrays on the device.%s",
      indentation, step, newline);
  g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
  FOR_EACH(const struct getter, getter, getters) {
    enum type_kind kind = getter->member->type->kind;
    if (position_key(getter->owner->position) == position_key(class) &&
        g_hash_table_add(written, (void *)getter->name))
      g_string_append_printf(text, "%s%s%s%s() const noexcept { return %s; }%s", indentation, step,
                             kind == INTEGER_TYPE   ? "auto "
                             : kind == POINTER_TYPE ? "auto *"
                                                    : "const auto &",
                             getter->name, getter->member->name, newline);
  }
  struct position at = {class.file, before_blanks(file, brace), brace};
  if (starts_line(file, brace))
    at.start = at.end = start_of_line(file, line_at(file, brace));
  add_edit(edits, at, g_string_free(text, false), 0);
}

void write_getters(GArray *insertions, GArray *edits) {
  g_autoptr(GPtrArray) getters = g_ptr_array_new();
  for (unsigned i = 0; i < insertions->len; i++)
    for (GSList *next = g_array_index(insertions, struct insertion, i).getters; next;
         next = next->next)
      g_ptr_array_add(getters, next->data);
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  FOR_EACH(const struct getter, getter, getters) {
    if (g_hash_table_add(done, (void *)position_key(getter->owner->position)))
      write_class(getter->owner->position, getters, edits);
  }
}
