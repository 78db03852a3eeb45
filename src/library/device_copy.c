#include "library/device_copy.h"

#include "library/team.h"
#include "llvm/runtime/device.h"

static int transfer(void *context, size_t slot, char *host, size_t offset, size_t bytes) {
  const struct copy_request *request = context;
  active_recorder()->enter_library(request->call);
  mapwise_status status =
      device_copy(request->upload, request->device_memory + offset, host, bytes, request->device);
  active_recorder()->leave_library();
  return (int)status;
}

mapwise_status device_copy_as_planned(struct copy_request request, struct copy_plan plan,
                                      char *pinned) {
  if (!plan.pinned_bytes)
    return (mapwise_status)transfer(&request, 0, request.host.first, 0, request.bytes);
  static const struct link_operations link = {transfer};
  struct staged_copy copy = {request.upload,   request.host,  request.bytes,      plan.staging,
                             .team = team_run, .link = &link, .context = &request};
  for (size_t i = 0; i < plan.staging.slots; i++)
    copy.slots[i] = pinned + i * plan.staging.chunk;
  return (mapwise_status)staged_copy_run(&copy);
}
