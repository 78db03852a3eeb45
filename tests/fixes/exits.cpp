// Exceptions and exits that leave a loop on inputs that the audit does not see.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

static void add(long *x, int n) {
#pragma omp target teams distribute parallel for map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += i;
}

static void check(int step, int limit) {
  if (step == limit) throw std::runtime_error("diverged");
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), thrown = atoi(argv[2]), ended = atoi(argv[3]);
  long *a = new long[n](), *b = new long[n]();
  try {
    for (int step = 0; step < 10; step++) {
      add(b, n);
      if (step == ended) {
        printf("stopped at %ld\n", b[n - 1]);
        delete[] b;
        exit(0);
      }
    }
    printf("%ld\n", b[n - 1]);
    for (int step = 0; step < 10; step++) {
      add(a, n);
      check(step, thrown);
    }
    printf("%ld\n", a[n - 1]);
  } catch (const std::exception &problem) {
    puts(problem.what());
    return 0;
  }
  return 0;
}
