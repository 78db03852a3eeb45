/* The analysis on profiles that are made up here, with no program and no file. */
#include "analysis/analyse.h"
#include "analysis/coverage.h"
#include "analysis/difference.h"
#include "analysis/merge.h"
#include "model/json/encode.h"
#include "model/json/load.h"
#include "text/directive.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ELEMENTS = 1000, BYTES = ELEMENTS * sizeof(double) };

static struct profile *audit_new(void) {
  struct profile *profile = profile_new();
  profile->mode = AUDIT;
  profile->complete = true;
  return profile;
}

static struct extent part(int64_t first, int64_t end) {
  return (struct extent){first, end, first, ELEMENTS - end};
}

/* A kernel's `map(type: a[0:n])` of doubles, run once, that reads and writes the given parts. */
static struct site *add_map(struct profile *profile, enum map_type type, struct extent read,
                            struct extent written) {
  struct site *site = schema_create(&site_schema, profile->storage);
  site->place = place_in_file(profile->storage, NULL, "app.c", 10 + profile->sites->len);
  site->variable = "a";
  site->expression = "a[0:n]";
  site->map_type = type;
  site->directive = TARGET;
  site->element_size = sizeof(double);
  site->row_elements = 1;
  bool up = map_type_copies(type, UP), down = map_type_copies(type, DOWN);
  site->counts = (mapwise_counts){up ? BYTES : 0, down ? BYTES : 0, up, down, 1};
  struct extent used = extent_union(read, written);
  uint64_t used_bytes = (uint64_t)extent_size(used) * sizeof(double);
  site->evidence = schema_create(&evidence_schema, profile->storage);
  site->evidence->usage =
      (struct usage){.mapped = part(0, ELEMENTS),
                     .common_end = ELEMENTS,
                     .shortest = ELEMENTS,
                     .used = used,
                     .read = read,
                     .written = written,
                     .fewest_written = (uint64_t)extent_size(written),
                     .owned = 1,
                     .used_bytes = used_bytes,
                     .enclosed_bytes = used_bytes,
                     .judged_bytes = {site->counts.h2d_bytes, site->counts.d2h_bytes}};
  counts_add(&profile->totals.counts, &site->counts);
  g_ptr_array_add(profile->sites, site);
  return site;
}

static struct link *add_link(struct profile *profile, GPtrArray *links, const struct site *other) {
  struct link *link = schema_create(&link_schema, profile->storage);
  link->clause = site_clause_key(profile->storage, other);
  link->same_base = true;
  g_ptr_array_add(links, link);
  return link;
}

/* Analyses a profile, and compares its findings with "kind suggestion; kind suggestion". */
static void assert_findings(struct profile *profile, const char *expected) {
  profile_analyse(profile);
  g_autoptr(GString) found = g_string_new(NULL);
  FOR_EACH(const struct finding, finding, profile->findings)
    g_string_append_printf(found, "%s%s%s%s", found->len ? "; " : "",
                           finding_kinds[finding->kind].name, *finding->suggestion ? " " : "",
                           finding->suggestion);
  assert_string_equal(found->str, expected);
}

static const struct extent nothing;

