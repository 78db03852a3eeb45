// The kernel and the reports are lambdas, and destructors read the results.
#include <cstdio>
#include <cstdlib>
#include <vector>

template <class T> struct Buffer {
  explicit Buffer(int count) : n(count), data(new T[count]()) {}
  ~Buffer() { delete[] data; }
  T &operator[](int i) { return data[i]; }
  int n;
  T *data;
};

struct Summary {
  const int *last;
  ~Summary() { std::printf("%d\n", *last); }
};

struct Watcher {
  virtual ~Watcher() = default;
};

struct Printer : Watcher {
  explicit Printer(const int *watched) : watched(watched) {}
  ~Printer() override {
    auto print = [this] { std::printf("%d\n", watched[1]); };
    print();
  }
  const int *watched;
};

int main(int, char **argv) {
  int n = std::atoi(argv[1]), steps = std::atoi(argv[2]), every = std::atoi(argv[3]);
  Buffer<int> buffer(n);
  int *x = buffer.data;
  Summary summary{x + n - 1};
  auto advance = [=](int step) {
#pragma omp target teams distribute parallel for map(x[0:n])
    for (int i = 0; i < n; i++) x[i] += i + step;
  };
  auto report = [&] { std::printf("%d\n", buffer[n / 2]); };
  Watcher *watcher = new Printer(x);
  for (int step = 1; step <= steps; step++) {
    advance(step);
    if (step % every == 0) report();
    if (step == every) delete watcher;
  }
}
