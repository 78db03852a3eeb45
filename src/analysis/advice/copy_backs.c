#include "analysis/advice/copy_backs.h"

#include "analysis/advice/users.h"

static bool has_fixed_cut(const struct proposal *proposal) {
  return proposal->cut.kind == FIXED_CUT && proposal_can_take_section(proposal);
}

bool downloads_only_results(const struct proposal *download) {
  if (!download->editable)
    return false;
  return !download->keeps[DOWN] ||
         (has_fixed_cut(download) &&
          download->usage->fewest_written == (uint64_t)extent_size(download->cut.extent));
}

/* What a download would still copy back of an upload: as proposed, or for NULL as it is. */
static struct extent still_copied_back(const struct proposal *download, const struct link *link) {
  struct extent copied = {0};
  if (download && downloads_only_results(download))
    return copied;
  bool narrowed = download && has_fixed_cut(download) && link->same_base;
  for (enum link_part part = 0; part < LINK_PARTS; part++)
    copied = extent_union(copied, narrowed ? extent_clipped(link->parts[part], download->cut.extent)
                                           : link->parts[part]);
  return copied;
}

struct extent always_copied_back(const struct proposal *upload) {
  struct extent copied = {0};
  FOR_EACH(const struct link, link, upload->site->evidence->copy_backs)
    if (upload->usage->owned && link->binding)
      copied = extent_union(copied, still_copied_back(NULL, link));
  return copied;
}

/* A change that holds only if the downloads change too must be made together with theirs. */
static void add_downloads_as_partners(struct proposal *upload, GHashTable *proposals) {
  FOR_EACH(const struct link, link, upload->site->evidence->copy_backs) {
    struct proposal *download = g_hash_table_lookup(proposals, link->clause);
    if (download && download != upload && !g_ptr_array_find(upload->partners, download, NULL))
      g_ptr_array_add(upload->partners, download);
  }
}

static struct extent copied_back(const struct proposal *upload, GHashTable *proposals) {
  struct extent copied = {0};
  FOR_EACH(const struct link, link, upload->site->evidence->copy_backs)
    copied =
        extent_union(copied, still_copied_back(g_hash_table_lookup(proposals, link->clause), link));
  return copied;
}

void keep_if_copied_back(struct proposal *upload, GHashTable *proposals) {
  if (!extent_is_empty(copied_back(upload, proposals)))
    upload->keeps[UP] = map_type_copies(upload->site->map_type, UP);
}

void widen_for_copy_backs(struct proposal *upload, GHashTable *proposals) {
  struct extent copied = copied_back(upload, proposals);
  bool only_refreshes = !upload->usage->owned;
  if (!extent_is_empty(copied) && only_refreshes) {
    upload->needed = extent_union(upload->needed, copied);
    upload->ideal = upload->cut = proposal_cut_to(upload, upload->needed);
    if (upload->follows)
      follow_owner(upload, upload->follows);
  }
  if (proposal_drops(upload, UP) || (only_refreshes && upload->cut.kind != NO_CUT))
    add_downloads_as_partners(upload, proposals);
}
