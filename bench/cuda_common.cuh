// What the CUDA peers share: checked calls, inputs, and one line of JSON for each measurement.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>

inline void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

inline uint32_t input(size_t index, uint32_t salt) {
  uint32_t bits = (uint32_t(index) + salt) * 0x9e3779b1u;
  return (bits ^ bits >> 15) | 1;
}

// Times `run` once untimed and `repeat` times timed. `prepare` and `is_right` are not timed.
inline void measure(const char *name, int repeat, std::function<void()> prepare,
                    std::function<void()> run, std::function<bool()> is_right) {
  bool right = true;
  std::printf("{\"name\": \"%s\", \"seconds\": [", name);
  for (int i = -1; i < repeat; i++) {
    prepare();
    check(cudaDeviceSynchronize());
    auto start = std::chrono::steady_clock::now();
    run();
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    check(cudaGetLastError());
    right &= is_right();
    if (i >= 0)
      std::printf("%s%.9f", i ? ", " : "", seconds.count());
  }
  std::printf("], \"right\": %s}\n", right ? "true" : "false");
}
