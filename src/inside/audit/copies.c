#include "inside/audit/copies.h"

#include "inside/audit/downloads.h"
#include "inside/audit/evidence.h"
#include "inside/audit/floor.h"
#include "inside/audit/host_values.h"
#include "inside/audit/objects.h"
#include "inside/audit/ordering.h"
#include "inside/audit/stale.h"
#include "inside/core/ledger_writer.h"

enum { UPLOAD_CLEARS = READ_SEEN | WRITE_SEEN | DIRTY | VALID };

/* The buffer that a copy lies in. One that reaches past its end is a fault of its own. */
static struct device_buffer *buffer_for(const struct construct *construct,
                                        const struct transfer *transfer) {
  struct span memory = transfer->device_memory;
  const struct arena_slot *slot = arena_slot_at(memory.begin);
  struct device_buffer *buffer = slot ? slot->owner : buffer_at(memory.begin);
  bool released = buffer && slot && !buffer->mapping;
  if (!buffer || (!released && span_contains(buffer->memory, memory)))
    return buffer;
  if (released && is_users_data(transfer->site))
    fault_report(&(struct fault){RELEASED_DEVICE_MEMORY, buffer->parts->site, transfer->site,
                                 memory, buffer->parts->base, .outer = construct->stack,
                                 .culprit = buffer->ended_by, .writes = transfer->direction == UP});
  else if (!transfer->clause)
    fault_report(&(struct fault){MAP_OUT_OF_RANGE, transfer->site, buffer->parts->site, memory,
                                 buffer->memory.begin, .outer = construct->stack});
  return NULL;
}

static struct span host_span(const struct transfer *transfer) {
  return span_of((void *)transfer->host, transfer->host ? span_size(transfer->device_memory) : 0);
}

static bool is_firstprivate(const struct transfer *transfer) {
  return transfer->clause && transfer->clause->type & MAP_FIRSTPRIVATE;
}

/* Whether it goes between a buffer and the host range that the buffer is a copy of. */
static bool is_between_copies(const struct device_buffer *buffer, const struct transfer *transfer) {
  return span_size(buffer->host) &&
         transfer->host + buffer->distance == transfer->device_memory.begin;
}

struct upload_survey {
  struct span unread, results;
  size_t unread_bytes;
  bool has_stale, has_changes;
};

FOR_EACH_CPU static struct upload_survey survey(const struct device_buffer *buffer,
                                                struct span host) {
  struct upload_survey found = {0};
  FOR_EACH_LINE(line, host) {
    uint64_t unread = line.bytes & shadow_having(line.at, HOST_UNREAD), stale = stale_bytes(line),
             overwritten = overwritten_bytes(line.at, stale);
    found.unread = span_hull(found.unread, byte_hull(line.at, unread));
    found.unread_bytes += byte_count(unread);
    if (overwritten) {
      stale_bytes_overwritten(line.at, overwritten, stale);
      stale = 0;
    }
    found.has_stale |= stale != 0;
    if (!buffer)
      continue;
    uintptr_t memory = line.at + buffer->distance;
    found.has_changes |= (line.bytes & ~stale & shadow_where(memory, VALID | FILLED, FILLED)) != 0;
    if (stale)
      found.results =
          span_hull(found.results, byte_hull(line.at, stale & shadow_having(memory, DIRTY)));
  }
  return found;
}

/* Stale host data stays stale on the device. */
FOR_EACH_CPU static void fill(const struct device_buffer *buffer, struct span host) {
  FOR_EACH_LINE(line, host) {
    uint64_t stale = stale_bytes(line);
    shadow_update(line.at + buffer->distance, stale, UPLOAD_CLEARS, FILLED);
    shadow_update(line.at + buffer->distance, line.bytes & ~stale, UPLOAD_CLEARS, VALID | FILLED);
    shadow_update(line.at, line.bytes & shadow_where(line.at, HOST_KIND, 0), 0, HOST_WATCHED);
    use_of(buffer, line.at)->written &= ~line.bytes;
    use_of(buffer, line.at)->consumed &= ~line.bytes;
  }
}

