/* From --workload and --variant to the workloads and variants that they name. */
#pragma once

#include "cli/common/cli.h"

/* What `run` and `show` take where the option is left out. */
#define DEFAULT_WORKLOAD "vecadd"
#define DEFAULT_VARIANT "minimal"

/* `list` is names with commas between them; NULL or "all" chooses all. */
bool choose_workloads(const char *list, GPtrArray *chosen, GError **error);
bool choose_variants(const char *list, GPtrArray *chosen, GError **error);
