#include "report/profile/history.h"

#include "base/basics.h"
#include "model/groups.h"

#include <inttypes.h>

static bool is_on_host(const struct step *step) {
  return step->kind == STEP_HOST_READ || step->kind == STEP_HOST_WRITE;
}

/* The two ends of a data region have one place, and only their times tell them apart. So steps are
 * first grouped by time, and then those groups by place. */
static char *execution_key(const void *member, const void *unused) {
  const struct step *step = member;
  GString *key = step_place_key(step);
  g_string_append_printf(key, " %" PRIu64 " %d", step->first, is_on_host(step));
  return g_string_free(key, false);
}

static char *column_key(const void *execution, const void *kernel_places) {
  const GPtrArray *steps = execution;
  struct step timeless = *(const struct step *)steps->pdata[0];
  g_autofree char *place = g_strdup_printf("%s:%" PRIu64, timeless.place.file, timeless.place.line);
  bool closes = false;
  FOR_EACH(const struct step, step, steps)
    closes |= step->kind == STEP_UNMAP || step->kind == STEP_DOWNLOAD;
  timeless.first = closes && !g_hash_table_contains((GHashTable *)kernel_places, place);
  return execution_key(&timeless, NULL);
}

static void add_step(struct history_column *column, const struct step *step) {
  column->kinds |= 1U << step->kind;
  column->first = MIN(column->first, step->first);
  column->last = MAX(column->last, step->last);
  column->count = MAX(column->count, step->count);
  struct history_cell *cell = g_hash_table_lookup(column->cells, &step->array);
  if (!cell)
    g_hash_table_insert(column->cells, (void *)&step->array, cell = g_new0(struct history_cell, 1));
  cell->kinds |= 1U << step->kind;
  if (step->kind != STEP_UPLOAD && step->kind != STEP_DOWNLOAD)
    return;
  cell->bytes[step->kind == STEP_DOWNLOAD ? DOWN : UP] += step->bytes;
  cell->needed[step->kind == STEP_DOWNLOAD ? DOWN : UP] += step->needed;
}

static struct history_column *column_of(const GPtrArray *executions) {
  struct history_column *column = g_new0(struct history_column, 1);
  column->first = UINT64_MAX;
  column->cells = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
  FOR_EACH(const GPtrArray, steps, executions)
    FOR_EACH(const struct step, step, steps) {
      column->first_step = column->first_step ? column->first_step : step;
      add_step(column, step);
    }
  return column;
}

static void column_free(void *column) {
  g_hash_table_unref(((struct history_column *)column)->cells);
  g_free(column);
}

static int by_time(const void *left, const void *right) {
  return compare_counts((*(struct history_column *const *)left)->first,
                        (*(struct history_column *const *)right)->first);
}

/* A loop runs from a column that is repeated to the last that starts before its repeats end. */
static void find_loops(GPtrArray *columns) {
  for (size_t start = 0, end = 0; start < columns->len; start = end) {
    struct history_column *opening = columns->pdata[start];
    uint64_t last = opening->last;
    for (end = start + 1; end < columns->len && opening->count > 1; end++) {
      const struct history_column *next = columns->pdata[end];
      if (next->first > last || (next->first == last && next->count == 1))
        break;
      last = MAX(last, next->last);
    }
    opening->loop_end = opening->count > 1 ? end : 0;
  }
}

GPtrArray *history_columns(const struct profile *profile) {
  g_autoptr(GHashTable) kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH(const struct step, step, profile->steps)
    if (step->kind == STEP_KERNEL)
      g_hash_table_add(kernels, g_strdup_printf("%s:%" PRIu64, step->place.file, step->place.line));
  g_autoptr(GPtrArray) executions = group_by(profile->steps, execution_key, NULL);
  g_autoptr(GPtrArray) groups = group_by(executions, column_key, kernels);
  GPtrArray *columns = g_ptr_array_new_with_free_func(column_free);
  FOR_EACH(const GPtrArray, group, groups)
    g_ptr_array_add(columns, column_of(group));
  g_ptr_array_sort(columns, by_time);
  find_loops(columns);
  return columns;
}
