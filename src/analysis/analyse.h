/* From a profile's sites and errors to its other findings, its hints and its summary. */
#pragma once

#include "model/profile.h"

/* For a profile that is new or merged, and so has none of those yet. */
void profile_analyse(struct profile *profile);
