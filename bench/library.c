/* Times libmapwise's copies against omp_target_memcpy, and each workload's kernel on resident data.
 * Prints one line of JSON for each measurement. Usage: library copies|kernels ELEMENTS REPEAT */
#include "base/basics.h"
#include "driver/device.h"
#include "driver/trial.h"
#include "variants/vector_kernels.h"
#include "llvm/runtime/device.h"

#include <mapwise/mapwise.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPEATS = 1000 };

static size_t repeat;

/* The first of `seconds` is the warm-up. */
static void print(const char *name, const char *detail, const double *seconds, bool right) {
  printf("{\"name\": \"%s, %s\", \"seconds\": [", name, detail);
  for (size_t i = 1; i <= repeat; i++)
    printf("%s%.9f", i > 1 ? ", " : "", seconds[i]);
  printf("], \"right\": %s}\n", right ? "true" : "false");
  (void)fflush(stdout);
}

static mapwise_status fast_copy(bool up, void *memory, void *host, size_t bytes, int device) {
  return up ? mapwise_copy_to_device(memory, host, bytes, device)
            : mapwise_copy_from_device(host, memory, bytes, device);
}

static void time_copies(const char *name, typeof(device_copy) *copy, size_t count, int device) {
  size_t bytes = count * sizeof(word);
  word *sent = malloc(bytes), *received = malloc(bytes), *memory = omp_target_alloc(bytes, device);
  double up[MOST_REPEATS + 1] = {0}, down[MOST_REPEATS + 1] = {0};
  bool right = sent && received && memory;
  for (size_t run = 0; run <= repeat && right; run++) {
    for (size_t i = 0; i < count; i++)
      sent[i] = (word)(i + run) * 0x9e3779b1U;
    double start = clock_seconds();
    right &= copy(true, memory, sent, bytes, device) == MAPWISE_OK;
    double turn = clock_seconds();
    right &= copy(false, memory, received, bytes, device) == MAPWISE_OK;
    up[run] = turn - start;
    down[run] = clock_seconds() - turn;
    right &= memcmp(sent, received, bytes) == 0;
  }
  print("up", name, up, right);
  print("down", name, down, right);
  omp_target_free(memory, device);
  free(sent);
  free(received);
}

/* `explicit` keeps the data resident and calls the workload for each step. This stands in for that
 * call, with a clock around it. The result is checked as usual. */
static const struct workload *timed_workload;
static double kernel_seconds[MOST_REPEATS + 1];
static struct trial trial;

static uint64_t timed_call(enum loop_version version, const struct operands *on) {
  static size_t run;
  if (version == ON_HOST)
    return timed_workload->call(version, on);
  vector_kernel *kernel = vector_kernel_of(timed_workload);
  double start = clock_seconds();
  uint64_t reading = kernel(on, trial.job.grid, trial.job.scalars);
  kernel_seconds[run++ % (repeat + 1)] = clock_seconds() - start;
  return reading;
}

static void time_kernel(const struct workload *workload, size_t count,
                        const struct device *device) {
  extern const struct variant explicit;
  timed_workload = workload;
  struct workload timed = *workload;
  timed.call = timed_call;
  struct job job = job_describe(&timed, &(struct problem){count, count, 0, repeat + 1});
  job.device = device->number;
  job.grid = device->grid;

  struct outcome outcome;
  const struct schedule once = {.repeat = 1};
  bool right = !trial_open(&trial, &job, 1, once) &&
               !trial_run(&trial, &explicit, once, &outcome) && !outcome.wrong;
  trial_close(&trial);
  print(workload->name, "mapwise", kernel_seconds, right);
}

int main(int argc, char **argv) {
  size_t count = argc == 4 ? strtoull(argv[2], NULL, 10) : 0;
  repeat = argc == 4 ? strtoull(argv[3], NULL, 10) : 0;
  struct device device;
  if (count == 0 || repeat == 0 || repeat > MOST_REPEATS || device_check(0) ||
      device_open(device_default(), &device)) {
    (void)fputs("usage: library copies|kernels ELEMENTS REPEAT, with an offload device\n", stderr);
    return 2;
  }
  if (strcmp(argv[1], "copies") == 0) {
    time_copies("omp_target_memcpy", device_copy, count, device.number);
    time_copies("mapwise", fast_copy, count, device.number);
  } else {
    for (size_t i = 0; i < workload_count; i++)
      time_kernel(workloads[i], count, &device);
  }
  return 0;
}
