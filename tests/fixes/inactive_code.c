// Another build prints and changes the arrays between the kernels, also through other functions.
#include <stdio.h>
#include <stdlib.h>

static int *b;

#ifdef VERIFY
static void dump(void) { printf("%d\n", b[1]); }
#endif

static void log_step(const int *x, int n) {
#ifdef VERIFY
  printf("%d\n", x[n - 2]);
#endif
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]);
  int *a = calloc(n, sizeof *a), *c = calloc(n, sizeof *c);
  b = calloc(n, sizeof *b);
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(a[0:n], b[0:n], c[0:n])
    for (int i = 0; i < n; i++) a[i] += i, b[i] += 2 * i, c[i] += 3 * i;
#ifdef VERIFY
    printf("%d\n", a[n - 1]);
    a[n - 1] = 5;
    dump();
#endif
    log_step(c, n);
  }
#ifdef VERIFY
  printf("%d\n", a[n / 2]);
#endif
}
