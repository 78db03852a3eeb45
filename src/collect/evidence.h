/* An audit's evidence on each site, from bytes in the ledger to elements in the profile. */
#pragma once

#include "collect/process.h"

void describe_evidence(const struct process *process);

/* An extent in bytes from the runtime's base, as one in the site's elements. */
struct extent in_elements(const struct site_view *view, struct extent bytes);
