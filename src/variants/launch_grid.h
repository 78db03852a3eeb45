/* How many teams and threads a vector kernel starts. The plain loops leave that to the runtime. */
#pragma once

#include <stddef.h>

struct launch_grid {
  int most_teams, most_reduction_teams, threads;
  size_t elements_per_team;
};

static inline int grid_teams(struct launch_grid grid, size_t elements) {
  size_t teams = elements / grid.elements_per_team + 1;
  return teams < (size_t)grid.most_teams ? (int)teams : grid.most_teams;
}

/* Every team of a reduction ends by combining its threads' sums, so it takes fewer. */
static inline int grid_reduction_teams(struct launch_grid grid, size_t elements) {
  grid.most_teams = grid.most_reduction_teams;
  return grid_teams(grid, elements);
}
