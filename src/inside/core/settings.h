/* What the mapwise command passes in the environment, as it was when the tracer was loaded. The
 * program may change or clear its environment afterwards. */
#pragma once

#include <stdbool.h>

struct tracer_settings {
  const char *session; /* The folder for ledgers, or NULL if nothing is to be traced. */
  bool audit, timeline;
};

const struct tracer_settings *tracer_settings(void);
