#include "inside/audit/stale.h"

#include "inside/audit/host_values.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"

#include <stdlib.h>
#include <string.h>

/* Host bytes that were left stale for good. */
struct lost_result {
  struct span host;
  uintptr_t base;
  struct site_record *site, *skipped, *culprit;
  enum fault_cause cause;
  const char *scalar; /* Its name, if the kernel at `site` had a firstprivate copy. */
};
static struct span_set lost_results;

void stale_forget(struct span host) {
  for (struct lost_result *lost; (lost = span_set_find(&lost_results, host)); free(lost))
    span_set_remove(&lost_results, &lost->host);
}

void stale_move(struct span host, uintptr_t distance) {
  for (struct lost_result *lost; (lost = span_set_find(&lost_results, host));) {
    span_set_remove(&lost_results, &lost->host);
    lost->host = span_shifted(span_overlap(lost->host, host), distance);
    lost->base += distance;
    if (!span_set_add(&lost_results, &lost->host))
      free(lost);
  }
}

FOR_EACH_CPU struct span stale_keep_differences(const struct device_buffer *buffer,
                                                struct span host) {
  struct span lost = {0};
  FOR_EACH_LINE(line, host) {
    uintptr_t memory = line.at + buffer->distance;
    uint64_t dirty = stale_bytes(line) & shadow_having(memory, DIRTY);
    if (!dirty)
      continue;
    uint64_t differing = dirty & whole_double_words(differing_bytes(line.at, memory, dirty));
    shadow_update(line.at, dirty & ~differing, HOST_STATE, HOST_WATCHED);
    lost = span_hull(lost, byte_hull(line.at, differing));
  }
  return lost;
}

void stale_results_lost(const struct device_buffer *buffer, struct span host,
                        enum fault_cause cause, struct site_record *culprit) {
  struct span hull = stale_keep_differences(buffer, host);
  if (!span_size(hull))
    return;
  const struct buffer_part *part = buffer_part_at(buffer, hull.begin + buffer->distance);
  struct site_record *skipped = buffer->skipped[DOWN];
  /* An exit that only lowered the count is to blame, unless a later directive could not know. */
  if (cause == ENDED_MAPPING && skipped && skipped != culprit && culprit != part->site &&
      skipped->totals.executions[EXIT_CONSTRUCT] && !(culprit && culprit->map_type & MAP_DELETE)) {
    cause = FOUND_PRESENT;
    culprit = skipped;
  }
  stale_forget(hull);
  struct lost_result *lost = allocate_zeroed(sizeof *lost);
  *lost = (struct lost_result){hull, part->base - buffer->distance, part->site, skipped, culprit,
                               cause};
  span_set_add(&lost_results, &lost->host);
}

static struct lost_result *lost_write_at(struct span scalar) {
  struct lost_result *lost = span_set_find(&lost_results, scalar);
  return lost && lost->scalar ? lost : NULL;
}

FOR_EACH_CPU bool has_stale_bytes(struct span host) {
  FOR_EACH_LINE(line, host)
    if (*card_of(line.at) && stale_bytes(line))
      return true;
  return false;
}

bool stale_is_lost_write(struct span scalar) {
  return has_stale_bytes(scalar) && lost_write_at(scalar);
}

struct span stale_lost_scalar(uintptr_t address) {
  enum { PADDING = 8 }; /* At least that of a long double. */
  if (!stale_is_lost_write(span_at(address)))
    return (struct span){0};
  const struct lost_result *first = lost_write_at(span_at(address)),
                           *second = lost_write_at(span_of((void *)first->host.end, PADDING));
  return second && second->scalar == first->scalar ? span_hull(first->host, second->host)
                                                   : first->host;
}

void stale_write_lost(struct span scalar, struct site_record *kernel, const char *name) {
  if (has_stale_bytes(scalar) && !lost_write_at(scalar))
    return;
  struct lost_result *lost = lost_write_at(scalar);
  if (lost)
    span_set_remove(&lost_results, &lost->host);
  else
    lost = allocate_zeroed(sizeof *lost);
  *lost = (struct lost_result){scalar, scalar.begin, kernel, .scalar = name};
  stale_forget(scalar);
  span_set_add(&lost_results, &lost->host);
  host_values_catch_up();
  shadow_mark_pages(scalar, CARD_MARKED);
  FOR_EACH_LINE(line, scalar)
    mark_stale(line.at, line.bytes);
}

