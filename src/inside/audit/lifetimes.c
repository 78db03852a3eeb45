#include "inside/audit/lifetimes.h"

#include "base/basics.h"
#include "inside/audit/floor.h"
#include "inside/audit/host_values.h"
#include "inside/audit/ordering.h"
#include "inside/audit/stale.h"
#include "inside/audit/threads.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"

#include <stdatomic.h>

static struct fault fault_in_main;

void lifetimes_program_goes_on(void) {
  if (fault_in_main.site)
    fault_report(&fault_in_main)->has_access = true;
  fault_in_main.site = NULL;
}

/* A mapping outlives its host memory, and whatever is put there next will find it present. */
static void orphan(struct device_buffer *buffer, const struct live_array *array, stack_id stack,
                   bool in_main) {
  if (buffer->holds > 0 && !buffer->host_freed && buffer->mapping && buffer->mapping->may_leak) {
    struct fault fault = {FREED_HOST_MEMORY,   buffer->parts->site, .memory = buffer->memory,
                          buffer->parts->base, .outer = stack,      .array = array->record};
    if (in_main)
      fault_in_main = fault;
    else
      fault_report(&fault)->has_access = true;
  }
  buffer->host_freed = true;
}

FOR_EACH_CPU static void clear_state(struct span host) {
  for (uintptr_t at = host.begin; at < host.end; at = page_around(at).end) {
    struct span piece = span_overlap(host, page_around(at));
    if (!*card_of(at))
      continue;
    FOR_EACH_LINE(line, piece)
      shadow_update(line.at, shadow_where(line.at, HOST_STATE, 0) == ALL_BYTES ? 0 : line.bytes,
                    HOST_STATE, 0);
    floor_forget(piece);
    if (span_size(piece) == PAGE_BYTES)
      __atomic_fetch_and(card_of(at), (uint8_t)~CARD_MARKED, __ATOMIC_RELAXED);
  }
}

static void end_arrays(struct span host, const void *caller, bool in_main) {
  host_values_catch_up();
  bool had_array = array_in(host);
  for (struct live_array *array; (array = array_in(host)); array_remove(array)) {
    stack_id stack = call_stack_from(caller, 0);
    if (!array->record->freed)
      array->record->freed = call_stack_record(stack);
    if (pending_count && !in_main)
      ordering_check((struct data_use){array->host, 0, true},
                     &(struct fault){.access = caller, .after_unmap = true});
    FOR_EACH_BUFFER(buffer, array->host)
      orphan(buffer, array, stack, in_main);
    deliveries_settle(array);
    stale_forget(array->host);
    clear_state(array->host);
  }
  /* A scalar with a lost write is no array. */
  if (!had_array) {
    stale_forget(host);
    clear_state(host);
  }
}

void lifetime_ends(struct span host, const void *caller) {
  end_arrays(host, caller, false);
}

void lifetime_moves(struct span host, uintptr_t destination) {
  uintptr_t distance = destination - host.begin;
  struct span moved = span_shifted(host, distance);
  bool any = false;
  host_values_catch_up();
  FOR_EACH_LINE(line, moved) {
    uint64_t news = line.bytes & shadow_having(line.at - distance, HOST_STALE);
    FOR_EACH_BYTE(i, news)
      *shadow_of(line.at + i) |= *shadow_of(line.at + i - distance) & HOST_STATE;
    any |= news != 0;
  }
  const struct live_array *old = array_at(host.begin);
  if (!any || !old)
    return;
  shadow_mark_pages(moved, CARD_MARKED);
  stale_move(host, distance);
  deliveries_maybe_read(old);
  struct site_record *writer = old->kernel_write;
  array_for(moved, NULL)->kernel_write = writer;
}

static void end_variable(const struct local_variable *variable, bool in_main, const void *caller) {
  if (variable->is_array && ledger_open()) {
    tracer_lock();
    end_arrays(variable->memory, caller, in_main);
    tracer_unlock();
  }
}

EXPORT void mapwise_host_scope_begins(uintptr_t object, size_t size) {
  struct audited_thread *thread = own_thread;
  if (!thread || thread->variable_count == MOST_LOCAL_VARIABLES)
    return;
  /* A signal handler's variables go above the count, so that comes first. */
  struct local_variable *variable = &thread->variables[thread->variable_count];
  *variable = (struct local_variable){{UINTPTR_MAX, UINTPTR_MAX}};
  atomic_signal_fence(memory_order_seq_cst);
  thread->variable_count++;
  atomic_signal_fence(memory_order_seq_cst);
  *variable = (struct local_variable){span_of((void *)object, size), __builtin_return_address(0)};
}

EXPORT void mapwise_host_scope_ends(uintptr_t object, bool in_main) {
  enum { MOST_SEARCHED = 256 };
  struct audited_thread *thread = own_thread;
  size_t count = thread ? thread->variable_count : 0;
  for (size_t i = count; i-- > count - min_size(count, MOST_SEARCHED);)
    if (thread->variables[i].memory.begin == object) {
      end_variable(&thread->variables[i], in_main, __builtin_return_address(0));
      for (; i + 1 < count; i++)
        thread->variables[i] = thread->variables[i + 1];
      thread->variable_count--;
      return;
    }
}

EXPORT void mapwise_host_stack_shrinks(uintptr_t limit, bool in_main) {
  struct audited_thread *thread = own_thread;
  /* On another stack, such as a signal's, the limit says nothing of this one's variables. */
  bool on_own_stack = thread && span_contains(thread->stack, span_at(limit));
  while (thread && thread->variable_count) {
    const struct local_variable *newest = &thread->variables[thread->variable_count - 1];
    if (newest->memory.begin >= limit ||
        (!on_own_stack && span_contains(thread->stack, newest->memory)))
      break;
    end_variable(newest, in_main, __builtin_return_address(0));
    thread->variable_count--;
  }
}
