#include "model/array.h"

#include <inttypes.h>

static const char *const storage_names[] = {[STORAGE_UNKNOWN] = "unknown",
                                            [STORAGE_HEAP] = "heap",
                                            [STORAGE_STACK] = "stack",
                                            [STORAGE_STATIC] = "static"};

static const char *const action_names[] = {[NO_ACTION] = "none",
                                           [MEND_ERROR] = "mend-error",
                                           [NOT_JUDGED] = "not-judged",
                                           [KEEP_RESIDENT] = "keep-resident",
                                           [UPDATE_LESS] = "update-less",
                                           [LEAVE_OUT] = "leave-out",
                                           [CHANGE_DIRECTION] = "change-direction",
                                           [NARROW_RANGE] = "narrow-range",
                                           [PACK_ELEMENTS] = "pack-elements"};

static const char *const step_names[] = {[STEP_MAP] = "map",
                                         [STEP_UNMAP] = "unmap",
                                         [STEP_UPLOAD] = "upload",
                                         [STEP_DOWNLOAD] = "download",
                                         [STEP_PRESENT] = "present",
                                         [STEP_KERNEL] = "kernel",
                                         [STEP_KERNEL_READ] = "kernel-read",
                                         [STEP_KERNEL_WRITE] = "kernel-write",
                                         [STEP_HOST_READ] = "host-read",
                                         [STEP_HOST_WRITE] = "host-write"};

static const struct field array_fields[] = {
    FIELD(struct array, "id", id, REQUIRED),
    FIELD(struct array, "name", name, ALWAYS),
    NESTED(struct array, "names", names, ALWAYS, TEXT_LIST_FIELD, NULL),
    NESTED(struct array, "clauses", clauses, ALWAYS, TEXT_LIST_FIELD, NULL),
    CHOICE(struct array, "storage", storage, ALWAYS, storage_names),
    FIELD(struct array, "bytes", bytes, ALWAYS),
    FIELD(struct array, "instances", instances, ALWAYS),
    NESTED(struct array, "allocated", allocated, IF_SET, LIST_FIELD, &location_schema),
    NESTED(struct array, "freed", freed, IF_SET, LIST_FIELD, &location_schema),
    FIELD(struct array, "h2d_bytes", moved[UP], ALWAYS),
    FIELD(struct array, "d2h_bytes", moved[DOWN], ALWAYS),
    FIELD(struct array, "h2d_transfers", copies[UP], ALWAYS),
    FIELD(struct array, "d2h_transfers", copies[DOWN], ALWAYS),
    FIELD(struct array, "h2d_needed", needed[UP], ALWAYS),
    FIELD(struct array, "d2h_needed", needed[DOWN], ALWAYS),
    FIELD(struct array, "unseen", unseen, IF_SET),
    CHOICE(struct array, "action", action, ALWAYS, action_names),
};
const struct schema array_schema = SCHEMA(struct array, array_fields);

static const struct field step_fields[] = {
    CHOICE(struct step, "kind", kind, REQUIRED, step_names),
    FIELD(struct step, "array", array, IF_SET),
    FIELD(struct step, "clause", clause, IF_SET),
    PLACE_FIELDS(struct step, IF_SET),
    NESTED(struct step, "callers", callers, IF_SET, TEXT_LIST_FIELD, NULL),
    FIELD(struct step, "first", first, ALWAYS),
    FIELD(struct step, "last", last, ALWAYS),
    FIELD(struct step, "count", count, ALWAYS),
    FIELD(struct step, "bytes", bytes, IF_SET),
    FIELD(struct step, "needed", needed, IF_SET),
};
const struct schema step_schema = SCHEMA(struct step, step_fields);

GString *step_place_key(const struct step *step) {
  GString *key = g_string_new(NULL);
  g_string_printf(key, "%s:%" PRIu64, step->place.file, step->place.line);
  FOR_EACH(const char, caller, step->callers)
    g_string_append_printf(key, " %s", caller);
  return key;
}

static void unite_texts(GPtrArray *sum, struct storage *storage, const GPtrArray *other) {
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(char, text, sum)
    g_hash_table_add(known, text);
  FOR_EACH(const char, text, other)
    if (!g_hash_table_contains(known, text))
      g_ptr_array_add(sum, (void *)storage_text(storage, text));
}

void array_add(struct array *sum, struct storage *storage, const struct array *other) {
  unite_texts(sum->names, storage, other->names);
  unite_texts(sum->clauses, storage, other->clauses);
  sum->bytes = MAX(sum->bytes, other->bytes);
  sum->instances += other->instances;
  for (int direction = UP; direction <= DOWN; direction++) {
    sum->moved[direction] += other->moved[direction];
    sum->copies[direction] += other->copies[direction];
    sum->needed[direction] += other->needed[direction];
  }
  if (!*sum->unseen)
    sum->unseen = storage_text(storage, other->unseen);
}
