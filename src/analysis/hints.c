/* Things worth knowing that are no findings: they fail no gate. */
#include "analysis/findings.h"
#include "analysis/usage_json.h"
#include "text/units.h"

/* Pinned memory reaches 25 GB/s on PCIe 4 and 55 on PCIe 5. */
static const double slow_bytes_per_second = 16e9;
enum { MOST_NAMES = 5 };

static json_t *add_hint(json_t *profile, const char *kind, const json_t *site) {
  json_t *hint = json_pack("{ss}", "kind", kind);
  copy_fields(hint, site, (const char *[]){"variable", "file", "line", NULL});
  json_array_append_new(list_in(profile, "hints"), hint);
  return hint;
}

static void hint_at_density(json_t *profile, const json_t *site) {
  struct usage usage = usage_from_json(json_object_get(site, "usage"));
  if (usage.escaped)
    set_printed(add_hint(profile, "advice-withheld", site), "message",
                "the device address of %s goes to code that the audit does not watch, or it is "
                "updated with a stride, so there is no advice on it",
                site_subject(site));
  else if (profile_saw_all_accesses(profile) && !json_object_get(site, "advised") &&
           bytes_moved(site) >= 4096 && usage.used_bytes < usage.enclosed_bytes / 2)
    set_printed(add_hint(profile, "sparse-use", site), "message",
                "kernels use %.0f%% of %s, spread over its range; no section is narrower, but a "
                "packed copy or omp_target_memcpy_rect would be",
                100 * (double)usage.used_bytes / (double)usage.enclosed_bytes, site_subject(site));
}

static void hint_at_unseen_code(json_t *profile) {
  const json_t *unseen = json_object_get(profile, "unseen");
  if (!json_array_size(unseen))
    return;
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t i = 0; i < MIN(json_array_size(unseen), MOST_NAMES); i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "",
                           json_string_value(json_array_get(unseen, i)));
  set_printed(add_hint(profile, "advice-withheld", NULL), "message",
              "some accesses may have gone unseen, in device code that was not built with 'mapwise "
              "cc' (%s%s), so advice on ranges and directions is withheld",
              names->str, json_array_size(unseen) > MOST_NAMES ? ", ..." : "");
}

void add_hints(json_t *profile, const json_t *clauses) {
  double slow_bytes = 0, slow_seconds = 0;
  bool unnamed = false;
  const json_t *site;
  const char *key;
  json_object_foreach((json_t *)clauses, key, site) {
    const json_t *pageable = site_cost(site, "pageable_copies");
    if ((double)get_count(pageable, "bytes") <
        slow_bytes_per_second * get_real(pageable, "seconds")) {
      slow_bytes += (double)get_count(pageable, "bytes");
      slow_seconds += get_real(pageable, "seconds");
    }
    unnamed |= !get_count(site, "line") && bytes_moved(site) && !text_is(site, "origin", "library");
    hint_at_density(profile, site);
  }
  if (slow_seconds > 0)
    set_printed(add_hint(profile, "pageable-copies", NULL), "message",
                "%s of pageable memory moved at %.1f GB/s and took %s; pinned memory, or "
                "libmapwise's copies and streams, reach the link's full speed",
                as_bytes((uint64_t)MIN(slow_bytes, 0x1p63)).text, slow_bytes / slow_seconds / 1e9,
                as_seconds(slow_seconds).text);
  if (unnamed)
    set_text(add_hint(profile, "no-debug-information", NULL), "message",
             "every byte is counted, but some have no name or line; build with -g to see them");
  if (get_flag(profile, "shared_memory"))
    set_text(add_hint(profile, "implicit-traffic", NULL), "message",
             "the program requires unified shared memory, so data also crosses the link in no copy "
             "that could be counted");
  hint_at_unseen_code(profile);
}
