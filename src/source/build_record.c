#include "source/build_record.h"

#include <stdio.h>
#include <sys/mman.h>

#define MARK "mapwise-build-1:"
#define LAYOUT "(ayaayaayaay)"
#define FIELDS "(^ay^aay^aay^aay)"

/* Linux takes no longer argument. */
enum { LONGEST_ARGUMENT = 128 * 1024 - 16 };

static bool has_any(char *const *arguments, const char *const *options) {
  for (; *arguments; arguments++)
    if (g_strv_contains(options, *arguments))
      return true;
  return false;
}

bool build_record_links(const struct build_record *record) {
  return !has_any(record->arguments, (const char *[]){"-c", "-r", NULL});
}

const char *build_record_output(const struct build_record *record) {
  const char *output = NULL;
  for (char **next = record->arguments; *next; next++)
    if (g_str_has_prefix(*next, "-o"))
      output = (*next)[2] ? *next + 2 : next[1];
  return output;
}

char *hash_of_file(const char *path) {
  g_autofree char *text = NULL;
  size_t size = 0;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
    return NULL;
  return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)text, size);
}

static bool is_source(const char *argument, const char *previous) {
  return *argument != '-' &&
         !g_strv_contains((const char *[]){"-o", "-include", "-MT", "-MQ", NULL}, previous) &&
         g_regex_match_simple("\\.(c|cc|cp|cpp|cxx|c\\+\\+|C|CPP|cu)$", argument, G_REGEX_RAW, 0);
}

static char *encode(const struct build_record *record) {
  g_autoptr(GVariant) fields =
      g_variant_new(FIELDS, record->folder, record->arguments, record->sources, record->hashes);
  g_autofree char *text = g_base64_encode(g_variant_get_data(fields), g_variant_get_size(fields));
  return g_strconcat(MARK, text, NULL);
}

/* A link compiles nothing that could hold the record, so it gets an assembly file in memory. */
static void add_to_link(GPtrArray *arguments, const char *text) {
  int file = memfd_create("build-record", 0);
  if (file < 0 || dprintf(file,
                          ".section .mapwise.link,\"R\",@progbits\n.asciz \"%s\"\n"
                          ".section .note.GNU-stack,\"\",@progbits\n",
                          text) < 0)
    return;
  g_ptr_array_add(arguments, g_strdup("-xassembler"));
  g_ptr_array_add(arguments, g_strdup_printf("/proc/self/fd/%d", file));
}

void build_record_add(GPtrArray *arguments) {
  char **words = (char **)arguments->pdata;
  /* The wrapper adds this flag to every command that has an input. */
  if (!g_strv_contains((const char *const *)words, "-fopenmp") ||
      has_any(words, (const char *[]){"-S", "-E", "-M", "-MM", "-fsyntax-only", NULL}))
    return;
  g_autoptr(GStrvBuilder) source_list = g_strv_builder_new(), hash_list = g_strv_builder_new();
  for (size_t i = 0; words[i]; i++) {
    g_autofree char *hash =
        is_source(words[i], i ? words[i - 1] : "") ? hash_of_file(words[i]) : NULL;
    if (hash) {
      g_strv_builder_add(source_list, words[i]);
      g_strv_builder_add(hash_list, hash);
    }
  }
  g_autofree char *folder = g_get_current_dir();
  g_auto(GStrv) sources = g_strv_builder_end(source_list), hashes = g_strv_builder_end(hash_list);
  const struct build_record record = {folder, words, sources, hashes};
  g_autofree char *text = encode(&record);
  bool links = build_record_links(&record);

  g_ptr_array_set_size(arguments, (int)arguments->len - 1);
  if (links) {
    add_to_link(arguments, text);
  } else if (*sources && strlen(text) < LONGEST_ARGUMENT) {
    g_ptr_array_add(arguments, g_strdup("-Xclang=-record-command-line"));
    g_ptr_array_add(arguments, g_strconcat("-Xclang=", text, NULL));
  }
  g_ptr_array_add(arguments, NULL);
}

static struct build_record *decode(const char *text) {
  size_t size = 0;
  guchar *data = g_base64_decode(text, &size);
  g_autoptr(GVariant) fields =
      g_variant_new_from_data(G_VARIANT_TYPE(LAYOUT), data, size, false, g_free, data);
  struct build_record *record = g_new0(struct build_record, 1);
  g_variant_get(fields, FIELDS, &record->folder, &record->arguments, &record->sources,
                &record->hashes);
  return record;
}

GPtrArray *build_records_of(const char *path) {
  GPtrArray *records = g_ptr_array_new();
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
  const char *next = file ? g_mapped_file_get_contents(file) : NULL;
  if (!next)
    return records;
  const char *end = next + g_mapped_file_get_length(file);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  while ((next = memmem(next, (size_t)(end - next), MARK, strlen(MARK)))) {
    next += strlen(MARK);
    char *text = g_strndup(next, strnlen(next, (size_t)(end - next)));
    struct build_record *record = g_hash_table_add(seen, text) ? decode(text) : NULL;
    if (record && *record->folder &&
        g_strv_length(record->sources) == g_strv_length(record->hashes))
      g_ptr_array_add(records, record);
  }
  return records;
}
