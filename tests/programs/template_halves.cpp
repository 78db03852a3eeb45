// One clause, two element types, each half used; and a member array behind a pointer.
// trace:
// audit: oversized-range values, oversized-range this->cells, oversized-range grid->fixed
#include <cstdio>
#include <vector>

template <class T> T first_half(const T *values, int count) {
  T total = 0;
#pragma omp target teams distribute parallel for map(to: values[0:count]) reduction(+: total)
  for (int i = 0; i < count / 2; i++)
    total += values[i];
  return total;
}

struct Grid {
  int used = 30;
  short fixed[200] = {};
  double *cells = nullptr;
  void fill() {
#pragma omp target map(tofrom: cells[0:400])
    for (int i = 100; i < 400; i++)
      cells[i] += i;
  }
};

int main() {
  std::vector<char> bytes(100, 1);
  std::vector<double> doubles(100, 2), cells(400);
  Grid one, *grid = &one;
  grid->cells = cells.data();
  grid->fill();
#pragma omp target map(tofrom: grid->fixed[4:196])
  for (int i = 20; i < 160; i++)
    grid->fixed[i] += 3;
  std::printf("%d %g %g %d\n", first_half(bytes.data(), 100), first_half(doubles.data(), 100),
              cells[399], one.fixed[20]);
}
