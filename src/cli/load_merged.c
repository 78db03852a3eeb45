#include "cli/load_merged.h"

#include "analysis/findings.h"
#include "analysis/merge.h"
#include "model/load.h"
#include "text/error.h"

/* Each batch adds up its files one at a time, so memory does not grow with their number. The
 * batches do not depend on the machine, and so neither does the rounding of times. */
enum { MOST_BATCHES = 32, FILES_WORTH_A_BATCH = 8 };

struct batch {
  char **paths, **end;
  json_t *sum;
  GError *error;
};

static bool check_same_kind(const json_t *sum, const json_t *document, const char *first_path,
                            const char *path, GError **error) {
  return !sum || text_is(document, "format", get_text(sum, "format")) ||
         set_error(error,
                   "%s and %s cannot be merged: one is a profile, and one the driver's results",
                   first_path, path);
}

static void load_batch(void *pointer, void *unused) {
  struct batch *batch = pointer;
  for (char **path = batch->paths; path < batch->end && !batch->error; path++) {
    json_auto_t *document = document_load(*path, &batch->error);
    if (document && check_same_kind(batch->sum, document, *batch->paths, *path, &batch->error))
      batch->sum = sum_add(batch->sum, g_steal_pointer(&document));
  }
}

static bool add_batch(json_t **sum, struct batch *batch, const char *first_path, GError **error) {
  if (batch->sum && !check_same_kind(*sum, batch->sum, first_path, *batch->paths, error))
    return false;
  if (batch->error) {
    g_propagate_error(error, g_steal_pointer(&batch->error));
    return false;
  }
  *sum = sum_add(*sum, sum_finish(g_steal_pointer(&batch->sum)));
  return true;
}

json_t *load_merged(char **paths, size_t count, GError **error) {
  if (count == 1)
    return document_load(*paths, error);
  struct batch batches[MOST_BATCHES];
  size_t batch_count = CLAMP(count / FILES_WORTH_A_BATCH, 2, MOST_BATCHES);
  GThreadPool *pool = g_thread_pool_new(load_batch, NULL, (int)g_get_num_processors(), false, NULL);
  for (size_t i = 0; i < batch_count; i++) {
    batches[i] =
        (struct batch){paths + count * i / batch_count, paths + count * (i + 1) / batch_count};
    g_thread_pool_push(pool, &batches[i], NULL);
  }
  g_thread_pool_free(pool, false, true);

  json_auto_t *sum = NULL;
  bool fine = true;
  for (size_t i = 0; i < batch_count; i++) {
    fine = fine && add_batch(&sum, &batches[i], *paths, error);
    json_decref(batches[i].sum);
    g_clear_error(&batches[i].error);
  }
  if (!fine)
    return NULL;
  if (document_is(sum_finish(sum), PROFILE))
    profile_analyse(sum);
  return g_steal_pointer(&sum);
}
