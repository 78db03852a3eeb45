#include "source/libclang/units.h"

#include <stdlib.h>

/* The flags that decide what the source means. */
static GPtrArray *language_flags(const struct build_record *record) {
  GPtrArray *flags = g_ptr_array_new();
  for (char **next = record->arguments; *next; next++) {
    if (text_matches("^(-X(?!clang=|arch_host)|-mllvm$)", *next) && next[1]) {
      next++;
    } else if (text_matches("^(-[IDUx]|-include|-imacros|-isystem|-iquote|-idirafter|-isysroot|"
                            "--sysroot)$",
                            *next) &&
               next[1]) {
      g_ptr_array_add(flags, *next);
      g_ptr_array_add(flags, *++next);
    } else if (text_matches(
                   "^(-[IDUO]|-x(?!none)|-isystem|-iquote|-std|--std|-ansi|--driver-mode|"
                   "--sysroot|--gcc-|-nostdinc|-pthread|-m(?!llvm)|-f(no-)?(\\w*signed-char|"
                   "fast-math|ms-|gnu|exceptions|rtti|short-|pack-|char8|permissive))",
                   *next)) {
      g_ptr_array_add(flags, *next);
    }
  }
  return flags;
}

static const struct stand_ins *stand_ins_of(struct reader *reader, const char *name,
                                            const char *folder) {
  g_autofree char *whole = *name == '/' ? g_strdup(name) : g_build_filename(folder, name, NULL);
  g_autofree char *path = realpath(whole, NULL);
  struct stand_ins *known = path ? g_hash_table_lookup(reader->stand_ins, path) : NULL;
  struct source_file *file = path && !known ? source_file_read(path, NULL) : NULL;
  if (file) {
    file->pragmas = find_pragmas(file);
    g_hash_table_insert(reader->program->files, (void *)file->path, file);
    g_hash_table_insert(reader->stand_ins, (void *)file->path, known = stand_ins_new(file));
  }
  const char *plain = g_intern_string(g_canonicalize_filename(whole, NULL));
  if (known && !g_ptr_array_find(known->file->names, plain, NULL))
    g_ptr_array_add(known->file->names, (void *)plain);
  return known;
}

struct inclusions {
  struct reader *reader;
  const struct build_record *record;
  CXTranslationUnit unit;
  bool found_directives; /* In a file that was read without its stand-ins. */
  bool has_pragma_operator;
};

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth,
                           CXClientData data) {
  struct inclusions *all = data;
  if (clang_Location_isInSystemHeader(clang_getLocationForOffset(all->unit, file, 0)))
    return;
  unsigned known = g_hash_table_size(all->reader->stand_ins);
  const struct stand_ins *text =
      stand_ins_of(all->reader, take_string(clang_getFileName(file)), all->record->folder);
  if (!text)
    return;
  all->found_directives |=
      g_hash_table_size(all->reader->stand_ins) > known && text->replacements->len;
  all->has_pragma_operator |= strstr(text->file->text, "_Pragma") != NULL;
  g_hash_table_insert(all->reader->files, file, (void *)text);
  g_hash_table_add(g_hash_table_lookup(all->reader->program->included, all->record), text->file);
}

static CXTranslationUnit parse(struct reader *reader, const struct build_record *record,
                               const char *source, const char *clang) {
  g_autoptr(GArray) texts = g_array_new(false, false, sizeof(struct CXUnsavedFile));
  g_autoptr(GList) all = g_hash_table_get_values(reader->stand_ins);
  for (const GList *next = all; next; next = next->next) {
    const struct stand_ins *text = next->data;
    const struct CXUnsavedFile file = {text->file->path, text->text->str, text->text->len};
    if (text->replacements->len)
      g_array_append_val(texts, file);
  }
  g_autoptr(GPtrArray) flags = language_flags(record);
  g_ptr_array_insert(flags, 0, (void *)clang);
  /* Given to the driver, the folder would become that of this whole process. */
  g_autofree char *folder = g_strconcat("-Xclang=-working-directory=", record->folder, NULL);
  const char *own[] = {folder, "-D_OPENMP=202011", "-U_FORTIFY_SOURCE", "-w", "-ferror-limit=0"};
  for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
    g_ptr_array_add(flags, (void *)own[i]);
  g_autofree char *path =
      *source == '/' ? g_strdup(source) : g_build_filename(record->folder, source, NULL);
  CXTranslationUnit unit = NULL;
  clang_parseTranslationUnit2FullArgv(
      clang_createIndex(0, 0), path, (const char **)flags->pdata, (int)flags->len,
      (struct CXUnsavedFile *)texts->data, texts->len,
      CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing, &unit);
  return unit;
}

