/* Carries the tracer into the programs that a traced process starts, even where it gives them an
 * environment without it, as `env -i` does. A program that it cannot follow is counted.
 *
 * This runs between fork() and exec(), and in signal handlers, so it allocates nothing. */
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/modules.h"
#include "inside/core/settings.h"
#include "inside/trace/tracing.h"

#include <alloca.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

DEFINE_EARLY_ORIGINAL(execve)
DEFINE_EARLY_ORIGINAL(execvpe)
DEFINE_EARLY_ORIGINAL(fexecve)

#define PRELOAD "LD_PRELOAD="

/* The command's variables, as "NAME=value", and the tracer's own file. */
static const char *const names[] = {
    SESSION_VARIABLE "=", AUDIT_VARIABLE "=", TIMELINE_VARIABLE "=",
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=", "LIBOMP_USE_HIDDEN_HELPER_TASK="};
static char *variables[COUNT_OF(names)];
static const char *library;

static char *const *find(char *const *environment, const char *name) {
  for (; environment && *environment; environment++)
    if (strncmp(*environment, name, strlen(name)) == 0)
      return environment;
  return NULL;
}

__attribute__((constructor)) static void note_environment(void) {
  struct module_place self;
  if (!tracer_settings()->session || tracer_settings()->audit != is_audit_library ||
      !module_of((uintptr_t)&library, &self))
    return;
  library = self.name;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    variables[i] = find(environ, names[i]) ? *find(environ, names[i]) : NULL;
}

static const char *preloaded(char *const *environment) {
  char *const *found = find(environment, PRELOAD);
  return found ? *found + strlen(PRELOAD) : "";
}

/* Another mapwise command, run within this one, has its own session and tracer. */
static bool lacks_tracer(char *const *environment) {
  char *const *session = find(environment, SESSION_VARIABLE "=");
  return library && (!session || (strcmp(*session, variables[0]) == 0 &&
                                  !strstr(preloaded(environment), library)));
}

static size_t count_of(char *const *list) {
  size_t count = 0;
  while (list && list[count])
    count++;
  return count;
}

static size_t room_for(char *const *environment) {
  return (count_of(environment) + COUNT_OF(names) + 2) * sizeof(char *) + sizeof PRELOAD ":" +
         strlen(library) + strlen(preloaded(environment));
}

static char *const *add_tracer(char *const *environment, char **room) {
  char **next = room, *preload = (char *)(room + count_of(environment) + COUNT_OF(names) + 2);
  const char *others = preloaded(environment);
  /* The audit's allocator must come first. For a trace, a sanitizer's runtime insists on that. */
  char *end = stpcpy(stpcpy(preload, PRELOAD), is_audit_library ? library : others);
  stpcpy(stpcpy(end, *others ? ":" : ""), is_audit_library ? others : library);
  *next++ = preload;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (variables[i] && !find(environment, names[i]))
      *next++ = variables[i];
  for (; environment && *environment; environment++)
    if (strncmp(*environment, PRELOAD, strlen(PRELOAD)) != 0)
      *next++ = *environment;
  *next = NULL;
  return room;
}

#define WITH_TRACER(environment)                                                                   \
  (lacks_tracer(environment) ? add_tracer(environment, (char **)alloca(room_for(environment)))     \
                             : (environment))

/* The loader ignores LD_PRELOAD for a program that changes its user or group. Returns whether the
 * file is there. */
static bool check_file(const char *path) {
  struct stat file;
  if (!library || stat(path, &file) != 0)
    return false;
  if ((file.st_mode & S_ISUID && file.st_uid != getuid()) ||
      (file.st_mode & S_ISGID && file.st_gid != getgid()))
    ledger_count_untraced_program();
  return true;
}

static void check_command(const char *name) {
  const char *folder = strchr(name, '/') ? NULL : getenv("PATH");
  if (!folder)
    check_file(name);
  for (char path[PATH_MAX]; folder && *folder; folder += strspn(folder, ":")) {
    size_t length = strcspn(folder, ":");
    if (length + strlen(name) + 2 > sizeof path)
      return;
    stpcpy(stpcpy(mempcpy(path, folder, length), "/"), name);
    if (check_file(path))
      return;
    folder += length;
  }
}

EXPORT int execve(const char *path, char *const arguments[], char *const environment[]) {
  check_file(path);
  return original_execve()(path, arguments, WITH_TRACER(environment));
}

EXPORT int execvpe(const char *name, char *const arguments[], char *const environment[]) {
  check_command(name);
  return original_execvpe()(name, arguments, WITH_TRACER(environment));
}

EXPORT int fexecve(int file, char *const arguments[], char *const environment[]) {
  return original_fexecve()(file, arguments, WITH_TRACER(environment));
}

EXPORT int execv(const char *path, char *const arguments[]) {
  return execve(path, arguments, environ);
}

EXPORT int execvp(const char *name, char *const arguments[]) {
  return execvpe(name, arguments, environ);
}

static int execute_list(typeof(execve) *execute, const char *program, const char *first,
                        va_list rest, bool has_environment) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  for (const char *argument = first; argument; argument = va_arg(counted, const char *))
    count++;
  va_end(counted);
  char **arguments = (char **)alloca(count * sizeof *arguments);
  for (size_t i = 0; i < count; i++)
    arguments[i] = i ? va_arg(rest, char *) : (char *)first;
  return execute(program, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_LIST_FORM(name, execute, has_environment)                                           \
  EXPORT int name(const char *program, const char *first, ...) {                                   \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int failed = execute_list(execute, program, first, rest, has_environment);                     \
    va_end(rest);                                                                                  \
    return failed;                                                                                 \
  }

DEFINE_LIST_FORM(execl, execve, false)
DEFINE_LIST_FORM(execle, execve, true)
DEFINE_LIST_FORM(execlp, execvpe, false)

#define DEFINE_SPAWN(name, check)                                                                  \
  EXPORT int name(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,    \
                  const posix_spawnattr_t *attributes, char *const arguments[],                    \
                  char *const environment[]) {                                                     \
    check(program);                                                                                \
    return ORIGINAL(name)(child, program, actions, attributes, arguments,                          \
                          WITH_TRACER(environment));                                               \
  }

DEFINE_SPAWN(posix_spawn, check_file)
DEFINE_SPAWN(posix_spawnp, check_command)

/* These take the process's own environment, which other threads may be reading. */
EXPORT int system(const char *command) {
  if (lacks_tracer(environ))
    ledger_count_untraced_program();
  return ORIGINAL(system)(command);
}

EXPORT FILE *popen(const char *command, const char *mode) {
  if (lacks_tracer(environ))
    ledger_count_untraced_program();
  return ORIGINAL(popen)(command, mode);
}
