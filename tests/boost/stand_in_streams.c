/* The stand-in's devices, streams, events and failures. */
#include "stand_in_parts.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEVICES = 2, CUDA_ERROR_INVALID_HANDLE = 400 };

struct queued_call {
  void (*function)(void *), *argument;
  struct queued_call *next;
};

struct CUctx_st {
  CUdevice device;
  CUstream default_stream;
};

struct CUstream_st {
  CUcontext context;
  struct queued_call *first, **end;
  uint64_t queued, done;
  int capturing;
  pthread_cond_t has_work;
  CUstream next;
};

struct CUevent_st {
  CUcontext context;
  CUstream stream;
  uint64_t position;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static struct CUctx_st contexts[DEVICES];
static _Thread_local CUcontext current;
static CUstream _Atomic streams;
static struct {
  const char *_Atomic function;
  _Atomic int successes, failures, error;
} plan;

void stand_in_fail(const char *function, int successes, int failures, CUresult error) {
  plan.successes = successes;
  plan.failures = failures;
  plan.error = error;
  plan.function = function;
}

CUresult planned_failure(const char *function) {
  bool fails = plan.function && strcmp(plan.function, function) == 0 && plan.successes-- <= 0 &&
               plan.failures-- > 0;
  return fails ? plan.error : CUDA_SUCCESS;
}

static void *run_stream(void *argument) {
  CUstream stream = argument;
  pthread_mutex_lock(&lock);
  for (unsigned seed = 1;;) {
    while (!stream->first)
      pthread_cond_wait(&stream->has_work, &lock);
    struct queued_call *call = stream->first;
    if (!(stream->first = call->next))
      stream->end = &stream->first;
    pthread_mutex_unlock(&lock);
    if (rand_r(&seed) % 3 == 0)
      usleep((unsigned)rand_r(&seed) % 400);
    call->function(call->argument);
    free(call);
    pthread_mutex_lock(&lock);
    stream->done++;
    pthread_cond_broadcast(&progress);
  }
  return NULL;
}

static CUstream resolve(CUstream stream) {
  return stream ? stream : current->default_stream;
}

void enqueue(CUstream stream, void (*function)(void *), void *argument) {
  struct queued_call *call = malloc(sizeof *call);
  *call = (struct queued_call){function, argument};
  stream = resolve(stream);
  pthread_mutex_lock(&lock);
  *stream->end = call;
  stream->end = &call->next;
  stream->queued++;
  pthread_cond_signal(&stream->has_work);
  pthread_mutex_unlock(&lock);
}

void wait_for_stream(CUstream stream) {
  stream = resolve(stream);
  pthread_mutex_lock(&lock);
  for (uint64_t queued = stream->queued; stream->done < queued;)
    pthread_cond_wait(&progress, &lock);
  pthread_mutex_unlock(&lock);
}

void wait_for_all_streams(void) {
  for (CUstream stream = streams; stream; stream = stream->next)
    if (stream->context == current)
      wait_for_stream(stream);
}

static CUresult query(CUstream stream, const uint64_t *position) {
  pthread_mutex_lock(&lock);
  bool done = !stream || stream->done >= *position;
  pthread_mutex_unlock(&lock);
  return done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuInit(unsigned flags) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  return visible && !*visible ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  *count = DEVICES;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, int attribute, CUdevice device) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_INTEGRATED && getenv("STAND_IN_INTEGRATED");
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  CUcontext before = current;
  current = *context = &contexts[device];
  current->device = device;
  if (!current->default_stream)
    cuStreamCreate(&current->default_stream, 0);
  current = before;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  *context = current;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  *device = current->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  *id = 1 + (unsigned)(context ? context : current)->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  wait_for_all_streams();
  return planned_failure(__func__);
}

CUresult cuStreamCreate(CUstream *created, unsigned flags) {
  CUstream stream = *created = malloc(sizeof *stream);
  pthread_mutex_lock(&lock);
  *stream = (struct CUstream_st){current, .end = &stream->first,
                                 .has_work = PTHREAD_COND_INITIALIZER, .next = streams};
  streams = stream;
  pthread_mutex_unlock(&lock);
  pthread_t thread;
  return pthread_create(&thread, NULL, run_stream, stream) || pthread_detach(thread);
}

CUresult cuStreamBeginCapture_v2(CUstream stream, int mode) {
  stream->capturing = 1;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, int *status) {
  *status = resolve(stream)->capturing;
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) {
  MAY_FAIL();
  return query(resolve(stream), &resolve(stream)->queued);
}

CUresult cuStreamSynchronize(CUstream stream) {
  wait_for_stream(stream);
  return planned_failure(__func__);
}

CUresult cuLaunchHostFunc(CUstream stream, void (*function)(void *), void *argument) {
  enqueue(stream, function, argument);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  MAY_FAIL();
  *event = malloc(sizeof **event);
  **event = (struct CUevent_st){current};
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
  free(event);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  MAY_FAIL();
  stream = resolve(stream);
  if (event->context != stream->context)
    return CUDA_ERROR_INVALID_HANDLE;
  pthread_mutex_lock(&lock);
  event->stream = stream;
  event->position = stream->queued;
  pthread_mutex_unlock(&lock);
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  MAY_FAIL();
  return query(event->stream, &event->position);
}
