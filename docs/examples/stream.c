/* A plain offloaded loop, streamed with libmapwise, and held to a transfer budget. */
#include <mapwise/mapwise.h>
#include <omp.h>
#include <stdio.h>

enum { N = 1000000 };
static float x[N], y[N], total[N];

static void add(const float *a, const float *b, float *sum, size_t n) {
#pragma omp target teams distribute parallel for map(to: a[0:n], b[0:n]) map(from: sum[0:n])
  for (size_t i = 0; i < n; i++)
    sum[i] = a[i] + b[i];
}

static int add_chunk(const mapwise_chunk *chunk, void *context) {
  add((float *)chunk->data[0], (float *)chunk->data[1], (float *)chunk->data[2], chunk->count);
  return 0;
}

static mapwise_status add_streamed(const float *a, const float *b, float *sum, size_t n) {
  const mapwise_array arrays[] = {
      {a, sizeof *a, MAPWISE_TO}, {b, sizeof *b, MAPWISE_TO}, {sum, sizeof *sum, MAPWISE_FROM}};
  return mapwise_stream(arrays, 3, n, add_chunk, NULL, omp_get_default_device(), NULL);
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = y[i] = (float)i;

  mapwise_meter meter;
  mapwise_counts counts;
  mapwise_status status = mapwise_meter_start(&meter);
  if (!status)
    status = add_streamed(x, y, total, N);
  if (!status)
    status = mapwise_meter_read(&meter, &counts);
  if (status) {
    (void)fprintf(stderr, "%s\n", mapwise_status_message(status));
    return 1;
  }
  printf("%lu bytes up, %lu down\n", counts.h2d_bytes, counts.d2h_bytes);
  return total[N - 1] != 2 * x[N - 1] || counts.h2d_bytes > sizeof x + sizeof y;
}
