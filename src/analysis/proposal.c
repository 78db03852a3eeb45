#include "analysis/proposal.h"

#include "analysis/findings.h"
#include "analysis/usage_json.h"

/* No clause is worth changing for one scalar or one small struct. */
enum { LARGEST_SCALAR = 16, LARGEST_SMALL_STRUCT = 256, LEAST_BYTES_OF_CALL = 64 };

static bool is_constant(const struct usage *usage) {
  return usage->common_first == usage->mapped.first && usage->common_end == usage->mapped.end;
}

static int64_t round_down(int64_t value, int64_t unit) {
  return value - (value % unit + unit) % unit;
}

static struct cut cut_to(const struct proposal *proposal, struct extent reach) {
  const struct usage *usage = &proposal->usage;
  int64_t row = greater(site_row_elements(proposal->site), 1);
  struct extent rows = {round_down(reach.first, row), -round_down(-reach.end, row),
                        round_down(reach.head, row), round_down(reach.tail, row)};
  /* Bytes of unknown type may be the padding of the last element. */
  int64_t least = get_count(proposal->site, "element_size") ? 1 : LEAST_BYTES_OF_CALL;
  if (extent_is_empty(reach))
    return (struct cut){NO_CUT};
  if (rows.first >= usage->common_first && rows.end <= usage->common_end)
    return (struct cut){extent_size(usage->mapped) - extent_size(rows) >= least ? FIXED : NO_CUT,
                        rows};
  bool trims =
      rows.head + rows.tail >= least && (uint64_t)(rows.head + rows.tail) < usage->shortest;
  return (struct cut){trims && !is_constant(usage) ? TRIMMED : NO_CUT, rows};
}

static struct extent clipped(struct extent reach, struct extent limit) {
  reach.first = greater(reach.first, limit.first);
  reach.end = lesser(reach.end, limit.end);
  return reach;
}

static void free_proposal(void *proposal) {
  g_ptr_array_unref(((struct proposal *)proposal)->partners);
  g_free(proposal);
}

static struct proposal *proposal_new(json_t *site) {
  struct proposal *proposal = g_new0(struct proposal, 1);
  const char *type = get_text(site, "map_type");
  struct usage usage = usage_from_json(json_object_get(site, "usage"));
  uint64_t element = get_count(site, "element_size"), extent = (uint64_t)extent_size(usage.mapped);
  bool minor = element ? extent <= 1 && element <= LARGEST_SMALL_STRUCT : extent <= LARGEST_SCALAR;
  /* Clang names only a section's first dimension, so a part of a row cannot be written back. */
  bool whole_rows = usage.shortest % MAX(get_count(site, "row_elements"), 1) == 0;
  bool settled = usage.judged_bytes[UP] == get_count(site, "h2d_bytes") &&
                 usage.judged_bytes[DOWN] == get_count(site, "d2h_bytes");
  *proposal = (struct proposal){
      site,
      usage,
      .judged = settled && !usage.escaped && !minor && strcmp(type, "firstprivate") != 0,
      .editable = text_is(site, "origin", "clause") && *get_text(site, "expression") &&
                  whole_rows && !usage.sometimes_empty,
      .had = {g_str_has_prefix(type, "to"), g_str_has_suffix(type, "from")},
      .needed = usage_touched(&usage),
      .partners = g_ptr_array_new()};
  proposal->keeps[UP] = proposal->had[UP];
  proposal->keeps[DOWN] = proposal->had[DOWN];
  return proposal;
}

static json_t *users_of(const struct proposal *owner) {
  return json_object_get(json_object_get(owner->site, "usage"), "users");
}

static json_t *carriers_of(const struct proposal *upload) {
  return json_object_get(json_object_get(upload->site, "usage"), "carriers");
}

static bool can_take_section(const struct proposal *proposal) {
  return proposal->editable && get_count(proposal->site, "row_elements");
}

