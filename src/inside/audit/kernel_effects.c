#include "inside/audit/kernel_effects.h"

#include "base/basics.h"
#include "inside/audit/arrays.h"
#include "inside/audit/evidence.h"
#include "inside/audit/floor.h"
#include "inside/audit/host_values.h"
#include "inside/audit/kernels.h"
#include "inside/audit/ordering.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/records.h"

/* A hook does nothing for a byte that an earlier kernel has used in the same way, which is what
 * makes it fast. To learn what one kernel touches, those bytes are made to look unused first. That
 * is done for its first runs on the same arrays, and then ever more rarely. */
enum { ALWAYS_RECORDED_RUNS = 8 };

static uintptr_t *seen_pages;
static size_t seen_count, seen_capacity;

static void note_seen(uintptr_t page) {
  if (*card_of(page) & CARD_SEEN)
    return;
  __atomic_fetch_or(card_of(page), CARD_SEEN, __ATOMIC_RELAXED);
  if (seen_count == seen_capacity)
    seen_pages =
        reallocate(seen_pages, (seen_capacity = 2 * seen_count + 512) * sizeof *seen_pages);
  seen_pages[seen_count++] = page;
}

FOR_EACH_CPU static void make_all_unseen(void) {
  for (; seen_count; seen_count--) {
    struct span page = span_of((void *)seen_pages[seen_count - 1], PAGE_BYTES + LINE_BYTES);
    __atomic_fetch_and(card_of(page.begin), (uint8_t)~CARD_SEEN, __ATOMIC_RELAXED);
    FOR_EACH_LINE(line, page)
      shadow_update(line.at, shadow_having(line.at, MAPPED | READ_SEEN), READ_SEEN | WRITE_SEEN, 0);
  }
}

#define FOR_EACH_ARGUMENT(buffer)                                                                  \
  for (size_t i = 0; i < kernel.construct->count; i++)                                             \
    for (struct device_buffer * (buffer) =                                                         \
             buffer_of_clause(kernel.device, &kernel.construct->clauses[i]);                       \
         buffer; (buffer) = NULL)

void kernel_effects_begin(void) {
  uintptr_t arrays = 0;
  FOR_EACH_ARGUMENT(buffer) {
    const struct live_array *array = array_at(buffer->host.begin);
    arrays = arrays * 31 + (array ? (uintptr_t)array->record : 0);
  }
  uintptr_t *runs = (uintptr_t *)record_slots(
      &(struct record_key){
          RECORD_STEP, UINT32_MAX, {(uintptr_t)kernel.site, kernel.construct->stack, arrays}},
      1);
  ++*runs;
  bool is_recorded = *runs <= ALWAYS_RECORDED_RUNS || !(*runs & (*runs - 1));
  if (is_recorded)
    make_all_unseen();
  else
    FOR_EACH_ARGUMENT(buffer)
      buffer->results_read = true;
  history_step(STEP_KERNEL, NULL, kernel.site, kernel.construct->stack);
}

struct effects {
  size_t read, written, needed;
  bool read_results;
};

static void check_order(const struct device_buffer *buffer, uintptr_t line, uint64_t bytes,
                        bool writes) {
  const struct fault who = {
      .other = kernel.site, .outer = kernel.construct->stack, .by_kernel = true};
  for (struct span run; span_size(run = take_run(line, &bytes));) {
    const struct buffer_part *part = buffer_part_at(buffer, run.begin + buffer->distance);
    ordering_check((struct data_use){run, buffer_identity(buffer), writes, kernel.has_atomics,
                                     part->site, part->base - buffer->distance},
                   &who);
  }
}

