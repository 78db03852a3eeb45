#include "model/finding.h"

const struct finding_kind_row finding_kinds[FINDING_KINDS] = {
#define FINDING_KIND(constant, ...) [constant] = {__VA_ARGS__},
#include "model/finding_kinds.def"
#undef FINDING_KIND
};

static const char *const kind_names[] = {
#define FINDING_KIND(constant, name, ...) [constant] = name,
#include "model/finding_kinds.def"
#undef FINDING_KIND
};
static const char *const severity_names[] = {[WASTE] = "waste", [ERROR] = "error"};
static const char *const unit_names[] = {[IN_ELEMENTS] = "element", [IN_BYTES] = "byte"};

static const struct field finding_fields[] = {
    CHOICE(struct finding, "kind", kind, REQUIRED, kind_names),
    CHOICE(struct finding, "severity", severity, REQUIRED, severity_names),
    FIELD(struct finding, "variable", variable, ALWAYS),
    PLACE_FIELDS(struct finding, ALWAYS),
    FIELD(struct finding, "clause", clause, IF_SET),
    FIELD(struct finding, "wasted_bytes", wasted_bytes, ALWAYS),
    NESTED(struct finding, "directive", directive, IF_SET, STRUCT_FIELD, &location_schema),
    NESTED(struct finding, "stack", stack, IF_SET, LIST_FIELD, &location_schema),
    NESTED(struct finding, "allocated", allocated, IF_SET, LIST_FIELD, &location_schema),
    FIELD(struct finding, "count", count, IF_SET),
    FIELD(struct finding, "bytes", bytes, IF_SET),
    FIELD(struct finding, "seconds", seconds, IF_SET),
    FIELD(struct finding, "mapped", mapped, IF_SET),
    FIELD(struct finding, "used", used, IF_SET),
    FIELD(struct finding, "affected", affected, IF_SET),
    CHOICE(struct finding, "unit", unit, IF_SET, unit_names),
    FIELD(struct finding, "density", density, IF_SET),
    FIELD(struct finding, "message", message, ALWAYS),
    FIELD(struct finding, "suggestion", suggestion, IF_SET),
    NESTED(struct finding, "apply_with", apply_with, IF_SET, TEXT_LIST_FIELD, NULL),
    FIELD(struct finding, "cure", cure, IF_SET),
    FIELD(struct finding, "suppressed", suppressed, IF_SET),
};
const struct schema finding_schema = SCHEMA(struct finding, finding_fields);

static const struct field hint_fields[] = {
    FIELD(struct hint, "kind", kind, ALWAYS),
    FIELD(struct hint, "variable", variable, IF_SET),
    PLACE_FIELDS(struct hint, IF_SET),
    FIELD(struct hint, "message", message, REQUIRED),
};
const struct schema hint_schema = SCHEMA(struct hint, hint_fields);

struct finding *finding_new(struct storage *storage, enum finding_kind kind,
                            const struct site *site) {
  struct finding *finding = schema_create(&finding_schema, storage);
  finding->kind = kind;
  finding->severity = finding_kinds[kind].severity;
  finding->variable = site->variable;
  finding->place = site->place;
  finding->clause = site_clause_key(storage, site);
  return finding;
}

const char *severity_name(enum severity severity) {
  return severity_names[severity];
}

struct element_range range_of(struct extent extent) {
  return (struct element_range){true, extent_is_empty(extent) ? 0 : extent.first,
                                extent_size(extent)};
}

const char *finding_cure(const struct finding *finding) {
  return *finding->cure ? finding->cure : finding->suggestion;
}

bool finding_is_observed(const struct finding *finding) {
  return finding->severity == ERROR || !*finding->clause;
}
