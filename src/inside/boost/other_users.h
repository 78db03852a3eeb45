#pragma once

#include <stdbool.h>

/* Whether the process holds code that reaches the CUDA driver without passing boost, such as the
 * CUDA runtime, a library built on it, or GPU-aware MPI. Boost cannot see when that runs out of
 * memory. */
bool process_has_other_cuda_users(void);
