/* The kernels that are running, and what they may touch besides mapped memory. */
#pragma once

#include "inside/audit/mirrors.h"

#include <stdatomic.h>

extern atomic_int kernels_running;

/* These need the lock. */
void kernel_begins(const struct construct *construct);
void kernel_ends(const struct construct *construct);

/* An access by a kernel outside all device buffers: fine on the device's own stacks, code and heap,
 * and a fault anywhere else. */
void kernel_touches_foreign(struct span span, bool writes, const void *access);

/* The directive of a running kernel, for a fault that no clause is to blame for. */
struct site_record *kernel_site(void);
