/* The commands that need no offload runtime of their own. */
#pragma once

#include "cli/common/cli.h"

command_function trace_command, audit_command, compiler_command, report_command, diff_command,
    boost_command, fix_command, fortran_command;
