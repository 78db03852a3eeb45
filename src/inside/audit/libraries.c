#include "inside/audit/libraries.h"

#include "base/basics.h"
#include "inside/audit/hooked_code.h"
#include "inside/audit/host_accesses.h"
#include "inside/audit/host_values.h"
#include "inside/audit/kernels.h"
#include "inside/audit/known_functions.h"
#include "inside/audit/ordering.h"
#include "inside/audit/stale.h"
#include "inside/audit/trial.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/records.h"
#include "inside/core/tracer_lock.h"

#include <errno.h>

/* A call's writes are taken to end where this many bytes in a row are unchanged. */
enum { LONGEST_UNCHANGED = 4096 };
enum { ALWAYS_SAMPLED = 4 };

/* An address in each array whose `lent_from` is set. */
static uintptr_t *lent;
static size_t lent_count, lent_capacity;

FOR_EACH_CPU static void find_writes(const struct device_buffer *buffer, struct span host) {
  bool found = false;
  FOR_EACH_LINE(line, host) {
    uint64_t stale = stale_bytes(line), overwritten = overwritten_bytes(line.at, stale);
    uint64_t equal = line.bytes & shadow_having(line.at, HOST_WATCHED) &
                     shadow_where(line.at + buffer->distance, VALID | DIRTY, VALID);
    uint64_t changed = equal ? differing_bytes(line.at, line.at + buffer->distance, equal) : 0;
    if (overwritten)
      stale_bytes_overwritten(line.at, overwritten, stale);
    if (changed && !same_values(buffer, line.at, changed))
      host_values_written(line.at, equal & whole_words(changed));
    found |= overwritten || changed;
  }
  struct live_array *array = found ? array_at(host.begin) : NULL;
  if (array) {
    array->kernel_write = NULL;
    array->host_write = array->lent_from ? array->lent_at : 0;
  }
}

void libraries_catch_up(void) {
  for (; lent_count; lent_count--) {
    struct live_array *array = array_at(lent[lent_count - 1]);
    struct span rest = {array ? array->lent_from : 0,
                        array && array->lent_from ? array->host.end : 0};
    FOR_EACH_BUFFER(buffer, rest)
      if (is_coherent(buffer) && !kernel.construct)
        find_writes(buffer, span_overlap(rest, buffer->host));
    if (array)
      array->lent_from = 0;
  }
}

static void lose_sight_of(struct device_buffer *buffer, const char *function) {
  const struct live_array *array = array_at(buffer->host.begin);
  buffer->unseen = buffer->escaped = true;
  if (array)
    array_mark_unseen(array->record, UNSEEN_DEVICE_ADDRESS, function);
}

/* Most libraries keep no pointer, so after this many bytes the searches for its uses get rarer. */
static const size_t bytes_always_searched = 2 * GIB;

static bool is_sampled(uint64_t occasion) {
  return occasion < ALWAYS_SAMPLED || !(occasion & (occasion - 1));
}

void libraries_check_buffer(struct device_buffer *buffer) {
  static size_t bytes_compared;
  if (buffer->library_calls == library_calls)
    return;
  if (buffer->escaped)
    lose_sight_of(buffer, NULL);
  if (!is_coherent(buffer) || kernel.construct)
    return;
  buffer->library_calls = library_calls;
  if (bytes_compared >= bytes_always_searched && !is_sampled(buffer->comparisons++))
    return;
  bytes_compared += span_size(buffer->host);
  find_writes(buffer, buffer->host);
}

static bool takes_as_read(enum function_class class) {
  return class == UNKNOWN_FUNCTION || class == READS_FIRST;
}

/* The call may use all from the pointer to the array's end. */
static void lend(struct live_array *array, uintptr_t pointer, const struct hooked_call *call,
                 enum function_class class, const void *caller) {
  struct span added = {pointer, array->lent_from ? array->lent_from : array->host.end};
  array->lent_since_upload = true;
  if (added.begin >= added.end)
    return;
  if (!array->lent_from && lent_count == lent_capacity)
    lent = reallocate(lent, (lent_capacity = 2 * lent_count + 64) * sizeof *lent);
  if (!array->lent_from)
    lent[lent_count++] = pointer;
  array->lent_from = pointer;
  array->lent_at = call_stack_from(caller, 0);
  history_step(STEP_HOST_READ, array->record, NULL, array->lent_at);
  if (has_stale_bytes(added))
    array_mark_unseen(array->record, UNSEEN_IN_LIBRARY, call->name);
  if (pending_count && takes_as_read(class))
    ordering_check((struct data_use){span_at(pointer)},
                   &(struct fault){.access = caller, .library = call->name});
  if (class == FILLS)
    deliveries_maybe_read(array);
  else
    host_values_read(added);
}

