// Conjugate gradients on a sparse matrix in a struct, with helpers that are called on several arrays.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int n, nnz; int *row, *col; double *val; } Matrix;

static void *xmalloc(size_t bytes) {
  void *p = malloc(bytes);
  if (p == NULL) { perror("malloc"); exit(EXIT_FAILURE); }
  return p;
}

static void build(Matrix *A, int n) {
  A->n = n;
  A->row = xmalloc((n + 1) * sizeof(int));
  A->col = xmalloc(3 * n * sizeof(int));
  A->val = xmalloc(3 * n * sizeof(double));
  int k = 0;
  for (int i = 0; i < n; i++) {
    A->row[i] = k;
    for (int j = i - 1; j <= i + 1; j++)
      if (j >= 0 && j < n) { A->col[k] = j; A->val[k++] = i == j ? 2.5 : -1; }
  }
  A->row[n] = A->nnz = k;
}

static void multiply(const Matrix *A, const double *x, double *y) {
  const int n = A->n, nnz = A->nnz, *row = A->row, *col = A->col;
  const double *val = A->val;
#pragma omp target teams distribute parallel for map(to: row[0:n+1], col[0:nnz], val[0:nnz], x[0:n]) map(from: y[0:n])
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = row[i]; k < row[i + 1]; k++) sum += val[k] * x[col[k]];
    y[i] = sum;
  }
}

static double dot(int n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(to: x[0:n], y[0:n]) reduction(+: sum)
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

static void waxpby(int n, double a, const double *x, double b, const double *y, double *w) {
  assert(n > 0);
#pragma omp target teams distribute parallel for map(to: x[0:n], y[0:n]) map(tofrom: w[0:n])
  for (int i = 0; i < n; i++) w[i] = a * x[i] + b * y[i];
}

static int solve(const Matrix *A, const double *b, double *x, int most, int verbose) {
  int n = A->n, iteration = 0;
  double *r = xmalloc(n * sizeof *r), *p = xmalloc(n * sizeof *p), *q = xmalloc(n * sizeof *q);
  memcpy(r, b, n * sizeof *r);
  memcpy(p, b, n * sizeof *p);
  double rho = dot(n, r, r);
  while (iteration < most && sqrt(rho) > 1e-9) {
    multiply(A, p, q);
    double alpha = rho / dot(n, p, q);
    waxpby(n, 1, x, alpha, p, x);
    waxpby(n, 1, r, -alpha, q, r);
    double next = dot(n, r, r);
    waxpby(n, 1, r, next / rho, p, p);
    rho = next;
    if (verbose) printf("%d %.6f\n", iteration, x[n / 2]);
    iteration++;
  }
  free(r); free(p); free(q);
  return iteration;
}

int main(int argc, char **argv) {
  Matrix A;
  int n = atoi(argv[1]);
  build(&A, n);
  double *b = xmalloc(n * sizeof *b), *x = calloc(n, sizeof *x);
  for (int i = 0; i < n; i++) b[i] = i % 7;
  int iterations = solve(&A, b, x, atoi(argv[2]), argc > 3);
  printf("%d %.6f\n", iterations, x[n - 1]);
}
