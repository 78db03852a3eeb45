/* The table of an audit's arrays, in which those that need the same thing share a row. */
#include "base/basics.h"
#include "model/groups.h"
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "text/units.h"

static const char *const action_texts[] = {
    [NO_ACTION] = "nothing",
    [MEND_ERROR] = "mend the error first",
    [NOT_JUDGED] = "no advice; see the hints",
    [KEEP_RESIDENT] = "keep on the device between kernels",
    [UPDATE_LESS] = "copy only what the other side will read",
    [LEAVE_OUT] = "do not copy: no kernel uses it",
    [CHANGE_DIRECTION] = "copy in fewer directions",
    [NARROW_RANGE] = "map only the part that is used",
    [PACK_ELEMENTS] = "pack what is used, or reduce it on the device"};

struct array_row {
  const GPtrArray *arrays;
  uint64_t moved, needed;
};

static char *action_key(const void *array, const void *unused) {
  return g_strdup(action_texts[((const struct array *)array)->action]);
}

static char *own_key(const void *array, const void *unused) {
  return g_strdup_printf("%p", array);
}

static int by_bytes(const void *left, const void *right) {
  return compare_counts(((const struct array_row *)right)->moved,
                        ((const struct array_row *)left)->moved);
}

static void add_row(struct table *table, const struct array_row *row, uint64_t most,
                    bool knows_floor) {
  const struct array *first = row->arrays->pdata[0];
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH(const struct array, array, row->arrays)
    g_ptr_array_add(names, (void *)array_name(array));
  g_autofree char *text = names_text(names);
  g_autofree char *origin =
      row->arrays->len == 1 && first->allocated->len > 0
          ? place_text(&((const struct location *)first->allocated->pdata[0])->place)
          : g_strdup("");
  table_text(table, PLAIN, text);
  table_text(table, QUIET, origin);
  table_text(table, PLAIN, as_bytes(row->moved).text);
  table_text(table, PLAIN, knows_floor ? as_bytes(row->needed).text : "");
  table_bar(table, PLAIN, (double)row->moved, (double)most);
  table_text(table,
             first->action == MEND_ERROR  ? BAD
             : first->action == NO_ACTION ? GOOD
                                          : WARNING,
             action_texts[first->action]);
}

void write_arrays(struct page *page, const struct profile *profile, bool one_each) {
  static const struct column columns[] = {{"arrays", CODE},     {"allocated", TEXT},
                                          {"moved", NUMBER},    {"needed", NUMBER},
                                          {"bytes moved", BAR}, {"what to do", TEXT}};
  g_autoptr(GPtrArray) groups = group_by(profile->arrays, one_each ? own_key : action_key, NULL);
  g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct array_row));
  FOR_EACH(const GPtrArray, arrays, groups) {
    struct array_row row = {arrays};
    FOR_EACH(const struct array, array, arrays) {
      row.moved += array_moved(array);
      row.needed += array_needed(array);
    }
    g_array_append_val(rows, row);
  }
  g_array_sort(rows, by_bytes);

  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  for (size_t i = 0; i < rows->len; i++)
    add_row(&table, &g_array_index(rows, struct array_row, i),
            g_array_index(rows, struct array_row, 0).moved, profile->summary.needed_bytes.known);
  page_heading(page, "Arrays, heaviest first");
  page_table(page, &table);
}
