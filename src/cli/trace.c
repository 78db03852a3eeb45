/* `mapwise trace` and `mapwise audit`, which differ in the library that they preload. */
#include "cli/commands.h"
#include "cli/common/output.h"
#include "cli/gate.h"
#include "collect/session.h"
#include "ledger/audit_build.h"
#include "ledger/rank.h"
#include "text/units.h"

#include <stdio.h>
#include <unistd.h>

struct options {
  char *output, *timeline;
  gboolean all;
  struct gate gate;
};

/* Fills in %r and %p. Among several ranks, a name without either gets the rank before its
 * extension. */
static char *own_path(const char *pattern) {
  if (!pattern)
    return NULL;
  GString *path = g_string_new(NULL);
  bool distinct = mpi_ranks() < 2 || g_str_has_prefix(pattern, "/dev/");
  for (const char *next = pattern; *next; next++) {
    bool field = *next == '%' && (next[1] == 'r' || next[1] == 'p');
    distinct |= field;
    if (field)
      g_string_append_printf(path, "%d", *++next == 'r' ? MAX(mpi_rank(), 0) : getpid());
    else
      g_string_append_c(path, *next == '%' && next[1] == '%' ? *next++ : *next);
  }
  const char *dot = strrchr(path->str, '.');
  if (!distinct)
    g_string_insert(path, dot && !strchr(dot, '/') ? dot - path->str : -1,
                    label_of(".%d", mpi_rank()).text);
  return g_string_free(path, false);
}

static bool check_audit_build(const char *program, GError **error) {
  /* mapwise's own command mentions both names, and passes. */
  return !program_mentions(program, "__tgt_register_lib") ||
         program_mentions(program, AUDIT_LIBRARY) ||
         set_error(error,
                   "%s was not built for an audit; build it with 'mapwise cc' or 'mapwise c++' in "
                   "place of the compiler, as in: mapwise cc -O2 app.c -o app",
                   program);
}

static int judge(const struct session *session, const struct options *options,
                 const json_t *profile) {
  bool passes = gate_passes(&options->gate, profile);
  for (enum finding_kind kind = OUT_OF_RANGE; kind < FINDING_KINDS; kind++)
    passes &= count_findings(profile, kind) == 0;
  return session->exit_status ? session->exit_status : passes ? EXIT_FINE : EXIT_FOUND;
}

static int conclude(const struct session *session, const struct session_request *request,
                    const struct options *options, GError **error) {
  json_auto_t *profile = session_profile(session, request, error);
  if (!profile)
    return EXIT_TROUBLE;
  /* The file comes first, and has every finding: suppressions belong to a view of it. */
  bool saved = !options->output || destination_write(&(struct destination){.path = options->output,
                                                                           .style = {FORMAT_JSON}},
                                                     profile, error);
  g_autoptr(GString) timeline = options->timeline ? session_timeline(session) : NULL;
  if (timeline && saved)
    write_output(options->timeline, timeline, error);

  gate_suppress(&options->gate, profile);
  g_autoptr(GString) report = report_render(
      profile, (struct report_style){FORMAT_TABLE, wants_colour(STDERR_FILENO), options->all});
  (void)fputs(report->str, stderr);
  const char *implied = format_from_extension(options->output);
  if (saved && !g_strv_contains((const char *[]){"json", "table", NULL}, implied))
    complain("%s holds the profile as JSON; 'mapwise report --format %s' converts it",
             options->output, implied);
  return judge(session, options, profile);
}

static int observe(bool audit, int argc, char **argv, GError **error) {
  struct options options = {0};
  gate_init(&options.gate);
  const GOptionEntry entries[] = {
      TEXT_OPTION("output", 'o', &options.output,
                  "Save the profile as JSON; %r is the MPI rank, %p the process", "FILE"),
      TEXT_OPTION("timeline", 0, &options.timeline, "Save every copy and kernel, for Perfetto",
                  "FILE"),
      FLAG_OPTION("all", &options.all, "List every clause and finding"),
      {0}};
  const struct usage usage = {
      "-- PROGRAM [ARGUMENT...]",
      audit ? "Runs a program from 'mapwise cc', and shows what each mapped element was used for."
            : "Runs a program as it is, and shows what each map clause moves.",
      PROGRAM_OPERANDS,
      {entries, options.gate.options}};
  if (!parse_options(&usage, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc < 2)
    return set_error(error, "name the program to run: mapwise %s -- ./app", argv[0]);
  g_autofree char *output = own_path(options.output), *timeline = own_path(options.timeline);
  options.output = output;
  options.timeline = timeline;
  if (!gate_prepare(&options.gate, audit, error) || (output && !check_writable(output, error)) ||
      (timeline && !check_writable(timeline, error)) ||
      !check_not_input(output, (char *[]){argv[1], NULL}, error) ||
      (audit && !check_audit_build(argv[1], error)))
    return EXIT_TROUBLE;

  g_autofree char *library = private_file(audit ? AUDIT_LIBRARY : "libmapwise-trace.so");
  const struct session_request request = {argv + 1, library, audit, timeline != NULL};
  struct session session;
  int status = session_run(&session, &request, error)
                   ? conclude(&session, &request, &options, error)
                   : EXIT_TROUBLE;
  session_close(&session);
  return status;
}

int trace_command(int argc, char **argv, GError **error) {
  return observe(false, argc, argv, error);
}

int audit_command(int argc, char **argv, GError **error) {
  return observe(true, argc, argv, error);
}
