/* A stream whose arguments have been checked, and the two ways to run it. */
#pragma once

#include "base/basics.h"
#include "library/plan.h"
#include "library/pool.h"
#include "llvm/runtime/recorder.h"

struct stream_array {
  struct rows rows; /* One row is one element. */
  mapwise_direction direction;
  bool staged; /* Passes through the pinned buffer. */
};

struct stream {
  const struct stream_array *arrays;
  size_t array_count, elements;
  struct stream_plan plan;
  int device;
  char *pinned, *device_memory; /* Each is a row of slots. */
  mapwise_chunk_function *function;
  void *context;
  struct library_call call;
};

/* The room that one chunk of an array takes in a slot. */
static inline size_t room_in_slot(const struct stream *stream, const struct stream_array *array) {
  return round_up(stream->plan.staging.chunk * array->rows.width, BUFFER_ALIGNMENT);
}

/* For the methods IN_PLACE and OVERLAPPED. */
mapwise_status stream_run_overlapped(const struct stream *stream);

/* For the method IN_TURN. */
size_t stream_pinned_bytes_in_turn(const struct stream *stream);
mapwise_status stream_run_in_turn(const struct stream *stream);
