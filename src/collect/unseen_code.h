/* Finds device code whose accesses the audit cannot have seen. */
#pragma once

#include "collect/process.h"

void describe_unseen_code(const struct process *process);
