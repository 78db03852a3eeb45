/* Finds the reasons why a program's transfers cannot be seen. Each error gives the cure. */
#pragma once

#include "collect/session.h"

/* Before a run. A script or a launcher passes, because it may start an audit build. */
bool check_audit_build(const char *program, GError **error);
/* After a run. */
bool check_session(const struct session *session, const struct session_request *request,
                   GError **error);
