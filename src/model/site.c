#include "model/site.h"

#include <inttypes.h>

static const char *const map_type_names[] = {[TO_MAP] = "to",
                                             [FROM_MAP] = "from",
                                             [TOFROM_MAP] = "tofrom",
                                             [ALLOC_MAP] = "alloc",
                                             [RELEASE_MAP] = "release",
                                             [DELETE_MAP] = "delete",
                                             [FIRSTPRIVATE_MAP] = "firstprivate",
                                             [KERNEL_MAP] = "kernel",
                                             [PEER_MAP] = "device-to-device"};

static const char *const directive_names[] = {[TARGET] = "target",
                                              [TARGET_DATA] = "target data",
                                              [TARGET_ENTER_DATA] = "target enter data",
                                              [TARGET_EXIT_DATA] = "target exit data",
                                              [TARGET_UPDATE] = "target update"};

static const char *const origin_names[] = {
    [FROM_CLAUSE] = "clause",    [FROM_MAPPER] = "mapper",   [FROM_DESCRIPTOR] = "descriptor",
    [FROM_DIRECTIVE] = "kernel", [FROM_RUNTIME] = "runtime", [FROM_API] = "api",
    [FROM_LIBRARY] = "library",  [FROM_GLOBAL] = "global"};

static const char *const language_names[] = {[C_FAMILY] = "c", [FORTRAN] = "fortran"};

static const struct field cost_fields[] = {
    FIELD(struct site_cost, "count", count, ALWAYS),
    FIELD(struct site_cost, "bytes", bytes, ALWAYS),
    FIELD(struct site_cost, "seconds", seconds, ALWAYS),
    NESTED(struct site_cost, "partner", partner, IF_SET, STRUCT_FIELD, &location_schema),
};
static const struct schema cost_schema = SCHEMA(struct site_cost, cost_fields);

#define COST(name, member)                                                                         \
  NESTED(struct site_costs, name, member, IF_SET, STRUCT_FIELD, &cost_schema)
static const struct field costs_fields[] = {
    COST("sent_again", waste[SENT_AGAIN]), COST("fetched_again", waste[FETCHED_AGAIN]),
    COST("sent_back", waste[SENT_BACK]),   COST("sent_in_vain", waste[SENT_IN_VAIN]),
    COST("peer_copies", peer_copies),      COST("pageable_copies", pageable_copies),
    COST("reallocations", reallocations),  COST("still_mapped", still_mapped),
};
static const struct schema costs_schema = SCHEMA(struct site_costs, costs_fields);

static const struct field site_fields[] = {
    PLACE_FIELDS(struct site, ALWAYS),
    FIELD(struct site, "function", function, IF_SET),
    CHOICE(struct site, "language", language, IF_SET, language_names),
    FIELD(struct site, "variable", variable, ALWAYS),
    FIELD(struct site, "expression", expression, ALWAYS),
    FIELD(struct site, "as_written", as_written, IF_SET),
    FIELD(struct site, "in_macro", in_macro, IF_SET),
    CHOICE(struct site, "map_type", map_type, ALWAYS, map_type_names),
    FIELD(struct site, "device", device, ALWAYS),
    CHOICE(struct site, "origin", origin, ALWAYS, origin_names),
    CHOICE(struct site, "directive", directive, IF_SET, directive_names),
    FIELD(struct site, "modifiers", modifiers, IF_SET),
    FIELD(struct site, "implicit", implicit, IF_SET),
    FIELD(struct site, "executions", executions, ALWAYS),
    FIELD(struct site, "present", present, ALWAYS),
    COUNT_FIELDS(struct site),
    FIELD(struct site, "seconds", seconds, ALWAYS),
    FIELD(struct site, "kernel_seconds", kernel_seconds, IF_SET),
    NESTED(struct site, "costs", costs, IF_SET, STRUCT_FIELD, &costs_schema),
    FIELD(struct site, "element_size", element_size, IF_SET),
    FIELD(struct site, "row_elements", row_elements, IF_SET),
    FIELD(struct site, "row_shape", row_shape, IF_SET),
    FIELD(struct site, "lower_bound", lower_bound, IF_SET),
    FIELD(struct site, "variable_rows", variable_rows, IF_SET),
    FIELD(struct site, "has_gaps", has_gaps, IF_SET),
    FIELD(struct site, "counted_from_lower_bound", counted_from_lower_bound, IF_SET),
    NESTED(struct site, "usage", evidence, IF_SET, POINTER_FIELD, &evidence_schema),
};
const struct schema site_schema = SCHEMA(struct site, site_fields);

const char *map_type_name(enum map_type type) {
  return map_type_names[type] ? map_type_names[type] : "";
}

bool map_type_copies(enum map_type type, int direction) {
  return type == TOFROM_MAP || type == (direction == UP ? TO_MAP : FROM_MAP);
}

enum map_type map_type_copying(bool up, bool down) {
  if (up)
    return down ? TOFROM_MAP : TO_MAP;
  return down ? FROM_MAP : ALLOC_MAP;
}

const char *site_origin_name(enum site_origin origin) {
  return origin < G_N_ELEMENTS(origin_names) ? origin_names[origin] : NULL;
}

const char *site_clause_key(struct storage *storage, const struct site *site) {
  return storage_printf(storage, "%s%s:%" PRIu64 ":%s:%s", site->place.file, site->place.address,
                        site->place.line, map_type_name(site->map_type), site->expression);
}

const char *site_subject(const struct site *site) {
  if (site->origin == FROM_API)
    return site->map_type == ALLOC_MAP ? "the buffer" : "the data";
  if (*site->as_written)
    return site->as_written;
  return *site->expression ? site->expression : "an unnamed variable";
}

int64_t site_row_elements(const struct site *site) {
  return (int64_t)MIN(site->row_elements, 1ULL << 52);
}

bool site_always_copies(const struct site *site) {
  return site->directive == TARGET_UPDATE || strstr(site->modifiers, "always");
}

static void cost_sum(struct site_cost *sum, struct storage *storage,
                     const struct site_cost *other) {
  sum->count += other->count;
  sum->bytes += other->bytes;
  sum->seconds += other->seconds;
  if (!sum->partner.place.line && other->partner.place.line)
    sum->partner = *(struct location *)schema_copy(&location_schema, storage, &other->partner);
}

void site_add(struct site *sum, struct storage *storage, const struct site *other) {
  counts_add(&sum->counts, &other->counts);
  sum->executions += other->executions;
  sum->present += other->present;
  sum->seconds += other->seconds;
  sum->kernel_seconds += other->kernel_seconds;
  /* Template instances of one clause may differ in shape, and then no one section fits them. */
  if (sum->row_elements != other->row_elements)
    sum->row_elements = 0;
  sum->has_gaps |= other->has_gaps;
  sum->counted_from_lower_bound |=
      sum->language == FORTRAN &&
      (sum->lower_bound != other->lower_bound || other->counted_from_lower_bound);
  sum->element_size = MIN(sum->element_size, other->element_size);
  for (size_t i = 0; i < G_N_ELEMENTS(costs_fields); i++)
    cost_sum(field_in(&sum->costs, &costs_fields[i]), storage,
             field_in(&other->costs, &costs_fields[i]));
  if (other->evidence && !sum->evidence)
    sum->evidence = schema_create(&evidence_schema, storage);
  if (other->evidence)
    evidence_add(sum->evidence, storage, other->evidence);
}
