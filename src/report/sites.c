/* The table of a profile's clauses. */
#include "analysis/findings.h"
#include "report/profile.h"
#include "text/units.h"

static struct label bytes_or_blank(uint64_t bytes) {
  return bytes ? as_bytes(bytes) : label_of("-");
}

static struct label site_note(const json_t *site) {
  uint64_t peer = get_count(site_cost(site, "peer_copies"), "bytes");
  uint64_t present = get_count(site, "present");
  if (peer)
    return label_of("%s between devices", as_bytes(peer).text);
  return present ? label_of("already present, %s", as_plural(present, "time", "times").text)
                 : label_of("%s", "");
}

static bool is_listed(const json_t *site) {
  return !text_is(site, "origin", "kernel") &&
         (copies_made(site) || !text_is(site, "origin", "runtime"));
}

void write_sites(struct page *page, const json_t *sites, size_t limit) {
  static const struct column columns[] = {
      {"where", TEXT},       {"clause", CODE},        {"device", NUMBER},
      {"to device", NUMBER}, {"from device", NUMBER}, {"copies", NUMBER},
      {"time", NUMBER},      {"bytes moved", BAR},    {"", TEXT}};
  const json_t *site;
  size_t i, listed = 0;
  uint64_t most = 0, rest = 0;
  bool several_devices = false;
  json_array_foreach(sites, i, site) {
    most = MAX(most, bytes_moved(site));
    several_devices |= get_count(site, "device") != 0;
  }
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  json_array_foreach(sites, i, site) {
    if (!is_listed(site))
      continue;
    if (listed++ >= limit) {
      rest += bytes_moved(site);
      continue;
    }
    g_autofree char *place = place_text(site), *text = site_text(site);
    table_text(&table, PLAIN, place);
    table_text(&table, bytes_moved(site) ? PLAIN : QUIET, text);
    table_text(&table, PLAIN, several_devices ? as_count(get_count(site, "device")).text : "");
    table_text(&table, PLAIN, bytes_or_blank(get_count(site, "h2d_bytes")).text);
    table_text(&table, PLAIN, bytes_or_blank(get_count(site, "d2h_bytes")).text);
    table_text(&table, PLAIN,
               json_object_get(site, "h2d_transfers") ? as_count(copies_made(site)).text : "");
    table_text(&table, PLAIN,
               get_real(site, "seconds") > 0 ? as_seconds(get_real(site, "seconds")).text : "");
    table_bar(&table, PLAIN, (double)bytes_moved(site), (double)most);
    table_text(&table, QUIET, site_note(site).text);
  }
  if (listed)
    page_heading(page, "Clauses, heaviest first");
  page_table(page, &table);
  if (listed > limit)
    page_paragraph(page, QUIET, "%zu more moved %s; --all lists them.", listed - limit,
                   as_bytes(rest).text);
}
