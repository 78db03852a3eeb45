/* Which copies boost stages, and how it cuts them up. */
#pragma once

#include "transfer/copy.h"

bool staging_pays(bool upload, size_t bytes);

/* For a copy through a ring whose slots hold `slot_bytes` each. */
struct staging_plan plan_staging(size_t bytes, size_t slot_bytes);
