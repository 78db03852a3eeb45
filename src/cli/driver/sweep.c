#include "cli/driver/request.h"

int sweep_command(int argc, char **argv, GError **error) {
  static const char *const axes[] = {"size", "used", "steps", NULL};
  static const char *const standard_values[] = {"1Ki,16Ki,256Ki,4Mi", "1%,10%,25%,50%,75%,100%",
                                                "1,2,5,10,20"};
  char *over = NULL, *values = NULL;
  const GOptionEntry options[] = {
      TEXT_OPTION("over", 0, &over, "The option to vary", "size|used|steps"),
      TEXT_OPTION("values", 0, &values, "Its values (a typical range)", "A,B"),
      {0}};
  struct request request = {0};
  if (!request_parse(&request,
                     "Compares variants along one axis, and shows where the winner changes.",
                     options, argc, argv, error))
    return EXIT_TROUBLE;
  size_t axis = 0;
  if (!over)
    return refuse(error, "sweep needs --over size, --over used or --over steps");
  if (!choose_name("axis", over, axes, &axis, error))
    return EXIT_TROUBLE;

  g_auto(GStrv) list = g_strsplit(values ? values : standard_values[axis], ",", -1);
  if (!*list)
    return refuse(error, "--values is empty");
  request.axis = (enum axis[]){SIZE_AXIS, USED_AXIS, STEPS_AXIS}[axis];
  request.swept = (char **[]){&request.size, &request.used, &request.steps}[axis];
  request.values = list;
  if (*request.swept)
    complain("--%s is ignored, because the sweep varies it; --values gives its values", over);
  return request_run(&request, error);
}
