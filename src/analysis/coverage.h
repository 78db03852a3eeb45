/* Whether a run was seen whole. Every gate and every "no findings" asks here, and nowhere else. */
#pragma once

#include "model/document.h"

/* Each function returns what was missed, as a phrase that lives in the document, or NULL. */

/* Whether the profile has all transfers of a run that succeeded. */
const char *run_gap(const struct profile *profile);
/* The same, and whether every rank of an MPI job is there. */
const char *job_gap(const struct profile *profile);

/* Whether findings of a kind could have been made in the program's device code at all. */
const char *kind_gap(const struct profile *profile, enum finding_kind kind);
/* Whether they could have been made for one site's data. */
const char *site_gap(const struct profile *profile, const struct site *site,
                     enum finding_kind kind);

/* Whether an error keeps a kind of waste from being judged for its array, because it may be the
 * cause of that waste. */
bool error_hides(const struct finding *error, enum finding_kind kind);

/* Whether the run says what the program needs: one that failed, or in which a kernel went round
 * its mapped data, has left things undone. */
const char *advice_gap(const struct profile *profile);

/* The first gap of any of those sorts, for the kinds that the profile's mode looks for. */
const char *any_gap(const struct profile *profile);

/* Whether the driver's results have all rows, and each all the bytes of a right run. */
const char *results_gap(const struct results *results);

static inline bool profile_never_offloaded(const struct profile *profile) {
  return profile->sites->len == 0 && !bytes_moved(&profile->totals.counts) &&
         profile->findings->len == 0;
}
