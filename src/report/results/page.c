/* The driver's results for people: one section for each device, workload and problem. */
#include "model/groups.h"
#include "report/results/sections.h"
#include "report/results/views.h"
#include "text/units.h"

#include <inttypes.h>

static void explain_failures(struct page *page, const GPtrArray *rows) {
  FOR_EACH(const struct result, row, rows) {
    if (row->status == RESULT_UNSUPPORTED)
      page_paragraph(page, WARNING, "%s did not run: %s", row->variant, row->reason);
    FOR_EACH(const char, mismatch, row->mismatches)
      page_paragraph(page, BAD, "%s is wrong: %s", row->variant, mismatch);
  }
}

static void list_code(struct page *page, const GPtrArray *rows) {
  FOR_EACH(const struct result, row, rows) {
    g_autofree char *title =
        g_strdup_printf("The code of %s under %s", row->workload, row->variant);
    page_listing(page, title, row->code);
  }
}

static void write_key(struct page *page, const struct results *results) {
  /* A table of one problem has more columns than a sweep's. */
  bool compared = false, implicit = false, clobbered = false, in_place = false, boost = false;
  FOR_EACH(const struct result, row, results->rows) {
    compared |= result_axis(results, row) == NO_AXIS;
    implicit |= row->implicit_traffic;
    clobbered |= row->clobbered_elements > 0;
    in_place |= bytes_moved(&row->in_place) > 0;
    boost |= row->boost;
  }
  page_heading(page, "How to read this");
  page_paragraph(
      page, QUIET, "Bytes are measured, for one run of all steps. A time is the median%s.",
      results->repeat ? label_of(" of %s", as_plural(results->repeat, "run", "runs").text).text
                      : " of the runs");
  if (compared)
    page_paragraph(
        page, QUIET,
        "A spread is half the range of the runs. Savings and speed-ups are against full.");
  if (implicit)
    page_paragraph(page, QUIET,
                   "implicit: the data crosses the link as kernels touch it, in no "
                   "copy that could be counted.");
  if (in_place)
    page_paragraph(page, QUIET,
                   "in place: kernels read and write pinned buffers across the link. "
                   "libmapwise counts those bytes as it stages them.");
  if (boost)
    page_paragraph(page, QUIET,
                   "with boost: this ran under 'mapwise boost', so the times are not those of "
                   "the plain runtime.");
  if (compared && clobbered)
    page_paragraph(page, QUIET,
                   "clobbered: host elements outside the used range that map(from:) "
                   "overwrote. That is a bug.");
}

/* What the rows of one section share. Over sizes, `used` and `offset` may be shares of the size. */
static char *section_key(const void *member, const void *results) {
  const struct result *row = member;
  enum axis axis = result_axis(results, row);
  bool sizes = axis == SIZE_AXIS;
  return g_strdup_printf("%d %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s",
                         row->host_memory, row->boost, sizes ? 0 : row->size,
                         sizes || axis == USED_AXIS ? 0 : row->used, sizes ? 0 : row->offset,
                         axis == STEPS_AXIS ? 0 : row->steps, row->workload);
}

static void write_sections(struct page *page, const struct results *results,
                           const GPtrArray *rows) {
  const struct result *first = rows->pdata[0];
  const struct device_info *device = result_device(results, first);
  enum axis axis = result_axis(results, first);
  if (first->device)
    page_heading(page, "Device %" PRIu64 ": %s", device->number, device->name);
  if (device->kind == HOST_DEVICE)
    page_paragraph(page, WARNING,
                   "This device is the CPU. The bytes are those that a GPU would "
                   "move; the times are not GPU times.");
  g_autoptr(GPtrArray) sections = group_by(rows, section_key, results);
  FOR_EACH(const GPtrArray, section, sections) {
    if (axis == NO_AXIS)
      comparison_section(page, section, device->kind != HOST_DEVICE);
    else
      sweep_section(page, section, axis);
    explain_failures(page, section);
    list_code(page, section);
  }
}

static char *device_and_axis_key(const void *row, const void *results) {
  const struct device_info *device = result_device(results, row);
  return g_strdup_printf("%d %d %" PRIu64 " %s", result_axis(results, row), device->kind,
                         device->number, device->name);
}

void results_page(struct page *page, const struct results *results) {
  const struct device_info *device = &results->device;
  g_autofree char *title = g_strdup_printf("Device %" PRIu64 ": %s (%s)", device->number,
                                           device->name, device_kind_name(device->kind));
  page->format->begin(page, title);
  if (results->interrupted)
    page_paragraph(page, BAD, "The comparison was interrupted, so rows are missing.");
  g_autoptr(GPtrArray) parts = group_by(results->rows, device_and_axis_key, results);
  FOR_EACH(const GPtrArray, rows, parts)
    write_sections(page, results, rows);
  write_key(page, results);
}
