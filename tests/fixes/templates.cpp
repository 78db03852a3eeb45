// Templates, swapped vectors, virtual calls, a smart pointer and the library's algorithms.
#include <algorithm>
#include <iostream>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

template <class T> void smooth(const std::vector<T> &from, std::vector<T> &to) {
  const T *in = from.data();
  T *out = to.data();
  size_t n = from.size();
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n])
  for (size_t i = 0; i < n; i++) out[i] = in[i] + in[(i + 1) % n];
}

struct Probe {
  virtual ~Probe() = default;
  virtual void look(const std::vector<long> &) {}
};
struct Printer : Probe {
  void look(const std::vector<long> &x) override { std::cout << std::accumulate(x.begin(), x.end(), 0L) << "\n"; }
};

int main(int argc, char **argv) try {
  int n = std::stoi(argv[1]), steps = std::stoi(argv[2]), every = std::stoi(argv[3]);
  std::vector<long> u(n), v(n);
  std::iota(u.begin(), u.end(), 1);
  auto counts = std::make_unique<int[]>(n);
  Probe *probe = argc > 4 ? new Probe : new Printer;
  for (int step = 1; step <= steps; step++) {
    smooth(u, v);
    std::swap(u, v);
    int *count = counts.get();
#pragma omp target teams distribute parallel for map(count[0:n])
    for (int i = 0; i < n; i++) count[i] += i;
    if (step % every == 0) probe->look(u);
  }
  std::cout << *std::max_element(u.begin(), u.end()) << " " << counts[n - 1] << std::endl;
  delete probe;
} catch (const std::exception &problem) {
  std::cerr << problem.what() << "\n";
  return 1;
}
