/* The few lines that say what the patch does. Arrays that are treated alike share a line. */
#include "cli/fix/outputs.h"
#include "text/units.h"

enum { NARROWEST_NAMES = 5, WIDEST_NAMES = 20, MOST_PHRASES = 5, MOST_NAMES = 6 };

static char *because(struct obstacle obstacle) {
  return g_strdup_printf("it %s at %s", obstacle.reason, position_name(obstacle.position));
}

static char *phrases_of(const struct check *check, const struct planned_array *array) {
  g_autoptr(GString) text = g_string_new(NULL);
  const char *failure = g_hash_table_lookup(check->failures, array);
  for (unsigned i = 0; i < MIN(array->summary->len, MOST_PHRASES); i++)
    g_string_append_printf(text, "%s%s", i ? "; " : "", (char *)array->summary->pdata[i]);
  if (array->summary->len > MOST_PHRASES)
    g_string_append_printf(text, "; and %u more", array->summary->len - MOST_PHRASES);
  const char *gap = text->len ? "; " : "";
  if (failure)
    g_string_append_printf(text, "is left alone: a change was tried, but %s", failure);
  else if (array->obstacle.reason)
    g_string_append_printf(text, "is left alone: %s", because(array->obstacle));
  else if (!array->may_stay)
    g_string_append_printf(text, "%sdoes not stay on the device, for lack of memory", gap);
  else if (array->limit.reason)
    g_string_append_printf(text, "%scannot stay on the device%s: %s", gap,
                           array->regions->len ? " for longer" : "", because(array->limit));
  else if (array->stayed_in_vain)
    g_string_append_printf(text, "%sdoes not stay on the device, since that saved nothing", gap);
  else if (array->oversized.file && !array->regions->len)
    g_string_append_printf(text,
                           "%scannot be narrowed at %s: the loop's bounds do not settle the range",
                           gap, position_name(array->oversized));
  return g_strdup(text->str);
}

static GString *subject_of(GPtrArray *names) {
  GString *subject = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(names->len, MOST_NAMES); i++)
    g_string_append_printf(subject, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
  if (names->len > MOST_NAMES)
    g_string_append_printf(subject, " and %u more", names->len - MOST_NAMES);
  return subject;
}

static void append_line(GString *text, GPtrArray *names, const char *phrases, size_t width) {
  g_autoptr(GString) subject = subject_of(names), predicate = g_string_new(phrases);
  static const char *const plurals[][2] = {{"is left", "are left"},
                                           {"is sent after", "are sent after"},
                                           {"is narrowed", "are narrowed"},
                                           {"stays on", "stay on"},
                                           {"comes back", "come back"},
                                           {"leaves the", "leave the"},
                                           {"needs only", "need only"},
                                           {"does not stay", "do not stay"},
                                           {": it ", ": each "}};
  for (size_t i = 0; strchr(subject->str, ',') && i < G_N_ELEMENTS(plurals); i++)
    g_string_replace(predicate, plurals[i][0], plurals[i][1], 0);
  g_string_append_printf(text, "%-*s", (int)width, subject->str);
  if (subject->len > width)
    g_string_append_printf(text, "\n%*s", (int)width, "");
  g_string_append_printf(text, "  %s\n", predicate->str);
}

static void describe_arrays(const struct check *check, GString *text) {
  g_autoptr(GPtrArray) in_order = g_ptr_array_new();
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(const struct planned_array, array, check->plan->arrays) {
    char *phrases = phrases_of(check, array);
    if (!*phrases || !array->moved_bytes)
      continue;
    if (!g_hash_table_contains(names, phrases)) {
      g_hash_table_insert(names, phrases, g_ptr_array_new());
      g_ptr_array_add(in_order, phrases);
    }
    if (!g_ptr_array_find(g_hash_table_lookup(names, phrases), array->name, NULL))
      g_ptr_array_add(g_hash_table_lookup(names, phrases), (void *)array->name);
  }
  size_t width = NARROWEST_NAMES;
  FOR_EACH(const char, phrases, in_order) {
    g_autoptr(GString) subject = subject_of(g_hash_table_lookup(names, phrases));
    width = subject->len <= WIDEST_NAMES ? MAX(width, subject->len) : width;
  }
  FOR_EACH(const char, phrases, in_order) {
    append_line(text, g_hash_table_lookup(names, phrases), phrases, width);
  }
  const GArray *obstacles = check->plan->flow->obstacles;
  for (unsigned i = 0; i < obstacles->len; i++) {
    const struct obstacle *obstacle = &g_array_index(obstacles, struct obstacle, i);
    g_autofree char *line = g_strdup_printf("%s: %s, so it is left alone\n",
                                            position_name(obstacle->position), obstacle->reason);
    if (!strstr(text->str, line))
      g_string_append(text, line);
  }
}

GString *describe_outcome(const struct check *check) {
  GString *text = g_string_new(NULL);
  describe_arrays(check, text);
  const struct profile *before = check->original.profile, *after = check->patched.profile;
  g_string_append_printf(text, "%s bytes", as_count(bytes_moved(&before->totals.counts)).text);
  if (check->edits->len)
    g_string_append_printf(text, " -> %s", as_count(bytes_moved(&after->totals.counts)).text);
  if (before->summary.needed_bytes.known)
    g_string_append_printf(text, " (%s needed)", as_count(before->summary.needed_bytes.value).text);
  if (!check->edits->len)
    return g_string_append(text, ". Nothing to change.\n");
  size_t errors = profile_count_severity(after, ERROR);
  g_string_append_printf(text, ". Rebuilt and audited: %s.\n",
                         errors ? "no new errors" : "no errors");
  if (check->repeated.profile)
    g_string_append(
        text, "Its output varies from run to run, or shows times; the rest of it is the same.\n");
  g_string_append_printf(text, "At its peak the plan holds %s of device memory; it was %s.\n",
                         as_bytes(check->plan->device_bytes).text,
                         as_bytes(check->plan->kernel_bytes).text);
  return text;
}
