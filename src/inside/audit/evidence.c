#include "inside/audit/evidence.h"

#include "base/basics.h"
#include "inside/audit/faults.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/records.h"

#include <stdlib.h>

/* What is left of an upload that later ones have not overwritten. */
struct upload {
  struct span memory, whole;
  uintptr_t base;
  struct site_record *site;
  double fresh_share;
  bool with_mapping; /* It came with the allocation, not later. */
};

/* Runs longer than any one element are rows. */
enum { LARGEST_ELEMENT = 16 };

/* The bytes of a range that have some bit. */
struct coverage {
  struct span hull;
  size_t bytes, shortest_run, shortest_gap;
};

static struct coverage coverage_of(struct span span, uint8_t bit) {
  struct coverage coverage = {.shortest_run = SIZE_MAX, .shortest_gap = SIZE_MAX};
  FOR_EACH_RUN(run, span, bit) {
    if (!run.state)
      continue;
    if (coverage.bytes)
      coverage.shortest_gap = min_size(coverage.shortest_gap, run.span.begin - coverage.hull.end);
    coverage.shortest_run = min_size(coverage.shortest_run, span_size(run.span));
    coverage.hull = span_hull(coverage.hull, run.span);
    coverage.bytes += span_size(run.span);
  }
  return coverage;
}

/* A block of a matrix leaves the ends of its first and last row unused, as it does in every row.
 * Mapping those rows whole is right. */
static struct extent extent_in_rows(struct coverage coverage, struct span mapped, uintptr_t base) {
  struct span *hull = &coverage.hull;
  if (coverage.shortest_gap != SIZE_MAX && coverage.shortest_run > LARGEST_ELEMENT &&
      max_size(hull->begin - mapped.begin, mapped.end - hull->end) <= coverage.shortest_gap)
    *hull = mapped;
  return extent_of(*hull, mapped, base);
}

static void note_range(struct site_record *site, struct span span, uintptr_t base) {
  struct extent range = extent_of(span, span, base);
  site->totals.usage.sometimes_empty |= !span_size(span);
  usage_add_range(&site->totals.usage, range, range.first, range.end, span_size(span));
}

