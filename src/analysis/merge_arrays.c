#include "analysis/merge_arrays.h"

#include <inttypes.h>

GHashTable *array_index_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Arrays of one profile that nothing else tells apart are numbered, in `seen`. */
static char *key_of(const struct array *array, GHashTable *seen) {
  GString *key = g_string_new(array->name);
  g_string_append_printf(key, " %d", array->storage);
  FOR_EACH(const struct location, frame, array->allocated)
    g_string_append_printf(key, " %s:%" PRIu64, frame->place.file, frame->place.line);
  size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, key->str)) + 1;
  g_hash_table_insert(seen, g_strdup(key->str), GSIZE_TO_POINTER(number));
  g_string_append_printf(key, " #%zu", number);
  return g_string_free(key, false);
}

static void copy_steps(struct profile *sum, const struct profile *profile, GHashTable *by_old_id) {
  FOR_EACH(const struct step, original, profile->steps) {
    struct step *step = schema_copy(&step_schema, sum->storage, original);
    const struct array *array = g_hash_table_lookup(by_old_id, &original->array);
    step->array = array ? array->id : 0;
    g_ptr_array_add(sum->steps, step);
  }
  sum->steps_left_out = profile->steps_left_out;
}

void merge_arrays(struct profile *sum, GHashTable *known, const struct profile *profile) {
  g_autoptr(GHashTable) seen = array_index_new();
  g_autoptr(GHashTable) by_old_id = g_hash_table_new(g_int64_hash, g_int64_equal);
  FOR_EACH(struct array, other, profile->arrays) {
    g_autofree char *key = key_of(other, seen);
    struct array *array = g_hash_table_lookup(known, key);
    if (array) {
      array_add(array, sum->storage, other);
    } else {
      array = schema_copy(&array_schema, sum->storage, other);
      array->id = sum->arrays->len + 1;
      g_ptr_array_add(sum->arrays, array);
      g_hash_table_insert(known, g_steal_pointer(&key), array);
    }
    g_hash_table_insert(by_old_id, &other->id, array);
  }
  if (sum->steps->len == 0)
    copy_steps(sum, profile, by_old_id);
}
