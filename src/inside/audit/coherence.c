#include "inside/audit/coherence.h"

#include "base/basics.h"
#include "inside/audit/faults.h"
#include "inside/audit/shadow.h"
#include "inside/core/memory.h"

#include <stdlib.h>
#include <string.h>

enum { HOST_STATE = HOST_CHECKSUM | HOST_STALE | HOST_WATCHED };

/* Host bytes that were left stale when their mapping ended. */
struct ghost {
  struct span host;
  uintptr_t base;
  struct site_record *site;
};
static struct span_set ghosts;

static struct span on_host(const struct mirror *mirror, struct span memory) {
  return span_shifted(memory, -mirror->distance);
}

static bool is_coherent(const struct mirror *mirror) {
  return span_size(mirror->host) && !mirror->escaped;
}

static uint8_t checksum(uint8_t value) {
  return (uint8_t)((value ^ value >> 3 ^ value >> 6) << 2 & HOST_CHECKSUM);
}

/* Another copy has changed, so the devices' copies are out of date, except `current`'s. */
static void outdate_mirrors(struct span host, const struct mirror *current) {
  struct mirror_walk walk = {host};
  for (const struct mirror *mirror; (mirror = mirror_walk_next(&walk));)
    if (mirror != current && is_coherent(mirror))
      shadow_change(span_shifted(span_overlap(host, mirror->host), mirror->distance),
                    READABLE | DIRTY | VALID, 0);
}

__attribute__((target_clones("avx2", "default"))) static void outdate_host(struct span host) {
  const uint8_t *restrict values = (const uint8_t *)host.begin;
  uint8_t *restrict shadow = shadow_of(host.begin);
  for (size_t i = 0; i < span_size(host); i++)
    shadow[i] = (shadow[i] & DEVICE_OWN) | HOST_STALE | checksum(values[i]);
}

static void spread_device_writes(const struct mirror *mirror, struct span memory) {
  if (!is_coherent(mirror))
    return;
  FOR_EACH_RUN(run, memory, DIRTY) {
    if (run.state && !mirror->host_freed)
      outdate_host(on_host(mirror, run.span));
    if (run.state)
      outdate_mirrors(on_host(mirror, run.span), mirror);
  }
}

static void flush_page(struct span page) {
  struct span rest = page;
  for (const struct mirror *mirror; (mirror = mirror_of_memory(rest));) {
    struct span piece = span_overlap(rest, mirror->memory);
    rest.begin = piece.end;
    spread_device_writes(mirror, piece);
  }
  if (in_arena(page.begin))
    return;
  FOR_EACH_RUN(run, page, HOST_CHANGED | HOST_STALE | MAPPED)
    if (run.state == HOST_CHANGED) {
      outdate_mirrors(run.span, NULL);
      shadow_change(run.span, HOST_CHANGED, 0);
    }
}

void coherence_flush(void) {
  shadow_drain_queue(flush_page);
}

/* Whether stale host bytes still hold what they did, and so were not rewritten behind the hooks. */
static bool still_stale(struct span host) {
  const uint8_t *values = (const uint8_t *)host.begin, *shadow = shadow_of(host.begin);
  for (size_t i = 0; i < span_size(host); i++)
    if ((shadow[i] & (HOST_STALE | MAPPED)) == HOST_STALE &&
        (shadow[i] & HOST_CHECKSUM) != checksum(values[i]))
      return false;
  return true;
}

void coherence_upload(struct mirror *mirror, const struct transfer *transfer) {
  struct span memory = transfer->device_memory;
  if (!transfer->host || !transfer->clause || !span_size(mirror->host)) {
    shadow_change(memory, READABLE | DIRTY | WRITTEN | CONSUMED,
                  VALID | FILLED | (transfer->host ? 0 : WRITTEN));
    return;
  }
  mirror->skipped[UP] = NULL;
  mirror->host_freed = false;
  struct span host = on_host(mirror, memory);
  FOR_EACH_RUN(run, host, HOST_STALE) {
    /* Sending old values over this device's own results is a reset. Any other stale host data
     * stays stale on the device. */
    struct span target = span_shifted(run.span, mirror->distance);
    bool stale = run.state && !(*shadow_of(target.begin) & DIRTY) && still_stale(run.span);
    shadow_change(target, READABLE | DIRTY | VALID | WRITTEN | CONSUMED,
                  stale ? FILLED : VALID | FILLED);
    if (!stale)
      shadow_change(run.span, HOST_STATE, HOST_WATCHED);
  }
}

