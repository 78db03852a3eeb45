/* Reads of outdated values, and what caused them. A read is no fault if the value is right after
 * all. Needs the lock. */
#pragma once

#include "inside/audit/arrays.h"
#include "inside/audit/buffers.h"
#include "inside/audit/faults.h"

/* Notes that kernels' results are about to be lost, because `culprit` ends their mapping or uploads
 * over them. The host stays stale where they differ from its values. */
void stale_results_lost(const struct device_buffer *buffer, struct span host,
                        enum fault_cause cause, struct site_record *culprit);

/* Stale bytes that hold the same value as the buffer stop being stale. Returns the others' hull. */
struct span stale_keep_differences(const struct device_buffer *buffer, struct span host);

/* A kernel has assigned to its own copy of a scalar. */
void stale_write_lost(struct span scalar, struct site_record *kernel, const char *name);
bool stale_is_lost_write(struct span scalar);
/* The scalar with such a write at an address, with both parts if it is complex. Empty if none. */
struct span stale_lost_scalar(uintptr_t address);

bool has_stale_bytes(struct span host);

/* For memory that is freed, and for memory that realloc() moves. */
void stale_forget(struct span host);
void stale_move(struct span host, uintptr_t distance);

/* `read` says who reads. These fill in the rest, and report it. */
void stale_device_read(struct device_buffer *buffer, struct span memory, struct fault read);
void stale_host_read(struct span host, struct fault read);
void stale_kernel_ends(void);

/* Whether the host and a buffer hold the same in some bytes of a line. A device's pointer is the
 * same as the host's if it leads to the copy of what that one does. */
bool same_values(const struct device_buffer *buffer, uintptr_t line, uint64_t bytes);

/* Code without hooks has written some stale bytes of a line, and may have written the others with
 * the values that they had. None is stale from now on. */
void stale_bytes_overwritten(uintptr_t line, uint64_t surely, uint64_t perhaps);
