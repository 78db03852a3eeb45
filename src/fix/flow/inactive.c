/* Lines that #if leaves out. Another build may compile them, so they are taken to use whatever
 * they name, and through the program's own functions, all that is global. */
#include "fix/flow/interpreter.h"

static bool is_own_function(const struct program *program, const char *word) {
  static GHashTable *defined;
  if (defined)
    return g_hash_table_contains(defined, word);
  defined = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GRegex) definition =
      g_regex_new("\\b(?!(?:if|for|while|switch|catch)\\b)(\\w+)\\s*\\([^;{}()]*\\)[\\s\\w]*\\{",
                  G_REGEX_RAW, 0, NULL);
  g_autoptr(GList) files = g_hash_table_get_values(program->files);
  for (const GList *next = files; next; next = next->next) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, ((const struct source_file *)next->data)->text, 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL))
      g_hash_table_add(defined, g_match_info_fetch(match, 1));
  }
  return g_hash_table_contains(defined, word);
}

static bool is_member(const struct type *type, const char *word) {
  for (unsigned i = 0; type && type->fields && i < type->fields->len; i++)
    if (strcmp(((const struct member *)type->fields->pdata[i])->name, word) == 0)
      return true;
  return type && is_member(type->base, word);
}

static void find_named(struct interpreter *in, const char *word, GPtrArray *objects) {
  const struct program *program = in->flow->program;
  const struct source_variable *variable = find_variable(program, in->scope, word);
  bool calls = !variable && is_own_function(program, word);
  if (variable)
    find_reachable(in, address_of_variable(in, variable), objects);
  else if (calls || is_member(in->frame->function->owner, word))
    find_reachable(in, in->frame->self, objects);
  for (unsigned i = 0; calls && i < program->globals->len; i++)
    find_reachable(
        in, address_of_variable(in, ((const struct syntax *)program->globals->pdata[i])->variable),
        objects);
}

void run_inactive(struct interpreter *in, const struct syntax *node) {
  g_auto(GStrv) words = words_in(node->name);
  in->guarded = true;
  for (char **word = words; *word; word++) {
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    find_named(in, *word, objects);
    g_autofree char *other_than_read = g_strdup_printf(
        "\\b%s\\b(?! ?(\\[([^][]|(?1))*\\])++ ?+(?![-+*/|&^]?=[^=]|\\+\\+|--|\\.|->))", *word);
    bool writes = objects->len && text_matches(other_than_read, node->name);
    FOR_EACH(struct object, object, objects) {
      add_step(in, READ_STEP, pointer_value(object), NULL);
      if (writes)
        add_step(in, WRITE_STEP, pointer_value(object), NULL);
    }
  }
}
