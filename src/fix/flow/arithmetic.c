/* Operators on integers and pointers. */
#include "fix/flow/interpreter.h"

poly integer_operation(poly a, const char *operation, poly b) {
  int64_t shift = 0;
  if (strcmp(operation, "<<") == 0 && poly_is_number(b, &shift) && shift >= 0 && shift < 62) {
    int64_t factor = (int64_t)1 << shift;
    return poly_multiply(a, poly_identical(b, poly_folded(b)) ? poly_number(factor)
                                                              : poly_constant(factor, ""));
  }
  switch (*operation) {
  case '+':
    return poly_add(a, b);
  case '-':
    return poly_subtract(a, b);
  case '*':
    return poly_multiply(a, b);
  case '<':
  case '>':
  case '=':
  case '!':
  case '/':
  case '%':
    return operation[0] == operation[1] && *operation != '=' ? NULL
                                                             : poly_operation(a, operation, b);
  default:
    return NULL;
  }
}

const struct value *arithmetic(struct interpreter *in, const char *operation,
                               const struct type *type, const struct value *a,
                               const struct value *b) {
  if (type->kind == POINTER_TYPE) {
    bool swapped = b && b->is_pointer;
    poly bytes = poly_multiply(number_of(swapped ? a : b), size_of(in, type->element));
    return moved_by(as_pointer(swapped ? b : a),
                    *operation == '+' ? bytes : poly_subtract(poly_number(0), bytes));
  }
  /* Narrow integers wrap around, and C++ compares into one. */
  bool exact = type->size >= 4 || strcmp(type->spelling, "bool") == 0;
  if (type->kind != INTEGER_TYPE || !exact || !a || !b || a->is_pointer || b->is_pointer)
    return NULL;
  poly result = integer_operation(a->number, operation, b->number);
  return result ? integer_value(result) : NULL;
}

const struct value *with_own_symbol(struct interpreter *in, const struct syntax *source,
                                    const struct value *value) {
  int64_t number = 0;
  struct position at = source->position;
  if (at.file && g_str_has_prefix(at.file->text + at.start, "sizeof"))
    return value;
  if (!value || value->is_pointer || !poly_is_number(value->number, &number) || number < 2 ||
      value->number->terms[0].factors[0])
    return value;
  const struct value **kept = (const struct value **)kept_for(in, &source->number);
  if (!*kept || !poly_is((*kept)->number, number))
    *kept = integer_value(poly_constant(number, NULL));
  return *kept;
}
