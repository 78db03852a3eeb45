#include "inside/audit/trial.h"

#include "base/basics.h"
#include "inside/audit/buffers.h"
#include "inside/audit/stale.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

/* A step lets one instruction through, and costs two signals. A page that uses up its own is left
 * open. */
enum { STEPS_PER_PAGE = 4096, MOST_STEPS = 50000, MOST_MICROSECONDS = 500000 };
enum { WIDEST_ACCESS = 64, TRAP_FLAG = 0x100, FAULT_IS_WRITE = 0x2 };

/* NULL except in the child. Its signal handlers use nothing but these, and the shadow. */
static struct call_trial *results;
static uintptr_t open_pages[32];
static size_t open_count, steps;
static uint16_t steps_on_page[4096];

__attribute__((noreturn)) static void end_child(void) {
  syscall(SYS_exit_group, 0);
  __builtin_unreachable();
}

static struct span pages_of(struct span span) {
  return (struct span){page_around(span.begin).begin, page_around(span.end - 1).end};
}

static void protect(struct span pages, int rights) {
  syscall(SYS_mprotect, pages.begin, span_size(pages), rights);
}

static size_t count_stale(struct span span) {
  size_t count = 0;
  FOR_EACH_LINE(line, span)
    count += byte_count(stale_bytes(line));
  return count;
}

static void note_access(struct trial_array *array, uintptr_t address, bool writes) {
  if (!array->lowest_access || address < array->lowest_access)
    array->lowest_access = address;
  if (!writes && !array->stale_read && count_stale(span_at(address)))
    array->stale_read = address;
  if (!writes)
    return;
  /* The signal does not tell the access's width. A page that is all stale is taken to be a result.
   */
  struct span written = count_stale(page_around(address)) == PAGE_BYTES
                            ? page_around(address)
                            : span_of((void *)address, WIDEST_ACCESS);
  shadow_change(span_overlap(written, array->host), HOST_STATE, 0);
  array->writes_end = max_size(array->writes_end, min_size(written.end, array->host.end));
}

static void on_access(int signal, siginfo_t *cause, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  uintptr_t address = (uintptr_t)cause->si_addr;
  struct span page = page_around(address);
  bool is_watched = false, is_undecided = false;
  for (struct trial_array *array = results->arrays; array < results->arrays + results->count;
       array++) {
    struct span part = span_overlap(array->host, page);
    if (span_contains(array->host, span_at(address)))
      note_access(array, address, registers[REG_ERR] & FAULT_IS_WRITE);
    is_watched |= span_size(part) > 0;
    is_undecided |= !array->stale_read && count_stale(part);
  }
  if (!is_watched || ++steps > MOST_STEPS || open_count == COUNT_OF(open_pages))
    end_child();
  protect(page, PROT_READ | PROT_WRITE);
  if (is_undecided &&
      ++steps_on_page[page.begin / PAGE_BYTES % COUNT_OF(steps_on_page)] < STEPS_PER_PAGE) {
    open_pages[open_count++] = page.begin;
    registers[REG_EFL] |= TRAP_FLAG;
  }
}

static void on_step(int signal, siginfo_t *cause, void *context) {
  if (!open_count)
    end_child();
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
  while (open_count)
    protect(page_around(open_pages[--open_count]), PROT_NONE);
}

static void on_end(int signal, siginfo_t *cause, void *context) {
  end_child();
}

static bool catch_signals(void) {
  static const int caught[] = {SIGSEGV, SIGTRAP, SIGSYS, SIGPROF, SIGBUS, SIGFPE, SIGILL};
  static char stack[256 * KIB];
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t i = 0; i < COUNT_OF(caught); i++) {
    struct sigaction action = {.sa_sigaction = caught[i] == SIGSEGV   ? on_access
                                               : caught[i] == SIGTRAP ? on_step
                                                                      : on_end,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(caught[i], &action, NULL);
    sigdelset(&blocked, caught[i]);
  }
  return sigaltstack(&(stack_t){stack, 0, sizeof stack}, NULL) == 0 &&
         setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {0, MOST_MICROSECONDS}}, NULL) ==
             0 &&
         sigprocmask(SIG_SETMASK, &blocked, NULL) == 0;
}

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define ALLOW_IF(test, value)                                                                      \
  BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