static bool is_zero(struct span memory) {
  for (uintptr_t at = memory.begin; at < memory.end; at++)
    if (*(const char *)at)
      return false;
  return true;
}

/* The latest download of more than a few values that a kernel had made. */
static struct {
  const struct site_record *kernel;
  const struct array_record *array;
  uint64_t time;
} fetched;

/* The program has fetched the same kernel's results from another array, and none from this. */
static bool was_scratch_space(const struct live_array *array, const struct device_buffer *buffer) {
  return fetched.kernel == array->kernel_write && fetched.array != array->record &&
         fetched.time > buffer->written_at && !array->deliveries;
}

static void upload_to_copy(struct device_buffer *buffer, const struct transfer *transfer,
                           struct live_array *array) {
  struct span host = host_span(transfer);
  buffer->skipped[UP] = array->absent_copy[UP] = NULL;
  buffer->host_freed = buffer->left_over = false;
  struct upload_survey found = survey(buffer, host);
  host_values_catch_up();
  deliveries_resent(array, found.unread, found.unread_bytes);
  array->awaits_reader |= !found.has_stale;
  buffer->mixed_upload = span_size(found.results) && found.has_changes;
  /* Sending old values over results that have served is a reset. */
  if (buffer->unseen || (buffer->results_read && !found.has_changes)) {
    FOR_EACH_LINE(line, found.results)
      shadow_update(line.at, stale_bytes(line), HOST_STATE, HOST_WATCHED);
  } else if (span_size(found.results)) {
    buffer->is_reset = is_zero(found.results);
    buffer->perhaps_reset = was_scratch_space(array, buffer);
    stale_results_lost(buffer, found.results, OVERWROTE_RESULTS, transfer->site);
  }
  fill(buffer, host);
}

/* From anywhere else, the values are as new to the buffer's host range as a kernel's. */
static void upload_from_elsewhere(struct device_buffer *buffer, const struct transfer *transfer) {
  bool is_new = !transfer->host || span_size(buffer->host);
  struct span lines = on_host(buffer, transfer->device_memory);
  shadow_change(transfer->device_memory, UPLOAD_CLEARS, VALID | FILLED | (is_new ? DIRTY : 0));
  FOR_EACH_LINE(line, lines) {
    struct line_use *use = use_of(buffer, line.at);
    use->written = is_new ? use->written | line.bytes : use->written & ~line.bytes;
    use->consumed &= ~line.bytes;
    if (is_coherent(buffer)) {
      floor_device_writes(buffer->device, line.at, line.bytes);
      mark_stale(line.at, line.bytes);
    }
  }
}

static void upload_begins(const struct construct *construct, struct device_buffer *buffer,
                          const struct transfer *transfer, struct live_array *array) {
  if (buffer)
    evidence_end_uploads(buffer, transfer->device_memory);
  if (buffer && array && is_between_copies(buffer, transfer)) {
    upload_to_copy(buffer, transfer, array);
    return;
  }
  if (array) {
    struct upload_survey found = survey(NULL, host_span(transfer));
    deliveries_resent(array, found.unread, found.unread_bytes);
    struct span host = host_span(transfer);
    if (found.has_stale)
      stale_host_read(host, (struct fault){.outer = construct->stack});
    /* Until an asynchronous copy is waited for, a write to its source matters. */
    if (running_directive)
      FOR_EACH_LINE(line, host)
        shadow_update(line.at, line.bytes & shadow_where(line.at, HOST_KIND, 0), 0, HOST_WATCHED);
  }
  if (buffer)
    upload_from_elsewhere(buffer, transfer);
}

static void check_order(const struct construct *construct, const struct device_buffer *buffer,
                        const struct transfer *transfer, struct span host_use) {
  const struct fault who = {.other = transfer->site, .outer = construct->stack};
  uintptr_t base = transfer->clause ? transfer->clause->base : transfer->host;
  bool up = transfer->direction == UP;
  if (running_directive && construct->kind == API_CALL)
    ordering_name(transfer->site);
  ordering_check((struct data_use){host_use, 0, !up, false, transfer->site, base}, &who);
  if (buffer)
    ordering_check((struct data_use){on_host(buffer, transfer->device_memory),
                                     buffer_identity(buffer), up, false, transfer->site,
                                     transfer_base(transfer) - buffer->distance},
                   &who);
}