/* Whether a clause that names part of `owner`'s range can be narrowed along with it. */
static bool can_follow(const struct proposal *user, const json_t *link,
                       const struct proposal *owner) {
  return user && user->owners == 1 && !user->usage.owned && !user->usage.escaped &&
         can_take_section(user) && get_flag(link, "same_base") && is_constant(&user->usage) &&
         is_constant(&owner->usage) &&
         get_count(user->site, "row_elements") == get_count(owner->site, "row_elements") &&
         !extent_is_empty(clipped(user->usage.mapped, owner->needed));
}

static bool has_fixed_cut(const struct proposal *proposal) {
  return proposal->cut.kind == FIXED && can_take_section(proposal);
}

/* Whether a download, as proposed, would hold only what kernels wrote. */
static bool downloads_only_results(const struct proposal *proposal) {
  return proposal->editable &&
         (!proposal->keeps[DOWN] ||
          (has_fixed_cut(proposal) &&
           proposal->usage.fewest_written == (uint64_t)extent_size(proposal->cut.reach)));
}

/* What a download would still carry back of an upload: as proposed, or for NULL as it is. */
static struct extent still_carried(const struct proposal *download, const json_t *link) {
  struct extent carried = {0};
  if (download && downloads_only_results(download))
    return carried;
  for (enum link_part part = 0; part < LINK_PARTS; part++) {
    struct extent reach = extent_from_json(json_object_get(link, link_part_names[part]));
    bool narrowed = download && has_fixed_cut(download) && get_flag(link, "same_base");
    carried = extent_union(carried, narrowed ? clipped(reach, download->cut.reach) : reach);
  }
  return carried;
}

/* What a clause can decide on its own evidence. */
static void propose_alone(struct proposal *proposal) {
  const struct usage *usage = &proposal->usage;
  if (!proposal->judged)
    return;
  if (usage->judged_bytes[DOWN] && extent_is_empty(usage->written))
    proposal->keeps[DOWN] = false;
  if (usage->judged_bytes[UP] && extent_is_empty(usage->read))
    proposal->keeps[UP] = false;
  /* A clause that makes some mappings and refreshes others keeps all that is carried back. */
  const char *key;
  const json_t *link;
  json_object_foreach(carriers_of(proposal), key, link)
    if (usage->owned && get_flag(link, "binding"))
      proposal->needed = extent_union(proposal->needed, still_carried(NULL, link));
  if (bytes_moved(proposal->site))
    proposal->ideal = proposal->cut = cut_to(proposal, proposal->needed);
}

/* An owner must still cover every range that others name, and every pointer that they look up. */
static void respect_users(struct proposal *owner, GHashTable *by_key) {
  struct extent keep = owner->needed;
  const char *key;
  const json_t *link;
  json_object_foreach(users_of(owner), key, link) {
    const struct proposal *user = g_hash_table_lookup(by_key, key);
    struct extent range = extent_from_json(json_object_get(link, "range")), before = keep;
    if (!get_flag(link, "binding")) {
      /* A pointer below the mapped range still finds it, but one above does not. */
      keep.end = greater(keep.end, range.end);
      keep.tail = lesser(keep.tail, range.tail);
    } else if (!can_follow(user, link, owner)) {
      keep = extent_union(keep, range);
    }
    if (user && memcmp(&before, &keep, sizeof keep) != 0)
      owner->blocker = user->site;
  }
  bool can_cut =
      can_take_section(owner) || (owner->editable && get_flag(owner->site, "variable_rows"));
  owner->cut = can_cut ? cut_to(owner, keep) : (struct cut){NO_CUT};
}

static void follow(struct proposal *user, struct proposal *owner) {
  struct extent range =
      clipped(user->cut.kind ? user->cut.reach : user->usage.mapped, owner->cut.reach);
  user->cut = (struct cut){
      FIXED, extent_is_empty(range) ? clipped(user->usage.mapped, owner->cut.reach) : range};
  user->follows = owner;
}

