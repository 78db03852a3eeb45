// A solver behind a smart pointer, members that are mapped through this, and structured bindings.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

template <class T> class Field {
public:
  explicit Field(int n) : n_(n), data_(new T[n]()) {}
  ~Field() { delete[] data_; }
  Field(const Field &) = delete;
  T &operator[](int i) { return data_[i]; }
  T *data() { return data_; }
  int size() const { return n_; }
private:
  int n_;
  T *data_;
};

class Heat {
public:
  Heat(int n, double edge) : n(n), now(new double[n]()), next(new double[n]()) { now[0] = next[0] = edge; }
  ~Heat() { delete[] now; delete[] next; }
  void step() {
#pragma omp target teams distribute parallel for map(tofrom: now[0:n], next[0:n])
    for (int i = 1; i < n - 1; i++) next[i] = (now[i - 1] + now[i + 1]) / 2;
    std::swap(now, next);
  }
  void run(int steps) { for (int t = 0; t < steps; t++) step(); }
  double at(int i) const { return now[i]; }
private:
  int n;
  double *now, *next;
};

static void add(Field<float> &field) {
  float *x = field.data();
  int n = field.size();
#pragma omp target teams distribute parallel for map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += i;
}

static std::pair<int, int> options(char **argv) { return {atoi(argv[1]), atoi(argv[2])}; }

int main(int argc, char **argv) {
  auto [size, steps] = options(argv);
  int n = size;
  auto heat = std::make_unique<Heat>(n, 64.0);
  heat->run(steps);
  printf("%g\n", heat->at(1));

  Field<float> field(n);
  for (int t = 0; t < steps; t++) {
    add(field);
    if (argc > 3) field[1] = 0;
  }
  printf("%g\n", field[1]);

  Heat other(n, 32);
  for (int t = 0; t < steps; t++) {
    other.step();
    if (argc > 3) printf("%g\n", other.at(1));
  }
  printf("%g\n", other.at(2));
}
