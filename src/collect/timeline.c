#include "collect/timeline.h"

#include "collect/process.h"
#include "model/json/encode.h"
#include "llvm/event_kind.h"

#include <inttypes.h>

/* The fields that all events of one site and kind share, without the closing braces. */
static char *event_opening(const struct site *site, enum event_kind kind) {
  const char *category = kind == EVENT_UPLOAD     ? "to device"
                         : kind == EVENT_DOWNLOAD ? "from device"
                         : kind == EVENT_KERNEL   ? "kernel"
                                                  : "device to device";
  const char *subject = kind == EVENT_KERNEL ? site->function : site->expression;
  json_auto_t *event =
      json_pack("{so ss ss s{ss sI sI}}", "name",
                json_sprintf("%s%s%s", category, *subject ? ": " : "", subject), "cat", category,
                "ph", "X", "args", "file", site->place.file, "line", (json_int_t)site->place.line,
                "device", (json_int_t)site->device);
  GString *text = g_string_new(NULL);
  append_json(text, event, JSON_COMPACT);
  return g_string_free(g_string_truncate(text, text->len - 2), false);
}

static void write_events(GString *out, const struct process *process, uint64_t first_tick) {
  g_autofree char *stem = g_strndup(process->path, strlen(process->path) - strlen(LEDGER_SUFFIX));
  g_autofree char *path = g_strconcat(stem, TIMELINE_SUFFIX, NULL);
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
  if (!file)
    return;
  g_autoptr(GHashTable) openings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  const struct timeline_entry *entries =
      (const struct timeline_entry *)g_mapped_file_get_contents(file);
  double nanoseconds = process->seconds_per_tick * 1e9;
  for (size_t i = 0; i < g_mapped_file_get_length(file) / sizeof *entries && entries[i].site; i++) {
    const struct timeline_entry *entry = &entries[i];
    const struct site_view *view = process_view(process, entry->site);
    void *key = GSIZE_TO_POINTER((size_t)entry->site << 8 | entry->kind);
    if (!view)
      continue;
    if (!g_hash_table_contains(openings, key))
      g_hash_table_insert(openings, key, event_opening(view->site, entry->kind));
    uint64_t start = (uint64_t)((double)(entry->start - first_tick) * nanoseconds);
    uint64_t length = (uint64_t)((double)entry->ticks * nanoseconds);
    char rest[160];
    g_snprintf(rest, sizeof rest,
               ",\"bytes\":%" PRIu64 "},\"ts\":%" PRIu64 ".%03" PRIu64 ",\"dur\":%" PRIu64
               ".%03" PRIu64 ",\"pid\":%d,\"tid\":%u},\n",
               entry->bytes, start / 1000, start % 1000, length / 1000, length % 1000,
               process->header->process, (unsigned)entry->thread);
    g_string_append(g_string_append(out, g_hash_table_lookup(openings, key)), rest);
  }
}

static void write_name(GString *out, const struct process *process) {
  const struct ledger_header *header = process->header;
  g_autofree char *program = g_path_get_basename(process_text(process, header->program));
  g_autofree char *name =
      header->rank < 0 ? g_strdup(program) : g_strdup_printf("%s, rank %d", program, header->rank);
  json_auto_t *event =
      json_pack("{ss ss si s{so}}", "name", "process_name", "ph", "M", "pid", header->process,
                "args", "name", json_string(storage_text(process->profile->storage, name)));
  append_json(out, event, JSON_COMPACT);
  g_string_append(out, ",\n");
}

GString *session_timeline(const struct session *session) {
  GString *out = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
  for (size_t i = 0; i < session->processes->len; i++) {
    write_name(out, session->processes->pdata[i]);
    write_events(out, session->processes->pdata[i], session->first_tick);
  }
  if (session->processes->len > 0)
    g_string_truncate(out, out->len - strlen(",\n"));
  return g_string_append(out, "\n]}\n");
}
