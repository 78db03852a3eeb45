// Macros for indices, allocation, loops and the host's own directives.
#include <stdio.h>
#include <stdlib.h>

#define AT(i, j) ((i) * nx + (j))
#define NEW(type, count) ((type *)calloc((count), sizeof(type)))
#define SWAP(a, b) do { double *t_ = a; a = b; b = t_; } while (0)
#define FOR(i, n) for (int i = 0; i < (n); i++)
#define PARALLEL _Pragma("omp parallel for")
#define OFFLOAD _Pragma("omp target teams distribute parallel for map(hits[0:nx])")

int nx, ny;
double *u, *v;

int main(int argc, char **argv) {
	nx = atoi(argv[1]), ny = atoi(argv[2]);
	u = NEW(double, nx * ny);
	v = NEW(double, nx * ny);
	int *hits = NEW(int, nx);
	PARALLEL
	FOR(j, nx) u[AT(0, j)] = v[AT(0, j)] = 64;
	FOR(step, 10) {
		#pragma omp target teams distribute parallel for collapse(2) \
			map(tofrom: u[0:nx*ny], /* old */ \
			            v[0:nx*ny])
		for (int i = 1; i < ny - 1; i++)
			for (int j = 1; j < nx - 1; j++)
				v[AT(i, j)] = (u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] + u[AT(i, j + 1)]) / 4;
		SWAP(u, v);
		OFFLOAD
		for (int j = 0; j < nx; j++) hits[j] += j;
		if (argc > 3) {
			PARALLEL
			FOR(j, nx) u[AT(1, j)] += hits[j];
		}
	}
	printf("%g %d\n", u[AT(1, 1)], hits[1]);
}
