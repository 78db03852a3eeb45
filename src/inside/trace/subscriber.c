#include "inside/trace/subscriber.h"

const struct subscriber *subscriber;