void evidence_note_ranges(const struct construct *construct) {
  for (const struct clause *clause = construct->clauses;
       clause < construct->clauses + construct->count; clause++)
    if (clause->site)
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

static void link_clause(const struct construct *construct, const struct clause *clause) {
  struct span host = span_size(clause->host) ? clause->host : span_at(clause->host.begin);
  struct mirror *mirror = mirror_of_host((int)construct->key.device, host);
  /* The runtime also finds a mapping that starts later, if the pointer is its base. */
  if (!mirror && clause->type & MAP_RETURN_POINTER) {
    mirror = mirror_of_host((int)construct->key.device, (struct span){host.begin, UINTPTR_MAX});
    mirror = mirror && mirror->parts->base - mirror->distance <= host.begin ? mirror : NULL;
  }
  if (mirror && clause->type & (MAP_RETURN_POINTER | MAP_STRIDED))
    mirror->escaped = true;
  if (!mirror || clause->allocated || clause->type & MAP_FIRSTPRIVATE)
    return;

  for (int direction = UP; direction <= DOWN; direction++)
    if (span_size(clause->host) && clause->type & (direction == UP ? MAP_TO : MAP_FROM) &&
        !clause->moved[direction])
      mirror->skipped[direction] = clause->site;
  /* An implicit map makes do with whatever part of its variable is present. */
  if (clause->type & MAP_IMPLICIT && span_size(clause->host))
    return;
  struct span named = span_shifted(host, mirror->distance);
  for (const struct part *part = mirror->parts; part < mirror->parts + mirror->part_count; part++)
    if (part->site != clause->site && span_size(span_overlap(part->memory, named)))
      add_link(RECORD_USER, part->site, clause->site, LINK_RANGE,
               extent_of(span_overlap(named, part->memory), part->memory, part->base),
               (int64_t)(clause->base + mirror->distance - part->base),
               span_size(clause->host) > 0);
}

void evidence_link_clauses(const struct construct *construct) {
  for (const struct clause *clause = construct->clauses;
       clause < construct->clauses + construct->count; clause++)
    if (clause->site)
      link_clause(construct, clause);
}

static void judge_upload(const struct mirror *mirror, const struct upload *upload,
                         struct span piece) {
  struct usage *usage = &upload->site->totals.usage;
  struct coverage needed = coverage_of(piece, CONSUMED);
  usage->read = extent_union(usage->read, extent_in_rows(needed, upload->whole, upload->base));
  usage->judged_bytes[UP] += span_size(piece);
  usage->needed_bytes[UP] +=
      (uint64_t)((double)(mirror->escaped ? span_size(piece) : needed.bytes) * upload->fresh_share);
  usage->escaped |= mirror->escaped;
}

static void keep_upload(struct mirror *mirror, struct upload upload) {
  if (!span_size(upload.memory))
    return;
  struct upload *kept = allocate_zeroed(sizeof *kept);
  *kept = upload;
  span_set_add(&mirror->uploads, &kept->memory);
}

static void end_uploads(struct mirror *mirror, struct span span) {
  for (struct upload *found; (found = span_set_find(&mirror->uploads, span));) {
    struct upload before = *found, after = *found;
    struct span piece = span_overlap(found->memory, span);
    judge_upload(mirror, found, piece);
    span_set_remove(&mirror->uploads, &found->memory);
    free(found);
    before.memory.end = piece.begin;
    after.memory.begin = piece.end;
    keep_upload(mirror, before);
    keep_upload(mirror, after);
  }
}

/* For an API call the variable is the copied range itself. */
static uintptr_t base_of(const struct transfer *transfer) {
  uintptr_t begin = transfer->device_memory.begin;
  return transfer->clause ? begin - (transfer->host - transfer->clause->base) : begin;
}

static void note_call_range(const struct transfer *transfer) {
  if (!transfer->clause)
    note_range(transfer->site, transfer->device_memory, base_of(transfer));
}

void evidence_upload(struct mirror *mirror, const struct transfer *transfer) {
  struct span memory = transfer->device_memory;
  end_uploads(mirror, memory);
  if (!transfer->host || (transfer->clause && transfer->clause->type & MAP_FIRSTPRIVATE))
    return;
  note_call_range(transfer);
  keep_upload(mirror, (struct upload){memory, memory, base_of(transfer), transfer->site,
                                      1 - (double)transfer->repeated / (double)span_size(memory),
                                      transfer->clause && transfer->clause->allocated});
}

/* Bytes that go back as they were sent cannot be left out of their upload alone: the download
 * would bring other values in their place. */
static void link_carried_uploads(const struct mirror *mirror, const struct transfer *download,
                                 enum link_part part, struct span rest) {
  for (const struct upload *upload; (upload = span_set_first(&mirror->uploads, rest));) {
    struct span piece = span_overlap(upload->memory, rest), carried = {0};
    rest.begin = piece.end;
    FOR_EACH_RUN(run, piece, WRITTEN)
      if (!run.state)
        carried = span_hull(carried, run.span);
    if (span_size(carried))
      add_link(RECORD_COPY_BACK, upload->site, download->site, part,
               extent_of(carried, upload->whole, upload->base),
               (int64_t)(base_of(download) - upload->base), !upload->with_mapping);
  }
}

void evidence_download(struct mirror *mirror, const struct transfer *transfer) {
  struct span memory = transfer->device_memory;
  struct usage *usage = &transfer->site->totals.usage;
  note_call_range(transfer);
  /* An explicit copy may go anywhere, so all that it brings may be news. */
  bool explicit = !transfer->clause;
  /* A result that the host has overwritten since is needed again. */
  FOR_EACH_RUN(run, memory, WRITTEN | VALID | FILLED)
    if (run.state == (WRITTEN | FILLED))
      shadow_change(run.span, 0, DIRTY | VALID);
    else if (explicit && run.state & FILLED)
      shadow_change(run.span, 0, run.state & WRITTEN ? DIRTY : DIRTY | CONSUMED);

  struct coverage changed = coverage_of(memory, DIRTY);
  struct span results = changed.bytes ? changed.hull : memory;
  link_carried_uploads(mirror, transfer, LINK_BEFORE, (struct span){memory.begin, results.begin});
  link_carried_uploads(mirror, transfer, LINK_RANGE, results);
  link_carried_uploads(mirror, transfer, LINK_AFTER, (struct span){results.end, memory.end});
  usage->written = extent_union(usage->written, extent_in_rows(changed, memory, base_of(transfer)));
  usage->fewest_written =
      usage->judged_bytes[DOWN] ? min_size(usage->fewest_written, changed.bytes) : changed.bytes;
  usage->judged_bytes[DOWN] += span_size(memory);
  usage->needed_bytes[DOWN] += mirror->escaped ? span_size(memory) : changed.bytes;
  usage->escaped |= mirror->escaped;
}

void evidence_settle(struct mirror *mirror) {
  end_uploads(mirror, mirror->memory);
  for (const struct part *part = mirror->parts; part < mirror->parts + mirror->part_count; part++) {
    if (!span_size(mirror->host) || !mirror->slot)
      return;
    struct usage *usage = &part->site->totals.usage;
    struct coverage used = coverage_of(part->memory, USED);
    usage->used = extent_union(usage->used, extent_in_rows(used, part->memory, part->base));
    usage->owned++;
    usage->enclosed_bytes += span_size(used.hull);
    usage->used_bytes += used.bytes;
    usage->escaped |= mirror->escaped;
  }
}