static void report_clobbering(const struct transfer *transfer, uintptr_t base) {
  struct span memory = transfer->device_memory, unwritten = {0};
  size_t bytes = 0, longest = 0;
  FOR_EACH_RUN(run, memory, FILLED)
    if (!run.state) {
      unwritten = span_hull(unwritten, run.span);
      bytes += span_size(run.span);
      longest = max_size(longest, span_size(run.span));
    }
  struct fault_record *record =
      fault_report((struct fault){CLOBBERED, transfer->site, .memory = unwritten, base});
  record->bytes += bytes;
  if (longest <= record->longest_run)
    return;
  record->longest_run = longest;
  record->pattern_first = (int64_t)(unwritten.begin - base);
  memset(record->pattern, 0, sizeof record->pattern);
  for (size_t i = 0; i < min_size(PATTERN_BYTES, span_size(unwritten)); i++)
    record->pattern[i / 8] |= (uint8_t)(!(*shadow_of(unwritten.begin + i) & FILLED) << i % 8);
}

/* A device's pointer is the same as the host's if it leads to the copy of what that one does. */
static bool same_values(const struct mirror *mirror, struct span memory) {
  for (uintptr_t at = memory.begin; at < memory.end; at++) {
    if (*(const char *)at == *(const char *)(at - mirror->distance))
      continue;
    struct span word = span_of((void *)(at / sizeof(void *) * sizeof(void *)), sizeof(void *));
    if (!span_contains(mirror->memory, word))
      return false;
    uintptr_t pointer = *(const uintptr_t *)word.begin,
              host_pointer = *(const uintptr_t *)(word.begin - mirror->distance);
    const struct slot *slot = arena_slot_at(pointer);
    if (!slot || !slot->owner ||
        pointer - ((const struct mirror *)slot->owner)->distance != host_pointer)
      return false;
  }
  return true;
}

void coherence_download(struct mirror *mirror, const struct transfer *transfer) {
  struct span memory = transfer->device_memory,
              host = span_of((void *)transfer->host, span_size(memory));
  uintptr_t base = transfer->clause ? transfer->clause->base + mirror->distance : memory.begin;
  bool unwritten = false;
  FOR_EACH_RUN(run, memory, DIRTY | VALID | FILLED) {
    unwritten |= !(run.state & FILLED);
    if (!transfer->clause || !is_coherent(mirror))
      continue;
    if (run.state == FILLED && !mirror->host_freed && !same_values(mirror, run.span))
      fault_report((struct fault){STALE_DOWNLOAD, transfer->site,
                                  mirror_part(mirror, run.span.begin)->site, run.span, base});
    if (run.state & DIRTY)
      outdate_mirrors(on_host(mirror, run.span), mirror);
  }
  if (unwritten && !mirror->escaped)
    report_clobbering(transfer, base);

  if (!transfer->clause) {
    shadow_change(memory, DIRTY, 0);
    mapwise_audit_host_access(host.begin, span_size(host), true, NULL);
    return;
  }
  mirror->skipped[DOWN] = NULL;
  mirror->host_freed = false;
  shadow_change(memory, DIRTY, VALID);
  shadow_change(host, HOST_STATE, HOST_WATCHED);
}

static void drop_ghosts(struct span host) {
  for (struct ghost *ghost; (ghost = span_set_find(&ghosts, host));) {
    span_set_remove(&ghosts, &ghost->host);
    free(ghost);
  }
}

static void leave_ghost(const struct mirror *mirror, struct span memory) {
  const struct part *part = mirror_part(mirror, memory.begin);
  struct ghost *ghost = allocate_zeroed(sizeof *ghost);
  *ghost = (struct ghost){on_host(mirror, memory), part->base - mirror->distance, part->site};
  drop_ghosts(ghost->host);
  span_set_add(&ghosts, &ghost->host);
}

