/* What boost's C tests share. They reach CUDA as LLVM's runtime does, and so run on the stand-in
 * and on a real driver alike. Boost's state is the process's, so each test needs a run of its own.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "../unit/random.h"
#include "base/basics.h"
#include "ledger/boost_counts.h"
#include "stand_in.h"

#include <cmocka.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Through boost, and past it. */
extern struct test_driver {
  TEST_FUNCTIONS(CUDA_POINTER)
} boosted, direct;

/* NULL on a real driver. */
extern typeof(stand_in_fail) *fail_call;
extern typeof(stand_in_allocated_bytes) *allocated_bytes;

extern struct boost_counts *counts;

#define assert_cuda(call) assert_int_equal(call, CUDA_SUCCESS)
#define need_stand_in() (fail_call ? (void)0 : skip())

int run_copy_tests(void);
int run_failure_tests(void);
int run_allocation_tests(void);
int run_process_tests(void);

/* Makes a device current on this thread, and returns a new stream of it. */
CUstream open_stream(int device);
CUdeviceptr allocate(size_t bytes);
void fill_randomly(struct random *random, uint8_t *data, size_t bytes);

/* Copies until boost has pinned memory for copies of every size. */
void warm_up(CUstream stream);

/* Sends random bytes up, moves them on the device, and brings them back. Returns the first error;
 * without one, the bytes must be right and their neighbours untouched. */
CUresult round_trip(struct random *random, size_t bytes, CUstream stream);

/* Stops a stream, without boost's knowledge, until `*open` is set. */
void hold_stream(CUstream stream, atomic_bool *open);
