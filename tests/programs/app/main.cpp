#include "solver.hpp"

#include <cstdio>
#include <numeric>
#include <thread>

int main() {
  std::vector<double> field(4000);
  std::vector<float> other(1000, 3);
  std::iota(field.begin(), field.end(), 5);
  std::thread worker([&] { scale(other.data(), 1000, 2.0F); });
  for (int step = 0; step < 3; step++)
    smooth(field, 1500);
  worker.join();
  std::printf("%.3f %g\n", norm(field.data(), 4000), other[7]);
}
