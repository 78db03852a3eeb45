#include "inside/core/ledger_writer.h"

#include "base/basics.h"
#include "inside/core/memory.h"
#include "inside/core/modules.h"
#include "inside/core/settings.h"
#include "inside/core/tracer_lock.h"
#include "ledger/arrays.h"
#include "ledger/rank.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Address space, of which the file covers what is needed: room for about 400,000 sites. */
static const size_t capacity = 256 * MIB;
static const size_t growth = 64 * KIB;

struct ledger_header *ledger;

static _Atomic enum { UNOPENED, OPEN, FORKED, NOT_TRACED } state;
static char stem[PATH_MAX - 32];
static size_t file_size;

void ledger_path(char *path, const char *suffix) {
  (void)snprintf(path, PATH_MAX, "%s%s", stem, suffix);
}

/* Reserves the disk space, so that a full disk shows here and not as a signal later. No descriptor
 * stays open, because programs close what they do not know. */
static int open_with_size(size_t size) {
  char path[PATH_MAX];
  ledger_path(path, LEDGER_SUFFIX);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0 && posix_fallocate(file, 0, (off_t)size) == 0) {
    file_size = size;
    return file;
  }
  if (file >= 0)
    close(file);
  return -1;
}

void *ledger_add(enum record_kind kind, size_t size) {
  size = round_up(size, sizeof(uint64_t));
  size_t end = ledger->used + size;
  int file = end > file_size && end <= capacity ? open_with_size(round_up(end, growth)) : -1;
  if (file >= 0)
    close(file);
  if (end > file_size) {
    ledger->out_of_space = true;
    return allocate_forever(size);
  }
  struct record *record = (struct record *)((char *)ledger + ledger->used);
  *record = (struct record){kind, (uint32_t)size};
  atomic_signal_fence(memory_order_release);
  ledger->used = (uint32_t)end;
  return record;
}

reference ledger_reference(const void *record) {
  uintptr_t offset = (uintptr_t)record - (uintptr_t)ledger;
  return offset < capacity ? (reference)offset : 0;
}

reference ledger_text(const char *text) {
  if (!text)
    return 0;
  struct text_record *record = ledger_add(RECORD_TEXT, sizeof *record + strlen(text) + 1);
  memcpy(record->text, text, strlen(text) + 1);
  return ledger_reference(record);
}

struct code_address ledger_code_address(const void *address) {
  static char last_name[PATH_MAX];
  static reference last;
  struct module_place place;
  if (!module_of((uintptr_t)address, &place))
    return (struct code_address){0};
  if (!*place.name)
    return (struct code_address){ledger->program, place.offset};
  if (strcmp(place.name, last_name) != 0) {
    char path[PATH_MAX];
    last = ledger_text(*place.name != '/' && realpath(place.name, path) ? path : place.name);
    (void)snprintf(last_name, sizeof last_name, "%s", place.name);
  }
  return (struct code_address){last, place.offset};
}

void *ledger_record(reference record) {
  return (char *)ledger + record;
}

void *ledger_next(enum record_kind kind, const void *previous) {
  const struct record *record = previous;
  size_t offset = record ? ledger_reference(record) + record->size : sizeof *ledger;
  for (; offset < ledger->used; offset += record->size)
    if ((record = ledger_record((reference)offset))->kind == kind)
      return (void *)record;
  return NULL;
}

/* A child keeps its parent's records, which the tracer points at, but none of their counts. */
static void forget_counts(void) {
  ledger->constructs = ledger->fallbacks = 0;
  for (struct site_record *site = NULL; (site = ledger_next(RECORD_SITE, site));)
    site->totals = (struct site_totals){0};
  for (struct fault_record *fault = NULL; (fault = ledger_next(RECORD_FAULT, fault));)
    fault->count = 0;
  for (struct step_record *step = NULL; (step = ledger_next(RECORD_STEP, step));)
    step->count = step->bytes = step->needed = 0;
  for (struct array_record *array = NULL; (array = ledger_next(RECORD_ARRAY, array));)
    for (int direction = UP; direction <= DOWN; direction++)
      array->moved[direction] = array->needed[direction] = 0;
}

static size_t size_at_fork;
static _Thread_local bool locked_for_fork;

static void before_fork(void) {
  locked_for_fork = tracer_lock_unless_mine();
  size_at_fork = ledger->used;
}

static void after_fork(void) {
  if (locked_for_fork)
    tracer_unlock();
}

static void in_child(void) {
  state = FORKED;
  after_fork();
}

static bool create(const char *session) {
  (void)snprintf(stem, sizeof stem, "%s/%d-%llu", session, getpid(),
                 (unsigned long long)clock_nanoseconds());
  struct ledger_header *parent = ledger;
  int file = open_with_size(parent ? file_size : growth);
  if (file < 0)
    return false;
  /* The audit stands in for write(), and would have to look it up. */
  bool copied = !parent || pwrite(file, parent, size_at_fork, 0) == (ssize_t)size_at_fork;
  void *memory = mmap(parent, capacity, PROT_READ | PROT_WRITE,
                      MAP_SHARED | (parent ? MAP_FIXED : 0), file, 0);
  close(file);
  if (memory == MAP_FAILED || !copied)
    return false;
  ledger = memory;
  ledger->process = getpid();
  ledger->finished = false;
  ledger->used = (uint32_t)(parent ? size_at_fork : sizeof *ledger);
  if (parent) {
    forget_counts();
    return true;
  }
  char program[PATH_MAX];
  ledger->program = ledger_text(realpath("/proc/self/exe", program));
  ledger->rank = mpi_rank();
  ledger->ranks = mpi_ranks();
  pthread_atfork(before_fork, after_fork, in_child);
  return true;
}

bool ledger_open(void) {
  if (tracer_lock_is_mine())
    return false;
  if (state == OPEN || state == NOT_TRACED)
    return state == OPEN;
  tracer_lock();
  if (state == UNOPENED || state == FORKED) {
    const char *session = tracer_settings()->session;
    bool created = session && create(session);
    if (session && !created)
      (void)fprintf(stderr, "mapwise: process %d is not traced: cannot write to %s: %m\n", getpid(),
                    session);
    state = created ? OPEN : NOT_TRACED;
  }
  tracer_unlock();
  return state == OPEN;
}

void ledger_finish(void) {
  if (state == OPEN && ledger->process == getpid())
    ledger->finished = true;
}

/* In a ledger of its own, because the caller may be a child that shares its parent's memory. */
void ledger_count_untraced_program(void) {
  char path[PATH_MAX];
  const char *session = tracer_settings()->session;
  if (strlen(session) + 32 > sizeof path)
    return;
  stpcpy(stpcpy(path, session), "/untraced" LEDGER_SUFFIX);
  struct ledger_header header = {
      .used = sizeof header, .rank = -1, .finished = true, .untraced_programs = 1};
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0) {
    (void)!pwrite(file, &header, sizeof header, 0);
    close(file);
  }
}