static void a_clause_gets_the_advice_that_its_use_allows(void **state) {
  const struct {
    enum map_type type;
    struct extent read, written;
    const char *findings;
  } cases[] = {
      {TO_MAP, part(0, ELEMENTS), nothing, ""},
      {TO_MAP, part(0, 500), nothing, "oversized-range map(to: a[0:500])"},
      {TO_MAP, part(0, 950), nothing, ""},
      {TO_MAP, part(101, 500), nothing, "oversized-range map(to: a[100:400])"},
      {TO_MAP, nothing, nothing, "unused-variable map(alloc: a[0:n])"},
      {TOFROM_MAP, part(0, ELEMENTS), nothing, "wrong-direction map(to: a[0:n])"},
      {TOFROM_MAP, nothing, part(0, ELEMENTS), "wrong-direction map(from: a[0:n])"},
      {TOFROM_MAP, part(0, 500), nothing, "wrong-direction map(to: a[0:n]); oversized-range"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(profile_t) profile = audit_new();
    add_map(profile, cases[i].type, cases[i].read, cases[i].written);
    assert_findings(profile, cases[i].findings);
  }
}

static void an_upload_that_is_copied_back_stays(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  struct site *site = add_map(profile, TOFROM_MAP, nothing, part(0, 500));
  add_link(profile, site->evidence->copy_backs, site)->parts[LINK_AFTER] = part(500, ELEMENTS);
  assert_findings(profile, "oversized-range map(tofrom: a[0:500])");
}

static void a_sparse_range_gets_no_numbers(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  add_map(profile, TO_MAP, part(0, 500), nothing)->evidence->usage.used_bytes /= 3;
  assert_findings(profile, "oversized-range");
}

static void a_range_whose_presence_is_asked_stays(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  add_map(profile, TO_MAP, part(0, 500), nothing)->evidence->usage.presence_asked = true;
  assert_findings(profile, "");
}

static void an_owner_covers_a_user_that_cannot_follow(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  struct site *owner = add_map(profile, TO_MAP, part(0, 200), nothing);
  struct site *user = add_map(profile, ALLOC_MAP, nothing, nothing);
  user->evidence->usage.owned = 0;
  user->in_macro = true;
  struct link *link = add_link(profile, owner->evidence->users, user);
  link->binding = true;
  link->parts[LINK_RANGE] = part(0, 600);
  assert_findings(profile, "oversized-range map(to: a[0:600])");
}

static void instances_of_one_line_get_one_answer(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  struct site *reader = add_map(profile, TOFROM_MAP, part(0, ELEMENTS), nothing);
  struct site *writer = add_map(profile, TOFROM_MAP, part(0, ELEMENTS), part(0, ELEMENTS));
  writer->place = reader->place;
  writer->expression = "a[0:1000]";
  assert_findings(profile, "wrong-direction");
}

static void a_failed_run_gets_no_advice(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  add_map(profile, TO_MAP, nothing, nothing);
  profile->exit_status = 1;
  assert_findings(profile, "");
  assert_non_null(kind_gap(profile, UNUSED_VARIABLE));
}

static void a_merge_advises_on_all_runs(void **state) {
  g_autoptr(profile_t) first = audit_new();
  g_autoptr(profile_t) second = audit_new();
  add_map(first, TOFROM_MAP, part(100, 200), part(100, 200))->evidence->downloads_unread = true;
  add_map(second, TOFROM_MAP, part(400, 600), part(400, 600));
  struct profile_sum *sum = profile_sum_new();
  profile_sum_add(sum, first);
  profile_sum_add(sum, second);
  g_autoptr(profile_t) merged = profile_sum_finish(sum);
  assert_int_equal(merged->sites->len, 1);
  assert_int_equal(bytes_moved(&merged->totals.counts), 4 * BYTES);
  assert_findings(merged, "oversized-range map(tofrom: a[100:500])");
}

static void add_rank(struct profile *profile, uint64_t rank, uint64_t size) {
  struct launched_rank *launched = schema_create(&launched_rank_schema, profile->storage);
  launched->rank = rank;
  launched->size = size;
  g_ptr_array_add(profile->launched_ranks, launched);
}

static void a_job_is_whole_when_each_run_has_every_rank(void **state) {
  g_autoptr(profile_t) profile = audit_new();
  add_map(profile, TO_MAP, part(0, ELEMENTS), nothing);
  const struct {
    uint64_t rank, size;
    bool whole;
  } files[] = {{1, 2, false}, {0, 2, true},  {0, 2, false},
               {1, 2, true},  {1, 0, false}, {0, 0, false}};
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    add_rank(profile, files[i].rank, files[i].size);
    assert_int_equal(job_gap(profile) == NULL, files[i].whole);
    assert_null(run_gap(profile));
  }
}

static void a_difference_pairs_clauses_whose_lines_moved(void **state) {
  g_autoptr(profile_t) before = audit_new();
  g_autoptr(profile_t) after = audit_new();
  add_map(before, TOFROM_MAP, nothing, nothing);
  add_map(after, TO_MAP, nothing, nothing)->place.line = 99;
  g_autoptr(difference_t) difference = profiles_difference(before, after);
  assert_int_equal(difference->sites->len, 1);
  const struct site_change *change = difference->sites->pdata[0];
  assert_int_equal(change->change, SITE_SHRANK);
  assert_int_equal(-change->change_bytes, BYTES);
}

static void a_saved_profile_loads_as_it_was(void **state) {
  g_auto(document_t) original = {audit_new()};
  struct site *site = add_map(original.profile, TOFROM_MAP, part(0, 500), part(3, 9));
  add_link(original.profile, site->evidence->users, site)->parts[LINK_RANGE] = part(1, 2);
  profile_analyse(original.profile);
  json_auto_t *saved = encode_document(&original);
  g_autoptr(GString) text = g_string_new(NULL);
  write_json_file(text, saved);
  g_auto(document_t) loaded = {0};
  assert_true(document_parse(text, &loaded, NULL));
  json_auto_t *again = encode_document(&loaded);
  assert_true(json_equal(saved, again));
}

static void items_are_found_as_they_are_written(void **state) {
  const char *directive = "#pragma omp target map(always, to: a[0:N], s.a [f(1, 2):n ? 1 : 2]) "
                          "map(ns::m[0:R][0:C], cells) /* map(b) */ MAPS(c) // to(d)";
  const char *const cases[][2] = {{"a", "a[0:N]"},
                                  {"s.a", "s.a [f(1, 2):n ? 1 : 2]"},
                                  {"ns::m", "ns::m[0:R][0:C]"},
                                  {"this->cells", "cells"},
                                  {"b", NULL},
                                  {"c", NULL},
                                  {"d", NULL}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *item = directive_item(directive, cases[i][0], false);
    assert_string_equal(item ? item : "none", cases[i][1] ? cases[i][1] : "none");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_clause_gets_the_advice_that_its_use_allows),
      cmocka_unit_test(an_upload_that_is_copied_back_stays),
      cmocka_unit_test(a_sparse_range_gets_no_numbers),
      cmocka_unit_test(a_range_whose_presence_is_asked_stays),
      cmocka_unit_test(an_owner_covers_a_user_that_cannot_follow),
      cmocka_unit_test(instances_of_one_line_get_one_answer),
      cmocka_unit_test(a_failed_run_gets_no_advice),
      cmocka_unit_test(a_merge_advises_on_all_runs),
      cmocka_unit_test(a_job_is_whole_when_each_run_has_every_rank),
      cmocka_unit_test(a_difference_pairs_clauses_whose_lines_moved),
      cmocka_unit_test(a_saved_profile_loads_as_it_was),
      cmocka_unit_test(items_are_found_as_they_are_written),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
