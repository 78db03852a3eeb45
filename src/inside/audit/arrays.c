#include "inside/audit/arrays.h"

#include "base/basics.h"
#include "inside/audit/faults.h"
#include "inside/audit/objects.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/records.h"

#include <stdlib.h>

enum { MOST_STEPS = 100000 };

static struct span_set arrays;
static struct live_array *latest;
static size_t step_count;

struct live_array *array_at(uintptr_t address) {
  if (latest && span_contains(latest->host, span_at(address)))
    return latest;
  struct live_array *array = span_set_find(&arrays, span_at(address));
  latest = array ? array : latest;
  return array;
}

struct live_array *array_in(struct span host) {
  return span_size(host) && latest && span_contains(latest->host, span_at(host.begin))
             ? latest
             : span_set_first(&arrays, host);
}

void array_remove(struct live_array *array) {
  span_set_remove(&arrays, &array->host);
  for (struct delivery *delivery = array->deliveries, *next; delivery; delivery = next) {
    next = delivery->next;
    free(delivery);
  }
  free(array);
  latest = NULL;
}

/* A static variable is known by its address, and memory of unknown origin by its first clause. */
static struct array_record *record_for(struct host_object object, const struct site_record *site) {
  uintptr_t identity = object.storage == STORAGE_STATIC ? object.memory.begin
                       : object.allocated               ? object.allocated
                                                        : (uintptr_t)site;
  struct array_record **slot = (struct array_record **)record_slots(
      &(struct record_key){RECORD_ARRAY, object.storage, {identity}}, 1);
  if (!*slot) {
    reference allocated = call_stack_record(object.allocated);
    *slot = ledger_add(RECORD_ARRAY, sizeof **slot);
    (*slot)->storage = object.storage;
    (*slot)->allocated = allocated;
  }
  return *slot;
}

static void set_bounds(struct live_array *array, struct span host) {
  /* Without bounds, sections that overlap show that they belong to one array. */
  for (struct live_array *other; (other = span_set_find(&arrays, host)); array_remove(other))
    if (other->record->storage == STORAGE_UNKNOWN && array->record->storage == STORAGE_UNKNOWN)
      host = span_hull(host, other->host);
  array->host = host;
  array->record->bytes = max_size(array->record->bytes, span_size(host));
  span_set_add(&arrays, &array->host);
  /* A pointer to its start matters, even if only a later part is mapped. */
  shadow_mark_pages(span_at(host.begin), CARD_MARKED);
}

struct live_array *array_for(struct span host, const struct site_record *site) {
  struct live_array *array = array_at(host.begin);
  if (array && array->record->storage == STORAGE_UNKNOWN && host.end > array->host.end) {
    span_set_remove(&arrays, &array->host);
    set_bounds(array, span_hull(array->host, host));
  }
  if (array)
    return array;
  struct host_object object = object_at(host.begin, true);
  array = allocate_zeroed(sizeof *array);
  array->record = record_for(object, site);
  array->record->instances++;
  set_bounds(array, object.storage == STORAGE_UNKNOWN ? host : object.memory);
  return latest = array;
}

void array_check_bounds(const struct live_array *array, struct span section, uintptr_t base,
                        struct site_record *site, stack_id stack) {
  struct fault fault = {SECTION_PAST_OBJECT,   site, .memory = section, base, .outer = stack,
                        .array = array->record};
  bool is_around_base = section.begin < base && base < section.end;
  uintptr_t begin = is_around_base ? object_at(base, false).memory.begin : 0;
  if (begin > section.begin) {
    fault.kind = SECTION_BEFORE_OBJECT;
    fault.memory.end = begin;
    fault.array = NULL;
    fault_report(&fault);
  } else if (section.end > array->host.end && array->record->storage != STORAGE_UNKNOWN) {
    fault_report(&fault)->bytes = array->host.end - base;
  }
}

void array_mark_unseen(struct array_record *array, enum unseen_reason reason,
                       const char *function) {
  /* The other reasons also change how the array is judged, so they replace this one. */
  if (array->unseen == reason ||
      (array->unseen != ALL_SEEN && array->unseen != UNSEEN_PERHAPS_RESET))
    return;
  array->unseen_in = ledger_text(function && *function ? function : NULL);
  array->unseen = reason;
  for (const struct step_record *step = NULL; (step = ledger_next(RECORD_STEP, step));)
    if (step->site && step->array == ledger_reference(array))
      ((struct site_record *)ledger_record(step->site))->totals.usage.unseen = true;
}

void history_tick(void) {
  KNOWN_PLACES->directives++;
}

uint64_t history_time(void) {
  return KNOWN_PLACES->directives;
}

static struct step_record *find_step(const struct record_key *key) {
  static struct step_record left_out;
  struct step_record **slot =
      (struct step_record **)(step_count < MOST_STEPS ? record_slots(key, 1)
                                                      : record_slots_if_known(key));
  if (slot && *slot)
    return *slot;
  if (!slot) {
    ledger->steps_left_out = true;
    return &left_out;
  }
  step_count++;
  reference stack = call_stack_record((stack_id)key->words[2]);
  struct step_record *step = *slot = ledger_add(RECORD_STEP, sizeof *step);
  step->kind = key->detail;
  step->array = ledger_reference((void *)key->words[0]);
  step->site = ledger_reference((void *)key->words[1]);
  step->stack = stack;
  step->first = history_time();
  return step;
}

struct step_record *history_step(enum step_kind kind, struct array_record *array,
                                 struct site_record *site, stack_id stack) {
  struct step_record *step = find_step(
      &(struct record_key){RECORD_STEP, kind, {(uintptr_t)array, (uintptr_t)site, stack}});
  if (site && array && array->unseen != ALL_SEEN)
    site->totals.usage.unseen = true;
  step->count += !step->count || step->last != history_time();
  step->last = history_time();
  return step;
}
