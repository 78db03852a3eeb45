#include "inside/core/settings.h"

#include "ledger/ledger.h"

#include <stdlib.h>

const struct tracer_settings *tracer_settings(void) {
  static struct tracer_settings settings;
  static _Atomic bool known;
  if (!known) {
    settings = (struct tracer_settings){getenv(SESSION_VARIABLE), getenv(AUDIT_VARIABLE),
                                        getenv(TIMELINE_VARIABLE)};
    known = true;
  }
  return &settings;
}

__attribute__((constructor)) static void read_settings(void) {
  tracer_settings();
}
