/* Starts the audit in a process, and passes the tracer's events to the parts that need them. */
#include "inside/audit/coherence.h"
#include "inside/audit/evidence.h"
#include "inside/audit/faults.h"
#include "inside/audit/heap.h"
#include "inside/audit/images.h"
#include "inside/audit/kernels.h"
#include "inside/audit/shadow.h"
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/trace/tracing.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The runtime is about to abort on a map that reaches past what is present, so this comes first. */
static void check_extensions(const struct construct *construct) {
  for (const struct clause *clause = construct->clauses;
       clause < construct->clauses + construct->count; clause++) {
    const struct mirror *mirror =
        clause->site ? mirror_of_host((int)construct->key.device, clause->host) : NULL;
    bool harmless = clause->type & (MAP_IMPLICIT | MAP_FIRSTPRIVATE) ||
                    (construct->kind == EXIT_CONSTRUCT && !(clause->type & MAP_FROM));
    if (mirror && !harmless && !span_contains(mirror->host, clause->host))
      fault_report((struct fault){MAP_OUT_OF_RANGE, clause->site, mirror->parts->site, clause->host,
                                  clause->base});
  }
}

static void construct_begins(const struct construct *construct) {
  heap_catch_up();
  coherence_flush();
  check_extensions(construct);
  evidence_note_ranges(construct);
  if (construct->kind == EXIT_CONSTRUCT || construct->kind == UPDATE_CONSTRUCT)
    evidence_link_clauses(construct);
}

static void construct_ends(const struct construct *construct) {
  /* A mapper's clauses are known only by now. */
  evidence_note_ranges(construct);
  if (construct->kind == ENTER_CONSTRUCT)
    evidence_link_clauses(construct);
  heap_catch_up();
  coherence_flush();
}

static void launching(const struct construct *construct) {
  evidence_link_clauses(construct);
  coherence_flush();
  kernel_begins(construct);
}

static void releasing(struct mapping *mapping) {
  struct mirror *mirror = mapping->audit;
  if (!mirror)
    return;
  evidence_settle(mirror);
  coherence_unmap(mirror);
  mirror_retire(mirror);
}

/* The mirror that a copy lies in. One that reaches past its end is a fault of its own. */
static struct mirror *mirror_for(const struct transfer *transfer) {
  struct span memory = transfer->device_memory;
  const struct slot *slot = arena_slot_at(memory.begin);
  struct mirror *mirror = slot ? slot->owner : mirror_of_memory(memory);
  if (!mirror || (span_contains(mirror->memory, memory) && (!slot || slot->in_use)))
    return mirror;
  if (!transfer->clause)
    fault_report((struct fault){MAP_OUT_OF_RANGE, transfer->site, mirror->parts->site, memory,
                                mirror->memory.begin});
  return NULL;
}

static void downloading(const struct transfer *transfer) {
  struct mirror *mirror = mirror_for(transfer);
  if (mirror && transfer->host) {
    evidence_download(mirror, transfer);
    coherence_download(mirror, transfer);
  } else if (mirror) {
    /* On its way to another device. */
    shadow_change(transfer->device_memory, 0, USED | CONSUMED);
  } else if (transfer->host) {
    mapwise_audit_host_access(transfer->host, span_size(transfer->device_memory), true, NULL);
  }
}

static void transferred(const struct transfer *transfer) {
  struct mirror *mirror = transfer->direction == UP ? mirror_for(transfer) : NULL;
  if (!mirror)
    return;
  if (transfer->site->origin == FROM_RUNTIME) {
    shadow_change(transfer->device_memory, 0, VALID | FILLED);
    return;
  }
  evidence_upload(mirror, transfer);
  coherence_upload(mirror, transfer);
}

static void address_escapes(uintptr_t address) {
  struct mirror *mirror = mirror_of_memory(span_at(address));
  if (mirror)
    mirror->escaped = true;
}

static void process_ends(void) {
  struct span rest = {0, UINTPTR_MAX};
  for (struct mirror *mirror; (mirror = mirror_of_memory(rest)); rest.begin = mirror->memory.end)
    evidence_settle(mirror);
}

static const struct subscriber audit = {.library_loaded = images_note_library,
                                        .image_loaded = images_note_image,
                                        .construct_begins = construct_begins,
                                        .construct_ends = construct_ends,
                                        .allocating = mirror_prepare,
                                        .allocated = mirror_create,
                                        .releasing = releasing,
                                        .downloading = downloading,
                                        .transferred = transferred,
                                        .kernel_begins = launching,
                                        .kernel_ends = kernel_ends,
                                        .address_escapes = address_escapes,
                                        .process_ends = process_ends};

/* Every program and library from `mapwise cc` calls this first. */
EXPORT void mapwise_audit_start(void) {
  if (shadow_ready)
    return;
  if (!shadow_reserve()) {
    (void)fprintf(stderr,
                  "mapwise: this audit build cannot reserve its shadow memory: %m. It needs "
                  "19 TiB of address space: lift 'ulimit -v', and vm.overcommit_memory=2\n");
    _exit(2);
  }
  if (!tracing())
    return;
  heap_watch_runtime();
  ledger->audited = true;
  subscriber = &audit;
}
