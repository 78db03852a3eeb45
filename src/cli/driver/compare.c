#include "cli/driver/request.h"

int compare_command(int argc, char **argv, GError **error) {
  struct request request = {0};
  if (!request_parse(&request, "Runs variants side by side, and compares what they move.", NULL,
                     argc, argv, error))
    return EXIT_TROUBLE;
  return request_run(&request, error);
}
