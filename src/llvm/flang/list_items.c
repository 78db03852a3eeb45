#include "llvm/flang/list_items.h"

#include "ledger/fortran.h"
#include "text/error.h"

#include <inttypes.h>

/* One `omp.map.info` operation. Its operands are the variable, the address of the pointer to the
 * data if there is a descriptor, the items for its members, and its bounds. */
typedef struct item {
  char *text; /* Its line. */
  GStrv operands;
  guint first_member, first_bound;
  char *name, *type;
  struct item *descriptor; /* For the data behind one. */
  bool is_descriptor;
  guint number;
} item_t;

static void item_free(void *pointer) {
  item_t *item = pointer;
  g_strfreev(item->operands);
  g_free(item->name);
  g_free(item->type);
  g_free(item);
}

/* What the pattern's group matches, or "". */
static char *find(const char *pattern, const char *text) {
  static GHashTable *compiled;
  if (!compiled)
    compiled = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(compiled, pattern))
    g_hash_table_insert(compiled, (void *)pattern, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
  g_autoptr(GMatchInfo) match = NULL;
  return text && g_regex_match(g_hash_table_lookup(compiled, pattern), text, 0, &match)
             ? g_match_info_fetch(match, 1)
             : g_strdup("");
}

static GStrv find_list(const char *pattern, const char *text) {
  g_autofree char *list = find(pattern, text);
  return g_strsplit(list, ", ", -1);
}

static const char operands_pattern[] = "^[^(]*\\(([^)]*)\\)";

static guint number_at(GStrv list, guint index) {
  return index < g_strv_length(list) ? (guint)strtoul(list[index], NULL, 10) : 0;
}

static item_t *item_new(char *text) {
  item_t *item = g_new(item_t, 1);
  g_auto(GStrv) counts = find_list("operandSegmentSizes = array<i32: ([^>]*)>", text);
  *item = (item_t){text,
                   find_list(operands_pattern, text),
                   1 + number_at(counts, 1),
                   1 + number_at(counts, 1) + number_at(counts, 2),
                   find("[{ ]name = \"((?:[^\"\\\\]|\\\\.)*)\"", text),
                   find("var_type = (.*?)\\}> : \\(", text)};
  item->is_descriptor = g_str_has_prefix(item->type, "!fir.box<") ||
                        g_str_has_prefix(item->type, "!fir.class<") ||
                        g_str_has_prefix(item->type, "!fir.boxchar<");
  return item;
}

/* The operations so far, by the value that each defines. */
struct definitions {
  GHashTable *lines, *items;
};

static const char *defining_line(const struct definitions *known, const char *value) {
  g_autofree char *whole = g_strndup(value, strcspn(value, "#"));
  return g_hash_table_lookup(known->lines, whole);
}

/* Flang leaves the components that it maps by itself without names. */
static char *name_from_code(const struct definitions *known, const char *value) {
  const char *line = defining_line(known, value);
  g_autofree char *variable = find("uniq_name = \"_Q[^\"]*E([^\"A-Z]+)\"", line),
                  *component = find("component = \"(\\w+)\"", line),
                  *field = find("field_indices = array<i32: (\\d+)>", line),
                  *type = find(" : \\(![^{]*!fir.type<_Q[^{]*T(\\w+)[{(]", line);
  g_auto(GStrv) operands = find_list(operands_pattern, line);
  if (*variable || !*operands)
    return g_steal_pointer(&variable);
  g_autofree char *whole = name_from_code(known, operands[0]);
  if (!*component && *field) {
    /* Each component is "name:type", and a type may hold commas within brackets. */
    const char *next = strchr(strstr(line, "!fir.type<"), '{') + 1;
    for (long skip = strtol(field, NULL, 10), depth = 0; skip > 0 && *next; next++) {
      depth += (*next == '<') - (*next == '>');
      skip -= *next == ',' && depth == 0;
    }
    g_free(component);
    component = g_strndup(next, strcspn(next, ":"));
  }
  return *component ? g_strconcat(*whole ? whole : type, "%", component, NULL)
                    : g_steal_pointer(&whole);
}

static item_t *read_item(const struct definitions *known, char *line, item_t *previous) {
  item_t *item = item_new(line);
  if (!*item->name && item->first_member == 1 && !strstr(line, "(ByCopy)")) {
    g_free(item->name);
    item->name = name_from_code(known, item->operands[0]);
  }
  /* The data comes just before its descriptor. */
  if (previous && previous->first_member > 1 && item->is_descriptor &&
      g_str_equal(previous->operands[0], item->operands[0]))
    previous->descriptor = item;
  return item;
}

/* LLVM 19 takes only one level of members, so it maps such a component's descriptor alone. */
static bool check_members(const struct definitions *known, const item_t *item, GError **error) {
  for (guint i = item->first_member; i < item->first_bound; i++) {
    const item_t *member = g_hash_table_lookup(known->items, item->operands[i]);
    if (member && member->is_descriptor && member->first_bound > member->first_member &&
        !g_strv_contains((const char *const *)item->operands,
                         member->operands[member->first_member]))
      return set_error(error,
                       "Flang %d cannot map the allocatable or pointer component %s, and would "
                       "leave its data on the host; map a pointer to it, or use LLVM 22",
                       __clang_major__, member->name);
  }
  return true;
}

static void add_constant(GString *out, const char *name, guint number, uint64_t value) {
  g_string_append_printf(out, "%%%s_%u = arith.constant %" PRIu64 " : index loc(unknown)\n", name,
                         number, value);
}

