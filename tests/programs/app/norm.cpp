#include "solver.hpp"

#include <cmath>

double norm(const double *values, int count) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(to: values[0:count]) reduction(+: sum)
  for (int i = 0; i < count; i++)
    sum += values[i] * values[i];
  return std::sqrt(sum);
}
