#include "fix/check/check.h"

struct verdict {
  char *failure; /* NULL if the plan passed. */
  GArray *edits;
  struct audited_run run;
};

static bool moves_less(const struct check *check, const struct profile *patched) {
  return bytes_moved(&patched->totals.counts) <
         bytes_moved(&check->original.profile->totals.counts);
}

static char *compare_runs(struct check *check, const struct audited_run *run, GError **error) {
  const struct profile *before = check->original.profile, *after = run->profile;
  const struct finding *finding = next_new_error(before, after, NULL);
  if (finding)
    return g_strdup_printf("the audit then finds %s of %s", finding_kinds[finding->kind].name,
                           finding->variable);
  if (after->exit_status != before->exit_status)
    return g_strdup_printf("the program then exits with status %u", (unsigned)after->exit_status);
  if (!moves_less(check, after))
    return g_strdup("this run then moves no fewer bytes");
  if (g_string_equal(check->original.output, run->output))
    return NULL;
  if (!check->repeated.profile) {
    check->show_progress("auditing the original again, to see whether its output repeats");
    if (!run_audited(check->runner, NULL, &check->repeated, error))
      return g_strdup("");
  }
  unsigned line = first_changed_line(check->original.output, check->repeated.output, run->output);
  return line ? g_strdup_printf("line %u of the output then changes", line) : NULL;
}

static struct verdict try_plan(struct check *check, GError **error) {
  plan_changes(check->plan, check->most_device_bytes);
  struct verdict verdict = {.edits = rewrite_edits(&check->plan->rewrite)};
  if (!verdict.edits->len)
    return verdict;
  g_autoptr(GError) trouble = NULL;
  check->show_progress("building a patched copy");
  g_autofree char *folder = g_build_filename(check->runner->folder, "build", NULL);
  g_mkdir_with_parents(folder, 0700);
  const char *program =
      build_patched(check->build, check->plan->flow->program, verdict.edits, folder, &trouble);
  if (program)
    check->show_progress("auditing the patched copy");
  if (program && run_audited(check->runner, program, &verdict.run, &trouble))
    verdict.failure = compare_runs(check, &verdict.run, error);
  else
    verdict.failure = g_strdup(trouble->message);
  if (verdict.failure && !*error)
    check->show_progress(g_strconcat("trying fewer changes, since ", verdict.failure, NULL));
  return verdict;
}

static void drop(struct check *check, struct planned_array *array, const char *failure) {
  array->freedom = NO_CHANGE;
  g_hash_table_insert(check->failures, array, (void *)failure);
}

/* Restricts the arrays that new errors name. False if they name none. */
static bool restrict_named(struct check *check, const struct verdict *verdict) {
  bool any = false;
  FOR_EACH(struct planned_array, array, check->plan->arrays) {
    bool named = false;
    for (const struct finding *finding = NULL;
         verdict->run.profile && array->summary->len &&
         (finding = next_new_error(check->original.profile, verdict->run.profile, finding));)
      named |= array_is_called(array, finding->variable);
    if (named && array->freedom == ANY_CHANGE)
      array->freedom = KEEP_UPLOADS;
    else if (named)
      drop(check, array, verdict->failure);
    any |= named;
  }
  return any;
}

/* Takes back the regions if the host's updates ate up what they saved. False if there are none. */
static bool restrict_regions(struct check *check, const struct verdict *verdict) {
  bool any = false;
  FOR_EACH(struct planned_array, array, check->plan->arrays) {
    if (verdict->run.profile && !moves_less(check, verdict->run.profile) && array->regions->len)
      any = array->stayed_in_vain = true;
  }
  return any;
}

struct retry {
  struct planned_array *array;
  enum freedom freedom;
};

/* Adds suspects to what has passed, by halves. `failure` is not NULL if they are known to fail. */
static void admit(struct check *check, const struct retry *suspects, unsigned count,
                  const char *failure, struct verdict *best, GError **error) {
  if (!failure && !*error) {
    for (unsigned i = 0; i < count; i++)
      suspects[i].array->freedom = suspects[i].freedom;
    struct verdict verdict = try_plan(check, error);
    if (!(failure = verdict.failure)) {
      *best = verdict;
      return;
    }
  }
  for (unsigned i = 0; i < count; i++)
    suspects[i].array->freedom = NO_CHANGE;
  if (count == 1)
    drop(check, suspects->array, failure);
  if (count > 1 && !*error) {
    admit(check, suspects, count / 2, NULL, best, error);
    admit(check, suspects + count / 2, count - count / 2, NULL, best, error);
  }
}

bool check_plan(struct check *check, GError **error) {
  check->failures = g_hash_table_new(NULL, NULL);
  struct verdict verdict = try_plan(check, error);
  while (verdict.failure && !*error &&
         (restrict_named(check, &verdict) || restrict_regions(check, &verdict)))
    verdict = try_plan(check, error);
  if (verdict.failure && !*error) {
    g_autoptr(GArray) suspects = g_array_new(false, false, sizeof(struct retry));
    FOR_EACH(struct planned_array, array, check->plan->arrays) {
      if (array->summary->len)
        g_array_append_vals(suspects, &(struct retry){array, array->freedom}, 1);
      else
        array->freedom = NO_CHANGE;
    }
    const char *failure = verdict.failure;
    verdict = (struct verdict){.edits = g_array_new(false, false, sizeof(struct edit))};
    admit(check, (struct retry *)suspects->data, suspects->len, failure, &verdict, error);
    plan_changes(check->plan, check->most_device_bytes);
  }
  check->edits = verdict.edits;
  check->patched = verdict.run;
  return !*error;
}
