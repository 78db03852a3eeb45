#include "llvm/flang/teams.h"

#include "text/fortran_directive.h"

#include <stdbool.h>

#define WORD(word) "(?i)\\b" word "\\b(?![^(\\n]*\\))"

/* The first whose pattern matches a directive's name says what becomes of two of its words. */
static const struct {
  const char *name, *loop_word, *replacement;
} rewrites[] = {{"distribute parallel do", WORD("distribute"), ""},
                {"distribute", WORD("distribute"), "parallel do"},
                {"teams loop", WORD("loop"), "parallel do"},
                {"parallel loop", WORD("loop"), "do"}};

static const char for_teams_alone[] = WORD(
    "teams") "|\\b(num_teams|thread_limit|dist_schedule|bind)\\s*(\\((?:[^()]|(?2))*\\))[ \\t]*,?";

static void replace(char **line, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  char *changed = g_regex_replace_literal(regex, *line, -1, 0, replacement, 0, NULL);
  g_free(*line);
  *line = changed;
}

static bool rewrite(const char *directive, char **lines, size_t count) {
  for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
    g_autoptr(GString) name = g_string_new(rewrites[i].name);
    g_string_replace(name, " ", "\\s*", 0);
    g_string_prepend(name, "(?i)^.\\$omp\\s*(end\\s*)?(target\\s*)?(teams\\s*)?");
    if (!g_regex_match_simple(name->str, directive, G_REGEX_RAW, 0))
      continue;
    for (char **line = lines; line < lines + count; line++) {
      replace(line, for_teams_alone, "");
      replace(line, rewrites[i].loop_word, rewrites[i].replacement);
    }
    return true;
  }
  return false;
}

char *without_teams(const char *text, const char *path) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (g_str_has_prefix(text, byte_order_mark))
    text += strlen(byte_order_mark);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  size_t count = g_strv_length(lines);
  bool changed = false;
  for (size_t i = 0, used = 1; i < count; i += used) {
    g_autofree char *directive = fortran_directive(lines + i, count - i, &used);
    changed |= directive && rewrite(directive, lines + i, used);
  }
  g_autofree char *whole = changed ? g_strjoinv("\n", lines) : NULL;
  return whole ? g_strdup_printf("# 1 \"%s\"\n%s", path, whole) : NULL;
}
