/* A workload is one loop, written the ways a user would write it: `full`, `minimal`, `persistent`
 * and `on_host`. Its file is named after it, and `mapwise show` prints those functions from there.
 * This header is what the driver needs in order to call them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every element is 32 bits wide, so the driver can move data without knowing its type. */
typedef uint32_t word;

/* What a workload does with an array. */
enum role {
  A,       /* Read. */
  B,       /* Read. */
  STATE,   /* Read and written. */
  OUT,     /* Written. */
  SCRATCH, /* Holds what one step hands to the next; the host never needs it. */
  ROLE_COUNT
};

struct problem {
  size_t size, used, offset, steps;
};

/* The elements that a loop uses: `count` runs of `width` elements, `pitch` elements apart.
 * A plain range has a width and a pitch of 1. */
struct used_block {
  size_t first, count, width, pitch;
  size_t out_first; /* Where the block starts in OUT. */
};

/* The arguments of one call: arrays of `size` elements, and the block of them to work on. */
struct operands {
  void *array[ROLE_COUNT];
  size_t size;
  size_t first, count, width, pitch;
  size_t steps; /* For PERSISTENT. The other versions take one step a call. */
};

enum loop_version { FULL, MINIMAL, PERSISTENT, ON_HOST };

struct workload {
  const char *name, *summary;
  const char *array_names[ROLE_COUNT]; /* NULL for a role that it has no array in. */
  bool floating;                       /* Elements are floats, not integers. */
  bool chunkable;                      /* Any part of the block can be computed on its own. */
  /* NULL: `used` elements from `offset`. */
  struct used_block (*block)(const struct problem *problem);
  /* Returns the scalar that the loop computes, or 0. The scalars of steps and chunks add up. */
  uint64_t (*call)(enum loop_version version, const struct operands *on);
};

extern const struct workload *const workloads[];
extern const size_t workload_count;

/* Below this many elements, starting threads costs the host more than they save. */
enum { WORTH_THREADS = 1 << 14 };
