// Templates, a class that owns device data, lambdas, and the standard library in kernels.
// trace:
// audit:
#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <numeric>
#include <vector>

template <class T> class Field {
public:
  explicit Field(int count) : size(count), data(new T[count]) {
    std::iota(data, data + size, T(1));
#pragma omp target enter data map(to: this[0:1]) map(to: data[0:size])
  }
  Field(const Field &) = delete;
  ~Field() {
#pragma omp target exit data map(release: data[0:size]) map(release: this[0:1])
    delete[] data;
  }
  void clamp(T limit) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < size; i++)
      data[i] = std::min(data[i] * 2, limit);
  }
  T sum() {
#pragma omp target update from(data[0:size])
    return std::accumulate(data, data + size, T(0));
  }

private:
  int size;
  T *data;
};

template <class Body> void for_each(int count, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    body(i);
}

int main() {
  Field<float> floats(300);
  Field<long> longs(500);
  floats.clamp(500);
  longs.clamp(700);

  std::vector<std::complex<double>> waves(200, {1, 2});
  std::complex<double> *wave = waves.data();
  std::array<double, 3> weights{1, 2, 3};
#pragma omp target data map(tofrom: wave[0:200])
  for_each(200, [=](int i) {
    std::vector<double> scratch(weights.begin(), weights.end());
    std::sort(scratch.rbegin(), scratch.rend());
    wave[i] *= std::complex<double>(scratch[i % 3], i);
  });
  std::printf("%g %ld %g\n", floats.sum(), longs.sum(), waves[199].real());
}
