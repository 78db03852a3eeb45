#include "inside/audit/host_pointers.h"

#include "base/basics.h"
#include "inside/audit/arrays.h"
#include "inside/audit/buffers.h"
#include "inside/audit/faults.h"
#include "inside/audit/hooked_code.h"
#include "inside/audit/images.h"
#include "inside/audit/kernels.h"
#include "inside/audit/objects.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/modules.h"
#include "llvm/image_path.h"

#include <string.h>

enum { POINTERS_SEARCHED = 512 };
static const size_t largest_object = 64 * GIB;

/* What may be marked as the device's own around an address; empty if it is the host's. On the host
 * offload device a kernel runs on the host's threads. */
static struct span own_memory_at(uintptr_t address) {
  struct span line = span_of((void *)(address / LINE_BYTES * LINE_BYTES), LINE_BYTES), none = {0};
  uintptr_t thread_storage = (uintptr_t)__builtin_thread_pointer(),
            launch = (uintptr_t)kernel.construct;
  const struct audited_thread *thread = thread_at(address);
  if (thread && thread == kernel.launcher && address < launch) {
    kernel.lowest_mark = min_size(kernel.lowest_mark, line.begin);
    return span_overlap(line, (struct span){0, launch});
  }
  if (address < thread_storage && thread_storage - address < 16 * KIB && thread != kernel.launcher)
    return line;
  if (thread)
    return thread == kernel.launcher || thread->is_main ||
                   object_at(address, false).storage == STORAGE_STACK
               ? none
               : line;
  /* A thread that was there before the audit has a stack of unknown bounds. */
  if ((address < thread_storage && thread_storage - address < 16 * KIB) ||
      (!own_thread && address - (uintptr_t)__builtin_frame_address(0) < MIB))
    return line;
  struct module_place place;
  return module_of(address, &place) && (is_system_module(place.name) || is_image_path(place.name))
             ? line
             : none;
}

/* The pointer that most likely led to an address: the nearest one at or below it. */
struct suspect {
  uintptr_t address, lowest, pointer;
  struct fault fault;
};

static void consider(struct suspect *suspect, uintptr_t pointer, struct fault fault) {
  if (pointer <= suspect->address && pointer > suspect->pointer && pointer >= suspect->lowest) {
    suspect->pointer = pointer;
    suspect->fault = fault;
  }
}

static void consider_contents(struct suspect *suspect, const struct device_buffer *buffer,
                              uintptr_t from) {
  uintptr_t first = round_up(max_size(from, buffer->memory.begin), sizeof(void *));
  uintptr_t end = min_size(buffer->memory.end, first + POINTERS_SEARCHED * sizeof(void *));
  for (uintptr_t at = first; at + sizeof(void *) <= end; at += sizeof(void *)) {
    const struct buffer_part *part = buffer_part_at(buffer, at);
    if (*shadow_of(at) & READ_SEEN)
      consider(
          suspect, *(const uintptr_t *)at,
          (struct fault){HOST_POINTER_IN_STRUCT, part->site, .memory = span_at(at), part->base});
  }
}

static void consider_clause(struct suspect *suspect, const struct clause *clause) {
  const struct device_buffer *buffer = buffer_of_host(kernel.device, span_at(clause->host.begin));
  if (buffer)
    consider_contents(suspect, buffer, clause->host.begin + buffer->distance);
  else if (clause->site && !span_size(clause->host))
    consider(suspect, clause->host.begin,
             (struct fault){HOST_POINTER, clause->site, .memory = span_at(suspect->address),
                            clause->host.begin});
  else if (clause->site && clause->type & MAP_FIRSTPRIVATE)
    for (size_t i = 0; i < min_size(span_size(clause->host) / sizeof(void *), POINTERS_SEARCHED);
         i++) {
      uintptr_t at = clause->host.begin + i * sizeof(void *), pointer;
      memcpy(&pointer, (const void *)at, sizeof pointer);
      consider(suspect, pointer,
               (struct fault){HOST_POINTER_IN_STRUCT, clause->site, .memory = span_at(at),
                              clause->base});
    }
}

/* `is_device_ptr` and `firstprivate` pass a pointer as it is. */
static void consider_literals(struct suspect *suspect) {
  const struct map_arguments *maps = kernel.construct->maps;
  for (size_t i = 0; maps->names && i < kernel.construct->key.clause_count; i++)
    if (((uint64_t)maps->types[i] & (MAP_LITERAL | MAP_IMPLICIT)) == MAP_LITERAL)
      consider(suspect, (uintptr_t)maps->bases[i],
               (struct fault){HOST_POINTER, kernel.site, .name = maps->names[i]});
}

static void report_host_pointer(uintptr_t address, bool writes, const void *access) {
  struct host_object object = object_at(address, false);
  const char *link = span_size(object.memory) ? images_link_variable(object.memory.begin) : NULL;
  struct suspect suspect = {
      address, address - min_size(address, largest_object),
      .fault = {link ? UNMAPPED_LINK_VARIABLE : HOST_POINTER, kernel.site, .name = link}};
  if (span_size(object.memory))
    suspect.lowest = object.memory.begin - LINE_BYTES;
  for (size_t i = 0; i < kernel.construct->count && !link; i++)
    consider_clause(&suspect, &kernel.construct->clauses[i]);
  if (!link)
    consider_literals(&suspect);
  for (const struct device_buffer *global = NULL; !link && (global = buffer_next_global(global));)
    consider_contents(&suspect, global, 0);
  struct live_array *array = array_at(address);
  const struct device_buffer *bypassed = buffer_of_host(kernel.device, span_at(address));
  if (array)
    array->bypassed = true;
  struct fault *fault = &suspect.fault;
  fault->array = array ? array->record : NULL;
  fault->other = bypassed ? bypassed->parts->site : NULL;
  fault->kernel = kernel.site;
  fault->access = access;
  fault->outer = kernel.construct->stack;
  fault->by_kernel = true;
  fault->writes = writes;
  kernel.follows_member |= fault->kind == HOST_POINTER_IN_STRUCT;
  struct fault_record *record = fault_report(fault);
  if (fault->kind == HOST_POINTER && span_contains(object.memory, span_at(fault->base)))
    record->bytes = max_size(record->bytes, object.memory.end - fault->base);
}

void kernel_touches_other_memory(struct span span, bool writes, const void *access) {
  /* One search for each access in the code and each kernel is enough. */
  static struct {
    const void *access, *kernel;
  } reported[64];
  typeof(*reported) *recent = &reported[(uintptr_t)access % COUNT_OF(reported)];

  for (uintptr_t at = span.begin; at < span.end;) {
    bool may_use_host = ledger->shared_memory || !kernel.construct;
    struct span own = may_use_host ? page_around(at) : own_memory_at(at);
    if (!span_size(own)) {
      if (recent->access != access || recent->kernel != kernel.site)
        report_host_pointer(at, writes, access);
      *recent = (typeof(*recent)){access, kernel.site};
      return;
    }
    FOR_EACH_LINE(line, own)
      shadow_update(line.at, line.bytes & ~shadow_having(line.at, MAPPED), 0, DEVICE_OWN);
    at = own.end;
  }
}
