/* Adds the first half of two arrays, but maps all of them. */
#include <stdio.h>

int main(void) {
  int a[100], b[100], sum[100] = {0};
  for (int i = 0; i < 100; i++)
    a[i] = b[i] = i;

#pragma omp target map(to: a[0:100], b[0:100]) map(from: sum[0:100])
  for (int i = 0; i < 50; i++)
    sum[i] = a[i] + b[i];

  printf("%d\n", sum[49]);
  return 0;
}
