/* From the ledgers of a session's processes to one analysed profile. */
#pragma once

#include "collect/session.h"
#include "model/profile.h"

/* NULL if the program offloaded where nothing could be seen: the error says why, and the cure. */
struct profile *session_profile(const struct session *session,
                                const struct session_request *request, GError **error);
