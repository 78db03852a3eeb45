#include "inside/audit/kernels.h"

#include "base/basics.h"
#include "inside/audit/faults.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/modules.h"
#include "llvm/image_path.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE = 64, POINTERS_SEARCHED = 512 };
static const size_t largest_object = 64 * GIB;

/* On the host offload device a kernel runs on the host's threads. On the stack of the thread that
 * launched it, what lies above the launch is the host's and what lies below is the kernel's. */
struct stack {
  struct span span;
  bool is_main;
  const struct construct *launch;
  uintptr_t lowest_mark;
  struct stack *next_launcher;
};

atomic_int kernels_running;
static struct span_set stacks;
static struct stack *launchers;
static _Thread_local struct stack *own_stack;

static struct stack *register_stack(void) {
  if (own_stack)
    return own_stack;
  own_stack = allocate_zeroed(sizeof *own_stack);
  own_stack->is_main = gettid() == getpid();
  pthread_attr_t attributes;
  void *lowest = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  /* Without a limit, the main stack is reported to reach down to whatever lies below it. */
  size_t usable = min_size(size, largest_object);
  own_stack->span = span_of((char *)lowest + size - usable, usable);
  for (struct stack *ended; (ended = span_set_find(&stacks, own_stack->span)); free(ended))
    span_set_remove(&stacks, &ended->span);
  span_set_add(&stacks, &own_stack->span);
  return own_stack;
}

void kernel_begins(const struct construct *construct) {
  struct stack *stack = register_stack();
  stack->launch = construct;
  stack->lowest_mark = (uintptr_t)construct;
  stack->next_launcher = launchers;
  launchers = stack;
  kernels_running++;
}

void kernel_ends(const struct construct *construct) {
  struct stack **link = &launchers;
  while (*link != own_stack)
    link = &(*link)->next_launcher;
  *link = own_stack->next_launcher;
  shadow_change((struct span){own_stack->lowest_mark, (uintptr_t)construct}, DEVICE_OWN, 0);
  own_stack->launch = NULL;
  kernels_running--;
}

static const struct construct *likeliest_launch(void) {
  return own_stack && own_stack->launch ? own_stack->launch : launchers ? launchers->launch : NULL;
}

struct site_record *kernel_site(void) {
  struct construct *launch = (struct construct *)likeliest_launch();
  return launch ? construct_site(launch, (int)launch->key.device) : NULL;
}

static bool is_system_module(const char *path) {
  static const char *const names[] = {"/libc.so", "/libm.so",  "/libomp",  "/libstdc++",
                                      "/libc++",  "/libgcc_s", "/ld-linux"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strstr(path, names[i]))
      return true;
  return is_image_path(path);
}

/* What may be marked as the device's own around an address; empty if it is the host's. */
static struct span own_memory_at(uintptr_t address) {
  struct span line = {address / LINE * LINE, address / LINE * LINE + LINE}, none = {0};
  uintptr_t thread_storage = (uintptr_t)__builtin_thread_pointer();
  register_stack();
  struct stack *stack = span_set_find(&stacks, span_at(address));
  if (stack && stack->launch && address < (uintptr_t)stack->launch) {
    stack->lowest_mark = min_size(stack->lowest_mark, line.begin);
    return span_overlap(line, (struct span){0, (uintptr_t)stack->launch});
  }
  if (address < thread_storage && thread_storage - address < 16 * KIB)
    return line;
  if (stack)
    return stack->launch || stack->is_main ? none : line;
  struct module_place place;
  return module_of(address, &place) && is_system_module(place.name) ? line : none;
}

/* The pointer that most likely led to an address: the nearest one at or below it. */
struct suspect {
  uintptr_t address, pointer;
  struct fault fault;
};

static void consider(struct suspect *suspect, uintptr_t pointer, struct fault fault) {
  if (pointer <= suspect->address && pointer > suspect->pointer &&
      suspect->address - pointer < largest_object) {
    suspect->pointer = pointer;
    suspect->fault = fault;
  }
}

static void consider_clause(struct suspect *suspect, const struct clause *clause, int device) {
  const struct mirror *mirror = mirror_of_host(device, span_at(clause->host.begin));
  if (!mirror) {
    if (clause->site && !span_size(clause->host))
      consider(suspect, clause->host.begin,
               (struct fault){HOST_POINTER, clause->site, .memory = span_at(suspect->address),
                              clause->host.begin});
    return;
  }
  uintptr_t first = round_up(clause->host.begin + mirror->distance, sizeof(void *));
  uintptr_t end = min_size(mirror->memory.end, first + POINTERS_SEARCHED * sizeof(void *));
  for (uintptr_t at = first; at + sizeof(void *) <= end; at += sizeof(void *)) {
    const struct part *part = mirror_part(mirror, at);
    if (*shadow_of(at) & USED)
      consider(
          suspect, *(const uintptr_t *)at,
          (struct fault){HOST_POINTER_IN_STRUCT, part->site, .memory = span_at(at), part->base});
  }
}

static void report_host_pointer(uintptr_t address, bool writes, const void *access) {
  struct suspect suspect = {address, .fault = {HOST_POINTER, kernel_site()}};
  for (const struct stack *stack = launchers; stack; stack = stack->next_launcher)
    for (size_t i = 0; i < stack->launch->count; i++)
      consider_clause(&suspect, &stack->launch->clauses[i], (int)stack->launch->key.device);
  suspect.fault.other = kernel_site();
  suspect.fault.access = access;
  suspect.fault.writes = writes;
  if (suspect.fault.site)
    fault_report(suspect.fault);
}

void kernel_touches_foreign(struct span span, bool writes, const void *access) {
  /* One search for each access in the code and each kernel is enough. */
  static struct {
    const void *access, *launch;
  } reported[64];
  typeof(*reported) *recent = &reported[(uintptr_t)access % COUNT_OF(reported)];

  for (uintptr_t at = span.begin; at < span.end;) {
    bool may_use_host = ledger->shared_memory || !launchers;
    struct span own = may_use_host ? page_around(at) : own_memory_at(at);
    if (!span_size(own)) {
      if (recent->access != access || recent->launch != kernel_site())
        report_host_pointer(at, writes, access);
      *recent = (typeof(*recent)){access, kernel_site()};
      return;
    }
    FOR_EACH_RUN(run, own, MAPPED)
      if (!run.state)
        shadow_change(run.span, 0, DEVICE_OWN);
    at = own.end;
  }
}