static void narrow_users(struct proposal *owner, GHashTable *by_key) {
  const char *key;
  const json_t *link;
  json_object_foreach(users_of(owner), key, link) {
    struct proposal *user = g_hash_table_lookup(by_key, key);
    if (get_flag(link, "binding") && can_follow(user, link, owner) &&
        extent_size(clipped(user->usage.mapped, owner->cut.reach)) <
            extent_size(user->usage.mapped)) {
      follow(user, owner);
      g_ptr_array_add(owner->partners, user);
    }
  }
}

/* An upload that no kernel reads still matters where a download carries it back. */
static void respect_carriers(struct proposal *upload, GHashTable *by_key) {
  struct extent carried = {0};
  g_autoptr(GPtrArray) relied_on = g_ptr_array_new();
  const char *key;
  const json_t *link;
  json_object_foreach(carriers_of(upload), key, link) {
    struct proposal *download = g_hash_table_lookup(by_key, key);
    carried = extent_union(carried, still_carried(download, link));
    if (download && download != upload && !g_ptr_array_find(upload->partners, download, NULL))
      g_ptr_array_add(relied_on, download);
  }
  upload->keeps[UP] |= !extent_is_empty(carried);
  if (!upload->usage.owned && !extent_is_empty(carried)) {
    upload->needed = extent_union(upload->needed, carried);
    upload->ideal = upload->cut = cut_to(upload, upload->needed);
    if (upload->follows)
      follow(upload, upload->follows);
  }
  if (proposal_drops(upload, UP) || (!upload->usage.owned && upload->cut.kind))
    g_ptr_array_extend(upload->partners, relied_on, NULL, NULL);
}

/* Where no section holds just the results, the cure for clobbering is to send the data first. */
static void end_clobbering(struct proposal *proposal) {
  if (proposal->clobbers && proposal->usage.owned && !downloads_only_results(proposal))
    proposal->keeps[UP] = true;
}

/* A clause with an error gets no advice on waste, because the run was not the intended one. */
static void note_errors(GHashTable *by_key, const json_t *findings) {
  const json_t *finding;
  size_t i;
  json_array_foreach(findings, i, finding) {
    struct proposal *proposal = g_hash_table_lookup(by_key, get_text(finding, "clause"));
    if (proposal && text_is(finding, "kind", finding_types[CLOBBERED_HOST_DATA].name))
      proposal->clobbers = true;
    else if (proposal)
      proposal->judged = false;
  }
}

GPtrArray *proposals_for(json_t *clauses, const json_t *findings) {
  GPtrArray *proposals = g_ptr_array_new_with_free_func(free_proposal);
  g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
  const char *key;
  json_t *site, *link;
  json_object_foreach(clauses, key, site)
    if (json_object_get(site, "usage")) {
      g_ptr_array_add(proposals, proposal_new(site));
      g_hash_table_insert(by_key, (void *)key, proposals->pdata[proposals->len - 1]);
    }
  note_errors(by_key, findings);

  struct proposal **all = (struct proposal **)proposals->pdata;
  for (size_t i = 0; i < proposals->len; i++) {
    propose_alone(all[i]);
    json_object_foreach(users_of(all[i]), key, link) {
      struct proposal *user = g_hash_table_lookup(by_key, key);
      if (user)
        user->owners++;
    }
  }
  for (size_t i = 0; i < proposals->len; i++) {
    if (!all[i]->usage.owned || !all[i]->cut.kind)
      continue;
    respect_users(all[i], by_key);
    if (all[i]->cut.kind == FIXED)
      narrow_users(all[i], by_key);
  }
  for (size_t i = 0; i < proposals->len; i++)
    if (all[i]->judged) {
      respect_carriers(all[i], by_key);
      end_clobbering(all[i]);
    }
  return proposals;
}
