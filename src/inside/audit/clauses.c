#include "inside/audit/clauses.h"

#include "inside/audit/evidence.h"
#include "inside/audit/host_accesses.h"
#include "inside/audit/libraries.h"
#include "inside/audit/objects.h"
#include "inside/audit/stale.h"

#define FOR_EACH_CLAUSE(clause, construct)                                                         \
  for (const struct clause *(clause) = (construct)->clauses;                                       \
       (clause) < (construct)->clauses + (construct)->count; (clause)++)                           \
    if ((clause)->site && is_users_data((clause)->site))

static bool copies(const struct construct *construct, const struct clause *clause, int direction) {
  return span_size(clause->host) && clause->type & (direction == UP ? MAP_TO : MAP_FROM) &&
         construct->kind != (direction == UP ? EXIT_CONSTRUCT : ENTER_CONSTRUCT);
}

/* The buffer is left over from an object that had this address before. */
static void adopt(struct device_buffer *buffer) {
  buffer->host_freed = false;
  buffer->left_over = true;
  shadow_mark_pages(buffer->host, CARD_MARKED);
  shadow_change(buffer->memory, READ_SEEN | WRITE_SEEN | DIRTY | VALID, 0);
}

static void check_clause(const struct construct *construct, const struct clause *clause) {
  struct device_buffer *buffer = buffer_of_clause(construct->key.device, clause);
  bool moves = copies(construct, clause, UP) || copies(construct, clause, DOWN);
  if (buffer && buffer->host_freed && span_size(clause->host) &&
      construct->kind != EXIT_CONSTRUCT &&
      object_at(clause->host.begin, false).storage != STORAGE_UNKNOWN)
    adopt(buffer);
  if (buffer)
    libraries_check_buffer(buffer);
  if (!span_size(clause->host) || !clause->host.begin || in_arena(clause->host.begin) ||
      (construct->kind == EXIT_CONSTRUCT && !moves) || (buffer && buffer->host_freed))
    return;
  struct live_array *array = array_for(clause->host, clause->site);
  /* Device memory alone may be as large as the program likes. */
  if (moves || clause->type & MAP_TO)
    array_check_bounds(array, clause->host, clause->base, clause->site, construct->stack);
  if (buffer && !(clause->type & MAP_IMPLICIT) && !span_contains(buffer->host, clause->host))
    fault_report(&(struct fault){MAP_OUT_OF_RANGE, clause->site, buffer->parts->site, clause->host,
                                 clause->base, .outer = construct->stack, .array = array->record});
  if (!buffer && (construct->kind == UPDATE_CONSTRUCT || construct->kind == EXIT_CONSTRUCT))
    array->absent_copy[copies(construct, clause, UP) ? UP : DOWN] = clause->site;
}

/* Only the compiler pass knows whether a kernel needs the old value of such a scalar. */
static bool is_lost_scalar(struct span host) {
  return 2 * span_size(stale_lost_scalar(host.begin)) > span_size(host);
}

void clauses_check(const struct construct *construct) {
  FOR_EACH_CLAUSE(clause, construct) {
    if (!(clause->type & MAP_FIRSTPRIVATE))
      check_clause(construct, clause);
    else if (!is_lost_scalar(clause->host))
      host_access(clause->host, false, construct->caller, NULL);
  }
}

/* LLVM keeps some data mapped that the program has exited as often as it has entered. */
static void count_hold(const struct construct *construct, const struct clause *clause,
                       struct device_buffer *buffer) {
  if (!span_size(clause->host) || buffer->held_at == history_time() ||
      (construct->kind != ENTER_CONSTRUCT && construct->kind != EXIT_CONSTRUCT))
    return;
  buffer->held_at = history_time();
  buffer->holds = construct->kind == ENTER_CONSTRUCT ? buffer->holds + 1
                  : clause->type & MAP_DELETE        ? 0
                                                     : buffer->holds - 1;
  if (buffer->holds == 0 && buffer->mapping)
    mapping_is_no_leak(buffer->mapping);
}

static void link_clause(const struct construct *construct, const struct clause *clause,
                        struct device_buffer *buffer) {
  count_hold(construct, clause, buffer);
  if (clause->type & (MAP_RETURN_POINTER | MAP_STRIDED))
    buffer->escaped = true;
  if (clause->allocated)
    return;
  const struct live_array *array = array_at(buffer->host.begin);
  if (array && construct->kind != UPDATE_CONSTRUCT && construct->kind != EXIT_CONSTRUCT)
    history_step(STEP_PRESENT, array->record, clause->site, construct->stack);
  for (int direction = UP; direction <= DOWN; direction++)
    if (copies(construct, clause, direction) && !clause->moved[direction] &&
        !(clause->type & MAP_IMPLICIT))
      buffer->skipped[direction] = clause->site;
  evidence_found_present(buffer, clause);
}

void clauses_link(const struct construct *construct) {
  FOR_EACH_CLAUSE(clause, construct) {
    struct device_buffer *buffer = buffer_of_clause(construct->key.device, clause);
    if (buffer)
      link_clause(construct, clause, buffer);
  }
}

void clauses_note_ranges(const struct construct *construct) {
  FOR_EACH_CLAUSE(clause, construct)
    evidence_note_range(clause);
}

struct site_record *clause_releasing(const struct construct *construct,
                                     const struct device_buffer *buffer) {
  /* A mapper can bring millions of clauses. */
  if (construct && construct->count <= 1000)
    FOR_EACH_CLAUSE(clause, construct)
      if (span_size(span_overlap(clause->host, buffer->host)))
        return clause->site;
  return NULL;
}
