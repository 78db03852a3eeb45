#include "analysis/advice/propose.h"

#include "analysis/advice/copy_backs.h"
#include "analysis/advice/users.h"
#include "model/groups.h"

#include <inttypes.h>

static void note_clobbering(const struct profile *profile, GHashTable *proposals) {
  FOR_EACH(const struct finding, finding, profile->findings) {
    struct proposal *proposal = g_hash_table_lookup(proposals, finding->clause);
    if (proposal && finding->kind == CLOBBERED_HOST_DATA)
      proposal->clobbers = true;
  }
}

static char *line_key(const void *proposal, const void *unused) {
  const struct site *site = ((const struct proposal *)proposal)->site;
  return g_strdup_printf("%d %" PRIu64 " %s:%s", site->map_type, site->place.line, site->place.file,
                         *site->as_written ? site->as_written : site->variable);
}

static void choose_direction(struct proposal *proposal) {
  const struct usage *usage = proposal->usage;
  enum map_type type = proposal->site->map_type;
  bool useless_up = usage->judged_bytes[UP] && extent_is_empty(usage->read);
  bool useless_down = usage->judged_bytes[DOWN] && (extent_is_empty(usage->written) ||
                                                    proposal->site->evidence->downloads_unread);
  proposal->keeps[UP] = map_type_copies(type, UP) && !useless_up;
  proposal->keeps[DOWN] = map_type_copies(type, DOWN) && !useless_down;
}

/* One line gets one answer, so where its instances want different ones it gets none. Returns
 * whether that took an answer away. */
static bool settle_line(const GPtrArray *instances) {
  const struct proposal *first = instances->pdata[0];
  bool agree = true, any_editable = false;
  FOR_EACH(struct proposal, proposal, instances) {
    proposal->shared = instances->len > 1;
    agree &= proposal->editable && proposal->keeps[UP] == first->keeps[UP] &&
             proposal->keeps[DOWN] == first->keeps[DOWN];
    any_editable |= proposal->editable;
  }
  FOR_EACH(struct proposal, proposal, instances)
    proposal->editable &= agree;
  return any_editable && !agree;
}

/* A direction must hold with every clause's bounds as they are, so this comes before any cut. */
static void choose_directions(const GPtrArray *all, GHashTable *by_key) {
  g_autoptr(GPtrArray) lines = group_by(all, line_key, NULL);
  FOR_EACH(struct proposal, proposal, all)
    if (proposal->judged)
      choose_direction(proposal);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH(struct proposal, proposal, all)
      keep_if_copied_back(proposal, by_key);
    FOR_EACH(const GPtrArray, instances, lines)
      changed |= settle_line(instances);
  }
}

/* The cut that a clause's own evidence allows. */
static void cut_alone(struct proposal *proposal) {
  proposal->needed = extent_union(proposal->needed, always_copied_back(proposal));
  if (bytes_moved(&proposal->site->counts))
    proposal->ideal = proposal->cut = proposal_cut_to(proposal, proposal->needed);
}

/* Where no section holds just the results, the cure for clobbering is to send the data first. */
static void end_clobbering(struct proposal *proposal) {
  if (!proposal->clobbers || !proposal->usage->owned || downloads_only_results(proposal))
    return;
  /* Its users may have been narrowed along with it, which stays safe. */
  proposal->keeps[UP] = true;
  g_ptr_array_set_size(proposal->partners, 0);
}

GPtrArray *propose(const struct profile *profile, const struct source_clauses *clauses) {
  GPtrArray *all = storage_list(profile->storage);
  g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(struct source_clause, clause, clauses->all)
    if (clause->site->evidence) {
      struct proposal *proposal = proposal_new(profile->storage, clause);
      proposal->judged &= !clause->has_error;
      g_ptr_array_add(all, proposal);
      g_hash_table_insert(by_key, (void *)clause->key, proposal);
    }
  note_clobbering(profile, by_key);
  choose_directions(all, by_key);

  FOR_EACH(struct proposal, proposal, all) {
    if (proposal->judged)
      cut_alone(proposal);
    count_as_owner(proposal, by_key);
  }
  FOR_EACH(struct proposal, proposal, all)
    reconcile_with_users(proposal, by_key);
  FOR_EACH(struct proposal, proposal, all)
    if (proposal->judged) {
      widen_for_copy_backs(proposal, by_key);
      end_clobbering(proposal);
    }
  return all;
}
