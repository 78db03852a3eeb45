/* Allocators that do not go through the C library's, or that hide who called it. */
#pragma once

/* A program that defines malloc() itself comes before the audit's library. This points the OpenMP
 * runtime's own references at the audit. Call it without the lock. */
void allocators_redirect_runtime(void);
