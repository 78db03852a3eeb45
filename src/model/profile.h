/* A profile: what one run of a program moved, or several runs together, and what is wrong. */
#pragma once

#include "model/array.h"
#include "model/finding.h"

enum mode { TRACE, AUDIT };

struct totals {
  struct as_loaded loaded;
  mapwise_counts counts;
};

struct summary {
  struct as_loaded loaded;
  uint64_t moved_bytes, wasted_bytes;
  struct optional_count needed_bytes;
};

/* A process that offloaded. */
struct process_totals {
  struct as_loaded loaded;
  uint64_t pid;
  bool complete;
  struct optional_count rank;
  mapwise_counts counts;
  double seconds;
};

/* A rank of an MPI job that the profile covers, whether it offloaded or not. */
struct launched_rank {
  struct as_loaded loaded;
  uint64_t rank;
  uint64_t size; /* Of the job; 0 if the launcher did not say. */
};

typedef struct profile {
  struct as_loaded loaded;
  struct storage *storage;
  GPtrArray *command; /* Of text. */
  enum mode mode;
  uint64_t exit_status;
  bool complete;
  uint64_t missing_ranks;     /* That a launcher within the command started out of sight. */
  uint64_t untraced_programs; /* That were started without the tracer. */
  bool shared_memory;
  GPtrArray *launched_ranks; /* Of struct launched_rank. */
  GPtrArray *unseen;         /* Of text: device code that an audit could not watch. */
  struct totals totals;
  struct summary summary;
  GPtrArray *processes; /* Of struct process_totals. */
  GPtrArray *sites, *findings, *hints;
  GPtrArray *arrays;
  GPtrArray *steps;    /* Of one process, in the order in which they first happened. */
  bool steps_left_out; /* There were too many different ones to keep them all. */
} profile_t;

extern const struct schema profile_schema, totals_schema, process_totals_schema,
    launched_rank_schema;

/* An empty profile with a storage of its own. */
struct profile *profile_new(void);
void profile_free(struct profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(profile_t, profile_free)

extern const char *const mode_names[2];

/* Whether it is an audit, and no kernel ran code that the audit could not watch. */
bool profile_saw_all_kernels(const struct profile *profile);
/* Findings that are not suppressed. */
size_t profile_count_kind(const struct profile *profile, enum finding_kind kind);
size_t profile_count_severity(const struct profile *profile, enum severity severity);
