#include "collect/profile.h"

#include "analysis/analyse.h"
#include "analysis/merge.h"
#include "collect/arrays.h"
#include "collect/checks.h"
#include "collect/evidence.h"
#include "collect/faults.h"
#include "collect/sites.h"
#include "collect/unseen_code.h"
#include "ledger/rank.h"

static void add_process_totals(const struct process *process) {
  struct profile *profile = process->profile;
  struct process_totals *totals = schema_create(&process_totals_schema, profile->storage);
  totals->pid = (uint64_t)process->header->process;
  totals->complete = process->finished;
  if (process->header->rank >= 0)
    totals->rank = (struct optional_count){true, (uint64_t)process->header->rank};
  FOR_EACH(const struct site, site, profile->sites) {
    counts_add(&totals->counts, &site->counts);
    totals->seconds += site->seconds;
  }
  profile->totals.counts = totals->counts;
  g_ptr_array_add(profile->processes, totals);
}

static struct optional_count floor_of(const struct profile *profile) {
  struct optional_count floor = {true, 0};
  FOR_EACH(const struct array, array, profile->arrays)
    floor.value += array_needed(array);
  return floor;
}

static const struct profile *describe_process(const struct process *process, enum mode mode) {
  struct profile *profile = process->profile;
  profile->mode = mode;
  profile->complete = process->finished;
  profile->shared_memory = process->header->shared_memory;
  describe_sites(process);
  if (mode == AUDIT) {
    describe_evidence(process);
    describe_arrays(process);
    describe_unseen_code(process);
    describe_faults(process);
    profile->summary.needed_bytes = floor_of(profile);
  }
  add_process_totals(process);
  return profile;
}

static void add_rank(struct profile *run, int rank, int size) {
  struct launched_rank *launched = schema_create(&launched_rank_schema, run->storage);
  launched->rank = (uint64_t)rank;
  launched->size = (uint64_t)MAX(size, 0);
  g_ptr_array_add(run->launched_ranks, launched);
}

/* A launcher inside the session may start ranks where the tracer does not follow. */
static void describe_inner_ranks(struct profile *run, const struct session *session) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  int size = 0;
  FOR_EACH(const struct process, process, session->processes)
    size = MAX(size, process->header->ranks);
  FOR_EACH(const struct process, process, session->processes) {
    int rank = process->header->rank;
    if (rank >= 0 && g_hash_table_add(seen, GINT_TO_POINTER(rank + 1)))
      add_rank(run, rank, size);
  }
  run->missing_ranks = (uint64_t)MAX(size - (int)g_hash_table_size(seen), 0);
}

/* What is known of the run as a whole, as a profile without sites. */
static struct profile *describe_run(const struct session *session,
                                    const struct session_request *request) {
  struct profile *run = profile_new();
  for (char **word = request->command; *word; word++)
    g_ptr_array_add(run->command, (void *)storage_text(run->storage, *word));
  run->mode = request->audit ? AUDIT : TRACE;
  run->summary.needed_bytes.known = true;
  run->exit_status = (uint64_t)session->exit_status;
  if (may_have_other_ranks())
    add_rank(run, mpi_rank(), mpi_ranks());
  else
    describe_inner_ranks(run, session);
  run->complete = !session->killed && !run->missing_ranks;
  FOR_EACH(const struct process, process, session->processes)
    run->untraced_programs += process->header->untraced_programs;
  return run;
}

struct profile *session_profile(const struct session *session,
                                const struct session_request *request, GError **error) {
  if (!check_session(session, request, error))
    return NULL;
  g_autoptr(profile_t) run = describe_run(session, request);
  struct profile_sum *sum = profile_sum_new();
  profile_sum_add(sum, run);
  FOR_EACH(struct process, process, session->processes) {
    /* It may have ended in a program that it executed, or with a raw system call. */
    process->finished |=
        process->header->process == session->child && !session->killed && !request->audit;
    if (process->header->constructs)
      profile_sum_add(sum, describe_process(process, run->mode));
  }
  struct profile *profile = profile_sum_finish(sum);
  profile_analyse(profile);
  return profile;
}
