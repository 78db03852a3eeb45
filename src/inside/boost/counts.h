#pragma once

#include "ledger/boost_counts.h"

/* NULL unless a summary was asked for. */
extern struct boost_counts *summary_counts;

#define COUNT(field, amount) (summary_counts ? (void)(summary_counts->field += (amount)) : (void)0)
