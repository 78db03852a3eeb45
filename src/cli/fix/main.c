/* `mapwise fix`: audits a program, reads its source, plans, checks, and hands over a patch. */
#include "analysis/coverage.h"
#include "cli/common/cli.h"
#include "cli/common/numbers.h"
#include "cli/common/output.h"
#include "cli/fix/outputs.h"
#include "source/parse.h"
#include "text/units.h"
#include "llvm/compiler/clang.h"

#include <ftw.h>
#include <glib-unix.h>
#include <stdio.h>

struct fix_options {
  char *patch, *sarif, *most_memory;
  gboolean apply;
};

static const char *own_folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  return remove(path);
}

static void remove_own_folder(void) {
  nftw(own_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static int interrupt(void *signal) {
  exit(128 + GPOINTER_TO_INT(signal));
}

static void *await_signals(void *unused) {
  g_unix_signal_add(SIGINT, interrupt, GINT_TO_POINTER(SIGINT));
  g_unix_signal_add(SIGTERM, interrupt, GINT_TO_POINTER(SIGTERM));
  g_main_loop_run(g_main_loop_new(NULL, false));
  return NULL;
}

static void show_progress(const char *what) {
  complain("%s", what);
}

static bool check_original(const struct profile *profile, GError **error) {
  g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(const struct site, site, profile->sites) {
    if (site->language == FORTRAN && g_hash_table_add(named, (void *)site->place.file))
      complain("%s is Fortran, which cannot be fixed; its arrays are left alone", site->place.file);
  }
  if (!profile->complete)
    return set_error(error,
                     "the program died with status %u, so there is no run to compare with; "
                     "'mapwise audit' may say why",
                     (unsigned)profile->exit_status);
  return !profile_never_offloaded(profile) ||
         set_error(error, "the program offloaded nothing, and exited with status %u",
                   (unsigned)profile->exit_status);
}

static struct plan *read_and_plan(const struct check *check, GError **error) {
  show_progress("reading the source");
  const struct program *program = parse_program(check->build->records, check->build->clang, error);
  if (!program || !build_check_headers(check->build, program, error))
    return NULL;
  const struct flow *flow =
      program->main && !program->shares_memory ? follow_program(program) : NULL;
  if (flow)
    return plan_new(flow, observations_in(check->original.profile));
  if (!program->main)
    (void)set_error(
        error,
        "main() is in no C or C++ file of the audit build; a Fortran program cannot be fixed");
  else if (program->shares_memory)
    (void)set_error(error,
                    "the program requires unified shared memory, so its map clauses need not copy");
  else
    (void)set_error(error, "the program has too many chains of calls to follow each of them");
  return NULL;
}

/* An output must not replace a source. */
static bool check_outputs(const struct fix_options *options, char **inputs, GError **error) {
  return check_not_input(options->patch, inputs, error) &&
         check_not_input(options->sarif, inputs, error);
}

static bool hand_over(const struct fix_options *options, const struct check *check,
                      GError **error) {
  g_autoptr(GString) outcome = describe_outcome(check);
  (void)fputs(outcome->str, stderr);
  g_autofree char **sources =
      (char **)g_hash_table_get_keys_as_array(check->plan->flow->program->files, NULL);
  g_autoptr(GString) patch = unified_diff(check->edits, own_folder, error);
  g_autoptr(GString) sarif = options->sarif ? sarif_with_fixes(check) : NULL;
  if (!patch || !check_outputs(options, sources, error) ||
      ((options->patch || !options->apply) && !write_output(options->patch, patch, error)) ||
      (sarif && !write_output(options->sarif, sarif, error)) ||
      (options->apply && !apply_edits(check->edits, error)))
    return false;
  if (options->apply && check->edits->len)
    complain("the source is changed; build the program again");
  else if (strstr(patch->str, "--- a/../"))
    complain("the patch names files outside this folder, which patch and git refuse; use --apply, "
             "or run 'mapwise fix' in a folder above the sources");
  return true;
}

static bool fix_program(const struct fix_options *options, char **command, uint64_t most_memory,
                        GError **error) {
  const char *clang = clang_find(error);
  const struct audit_build *build = clang ? build_find(command, clang, error) : NULL;
  if (!build || !(own_folder = g_dir_make_tmp("mapwise-fix-XXXXXX", error)))
    return false;
  (void)atexit(remove_own_folder);
  g_thread_unref(g_thread_new("signals", await_signals, NULL));
  struct runner runner = {private_file("../../bin/mapwise"), command, build->program_index,
                          own_folder};
  struct check check = {build, &runner, .most_device_bytes = most_memory,
                        .show_progress = show_progress};
  if (!runner_keep_input(&runner, error))
    return false;
  if (runner.input_was_silent)
    complain(
        "nothing came on standard input, so the program gets none; if it needs some, use <FILE");
  show_progress("auditing the program");
  if (!run_audited(&runner, NULL, &check.original, error) ||
      !check_original(check.original.profile, error) ||
      !(check.plan = read_and_plan(&check, error)))
    return false;
  plan_changes(check.plan, most_memory);
  if (check.plan->device_bytes > most_memory)
    return set_error(error,
                     "one directive alone maps %s, which is more than --max-device-memory allows",
                     as_bytes(check.plan->device_bytes).text);
  return check_plan(&check, error) && hand_over(options, &check, error);
}

static int fix(int argc, char **argv, GError **error) {
  static struct fix_options options;
  const GOptionEntry entries[] = {
      TEXT_OPTION("output", 'o', &options.patch, "Write the patch to FILE (standard output)",
                  "FILE"),
      FLAG_OPTION("apply", &options.apply, "Change the source files, all of them or none"),
      TEXT_OPTION("max-device-memory", 0, &options.most_memory,
                  "Hold at most N bytes on the device in this run, such as 8Gi", "N"),
      TEXT_OPTION("sarif", 0, &options.sarif, "Save the audit's findings, with the edits as a fix",
                  "FILE"),
      {0}};
  const struct command_syntax syntax = {"-- PROGRAM [ARGUMENT...]",
                                        "Writes a patch that makes a program from 'mapwise cc' "
                                        "copy less, and checks it on a patched copy.\n"
                                        "The program is run several times, so choose a small "
                                        "input. Apply the patch with 'patch -p1'.",
                                        PROGRAM_OPERANDS,
                                        {entries}};
  size_t most_memory = SIZE_MAX;
  argc--;
  argv++;
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc < 2)
    return refuse(error, "name the program to run: mapwise fix -- ./app");
  if ((options.most_memory && !parse_count("--max-device-memory", options.most_memory, 1,
                                           SIZE_MAX / 2, &most_memory, error)) ||
      (options.patch && !check_writable(options.patch, error)) ||
      (options.sarif && !check_writable(options.sarif, error)) ||
      !check_distinct(options.patch, options.sarif, error) ||
      !check_outputs(&options, argv + 1, error))
    return EXIT_TROUBLE;
  return fix_program(&options, argv + 1, most_memory, error) ? EXIT_FINE : EXIT_TROUBLE;
}

int main(int argc, char **argv) {
  return run_command(fix, argc, argv);
}
