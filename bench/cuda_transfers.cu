// sum = a + b on the first half of the arrays, host to host, in each of CUDA's usual ways.
// Usage: cuda_transfers SIZE REPEAT
#include "cuda_common.cuh"

#include <algorithm>
#include <cstring>

namespace {

constexpr int STREAMS = 4;

struct Arrays {
  uint32_t *a, *b, *sum;
};

cudaStream_t streams[STREAMS];

__global__ void add(const uint32_t *a, const uint32_t *b, uint32_t *sum, size_t n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

template <class Allocate> Arrays allocate(size_t n, Allocate function) {
  Arrays arrays;
  for (uint32_t **array : {&arrays.a, &arrays.b, &arrays.sum})
    check(function(reinterpret_cast<void **>(array), 4 * n));
  return arrays;
}

Arrays on_device(size_t n) {
  return allocate(n, [](void **memory, size_t bytes) { return cudaMalloc(memory, bytes); });
}

void textbook(Arrays host, size_t copied, size_t used) {
  Arrays device = on_device(copied);
  check(cudaMemcpy(device.a, host.a, 4 * copied, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device.b, host.b, 4 * copied, cudaMemcpyHostToDevice));
  add<<<(used + 255) / 256, 256>>>(device.a, device.b, device.sum, used);
  check(cudaMemcpy(host.sum, device.sum, 4 * copied, cudaMemcpyDeviceToHost));
  for (uint32_t *array : {device.a, device.b, device.sum})
    check(cudaFree(array));
}

// Device buffers and streams are made once, as a program that runs this often would have them.
void overlapped(Arrays host, Arrays device, size_t used, size_t chunk) {
  for (size_t first = 0; first < used; first += chunk) {
    size_t n = std::min(chunk, used - first);
    cudaStream_t stream = streams[first / chunk % STREAMS];
    check(cudaMemcpyAsync(device.a + first, host.a + first, 4 * n, cudaMemcpyDefault, stream));
    check(cudaMemcpyAsync(device.b + first, host.b + first, 4 * n, cudaMemcpyDefault, stream));
    add<<<(n + 255) / 256, 256, 0, stream>>>(device.a + first, device.b + first, device.sum + first,
                                             n);
    check(cudaMemcpyAsync(host.sum + first, device.sum + first, 4 * n, cudaMemcpyDefault, stream));
  }
  check(cudaDeviceSynchronize());
}

void registered(Arrays host, Arrays device, size_t used) {
  for (uint32_t *array : {host.a, host.b, host.sum})
    check(cudaHostRegister(array, 4 * used, cudaHostRegisterDefault));
  overlapped(host, device, used, 2 << 20);
  for (uint32_t *array : {host.a, host.b, host.sum})
    check(cudaHostUnregister(array));
}

// Only the copies, both directions at once. It brings back the sums that an earlier run left.
void link_floor(Arrays host, Arrays device, size_t used) {
  check(cudaMemcpyAsync(device.a, host.a, 4 * used, cudaMemcpyDefault, streams[0]));
  check(cudaMemcpyAsync(device.b, host.b, 4 * used, cudaMemcpyDefault, streams[0]));
  check(cudaMemcpyAsync(host.sum, device.sum, 4 * used, cudaMemcpyDefault, streams[1]));
  check(cudaDeviceSynchronize());
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3)
    return std::fputs("usage: cuda_transfers SIZE REPEAT\n", stderr), 2;
  size_t size = std::strtoull(argv[1], nullptr, 10), used = size / 2;
  for (cudaStream_t &stream : streams)
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  Arrays device = on_device(used);
  Arrays pinned =
      allocate(used, [](void **memory, size_t bytes) { return cudaMallocHost(memory, bytes); });
  Arrays pageable = allocate(size, [](void **memory, size_t bytes) {
    return (*memory = std::malloc(bytes)) ? cudaSuccess : cudaErrorMemoryAllocation;
  });
  for (size_t i = 0; i < size; i++)
    pageable.a[i] = input(i, 1), pageable.b[i] = input(i, 99), pageable.sum[i] = 1;
  std::memcpy(pinned.a, pageable.a, 4 * used);
  std::memcpy(pinned.b, pageable.b, 4 * used);

  auto time = [&](const char *name, Arrays host, std::function<void()> run) {
    measure(
        name, std::atoi(argv[2]), [&] { std::memset(host.sum, 0xff, 4 * used); }, run,
        [&] {
          size_t wrong = 0;
          for (size_t i = 0; i < used; i++)
            wrong += host.sum[i] != host.a[i] + host.b[i];
          return wrong == 0;
        });
  };
  time("CUDA, whole arrays", pageable, [&] { textbook(pageable, size, used); });
  time("CUDA, used range", pageable, [&] { textbook(pageable, used, used); });
  time("CUDA, cudaHostRegister", pageable, [&] { registered(pageable, device, used); });
  time("CUDA streams, 4 MiB", pinned, [&] { overlapped(pinned, device, used, 1 << 20); });
  time("CUDA streams, 8 MiB", pinned, [&] { overlapped(pinned, device, used, 2 << 20); });
  time("CUDA streams, 16 MiB", pinned, [&] { overlapped(pinned, device, used, 4 << 20); });
  time("floor", pinned, [&] { link_floor(pinned, device, used); });
}
