/* The processes' timelines as Chrome trace JSON, which Perfetto opens. */
#pragma once

#include "collect/session.h"

/* It needs session_profile() to have run. */
GString *session_timeline(const struct session *session);
