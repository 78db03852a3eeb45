// Swapped members, options, and a checkpoint that a condition writes and that may fail.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#define CHECK(p) if (!(p)) { fprintf(stderr, "no memory\n"); return 1; }
typedef struct { size_t nx, ny; double dt; const char *out; int every; } Params;
typedef struct { Params p; double *u, *un; float *mask; } Sim;
static int init(Sim *s, const Params *p) {
  memset(s, 0, sizeof *s);
  s->p = *p;
  size_t n = p->nx * p->ny;
  if (posix_memalign((void **)&s->u, 64, n * sizeof(double))) return 1;
  s->un = aligned_alloc(8, n * sizeof(double));
  s->mask = malloc(n * sizeof(float));
  CHECK(s->un); CHECK(s->mask);
  for (size_t k = 0; k < n; k++) s->u[k] = s->un[k] = k % 7, s->mask[k] = k % 2;
  return 0;
}

static double sweep(Sim *s) {
  size_t nx = s->p.nx, ny = s->p.ny;
  double *restrict u = s->u, *restrict un = s->un, err = 0; const float *mask = s->mask;
#pragma omp target teams distribute parallel for collapse(2) reduction(max: err) map(u[0:nx * ny], un[0:nx * ny], mask[0:nx*ny])
  for (size_t j = 1; j < ny - 1; j++)
    for (size_t i = 1; i < nx - 1; i++) {
      size_t k = j * nx + i;
      un[k] = mask[k] * 0.25 * (u[k - 1] + u[k + 1] + u[k - nx] + u[k + nx]) + 1;
      err = fmax(err, fabs(un[k] - u[k]));
    }
  s->u = un; s->un = u;
  return err;
}

static int save(const Sim *s) {
  char name[64]; snprintf(name, sizeof name, "%s", s->p.out);
  FILE *f = fopen(name, "wb");
  if (!f) return -1;
  fwrite(s->u, sizeof(double), s->p.nx * s->p.ny, f);
  printf("%g\n", s->u[s->p.nx + 1]);
  return fclose(f);
}

int main(int argc, char **argv) {
  Params p = {.nx = 32, .ny = 32, .out = "/dev/null"};
  int most = 20;
  for (int i = 1; i < argc; i++) {
    if (!strcmp(argv[i], "-n")) p.nx = p.ny = strtoul(argv[++i], NULL, 10);
    else if (!strcmp(argv[i], "-e")) sscanf(argv[++i], "%d", &p.every);
    else if (!strcmp(argv[i], "-o")) p.out = argv[++i];
  }
  Sim sim;
  if (init(&sim, &p) != 0) return 1;
  for (int it = 0; it < most; it++) {
    double err = sweep(&sim);
    if (p.every && it % p.every == 0 && save(&sim)) { puts("not saved"); goto out; }
    if (err < 1e-30) break;
  }
  printf("%g\n", sim.u[p.nx + 2]);
out:
  free(sim.u); free(sim.un); free(sim.mask);
  return 0;
}
