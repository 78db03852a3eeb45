#pragma once

#include "analysis/advice/proposal.h"

/* Gives a finding a proposal's suggestion, and says in words what goes with it or stands against
 * it. */
void set_cure(const struct profile *profile, struct finding *finding,
              const struct proposal *proposal);
