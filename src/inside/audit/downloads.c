#include "inside/audit/downloads.h"

#include "base/basics.h"
#include "inside/audit/evidence.h"
#include "inside/audit/floor.h"
#include "inside/audit/host_values.h"
#include "inside/audit/stale.h"

#include <string.h>

static void report_clobbering(const struct download *download) {
  const struct transfer *transfer = download->transfer;
  struct coverage unwritten = {0};
  size_t longest = 0;
  FOR_EACH_LINE(line, transfer->device_memory)
    for (uint64_t bytes = line.bytes & ~shadow_having(line.at, FILLED); bytes;) {
      struct span run = take_run(line.at, &bytes);
      coverage_add_runs(&unwritten, line.at, line_in(run, line.at).bytes);
      longest = max_size(longest, unwritten.hull.end - unwritten.last_run);
    }
  uintptr_t base = transfer_base(transfer);
  struct fault_record *record =
      fault_report(&(struct fault){CLOBBERED, transfer->site, .memory = unwritten.hull, base,
                                   .outer = download->stack, .array = download->array->record});
  record->bytes += unwritten.bytes;
  if (longest <= record->longest_run)
    return;
  record->longest_run = longest;
  record->pattern_first = (int64_t)(unwritten.hull.begin - base);
  memset(record->pattern, 0, sizeof record->pattern);
  for (size_t i = 0; i < min_size(PATTERN_BYTES, span_size(unwritten.hull)); i++)
    record->pattern[i / 8] |= (uint8_t)(!(*shadow_of(unwritten.hull.begin + i) & FILLED) << i % 8);
}

static void report_old_values(const struct download *download, struct span memory) {
  const struct live_array *array = download->array;
  fault_report(&(struct fault){
      STALE_DOWNLOAD, download->transfer->site,
      buffer_part_at(download->buffer, memory.begin)->site, memory,
      transfer_base(download->transfer), .outer = download->stack, .kernel = array->kernel_write,
      .host_write = array->kernel_write ? 0 : array->host_write, .array = array->record});
}

struct brought {
  struct coverage changed; /* In device memory. */
  size_t restored;         /* Of those, the bytes whose values the host has had before. */
  bool unwritten;
};

FOR_EACH_CPU static void bring_to_copy(const struct download *download, struct brought *brought) {
  const struct device_buffer *buffer = download->buffer;
  struct span host = on_host(buffer, download->transfer->device_memory);
  FOR_EACH_LINE(line, host) {
    uintptr_t memory = line.at + buffer->distance;
    uint64_t dirty = line.bytes & shadow_having(memory, DIRTY), restored = 0, old = 0;
    if (dirty != line.bytes) {
      uint64_t filled = line.bytes & shadow_having(memory, FILLED), stale = stale_bytes(line),
               outdated = filled & ~shadow_having(memory, VALID);
      brought->unwritten |= filled != line.bytes;
      /* A result that the host has overwritten since is needed again. */
      restored = outdated & use_of(buffer, line.at)->written;
      old = outdated & ~restored;
      if (old && is_coherent(buffer) && !same_values(buffer, line.at, old))
        report_old_values(download, byte_hull(memory, old));
      old = stale && stale_is_lost_write(byte_hull(line.at, stale)) ? stale : old & stale;
      /* Values differ for no known reason if a library, or a race between threads, made them. */
      uint64_t clean = filled & ~dirty & ~outdated;
      if (clean && !buffer->has_attachments)
        restored |= clean & whole_words(differing_bytes(line.at, memory, clean));
    }
    coverage_add(&brought->changed, memory, dirty | restored);
    brought->restored += byte_count(restored);
    shadow_update(memory, line.bytes & ~old & shadow_having(memory, FILLED), DIRTY | WRITE_SEEN,
                  VALID);
    shadow_update(line.at, dirty, HOST_STATE, HOST_UNREAD);
    shadow_update(line.at, line.bytes & ~old & ~shadow_having(line.at, HOST_WATCHED), HOST_STATE,
                  HOST_WATCHED);
  }
}

/* An explicit copy may go anywhere, so all that it brings may be news. */
static void bring_elsewhere(const struct download *download, struct brought *brought) {
  const struct device_buffer *buffer = download->buffer;
  struct span memory = download->transfer->device_memory, lines = on_host(buffer, memory);
  FOR_EACH_LINE(line, lines) {
    uint64_t filled = line.bytes & shadow_having(line.at + buffer->distance, FILLED);
    struct line_use *use = use_of(buffer, line.at);
    use->consumed |= filled & ~use->written;
    use->used |= filled;
    brought->unwritten |= filled != line.bytes;
    coverage_add(&brought->changed, line.at + buffer->distance, filled);
  }
  if (!download->array)
    return;
  struct span host = span_of((void *)download->transfer->host, span_size(memory));
  brought->restored = brought->changed.bytes;
  FOR_EACH_LINE(line, host) {
    uint64_t dirty = line.bytes & shadow_having(line.at - host.begin + memory.begin, DIRTY);
    shadow_update(line.at, dirty, HOST_STATE, HOST_UNREAD);
    brought->restored -= byte_count(dirty);
  }
  if (!span_size(buffer->host))
    shadow_change(memory, DIRTY | WRITE_SEEN, 0);
}

struct span download_begins(const struct download *download) {
  const struct transfer *transfer = download->transfer;
  struct device_buffer *buffer = download->buffer;
  struct live_array *array = download->array;
  struct span host =
      span_of((void *)transfer->host, array ? span_size(transfer->device_memory) : 0);
  if (!download->is_between_copies) {
    FOR_EACH_LINE(line, host)
      host_values_written(line.at, line.bytes);
    host_values_catch_up();
  }
  if (!buffer)
    return host;
  struct brought brought = {0};
  if (download->is_between_copies && array)
    bring_to_copy(download, &brought);
  else
    bring_elsewhere(download, &brought);
  if (!array)
    return host;

  buffer->skipped[DOWN] = array->absent_copy[DOWN] = NULL;
  if (brought.unwritten && !buffer->unseen && !array->bypassed)
    report_clobbering(download);
  evidence_download(buffer, transfer, brought.changed);
  struct span news =
      span_shifted(brought.changed.hull, transfer->host - transfer->device_memory.begin);
  if (span_size(news))
    deliveries_add(array, news, transfer->site, download->step);
  /* Reads of these are not followed. */
  transfer->site->totals.usage.maybe_read |= brought.restored || buffer->unseen;
  return news;
}
