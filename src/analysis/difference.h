#pragma once

#include "model/difference.h"

struct difference *profiles_difference(const struct profile *before, const struct profile *after);
