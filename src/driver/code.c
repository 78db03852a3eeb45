/* This needs no parser, since the files are the project's own: a function starts with its comment
 * in the first column, and ends with the next closing brace there. */
#include "driver/code.h"

#include "driver/embedded_files.h"
#include "variants/vector_kernels.h"

#include <glib.h>

static const char vector_kernels_file[] = "src/variants/vector_kernels.c";
/* What the variants that manage memory by hand have in common. */
static const char buffers_file[] = "src/variants/buffers.c";

static const char function_pattern[] = "^(?:/\\*(?:[^*]|\\*(?!/))*+\\*/\\n)?"
                                       "\\w[^(){};=\\n]*\\b(?<name>\\w+)\\([^{;]*\\{\\n"
                                       "(?:.*\\n)*?\\}\\n";

static const char *text_of(const char *path) {
  for (const struct embedded_file *file = embedded_files; file->path; file++)
    if (strcmp(file->path, path) == 0)
      return (const char *)file->text;
  return "";
}

static char *replace(const char *pattern, const char *text, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
  return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

/* Every match in `text`, or its named `group` if that is not NULL. */
static GPtrArray *find_all(const char *pattern, const char *group, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL))
    g_ptr_array_add(found,
                    group ? g_match_info_fetch_named(match, group) : g_match_info_fetch(match, 0));
  return found;
}

static bool mentions(const char *code, const char *name) {
  g_autofree char *pattern = g_strdup_printf("\\b%s\\b", name);
  return g_regex_match_simple(pattern, code, 0, 0);
}

/* Appends the functions of a file that `uses` mentions, and adds their code to `uses`. A function
 * stands before those that call it, so one pass from the end finds them all. */
static void append_functions(GString *out, const char *path, GString *uses) {
  g_autofree char *text = replace("\\r", text_of(path), "");
  g_autoptr(GPtrArray) names = find_all(function_pattern, "name", text);
  g_autoptr(GPtrArray) functions = find_all(function_pattern, NULL, text);
  g_autoptr(GString) used = g_string_new(NULL);
  for (guint i = names->len; i-- > 0;) {
    if (!mentions(uses->str, names->pdata[i]))
      continue;
    g_autofree char *code = replace("/\\*.*?\\*/", functions->pdata[i], "");
    g_string_append_printf(uses, " %s", code);
    g_string_prepend_c(g_string_prepend(used, functions->pdata[i]), '\n');
  }
  if (used->len)
    g_string_append_printf(out, "%s/* %s */\n%s", out->len ? "\n" : "", path, used->str);
}

static void append_loop(GString *out, const struct workload *workload,
                        const struct variant *variant) {
  bool vector = variant->prefers_vector_kernel && vector_kernel_of(workload);
  g_autofree char *path = vector ? g_strdup(vector_kernels_file)
                                 : g_strdup_printf("src/workloads/%s.c", workload->name);
  g_autoptr(GString) uses = g_string_new(vector ? workload->name : variant->loop);
  if (vector)
    g_string_append(uses, "_kernel");
  append_functions(out, path, uses);
}

char *code_text(const struct workload *workload, const struct variant *variant) {
  GString *out = g_string_new(NULL);
  append_loop(out, workload, variant);
  if (variant->file) {
    g_autoptr(GString) uses = g_string_new("run");
    append_functions(out, variant->file, uses);
    append_functions(out, buffers_file, uses);
  }
  return g_string_free(out, false);
}

static char *last_directive(const char *code) {
  g_autoptr(GPtrArray) directives = find_all("^#pragma omp (?:.*\\\\\\n)*.*", NULL, code);
  return replace("\\s*\\\\\\n\\s*", directives->len ? directives->pdata[directives->len - 1] : "",
                 " ");
}

static char *memory_calls(const char *code) {
  g_autoptr(GPtrArray) calls =
      find_all("\\b(?:(?:llvm_)?omp_target_\\w+|mapwise_\\w+(?=\\())", NULL, code);
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < calls->len; i++)
    if (!mentions(list->str, calls->pdata[i]))
      g_string_append_printf(list, "%s%s", list->len ? ", " : "", (char *)calls->pdata[i]);
  return g_string_free(list, false);
}

char *code_directive(const struct workload *workload, const struct variant *variant) {
  g_autofree char *code = code_text(workload, variant);
  return variant->file ? memory_calls(code) : last_directive(code);
}
