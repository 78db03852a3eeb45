/* Adds up profiles, of processes, ranks or runs, and puts results side by side. */
#pragma once

#include "model/document.h"

struct profile_sum;

struct profile_sum *profile_sum_new(void);
/* The sum keeps nothing of `profile` but copies. */
void profile_sum_add(struct profile_sum *sum, const struct profile *profile);
/* Frees the sum, and returns its profile, which still needs profile_analyse(). */
struct profile *profile_sum_finish(struct profile_sum *sum);

/* Appends copies of the rows of `other`. */
void results_add(struct results *sum, const struct results *other);
