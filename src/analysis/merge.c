#include "analysis/merge.h"

#include "analysis/merge_arrays.h"

struct profile_sum {
  struct profile *profile;
  GHashTable *sites, *findings, *unseen; /* Sets of what the profile's lists hold. */
  GHashTable *arrays;
};

static guint hash_site(const void *pointer) {
  const struct site *site = pointer;
  return g_str_hash(site->expression) ^ g_str_hash(site->place.address) ^
         (guint)(site->place.line * 2654435761U + site->device);
}

static gboolean is_same_site(const void *left, const void *right) {
  const struct site *a = left, *b = right;
  return place_same_line(&a->place, &b->place) && g_str_equal(a->expression, b->expression) &&
         a->map_type == b->map_type && a->origin == b->origin && a->device == b->device;
}

static guint hash_finding(const void *pointer) {
  const struct finding *finding = pointer;
  return g_str_hash(finding->clause) + (guint)finding->place.line;
}

static gboolean is_same_finding(const void *left, const void *right) {
  const struct finding *a = left, *b = right;
  return a->kind == b->kind && g_str_equal(a->clause, b->clause) &&
         g_str_equal(a->variable, b->variable) && place_same_line(&a->place, &b->place);
}

struct profile_sum *profile_sum_new(void) {
  struct profile_sum *sum = g_new(struct profile_sum, 1);
  *sum = (struct profile_sum){profile_new(), g_hash_table_new(hash_site, is_same_site),
                              g_hash_table_new(hash_finding, is_same_finding),
                              g_hash_table_new(g_str_hash, g_str_equal), array_index_new()};
  sum->profile->summary.needed_bytes.known = true;
  sum->profile->mode = AUDIT;
  sum->profile->complete = true;
  return sum;
}

static void append_copies(GPtrArray *list, struct storage *storage, const struct schema *schema,
                          const GPtrArray *others) {
  FOR_EACH(const void, other, others)
    g_ptr_array_add(list, schema_copy(schema, storage, other));
}

static void add_run(struct profile *sum, const struct profile *run) {
  if (sum->command->len == 0)
    FOR_EACH(const char, word, run->command)
      g_ptr_array_add(sum->command, (void *)storage_text(sum->storage, word));
  /* Advice must hold for every run, and a trace does not say what its run used. */
  if (run->mode == TRACE)
    sum->mode = TRACE;
  if (!sum->exit_status)
    sum->exit_status = run->exit_status;
  sum->complete &= run->complete;
  sum->shared_memory |= run->shared_memory;
  sum->missing_ranks += run->missing_ranks;
  sum->untraced_programs += run->untraced_programs;
  sum->summary.needed_bytes.known &= run->summary.needed_bytes.known;
  sum->summary.needed_bytes.value += run->summary.needed_bytes.value;
  counts_add(&sum->totals.counts, &run->totals.counts);
  append_copies(sum->launched_ranks, sum->storage, &launched_rank_schema, run->launched_ranks);
  append_copies(sum->processes, sum->storage, &process_totals_schema, run->processes);
}

static void adopt(GPtrArray *list, GHashTable *set, void *member) {
  g_ptr_array_add(list, member);
  g_hash_table_add(set, member);
}

static void add_site(struct profile_sum *sum, const struct site *site) {
  struct storage *storage = sum->profile->storage;
  struct site *known = g_hash_table_lookup(sum->sites, site);
  if (known)
    site_add(known, storage, site);
  else
    adopt(sum->profile->sites, sum->sites, schema_copy(&site_schema, storage, site));
}

static void add_finding(struct profile_sum *sum, const struct finding *finding) {
  struct finding *known = g_hash_table_lookup(sum->findings, finding);
  if (known) {
    known->count += finding->count;
    known->wasted_bytes += finding->wasted_bytes;
  } else {
    adopt(sum->profile->findings, sum->findings,
          schema_copy(&finding_schema, sum->profile->storage, finding));
  }
}

void profile_sum_add(struct profile_sum *sum, const struct profile *profile) {
  add_run(sum->profile, profile);
  merge_arrays(sum->profile, sum->arrays, profile);
  FOR_EACH(const struct site, site, profile->sites)
    add_site(sum, site);
  FOR_EACH(const struct finding, finding, profile->findings)
    if (finding_is_observed(finding))
      add_finding(sum, finding);
  FOR_EACH(const char, name, profile->unseen)
    if (!g_hash_table_contains(sum->unseen, name))
      adopt(sum->profile->unseen, sum->unseen, (void *)storage_text(sum->profile->storage, name));
}

struct profile *profile_sum_finish(struct profile_sum *sum) {
  struct profile *profile = sum->profile;
  g_hash_table_unref(sum->sites);
  g_hash_table_unref(sum->findings);
  g_hash_table_unref(sum->unseen);
  g_hash_table_unref(sum->arrays);
  g_free(sum);
  return profile;
}

void results_add(struct results *sum, const struct results *other) {
  if (sum->repeat != other->repeat)
    sum->repeat = 0;
  sum->interrupted |= other->interrupted;
  FOR_EACH(const struct result, original, other->rows) {
    struct result *row = schema_copy(&result_schema, sum->storage, original);
    /* A row says for itself where it differs from the first document. */
    const struct device_info *device = result_device(other, original);
    if (!device_info_equal(device, result_device(sum, row)))
      row->device = schema_copy(&device_info_schema, sum->storage, device);
    if (result_axis(other, original) != result_axis(sum, row))
      row->sweep = result_axis(other, original);
    g_ptr_array_add(sum->rows, row);
  }
}
