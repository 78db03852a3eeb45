/* What the stand-in's files share. */
#pragma once

#include "stand_in.h"

#define DECLARE(name, ...) CUresult name(__VA_ARGS__);
TEST_FUNCTIONS(DECLARE)

CUresult planned_failure(const char *function);
#define MAY_FAIL()                                                                                 \
  do {                                                                                             \
    CUresult failure = planned_failure(__func__);                                                  \
    if (failure)                                                                                   \
      return failure;                                                                              \
  } while (0)

/* Appends a call to a stream. NULL is the default stream. */
void enqueue(CUstream stream, void (*function)(void *), void *argument);
void wait_for_stream(CUstream stream);
void wait_for_all_streams(void);