/* The address of an array's second element is the size of the first. */
static void add_element_size(GString *out, const item_t *item) {
  g_autofree char *element = find("^(?:!fir.array<(?:[0-9?]+x)+(?=.*>$))?(.*)", item->type);
  if (g_str_has_prefix(item->type, "!fir.array<"))
    element[strlen(element) - 1] = '\0';
  if (g_str_equal(element, "none") ||
      (g_str_has_prefix(element, "!fir.char<") && strchr(element, '?'))) {
    add_constant(out, "size", item->number, 0);
    return;
  }
  add_constant(out, "one", item->number, 1);
  g_string_append_printf(
      out,
      "%%pair_%1$u = fir.zero_bits !fir.ref<!fir.array<2x%2$s>> loc(unknown)\n"
      "%%second_%1$u = fir.coordinate_of %%pair_%1$u, %%one_%1$u : "
      "(!fir.ref<!fir.array<2x%2$s>>, index) -> !fir.ref<%2$s> loc(unknown)\n"
      "%%size_%1$u = fir.convert %%second_%1$u : (!fir.ref<%2$s>) -> index loc(unknown)\n",
      item->number, element);
}

#define SHAPE_HOOK "mapwise_fortran_dimension"
#define SHAPE_HOOK_TYPE "(index, index, index, index, index, index) -> ()"

/* One call for each dimension, the last one first, and then one that ends the list. */
static void add_shape(GString *out, const struct definitions *known, const item_t *item,
                      uint64_t key, const char *place) {
  guint number = item->number;
  add_constant(out, "key", number, key);
  add_constant(out, "yes", number, 1);
  add_constant(out, "no", number, 0);
  add_element_size(out, item);
  for (guint i = g_strv_length(item->operands); i-- > item->first_bound;) {
    /* The section's lower and upper bound from 0, the extent, the stride and the lower bound. */
    g_auto(GStrv) bounds = find_list(operands_pattern, defining_line(known, item->operands[i]));
    if (g_strv_length(bounds) == 5)
      g_string_append_printf(out,
                             "fir.call @" SHAPE_HOOK "(%%key_%1$u, %%size_%1$u, %%yes_%1$u, %2$s, "
                             "%3$s, %4$s) : " SHAPE_HOOK_TYPE " loc(%5$s)\n",
                             number, bounds[4], bounds[2], bounds[0], place);
  }
  g_string_append_printf(out,
                         "fir.call @" SHAPE_HOOK "(%%key_%1$u, %%size_%1$u, %%no_%1$u, %%no_%1$u, "
                         "%%no_%1$u, %%no_%1$u) : " SHAPE_HOOK_TYPE " loc(%2$s)\n",
                         number, place);
}

/* An item's name in the program comes from its location, and so does the number in its column. */
static void write_item(GString *out, const struct definitions *known, const item_t *item,
                       guint seed) {
  const item_t *named = item->descriptor ? item->descriptor : item;
  g_autofree char *start = find("^(.*) loc\\(", item->text),
                  *file = find(" loc\\(.*?(\"[^\"]*\"):\\d+:\\d+", named->text),
                  *line = find(" loc\\(.*?\":(\\d+):\\d+", named->text);
  if (!*named->name || !*file) {
    g_string_append_printf(out, "%s\n", item->text);
    return;
  }
  guint number = (seed + named->number) % G_MAXINT32;
  g_string_append_printf(out, "%s loc(\"%s%s\"(%s:%s:%u))\n", start,
                         named->is_descriptor ? DESCRIPTOR_MARK : "", named->name, file, line,
                         number);
  g_autofree char *place = g_strdup_printf("%s:%s:1", file, line);
  if (!item->is_descriptor && !strstr(item->text, "(ByCopy)"))
    add_shape(out, known, item, fortran_item_key((uint32_t)strtoul(line, NULL, 10), number), place);
}

GString *describe_list_items(const char *hlfir, const char *source, GError **error) {
  g_auto(GStrv) lines = g_strsplit(hlfir, "\n", -1);
  g_autoptr(GHashTable) by_value = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        items = g_hash_table_new(g_str_hash, g_str_equal),
                        by_line = g_hash_table_new_full(NULL, NULL, NULL, item_free);
  const struct definitions known = {by_value, items};
  item_t *item = NULL;
  for (char **line = lines; *line; line++) {
    if (*g_strchug(*line) != '%')
      continue;
    /* The generic syntax gives each value of a module a number of its own. */
    char *value = g_strndup(*line, strcspn(*line, ": "));
    g_hash_table_insert(by_value, value, *line);
    if (!g_str_has_prefix(*line + strcspn(*line, " "), " = \"omp.map.info\""))
      continue;
    item = read_item(&known, *line, item);
    item->number = (guint)(line - lines);
    g_hash_table_insert(by_line, *line, item);
    g_hash_table_insert(items, value, item);
    if (!check_members(&known, item, error))
      return NULL;
  }
  GString *out = g_string_new(NULL);
  for (char **line = lines; *line; line++) {
    if ((item = g_hash_table_lookup(by_line, *line)))
      write_item(out, &known, item, g_str_hash(source) * 2654435761U);
    else
      g_string_append_c(g_string_append(out, *line), '\n');
    if (g_str_has_prefix(*line, "\"builtin.module\"") && g_hash_table_size(items))
      g_string_append(out, "func.func private @" SHAPE_HOOK SHAPE_HOOK_TYPE " loc(unknown)\n");
  }
  return out;
}
