#include "collect/launch.h"

#include "text/error.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* A terminal signals the program itself. What a process sends to mapwise is passed on to it. */
static int wait_for(pid_t child, const sigset_t *signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal;
    if (sigwaitinfo(signals, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code <= 0 &&
        signal.si_pid != child)
      kill(child, signal.si_signo);
  }
  return status;
}

bool explain_launch_failure(const char *program, int failure, GError **error) {
  bool is_file = g_file_test(program, G_FILE_TEST_IS_REGULAR);
  if (is_file && access(program, X_OK) != 0)
    return set_error(error,
                     "cannot run %s: it is not executable; name the program that is built from it, "
                     "or make it executable",
                     program);
  return set_error(error, "cannot run %s: %s%s", program, g_strerror(failure),
                   failure == ENOENT && is_file && !strchr(program, '/')
                       ? "; for a program in this folder, write ./ before it"
                       : "");
}

bool launch_and_wait(char **command, char **environment, struct launch_result *result,
                     GError **error) {
  static const int passed_on[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM,
                                  SIGHUP,  SIGUSR1, SIGUSR2, SIGALRM};
  sigset_t signals, before;
  sigemptyset(&signals);
  for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
    sigaddset(&signals, passed_on[i]);
  /* They stay blocked to the end, so that a second Ctrl-C does not cost the profile. */
  sigprocmask(SIG_BLOCK, &signals, &before);
  (void)signal(SIGCHLD, SIG_DFL);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  int failure = posix_spawnp(&result->child, *command, NULL, &attributes, command, environment);
  posix_spawnattr_destroy(&attributes);
  if (failure)
    return explain_launch_failure(*command, failure, error);
  int status = wait_for(result->child, &signals);
  result->killed = WIFSIGNALED(status);
  result->exit_status = result->killed ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return true;
}
