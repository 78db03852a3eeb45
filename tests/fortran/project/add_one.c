void add_one(double *values, int count) {
#pragma omp target teams distribute parallel for map(tofrom: values[0:count])
  for (int i = 0; i < count / 2; i++)
    values[i] += 1;
}