bool same_values(const struct device_buffer *buffer, uintptr_t line, uint64_t bytes) {
  FOR_EACH_BYTE(i, differing_bytes(line, line + buffer->distance, bytes)) {
    struct span word =
        span_of((void *)((line + i) / sizeof(void *) * sizeof(void *)), sizeof(void *));
    if (!span_contains(buffer->host, word))
      return false;
    uintptr_t pointer = *(const uintptr_t *)(word.begin + buffer->distance);
    const struct arena_slot *slot = arena_slot_at(pointer);
    if (!slot || !slot->owner ||
        pointer - ((const struct device_buffer *)slot->owner)->distance !=
            *(const uintptr_t *)word.begin)
      return false;
  }
  return true;
}

static void blame_loss(struct fault *fault, const struct lost_result *lost, struct span host,
                       const struct live_array *array) {
  fault->kind = lost->scalar ? LOST_SCALAR_WRITE : STALE_ON_HOST;
  fault->name = lost->scalar;
  fault->site = lost->site;
  fault->memory = host;
  fault->base = lost->base;
  fault->after_unmap = lost->cause != OVERWROTE_RESULTS;
  fault->cause = lost->cause;
  fault->culprit = lost->culprit;
  fault->other = array && array->absent_copy[DOWN] ? array->absent_copy[DOWN] : lost->skipped;
  if (array && array->absent_copy[DOWN] && lost->cause == ENDED_MAPPING &&
      !(lost->culprit && lost->culprit->map_type & MAP_DELETE)) {
    fault->cause = FOUND_ABSENT;
    fault->other = lost->culprit;
    fault->culprit = array->absent_copy[DOWN];
  }
}

static void blame_missing_copy(struct fault *fault, const struct device_buffer *buffer,
                               const struct live_array *array, int direction) {
  struct site_record *absent = array ? array->absent_copy[direction] : NULL;
  fault->culprit = absent ? absent : buffer->skipped[direction];
  fault->cause = absent ? FOUND_ABSENT : fault->culprit ? FOUND_PRESENT : NO_CULPRIT;
}

static void report(struct fault *fault, const struct live_array *array) {
  fault->array = array ? array->record : NULL;
  fault->kernel = array ? array->kernel_write : NULL;
  fault->host_write = array && !array->kernel_write ? array->host_write : 0;
  fault_report(fault);
}

/* Old values are what the program wants if it starts over: it resets an array, or it gives a
 * kernel the same input as last time. Not so if the host has changed a part, and so means to go on.
 */
static bool starts_over(const struct device_buffer *buffer, const struct lost_result *lost,
                        const struct live_array *array, const struct site_record *reader) {
  return array && !buffer->mixed_upload &&
         (array->first_reader == reader || (lost->cause == OVERWROTE_RESULTS && buffer->is_reset));
}

/* A forgotten download looks the same as scratch data that is restored, so neither is claimed. */
static bool may_start_over(const struct device_buffer *buffer, const struct lost_result *lost,
                           const struct live_array *array) {
  return array && !buffer->mixed_upload && lost->cause == OVERWROTE_RESULTS &&
         buffer->perhaps_reset;
}

/* Several devices may each add to a copy of their own, which the host merges later. That shows only
 * when the kernel has written what it read, so the fault waits until its end. */
static struct fault read_of_replica;

static const char *location_of(const struct site_record *site) {
  return site->location ? ((const struct text_record *)ledger_record(site->location))->text : "";
}

static bool may_be_replica(const struct device_buffer *buffer, struct span host,
                           const struct live_array *array, const struct site_record *reader) {
  const struct site_record *writer = array ? array->kernel_write : NULL;
  struct shadow_line line = line_in(host, host.begin / LINE_BYTES * LINE_BYTES);
  return writer && reader && writer->device != buffer->device &&
         (strcmp(location_of(writer), location_of(reader)) == 0 ||
          use_of(buffer, line.at)->written & line.bytes);
}

static void hold_back(struct fault read, const struct live_array *array) {
  if (read_of_replica.site)
    return;
  read.outer = call_stack_from(read.access, read.outer);
  read.array = array->record;
  read.kernel = array->kernel_write;
  read_of_replica = read;
}

