#include "fix/check/run.h"

#include "fix/plan/plan.h"
#include "model/json/load.h"

#include <gio/gio.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* A pipe that stays silent for this long is taken to be one that the program does not read. */
enum { INPUT_WAIT_MS = 500, LONGEST_INPUT = 1 << 30 };

bool runner_keep_input(struct runner *runner, GError **error) {
  g_autoptr(GString) input = g_string_new(NULL);
  bool is_terminal = isatty(STDIN_FILENO);
  runner->input_was_silent =
      !is_terminal && poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, INPUT_WAIT_MS) <= 0;
  char buffer[1 << 16];
  for (ssize_t count; !is_terminal && !runner->input_was_silent &&
                      (count = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;)
    if (g_string_append_len(input, buffer, count)->len > LONGEST_INPUT)
      return set_error(error, "standard input holds more than 1 GiB; choose a smaller input");
  runner->input = g_build_filename(runner->folder, "input", NULL);
  return g_file_set_contents_full(runner->input, input->str, (gssize)input->len, 0, 0600, error);
}

bool run_audited(const struct runner *runner, const char *program, struct audited_run *run,
                 GError **error) {
  g_autofree char *saved = g_build_filename(runner->folder, "profile.json", NULL);
  g_autofree char *printed = g_build_filename(runner->folder, "output", NULL), *messages = NULL;
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, runner->mapwise, "audit", "-o", saved, "--", NULL);
  for (unsigned i = 0; runner->command[i]; i++)
    g_strv_builder_add(words, program && i == runner->program_index ? program : runner->command[i]);
  g_auto(GStrv) command = g_strv_builder_end(words);
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_PIPE);
  (void)unlink(saved);
  (void)unlink(printed);
  g_subprocess_launcher_set_stdin_file_path(launcher, runner->input);
  g_subprocess_launcher_set_stdout_file_path(launcher, printed);
  if (program) {
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *path = g_strjoin(":", folder, g_getenv("LD_LIBRARY_PATH"), NULL);
    g_subprocess_launcher_setenv(launcher, "LD_LIBRARY_PATH", path, true);
  }
  g_autoptr(GSubprocess) process =
      g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
  g_autoptr(GBytes) report = NULL;
  if (!process || !g_subprocess_communicate(process, NULL, NULL, NULL, &report, error))
    return false;
  struct document document = {0};
  if (!document_load(saved, &document, NULL)) {
    messages = g_strndup(g_bytes_get_data(report, NULL), g_bytes_get_size(report));
    const char *last = messages ? g_strrstr(g_strchomp(messages), "mapwise: ") : NULL;
    return set_error(error, "%s", last ? last + strlen("mapwise: ") : "the audit left no profile");
  }
  char *text = NULL;
  size_t size = 0;
  if (!g_file_get_contents(printed, &text, &size, error))
    return false;
  *run = (struct audited_run){document.profile, g_string_new_len(text, (gssize)size)};
  g_free(text);
  /* A program may print its own name. */
  if (program)
    g_string_replace(run->output, program, runner->command[runner->program_index], 0);
  return true;
}

static struct observation observation_at(const struct place *place, const char *variable) {
  g_autofree char *whole =
      g_canonicalize_filename(place->file, *place->folder == '/' ? place->folder : NULL);
  g_autofree char *real = realpath(whole, NULL);
  return (struct observation){g_intern_string(real ? real : whole), (unsigned)place->line,
                              variable};
}

GArray *observations_in(const struct profile *profile) {
  GArray *all = g_array_new(false, false, sizeof(struct observation));
  FOR_EACH(const struct site, site, profile->sites) {
    struct observation seen = observation_at(&site->place, site->variable);
    seen.moved_bytes = bytes_moved(&site->counts);
    seen.mapped_bytes = seen.moved_bytes / MAX(copies_made(&site->counts), 1);
    if (site->evidence) {
      const struct usage *usage = &site->evidence->usage;
      uint64_t mapped = (uint64_t)extent_size(usage->mapped) * MAX(site->element_size, 1);
      seen.mapped_bytes = seen.moved_bytes && usage->shortest == 0 ? seen.mapped_bytes : mapped;
      seen.used_bytes = (uint64_t)extent_size(usage_touched(usage)) * MAX(site->element_size, 1);
      /* A trim must save a real share. */
      seen.oversized = usage->enclosed_bytes < mapped * usage->owned / 10 * 9;
    }
    g_array_append_val(all, seen);
  }
  FOR_EACH(const struct finding, finding, profile->findings) {
    struct observation seen = observation_at(&finding->place, finding->variable);
    seen.clobbered = finding->kind == CLOBBERED_HOST_DATA;
    seen.has_error = finding->severity == ERROR && !seen.clobbered;
    g_array_append_val(all, seen);
  }
  return all;
}

const struct finding *next_new_error(const struct profile *before, const struct profile *after,
                                     const struct finding *previous) {
  FOR_EACH(const struct finding, finding, after->findings) {
    bool known = previous || finding->severity != ERROR;
    FOR_EACH(const struct finding, old, before->findings) {
      known |= old->kind == finding->kind && strcmp(old->variable, finding->variable) == 0;
    }
    if (!known)
      return finding;
    previous = previous == finding ? NULL : previous;
  }
  return NULL;
}

static char *without_numbers(const char *line) {
  g_autoptr(GRegex) number =
      g_regex_new("\\s*([-+]?\\d[\\d.]*(e[-+]?\\d+)?|\\binf\\b|-?\\bnan\\b)", G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(number, line, -1, 0, "0", 0, NULL);
}

static char **lines_of(const GString *output) {
  g_autofree char *text = g_memdup2(output->str, output->len + 1);
  for (size_t i = 0; i < output->len; i++)
    if (!text[i])
      text[i] = '\x7f';
  return g_strsplit(text, "\n", 0);
}

unsigned first_changed_line(const GString *original, const GString *repeated,
                            const GString *patched) {
  g_auto(GStrv) first = lines_of(original), second = lines_of(repeated), third = lines_of(patched);
  unsigned count = g_strv_length(first), line = 0;
  bool repeatable = count == g_strv_length(second);
  for (; first[line] && third[line]; line++) {
    if (!repeatable && (!second[line] || strcmp(first[line], second[line]) != 0))
      return 0;
    if (strcmp(first[line], third[line]) == 0 || strcmp(first[line], second[line]) != 0)
      continue;
    g_autofree char *before = without_numbers(first[line]), *after = without_numbers(third[line]);
    if (strcmp(before, after) != 0 ||
        !text_matches(
            "(?i)elapsed|\\d "
            "?\\(?([mun]?s|sec(ond)?s?)\\b|[KMG]i?B/s|flops|(run|wall|total|kernel|cpu) ?time",
            first[line]))
      return line + 1;
  }
  return repeatable && (first[line] || third[line]) ? line + 1 : 0;
}
