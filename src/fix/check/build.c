/* Finds an audit build and its sources. */
#include "fix/check/build.h"

#include <stdlib.h>
#include <sys/stat.h>

char *path_in(const struct build_record *record, const char *path) {
  g_autofree char *whole = g_canonicalize_filename(path, record->folder);
  char *real = realpath(whole, NULL);
  return real ? real : g_steal_pointer(&whole);
}

static void add_file(struct audit_build *build, const char *path) {
  struct linked_file file = {realpath(path, NULL), g_strdup(path),
                             .records = build_records_of(path)};
  FOR_EACH(const struct build_record, record, file.records) {
    file.link = build_record_links(record) ? record : file.link;
  }
  if (!file.link)
    return;
  g_ptr_array_add(build->files, g_memdup2(&file, sizeof file));
  g_ptr_array_extend(build->records, file.records, NULL, NULL);
}

/* ldd lists a library before those that it needs. */
static void add_libraries(struct audit_build *build, const char *program) {
  g_autofree char *output = NULL, *messages = NULL;
  if (!g_spawn_sync(NULL, (char *[]){"ldd", (char *)program, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL,
                    NULL, &output, &messages, NULL, NULL))
    return;
  g_auto(GStrv) lines = g_strsplit(output, "\n", 0);
  for (unsigned i = g_strv_length(lines); i-- > 0;) {
    char *end = g_strrstr(lines[i], " (0x"), *arrow = strstr(lines[i], "=> ");
    if (!end || text_matches("/lib(LLVM|omp|stdc\\+\\+|c\\.so|m\\.so|mapwise)", lines[i]))
      continue;
    *end = 0;
    add_file(build, arrow ? arrow + 3 : g_strchug(lines[i]));
  }
}

static bool check_sources(const struct build_record *record, GError **error) {
  for (size_t i = 0; record->sources[i]; i++) {
    g_autofree char *path = path_in(record, record->sources[i]), *hash = hash_of_file(path),
                    *name = relative_path(path);
    if (!hash)
      return set_error(error, "the source %s is missing; the program was built from it in %s", name,
                       record->folder);
    if (strcmp(hash, record->hashes[i]) != 0)
      return set_error(error, "%s has changed since the program was built; build it again", name);
  }
  return true;
}

struct audit_build *build_find(char **command, const char *clang, GError **error) {
  struct audit_build *build = g_new(struct audit_build, 1);
  *build = (struct audit_build){0, g_ptr_array_new(), g_ptr_array_new(), clang};
  /* The first word may be a launcher, such as env or mpirun. */
  for (unsigned i = 0; command[i] && !build->files->len; i++) {
    g_autofree char *path = g_find_program_in_path(command[i]);
    if (!path && i == 0) {
      (void)set_error(error, "cannot run %s: there is no such program", command[0]);
      return NULL;
    }
    if (!path || !build_records_of(path)->len)
      continue;
    build->program_index = i;
    add_libraries(build, path);
    unsigned libraries = build->files->len;
    add_file(build, path);
    if (build->files->len == libraries) {
      (void)set_error(
          error, "%s was not linked by 'mapwise cc' or 'mapwise c++', so it cannot be built again",
          command[i]);
      return NULL;
    }
  }
  if (!build->files->len) {
    (void)set_error(
        error,
        "%s is not an audit build of C or C++; build it with 'mapwise cc' or 'mapwise "
        "c++' in place of the compiler, as in: make CC=mapwise-cc. Fortran cannot be fixed",
        command[0]);
    return NULL;
  }
  FOR_EACH(const struct build_record, record, build->records) {
    if (!check_sources(record, error))
      return NULL;
  }
  return build;
}

/* DWARF 5 keeps the MD5 sum of each file that has a part in the program. */
static bool has_checksum_of(const char *program, const struct source_file *file) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(checksum, (guchar *)file->text, file->size);
  guint8 digest[16];
  size_t size = sizeof digest;
  g_checksum_get_digest(checksum, digest, &size);
  g_autoptr(GMappedFile) contents = g_mapped_file_new(program, false, NULL);
  return contents && memmem(g_mapped_file_get_contents(contents),
                            g_mapped_file_get_length(contents), digest, size);
}

static bool is_newer(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 &&
         (a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec > b.st_mtim.tv_sec
                                               : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec);
}

static bool is_source_of(const struct build_record *record, const struct source_file *file) {
  for (char **source = record->sources; *source; source++) {
    g_autofree char *path = path_in(record, *source);
    if (strcmp(path, file->path) == 0)
      return true;
  }
  return false;
}

bool build_check_headers(const struct audit_build *build, const struct program *program,
                         GError **error) {
  FOR_EACH(const struct linked_file, linked, build->files) {
    FOR_EACH(const struct build_record, record, linked->records) {
      if (!check_sources(record, error))
        return false;
      g_autoptr(GList) files =
          g_hash_table_get_keys(g_hash_table_lookup(program->included, record));
      for (const GList *next = files; next; next = next->next) {
        const struct source_file *file = next->data;
        if (!is_source_of(record, file) && is_newer(file->path, linked->path) &&
            !has_checksum_of(linked->path, file))
          return set_error(error, "%s has changed since the program was built; build it again",
                           relative_path(file->path));
      }
    }
  }
  return true;
}
