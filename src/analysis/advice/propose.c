#include "analysis/advice/propose.h"

#include "analysis/advice/copy_backs.h"
#include "analysis/advice/users.h"

/* A clause with an error gets no advice on waste, because the run was not the intended one. */
static void note_errors(const struct profile *profile, GHashTable *proposals) {
  FOR_EACH(const struct finding, finding, profile->findings) {
    struct proposal *proposal = g_hash_table_lookup(proposals, finding->clause);
    if (proposal && finding->kind == CLOBBERED_HOST_DATA)
      proposal->clobbers = true;
    else if (proposal)
      proposal->judged = false;
  }
}

/* What a clause can decide on its own evidence. */
static void propose_alone(struct proposal *proposal) {
  const struct usage *usage = proposal->usage;
  if (usage->judged_bytes[DOWN] && extent_is_empty(usage->written))
    proposal->keeps[DOWN] = false;
  if (usage->judged_bytes[UP] && extent_is_empty(usage->read))
    proposal->keeps[UP] = false;
  proposal->needed = extent_union(proposal->needed, always_copied_back(proposal));
  if (bytes_moved(&proposal->site->counts))
    proposal->ideal = proposal->cut = proposal_cut_to(proposal, proposal->needed);
}

/* Where no section holds just the results, the cure for clobbering is to send the data first. */
static void end_clobbering(struct proposal *proposal) {
  if (proposal->clobbers && proposal->usage->owned && !downloads_only_results(proposal))
    proposal->keeps[UP] = true;
}

GPtrArray *propose(const struct profile *profile, const struct source_clauses *clauses) {
  GPtrArray *all = storage_list(profile->storage);
  g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(struct source_clause, clause, clauses->all)
    if (clause->site->evidence) {
      struct proposal *proposal = proposal_new(profile->storage, clause);
      g_ptr_array_add(all, proposal);
      g_hash_table_insert(by_key, (void *)clause->key, proposal);
    }
  note_errors(profile, by_key);

  FOR_EACH(struct proposal, proposal, all) {
    if (proposal->judged)
      propose_alone(proposal);
    count_as_owner(proposal, by_key);
  }
  FOR_EACH(struct proposal, proposal, all)
    reconcile_with_users(proposal, by_key);
  FOR_EACH(struct proposal, proposal, all)
    if (proposal->judged) {
      reconcile_with_copy_backs(proposal, by_key);
      end_clobbering(proposal);
    }
  return all;
}
