#include "inside/audit/ordering.h"

#include "base/basics.h"
#include "inside/audit/arrays.h"

/* Beyond these limits, the audit keeps the latest directives and their first uses. */
enum { MOST_PENDING = 64, MOST_USES = 64, MOST_DEPENDENCES = 16 };
enum { DEPEND_IN = 0x1, DEPEND_ALL_MEMORY = 0x80 };

struct pending_directive {
  const void *thread;
  int level;
  uint64_t serial;
  uint64_t after; /* One bit for each that it depends on, directly or not. */
  struct site_record *site;
  size_t dependence_count, use_count;
  struct dependence dependences[MOST_DEPENDENCES];
  struct data_use uses[MOST_USES];
};

_Thread_local struct pending_directive *running_directive;
_Atomic size_t pending_count;

static struct pending_directive directives[MOST_PENDING];
static uint64_t pending;
static _Atomic uint64_t serials;

#define FOR_EACH_PENDING(directive)                                                                \
  for (struct pending_directive * (directive) = directives;                                        \
       pending && (directive) < directives + MOST_PENDING; (directive)++)                          \
    if (pending & bit_of(directive))

static uint64_t bit_of(const struct pending_directive *directive) {
  return (uint64_t)1 << (directive - directives);
}

static void set_pending(uint64_t bits) {
  pending = bits;
  pending_count = (size_t)__builtin_popcountll(bits);
}

static bool must_follow(const struct pending_directive *earlier, const struct dependence *later) {
  for (size_t i = 0; i < earlier->dependence_count; i++) {
    const struct dependence *own = &earlier->dependences[i];
    if ((own->kind | later->kind) & DEPEND_ALL_MEMORY ||
        (own->address == later->address && (own->kind | later->kind) != DEPEND_IN))
      return true;
  }
  return false;
}

static uint64_t predecessors(const struct dependence *dependences, size_t count) {
  uint64_t found = 0;
  FOR_EACH_PENDING(earlier)
    for (size_t i = 0; i < count; i++)
      if (must_follow(earlier, &dependences[i]))
        found |= bit_of(earlier) | earlier->after;
  return found;
}

static void remember(struct pending_directive *directive, struct data_use use) {
  for (struct data_use *known = directive->uses; known < directive->uses + directive->use_count;
       known++)
    if (known->copy == use.copy && known->writes == use.writes && known->site == use.site &&
        known->host.begin <= use.host.end && use.host.begin <= known->host.end) {
      known->host = span_hull(known->host, use.host);
      return;
    }
  if (directive->use_count < MOST_USES)
    directive->uses[directive->use_count++] = use;
}

/* The oldest hands its uses to another run of the same directive, if only a wait for all of them
 * can end either. */
static void make_room(void) {
  struct pending_directive *oldest = directives, *heir = NULL;
  FOR_EACH_PENDING(directive)
    oldest = directive->serial < oldest->serial ? directive : oldest;
  set_pending(pending & ~bit_of(oldest));
  FOR_EACH_PENDING(other)
    if (other->site == oldest->site && other->thread == oldest->thread &&
        other->level == oldest->level && !other->dependence_count && !oldest->dependence_count &&
        (!heir || other->serial < heir->serial))
      heir = other;
  for (size_t i = 0; heir && i < oldest->use_count; i++)
    remember(heir, oldest->uses[i]);
}

uint64_t ordering_time(void) {
  return serials;
}

struct pending_directive *ordering_add(const struct dependence *dependences, size_t count,
                                       int level) {
  if (count > MOST_DEPENDENCES)
    return NULL;
  if (pending == UINT64_MAX)
    make_room();
  struct pending_directive *directive = &directives[__builtin_ctzll(~pending)];
  FOR_EACH_PENDING(other)
    other->after &= ~bit_of(directive);
  directive->thread = __builtin_thread_pointer();
  directive->level = level;
  directive->serial = serials++;
  directive->after = predecessors(dependences, count);
  directive->site = NULL;
  directive->use_count = 0;
  directive->dependence_count = count;
  for (size_t i = 0; i < count; i++)
    directive->dependences[i] = dependences[i];
  set_pending(pending | bit_of(directive));
  return directive;
}

void ordering_name(struct site_record *site) {
  running_directive->site = site;
}

void ordering_remove(struct pending_directive *directive) {
  set_pending(pending & ~bit_of(directive) & ~directive->after);
}

void ordering_wait_for_own(void) {
  FOR_EACH_PENDING(directive)
    if (directive->thread == __builtin_thread_pointer())
      ordering_remove(directive);
}

void ordering_wait_for_level(int level, uint64_t since) {
  FOR_EACH_PENDING(directive)
    if (directive->level >= level && directive->serial >= since)
      ordering_remove(directive);
}

void ordering_wait_for(const struct dependence *dependences, size_t count) {
  set_pending(pending & ~predecessors(dependences, count));
}

static void compare(const struct pending_directive *earlier, struct data_use use,
                    const struct fault *who) {
  for (const struct data_use *known = earlier->uses; known < earlier->uses + earlier->use_count;
       known++) {
    struct span shared = span_overlap(known->host, use.host);
    if (known->copy != use.copy || !span_size(shared) || !(known->writes || use.writes) ||
        (known->atomic && use.atomic))
      continue;
    struct fault fault = *who;
    fault.kind = UNSYNCHRONIZED;
    fault.site = known->site;
    fault.culprit = earlier->site;
    const struct live_array *array = use.copy ? NULL : array_at(shared.begin);
    fault.array = array ? array->record : NULL;
    fault.memory = shared;
    fault.base = known->base;
    fault.writes = use.writes;
    fault_report(&fault);
    return;
  }
}

void ordering_check(struct data_use use, const struct fault *who) {
  uint64_t ordered = running_directive ? running_directive->after | bit_of(running_directive) : 0;
  FOR_EACH_PENDING(earlier)
    if (!(ordered & bit_of(earlier)))
      compare(earlier, use, who);
  if (running_directive && use.site && span_size(use.host))
    remember(running_directive, use);
}
