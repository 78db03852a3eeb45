#include "cli/gate.h"

#include "cli/common/cli.h"
#include "cli/common/numbers.h"
#include "model/load.h"
#include "text/units.h"

#include <fnmatch.h>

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

static bool choose_kind(const char *name, bool groups, size_t *index, GError **error) {
  const char *names[NAME_COUNT + 1] = {[ANY_WASTE] = groups ? "waste" : NULL, "error", "any"};
  for (size_t kind = 0; kind < FINDING_KINDS; kind++)
    names[kind] = finding_types[kind].name;
  return choose_name("kind of finding", name, names, index, error);
}

static bool add_failing(struct gate *gate, const char *name, bool audit, GError **error) {
  size_t index = 0;
  if (!choose_kind(name, true, &index, error))
    return false;
  if (!audit && index >= OVERSIZED_RANGE && index != ANY_WASTE && index != ANY_FINDING)
    return set_error(
        error, "--fail-on %s would always pass: only an audit can find that, and this is a trace",
        name);
  for (size_t kind = 0; kind < FINDING_KINDS; kind++)
    gate->failing[kind] |= index == kind || index == ANY_FINDING ||
                           index == (kind < OUT_OF_RANGE ? ANY_WASTE : ANY_ERROR);
  return true;
}

static bool add_suppression(struct gate *gate, const char *pattern, GError **error) {
  char **fields = g_strsplit(pattern, ":", 4);
  g_ptr_array_add(gate->suppressions, (void *)fields);
  for (char **field = fields; *field; field++)
    g_strstrip(*field);
  size_t kind = 0;
  return (*fields && strpbrk(*fields, "*?")) ||
         choose_kind(*fields ? *fields : "", false, &kind, error);
}

static bool read_suppressions(struct gate *gate, const char *path, GError **error) {
  g_autoptr(GString) text = text_file_read(path, error);
  if (!text) {
    g_prefix_error(error, "cannot read %s: ", path);
    return false;
  }
  g_string_replace(text, "\r\n", "\n", 0);
  g_auto(GStrv) lines = g_strsplit_set(text->str, "\r\n", -1);
  for (size_t i = 0; lines[i]; i++) {
    lines[i][strcspn(lines[i], "#")] = '\0';
    if (*g_strstrip(lines[i]) && !add_suppression(gate, lines[i], error)) {
      g_prefix_error(error, "%s:%zu: ", path, i + 1);
      return false;
    }
  }
  return true;
}

bool gate_prepare(struct gate *gate, bool audit, GError **error) {
  gate->suppressions = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  bool fine = !gate->max_bytes || parse_count("--max-bytes", gate->max_bytes, 0, SIZE_MAX / 2,
                                              &gate->byte_limit, error);
  g_autofree char *joined = gate->fail_on ? g_strjoinv(",", gate->fail_on) : NULL;
  g_auto(GStrv) names = g_strsplit(joined ? joined : "", ",", -1);
  if (fine && joined && !*names)
    return set_error(error, "--fail-on is empty");
  for (char **name = names; fine && *name; name++)
    fine = add_failing(gate, g_strstrip(*name), audit, error);
  for (char **pattern = gate->suppress; fine && pattern && *pattern; pattern++)
    fine = add_suppression(gate, *pattern, error);
  for (char **path = gate->suppression_files; fine && path && *path; path++)
    fine = read_suppressions(gate, *path, error);
  return fine;
}

static bool field_matches(const char *pattern, const char *text) {
  return !*pattern || strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

static bool matches(char **patterns, const json_t *finding) {
  struct label line = label_of("%" PRIu64, get_count(finding, "line"));
  const char *file = get_text(finding, "file");
  const char *fields[] = {get_text(finding, "kind"), get_text(finding, "variable"), file,
                          line.text};
  for (size_t i = 0; i < G_N_ELEMENTS(fields) && patterns[i]; i++) {
    /* A file matches by any tail of its path. */
    const char *text = fields[i];
    while (text && !field_matches(patterns[i], text))
      text = fields[i] == file && strchr(text, '/') ? strchr(text, '/') + 1 : NULL;
    if (!text)
      return false;
  }
  return true;
}

void gate_suppress(const struct gate *gate, json_t *profile) {
  json_t *finding;
  size_t i;
  json_array_foreach(json_object_get(profile, "findings"), i, finding)
    for (size_t k = 0; k < gate->suppressions->len; k++)
      if (matches((char **)gate->suppressions->pdata[k], finding))
        json_object_set_new(finding, "suppressed", json_true());
}

size_t count_findings(const json_t *profile, enum finding_kind kind) {
  const json_t *finding;
  size_t count = 0, i;
  json_array_foreach(json_object_get(profile, "findings"), i, finding)
    count += text_is(finding, "kind", finding_types[kind].name) && !get_flag(finding, "suppressed");
  return count;
}

bool gate_bytes_pass(const struct gate *gate, uint64_t bytes, const char *mover) {
  if (!gate->max_bytes || bytes <= gate->byte_limit)
    return true;
  complain("gate failed: %s moved %s bytes, and --max-bytes allows %s", mover, as_count(bytes).text,
           as_count(gate->byte_limit).text);
  return false;
}

bool gate_passes(const struct gate *gate, const json_t *profile) {
  if (!gate->max_bytes && !gate->fail_on)
    return true;
  bool passes =
           gate_bytes_pass(gate, bytes_moved(json_object_get(profile, "totals")), "the program"),
       needs_accesses = false;
  for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
    size_t count = gate->failing[kind] ? count_findings(profile, kind) : 0;
    if (count)
      complain("gate failed: %s of kind %s", as_plural(count, "finding", "findings").text,
               finding_types[kind].name);
    passes &= count == 0;
    needs_accesses |= gate->failing[kind] && kind >= WRONG_DIRECTION;
  }
  const char *doubt = !get_flag(profile, "complete") ? "the profile is incomplete"
                      : needs_accesses && json_array_size(json_object_get(profile, "unseen"))
                          ? "some accesses went unseen, so findings may be missing"
                      : gate->max_bytes && get_flag(profile, "shared_memory")
                          ? "with unified shared memory, bytes move that cannot be counted"
                          : NULL;
  if (doubt)
    complain("gate failed: %s", doubt);
  return passes && !doubt;
}