/* The child may manage its own memory and ask for facts. Any other system call ends it. */
static bool forbid_system_calls(void) {
  static struct sock_filter rules[] = {LOAD(nr),
                                       ALLOW_IF(BPF_JEQ, SYS_mprotect),
                                       ALLOW_IF(BPF_JEQ, SYS_rt_sigreturn),
                                       ALLOW_IF(BPF_JEQ, SYS_exit_group),
                                       ALLOW_IF(BPF_JEQ, SYS_brk),
                                       ALLOW_IF(BPF_JEQ, SYS_munmap),
                                       ALLOW_IF(BPF_JEQ, SYS_newfstatat),
                                       ALLOW_IF(BPF_JEQ, SYS_fstat),
                                       ALLOW_IF(BPF_JEQ, SYS_clock_gettime),
                                       ALLOW_IF(BPF_JEQ, SYS_sched_getaffinity),
                                       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
                                       LOAD(args[3]),
                                       ALLOW_IF(BPF_JSET, MAP_ANONYMOUS),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)};
  return prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) ==
             0;
}

struct shared_memory {
  size_t count;
  struct span ranges[1024];
};

/* The memory through which the child could change files and other processes. */
static bool find_shared_memory(struct shared_memory *shared) {
  FILE *maps = fopen("/proc/self/maps", "re");
  if (!maps)
    return false;
  char *line = NULL, *rest;
  shared->count = 0;
  for (size_t room = 0;
       shared->count < COUNT_OF(shared->ranges) && getline(&line, &room, maps) > 0;) {
    uintptr_t begin = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
    if (rest[2] == 'w' && rest[4] == 's')
      shared->ranges[shared->count++] = (struct span){begin, end};
  }
  bool is_whole = feof(maps);
  free(line);
  return fclose(maps) == 0 && is_whole;
}

static void prepare_child(const struct shared_memory *shared) {
  for (size_t i = 0; i < shared->count; i++)
    if (mprotect((void *)shared->ranges[i].begin, span_size(shared->ranges[i]), PROT_READ) != 0)
      end_child();
  subscriber = NULL;
  for (size_t i = 0; i < results->count; i++) {
    struct span host = results->arrays[i].host;
    FOR_EACH_BUFFER(buffer, host)
      stale_keep_differences(buffer, span_overlap(host, buffer->host));
  }
  if (!catch_signals() || !forbid_system_calls())
    end_child();
  for (size_t i = 0; i < results->count; i++)
    protect(pages_of(results->arrays[i].host), PROT_NONE);
}

/* An array in shared memory would be made writable again after its first access. */
static void leave_out_shared_arrays(struct call_trial *trial, const struct shared_memory *shared) {
  for (size_t i = trial->count; i-- > 0;)
    for (size_t k = 0; k < shared->count; k++)
      if (span_size(span_overlap(trial->arrays[i].host, shared->ranges[k]))) {
        trial->arrays[i] = trial->arrays[--trial->count];
        break;
      }
}

bool trial_start(struct call_trial *trial) {
  static struct shared_memory shared;
  if (!find_shared_memory(&shared))
    return false;
  leave_out_shared_arrays(trial, &shared);
  struct call_trial *both =
      mmap(NULL, sizeof *both, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (both == MAP_FAILED)
    return false;
  *both = *trial;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  /* Unlike fork(), this runs none of the program's handlers, and its wait() sees no child. */
  pid_t child = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, 0);
  if (child == 0) {
    results = both;
    prepare_child(&shared);
    return true;
  }
  while (child > 0 && waitpid(child, NULL, __WALL) < 0 && errno == EINTR) {
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  *trial = *both;
  syscall(SYS_munmap, both, sizeof *both);
  return false;
}

void trial_end(const void *call) {
  if (results && results->call == call) {
    results->returned = true;
    end_child();
  }
}
