/* What `mapwise boost --summary` shares with the processes under it: a file that they all map. */
#pragma once

#include <stdint.h>

#define BOOST_COUNTS_VARIABLE "MAPWISE_BOOST_COUNTS"

struct boost_copy_counts {
  _Atomic uint64_t copies, bytes, staged_copies, staged_bytes;
};

struct boost_counts {
  _Atomic uint64_t processes;
  struct boost_copy_counts uploads, downloads;
  _Atomic uint64_t allocations, reused_allocations;
  _Atomic uint64_t waits, waits_without_sleep;
  _Atomic uint64_t pinned_bytes, threads;
  _Atomic uint64_t processes_with_other_cuda_code;
};
