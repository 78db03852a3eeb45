#include "inside/audit/host_values.h"

#include "inside/audit/buffers.h"
#include "inside/audit/floor.h"
#include "inside/audit/hooked_code.h"
#include "inside/core/memory.h"

#define FOR_EACH_DELIVERY(delivery, array)                                                         \
  for (struct delivery * (delivery) = (array)->deliveries; delivery; (delivery) = (delivery)->next)

static void settle(const struct live_array *array, const struct delivery *delivery) {
  /* Memory of unknown origin may be a file, or shared with another process. */
  delivery->site->totals.usage.maybe_read |= delivery->library_calls != library_calls ||
                                             !library_calls_are_seen ||
                                             array->record->storage == STORAGE_UNKNOWN;
}

void deliveries_add(struct live_array *array, struct span hull, struct site_record *site,
                    struct step_record *step) {
  struct delivery **link = &array->deliveries;
  while (*link && (*link)->site != site)
    link = &(*link)->next;
  struct delivery *delivery = *link;
  if (delivery) {
    settle(array, delivery);
    *link = delivery->next;
  } else {
    delivery = allocate_zeroed(sizeof *delivery);
  }
  *delivery = (struct delivery){span_hull(delivery->hull, hull), site, step, library_calls,
                                array->deliveries};
  array->deliveries = delivery;
}

void deliveries_resent(const struct live_array *array, struct span hull, size_t bytes) {
  FOR_EACH_DELIVERY(delivery, array)
    if (span_size(span_overlap(delivery->hull, hull)))
      delivery->site->totals.usage.resent_bytes += bytes;
}

void deliveries_maybe_read(const struct live_array *array) {
  FOR_EACH_DELIVERY(delivery, array)
    delivery->site->totals.usage.maybe_read = true;
}

void deliveries_settle(const struct live_array *array) {
  FOR_EACH_DELIVERY(delivery, array)
    settle(array, delivery);
}

/* The latest download is the likeliest to have brought the values, but any may have. */
static void count_read(const struct live_array *array, struct span hull, size_t bytes) {
  array->record->needed[DOWN] += bytes;
  bool latest = true;
  FOR_EACH_DELIVERY(delivery, array)
    if (span_size(span_overlap(delivery->hull, hull))) {
      delivery->site->totals.usage.host_read_bytes += bytes;
      delivery->step->needed += latest ? bytes : 0;
      latest = false;
    }
}

enum { OUTDATED = READ_SEEN | WRITE_SEEN | VALID | DIRTY };

void outdate_buffers(uintptr_t line, uint64_t bytes, int current_device) {
  struct span hull = byte_hull(line, bytes);
  FOR_EACH_BUFFER(buffer, hull)
    if (buffer->device != current_device && !buffer->unseen)
      shadow_update(line + buffer->distance, bytes & line_in(buffer->host, line).bytes, OUTDATED,
                    0);
}

ALWAYS_INLINE uint64_t pending(struct shadow_line line, uint8_t access) {
  return line.bytes & shadow_where(line.at, access | HOST_STALE | MAPPED, access);
}

FOR_EACH_CPU static void catch_up_with(struct live_array *array, struct span piece) {
  struct span read = {0}, changed = {0};
  size_t read_bytes = 0;
  FOR_EACH_LINE(line, piece) {
    uint64_t reads = pending(line, HOST_READ), writes = pending(line, HOST_CHANGED);
    read = span_hull(read, byte_hull(line.at, reads));
    changed = span_hull(changed, byte_hull(line.at, writes));
    read_bytes += byte_count(reads);
  }
  if (read_bytes && array)
    count_read(array, read, read_bytes);
  FOR_EACH_BUFFER(buffer, changed) {
    struct span shared = span_overlap(changed, buffer->host);
    FOR_EACH_LINE(line, shared)
      shadow_update(line.at + buffer->distance, buffer->unseen ? 0 : pending(line, HOST_CHANGED),
                    OUTDATED, 0);
  }
  struct span touched = span_hull(read, changed);
  FOR_EACH_LINE(line, touched) {
    uint64_t writes = pending(line, HOST_CHANGED);
    floor_values_change(line.at, writes);
    shadow_update(line.at, writes | pending(line, HOST_READ), HOST_READ | HOST_CHANGED, 0);
  }
}

/* A declare-target variable is watched before it is an array. */
static void catch_up_with_page(struct span rest) {
  while (span_size(rest)) {
    struct live_array *array = array_in(rest);
    bool is_next = array && array->host.begin <= rest.begin;
    struct span piece = is_next ? span_overlap(rest, array->host)
                                : (struct span){rest.begin, array ? array->host.begin : rest.end};
    catch_up_with(is_next ? array : NULL, piece);
    rest.begin = piece.end;
  }
}

void host_values_catch_up(void) {
  shadow_drain_queue(HOST_PAGES, catch_up_with_page);
}

FOR_EACH_CPU void host_values_read(struct span host) {
  FOR_EACH_LINE(line, host) {
    uint64_t unread = line.bytes & shadow_where(line.at, HOST_KIND | MAPPED, HOST_UNREAD);
    shadow_update(line.at, unread, HOST_STATE, HOST_WATCHED | HOST_READ);
    if (unread)
      shadow_queue_page(HOST_PAGES, line.at);
  }
}

FOR_EACH_CPU void host_values_written(uintptr_t line, uint64_t bytes) {
  bytes &= ~shadow_where(line, HOST_KIND, 0) & ~shadow_having(line, MAPPED);
  if (!bytes)
    return;
  uint64_t stale = bytes & shadow_where(line, HOST_KIND, HOST_STALE);
  shadow_update(line, stale, HOST_STATE, HOST_CHANGED);
  shadow_update(line, bytes & ~stale, HOST_KIND, HOST_CHANGED);
  shadow_queue_page(HOST_PAGES, line);
}