FOR_EACH_CPU static struct effects apply(const struct device_buffer *buffer, struct span host) {
  struct effects effects = {0};
  bool has_host = span_size(buffer->host) && !buffer->host_freed, coherent = is_coherent(buffer),
       has_others = coherent && buffers_on_several_devices(), may_conflict = pending_count;
  FOR_EACH_LINE(line, host) {
    uintptr_t memory = line.at + buffer->distance;
    uint64_t reads = line.bytes & shadow_having(memory, NEW_READ),
             writes = line.bytes & shadow_having(memory, NEW_WRITE);
    if (!(reads | writes))
      continue;
    shadow_update(memory, line.bytes, NEW_READ | NEW_WRITE, 0);
    struct line_use *use = use_of(buffer, line.at);
    uint64_t uploaded = reads & ~use->written;
    effects.read += byte_count(reads);
    effects.written += byte_count(writes);
    effects.read_results |= uploaded != reads;
    effects.needed += has_host ? floor_device_reads(buffer->device, line.at, reads)
                               : byte_count(uploaded & ~use->consumed);
    use->used |= reads | writes;
    use->consumed |= uploaded;
    use->written |= writes;
    if (writes && has_host)
      floor_device_writes(buffer->device, line.at, writes);
    if (writes && coherent)
      mark_stale(line.at, writes);
    if (writes && has_others)
      outdate_buffers(line.at, writes, buffer->device);
    if (may_conflict) {
      check_order(buffer, line.at, reads, false);
      check_order(buffer, line.at, writes, true);
    }
  }
  return effects;
}

static void record(struct device_buffer *buffer, uintptr_t host, const struct upload *upload,
                   struct effects effects) {
  struct live_array *array = span_size(buffer->host) ? array_at(host) : NULL;
  struct array_record *record = array                           ? array->record
                                : upload && upload->step->array ? ledger_record(upload->step->array)
                                                                : NULL;
  /* Explicit memory has no host addresses to follow. Its uploads' hashes show what is not new. */
  if (!span_size(buffer->host))
    effects.needed = upload ? (size_t)((double)effects.needed * upload->fresh_share + 0.5) : 0;
  if (upload)
    upload->step->needed += effects.needed;
  if (!record)
    return;
  record->needed[UP] += effects.needed;
  if (effects.read)
    history_step(STEP_KERNEL_READ, record, kernel.site, kernel.construct->stack)->bytes +=
        effects.read;
  if (effects.written)
    history_step(STEP_KERNEL_WRITE, record, kernel.site, kernel.construct->stack)->bytes +=
        effects.written;
  if (kernel_is_narrowed())
    array_mark_unseen(record, UNSEEN_NARROW_KERNEL, NULL);
  if (array && effects.read && array->awaits_reader) {
    array->first_reader = kernel.site;
    array->awaits_reader = false;
  }
  if (array && effects.written) {
    array->kernel_write = kernel.site;
    array->absent_copy[DOWN] = NULL;
  }
}

/* Returns where the piece that it took ends: with the buffer, or where another upload filled it. */
static uintptr_t take_piece(struct device_buffer *buffer, struct span rest) {
  struct span piece = span_overlap(rest, buffer->memory);
  const struct upload *upload = span_set_first(&buffer->uploads, piece);
  if (upload && upload->memory.begin > piece.begin) {
    piece.end = upload->memory.begin;
    upload = NULL;
  } else if (upload) {
    piece = span_overlap(piece, upload->memory);
  }
  struct effects effects = apply(buffer, on_host(buffer, piece));
  if (effects.written)
    buffer->written_at = history_time();
  if (effects.written || effects.read_results)
    buffer->results_read = buffer->written_at != history_time();
  record(buffer, piece.begin - buffer->distance, upload, effects);
  return piece.end;
}

FOR_EACH_CPU static uintptr_t first_touched(struct span rest) {
  FOR_EACH_LINE(line, rest) {
    uint64_t touched = line.bytes & (shadow_having(line.at, MAPPED | NEW_READ) |
                                     shadow_having(line.at, MAPPED | NEW_WRITE));
    if (touched)
      return byte_hull(line.at, touched).begin;
  }
  return rest.end;
}

static void take_page(struct span rest) {
  note_seen(rest.begin);
  while ((rest.begin = first_touched(rest)) < rest.end) {
    struct device_buffer *buffer = buffer_at(rest.begin);
    rest.begin = buffer ? take_piece(buffer, rest) : rest.begin + 1;
  }
}

void kernel_effects_end(void) {
  host_values_catch_up();
  shadow_drain_queue(DEVICE_PAGES, take_page);
  if (kernel_is_narrowed())
    FOR_EACH_ARGUMENT(buffer) {
      const struct live_array *array = array_at(buffer->host.begin);
      if (array)
        array_mark_unseen(array->record, UNSEEN_NARROW_KERNEL, NULL);
    }
}