static struct span first_word(const struct live_array *array, uintptr_t pointer) {
  return span_overlap(span_of((void *)pointer, sizeof(double)), array->host);
}

static void pass_pointer(struct hooked_call *call, size_t argument, enum function_class class,
                         bool is_system, const void *caller) {
  uintptr_t pointer = call->arguments[argument];
  struct device_buffer *buffer = in_arena(pointer) ? buffer_at(pointer) : NULL;
  /* The C library cannot use a device address, but one for GPUs can. */
  if (buffer && is_system && takes_as_read(class))
    host_access(span_at(pointer), false, caller, call->name);
  else if (buffer && !is_system)
    lose_sight_of(buffer, call->name);
  struct live_array *array = array_at(pointer);
  struct span scalar = array ? (struct span){0} : stale_lost_scalar(pointer);
  /* The call may assign to a scalar with a lost write, even the value that it has. */
  if (span_size(scalar))
    FOR_EACH_LINE(line, scalar)
      stale_bytes_overwritten(line.at, 0, stale_bytes(line));
  if (!array)
    return;
  if (class == READS_FIRST)
    host_access(first_word(array, pointer), false, caller, call->name);
  lend(array, pointer, call, class, caller);
  if (array->record->unseen == UNSEEN_IN_LIBRARY || has_stale_bytes(first_word(array, pointer)))
    call->stale_arguments |= (uint64_t)1 << argument;
}

static void pass_argument(struct hooked_call *call, size_t argument, struct function_facts facts,
                          const void *caller) {
  struct span uses[2] = {0};
  bool is_exact =
      facts.class == HAS_EXACT_USES && (facts.is_system || !in_arena(call->arguments[argument]));
  for (int writes = 0; writes < 2 && is_exact; writes++)
    uses[writes] = function_use(call, argument, writes);
  if (!*card_of(call->arguments[argument]) && !shadow_any_page_marked(span_hull(uses[0], uses[1])))
    return;
  tracer_lock();
  for (int writes = 0; writes < 2; writes++)
    if (span_size(uses[writes]))
      host_access(uses[writes], writes, caller, call->name);
  if (!span_size(uses[0]) && !span_size(uses[1]) && !(is_exact && facts.is_system))
    pass_pointer(call, argument, facts.class == HAS_EXACT_USES ? MAY_NOT_READ : facts.class,
                 facts.is_system, caller);
  call->time = history_time();
  tracer_unlock();
}

/* What the trials of one call in the code have shown. */
struct call_site {
  uintptr_t calls, written_bytes, was_tried;
};

static size_t bytes_searched;

static void add_if_stale(struct call_trial *trial, const struct live_array *array) {
  for (size_t i = 0; array && i < trial->count; i++)
    if (trial->arrays[i].host.begin == array->host.begin)
      return;
  bytes_searched += array ? max_size(span_size(array->host), PAGE_BYTES) : 0;
  if (array && trial->count < MOST_TRIAL_ARRAYS && array->record->unseen != UNSEEN_DEVICE_ADDRESS &&
      has_stale_bytes(array->host))
    trial->arrays[trial->count++] = (struct trial_array){array->host};
}

static void choose_arrays(struct call_trial *trial, const struct hooked_call *call,
                          bool is_system) {
  trial->call = call;
  trial->count = 0;
  trial->returned = false;
  FOR_EACH_BYTE(i, call->pointers)
    add_if_stale(trial, array_at(call->arguments[i]));
  struct span rest = {0, is_system ? 0 : UINTPTR_MAX};
  for (const struct live_array *array; trial->count < MOST_TRIAL_ARRAYS && (array = array_in(rest));
       rest.begin = array->host.end)
    add_if_stale(trial, array);
}

static void take_results(const struct call_trial *trial, const struct hooked_call *call,
                         struct call_site *site, const void *caller) {
  site->was_tried |= trial->returned;
  site->written_bytes = 0;
  for (const struct trial_array *seen = trial->arrays; seen < trial->arrays + trial->count;
       seen++) {
    struct live_array *array = seen->lowest_access ? array_at(seen->host.begin) : NULL;
    if (!array)
      continue;
    lend(array, seen->lowest_access, call, FILLS, caller);
    if (seen->stale_read)
      host_access(first_word(array, seen->stale_read / sizeof(double) * sizeof(double)), false,
                  caller, call->name);
    if (seen->writes_end)
      site->written_bytes = max_size(site->written_bytes, seen->writes_end - seen->lowest_access);
    site->was_tried = true;
  }
}

