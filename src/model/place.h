/* A place in the user's program. */
#pragma once

#include "model/schema.h"

struct place {
  const char *file;    /* As the compiler was given it. */
  const char *folder;  /* Where the compiler ran, if that is known and `file` is relative. */
  uint64_t line;       /* 0 without debug information. */
  const char *source;  /* The text of the line and its continuations. */
  const char *address; /* "module+0x1a2b", where there is no line. */
};
#define NO_PLACE ((struct place){"", "", 0, "", ""})

enum language { C_FAMILY, FORTRAN };

/* For a struct with a member `struct place place`, whose fields are saved among its own. */
#define PLACE_FIELDS(owner, presence)                                                              \
  FIELD(owner, "file", place.file, presence), FIELD(owner, "line", place.line, presence),          \
      FIELD(owner, "folder", place.folder, IF_SET), FIELD(owner, "source", place.source, IF_SET),  \
      FIELD(owner, "address", place.address, IF_SET)

/* A place that is saved as an object of its own, such as a frame of a call stack. */
struct location {
  struct as_loaded loaded;
  struct place place;
  const char *function;
  enum language language; /* Only for wording a cure, so it is not saved. */
};
extern const struct schema location_schema;

/* A place without its text. `folder` may be NULL. */
struct place place_in_file(struct storage *storage, const char *folder, const char *file,
                           uint64_t line);
bool place_same_line(const struct place *a, const struct place *b);
/* "line 9" or "file.c:9", as seen from `here`. */
const char *place_seen_from(struct storage *storage, const struct place *here,
                            const struct place *there);
