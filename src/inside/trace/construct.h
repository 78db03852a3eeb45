/* The directive or API call that a thread is inside, with its clauses and their sites. */
#pragma once

#include "base/span.h"
#include "inside/trace/sites.h"
#include "llvm/runtime/abi.h"
#include "llvm/runtime/recorder.h"

struct clause {
  struct span host;
  uintptr_t base; /* Of the variable: where its element 0 is. */
  uint64_t type;
  /* NULL for an entry that only sets aside a struct's storage, or that a mapper stands in for. */
  struct site_record *site;
  bool is_storage, under_mapper, allocated, moved[2];
};

/* What an API call does, where that matters to the analysis. */
enum call_kind {
  CALL_COPY,
  CALL_FILL,        /* Its source is a buffer of the runtime's. */
  CALL_PEER_COPY,   /* It may pass through a buffer of the runtime's. */
  CALL_ALLOCATE,    /* Device memory. */
  CALL_LIBRARY,     /* libmapwise at work on its own buffers. */
  CALL_UNANNOUNCED, /* The runtime acts outside any call that the tracer sees. */
};

enum { INLINE_CLAUSES = 16 };

struct construct {
  enum construct_kind kind;
  enum call_kind call;
  const char *function;
  struct site_key key;
  const void *caller, *kernel;
  const void *newly_present; /* Once closed: the data of a clause that, for once, did nothing. */
  struct clause *clauses;
  size_t count, capacity, cursor;
  bool launched;          /* After its kernel, a construct's mappers run a second time. */
  int32_t teams, threads; /* What a kernel asks for; not positive if it leaves that open. */
  const struct map_arguments *maps; /* A directive's, with the literals that are no clauses. */
  uint32_t stack;                   /* The audit's number for its call stack. */
  struct construct *outer;
  struct clause inline_clauses[INLINE_CLAUSES];
};

/* The innermost construct of this thread, or NULL. */
extern _Thread_local struct construct *current_construct;

/* All of these need the lock. */
void construct_init_directive(struct construct *construct, enum construct_kind kind,
                              const struct source_location *location, int device, size_t count,
                              const struct map_arguments *maps, const void *caller,
                              const void *kernel);
void construct_init_call(struct construct *construct, enum call_kind call, const char *function,
                         const void *caller);
void construct_add_component(struct construct *construct, void *base, void *begin, int64_t size,
                             int64_t type, const char *name);

/* Counts the maps that found their data present, and frees what the construct holds. */
void construct_close(struct construct *construct);

/* The site of the construct as a whole: a directive's kernels, or all that a call does. */
struct site_record *construct_site(struct construct *construct, int device);

/* The site for what the runtime does for `purpose`, a constant string. */
struct site_record *construct_runtime_site(struct construct *construct, const char *purpose);
