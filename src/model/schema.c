#include "model/schema.h"

static bool is_list(const struct field *field) {
  return field->type == LIST_FIELD || field->type == KEYED_LIST_FIELD ||
         field->type == TEXT_LIST_FIELD;
}

static void initialise(const struct schema *schema, struct storage *storage, void *instance) {
  for (const struct field *field = schema->fields; field < schema->fields + schema->count; field++)
    if (field->type == TEXT_FIELD)
      *(const char **)field_in(instance, field) = "";
    else if (field->type == STRUCT_FIELD)
      initialise(field->schema, storage, field_in(instance, field));
    else if (is_list(field))
      *(GPtrArray **)field_in(instance, field) = storage_list(storage);
}

void *schema_create(const struct schema *schema, struct storage *storage) {
  void *instance = storage_allocate(storage, schema->size);
  initialise(schema, storage, instance);
  return instance;
}

static GPtrArray *copy_list(const struct field *field, struct storage *storage,
                            const GPtrArray *original) {
  GPtrArray *copy = storage_list(storage);
  FOR_EACH(void, item, original)
    g_ptr_array_add(copy, field->schema ? schema_copy(field->schema, storage, item)
                                        : (void *)storage_text(storage, item));
  return copy;
}

/* Replaces all that the instance points to by copies. */
static void detach(const struct schema *schema, struct storage *storage, void *instance) {
  struct as_loaded *loaded = instance;
  loaded->fields = 0;
  if (loaded->unknown)
    loaded->unknown = storage_text(storage, loaded->unknown);
  for (const struct field *field = schema->fields; field < schema->fields + schema->count;
       field++) {
    void *member = field_in(instance, field);
    if (field->type == TEXT_FIELD)
      *(const char **)member = storage_text(storage, *(const char **)member);
    else if (field->type == STRUCT_FIELD)
      detach(field->schema, storage, member);
    else if (field->type == POINTER_FIELD && *(void **)member)
      *(void **)member = schema_copy(field->schema, storage, *(void **)member);
    else if (is_list(field))
      *(GPtrArray **)member = copy_list(field, storage, *(GPtrArray **)member);
  }
}

void *schema_copy(const struct schema *schema, struct storage *storage, const void *original) {
  void *copy = memcpy(storage_allocate(storage, schema->size), original, schema->size);
  detach(schema, storage, copy);
  return copy;
}
