/* The ledger: a file that a traced process keeps its totals in, through shared memory, and that
 * the mapwise command reads afterwards. Whatever ends the process, the totals up to then are there.
 *
 * It is a header and then records. Records refer to each other by offset, with 0 for none. The
 * format is private to one build of mapwise. */
#pragma once

#include "ledger/fortran.h"
#include "ledger/usage.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The folder for ledgers. The tracer does nothing where this is not set. */
#define SESSION_VARIABLE "MAPWISE_SESSION"
#define TIMELINE_VARIABLE "MAPWISE_TIMELINE"
#define AUDIT_VARIABLE "MAPWISE_AUDIT"

#define LEDGER_SUFFIX ".ledger"
#define TIMELINE_SUFFIX ".timeline"

typedef uint32_t reference;

struct ledger_header {
  uint32_t used; /* Bytes, with this header. */
  pid_t process;
  int rank, ranks; /* -1 and 0 outside MPI. */
  reference program;
  int ompt_status; /* A mapwise_status: why events could not be seen. */
  bool finished, out_of_space;
  bool has_device_code, gcc_offload;
  bool shared_memory; /* It requires unified shared memory, or a device mapped without copying. */
  bool audited, untracked_memory;
  bool steps_left_out;        /* There were too many different steps to keep them all. */
  uint32_t untraced_programs; /* That it started without the tracer, as `env -i` does. */
  reference unsupported;      /* Why its LLVM version cannot be traced, as text. */
  uint64_t constructs, fallbacks;
  uint64_t gpus; /* One bit for each device number. */
};

enum record_kind {
  RECORD_TEXT,
  RECORD_SITE,
  RECORD_USER,
  RECORD_COPY_BACK,
  RECORD_FAULT,
  RECORD_IMAGE,
  RECORD_STACK, /* These three are in ledger/arrays.h. */
  RECORD_ARRAY,
  RECORD_STEP,
  RECORD_SHAPE,
};

struct record {
  uint32_t kind, size;
};

struct text_record {
  struct record head;
  char text[];
};

struct code_address {
  reference module;
  uint64_t offset;
};

enum construct_kind {
  KERNEL_CONSTRUCT,
  ENTER_CONSTRUCT,
  EXIT_CONSTRUCT,
  UPDATE_CONSTRUCT,
  API_CALL
};

enum site_origin {
  FROM_CLAUSE,
  FROM_MAPPER,     /* A clause of a `declare mapper`. */
  FROM_DESCRIPTOR, /* A Fortran array's descriptor. */
  FROM_DIRECTIVE,  /* A directive's kernels. */
  FROM_RUNTIME,    /* What the runtime copies or allocates for its own needs. */
  FROM_API,
  FROM_LIBRARY,
  FROM_GLOBAL, /* A declare-target variable. */
};

enum waste_kind { SENT_AGAIN, FETCHED_AGAIN, SENT_BACK, SENT_IN_VAIN, WASTE_KINDS };

struct cost {
  uint64_t count, bytes, ticks;
};

static inline void cost_add(struct cost *cost, uint64_t bytes, uint64_t ticks) {
  cost->count++;
  cost->bytes += bytes;
  cost->ticks += ticks;
}

struct site_totals {
  uint64_t executions[API_CALL + 1], present, named_bytes;
  struct cost copies[2], peer_copies, pageable_copies, kernels;
  struct cost allocations, reallocations, still_mapped;
  uint64_t release_ticks;
  uint64_t most_allocations; /* Of one and the same data. */
  struct cost waste[WASTE_KINDS];
  struct usage usage;
};

/* One clause of one directive, or one call, on one device. */
struct site_record {
  struct record head;
  enum site_origin origin;
  int device;
  uint64_t map_type;
  reference location, name;
  reference kernel; /* Its name ends in its line, which Flang gives nowhere else. */
  struct code_address caller;
  reference waste_partner[WASTE_KINDS]; /* The site of the copy before. */
  struct site_totals totals;
};

