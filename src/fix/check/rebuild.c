/* Runs the recorded commands again. Clang reads the patched copies in place of the user's files, so
 * includes and __FILE__ stay as they were, and only what a patched file is part of is compiled. */
#include "fix/check/build.h"

#include <jansson.h>

struct rebuild {
  const struct audit_build *build;
  const struct program *program;
  const char *folder;
  GPtrArray *patched;       /* Of struct source_file. */
  GHashTable *replacements; /* New objects and libraries, by the paths of the old. */
  unsigned count;
};

static char *new_file(struct rebuild *rebuild, const char *suffix) {
  return g_strdup_printf("%s/%u%s", rebuild->folder, ++rebuild->count, suffix);
}

static bool write_overlay(struct rebuild *rebuild, GArray *edits, GError **error) {
  json_t *files = json_array();
  json_auto_t *overlay =
      json_pack("{s:i,s:b,s:o}", "version", 0, "use-external-names", false, "roots", files);
  FOR_EACH(const struct source_file, file, rebuild->patched) {
    g_autofree char *copy = new_file(rebuild, ".source");
    g_autoptr(GString) text = edited_text(file, edits);
    if (!g_file_set_contents(copy, text->str, (gssize)text->len, error))
      return false;
    /* The overlay goes by names, and a link is another name. */
    FOR_EACH(const char, name, file->names) {
      json_array_append_new(files, json_pack("{s:s,s:s,s:s}", "type", "file", "name", name,
                                             "external-contents", copy));
    }
  }
  g_autofree char *path = g_build_filename(rebuild->folder, "overlay.json", NULL);
  return json_dump_file(overlay, path, 0) == 0 || set_error(error, "cannot write %s", path);
}

static bool run_clang(const struct rebuild *rebuild, const struct build_record *record,
                      GPtrArray *arguments, const char *output, GError **error) {
  g_autofree char *overlay = g_build_filename(rebuild->folder, "overlay.json", NULL),
                  *messages = NULL;
  const char *own[] = {"--start-no-unused-arguments",
                       "-ivfsoverlay",
                       overlay,
                       "--end-no-unused-arguments",
                       "-o",
                       output,
                       NULL};
  g_ptr_array_insert(arguments, 0, (void *)rebuild->build->clang);
  for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
    g_ptr_array_add(arguments, (void *)own[i]);
  int status = 0;
  if (!g_spawn_sync(record->folder, (char **)arguments->pdata, NULL, G_SPAWN_STDOUT_TO_DEV_NULL,
                    NULL, NULL, NULL, &messages, &status, error))
    return false;
  const char *line = strstr(messages, "error");
  while (line && line > messages && line[-1] != '\n')
    line--;
  line = line ? line : messages;
  return status == 0 || set_error(error, "it does not build: %.*s", (int)strcspn(line, "\n"), line);
}

/* A record's arguments, without those that name files to write. */
static GPtrArray *quiet_arguments(const struct build_record *record) {
  GPtrArray *arguments = g_ptr_array_new();
  for (char **next = record->arguments; *next; next++) {
    bool passed_on = strcmp(*next, "-Xlinker") == 0 && next[1];
    if (text_matches("^(-o|-M[FTQJ]|--serialize-diagnostics)$", *next) ||
        (passed_on && text_matches("^--?(dependency-file|Map)=", next[1])))
      next += next[1] != NULL;
    else if (!text_matches("^(-o|-M(M?D|P|[FTQJ].+)$|-Wp,-MM?D|--?save-temps|-ftime-trace|-fsave-"
                           "optimization|--coverage|-Wl,--?(dependency-file|Map))",
                           *next))
      g_ptr_array_add(arguments, *next);
  }
  return arguments;
}

static bool is_patched(const struct rebuild *rebuild, const struct build_record *record) {
  FOR_EACH(const struct source_file, file, rebuild->patched) {
    if (g_hash_table_contains(g_hash_table_lookup(rebuild->program->included, record), file))
      return true;
  }
  return false;
}

static char *object_of(const struct build_record *record, const char *source) {
  g_autofree char *name = g_path_get_basename(source);
  g_autofree char *plain = g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
  return path_in(record, build_record_output(record) ? build_record_output(record) : plain);
}

static bool compile(struct rebuild *rebuild, const struct build_record *record, GPtrArray *objects,
                    GError **error) {
  for (char **source = record->sources; *source; source++) {
    char *old = object_of(record, *source), *object = new_file(rebuild, ".o");
    /* An object that has gone, or that another build has replaced, is made again too. */
    const GPtrArray *held = build_records_of(old);
    const struct build_record *now = held->len ? held->pdata[0] : NULL;
    if (!is_patched(rebuild, record) && now &&
        g_strv_equal((const char **)now->arguments, (const char **)record->arguments) &&
        g_strv_equal((const char **)now->hashes, (const char **)record->hashes))
      continue;
    g_autoptr(GPtrArray) arguments = quiet_arguments(record);
    for (unsigned i = arguments->len; i-- > 0;)
      if (strcmp(arguments->pdata[i], *source) != 0 &&
          g_strv_contains((const char **)record->sources, arguments->pdata[i]))
        g_ptr_array_remove_index(arguments, i);
    if (!run_clang(rebuild, record, arguments, object, error))
      return false;
    g_hash_table_insert(rebuild->replacements, old, object);
    g_ptr_array_add(objects, object);
  }
  return true;
}

static char *link_again(struct rebuild *rebuild, const struct linked_file *file, GError **error) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  FOR_EACH(const struct build_record, record, file->records) {
    if (record != file->link && !compile(rebuild, record, objects, error))
      return NULL;
  }
  g_autoptr(GPtrArray) arguments = quiet_arguments(file->link);
  g_autofree char *origin = g_path_get_dirname(file->path);
  for (unsigned i = 0; i < arguments->len; i++) {
    char *replacement =
        g_hash_table_lookup(rebuild->replacements, path_in(file->link, arguments->pdata[i]));
    GString *argument = g_string_new(replacement ? replacement : arguments->pdata[i]);
    g_string_replace(argument, "$ORIGIN", origin, 0);
    arguments->pdata[i] = argument->str;
    g_ptr_array_remove(objects, replacement);
  }
  /* The rest were members of archives, whose old selves the linker now has no reason to take. */
  g_ptr_array_add(objects, g_strconcat("-L", rebuild->folder, NULL));
  g_ptr_array_add(objects, g_strconcat("-Wl,-rpath,", rebuild->folder, NULL));
  for (unsigned i = objects->len; i-- > 0;)
    g_ptr_array_insert(arguments, 1 + g_str_has_prefix(arguments->pdata[0], "--driver-mode"),
                       objects->pdata[i]);
  g_autofree char *name = g_path_get_basename(file->name);
  char *output = g_build_filename(rebuild->folder, name, NULL);
  g_hash_table_insert(rebuild->replacements, file->path, output);
  return run_clang(rebuild, file->link, arguments, output, error) ? output : NULL;
}

char *build_patched(const struct audit_build *build, const struct program *program, GArray *edits,
                    const char *folder, GError **error) {
  g_autoptr(GPtrArray) patched = edited_files(edits);
  g_autoptr(GHashTable) replacements = g_hash_table_new(g_str_hash, g_str_equal);
  struct rebuild rebuild = {build, program, folder, patched, replacements};
  char *path = NULL;
  if (!write_overlay(&rebuild, edits, error))
    return NULL;
  FOR_EACH(const struct linked_file, file, build->files) {
    if (!(path = link_again(&rebuild, file, error)))
      return NULL;
  }
  return path;
}
