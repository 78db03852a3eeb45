/* Findings, in the manner of a compiler's diagnostics. Those that share a cause are one entry. */
#include "model/groups.h"
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "text/units.h"

#include <inttypes.h>

/* Up to this many findings, each with a clause of its own to paste, are shown one by one. */
enum { FEW_FINDINGS = 4, FRAMES_SHOWN = 5, LONGEST_SOURCE = 120 };

/* These all come of mapping the same data again and again. */
static bool is_from_remapping(const struct finding *finding) {
  return finding->kind == DUPLICATE_TRANSFER || finding->kind == ROUND_TRIP ||
         finding->kind == REPEATED_ALLOCATION;
}

static char *cause_key(const void *member, const void *unused) {
  const struct finding *finding = member;
  const struct place *directive = &finding->directive.place;
  if (finding->severity == ERROR)
    return g_strdup_printf("%d %s:%" PRIu64, finding->kind, directive->file, directive->line);
  return g_strdup(is_from_remapping(finding) ? finding->cure : finding_kinds[finding->kind].name);
}

/* `stack` is of struct location. Its first frame is left out if it is the finding's own place. */
static void note_stack(GPtrArray *notes, const char *opening, const GPtrArray *stack,
                       size_t first) {
  if (stack->len <= first)
    return;
  GString *note = g_string_new(opening);
  for (size_t i = first; i < MIN(stack->len, FRAMES_SHOWN); i++) {
    const struct location *frame = stack->pdata[i];
    g_autofree char *place = place_text(&frame->place);
    g_string_append_printf(note, "%s %s%s%s", i > first ? ", from" : "", place,
                           *frame->function ? " in " : "", frame->function);
  }
  g_ptr_array_add(notes, g_string_free(note, false));
}

static char *others_text(const GPtrArray *group) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  uint64_t wasted = 0;
  for (size_t i = 1; i < group->len; i++) {
    const struct finding *finding = group->pdata[i];
    g_ptr_array_add(names, (void *)(*finding->variable ? finding->variable : "unnamed data"));
    wasted += finding->wasted_bytes;
  }
  g_autofree char *text = names_text(names);
  return g_strdup_printf("%s of this sort, on %s%s",
                         as_plural(group->len - 1, "more finding", "more findings").text, text,
                         wasted ? label_of(", wasting %s", as_bytes(wasted).text).text : "");
}

/* `group` holds the findings that this one stands for, itself first, or is NULL. */
static void write_finding(struct page *page, const struct finding *finding,
                          const struct finding *previous, const GPtrArray *group) {
  const struct finding_kind_row *kind = &finding_kinds[finding->kind];
  g_autofree char *title =
      *kind->check ? g_strdup_printf("%s (%s)", kind->name, kind->check) : g_strdup(kind->name);
  g_autofree char *place = place_text(&finding->place);
  g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
  note_stack(notes, "called from", finding->stack, 1);
  note_stack(notes, "allocated at", finding->allocated, 0);
  if (group && group->len > 1)
    g_ptr_array_add(notes, others_text(group));
  g_ptr_array_add(notes, NULL);

  g_autofree char *source =
      shortened(finding->place.source, page->format->is_terse ? LONGEST_SOURCE : G_MAXLONG);
  bool continues =
      page->format->is_terse && previous && place_same_line(&previous->place, &finding->place);
  bool same_cure = continues && g_str_equal(finding_cure(previous), finding_cure(finding));
  page->format->diagnostic(
      page, &(struct diagnostic){
                place, title, finding->message, finding->severity == ERROR ? BAD : WARNING,
                (unsigned)finding->place.line, continues ? "" : source,
                same_cure ? "" : finding_cure(finding), (const char *const *)notes->pdata});
}

/* Maps each finding that stands for a group to that group, and the group's others to NULL. */
static GHashTable *folded_findings(const GPtrArray *groups) {
  GHashTable *folded = g_hash_table_new(NULL, NULL);
  FOR_EACH(GPtrArray, group, groups)
    if (group->len > FEW_FINDINGS || is_from_remapping(group->pdata[0]))
      for (size_t i = 0; i < group->len; i++)
        g_hash_table_insert(folded, group->pdata[i], i == 0 ? group : NULL);
  return folded;
}

void write_findings(struct page *page, const GPtrArray *findings, size_t limit) {
  g_autoptr(GPtrArray) visible = g_ptr_array_new();
  FOR_EACH(struct finding, finding, findings)
    if (!finding->suppressed)
      g_ptr_array_add(visible, finding);
  g_autoptr(GPtrArray) groups =
      limit == SIZE_MAX ? g_ptr_array_new() : group_by(visible, cause_key, NULL);
  g_autoptr(GHashTable) folded = folded_findings(groups);

  const struct finding *previous = NULL;
  size_t shown = 0;
  FOR_EACH(const struct finding, finding, visible) {
    const GPtrArray *group = g_hash_table_lookup(folded, finding);
    if (shown == limit || (!group && g_hash_table_contains(folded, finding)))
      continue;
    write_finding(page, finding, previous, group);
    previous = finding;
    shown++;
  }
  if (shown < visible->len)
    page_paragraph(page, QUIET, "--all lists all %s.",
                   as_plural(visible->len, "finding", "findings").text);
}
