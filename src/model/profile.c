#include "model/profile.h"

const char *const mode_names[2] = {[AUDIT] = "audit", [TRACE] = "trace"};

static const struct field totals_fields[] = {COUNT_FIELDS(struct totals)};
const struct schema totals_schema = SCHEMA(struct totals, totals_fields);

static const struct field summary_fields[] = {
    FIELD(struct summary, "moved_bytes", moved_bytes, ALWAYS),
    FIELD(struct summary, "wasted_bytes", wasted_bytes, ALWAYS),
    FIELD(struct summary, "needed_bytes", needed_bytes, IF_SET),
};
static const struct schema summary_schema = SCHEMA(struct summary, summary_fields);

static const struct field process_fields[] = {
    FIELD(struct process_totals, "pid", pid, ALWAYS),
    FIELD(struct process_totals, "complete", complete, ALWAYS),
    FIELD(struct process_totals, "rank", rank, IF_SET),
    COUNT_FIELDS(struct process_totals),
    FIELD(struct process_totals, "seconds", seconds, ALWAYS),
};
const struct schema process_totals_schema = SCHEMA(struct process_totals, process_fields);

static const struct field rank_fields[] = {
    FIELD(struct launched_rank, "rank", rank, REQUIRED),
    FIELD(struct launched_rank, "size", size, IF_SET),
};
const struct schema launched_rank_schema = SCHEMA(struct launched_rank, rank_fields);

static const struct field profile_fields[] = {
    NESTED(struct profile, "command", command, ALWAYS, TEXT_LIST_FIELD, NULL),
    CHOICE(struct profile, "mode", mode, ALWAYS, mode_names),
    FIELD(struct profile, "exit_status", exit_status, ALWAYS),
    FIELD(struct profile, "complete", complete, REQUIRED),
    FIELD(struct profile, "missing_ranks", missing_ranks, IF_SET),
    FIELD(struct profile, "untraced_programs", untraced_programs, IF_SET),
    FIELD(struct profile, "shared_memory", shared_memory, IF_SET),
    NESTED(struct profile, "launched_ranks", launched_ranks, IF_SET, LIST_FIELD,
           &launched_rank_schema),
    NESTED(struct profile, "unseen", unseen, IF_SET, TEXT_LIST_FIELD, NULL),
    NESTED(struct profile, "totals", totals, REQUIRED, STRUCT_FIELD, &totals_schema),
    NESTED(struct profile, "summary", summary, ALWAYS, STRUCT_FIELD, &summary_schema),
    NESTED(struct profile, "processes", processes, ALWAYS, LIST_FIELD, &process_totals_schema),
    NESTED(struct profile, "sites", sites, REQUIRED, LIST_FIELD, &site_schema),
    NESTED(struct profile, "findings", findings, REQUIRED, LIST_FIELD, &finding_schema),
    NESTED(struct profile, "hints", hints, ALWAYS, LIST_FIELD, &hint_schema),
    NESTED(struct profile, "arrays", arrays, IF_SET, LIST_FIELD, &array_schema),
    NESTED(struct profile, "steps", steps, IF_SET, LIST_FIELD, &step_schema),
    FIELD(struct profile, "steps_left_out", steps_left_out, IF_SET),
};
const struct schema profile_schema = SCHEMA(struct profile, profile_fields);

struct profile *profile_new(void) {
  struct storage *storage = storage_new();
  struct profile *profile = schema_create(&profile_schema, storage);
  profile->storage = storage;
  return profile;
}

void profile_free(struct profile *profile) {
  storage_free(profile->storage);
}

bool profile_saw_all_kernels(const struct profile *profile) {
  return profile->mode == AUDIT && profile->unseen->len == 0;
}

size_t profile_count_kind(const struct profile *profile, enum finding_kind kind) {
  size_t count = 0;
  FOR_EACH(const struct finding, finding, profile->findings)
    count += finding->kind == kind && !finding->suppressed;
  return count;
}

size_t profile_count_severity(const struct profile *profile, enum severity severity) {
  size_t count = 0;
  FOR_EACH(const struct finding, finding, profile->findings)
    count += finding->severity == severity && !finding->suppressed;
  return count;
}
