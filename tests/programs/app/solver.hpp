#pragma once

#include <vector>

// In the shared library.
void smooth(std::vector<double> &field, int used);

// In the archive.
double norm(const double *values, int count);

template <class T> void scale(T *values, int count, T factor) {
#pragma omp target teams distribute parallel for map(tofrom: values[0:count])
  for (int i = 0; i < count; i++)
    values[i] *= factor;
}
