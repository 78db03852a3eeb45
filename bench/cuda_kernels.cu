// Each workload's kernel on resident data, with one element a thread and with four. A time is a
// launch and the wait for it, and for a reduction also its scalar's way up and down.
// Usage: cuda_kernels ELEMENTS REPEAT, where ELEMENTS is the square of a multiple of 4.
#include "cuda_common.cuh"

#include <cmath>
#include <cub/block/block_reduce.cuh>
#include <string>
#include <vector>

namespace {

constexpr int THREADS = 256, REDUCTION_BLOCKS = 2048;
using Total = unsigned long long;

template <int W> struct alignas(4 * W) Pack {
  uint32_t at[W];
};

struct Operands {
  const uint32_t *a, *b;
  uint32_t *out;
  size_t n, side;
};

#define BOTH __host__ __device__

BOTH float real(uint32_t bits) {
  float value;
  memcpy(&value, &bits, 4);
  return value;
}

BOTH uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, 4);
  return bits;
}

template <int W> BOTH Pack<W> load(const uint32_t *array, size_t i) {
  return *reinterpret_cast<const Pack<W> *>(array + i);
}

enum Workload { VECADD, SAXPY, DOT, COPY, REVERSE, TILE, STENCIL };

// Elements i to i + W - 1 of a workload. Returns their share of its scalar.
template <Workload L, int W> BOTH Total step(const Operands &on, size_t i) {
  Pack<W> a{}, b{}, out{};
  Total total = 0;
  if (L != TILE)
    a = load<W>(on.a, L == REVERSE ? on.n - W - i : i);
  if (L == VECADD || L == DOT)
    b = load<W>(on.b, i);
  if (L == SAXPY || L == TILE)
    out = load<W>(on.out, i);
  for (int k = 0; k < W; k++) {
    if (L == VECADD)
      out.at[k] = a.at[k] + b.at[k];
    if (L == SAXPY)
      out.at[k] = bits_of(0.5f * real(a.at[k]) + real(out.at[k]));
    if (L == DOT)
      total += Total(a.at[k]) * b.at[k];
    if (L == COPY || L == REVERSE)
      out.at[k] = a.at[L == COPY ? k : W - 1 - k];
    if (L == TILE)
      out.at[k] = bits_of(0.5f * real(out.at[k]) + 1.0f);
    if (L == STENCIL) {
      float centre = real(a.at[k]), next = centre;
      if (i + k > 0 && i + k + 1 < on.n) {
        float left = real(k > 0 ? a.at[k - 1] : on.a[i - 1]);
        float right = real(k + 1 < W ? a.at[(k + 1) % W] : on.a[i + W]);
        next = 0.25f * ((left + right) + 2.0f * centre);
      }
      out.at[k] = bits_of(next);
      total += uint32_t(int32_t(fabsf(next - centre) * 65536.0f));
    }
  }
  if (L != DOT)
    *reinterpret_cast<Pack<W> *>(on.out + i) = out;
  return total;
}

template <Workload L, int W> __global__ void elementwise(Operands on) {
  size_t i = (size_t(blockIdx.x) * THREADS + threadIdx.x) * W;
  if (L == TILE && i < on.side)
    step<L, W>(on, blockIdx.y * on.side + i);
  else if (L != TILE && i < on.n)
    step<L, W>(on, i);
}

template <Workload L, int W> __global__ void reducing(Operands on, Total *result) {
  Total total = 0;
  for (size_t i = (size_t(blockIdx.x) * THREADS + threadIdx.x) * W; i < on.n;
       i += size_t(gridDim.x) * THREADS * W)
    total += step<L, W>(on, i);
  using Reduce = cub::BlockReduce<Total, THREADS>;
  __shared__ typename Reduce::TempStorage storage;
  total = Reduce(storage).Sum(total);
  if (threadIdx.x == 0)
    atomicAdd(result, total);
}

struct Bench {
  Operands host, device;
  Total *result;
  int repeat;

  template <Workload L, int W> Total launch() {
    Total total = 0;
    if (L == DOT || L == STENCIL) {
      check(cudaMemcpyAsync(result, &total, sizeof total, cudaMemcpyHostToDevice));
      reducing<L, W><<<REDUCTION_BLOCKS, THREADS>>>(device, result);
      check(cudaMemcpy(&total, result, sizeof total, cudaMemcpyDeviceToHost));
    } else {
      size_t blocks = ((L == TILE ? host.side : host.n) / W + THREADS - 1) / THREADS;
      elementwise<L, W><<<dim3(blocks, L == TILE ? host.side : 1), THREADS>>>(device);
      check(cudaDeviceSynchronize());
    }
    return total;
  }

  // The first launch is checked against the host; the timed ones repeat it.
  template <Workload L, int W> void time(const std::string &name) {
    size_t bytes = 4 * host.n;
    memcpy(host.out, host.b, bytes);
    check(cudaMemcpy(device.out, device.b, bytes, cudaMemcpyDefault));
    Total expected = 0;
    for (size_t i = 0; i < host.n; i += W)
      expected += step<L, W>(host, i);
    bool right = launch<L, W>() == expected;
    std::vector<uint32_t> actual(host.n);
    check(cudaMemcpy(actual.data(), device.out, bytes, cudaMemcpyDefault));
    right &= memcmp(actual.data(), host.out, bytes) == 0;
    measure(name.c_str(), repeat, [] {}, [&] { launch<L, W>(); }, [&] { return right; });
  }

  template <Workload L> void time_all(const std::string &name) {
    time<L, 1>(name + ", CUDA");
    time<L, 4>(name + ", CUDA with vectors");
    // CUDA spins while it waits. LLVM's runtime sleeps, as this makes CUDA do.
    check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    time<L, 4>(name + ", CUDA with vectors, sleeping");
    check(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
  }
};

uint32_t *upload(const std::vector<uint32_t> &array) {
  uint32_t *memory;
  check(cudaMalloc(&memory, 4 * array.size()));
  check(cudaMemcpy(memory, array.data(), 4 * array.size(), cudaMemcpyDefault));
  return memory;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3)
    return std::fputs("usage: cuda_kernels ELEMENTS REPEAT\n", stderr), 2;
  size_t n = std::strtoull(argv[1], nullptr, 10), side = size_t(std::sqrt(double(n)));
  std::vector<uint32_t> a(n), b(n), out(n);
  for (size_t i = 0; i < n; i++)
    a[i] = 0x3f800000 | input(i, 1) >> 9, b[i] = 0x3f800000 | input(i, 99) >> 9;
  Bench bench{{a.data(), b.data(), out.data(), n, side},
              {upload(a), upload(b), upload(out), n, side},
              nullptr,
              std::atoi(argv[2])};
  check(cudaMalloc(&bench.result, sizeof(Total)));
  bench.time_all<VECADD>("vecadd");
  bench.time_all<SAXPY>("saxpy");
  bench.time_all<DOT>("dot");
  bench.time_all<COPY>("copy");
  bench.time_all<REVERSE>("reverse");
  bench.time_all<TILE>("tile");
  bench.time_all<STENCIL>("stencil");
}
