/* Keeps track of which copy of each byte is current: the host's, or a device's. Needs the lock. */
#pragma once

#include "inside/audit/mirrors.h"

/* Tells each side of the other's writes. The hooks only queue the pages that they wrote to. */
void coherence_flush(void);

void coherence_upload(struct mirror *mirror, const struct transfer *transfer);

/* Before the copy, while the host still has the values that it will lose. */
void coherence_download(struct mirror *mirror, const struct transfer *transfer);

/* Results that never came back leave the host's copy stale for good. */
void coherence_unmap(struct mirror *mirror);

/* Host memory that is freed has no history. */
void coherence_forget(struct span host);

/* Reads of bytes that are marked stale. They report a fault unless the value is right after all. */
void coherence_stale_device_read(struct mirror *mirror, struct span memory, const void *access);
void coherence_stale_host_read(struct span host, const void *access);