/* A call is tried the first few times that there is stale data, and then ever more rarely. Returns
 * true in the trial's child. Needs the lock. */
static bool try_call(struct hooked_call *call, bool is_system, const void *caller) {
  static struct call_trial trial;
  struct call_site *site = (struct call_site *)record_slots(
      &(struct record_key){
          RECORD_STEP, UINT32_MAX - 1, {(uintptr_t)caller, (uintptr_t)call->callee}},
      sizeof *site / sizeof(void *));
  bool is_due = is_sampled(site->calls) && !kernel.construct;
  if (is_due)
    choose_arrays(&trial, call, is_system);
  if (is_due && trial.count) {
    if (trial_start(&trial))
      return true;
    take_results(&trial, call, site, caller);
  }
  site->calls += !is_due || trial.count || bytes_searched >= bytes_always_searched;
  call->written_bytes = site->written_bytes;
  call->was_tried = site->was_tried;
  return false;
}

/* Between two directives, stale data only gets less. So unless a call is pointed at some, it is
 * enough to look at it once in that time. */
static bool is_worth_trying(const struct hooked_call *call, struct function_facts facts,
                            bool has_array, const void *caller) {
  if (facts.class == TOUCHES_NOTHING || facts.class == HAS_EXACT_USES || facts.communicates ||
      (facts.is_system && !has_array) || !history_time())
    return false;
  uint64_t key = place_key(caller, (uintptr_t)call->callee);
  bool is_new = *place_slot(key) != key;
  *place_slot(key) = key;
  return is_new || call->stale_arguments;
}

EXPORT void mapwise_host_calling(struct hooked_call *call) {
  const void *caller = __builtin_return_address(0);
  call->stale_arguments = call->time = call->written_bytes = call->was_tried = 0;
  if (!subscriber || function_has_hooks(call->callee) || tracer_lock_is_mine())
    return;
  int saved = errno;
  struct function_facts facts = function_facts(call);
  if (facts.class != TOUCHES_NOTHING && facts.class != HAS_EXACT_USES && !facts.is_system)
    library_calls++;
  FOR_EACH_BYTE(i, facts.class == TOUCHES_NOTHING ? 0 : call->pointers)
    if ((*card_of(call->arguments[i]) || facts.class == HAS_EXACT_USES) && call->arguments[i] &&
        ledger_open())
      pass_argument(call, i, facts, caller);
  if (is_worth_trying(call, facts, call->time, caller) && ledger_open()) {
    tracer_lock();
    if (!try_call(call, facts.is_system, caller))
      tracer_unlock();
  }
  errno = saved;
}

/* Where the bytes end that a call has overwritten from a pointer on; at the pointer for none. */
static uintptr_t end_of_writes(struct span rest) {
  uintptr_t end = rest.begin;
  FOR_EACH_LINE(line, rest) {
    if (line.at > end + LONGEST_UNCHANGED)
      break;
    if (overwritten_bytes(line.at, stale_bytes(line)))
      end = line.at + LINE_BYTES;
  }
  return min_size(end, rest.end);
}

/* The call was given an array that may have stale data. Without a trial, it is taken to have read
 * what the pointer points to unless it has overwritten that. */
static void judge(const struct hooked_call *call, uintptr_t pointer, bool may_not_read,
                  const void *caller) {
  struct live_array *array = array_at(pointer);
  if (!array)
    return;
  struct span written = {pointer, end_of_writes((struct span){pointer, array->host.end})};
  written.end = max_size(written.end, min_size(pointer + call->written_bytes, array->host.end));
  FOR_EACH_LINE(line, written)
    stale_bytes_overwritten(line.at, overwritten_bytes(line.at, stale_bytes(line)),
                            stale_bytes(line));
  if (span_size(written)) {
    array->kernel_write = NULL;
    array->host_write = array->lent_at;
  } else if (!may_not_read && !call->was_tried && has_stale_bytes(first_word(array, pointer))) {
    host_access(first_word(array, pointer), false, caller, call->name);
  }
}

EXPORT void mapwise_host_called(struct hooked_call *call) {
  trial_end(call);
  /* A library with directives of its own has used the pointer to find the device's copy. */
  if (!call->stale_arguments || call->time != history_time())
    return;
  int saved = errno;
  enum function_class class = function_facts(call).class;
  tracer_lock();
  FOR_EACH_BYTE(i, call->stale_arguments)
    judge(call, call->arguments[i], !takes_as_read(class), __builtin_return_address(0));
  tracer_unlock();
  errno = saved;
}
