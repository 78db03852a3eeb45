#include "collect/session.h"

#include "collect/launch.h"
#include "collect/process.h"
#include "ledger/ticks.h"
#include "text/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static char **environment_for(const struct session *session,
                              const struct session_request *request) {
  /* The loader's list has no way to quote these characters. */
  g_autofree char *link = g_build_filename(session->folder, "tracer.so", NULL);
  g_autofree char *folder = g_path_get_dirname(request->library);
  g_autofree char *linked = g_build_filename(link, strrchr(request->library, '/'), NULL);
  const char *library =
      strpbrk(request->library, " :") && symlink(folder, link) == 0 ? linked : request->library;
  const char *preloaded = g_getenv("LD_PRELOAD");
  /* The audit's allocator must come first; a sanitizer's runtime insists on that too. */
  g_autofree char *preload = !preloaded || !*preloaded ? g_strdup(library)
                             : request->audit          ? g_strjoin(":", library, preloaded, NULL)
                                                       : g_strjoin(":", preloaded, library, NULL);
  char **environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, true);
  environment = g_environ_setenv(environment, SESSION_VARIABLE, session->folder, true);
  environment =
      g_environ_unsetenv(g_environ_unsetenv(environment, TIMELINE_VARIABLE), AUDIT_VARIABLE);
  if (request->timeline)
    environment = g_environ_setenv(environment, TIMELINE_VARIABLE, "1", true);
  if (request->audit) {
    environment = g_environ_setenv(environment, AUDIT_VARIABLE, "1", true);
    /* Every device buffer must come from malloc(), not from the runtime's own cache. */
    environment = g_environ_setenv(environment, "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0", true);
    /* On its helper threads, the host device hangs in a `nowait` kernel with a reduction. */
    environment = g_environ_setenv(environment, "LIBOMP_USE_HIDDEN_HELPER_TASK", "0", true);
  }
  return environment;
}

static bool run_program(struct session *session, const struct session_request *request,
                        GError **error) {
  g_auto(GStrv) environment = environment_for(session, request);
  struct launch_result result;
  if (!launch_and_wait(request->command, environment, &result, error))
    return false;
  session->child = result.child;
  session->killed = result.killed;
  session->exit_status = result.exit_status;
  return true;
}

static int by_rank(const void *left, const void *right) {
  const struct ledger_header *a = (*(struct process *const *)left)->header,
                             *b = (*(struct process *const *)right)->header;
  return a->rank != b->rank ? a->rank - b->rank : a->process - b->process;
}

static void read_ledgers(struct session *session, double seconds_per_tick) {
  g_autoptr(GDir) folder = g_dir_open(session->folder, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *path = g_build_filename(session->folder, name, NULL);
    struct process *process =
        g_str_has_suffix(name, LEDGER_SUFFIX) ? process_open(path, seconds_per_tick) : NULL;
    if (process)
      g_ptr_array_add(session->processes, process);
    else
      session->lost_ledger |= g_str_has_suffix(name, LEDGER_SUFFIX);
  }
  g_ptr_array_sort(session->processes, by_rank);
}

bool session_run(struct session *session, const struct session_request *request, GError **error) {
  *session = (struct session){.processes = g_ptr_array_new_with_free_func(process_free)};
  if (access(request->library, R_OK) != 0)
    return set_error(error, "cannot read %s: %s", request->library, g_strerror(errno));
  g_autofree char *folder = g_dir_make_tmp("mapwise-XXXXXX", error);
  if (!folder) {
    g_prefix_error(error, "cannot make a temporary folder; set TMPDIR: ");
    return false;
  }
  session->folder = g_canonicalize_filename(folder, NULL);
  double start = clock_seconds();
  session->first_tick = ticks_now();
  if (!run_program(session, request, error))
    return false;
  read_ledgers(session, (clock_seconds() - start) / (double)(ticks_now() - session->first_tick));
  return true;
}

void session_close(struct session *session) {
  g_ptr_array_unref(session->processes);
  if (!session->folder)
    return;
  g_autoptr(GDir) folder = g_dir_open(session->folder, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *path = g_build_filename(session->folder, name, NULL);
    g_unlink(path);
  }
  g_rmdir(session->folder);
  g_free(session->folder);
}
