#include "inside/audit/evidence.h"

#include "base/basics.h"
#include "inside/audit/faults.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/records.h"

#include <stdlib.h>

/* Runs longer than any one element are rows. */
enum { LARGEST_ELEMENT = 16 };

void coverage_add_runs(struct coverage *coverage, uintptr_t at, uint64_t bytes) {
  for (struct span run; span_size(run = take_run(at, &bytes));) {
    if (!coverage->bytes) {
      *coverage = (struct coverage){{run.begin}, 0, SIZE_MAX, SIZE_MAX, run.begin};
    } else if (run.begin > coverage->hull.end) {
      coverage->shortest_gap = min_size(coverage->shortest_gap, run.begin - coverage->hull.end);
      coverage->shortest_run =
          min_size(coverage->shortest_run, coverage->hull.end - coverage->last_run);
      coverage->last_run = run.begin;
    }
    coverage->hull.end = run.end;
    coverage->bytes += span_size(run);
  }
}

/* Of the bytes of device memory for which `set`, an expression of `use`, has a bit. */
#define COVERAGE_OF(buffer, memory, set)                                                           \
  ({                                                                                               \
    struct coverage coverage = {0};                                                                \
    struct span host = on_host(buffer, memory);                                                    \
    FOR_EACH_LINE(line, host) {                                                                    \
      const struct line_use *use = use_of(buffer, line.at);                                        \
      coverage_add(&coverage, line.at + (buffer)->distance, line.bytes & (set));                   \
    }                                                                                              \
    coverage;                                                                                      \
  })

/* A block of a matrix leaves the ends of its first and last row unused, as it does in every row.
 * Mapping those rows whole is right. */
static struct extent extent_in_rows(struct coverage coverage, struct span mapped, uintptr_t base) {
  struct span *hull = &coverage.hull;
  if (coverage.bytes && coverage.shortest_gap != SIZE_MAX &&
      min_size(coverage.shortest_run, hull->end - coverage.last_run) > LARGEST_ELEMENT &&
      max_size(hull->begin - mapped.begin, mapped.end - hull->end) <= coverage.shortest_gap)
    *hull = mapped;
  return extent_of(*hull, mapped, base);
}

static void note_range(struct site_record *site, struct span span, uintptr_t base) {
  struct extent range = extent_of(span, span, base);
  struct usage *usage = &site->totals.usage;
  uint32_t alignment = 1U << __builtin_ctzll(span.begin | LINE_BYTES);
  usage->sometimes_empty |= !span_size(span);
  if (span_size(span) && (!usage->alignment || alignment < usage->alignment))
    usage->alignment = alignment;
  usage_add_range(usage, range, range.first, range.end, span_size(span));
}

void evidence_note_range(const struct clause *clause) {
  note_range(clause->site, clause->host, clause->base);
}

static void add_link(enum record_kind kind, const struct site_record *site,
                     const struct site_record *other, enum link_part part, struct extent range,
                     int64_t shift, bool binding) {
  struct link_record **slot = (struct link_record **)record_slots(
      &(struct record_key){kind, 0, {(uintptr_t)site, (uintptr_t)other}}, 1);
  if (!*slot) {
    *slot = ledger_add(kind, sizeof **slot);
    (*slot)->site = ledger_reference(site);
    (*slot)->other = ledger_reference(other);
    (*slot)->shift = shift;
  }
  struct link_record *link = *slot;
  link->shift_varies |= shift != link->shift;
  link->binding |= binding;
  link->parts[part] = extent_union(link->parts[part], range);
}

void evidence_found_present(const struct device_buffer *buffer, const struct clause *clause) {
  struct span host = span_size(clause->host) ? clause->host : span_at(clause->host.begin);
  if (clause->type & MAP_PRESENT)
    evidence_presence_asked(buffer);
  /* An implicit map makes do with whatever part of its variable is present. */
  if (clause->type & MAP_IMPLICIT && span_size(clause->host)) {
    clause->site->totals.usage.partly_present |= !span_contains(buffer->host, host);
    return;
  }
  struct span named = span_shifted(host, buffer->distance);
  for (const struct buffer_part *part = buffer->parts; part < buffer->parts + buffer->part_count;
       part++)
    if (part->site != clause->site && span_size(span_overlap(part->memory, named)))
      add_link(RECORD_USER, part->site, clause->site, LINK_RANGE,
               extent_of(span_overlap(named, part->memory), part->memory, part->base),
               (int64_t)(clause->base + buffer->distance - part->base),
               span_size(clause->host) > 0);
}

void evidence_presence_asked(const struct device_buffer *buffer) {
  for (size_t i = 0; i < buffer->part_count; i++)
    buffer->parts[i].site->totals.usage.presence_asked = true;
}

