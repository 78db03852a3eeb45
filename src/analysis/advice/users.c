#include "analysis/advice/users.h"

void count_as_owner(const struct proposal *owner, GHashTable *proposals) {
  FOR_EACH(const struct link, link, owner->site->evidence->users) {
    struct proposal *user = g_hash_table_lookup(proposals, link->clause);
    if (user)
      user->owners++;
  }
}

/* Whether a clause that names part of `owner`'s range can be narrowed along with it. */
static bool can_follow(const struct proposal *user, const struct link *link,
                       const struct proposal *owner) {
  if (!user || !link->binding || !proposal_can_take_section(user))
    return false;
  bool serves_one_mapping =
      user->owners == 1 && !user->usage->owned && !evidence_is_partial(user->site->evidence);
  bool counts_alike = link->same_base && user->site->row_elements == owner->site->row_elements;
  bool stays_put = maps_constant_range(user->usage) && maps_constant_range(owner->usage);
  return serves_one_mapping && counts_alike && stays_put &&
         !extent_is_empty(extent_clipped(user->usage->mapped, owner->needed));
}

/* What the owner must keep, given one user. */
static struct extent with_user(struct extent keep, const struct link *link, bool follows) {
  struct extent range = link->parts[LINK_RANGE];
  if (link->binding)
    return follows ? keep : extent_union(keep, range);
  /* A pointer below the mapped range still finds it, but one above does not. */
  keep.end = greater(keep.end, range.end);
  keep.tail = lesser(keep.tail, range.tail);
  return keep;
}

static void widen_for_users(struct proposal *owner, GHashTable *proposals) {
  struct extent keep = owner->needed;
  FOR_EACH(const struct link, link, owner->site->evidence->users) {
    const struct proposal *user = g_hash_table_lookup(proposals, link->clause);
    struct extent wider = with_user(keep, link, can_follow(user, link, owner));
    if (user && memcmp(&wider, &keep, sizeof keep) != 0)
      owner->blocker = user->site;
    keep = wider;
  }
  bool can_cut =
      proposal_can_take_section(owner) ||
      (owner->editable && owner->site->variable_rows && !proposal_obstacle_to_cut(owner));
  owner->cut = can_cut ? proposal_cut_to(owner, keep) : (struct cut){NO_CUT};
}

void follow_owner(struct proposal *user, struct proposal *owner) {
  struct extent allowed = extent_clipped(user->usage->mapped, owner->cut.extent);
  struct extent own = extent_clipped(user->cut.extent, owner->cut.extent);
  user->cut =
      (struct cut){FIXED_CUT, user->cut.kind == NO_CUT || extent_is_empty(own) ? allowed : own};
  user->follows = owner;
}

static void narrow_users(struct proposal *owner, GHashTable *proposals) {
  FOR_EACH(const struct link, link, owner->site->evidence->users) {
    struct proposal *user = g_hash_table_lookup(proposals, link->clause);
    if (!can_follow(user, link, owner))
      continue;
    struct extent named = user->usage->mapped;
    if (extent_size(extent_clipped(named, owner->cut.extent)) < extent_size(named)) {
      follow_owner(user, owner);
      g_ptr_array_add(owner->partners, user);
    }
  }
}

void reconcile_with_users(struct proposal *owner, GHashTable *proposals) {
  if (!owner->usage->owned || owner->cut.kind == NO_CUT)
    return;
  widen_for_users(owner, proposals);
  if (owner->cut.kind == FIXED_CUT)
    narrow_users(owner, proposals);
}