/* What the runtime or Flang maps for its own needs is no array of the user's. */
static inline bool is_users_data(const struct site_record *site) {
  return site->origin != FROM_RUNTIME && site->origin != FROM_DESCRIPTOR;
}

/* How one site depends on another. As a RECORD_USER, `other` found present what `site` had mapped.
 * As a RECORD_COPY_BACK, `other` brought back, unchanged, bytes that `site` had sent. */
struct link_record {
  struct record head;
  reference site, other;
  struct extent parts[LINK_PARTS]; /* From the site's base. */
  int64_t shift;                   /* From the site's base to the other's. */
  bool shift_varies;
  /* A user breaks if less is mapped, unlike a plain pointer. The bytes of a copy back were sent
   * after the mapping was made, so they stay mapped if less is sent. */
  bool binding;
};

enum fault_kind {
  ACCESS_OUT_OF_RANGE,
  MAP_OUT_OF_RANGE,    /* Past what is present, which `other` mapped. */
  SECTION_PAST_OBJECT, /* `bytes` is where the host's object ends, from the site's base. */
  SECTION_BEFORE_OBJECT,
  HOST_POINTER, /* `bytes` likewise, or 0. */
  HOST_POINTER_IN_STRUCT,
  HOST_FUNCTION, /* `host_write` holds its address. */
  UNMAPPED_LINK_VARIABLE,
  UNINITIALIZED,
  STALE_ON_DEVICE,
  STALE_ON_HOST,
  STALE_DOWNLOAD,
  CLOBBERED,
  FREED_HOST_MEMORY,
  DEVICE_MEMORY_ON_HOST,
  DEVICE_MEMORY_FREED_BY_HOST,
  HOST_MEMORY_AS_DEVICES, /* In a call such as omp_target_memcpy(). */
  OTHER_DEVICES_MEMORY,   /* `other` is the call, if no kernel has used it. */
  RELEASED_DEVICE_MEMORY, /* The culprit released it. */
  LOST_SCALAR_WRITE,
  UNSYNCHRONIZED, /* The culprit has `nowait`. `other` is the later directive, if it is one. */
};

/* What the culprit did, or failed to do. */
enum fault_cause {
  NO_CULPRIT,
  FOUND_PRESENT, /* It copied nothing, because the data was or stayed present. */
  FOUND_ABSENT,  /* It copied nothing, because the data was not present. */
  ENDED_MAPPING, /* Without bringing the results back. */
  OVERWROTE_RESULTS,
  LEFT_OVER, /* It mapped an object that is gone, and that had the same address. */
};

enum { PATTERN_BYTES = 512 };

struct fault_record {
  struct record head;
  enum fault_kind kind;
  enum fault_cause cause;
  reference site; /* The clause that put the data on the device, or else a kernel's directive. */
  reference other, culprit;
  reference kernel;     /* That made the access, or that made the newer value of stale data. */
  reference reader;     /* The kernel that read stale or unfilled data. */
  reference host_write; /* The stack where the host made that value. */
  reference array;
  reference stack;   /* Of the access, or else of the directive. */
  reference name;    /* Of a variable that no clause names, as the compiler gives it. */
  reference library; /* The function without hooks that made the access. */
  bool has_access, by_kernel, writes, after_unmap;
  uint64_t count;
  struct extent range; /* From the site's base. */
  /* For CLOBBERED, to tell padding from members: the unwritten bytes from `pattern_first` on. */
  uint64_t bytes, longest_run;
  int64_t pattern_first;
  uint8_t pattern[PATTERN_BYTES / 8];
};

/* Device code of the host offload device, kept for its debug information. */
struct image_record {
  struct record head;
  reference path;
  bool instrumented;
};

struct shape_record {
  struct record head;
  struct fortran_shape shape;
  reference
      components; /* For a derived type, lines such as "8 24 %position": offset, size, name. */
};

/* The timeline file is an array of these. One whose site is 0 ends it. */
struct timeline_entry {
  uint64_t start, ticks, bytes;
  reference site;
  uint32_t thread : 24, kind : 8; /* An enum event_kind. */
};