static void judge_upload(const struct device_buffer *buffer, const struct upload *upload,
                         struct span piece) {
  struct usage *usage = &upload->site->totals.usage;
  struct coverage needed = COVERAGE_OF(buffer, piece, use->consumed);
  usage->read = extent_union(usage->read, extent_in_rows(needed, upload->whole, upload->base));
  usage->judged_bytes[UP] += span_size(piece);
  usage->needed_bytes[UP] +=
      (uint64_t)((double)(buffer->escaped ? span_size(piece) : needed.bytes) * upload->fresh_share);
  usage->escaped |= buffer->escaped;
}

static void keep_upload(struct device_buffer *buffer, struct upload upload) {
  if (!span_size(upload.memory))
    return;
  struct upload *kept = reallocate(NULL, sizeof *kept);
  *kept = upload;
  span_set_add(&buffer->uploads, &kept->memory);
}

void evidence_end_uploads(struct device_buffer *buffer, struct span memory) {
  for (struct upload *found;
       buffer->uploads.root && (found = span_set_find(&buffer->uploads, memory));) {
    struct upload before = *found, after = *found;
    struct span piece = span_overlap(found->memory, memory);
    judge_upload(buffer, found, piece);
    span_set_remove(&buffer->uploads, &found->memory);
    free(found);
    before.memory.end = piece.begin;
    after.memory.begin = piece.end;
    keep_upload(buffer, before);
    keep_upload(buffer, after);
  }
}

uintptr_t transfer_base(const struct transfer *transfer) {
  uintptr_t begin = transfer->device_memory.begin;
  return transfer->clause ? begin - (transfer->host - transfer->clause->base) : begin;
}

static void note_call_range(const struct transfer *transfer) {
  if (!transfer->clause)
    note_range(transfer->site, transfer->device_memory, transfer_base(transfer));
}

void evidence_upload(struct device_buffer *buffer, const struct transfer *transfer,
                     struct step_record *step) {
  struct span memory = transfer->device_memory;
  note_call_range(transfer);
  keep_upload(buffer, (struct upload){memory, memory, transfer_base(transfer), transfer->site, step,
                                      1 - (double)transfer->repeated / (double)span_size(memory),
                                      transfer->clause && transfer->clause->allocated});
}

/* Bytes that go back as they were sent cannot be left out of their upload alone: the download
 * would bring other values in their place. */
static void link_returned_uploads(const struct device_buffer *buffer,
                                  const struct transfer *download, enum link_part part,
                                  struct span rest) {
  for (const struct upload *upload; (upload = span_set_first(&buffer->uploads, rest));) {
    struct span piece = span_overlap(upload->memory, rest),
                returned = COVERAGE_OF(buffer, piece, ~use->written).hull;
    rest.begin = piece.end;
    if (span_size(returned))
      add_link(RECORD_COPY_BACK, upload->site, download->site, part,
               extent_of(returned, upload->whole, upload->base),
               (int64_t)(transfer_base(download) - upload->base), !upload->with_mapping);
  }
}

void evidence_download(const struct device_buffer *buffer, const struct transfer *transfer,
                       struct coverage changed) {
  struct span memory = transfer->device_memory;
  struct usage *usage = &transfer->site->totals.usage;
  note_call_range(transfer);
  struct span results = changed.bytes ? changed.hull : memory;
  link_returned_uploads(buffer, transfer, LINK_BEFORE, (struct span){memory.begin, results.begin});
  link_returned_uploads(buffer, transfer, LINK_RANGE, results);
  link_returned_uploads(buffer, transfer, LINK_AFTER, (struct span){results.end, memory.end});
  usage->written =
      extent_union(usage->written, extent_in_rows(changed, memory, transfer_base(transfer)));
  usage->fewest_written =
      usage->judged_bytes[DOWN] ? min_size(usage->fewest_written, changed.bytes) : changed.bytes;
  usage->judged_bytes[DOWN] += span_size(memory);
  usage->needed_bytes[DOWN] += buffer->escaped ? span_size(memory) : changed.bytes;
  usage->escaped |= buffer->escaped;
}

void evidence_settle(struct device_buffer *buffer) {
  evidence_end_uploads(buffer, buffer->memory);
  if (!span_size(buffer->host) || !buffer->mapping)
    return;
  for (const struct buffer_part *part = buffer->parts; part < buffer->parts + buffer->part_count;
       part++) {
    struct usage *usage = &part->site->totals.usage;
    struct coverage used = COVERAGE_OF(buffer, part->memory, use->used);
    usage->used = extent_union(usage->used, extent_in_rows(used, part->memory, part->base));
    usage->owned++;
    usage->enclosed_bytes += span_size(used.hull);
    usage->used_bytes += used.bytes;
    usage->escaped |= buffer->escaped;
  }
}
