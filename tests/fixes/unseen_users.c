// Each array but the last has a user that the audited run does not show.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define BUMP(x) _Pragma("omp target map(by_macro[0:1000])") for (int i = 0; i < 1000; i++) x[i]++

static int *watched;
static void last_words(void) { printf("%d\n", watched[1]); }
static void *peek(void *x) { return printf("%d\n", ((int *)x)[1]), NULL; }
static int down(const int *x, int depth) { return depth ? down(x, depth - 1) : x[1]; }
static void hidden(int *by_macro) { BUMP(by_macro); }

static void bump(int *x) {
#pragma omp target teams distribute parallel for map(x[0:1000])
  for (int i = 0; i < 1000; i++) x[i] += i;
}

int main(int argc, char **argv) {
  int rare = atoi(argv[1]);
  int *threaded = calloc(1000, 4), *recursive = calloc(1000, 4), *macro = calloc(1000, 4), *plain = calloc(1000, 4);
  watched = calloc(1000, 4);
  if (rare) atexit(last_words);
  for (int step = 0; step < 10; step++) {
    bump(watched), bump(threaded), bump(recursive), bump(macro), bump(plain);
    pthread_t thread;
    if (rare && !pthread_create(&thread, NULL, peek, threaded)) pthread_join(thread, NULL);
    if (rare) printf("%d\n", down(recursive, 3));
    if (rare) hidden(macro);
  }
  printf("%d %d\n", macro[1], plain[1]);
}