void stale_kernel_ends(void) {
  struct fault read = read_of_replica;
  read_of_replica.site = NULL;
  read.access = NULL;
  if (read.site && !(*shadow_of(read.memory.begin) & DIRTY))
    fault_report(&read)->has_access = true;
}

void stale_device_read(struct device_buffer *buffer, struct span memory, struct fault read) {
  struct span host = on_host(buffer, memory);
  bool host_is_stale = false, same = true;
  FOR_EACH_LINE(line, host) {
    host_is_stale |= stale_bytes(line) != 0;
    same &= same_values(buffer, line.at, line.bytes);
  }
  const struct live_array *array = array_at(host.begin);
  const struct lost_result *lost = host_is_stale ? span_set_find(&lost_results, host) : NULL;
  shadow_change(memory, 0, VALID);
  bool is_meant = lost && starts_over(buffer, lost, array, read.reader);
  if (is_meant || (lost && may_start_over(buffer, lost, array))) {
    if (!is_meant)
      array_mark_unseen(array->record, UNSEEN_PERHAPS_RESET, NULL);
    struct span all = span_overlap(lost->host, buffer->host);
    FOR_EACH_LINE(line, all)
      shadow_update(line.at + buffer->distance,
                    stale_bytes(line) & shadow_having(line.at + buffer->distance, FILLED), 0,
                    VALID);
    return;
  }
  if (!host_is_stale)
    FOR_EACH_LINE(line, host)
      shadow_update(line.at, line.bytes & shadow_where(line.at, HOST_KIND, 0), 0, HOST_WATCHED);
  if (!host_is_stale && same)
    return;
  if (lost) {
    blame_loss(&read, lost, host, array);
  } else {
    const struct buffer_part *part = buffer_part_at(buffer, memory.begin);
    read.kind = STALE_ON_DEVICE;
    read.site = part->site;
    read.memory = memory;
    read.base = part->base;
    blame_missing_copy(&read, buffer, array, UP);
    read.cause = buffer->left_over ? LEFT_OVER : read.cause;
  }
  if (!lost && host_is_stale && may_be_replica(buffer, host, array, read.reader))
    hold_back(read, array);
  else
    report(&read, array);
}

void stale_bytes_overwritten(uintptr_t line, uint64_t surely, uint64_t perhaps) {
  perhaps &= ~surely;
  host_values_written(line, surely);
  shadow_update(line, perhaps, HOST_STATE, HOST_WATCHED);
  struct span hull = byte_hull(line, perhaps);
  FOR_EACH_BUFFER(buffer, hull)
    shadow_update(line + buffer->distance, perhaps & line_in(buffer->host, line).bytes, WRITE_SEEN,
                  0);
}

static void read_line(struct shadow_line line, struct fault read) {
  uint64_t nearby = stale_bytes((struct shadow_line){line.at, ALL_BYTES}),
           overwritten = overwritten_bytes(line.at, nearby), stale = nearby & line.bytes;
  if (overwritten) {
    stale_bytes_overwritten(line.at, overwritten, nearby);
    return;
  }
  struct span host = read.memory = byte_hull(line.at, stale);
  const struct live_array *array = array_at(host.begin);
  read.kind = STALE_ON_HOST;
  FOR_EACH_BUFFER(buffer, host) {
    uint64_t dirty = stale & line_in(buffer->host, line.at).bytes &
                     shadow_having(line.at + buffer->distance, DIRTY);
    if (!dirty || read.site)
      continue;
    /* It stays marked, because the next kernel may well change it. */
    if (buffer->unseen || same_values(buffer, line.at, dirty))
      return;
    const struct buffer_part *part = buffer_part_at(buffer, host.begin + buffer->distance);
    read.site = part->site;
    read.base = part->base - buffer->distance;
    blame_missing_copy(&read, buffer, array, DOWN);
  }
  const struct lost_result *lost = read.site ? NULL : span_set_find(&lost_results, host);
  if (lost)
    blame_loss(&read, lost, host, array);
  if (read.site)
    report(&read, array);
  if (read.site && array)
    array->record->needed[DOWN] += byte_count(stale);
  shadow_update(line.at, stale, HOST_STATE, HOST_WATCHED);
}

void stale_host_read(struct span host, struct fault read) {
  FOR_EACH_LINE(line, host)
    if (stale_bytes(line))
      read_line(line, read);
}
