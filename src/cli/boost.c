/* `mapwise boost`: runs a program with boost's library in front of the CUDA driver. */
#include "cli/commands.h"
#include "collect/launch.h"
#include "ledger/boost_counts.h"
#include "ledger/rank.h"
#include "text/units.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Loading the driver takes milliseconds, so the device file is asked first. WSL has none. */
static bool has_nvidia_driver(void) {
  return access("/dev/nvidiactl", F_OK) == 0 || dlopen("libcuda.so.1", RTLD_LAZY);
}

static bool put_library_in_path(GError **error) {
  g_autofree char *library = private_file("boost/libcuda.so");
  g_autofree char *folder = g_path_get_dirname(library);
  if (access(library, R_OK) != 0)
    return set_error(error, "cannot read %s: %s", library, g_strerror(errno));
  if (strpbrk(folder, ":;"))
    return set_error(error,
                     "LD_LIBRARY_PATH cannot hold %s; install mapwise in a folder without ':' and "
                     "';' in its path",
                     folder);
  const char *before = g_getenv("LD_LIBRARY_PATH");
  g_autofree char *path = g_strjoin(":", folder, before && *before ? before : NULL, NULL);
  return g_setenv("LD_LIBRARY_PATH", path, true);
}

static void describe_copies(GString *text, const char *name,
                            const struct boost_copy_counts *counts) {
  g_string_append_printf(text, "  %-12s %s of %s staged, %s of %s\n", name,
                         as_count(counts->staged_copies).text, as_count(counts->copies).text,
                         as_bytes(counts->staged_bytes).text, as_bytes(counts->bytes).text);
}

static void print_summary(const struct boost_counts *counts) {
  if (!counts->processes) {
    complain("boost changed nothing: no process on this machine used an NVIDIA GPU through LLVM's "
             "OpenMP runtime");
    return;
  }
  g_autoptr(GString) text = g_string_new("mapwise boost");
  if (mpi_rank() >= 0)
    g_string_append_printf(text, ", rank %d", mpi_rank());
  if (counts->processes > 1)
    g_string_append_printf(text, ", %s processes", as_count(counts->processes).text);
  g_string_append(text, ":\n");
  describe_copies(text, "uploads", &counts->uploads);
  describe_copies(text, "downloads", &counts->downloads);
  g_string_append_printf(text, "  %-12s %s of %s reused%s\n", "allocations",
                         as_count(counts->reused_allocations).text,
                         as_count(counts->allocations).text,
                         counts->processes_with_other_cuda_code
                             ? " (no memory is kept beside other code that uses CUDA)"
                             : "");
  g_string_append_printf(text, "  %-12s %s of %s ended without sleeping\n", "waits",
                         as_count(counts->waits_without_sleep).text, as_count(counts->waits).text);
  g_string_append_printf(text, "  %-12s %s of pinned memory, %s\n", "used",
                         as_bytes(counts->pinned_bytes).text,
                         as_plural(counts->threads, "thread", "threads").text);
  (void)fputs(text->str, stderr);
}

/* The counts are in a file in memory, which the program's processes open through /proc. */
static int run_with_summary(char **command, GError **error) {
  struct boost_counts counts;
  int file = memfd_create("mapwise-boost", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, sizeof counts) != 0)
    return refuse(error, "cannot set up the summary: %s", g_strerror(errno));
  g_setenv(BOOST_COUNTS_VARIABLE, label_of("/proc/%d/fd/%d", getpid(), file).text, true);
  struct launch_result result;
  if (!launch_and_wait(command, environ, &result, error))
    return EXIT_TROUBLE;
  if (pread(file, &counts, sizeof counts, 0) == sizeof counts)
    print_summary(&counts);
  return result.exit_status;
}

int boost_command(int argc, char **argv, GError **error) {
  gboolean summary = false;
  const GOptionEntry entries[] = {
      FLAG_OPTION("summary", &summary, "Afterwards, show what was staged and reused"), {0}};
  const struct command_syntax syntax = {
      "-- PROGRAM [ARGUMENT...]",
      "Runs a program as it is, with faster copies to and from an NVIDIA GPU.",
      PROGRAM_OPERANDS,
      {entries}};
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc < 2)
    return refuse(error, "name the program to run: mapwise boost -- ./app");
  if (!has_nvidia_driver())
    complain("this machine has no NVIDIA GPU, so the program runs as it is");
  else if (!put_library_in_path(error))
    return EXIT_TROUBLE;
  else if (summary)
    return run_with_summary(argv + 1, error);
  /* The program takes this process over, so its signals and its exit status need no help. */
  execvp(argv[1], argv + 1);
  explain_launch_failure(argv[1], errno, error);
  return EXIT_TROUBLE;
}