/* Without OpenMP, omp.h defines one function twice. */
static bool check_diagnostics(CXTranslationUnit unit, GError **error) {
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
    const char *text =
        take_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && !strstr(text, "/omp.h:"))
      return set_error(error, "cannot read the source: %s", text);
  }
  return true;
}

/* The preprocessor's output has the directives that _Pragma makes, on the lines of their macros. */
static bool find_macro_pragmas(struct reader *reader, const struct build_record *record,
                               const char *source, const char *clang, GError **error) {
  g_autoptr(GPtrArray) command = language_flags(record);
  g_ptr_array_insert(command, 0, (void *)clang);
  const char *own[] = {"-E", "-w", "-D_OPENMP=202011", source, NULL};
  for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
    g_ptr_array_add(command, (void *)own[i]);
  g_autofree char *output = NULL;
  int status = 0;
  if (!g_spawn_sync(record->folder, (char **)command->pdata, NULL, 0, NULL, NULL, &output, NULL,
                    &status, error) ||
      !g_spawn_check_wait_status(status, error))
    return false;
  const struct stand_ins *text = NULL;
  unsigned line = 0;
  for (char *rest = output, *next; (next = strsep(&rest, "\n")); line++) {
    if (text_matches("^# \\d+ \".*\"", next)) {
      bool system = strchr(strrchr(next, '"'), '3');
      *strrchr(next, '"') = 0;
      g_autofree char *name = g_strcompress(strchr(next, '"') + 1);
      text = system ? NULL : stand_ins_of(reader, name, record->folder);
      line = (unsigned)strtoul(next + 2, NULL, 10) - 1;
    } else if (text && text_matches("^\\s*#pragma omp (?!simd|atomic|critical|barrier)", next) &&
               !pragma_on_line(text->file, line)) {
      const struct position at = {text->file, start_of_line(text->file, line),
                                  start_of_line(text->file, line + 1)};
      const char *words = strstr(next, "omp ") + strlen("omp ");
      struct pragma *pragma = pragma_new(at, words);
      pragma->expansion = g_strdup(words);
      g_ptr_array_add(reader->macro_pragmas, pragma);
      reader->program->has_hidden_declarations |=
          text_matches("omp (declare|begin|requires)", next);
    }
  }
  return true;
}

static GArray *inactive_lines(const struct reader *reader, CXTranslationUnit unit) {
  GArray *all = g_array_new(false, false, sizeof(struct position));
  CXSourceRangeList *ranges = clang_getAllSkippedRanges(unit);
  for (unsigned i = 0; i < ranges->count; i++) {
    struct position lines = position_of_range(reader, ranges->ranges[i]);
    if (lines.file && !text_matches("^# ?if 0\\b", text_at(lines)))
      g_array_append_val(all, lines);
  }
  clang_disposeSourceRangeList(ranges);
  return all;
}

CXTranslationUnit read_unit(struct reader *reader, const struct build_record *record,
                            const char *source, const char *clang, GError **error) {
  stand_ins_of(reader, source, record->folder);
  struct inclusions all = {reader, record};
  do {
    all.found_directives = false;
    if (!(all.unit = parse(reader, record, source, clang))) {
      (void)set_error(error, "libclang cannot read %s", source);
      return NULL;
    }
    clang_getInclusions(all.unit, note_inclusion, &all);
  } while (all.found_directives);
  g_hash_table_insert(reader->inactive, all.unit, inactive_lines(reader, all.unit));
  return check_diagnostics(all.unit, error) &&
                 (!all.has_pragma_operator ||
                  find_macro_pragmas(reader, record, source, clang, error))
             ? all.unit
             : NULL;
}