/* The host offload device copies between any two addresses. A GPU needs each on its own side. */
static void check_sides(const struct construct *construct, const struct device_buffer *buffer,
                        const struct transfer *transfer) {
  struct span memory = transfer->device_memory;
  const struct device_buffer *as_host = in_arena(transfer->host) ? buffer_at(transfer->host) : NULL;
  struct fault fault = {.other = transfer->site, .outer = construct->stack};
  if (as_host) {
    fault.kind = DEVICE_MEMORY_ON_HOST;
    fault.site = as_host->parts->site;
  } else if (buffer && !transfer->clause && buffer->device != transfer->site->device) {
    fault.kind = OTHER_DEVICES_MEMORY;
    fault.site = buffer->parts->site;
  } else if (!buffer && !in_arena(memory.begin) && !(*shadow_of(memory.begin) & DEVICE_OWN) &&
             object_at(memory.begin, false).storage != STORAGE_UNKNOWN) {
    const struct live_array *array = array_at(memory.begin);
    fault.kind = HOST_MEMORY_AS_DEVICES;
    fault.site = transfer->site;
    fault.array = array ? array->record : NULL;
  }
  if (fault.site && !ledger->shared_memory)
    fault_report(&fault);
}

/* The step of the copy that this thread is making, or NULL if it is of no array. */
static _Thread_local struct step_record *step;

struct span copy_begins(const struct construct *construct, const struct transfer *transfer) {
  struct device_buffer *buffer = buffer_for(construct, transfer);
  struct span host = host_span(transfer);
  step = NULL;
  if (!is_users_data(transfer->site) || is_firstprivate(transfer)) {
    if (buffer && transfer->direction == UP) {
      shadow_change(transfer->device_memory, 0, VALID | FILLED);
      buffer->has_attachments = true;
    }
    return host;
  }
  check_sides(construct, buffer, transfer);
  /* Writing to freed memory is a fault of the free's. */
  bool is_gone = buffer && buffer->host_freed && transfer->direction == DOWN;
  struct live_array *array = span_size(host) && !is_gone ? array_for(host, transfer->site) : NULL;
  if (array && !transfer->clause)
    array_check_bounds(array, host, host.begin, transfer->site, construct->stack);
  if (array) {
    shadow_mark_pages(host, CARD_MARKED);
    step = history_step(transfer->direction == UP ? STEP_UPLOAD : STEP_DOWNLOAD, array->record,
                        transfer->site, construct->stack);
    step->bytes += span_size(host);
    array->record->moved[transfer->direction] += span_size(host);
  }
  if (transfer->direction == UP)
    upload_begins(construct, buffer, transfer, array);
  else
    host = download_begins(&(struct download){transfer, buffer, array, step, construct->stack,
                                              buffer && is_between_copies(buffer, transfer)});
  if (transfer->direction == DOWN && array && span_size(host) > LINE_BYTES)
    fetched = (typeof(fetched)){array->kernel_write, array->record, history_time()};
  if (pending_count)
    check_order(construct, buffer, transfer, host);
  return array && array->record->unseen == UNSEEN_NARROW_KERNEL ? host_span(transfer) : host;
}

void copy_ends(const struct construct *construct, const struct transfer *transfer) {
  struct device_buffer *buffer =
      transfer->direction == UP && step ? buffer_at(transfer->device_memory.begin) : NULL;
  if (!buffer || !span_contains(buffer->memory, transfer->device_memory))
    return;
  evidence_upload(buffer, transfer, step);
  /* With no copy on a device to compare with, only the hashes show what a library has written. */
  struct live_array *array = array_at(transfer->host);
  if (array && array->lent_since_upload && transfer->clause && transfer->clause->allocated &&
      2 * transfer->repeated < span_size(transfer->device_memory))
    floor_forget(host_span(transfer));
  if (array && span_contains(host_span(transfer), array->host))
    array->lent_since_upload = false;
}
