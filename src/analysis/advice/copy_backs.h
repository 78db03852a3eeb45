/* An upload that no kernel reads still matters where a download copies it back: without it, that
 * download would bring other values to the host. `proposals` are by clause key. */
#pragma once

#include "analysis/advice/proposal.h"

/* What a clause that makes some mappings and refreshes others must keep, whatever else changes. */
struct extent always_copied_back(const struct proposal *upload);
/* Keeps as much of an upload as the downloads, in their proposed form, would copy back. */
void reconcile_with_copy_backs(struct proposal *upload, GHashTable *proposals);

/* Whether a download, as proposed, would hold only what kernels wrote. */
bool downloads_only_results(const struct proposal *download);
