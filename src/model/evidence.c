#include "model/evidence.h"

static const struct field link_fields[] = {
    FIELD(struct link, "clause", clause, IF_SET),
    FIELD(struct link, "binding", binding, ALWAYS),
    FIELD(struct link, "same_base", same_base, ALWAYS),
    FIELD(struct link, "range", parts[LINK_RANGE], IF_SET),
    FIELD(struct link, "before", parts[LINK_BEFORE], IF_SET),
    FIELD(struct link, "after", parts[LINK_AFTER], IF_SET),
};
const struct schema link_schema = SCHEMA(struct link, link_fields);

static const struct field evidence_fields[] = {
    NESTED(struct evidence, "mapped", usage.mapped, ALWAYS, BOUNDS_FIELD, NULL),
    NESTED(struct evidence, "always_mapped", usage.common_first, ALWAYS, BOUNDS_FIELD, NULL),
    FIELD(struct evidence, "shortest", usage.shortest, ALWAYS),
    FIELD(struct evidence, "used", usage.used, IF_SET),
    FIELD(struct evidence, "read", usage.read, IF_SET),
    FIELD(struct evidence, "written", usage.written, IF_SET),
    FIELD(struct evidence, "mappings", usage.owned, ALWAYS),
    FIELD(struct evidence, "used_bytes", usage.used_bytes, ALWAYS),
    FIELD(struct evidence, "enclosed_bytes", usage.enclosed_bytes, ALWAYS),
    FIELD(struct evidence, "h2d_judged", usage.judged_bytes[UP], ALWAYS),
    FIELD(struct evidence, "d2h_judged", usage.judged_bytes[DOWN], ALWAYS),
    FIELD(struct evidence, "h2d_needed", usage.needed_bytes[UP], ALWAYS),
    FIELD(struct evidence, "d2h_needed", usage.needed_bytes[DOWN], ALWAYS),
    FIELD(struct evidence, "fewest_written", usage.fewest_written, ALWAYS),
    FIELD(struct evidence, "sometimes_empty", usage.sometimes_empty, IF_SET),
    FIELD(struct evidence, "escaped", usage.escaped, IF_SET),
    FIELD(struct evidence, "unseen", usage.unseen, IF_SET),
    FIELD(struct evidence, "presence_asked", usage.presence_asked, IF_SET),
    FIELD(struct evidence, "partly_present", usage.partly_present, IF_SET),
    FIELD(struct evidence, "downloads_unread", downloads_unread, IF_SET),
    NESTED(struct evidence, "users", users, IF_SET, KEYED_LIST_FIELD, &link_schema),
    NESTED(struct evidence, "carriers", copy_backs, IF_SET, KEYED_LIST_FIELD, &link_schema),
};
const struct schema evidence_schema = SCHEMA(struct evidence, evidence_fields);

static void link_widen(struct link *link, const struct link *other) {
  for (enum link_part part = 0; part < LINK_PARTS; part++)
    link->parts[part] = extent_union(link->parts[part], other->parts[part]);
  link->binding |= other->binding;
  link->same_base &= other->same_base;
}

void links_add(GPtrArray *sum, struct storage *storage, const GPtrArray *links) {
  if (links->len == 0)
    return;
  g_autoptr(GHashTable) by_clause = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(struct link, link, sum)
    g_hash_table_insert(by_clause, (void *)link->clause, link);
  FOR_EACH(const struct link, link, links) {
    struct link *known = g_hash_table_lookup(by_clause, link->clause);
    if (!known) {
      known = schema_copy(&link_schema, storage, link);
      g_ptr_array_add(sum, known);
      g_hash_table_insert(by_clause, (void *)known->clause, known);
    }
    link_widen(known, link);
  }
}

static void usage_add(struct usage *sum, const struct usage *other) {
  usage_add_range(sum, other->mapped, other->common_first, other->common_end, other->shortest);
  if (other->judged_bytes[DOWN])
    sum->fewest_written = sum->judged_bytes[DOWN] ? MIN(sum->fewest_written, other->fewest_written)
                                                  : other->fewest_written;
  sum->used = extent_union(sum->used, other->used);
  sum->read = extent_union(sum->read, other->read);
  sum->written = extent_union(sum->written, other->written);
  sum->owned += other->owned;
  sum->used_bytes += other->used_bytes;
  sum->enclosed_bytes += other->enclosed_bytes;
  for (int direction = UP; direction <= DOWN; direction++) {
    sum->judged_bytes[direction] += other->judged_bytes[direction];
    sum->needed_bytes[direction] += other->needed_bytes[direction];
  }
  sum->sometimes_empty |= other->sometimes_empty;
  sum->escaped |= other->escaped;
  sum->unseen |= other->unseen;
  sum->presence_asked |= other->presence_asked;
  sum->partly_present |= other->partly_present;
}

void evidence_add(struct evidence *sum, struct storage *storage, const struct evidence *other) {
  if (other->usage.judged_bytes[DOWN])
    sum->downloads_unread =
        other->downloads_unread && (sum->downloads_unread || !sum->usage.judged_bytes[DOWN]);
  usage_add(&sum->usage, &other->usage);
  links_add(sum->users, storage, other->users);
  links_add(sum->copy_backs, storage, other->copy_backs);
}
