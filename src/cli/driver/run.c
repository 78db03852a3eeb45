#include "cli/driver/choose.h"
#include "cli/driver/request.h"

int run_one_command(int argc, char **argv, GError **error) {
  struct request request = {0};
  if (!request_parse(&request, "Runs one workload under one variant, and measures what it moves.",
                     NULL, argc, argv, error))
    return EXIT_TROUBLE;
  request.workloads = request.workloads ? request.workloads : DEFAULT_WORKLOAD;
  request.variants = request.variants ? request.variants : DEFAULT_VARIANT;
  return request_run(&request, error);
}
