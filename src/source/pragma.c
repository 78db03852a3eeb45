#include "source/pragma.h"

#include "model/storage.h"

#define COMMENT "/\\*[\\s\\S]*?\\*/|//(?:\\\\\\r?\\n|[^\\r\\n])*+"
#define LITERAL "\"(?:\\\\[\\s\\S]|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'"
#define GAP "(?:[ \\t]|\\\\\\r?\\n)"
#define DIRECTIVE "(#" GAP "*pragma" GAP "+omp\\b)(?:" COMMENT "|\\\\[ \\t]*\\r?\\n|[^\\r\\n])*+"

static const char construct_words[] =
    "^(target|data|enter|exit|update|teams|distribute|parallel|for|simd|loop|sections?|single|"
    "master|masked|task(loop|group)?|critical|atomic|scope|read|write|capture|compare)$";
/* Clauses that neither move data nor change what a name means. */
static const char plain_clauses[] =
    "^(num_teams|thread_limit|num_threads|collapse|schedule|dist_schedule|shared|default|order|"
    "ordered|proc_bind|simdlen|safelen|aligned|nontemporal|bind|nowait|depend|"
    "defaultmap|allocate|uses_allocators|ompx_\\w+)$";
static const char clauses_with_items[] = "^(if|device|map|to|from|(first|last)?private|(in_)?"
                                         "reduction|linear|(use|is|has)_device_(ptr|addr))$";

static struct position trimmed(struct source_file *file, unsigned start, unsigned end) {
  start = MIN(skip_blanks(file->text, start), end);
  while (end > start && strchr(" \t\r\n\\", file->text[end - 1]))
    end--;
  return (struct position){file, start, end};
}

static struct pragma_item *read_item(const struct pragma_clause *clause, struct position all) {
  struct pragma_item *item = g_new(struct pragma_item, 1);
  *item = (struct pragma_item){clause, all, .base = all};
  const char *text = all.file->text;
  for (unsigned open = all.start;
       (open = find_outside_brackets(text, open, all.end, "[")) < all.end;) {
    unsigned close = skip_brackets(text, open) - 1;
    unsigned colon = find_outside_brackets(text, open + 1, close, ":");
    if (colon < close) {
      item->is_section = true;
      item->base = trimmed(all.file, all.start, open);
      item->lower = trimmed(all.file, open + 1, colon);
      item->length =
          trimmed(all.file, colon + 1, find_outside_brackets(text, colon + 1, close, ":"));
      item->rest = trimmed(all.file, close + 1, all.end);
      break;
    }
    open = close + 1;
  }
  return item;
}

static void read_map_type(struct pragma_clause *clause, const char *type) {
  g_auto(GStrv) words = words_in(type);
  for (char **word = words; *word; word++) {
    if (!text_matches("^(to|from|tofrom|alloc)$", *word)) {
      clause->has_modifiers = true;
      continue;
    }
    clause->to = g_str_has_prefix(*word, "to");
    clause->from = g_str_has_suffix(*word, "from");
  }
}

static void read_list(struct pragma *pragma, struct pragma_clause *clause, struct position list) {
  const char *text = list.file->text;
  unsigned colon = find_outside_brackets(text, list.start, list.end, ":");
  clause->to = clause->from = clause->is_map = strcmp(clause->name, "map") == 0;
  if (strcmp(clause->name, "linear") == 0) {
    list.end = colon;
  } else if (colon < list.end) {
    clause->has_type = true;
    struct position type = {list.file, list.start, colon};
    g_autofree char *words = text_at(type);
    pragma->unreadable |= strstr(words, "iterator") != NULL;
    if (clause->is_map)
      read_map_type(clause, words);
    if (strcmp(clause->name, "if") == 0 && !g_str_has_prefix(words, "target"))
      clause->name = "if for threads";
    list.start = colon + 1;
  }
  for (unsigned start = list.start, end; start < list.end; start = end + 1) {
    end = find_outside_brackets(text, start, list.end, ",");
    g_ptr_array_add(pragma->items, read_item(clause, trimmed(list.file, start, end)));
  }
}

