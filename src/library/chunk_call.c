#include "library/chunk_call.h"

#include <omp.h>

mapwise_status call_chunk_function(const struct stream *stream, const mapwise_chunk *chunk) {
  int previous = omp_get_default_device(), stop = 0;
  omp_set_default_device(stream->device);
  /* Unlike taskwait, this also covers the tasks of those tasks, and none of the caller's own. */
#pragma omp taskgroup
  stop = stream->function(chunk, stream->context);
  omp_set_default_device(previous);
  return stop ? MAPWISE_STOPPED : MAPWISE_OK;
}
