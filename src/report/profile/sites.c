/* The table of a profile's clauses. */
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "text/units.h"

static struct label bytes_or_blank(uint64_t bytes) {
  return bytes ? as_bytes(bytes) : label_of("-");
}

static struct label site_note(const struct site *site) {
  if (site->costs.peer_copies.bytes)
    return label_of("%s between devices", as_bytes(site->costs.peer_copies.bytes).text);
  return site->present
             ? label_of("already present, %s", as_plural(site->present, "time", "times").text)
             : label_of("%s", "");
}

static bool is_listed(const struct site *site) {
  return site->origin != FROM_DIRECTIVE &&
         (copies_made(&site->counts) || site->origin != FROM_RUNTIME);
}

static void add_row(struct table *table, const struct site *site, bool with_device, uint64_t most) {
  g_autofree char *place = place_text(&site->place), *text = site_text(site);
  uint64_t bytes = bytes_moved(&site->counts), copies = copies_made(&site->counts);
  table_text(table, PLAIN, place);
  table_text(table, bytes ? PLAIN : QUIET, text);
  table_text(table, PLAIN, with_device ? as_count(site->device).text : "");
  table_text(table, PLAIN, bytes_or_blank(site->counts.h2d_bytes).text);
  table_text(table, PLAIN, bytes_or_blank(site->counts.d2h_bytes).text);
  table_text(table, PLAIN, copies || !bytes ? as_count(copies).text : "");
  table_text(table, PLAIN, site->seconds > 0 ? as_seconds(site->seconds).text : "");
  table_bar(table, PLAIN, (double)bytes, (double)most);
  table_text(table, QUIET, site_note(site).text);
}

void write_sites(struct page *page, const GPtrArray *sites, size_t limit) {
  static const struct column columns[] = {
      {"where", TEXT},       {"clause", CODE},        {"device", NUMBER},
      {"to device", NUMBER}, {"from device", NUMBER}, {"copies", NUMBER},
      {"time", NUMBER},      {"bytes moved", BAR},    {"", TEXT}};
  uint64_t most = 0, rest = 0;
  bool several_devices = false;
  FOR_EACH(const struct site, site, sites) {
    most = MAX(most, bytes_moved(&site->counts));
    several_devices |= site->device != 0;
  }
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  size_t listed = 0;
  FOR_EACH(const struct site, site, sites) {
    if (!is_listed(site))
      continue;
    if (listed++ < limit)
      add_row(&table, site, several_devices, most);
    else
      rest += bytes_moved(&site->counts);
  }
  if (listed)
    page_heading(page, "Clauses, heaviest first");
  page_table(page, &table);
  if (listed > limit)
    page_paragraph(page, QUIET, "%zu more moved %s; --all lists them.", listed - limit,
                   as_bytes(rest).text);
}
