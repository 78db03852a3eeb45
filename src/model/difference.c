#include "model/difference.h"

static const char *const change_names[] = {[SITE_NEW] = "new",
                                           [SITE_GONE] = "gone",
                                           [SITE_GREW] = "grew",
                                           [SITE_SHRANK] = "shrank",
                                           [SITE_TURNED] = "turned"};

static const struct field run_fields[] = {
    NESTED(struct compared_run, "command", command, ALWAYS, TEXT_LIST_FIELD, NULL),
    CHOICE(struct compared_run, "mode", mode, ALWAYS, mode_names),
    FIELD(struct compared_run, "complete", complete, ALWAYS),
    NESTED(struct compared_run, "totals", totals, ALWAYS, STRUCT_FIELD, &totals_schema),
    FIELD(struct compared_run, "doubt", doubt, IF_SET),
};
static const struct schema run_schema = SCHEMA(struct compared_run, run_fields);

static const struct field change_fields[] = {
    NESTED(struct site_change, "before", before, IF_SET, POINTER_FIELD, &site_schema),
    NESTED(struct site_change, "after", after, IF_SET, POINTER_FIELD, &site_schema),
    CHOICE(struct site_change, "change", change, ALWAYS, change_names),
    FIELD(struct site_change, "change_bytes", change_bytes, ALWAYS),
};
static const struct schema change_schema = SCHEMA(struct site_change, change_fields);

static const struct field difference_fields[] = {
    NESTED(struct difference, "before", before, ALWAYS, STRUCT_FIELD, &run_schema),
    NESTED(struct difference, "after", after, ALWAYS, STRUCT_FIELD, &run_schema),
    NESTED(struct difference, "sites", sites, ALWAYS, LIST_FIELD, &change_schema),
    NESTED(struct difference, "new_findings", new_findings, ALWAYS, LIST_FIELD, &finding_schema),
    NESTED(struct difference, "gone_findings", gone_findings, ALWAYS, LIST_FIELD, &finding_schema),
};
const struct schema difference_schema = SCHEMA(struct difference, difference_fields);

struct difference *difference_new(void) {
  struct storage *storage = storage_new();
  struct difference *difference = schema_create(&difference_schema, storage);
  difference->storage = storage;
  return difference;
}

void difference_free(struct difference *difference) {
  storage_free(difference->storage);
}

const char *change_name(enum change change) {
  return change_names[change];
}
