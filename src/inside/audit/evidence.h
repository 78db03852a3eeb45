/* Gathers, for each site, what its data was used for: the evidence for advice. Needs the lock. */
#pragma once

#include "inside/audit/mirrors.h"

/* Notes the range that each clause of a construct names. */
void evidence_note_ranges(const struct construct *construct);

/* Notes which clauses rely on data that another has mapped. */
void evidence_link_clauses(const struct construct *construct);

/* Both must come before the shadow changes. */
void evidence_upload(struct mirror *mirror, const struct transfer *transfer);
void evidence_download(struct mirror *mirror, const struct transfer *transfer);

/* At the end of the mirror's life. */
void evidence_settle(struct mirror *mirror);
