#include "collect/names.h"

#include "collect/fortran.h"
#include "collect/sources.h"
#include "debug_info/frames.h"

#include <inttypes.h>

/* The compiler's ";first;second;line;column;;". Only `first` may hold semicolons. */
typedef struct compiler_text {
  char *first, *second;
  unsigned line, column;
} compiler_text_t;

static void compiler_text_clear(struct compiler_text *text) {
  g_free(text->first);
  g_free(text->second);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(compiler_text_t, compiler_text_clear)

static struct compiler_text split_text(const struct process *process, reference reference) {
  g_auto(GStrv) parts = g_strsplit(process_text(process, reference), ";", -1);
  guint count = g_strv_length(parts);
  if (count < 7 || strcmp(parts[1], "unknown") == 0)
    return (struct compiler_text){g_strdup(""), g_strdup("")};
  struct compiler_text text = {.second = parts[count - 5],
                               .line = (unsigned)strtoul(parts[count - 4], NULL, 10),
                               .column = (unsigned)strtoul(parts[count - 3], NULL, 10)};
  parts[count - 5] = NULL;
  text.first = g_strjoinv(";", parts + 1);
  parts[count - 5] = g_strdup("");
  return text;
}

struct place place_with_source(const struct process *process, struct place place) {
  g_autofree char *source =
      source_line(*place.folder ? place.folder : NULL, place.file, (unsigned)place.line);
  place.source = storage_text(process->profile->storage, source);
  return place;
}

static struct place place_at(const struct process *process, const char *folder, const char *file,
                             unsigned line) {
  return place_with_source(process, place_in_file(process->profile->storage, folder, file, line));
}

static struct place place_of_call(const struct process *process, struct code_address call) {
  g_autoptr(GArray) frames =
      module_frames_at(process_module(process, call.module), call.offset - 1);
  const struct source_frame *frame = (const struct source_frame *)frames->data;
  return frames->len > 0 ? place_at(process, frame->folder, frame->file, frame->line) : NO_PLACE;
}

/* Flang's names are ";file;item;...", the other way round from Clang's. Only that tells the
 * language of a program without debug information. */
static bool is_from_flang(struct compiler_text name) {
  return *name.first && !strchr(name.second, '.') &&
         g_regex_match_simple("\\.f(or|tn|[0-9]{2})?$", name.first, G_REGEX_CASELESS, 0);
}

/* Flang gives a directive no location. But its clauses name the file, and its kernel the line. */
static struct place place_of_fortran_kernel(const struct process *process,
                                            const struct site_record *record) {
  const char *kernel = process_text(process, record->kernel), *line = g_strrstr(kernel, "_l");
  g_auto(compiler_text_t) name = split_text(process, record->name);
  if (line && is_from_flang(name))
    g_hash_table_replace(process->fortran_files, (void *)kernel, g_strdup(name.first));
  const char *file = g_hash_table_lookup(process->fortran_files, kernel);
  return line && file ? place_at(process, NULL, file, (unsigned)strtoul(line + 2, NULL, 10))
                      : NO_PLACE;
}

static struct place place_without_location(const struct process *process,
                                           const struct site_record *record) {
  struct place place = place_of_fortran_kernel(process, record);
  if (!*place.file)
    place = place_of_call(process, record->caller);
  if (!*place.file && record->caller.module) {
    g_autofree char *name = g_path_get_basename(process_text(process, record->caller.module));
    place.address =
        storage_printf(process->profile->storage, "%s+0x%" PRIx64, name, record->caller.offset);
  }
  return place;
}

static void describe_place(const struct process *process, const struct site_record *record,
                           struct site *site) {
  const struct module *module = process_module(process, record->caller.module);
  uint64_t address = record->caller.offset - 1;
  g_auto(compiler_text_t) location = split_text(process, record->location);
  site->function =
      storage_text(process->profile->storage,
                   *location.second ? location.second : module_symbol_at(module, address));
  site->place =
      location.line || record->origin == FROM_GLOBAL
          ? place_at(process, module_folder_at(module, address), location.first, location.line)
          : place_without_location(process, record);
}

void describe_names(const struct process *process, const struct site_view *view) {
  struct storage *storage = process->profile->storage;
  const struct site_record *record = view->record;
  describe_place(process, record, view->site);

  g_auto(compiler_text_t) name = split_text(process, record->name);
  bool has_variable = is_clause(record) || record->origin == FROM_GLOBAL;
  if (is_in_fortran_unit(process, record) || is_from_flang(name))
    view->site->language = FORTRAN;
  if (view->site->language == FORTRAN && has_variable) {
    describe_fortran_name(storage, view,
                          is_clause(record) ? name.second : process_text(process, record->name));
    return;
  }
  const char *expression = is_clause(record) ? name.first : process_text(process, record->name);
  g_auto(section_t) section = section_parse(expression);
  if (has_variable)
    view->site->variable = storage_text(storage, section.variable);
  view->site->expression = storage_text(storage, expression);
}

uint64_t item_key(const struct process *process, const struct site_record *record) {
  g_auto(compiler_text_t) name = split_text(process, record->name);
  return fortran_item_key(name.line, name.column);
}

unsigned declaration_line(const struct process *process, const struct site_record *record) {
  g_auto(compiler_text_t) name = split_text(process, record->name);
  return name.line;
}

char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

const char *function_name(struct storage *storage, const char *symbol) {
  g_autofree char *full =
      g_str_has_prefix(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
  if (!full)
    return storage_text(storage, symbol);
  /* Template arguments, parameters, and the return type that a template's symbol has. */
  g_autoptr(GRegex) details = g_regex_new(
      "(?<!operator|operator<)(<(?:[^<>]++|(?1))*>)|(?<!operator)\\(.*", G_REGEX_RAW, 0, NULL);
  g_autofree char *name = g_regex_replace_literal(details, full, -1, 0, "", 0, NULL);
  const char *space = strstr(name, "operator ") ? NULL : strrchr(g_strchomp(name), ' ');
  return storage_text(storage, space ? space + 1 : name);
}
