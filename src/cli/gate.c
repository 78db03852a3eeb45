#include "cli/gate.h"

#include "analysis/coverage.h"
#include "cli/common/cli.h"
#include "cli/common/numbers.h"
#include "cli/suppressions.h"
#include "text/units.h"

/* What --fail-on takes besides the kinds. */
enum { ANY_WASTE = FINDING_KINDS, ANY_ERROR, ANY_FINDING, NAME_COUNT };

void gate_init(struct gate *gate) {
  *gate = (struct gate){
      .options = {
          TEXT_OPTION("max-bytes", 0, &gate->max_bytes,
                      "Fail if more moves, both directions together", "N"),
          LIST_OPTION("fail-on", &gate->fail_on,
                      "Fail on these kinds of finding, or on waste, error or any", "KIND,..."),
          LIST_OPTION("suppress", &gate->suppress, "Accept findings that match; wildcards work",
                      "KIND[:VARIABLE[:FILE[:LINE]]]"),
          LIST_OPTION("suppressions", &gate->suppression_files,
                      "Read such patterns from FILE, one a line", "FILE")}};
}

void gate_clear(struct gate *gate) {
  g_free(gate->max_bytes);
  g_strfreev(gate->fail_on);
  g_strfreev(gate->suppress);
  g_strfreev(gate->suppression_files);
  g_clear_pointer(&gate->suppressions, g_ptr_array_unref);
}

static bool name_covers(size_t name, enum finding_kind kind) {
  return name == kind || name == ANY_FINDING ||
         name == (finding_kinds[kind].severity == ERROR ? ANY_ERROR : ANY_WASTE);
}

static bool add_failing(struct gate *gate, const char *name, enum mode mode, GError **error) {
  const char *names[NAME_COUNT + 1] = {
      [ANY_WASTE] = "waste", [ANY_ERROR] = "error", [ANY_FINDING] = "any"};
  for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
    names[kind] = finding_kinds[kind].name;
  size_t chosen = 0;
  if (!choose_name("kind of finding", name, names, &chosen, error))
    return false;
  bool can_appear = false;
  for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
    if (name_covers(chosen, kind)) {
      gate->failing[kind] = true;
      can_appear |= mode == AUDIT || finding_kinds[kind].seen_in & SEEN_IN_COPIES;
    }
  return can_appear ||
         set_error(
             error,
             "--fail-on %s would always pass: only an audit can find that, and this is a trace",
             name);
}

bool gate_prepare(struct gate *gate, enum mode mode, GError **error) {
  if (gate->max_bytes &&
      !parse_count("--max-bytes", gate->max_bytes, 0, SIZE_MAX / 2, &gate->byte_limit, error))
    return false;
  g_autofree char *joined = gate->fail_on ? g_strjoinv(",", gate->fail_on) : NULL;
  g_auto(GStrv) names = g_strsplit(joined ? joined : "", ",", -1);
  if (joined && !*names)
    return set_error(error, "--fail-on is empty");
  for (char **name = names; *name; name++)
    if (!add_failing(gate, g_strstrip(*name), mode, error))
      return false;
  gate->suppressions = suppressions_read(gate->suppress, gate->suppression_files, error);
  return gate->suppressions;
}

static bool has_no_gap(const char *gap) {
  if (gap)
    complain("gate failed: %s", gap);
  return !gap;
}

static bool bytes_pass(const struct gate *gate, const mapwise_counts *counts, const char *mover) {
  if (!gate->max_bytes || bytes_moved(counts) <= gate->byte_limit)
    return true;
  complain("gate failed: %s moved %s bytes, and --max-bytes allows %s", mover,
           as_count(bytes_moved(counts)).text, as_count(gate->byte_limit).text);
  return false;
}

/* Whoever accepts a kind of finding on a variable also accepts that it cannot be judged. */
static const char *gap_for_kind(const struct gate *gate, const struct profile *profile,
                                enum finding_kind kind) {
  const char *gap = kind_gap(profile, kind);
  FOR_EACH(const struct site, site, profile->sites)
    if (!gap && !suppressions_match(gate->suppressions, kind, site->variable, &site->place))
      gap = site_gap(profile, site, kind);
  FOR_EACH(const struct finding, error, profile->findings)
    if (!gap && error_hides(error, kind) &&
        !suppressions_match(gate->suppressions, kind, error->variable, &error->place))
      gap = storage_printf(profile->storage, "%s cannot be judged for %s until its %s is mended",
                           finding_kinds[kind].name, error->variable,
                           finding_kinds[error->kind].name);
  return gap;
}

bool gate_passes_profile(const struct gate *gate, const struct profile *profile,
                         enum gate_scope scope) {
  if (!gate->max_bytes && !gate->fail_on)
    return true;
  bool passes = bytes_pass(gate, &profile->totals.counts, "the program");
  const char *gap = scope == WHOLE_JOB ? job_gap(profile) : run_gap(profile);
  for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
    if (!gate->failing[kind])
      continue;
    size_t count = profile_count_kind(profile, kind);
    if (count)
      complain("gate failed: %s of kind %s", as_plural(count, "finding", "findings").text,
               finding_kinds[kind].name);
    passes &= count == 0;
    gap = gap ? gap : gap_for_kind(gate, profile, kind);
  }
  return has_no_gap(gap) && passes;
}

/* Each row is a run of its own. */
bool gate_passes_results(const struct gate *gate, const struct results *results) {
  if (!gate->max_bytes)
    return true;
  bool passes = has_no_gap(results_gap(results));
  FOR_EACH(const struct result, row, results->rows) {
    g_autofree char *name = g_strdup_printf("%s under %s", row->workload, row->variant);
    passes &= bytes_pass(gate, &row->counts, name);
  }
  return passes;
}

bool gate_passes_growth(double percent, const struct difference *difference) {
  const struct compared_run *runs[] = {&difference->before, &difference->after};
  for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
    if (*runs[i]->doubt) {
      complain("gate failed: in the %s run %s", i ? "second" : "first", runs[i]->doubt);
      return false;
    }
  uint64_t old = bytes_moved(&difference->before.totals.counts),
           new = bytes_moved(&difference->after.totals.counts);
  /* The small excess lets exactly the allowed growth pass, whatever the percentage is in binary. */
  if (new <= old || (long double)(new - old) * 100 <= (long double)old * percent * (1 + 1e-15L))
    return true;
  complain("gate failed: the bytes moved grew from %s to %s, and --max-growth allows %g%%",
           as_count(old).text, as_count(new).text, percent);
  return false;
}
