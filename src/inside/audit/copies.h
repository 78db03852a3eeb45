/* What uploads and downloads do to the state of both sides. Needs the lock. */
#pragma once

#include "inside/trace/subscriber.h"

/* Before the copy, while its destination still has the values that it will lose. */
struct span copy_begins(const struct construct *construct, const struct transfer *transfer);
void copy_ends(const struct construct *construct, const struct transfer *transfer);
