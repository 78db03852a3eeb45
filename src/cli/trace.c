/* `mapwise trace` and `mapwise audit`, which differ in the library that they preload. */
#include "cli/commands.h"
#include "cli/common/output.h"
#include "cli/gate.h"
#include "cli/rank_paths.h"
#include "cli/suppressions.h"
#include "collect/checks.h"
#include "collect/profile.h"
#include "collect/timeline.h"
#include "ledger/audit_build.h"
#include "ledger/rank.h"

#include <stdio.h>
#include <unistd.h>

struct trace_options {
  const char *output, *timeline; /* This rank's files, or NULL. */
  gboolean all;
  const struct gate *gate;
};

static bool check_output(const char *path, char *program, const struct gate *gate, GError **error) {
  return !path ||
         (check_writable(path, error) && check_not_input(path, (char *[]){program, NULL}, error) &&
          check_not_input(path, gate->suppression_files, error));
}

/* The file has every finding: suppressions belong to a view of it. */
static void save(const struct session *session, const struct trace_options *options,
                 const struct document *document, GError **error) {
  g_autoptr(GString) json = g_string_new(NULL);
  if (options->output) {
    json_format.write(json, document, (struct report_style){0});
    if (!write_output(options->output, json, error))
      return;
  }
  g_autoptr(GString) timeline = options->timeline ? session_timeline(session) : NULL;
  if (timeline)
    write_output(options->timeline, timeline, error);
}

static int conclude(const struct session *session, const struct session_request *request,
                    const struct trace_options *options, GError **error) {
  g_auto(document_t) document = {session_profile(session, request, error)};
  if (!document.profile)
    return EXIT_TROUBLE;
  save(session, options, &document, error);
  suppressions_apply(options->gate->suppressions, document.profile);
  g_autoptr(GString) report = g_string_new(NULL);
  table_format.write(report, &document,
                     (struct report_style){wants_colour(STDERR_FILENO), options->all});
  (void)fputs(report->str, stderr);
  const struct format *implied = format_from_extension(options->output);
  if (!*error && implied != &json_format && implied != &table_format)
    complain("%s holds the profile as JSON; 'mapwise report --format %s' converts it",
             options->output, implied->name);

  enum gate_scope scope = may_have_other_ranks() ? THIS_RANK : WHOLE_JOB;
  bool passes = gate_passes_profile(options->gate, document.profile, scope) &&
                profile_count_severity(document.profile, ERROR) == 0;
  return session->exit_status ? session->exit_status : passes ? EXIT_FINE : EXIT_FOUND;
}

static int run_program(enum mode mode, char **command, const struct trace_options *options,
                       GError **error) {
  if (!check_output(options->output, *command, options->gate, error) ||
      !check_output(options->timeline, *command, options->gate, error) ||
      !check_distinct(options->output, options->timeline, error) ||
      (mode == AUDIT && !check_audit_build(*command, error)))
    return EXIT_TROUBLE;
  g_autofree char *library = private_file(mode == AUDIT ? AUDIT_LIBRARY : "libmapwise-trace.so");
  const struct session_request request = {command, library, mode == AUDIT,
                                          options->timeline != NULL};
  struct session session;
  int status = session_run(&session, &request, error) ? conclude(&session, &request, options, error)
                                                      : EXIT_TROUBLE;
  session_close(&session);
  return status;
}

static int observe(enum mode mode, int argc, char **argv, GError **error) {
  g_autofree char *output_pattern = NULL, *timeline_pattern = NULL;
  gboolean all = false;
  g_auto(gate_t) gate;
  gate_init(&gate);
  const GOptionEntry entries[] = {
      TEXT_OPTION("output", 'o', &output_pattern,
                  "Save the profile as JSON; %r is the MPI rank, %p the process", "FILE"),
      TEXT_OPTION("timeline", 0, &timeline_pattern, "Save every copy and kernel, for Perfetto",
                  "FILE"),
      FLAG_OPTION("all", &all, "List every clause and finding"),
      {0}};
  const struct command_syntax syntax = {
      "-- PROGRAM [ARGUMENT...]",
      mode == AUDIT
          ? "Runs a program from 'mapwise cc', and shows what each mapped element was used for."
          : "Runs a program as it is, and shows what each map clause moves.",
      PROGRAM_OPERANDS,
      {entries, gate.options}};
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc < 2)
    return refuse(error, "name the program to run: mapwise %s -- ./app", argv[0]);
  if (!gate_prepare(&gate, mode, error))
    return EXIT_TROUBLE;
  g_autofree char *output = own_path(output_pattern), *timeline = own_path(timeline_pattern);
  return run_program(mode, argv + 1, &(struct trace_options){output, timeline, all, &gate}, error);
}

int trace_command(int argc, char **argv, GError **error) {
  return observe(TRACE, argc, argv, error);
}

int audit_command(int argc, char **argv, GError **error) {
  return observe(AUDIT, argc, argv, error);
}
