#include "analysis/coverage.h"

#include "model/groups.h"
#include "text/units.h"

#include <inttypes.h>

/* The statuses with which shells and the loader give up. */
enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

const char *run_gap(const struct profile *profile) {
  struct storage *storage = profile->storage;
  uint64_t status = profile->exit_status;
  if (profile->missing_ranks)
    return storage_printf(storage,
                          "the profile is incomplete: %s ran where the tracer did not follow; put "
                          "'mapwise trace' after 'mpirun'",
                          as_plural(profile->missing_ranks, "rank", "ranks").text);
  if (!profile->complete)
    return storage_printf(
        storage,
        "the profile is incomplete: a process died or had not ended (exit status %" PRIu64 ")",
        status);
  if ((status == CANNOT_EXECUTE || status == NOT_FOUND) && profile_never_offloaded(profile))
    return storage_printf(storage, "the program never started (exit status %" PRIu64 ")", status);
  if (status)
    return storage_printf(storage, "the program failed (exit status %" PRIu64 ")", status);
  if (profile->untraced_programs)
    return storage_printf(storage,
                          "%s ran without the tracer, as a static or setuid program does, or one "
                          "whose environment is cleared",
                          as_plural(profile->untraced_programs, "program", "programs").text);
  if (profile->shared_memory)
    return "the program shares memory with a device, so bytes move that cannot be counted";
  if (profile_never_offloaded(profile))
    return "the program never offloaded: no target construct reached a device. If it has some, "
           "check that Clang built it with -fopenmp-targets or --offload-arch";
  return NULL;
}

static char *job_size_key(const void *rank, const void *unused) {
  return g_strdup_printf("%" PRIu64, ((const struct launched_rank *)rank)->size);
}

/* Several runs of one size may have been merged, so each rank must be there equally often. */
static uint64_t ranks_missing_from(const GPtrArray *ranks) {
  g_autoptr(GHashTable) times_seen = g_hash_table_new(g_int64_hash, g_int64_equal);
  uint64_t size = 0, runs = 0;
  FOR_EACH(struct launched_rank, rank, ranks) {
    size_t times = GPOINTER_TO_SIZE(g_hash_table_lookup(times_seen, &rank->rank)) + 1;
    g_hash_table_insert(times_seen, &rank->rank, GSIZE_TO_POINTER(times));
    size = MAX(size, MAX(rank->size, rank->rank + 1));
    runs = MAX(runs, times);
  }
  return size * runs - ranks->len;
}

/* Profiles of the first release name only the ranks that offloaded, and no size. */
static GPtrArray *ranks_of_processes(const struct profile *profile) {
  GPtrArray *ranks = storage_list(profile->storage);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
  FOR_EACH(struct process_totals, process, profile->processes)
    if (process->rank.known && g_hash_table_add(seen, &process->rank.value)) {
      struct launched_rank *rank = schema_create(&launched_rank_schema, profile->storage);
      rank->rank = process->rank.value;
      g_ptr_array_add(ranks, rank);
    }
  return ranks;
}

const char *job_gap(const struct profile *profile) {
  const char *gap = run_gap(profile);
  if (gap)
    return gap;
  g_autoptr(GPtrArray) jobs =
      group_by(profile->launched_ranks->len ? profile->launched_ranks : ranks_of_processes(profile),
               job_size_key, NULL);
  uint64_t missing = 0;
  FOR_EACH(const GPtrArray, ranks, jobs)
    missing += ranks_missing_from(ranks);
  if (missing)
    return storage_printf(
        profile->storage,
        "the profile is incomplete: it lacks %s of the job; give 'mapwise report' "
        "the files of all ranks",
        as_plural(missing, "rank", "ranks").text);
  FOR_EACH(const struct launched_rank, rank, profile->launched_ranks)
    if (!rank->size)
      return "the last ranks may be missing, because the launcher did not tell the job's size; "
             "set MAPWISE_RANKS to it for the run";
  return NULL;
}

static const char *code_gap(const struct profile *profile) {
  if (profile->unseen->len > 0)
    return storage_printf(profile->storage,
                          "some accesses went unseen, in device code that was not built with "
                          "'mapwise cc' (%s), so findings may be missing",
                          (const char *)profile->unseen->pdata[0]);
  return NULL;
}

const char *advice_gap(const struct profile *profile) {
  if (profile->exit_status || !profile->complete)
    return "the run did not end well, and one that does might use more";
  /* Errors come before all other findings. */
  FOR_EACH(const struct finding, finding, profile->findings) {
    if (finding->kind == UNMAPPED_ACCESS)
      return "a kernel follows a host pointer, and so may go round data that is mapped for it";
    if (finding->kind == WRONG_ADDRESS_SPACE)
      return "an address is used on the wrong side, and so may go round data that is mapped";
    if (finding->severity != ERROR)
      break;
  }
  return code_gap(profile);
}

const char *kind_gap(const struct profile *profile, enum finding_kind kind) {
  if (profile->mode != AUDIT || finding_kinds[kind].seen_in == SEEN_IN_COPIES)
    return NULL;
  return finding_kinds[kind].severity == WASTE ? advice_gap(profile) : code_gap(profile);
}

const char *site_gap(const struct profile *profile, const struct site *site,
                     enum finding_kind kind) {
  if (!(finding_kinds[kind].seen_in & SEEN_IN_ALL_ACCESSES) || profile->mode != AUDIT ||
      !evidence_is_partial(site->evidence))
    return NULL;
  return storage_printf(profile->storage,
                        "%s cannot be judged for %s at %s, because some accesses to it went unseen",
                        finding_kinds[kind].name, site_subject(site),
                        place_seen_from(profile->storage, &NO_PLACE, &site->place));
}

bool error_hides(const struct finding *error, enum finding_kind kind) {
  /* A clobbering download is cured by the same advice that ends its waste. */
  return error->severity == ERROR && error->kind != CLOBBERED_HOST_DATA &&
         finding_kinds[kind].severity == WASTE &&
         (finding_kinds[kind].seen_in & SEEN_IN_ALL_ACCESSES || kind == DUPLICATE_TRANSFER);
}

const char *any_gap(const struct profile *profile) {
  const char *gap = run_gap(profile);
  for (enum finding_kind kind = 0; kind < FINDING_KINDS && !gap; kind++) {
    gap = kind_gap(profile, kind);
    for (size_t i = 0; i < profile->sites->len && !gap; i++)
      gap = site_gap(profile, profile->sites->pdata[i], kind);
  }
  return gap;
}

const char *results_gap(const struct results *results) {
  if (results->interrupted)
    return "the comparison was interrupted, so rows are missing";
  FOR_EACH(const struct result, row, results->rows)
    if (row->status != RESULT_OK || row->implicit_traffic)
      return storage_printf(results->storage, "%s under %s has no full count of a right run",
                            row->workload, row->variant);
  return results->rows->len ? NULL : "there are no results";
}
