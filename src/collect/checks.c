#include "collect/checks.h"

#include "collect/process.h"
#include "ledger/audit_build.h"
#include "text/error.h"

#include <mapwise/status.h>

/* Whether a program's file holds some text, such as a symbol's name. */
static bool program_mentions(const char *program, const char *text) {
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
  if (header->unsupported)
    return set_error(error, "cannot trace %s: %s", program,
                     process_text(process, header->unsupported));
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
                     "the offload runtime of %s sends no OMPT device events; it needs LLVM 19 to "
                     "22, built with OMPT",
                     program);
  if (header->ompt_status)
    return set_error(error, "%s: %s", program,
                     mapwise_status_message((mapwise_status)header->ompt_status));
  return !header->out_of_space ||
         set_error(error,
                   "the record of %s is incomplete: %s is full; set TMPDIR to a folder with room",
                   program, g_get_tmp_dir());
}

bool check_session(const struct session *session, const struct session_request *request,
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

bool check_audit_build(const char *program, GError **error) {
  /* mapwise's own command mentions both names, and passes. */
  return !program_mentions(program, "__tgt_register_lib") ||
         program_mentions(program, AUDIT_LIBRARY) ||
         set_error(error,
                   "%s was not built for an audit; build it with 'mapwise cc' or 'mapwise c++' in "
                   "place of the compiler, as in: mapwise cc -O2 app.c -o app",
                   program);
}
