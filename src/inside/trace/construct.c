#include "inside/trace/construct.h"

#include "base/basics.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"

#include <stdlib.h>
#include <string.h>

_Thread_local struct construct *current_construct;

static struct clause *append(struct construct *construct, void *base, void *begin, int64_t size,
                             uint64_t type) {
  if (construct->count == construct->capacity) {
    bool was_inline = construct->clauses == construct->inline_clauses;
    construct->capacity *= 2;
    construct->clauses = reallocate(was_inline ? NULL : construct->clauses,
                                    construct->capacity * sizeof(struct clause));
    if (was_inline)
      memcpy(construct->clauses, construct->inline_clauses, sizeof construct->inline_clauses);
  }
  struct clause *clause = &construct->clauses[construct->count++];
  /* A strided section's `begin` is a description of it, and its size counts dimensions. */
  *clause =
      (struct clause){.host = type & MAP_STRIDED ? span_of(base, 0) : span_of(begin, (size_t)size),
                      .base = type & MAP_POINTEE && base ? *(uintptr_t *)base : (uintptr_t)base,
                      .type = type};
  return clause;
}

static void init(struct construct *construct, enum construct_kind kind, struct site_key key,
                 const void *caller) {
  construct->kind = kind;
  construct->call = CALL_COPY;
  construct->key = key;
  construct->caller = caller;
  construct->kernel = construct->newly_present = NULL;
  construct->clauses = construct->inline_clauses;
  construct->capacity = INLINE_CLAUSES;
  construct->count = construct->cursor = 0;
  construct->launched = false;
}

static struct site_record *new_site(const struct construct *construct, struct site_key key,
                                    enum site_origin origin, const char *name, uint64_t map_type) {
  struct site_record *site = site_new(key, origin, name, map_type, construct->caller);
  site->kernel = ledger_text(sites_kernel_name(construct->kernel));
  return site;
}

static void count_execution(const struct construct *construct, const struct clause *clause) {
  clause->site->totals.executions[construct->kind]++;
  clause->site->totals.named_bytes += span_size(clause->host);
}

static bool is_marked_descriptor(const char *name, uint64_t type) {
  return name && !(type & MAP_POINTEE) && strstr(name, ";" DESCRIPTOR_MARK);
}

/* Flang maps an array as its descriptor and then its data, under one name. */
static bool is_descriptor(const struct map_arguments *maps, size_t i, size_t count) {
  uint64_t type = (uint64_t)maps->types[i];
  if (maps->names && is_marked_descriptor(maps->names[i], type))
    return true;
  return maps->names && i + 1 < count && maps->names[i] == maps->names[i + 1] &&
         type & MAP_MEMBER_OF && !(type & MAP_POINTEE) &&
         (uint64_t)maps->types[i + 1] & MAP_POINTEE;
}

/* Without debug information a directive is known by its call. The optimiser merges the calls of
 * directives in different branches, which then differ only in what they pass. */
static uintptr_t signature_of(const struct map_arguments *maps, size_t count, const void *kernel) {
  uintptr_t signature = (uintptr_t)kernel;
  for (size_t i = 0; i < count; i++)
    signature = signature * 31 + (uint64_t)maps->types[i];
  return signature;
}

void construct_init_directive(struct construct *construct, enum construct_kind kind,
                              const struct source_location *location, int device, size_t count,
                              const struct map_arguments *maps, const void *caller,
                              const void *kernel) {
  /* The two ends of a `target data` region share their names, and so their sites. */
  struct site_key key = {location ? location->text : NULL,
                         maps->names ? (const void *)maps->names : caller, device, (uint32_t)count,
                         maps->names ? (uintptr_t)kernel : signature_of(maps, count, kernel)};
  init(construct, kind, key, caller);
  construct->kernel = kernel;
  construct->maps = maps;
  struct site_record **sites = sites_of(key) + 1;
  for (size_t i = 0; i < count; i++) {
    uint64_t type = (uint64_t)maps->types[i];
    if (type & (MAP_LITERAL | MAP_ATTACH))
      continue;
    struct clause *clause =
        append(construct, maps->bases[i], maps->begins[i], maps->sizes[i], type);
    clause->under_mapper = maps->mappers && maps->mappers[i];
    clause->is_storage = !(type & (MAP_TO | MAP_FROM)) && i + 1 < count &&
                         (uint64_t)maps->types[i + 1] >> MAP_MEMBER_SHIFT == i + 1;
    if (clause->is_storage || clause->under_mapper)
      continue;
    if (!sites[i])
      sites[i] =
          new_site(construct, key, is_descriptor(maps, i, count) ? FROM_DESCRIPTOR : FROM_CLAUSE,
                   maps->names ? maps->names[i] : NULL, type);
    clause->site = sites[i];
    count_execution(construct, clause);
  }
}

void construct_init_call(struct construct *construct, enum call_kind call, const char *function,
                         const void *caller) {
  init(construct, API_CALL, (struct site_key){function, caller}, caller);
  construct->call = call;
  construct->function = function;
}

/* A site beside the directive's own, told apart by `identity`. */
static struct site_record **side_slot(const struct construct *construct, uintptr_t identity) {
  struct site_key key = construct->key;
  key.variant ^= scramble(identity);
  key.clause_count = 0;
  return sites_of(key);
}

void construct_add_component(struct construct *construct, void *base, void *begin, int64_t size,
                             int64_t type, const char *name) {
  struct clause *clause = append(construct, base, begin, size, (uint64_t)type);
  clause->under_mapper = true;
  /* A mapper's entries without a direction set storage aside, or release it. */
  clause->is_storage = !(clause->type & (MAP_TO | MAP_FROM | MAP_POINTEE));
  if (clause->is_storage)
    return;
  struct site_record **site =
      side_slot(construct, (uintptr_t)name + (clause->type & MAP_POINTEE) + 1);
  if (!*site)
    *site = new_site(construct, construct->key,
                     is_marked_descriptor(name, clause->type) ? FROM_DESCRIPTOR : FROM_MAPPER, name,
                     clause->type);
  clause->site = *site;
  clause->allocated = construct->launched;
  if (!construct->launched)
    count_execution(construct, clause);
}

void construct_close(struct construct *construct) {
  bool maps = construct->kind == KERNEL_CONSTRUCT || construct->kind == ENTER_CONSTRUCT;
  for (struct clause *clause = construct->clauses; clause < construct->clauses + construct->count;
       clause++)
    if (maps && clause->site && span_size(clause->host) && !clause->allocated &&
        !clause->moved[UP] && !clause->moved[DOWN] && clause->type & (MAP_TO | MAP_FROM) &&
        !(clause->type & MAP_FIRSTPRIVATE) && clause->site->totals.present++ == 0)
      construct->newly_present = (const void *)clause->host.begin;
  if (construct->clauses != construct->inline_clauses)
    free(construct->clauses);
}

struct site_record *construct_site(struct construct *construct, int device) {
  struct site_key key = construct->key;
  key.device = device;
  struct site_record **site = sites_of(key);
  if (*site)
    return *site;
  if (construct->kind != API_CALL)
    return *site = new_site(construct, key, FROM_DIRECTIVE, NULL, 0);
  key.location = NULL;
  return *site = new_site(construct, key, construct->call == CALL_LIBRARY ? FROM_LIBRARY : FROM_API,
                          construct->function, 0);
}

struct site_record *construct_runtime_site(struct construct *construct, const char *purpose) {
  struct site_record **site = side_slot(construct, (uintptr_t)purpose);
  if (!*site)
    *site = new_site(construct, construct->key, FROM_RUNTIME, purpose, 0);
  return *site;
}
