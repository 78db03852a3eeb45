/* Cools the live cells of a rod that has room to grow. */
#include <stdio.h>

enum { CAPACITY = 100000, LIVE = 20000, STEPS = 50 };

static double heat[CAPACITY], loss[CAPACITY];

static void cool(void) {
#pragma omp target teams distribute parallel for map(to: loss[0:CAPACITY]) map(heat[0:CAPACITY])
  for (int i = 0; i < LIVE; i++)
    heat[i] -= loss[i] * heat[i];
}

int main(void) {
  for (int i = 0; i < LIVE; i++) {
    heat[i] = 100.0 + i % 50;
    loss[i] = 0.001 * (1 + i % 7);
  }
  // A data region goes here.
  for (int step = 0; step < STEPS; step++)
    cool();
  printf("%.3f\n", heat[LIVE - 1]);
  return 0;
}
