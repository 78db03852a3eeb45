/* Fills a struct from parsed JSON, as its schema says, and checks each field on the way. */
#pragma once

#include "model/json/parser.h"
#include "model/schema.h"

/* `instance` is from schema_create(). The error names the field, as in "sites[3].line". */
bool decode(const struct schema *schema, struct storage *storage, const struct node *object,
            void *instance, GError **error);
