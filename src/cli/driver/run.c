#include "cli/driver/request.h"

int run_one_command(int argc, char **argv, GError **error) {
  struct request request = {0};
  if (!request_parse(&request, "Runs one workload under one variant, and measures what it moves.",
                     NULL, argc, argv, error))
    return EXIT_TROUBLE;
  request.workloads = request.workloads ? request.workloads : "vecadd";
  request.variants = request.variants ? request.variants : "minimal";
  return request_run(&request, error);
}
