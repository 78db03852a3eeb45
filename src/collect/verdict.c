/* From a session's processes to one profile, or to the reason why there can be none. */
#include "analysis/findings.h"
#include "analysis/merge.h"
#include "collect/process.h"
#include "collect/session.h"
#include "ledger/rank.h"
#include "text/error.h"

#include <mapwise/status.h>

bool program_mentions(const char *program, const char *text) {
  g_autofree char *path = g_find_program_in_path(program);
  g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, NULL) : NULL;
  size_t length = file ? g_mapped_file_get_length(file) : 0;
  const char *contents = length > 4 ? g_mapped_file_get_contents(file) : "";
  return strncmp(contents, ELFMAG, SELFMAG) == 0 && memmem(contents, length, text, strlen(text));
}

/* Clang gives this name to a target region's code, even where it is compiled for the host alone.
 * mapwise's own command holds the name too, and is told by the second text. */
static bool has_target_regions(const char *program) {
  return program_mentions(program, "__omp_offloading_") &&
         !program_mentions(program, SESSION_VARIABLE);
}

static bool check_process(const struct process *process, GError **error) {
  const struct ledger_header *header = process->header;
  const char *program = process_text(process, header->program),
             *offload = g_getenv("OMP_TARGET_OFFLOAD");
  if (header->gcc_offload)
    return set_error(error,
                     "%s uses GCC's OpenMP runtime, which has no OMPT, so its transfers cannot be "
                     "seen; build it with Clang",
                     program);
  if (header->fallbacks && offload && g_ascii_strcasecmp(offload, "disabled") == 0)
    return set_error(error,
                     "OMP_TARGET_OFFLOAD=%s made %s fall back to the host, so there was nothing to "
                     "measure; unset it",
                     offload, program);
  if (header->fallbacks)
    return set_error(error,
                     "%s fell back to the host: the runtime found no device that can run its code. "
                     "Check the GPU and --offload-arch, or build with "
                     "-fopenmp-targets=x86_64-pc-linux-gnu",
                     program);
  if (!header->has_device_code && has_target_regions(program))
    return set_error(
        error,
        "%s has target regions but no device code, so they fall back to the host; build it with "
        "--offload-arch=... or -fopenmp-targets=x86_64-pc-linux-gnu",
        program);
  if (header->ompt_status == MAPWISE_NO_DEVICE_EVENTS)
    return set_error(error,
                     "the offload runtime of %s sends no OMPT device events; it needs LLVM 19 or "
                     "later, built with OMPT",
                     program);
  if (header->ompt_status)
    return set_error(error, "%s: %s", program,
                     mapwise_status_message((mapwise_status)header->ompt_status));
  return !header->out_of_space ||
         set_error(error,
                   "the record of %s is incomplete: %s is full; set TMPDIR to a folder with room",
                   program, g_get_tmp_dir());
}

static bool check_session(const struct session *session, const struct session_request *request,
                          GError **error) {
  bool audited = false;
  for (size_t i = 0; i < session->processes->len; i++) {
    const struct process *process = session->processes->pdata[i];
    audited |= process->header->audited;
    if (!check_process(process, error))
      return false;
  }
  if (session->lost_ledger)
    return set_error(error,
                     "a process could not write its record to %s; set TMPDIR to a folder with room",
                     g_get_tmp_dir());
  /* The loader's own statuses mean that the program never started. */
  if (session->killed || session->exit_status == 126 || session->exit_status == 127)
    return true;
  if (request->audit && !audited)
    return set_error(
        error,
        "no program that ran was built for an audit; build it with 'mapwise cc' or 'mapwise c++' "
        "in place of the compiler, as in: make CC='mapwise cc'");
  return session->processes->len > 0 || !has_target_regions(*request->command) ||
         set_error(error,
                   "%s has target regions, but no offload runtime was seen. Either they fall back "
                   "to the host (build with -fopenmp-targets or --offload-arch), or it is static "
                   "or setuid and cannot be traced",
                   *request->command);
}

/* A launcher inside the session may start ranks where the tracer does not follow. */
static int missing_ranks(const struct session *session) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  int ranks = 0;
  for (size_t i = 0; i < session->processes->len && mpi_rank() < 0; i++) {
    const struct ledger_header *header = ((struct process *)session->processes->pdata[i])->header;
    ranks = MAX(ranks, header->ranks);
    if (header->rank >= 0)
      g_hash_table_add(seen, GINT_TO_POINTER(header->rank + 1));
  }
  return MAX(ranks - (int)g_hash_table_size(seen), 0);
}

json_t *session_profile(const struct session *session, const struct session_request *request,
                        GError **error) {
  if (!check_session(session, request, error))
    return NULL;
  int missing = missing_ranks(session);
  json_t *run = json_pack("{ss si sb}", "mode", request->audit ? "audit" : "trace", "exit_status",
                          session->exit_status, "complete", !session->killed && !missing);
  for (char **word = request->command; *word; word++)
    json_array_append_new(list_in(run, "command"), json_text(*word));
  set_count(run, "missing_ranks", (uint64_t)missing);

  json_t *sum = sum_add(NULL, run);
  for (size_t i = 0; i < session->processes->len; i++) {
    struct process *process = session->processes->pdata[i];
    /* It may have ended in a program that it executed, or with a raw system call. */
    process->finished |=
        process->header->process == session->child && !session->killed && !request->audit;
    if (process->header->constructs)
      sum_add(sum, process_profile(process, request->audit));
  }
  profile_analyse(sum_finish(sum));
  return sum;
}
