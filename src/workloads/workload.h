/* A workload: its arrays, its one target loop, and the same loop for the host. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every element is 32 bits wide, so variants can move data without knowing its type. */
typedef uint32_t word;

/* What a workload does with an array, which decides how the array is mapped. */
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
struct block {
  size_t first, count, width, pitch;
  size_t out_first; /* Where the block starts in OUT. */
};

/* The shape of a kernel launch. */
struct grid {
  int most_teams, most_reduction_teams, threads;
  size_t elements_per_team;
};

/* One launch. Each pointer is to the first used element of its array. */
struct operands {
  void *array[ROLE_COUNT];
  size_t count, width, pitch;
  struct grid grid;
  /* For a reduction's result. It is pinned: a copy to pageable memory would hold up every other
   * thread's launches until the kernel before it has finished. */
  uint64_t *scalar;
};

/* Returns the scalar that the step computes, or 0. The scalars of chunks add up. */
typedef uint64_t step_function(const struct operands *operands);

struct workload {
  const char *name, *summary;
  const char *array_names[ROLE_COUNT]; /* NULL for a role that it has no array in. */
  bool floating;                       /* Elements are floats, not integers. */
  bool chunkable;                      /* Any part of the block can be computed on its own. */
  struct block (*block)(const struct problem *problem); /* NULL: `used` elements from `offset`. */
  step_function *on_device, *on_host;
};

extern const struct workload *const workloads[];
extern const size_t workload_count;

static inline int grid_teams(struct grid grid, size_t elements) {
  size_t teams = elements / grid.elements_per_team + 1;
  return teams < (size_t)grid.most_teams ? (int)teams : grid.most_teams;
}

/* Every team of a reduction ends by combining its threads' sums, so it takes fewer. */
static inline int grid_reduction_teams(struct grid grid, size_t elements) {
  grid.most_teams = grid.most_reduction_teams;
  return grid_teams(grid, elements);
}

/* Below this many elements, starting threads costs the host more than they save. */
enum { WORTH_THREADS = 1 << 14 };
