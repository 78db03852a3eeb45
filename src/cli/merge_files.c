#include "cli/merge_files.h"

#include "analysis/analyse.h"
#include "analysis/merge.h"
#include "model/json/load.h"
#include "text/error.h"

/* Each batch adds up its files one at a time, so memory does not grow with their number. The
 * batches do not depend on the machine, and so neither does the rounding of times. */
enum { MOST_BATCHES = 32, FILES_WORTH_A_BATCH = 8 };

struct batch {
  char **paths, **end;
  /* One of these is set once a file has been added. */
  struct profile_sum *profiles;
  struct results *results;
  GError *error;
};

/* `path` names the document in the error. */
static bool add_document(struct batch *batch, struct document *document, const char *path) {
  if (document->profile ? batch->results != NULL : batch->profiles != NULL)
    return set_error(&batch->error,
                     "%s and %s cannot be merged: one is a profile, and one the driver's results",
                     *batch->paths, path);
  if (document->profile && !batch->profiles)
    batch->profiles = profile_sum_new();
  if (document->profile)
    profile_sum_add(batch->profiles, document->profile);
  else if (batch->results)
    results_add(batch->results, document->results);
  else
    batch->results = g_steal_pointer(&document->results);
  return true;
}

static struct document finish(struct batch *batch) {
  return (struct document){batch->profiles ? profile_sum_finish(batch->profiles) : NULL,
                           batch->results};
}

static void load_batch(void *pointer, void *unused) {
  struct batch *batch = pointer;
  for (char **path = batch->paths; path < batch->end && !batch->error; path++) {
    g_auto(document_t) document = {0};
    if (document_load(*path, &document, &batch->error))
      add_document(batch, &document, *path);
  }
}

static void add_batch(struct batch *all, struct batch *batch) {
  g_auto(document_t) sum = finish(batch);
  if (!all->error && (sum.profile || sum.results))
    add_document(all, &sum, *batch->paths);
  if (!all->error)
    all->error = g_steal_pointer(&batch->error);
  g_clear_error(&batch->error);
}

bool merge_files(char **paths, size_t count, struct document *merged, GError **error) {
  if (count == 1)
    return document_load(*paths, merged, error);
  struct batch batches[MOST_BATCHES], all = {paths};
  size_t batch_count = CLAMP(count / FILES_WORTH_A_BATCH, 2, MOST_BATCHES);
  GThreadPool *pool = g_thread_pool_new(load_batch, NULL, (int)g_get_num_processors(), false, NULL);
  for (size_t i = 0; i < batch_count; i++) {
    batches[i] =
        (struct batch){paths + count * i / batch_count, paths + count * (i + 1) / batch_count};
    g_thread_pool_push(pool, &batches[i], NULL);
  }
  g_thread_pool_free(pool, false, true);

  for (size_t i = 0; i < batch_count; i++)
    add_batch(&all, &batches[i]);
  *merged = finish(&all);
  if (all.error) {
    g_propagate_error(error, all.error);
    return false;
  }
  if (merged->profile)
    profile_analyse(merged->profile);
  return true;
}
