#include "inside/trace/attribution.h"

/* A purpose's address is its site's key, so each is written once. */
static const char attachment[] = "pointer attachment", pointer_storage[] = "pointer storage";

static bool fits(const struct clause *clause, const struct event *event) {
  if (clause->host.begin != (uintptr_t)event->host)
    return false;
  if (event->kind == EVENT_ALLOCATE)
    return !clause->allocated && span_size(clause->host) &&
           span_size(clause->host) <= event->bytes && (clause->site || clause->is_storage);
  bool up = event->kind == EVENT_UPLOAD;
  return clause->site && span_size(clause->host) == event->bytes &&
         clause->type & (up ? MAP_TO : MAP_FROM) && !clause->moved[up ? UP : DOWN];
}

static struct clause *nearest_strided(struct construct *construct, uintptr_t address) {
  struct clause *nearest = NULL;
  for (struct clause *clause = construct->clauses; clause < construct->clauses + construct->count;
       clause++)
    if (clause->type & MAP_STRIDED && clause->site && clause->base <= address &&
        (!nearest || clause->base > nearest->base))
      nearest = clause;
  return nearest;
}

/* NULL if the allocation or the copy is the runtime's own. */
static struct clause *match(struct construct *construct, const struct event *event) {
  /* The runtime goes through the clauses forwards or backwards, and a mapper can bring millions,
   * so the search spreads out from the last match. */
  size_t count = construct->count, start = construct->cursor;
  for (size_t distance = 0; distance <= start || start + distance < count; distance++) {
    size_t candidates[] = {start + distance, start - distance};
    for (size_t k = 0; k < 2; k++)
      if (candidates[k] < count && fits(&construct->clauses[candidates[k]], event))
        return &construct->clauses[construct->cursor = candidates[k]];
  }
  return event->kind == EVENT_ALLOCATE ? NULL : nearest_strided(construct, (uintptr_t)event->host);
}

/* The site for a struct's storage is that of its first member which lies in it. */
static struct site_record *storage_site(struct construct *construct, struct clause *storage) {
  struct site_record *first = NULL;
  for (struct clause *member = storage + 1; member < construct->clauses + construct->count;
       member++) {
    if (!member->is_storage && !(member->type & MAP_MEMBER_OF))
      break;
    if (!member->site || !span_size(member->host) || !span_contains(storage->host, member->host)) {
      if (member->is_storage && !span_contains(storage->host, member->host))
        break;
      continue;
    }
    member->allocated = true;
    first = first ? first : member->site;
  }
  return first ? first : construct_runtime_site(construct, pointer_storage);
}

static const char *runtime_purpose(const struct event *event, const struct mapping *mapping) {
  /* Firstprivates go up from the buffer that they were packed in; a pointer's value does not. */
  bool packed = mapping && mapping->site->origin == FROM_RUNTIME && event->kind == EVENT_UPLOAD &&
                event->host == mapping->made_for;
  if (event->bytes != sizeof(void *) || packed)
    return "firstprivate variables";
  return event->kind == EVENT_ALLOCATE ? pointer_storage : attachment;
}

struct cause attribute(struct construct *construct, const struct event *event,
                       const struct mapping *mapping) {
  if (construct->kind == API_CALL || event->kind == EVENT_KERNEL)
    return (struct cause){construct_site(construct, event->device)};
  if (mapping && span_size(mapping->host) &&
      (uintptr_t)event->host + mapping->distance != (uintptr_t)event->device_memory)
    return (struct cause){construct_runtime_site(construct, attachment)};
  struct clause *clause = match(construct, event);
  if (!clause)
    return (struct cause){construct_runtime_site(construct, runtime_purpose(event, mapping))};
  if (event->kind == EVENT_ALLOCATE)
    clause->allocated = true;
  else
    clause->moved[event->kind == EVENT_UPLOAD ? UP : DOWN] = true;
  return (struct cause){clause->is_storage ? storage_site(construct, clause) : clause->site,
                        clause};
}
