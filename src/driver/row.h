/* From what a trial measured to a row of results. */
#pragma once

#include "driver/trial.h"
#include "model/results.h"

/* `obstacle` is why the variant could not run, or NULL. */
struct result *row_of(struct storage *storage, const struct trial *trial,
                      const struct problem *problem, const struct variant *variant,
                      const struct outcome *outcome, const char *obstacle);
