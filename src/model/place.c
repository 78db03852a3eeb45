#include "model/place.h"

#include <inttypes.h>

static const struct field location_fields[] = {
    PLACE_FIELDS(struct location, ALWAYS), FIELD(struct location, "function", function, IF_SET)};
const struct schema location_schema = SCHEMA(struct location, location_fields);

struct place place_in_file(struct storage *storage, const char *folder, const char *file,
                           uint64_t line) {
  return (struct place){storage_text(storage, g_str_has_prefix(file, "./") ? file + 2 : file),
                        storage_text(storage, *file && *file != '/' ? folder : NULL), line, "", ""};
}

bool place_same_line(const struct place *a, const struct place *b) {
  return a->line == b->line && g_str_equal(a->file, b->file) && g_str_equal(a->address, b->address);
}

const char *place_seen_from(struct storage *storage, const struct place *here,
                            const struct place *there) {
  if (!there->line)
    return "an unknown line";
  if (g_str_equal(here->file, there->file))
    return storage_printf(storage, "line %" PRIu64, there->line);
  return storage_printf(storage, "%s:%" PRIu64, there->file, there->line);
}
