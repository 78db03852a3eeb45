/* What the C tests share. They run on a GPU if the build and the machine have one. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/basics.h"
#include "driver/device.h"
#include "random.h"

#include <cmocka.h>
#include <mapwise/mapwise.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

extern struct device device;

int run_copy_tests(void);
int run_stream_tests(void);
int run_failure_tests(void);
int run_variant_tests(void);

#define assert_ok(status) assert_int_equal(status, MAPWISE_OK)

enum { GUARD = 256 };

/* Random bytes between two guards, at a random alignment, with a copy to compare against. */
struct guarded {
  uint8_t *block, *data, *expected_block, *expected;
  size_t bytes;
  bool pinned;
};

struct guarded guarded_new(struct random *random, size_t bytes, size_t alignment, bool pinned);

/* Frees it, and returns whether data and guards were as expected. */
bool guarded_finish(struct guarded *guarded);
