/* An upload that no kernel reads still matters where a download copies it back: without it, that
 * download would bring other values to the host. `proposals` are by clause key. */
#pragma once

#include "analysis/advice/proposal.h"

/* What a clause that makes some mappings and refreshes others must keep, whatever else changes. */
struct extent always_copied_back(const struct proposal *upload);
/* Keep an upload, and then as much of its range, as the downloads in their proposed form would
 * copy back. */
void keep_if_copied_back(struct proposal *upload, GHashTable *proposals);
void widen_for_copy_backs(struct proposal *upload, GHashTable *proposals);

/* Whether a download, as proposed, would hold only what kernels wrote. */
bool downloads_only_results(const struct proposal *download);