static void keep_differences(const struct mirror *mirror, struct span memory) {
  const uint8_t *device_values = (const uint8_t *)memory.begin;
  const uint8_t *host_values = (const uint8_t *)(memory.begin - mirror->distance);
  uint8_t *shadow = shadow_of(memory.begin - mirror->distance);
  for (size_t i = 0; i < span_size(memory); i++)
    shadow[i] = (shadow[i] & DEVICE_OWN) |
                (device_values[i] == host_values[i] ? 0 : HOST_STALE | checksum(host_values[i]));
}

void coherence_unmap(struct mirror *mirror) {
  if (!span_size(mirror->host))
    return;
  struct span lost = {0};
  FOR_EACH_RUN(run, mirror->memory, DIRTY)
    if (run.state && is_coherent(mirror) && !mirror->host_freed) {
      keep_differences(mirror, run.span);
      lost = span_hull(lost, run.span);
    }
  if (span_size(lost))
    leave_ghost(mirror, lost);
  /* Host writes need watching only while some device has a copy. */
  struct mirror_walk walk = {mirror->host};
  for (const struct mirror *other; (other = mirror_walk_next(&walk));)
    if (other != mirror)
      return;
  shadow_change(mirror->host, HOST_WATCHED, 0);
}

void coherence_forget(struct span host) {
  drop_ghosts(host);
  FOR_EACH_RUN(run, host, DEVICE_OWN | HOST_STALE | HOST_WATCHED)
    if (run.state)
      shadow_set(run.span, 0);
  /* A mapping outlives its host memory, and whatever is put there next will find it present. */
  struct mirror_walk walk = {host};
  for (struct mirror *mirror; (mirror = mirror_walk_next(&walk));) {
    mirror->host_freed = true;
    shadow_set(span_overlap(host, mirror->host), HOST_WATCHED);
  }
}

void coherence_stale_device_read(struct mirror *mirror, struct span memory, const void *access) {
  struct span host = on_host(mirror, memory);
  bool host_is_stale = false;
  FOR_EACH_RUN(run, host, HOST_STALE)
    host_is_stale |= run.state;
  if (host_is_stale || !same_values(mirror, memory)) {
    const struct part *part = mirror_part(mirror, memory.begin);
    const struct ghost *ghost = host_is_stale ? span_set_find(&ghosts, host) : NULL;
    if (ghost)
      fault_report((struct fault){STALE_ON_HOST, ghost->site, part->site, host, ghost->base, access,
                                  .after_unmap = true});
    else
      fault_report((struct fault){STALE_ON_DEVICE, part->site, mirror->skipped[UP], memory,
                                  part->base, access});
  }
  shadow_change(memory, 0, VALID);
  if (!host_is_stale)
    shadow_change(host, 0, HOST_WATCHED);
}

void coherence_stale_host_read(struct span host, const void *access) {
  uintptr_t line = host.begin / 64 * 64;
  struct span nearby = span_hull(host, (struct span){line, line + 64});
  struct fault fault = {STALE_ON_HOST, .memory = host, .access = access};
  if (!still_stale(nearby)) {
    FOR_EACH_RUN(run, nearby, HOST_STALE)
      if (run.state)
        mapwise_audit_host_access(run.span.begin, span_size(run.span), true, NULL);
    return;
  }

  struct mirror_walk walk = {host};
  for (const struct mirror *mirror; !fault.site && (mirror = mirror_walk_next(&walk));) {
    struct span memory = span_shifted(span_overlap(host, mirror->host), mirror->distance);
    if (!(*shadow_of(memory.begin) & DIRTY))
      continue;
    /* It stays marked, because the next kernel may well change it. */
    if (mirror->escaped || same_values(mirror, memory))
      return;
    const struct part *part = mirror_part(mirror, memory.begin);
    fault.site = part->site;
    fault.other = mirror->skipped[DOWN];
    fault.base = part->base - mirror->distance;
  }
  const struct ghost *ghost = fault.site ? NULL : span_set_find(&ghosts, host);
  if (ghost) {
    fault.site = ghost->site;
    fault.base = ghost->base;
    fault.after_unmap = true;
  }
  if (fault.site)
    fault_report(fault);
  shadow_change(host, HOST_STATE, HOST_WATCHED);
}
