/* Where boost's threads may run, and how they start. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The cores that this process can keep busy without taking any from another rank. */
size_t usable_cores(void);

/* Starts a thread that runs on the process's own cores and takes none of the program's signals. */
bool start_thread(void *(*run)(void *), void *argument, const char *name);