static void read_clauses(struct pragma *pragma, unsigned offset) {
  struct source_file *file = pragma->position.file;
  while ((offset = skip_blanks(file->text, offset)) < pragma->position.end) {
    unsigned end = skip_word(file->text, offset), open = skip_blanks(file->text, end);
    if (end == offset) {
      pragma->unreadable |= file->text[offset++] != ',';
      continue;
    }
    struct pragma_clause *clause = g_new0(struct pragma_clause, 1);
    clause->name = g_strndup(file->text + offset, end - offset);
    bool has_list = open < pragma->position.end && file->text[open] == '(';
    if (has_list)
      end = MIN(skip_brackets(file->text, open), pragma->position.end);
    clause->position = (struct position){file, offset, end};
    g_ptr_array_add(pragma->clauses, clause);
    if (has_list && text_matches(clauses_with_items, clause->name))
      read_list(pragma, clause, (struct position){file, open + 1, end - 1});
    else if (!text_matches(plain_clauses, clause->name) &&
             !text_matches(construct_words, clause->name))
      pragma->unreadable = true;
    else /* Such a clause is not parsed, so it must not read an array. */
      pragma->unreadable |=
          strcmp(clause->name, "depend") != 0 && memchr(file->text + offset, '[', end - offset);
    offset = pragma->end_of_clauses = end;
  }
}

static enum pragma_kind kind_of(const char *words) {
  static const struct {
    const char *pattern;
    enum pragma_kind kind;
  } kinds[] = {{"^target[ _](enter|exit|update)", STANDALONE_PRAGMA},
               {"^target[ _]data\\b", DATA_REGION_PRAGMA},
               {"^(target|metadirective)\\b", KERNEL_PRAGMA},
               {"^(parallel|teams|task|((master|masked) )?taskloop)\\b", THREADS_PRAGMA},
               {"^(for|simd|distribute|loop|sections|single|scope)\\b", WORKSHARING_PRAGMA},
               {"^(declare|begin|end|requires|threadprivate)\\b", DECLARATION_PRAGMA}};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (text_matches(kinds[i].pattern, words))
      return kinds[i].kind;
  return OTHER_PRAGMA;
}

struct pragma *pragma_new(struct position position, const char *words) {
  struct pragma *pragma = g_new(struct pragma, 1);
  *pragma = (struct pragma){kind_of(words), position, .clauses = g_ptr_array_new(),
                            .items = g_ptr_array_new()};
  return pragma;
}

GPtrArray *find_pragmas(struct source_file *file) {
  GPtrArray *pragmas = g_ptr_array_new();
  g_autoptr(GRegex) regex = g_regex_new(COMMENT "|" LITERAL "|" DIRECTIVE, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(regex, file->text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    int start = -1, words = 0, end = 0;
    if (!g_match_info_fetch_pos(match, 1, &start, &words) || start < 0)
      continue;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    g_autofree char *text = text_at((struct position){file, (unsigned)words, (unsigned)end});
    struct pragma *pragma =
        pragma_new((struct position){file, (unsigned)start, (unsigned)end}, text);
    read_clauses(pragma, (unsigned)words);
    g_ptr_array_add(pragmas, pragma);
  }
  return pragmas;
}

const struct pragma_clause *pragma_clause(const struct pragma *pragma, const char *name) {
  for (unsigned i = 0; i < pragma->clauses->len; i++) {
    const struct pragma_clause *clause = pragma->clauses->pdata[i];
    if (strcmp(clause->name, name) == 0)
      return clause;
  }
  return NULL;
}

bool pragma_governs_loop(const struct pragma *pragma) {
  return pragma && (pragma_clause(pragma, "for") || pragma_clause(pragma, "distribute") ||
                    pragma_clause(pragma, "loop"));
}

bool pragma_offloads(const struct pragma *pragma) {
  return pragma->kind == KERNEL_PRAGMA || pragma->kind == DATA_REGION_PRAGMA ||
         pragma->kind == STANDALONE_PRAGMA;
}

const struct pragma *pragma_on_line(const struct source_file *file, unsigned line) {
  FOR_EACH(const struct pragma, pragma, file->pragmas) {
    if (line_at(file, pragma->position.start) <= line &&
        line <= line_at(file, pragma->position.end))
      return pragma;
  }
  return NULL;
}
