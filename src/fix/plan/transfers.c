/* Decides which of a region's possible copies are needed. A download is needed where the host's
 * copy may be stale, and an upload where the device's copy may be read before it is replaced. */
#include "fix/plan/planner.h"

#define FOR_EACH_UPDATE(update, attempt)                                                           \
  for (struct update *update = (struct update *)(attempt)->updates->data;                          \
       update && update < (struct update *)(attempt)->updates->data + (attempt)->updates->len;     \
       update++)

static unsigned fetch_step(const struct update *update) {
  return update->fetches_after ? update->visit->last : update->visit->first;
}

/* Lines that #if leaves out may need a copy, but never make one unnecessary. */
static uint32_t replaced_by(const struct update *update) {
  return update->is_whole && update->visit->node->kind != INACTIVE_NODE ? update->certain : 0;
}

static bool fills_region(const struct attempt *attempt, const struct array_use *use) {
  return use->fills && section_covers(&use->section, &attempt->region->section);
}

/* The region's last step and the first of each tail. */
static GArray *ends_of(const struct attempt *attempt) {
  GArray *ends = g_array_new(false, false, sizeof(unsigned));
  g_array_append_val(ends, attempt->region->last->last);
  FOR_EACH(const struct visit, tail, attempt->tails) {
    g_array_append_val(ends, tail->first);
  }
  return ends;
}

static void decide_downloads(struct attempt *attempt, unsigned first, unsigned count, GArray *ends,
                             bool cautious) {
  g_autofree struct effect *effects = g_new0(struct effect, count);
  FOR_EACH(const struct array_use, use, attempt->uses) {
    effects[use->mapping->visit->last - 1 - first].sets |= use->writes ? use->objects : 0;
  }
  FOR_EACH_UPDATE(update, attempt) {
    effects[fetch_step(update) - first].clears |= replaced_by(update);
  }
  g_autofree uint32_t *stale = flow_forwards(attempt->planner->flow, first, count, effects);
  FOR_EACH_UPDATE(update, attempt) {
    update->fetches &= (stale[fetch_step(update) - first] & update->objects) != 0;
  }
  for (unsigned i = 0; i < ends->len; i++) {
    unsigned end = g_array_index(ends, unsigned, i);
    attempt->region->from |= stale[end - first] & (cautious ? ~0U : attempt->array->live[end]);
  }
}

static void decide_uploads(struct attempt *attempt, unsigned first, unsigned count, GArray *ends,
                           bool cautious) {
  struct region *region = attempt->region;
  const struct planned_array *array = attempt->array;
  g_autofree struct effect *effects = g_new0(struct effect, count);
  uint32_t filled = 0, fetched = region->from;
  FOR_EACH(const struct array_use, use, attempt->uses) {
    /* An update before the directive is at its first step, so its own effects come one later. */
    struct effect *effect = &effects[use->mapping->visit->first + 1 - first];
    effect->sets |= use->reads ? use->objects : 0;
    effect->clears |= fills_region(attempt, use) ? certain_in(attempt, use->mapping->pointer) : 0;
    filled |= effect->clears;
  }
  for (unsigned i = 0; i < ends->len; i++)
    effects[g_array_index(ends, unsigned, i) - first].sets |= region->from;
  FOR_EACH_UPDATE(update, attempt) {
    effects[fetch_step(update) - first].sets |= update->fetches ? update->objects : 0;
    fetched |= update->fetches && update->visit->node->kind != INACTIVE_NODE ? update->objects : 0;
    if (update->sends)
      effects[update->visit->last - 1 - first].clears |= replaced_by(update);
  }
  g_autofree uint32_t *needed = flow_backwards(attempt->planner->flow, first, count, effects);
  FOR_EACH_UPDATE(update, attempt) {
    unsigned last = update->visit->last - first;
    update->sends &=
        update->visit->falls_through && ((needed[last] | effects[last].sets) & update->objects);
  }
  /* Memory that nothing has written need not be sent, unless parts of it would come back unset. */
  uint32_t unset = cautious ? 0 : ~array->defined[first] & (filled | ~fetched);
  region->to = array->freedom == ANY_CHANGE ? (needed[0] | effects[0].sets) & ~unset : ~0U;
  region->to &= region->objects;
  region->from &= region->objects;
}

void decide_transfers(struct attempt *attempt) {
  struct region *region = attempt->region;
  unsigned first = region->first->first, count = region->last->last + 1 - first;
  g_autoptr(GArray) ends = ends_of(attempt);
  /* Calls that disagreed about this region now get the one that suits them all. */
  bool cautious = setbacks_at(attempt->planner, region->first) > 0;
  decide_downloads(attempt, first, count, ends, cautious);
  FOR_EACH(const struct resident, resident, attempt->residents) {
    uint32_t objects = objects_in(attempt->array, resident->pointer);
    region->from |= region->from & objects ? objects : 0;
  }
  decide_uploads(attempt, first, count, ends, cautious);
  FOR_EACH(struct resident, resident, attempt->residents) {
    uint32_t objects = objects_in(attempt->array, resident->pointer);
    resident->item.to = region->to & objects;
    resident->item.from = region->from & objects;
    region->cost += frequency_of(attempt->array, region->first) * attempt->parts *
                    (allocation_share + resident->item.to + resident->item.from);
    /* A region that needs no change to a class is the better one, if it copies little more. */
    region->cost += g_slist_length(resident->item.getters);
  }
  FOR_EACH_UPDATE(update, attempt) {
    region->cost += update->cost * (update->fetches + update->sends);
    struct placed placed = {update->visit, update->item};
    placed.insertion.kind = update->fetches_after ? FETCH_AFTER : FETCH_BEFORE;
    if (update->fetches)
      g_array_append_val(region->directives, placed);
    placed.insertion.kind = SEND_AFTER;
    if (update->sends)
      g_array_append_val(region->directives, placed);
  }
}
