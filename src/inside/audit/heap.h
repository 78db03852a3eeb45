/* The C library's allocator, watched. The host offload device takes its buffers from malloc(),
 * which lets the audit put them into its arena. */
#pragma once

/* From now on, what the OpenMP runtime allocates is open to kernels. */
void heap_watch_runtime(void);

/* Frees the blocks that were given up while another thread held the lock. The caller holds it. */
void heap_catch_up(void);
