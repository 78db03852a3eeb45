/* What changed from one profile to another. It points into both, so they must outlive it. */
#pragma once

#include "model/profile.h"

struct compared_run {
  struct as_loaded loaded;
  GPtrArray *command;
  enum mode mode;
  bool complete;
  struct totals totals;
  const char *doubt; /* Why its bytes may not be all of the program's, or "". */
};

enum change { SITE_NEW, SITE_GONE, SITE_GREW, SITE_SHRANK, SITE_TURNED };

struct site_change {
  struct as_loaded loaded;
  struct site *before, *after; /* One of them may be NULL. */
  enum change change;
  int64_t change_bytes;
};

typedef struct difference {
  struct as_loaded loaded;
  struct storage *storage;
  struct compared_run before, after;
  GPtrArray *sites; /* Of struct site_change, the largest growth first. */
  GPtrArray *new_findings, *gone_findings;
} difference_t;

extern const struct schema difference_schema;

struct difference *difference_new(void);
void difference_free(struct difference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(difference_t, difference_free)

const char *change_name(enum change change);
