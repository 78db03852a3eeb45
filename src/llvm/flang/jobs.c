#include "llvm/flang/jobs.h"

#include "text/error.h"
#include "llvm/compiler/audit_flags.h"
#include "llvm/compiler/clang.h"

#include <stdio.h>
#include <sys/wait.h>

static void add_words(GPtrArray *command, va_list words) {
  for (const char *word; (word = va_arg(words, const char *));)
    g_ptr_array_add(command, g_strdup(word));
}

GPtrArray *command_new(const char *word, ...) {
  GPtrArray *command = g_ptr_array_new_null_terminated(1, g_free, true);
  if (!word)
    return command;
  g_ptr_array_add(command, g_strdup(word));
  va_list words;
  va_start(words, word);
  add_words(command, words);
  va_end(words);
  return command;
}

void command_add(GPtrArray *command, ...) {
  va_list words;
  va_start(words, command);
  add_words(command, words);
  va_end(words);
}

void command_add_all(GPtrArray *command, const GPtrArray *words) {
  for (guint i = 0; i < words->len; i++)
    command_add(command, words->pdata[i], NULL);
}

/* Flang's warning about the OpenMP version is about mapwise's choice, not the user's. */
static void show_messages(const char *messages) {
  g_auto(GStrv) parts =
      g_regex_split_simple("(?m)^.*OpenMP support for version.*\\n", messages, G_REGEX_RAW, 0);
  for (char **part = parts; *part; part++)
    (void)fputs(*part, stderr);
}

/* `messages` is NULL to let them through. */
static bool run(struct fortran_build *build, const GPtrArray *command, char **messages,
                GError **error) {
  const char *program = command->pdata[0];
  int status = 0;
  if (!g_spawn_sync(NULL, (char **)command->pdata, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL,
                    NULL, messages, &status, error))
    return false;
  if (status && messages)
    show_messages(*messages);
  if (status && messages &&
      g_regex_match_simple("(?i)not yet (implemented|supported)|PLEASE submit|lowering to FIR",
                           *messages, G_REGEX_RAW, 0))
    (void)fprintf(stderr, "mapwise: Flang %d itself cannot compile this%s\n", __clang_major__,
                  __clang_major__ < 22
                      ? "; Flang 22 can do more, in a mapwise built with 'make setup all LLVM=22'"
                      : "");
  if (WIFSIGNALED(status))
    return set_error(error, "%s ended with the signal '%s'", program,
                     g_strsignal(WTERMSIG(status)));
  build->status = WEXITSTATUS(status);
  return status == 0;
}

bool command_run(struct fortran_build *build, const GPtrArray *command, GError **error) {
  return run(build, command, NULL, error);
}

bool command_run_flang(struct fortran_build *build, const GPtrArray *command, GError **error) {
  g_autofree char *messages = NULL;
  bool ran = run(build, command, &messages, error);
  if (ran)
    show_messages(messages);
  return ran;
}

bool command_run_quietly(struct fortran_build *build, const GPtrArray *command, GError **error) {
  g_autofree char *messages = NULL;
  return run(build, command, &messages, error);
}

bool command_run_clang(struct fortran_build *build, const GPtrArray *arguments, GError **error) {
  g_autoptr(GPtrArray) command =
      audit_arguments((char **)arguments->pdata, false, build->folder, error);
  if (!command || !clang_check_inputs((char **)command->pdata, error))
    return false;
  g_ptr_array_insert(command, 0, g_strdup(build->clang));
  return command_run(build, command, error);
}

GPtrArray *command_jobs(struct fortran_build *build, const GPtrArray *command, GError **error) {
  g_autoptr(GPtrArray) question = command_new(command->pdata[0], "-###", NULL);
  for (guint i = 1; i < command->len; i++)
    command_add(question, command->pdata[i], NULL);
  g_autofree char *answer = NULL;
  if (!run(build, question, &answer, error))
    return NULL;
  g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
  g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  for (char **line = lines, **words; *line; line++)
    if (g_str_has_prefix(*line, " \"")) {
      if (!g_shell_parse_argv(*line, NULL, &words, error))
        return NULL;
      g_ptr_array_add(jobs, words);
    } else if (strstr(*line, "error: ")) {
      (void)fprintf(stderr, "%s\n", *line);
      build->status = 1;
    }
  return build->status ? NULL : g_steal_pointer(&jobs);
}
