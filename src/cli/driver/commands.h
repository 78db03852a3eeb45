/* The commands that run on an offload device. */
#pragma once

#include "cli/common/cli.h"
#include "driver/device.h"

command_function run_one_command, compare_command, sweep_command, list_command, show_command,
    doctor_command;

/* Opens the device that `number` names, or the default one for NULL. */
bool open_device(const char *number, struct device *device, GError **error);
