/* The sites of a ledger as the sites of a profile. */
#pragma once

#include "collect/process.h"

/* Makes a view of every site, and adds those that a user would know to the process's profile. */
void describe_sites(const struct process *process);
