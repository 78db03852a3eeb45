#include "solver.hpp"

void smooth(std::vector<double> &field, int used) {
  double *cells = field.data();
  int size = static_cast<int>(field.size());
#pragma omp target teams distribute parallel for map(tofrom: cells[0:size])
  for (int i = 0; i < used; i++)
    cells[i] = 0.5 * cells[i] + 1;
}
