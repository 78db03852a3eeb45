/* Functions whose bodies the audit build lacks. Those listed here use their arguments only while
 * they run. Any other may keep a pointer, as MPI_Irecv does, so what it is given escapes. */
#include "fix/flow/interpreter.h"

static const char brief_headers[] =
    "(^|/)(stdio|stdlib|strings?|math|mathcalls[\\w-]*|time|times|resource|unistd|ctype|assert|"
    "stat|fcntl|malloc|mm_malloc|alloca|complex|cmathcalls|getopt\\w*|errno)\\.h$";
static const char brief_functions[] =
    "^(cblas_\\w+|LAPACKE_\\w+|i?[sdcz][a-z0-9]{2,5}_|__builtin_(?!va_)\\w+|"
    "omp_(get_(?!mapped)|set_|in_|is_initial|init_|destroy_|unset_|test_)\\w+|"
    "MPI_(S?[Ss]end|Recv|Sendrecv(_replace)?|Bcast|(All)?[Rr]educe|(All)?[Gg]atherv?|Scatterv?|"
    "Alltoallv?|Scan|Exscan|Barrier|Init(_thread)?|Finalize|Abort|Wtime|Comm_(rank|size)))$";
static const char keeping_functions[] =
    "^(setv?buf(fer)?|putenv|fmemopen|open_memstream|strtok|(init|set)state|(at|on_)\\w*exit|"
    "getline|getdelim|v?asprintf|strto\\w+|strsep|v?fork|bsearch)$";

const struct value *call_unknown(struct interpreter *in, const struct call *call) {
  const char *name = call->function ? call->function->name : "a function that is not known";
  g_autofree char *text = g_strdup_printf("is handed to %s, which may keep its address", name);
  const char *reason = g_intern_string(text);
  escape(in, call->self, reason);
  for (unsigned i = 0; i < call->count; i++)
    escape(in, call->arguments[i], reason);
  if (call->result)
    escape(in, call->result, reason);
  expose_globals(in, call->function,
                 "is a global variable, which a function outside the audit build may use");
  forget_escaped(in);
  return call->result;
}

static poly product_of(const struct call *call, unsigned first, unsigned count) {
  poly product = poly_number(1);
  for (unsigned i = first; i < first + count; i++)
    product = poly_multiply(product, number_of(call->arguments[i]));
  return product;
}

static const struct value *allocate_memory(struct interpreter *in, const struct call *call,
                                           const char *name) {
  static const struct {
    const char *pattern;
    unsigned first, count; /* The arguments whose product is the size. */
  } allocators[] = {{"^(malloc|valloc|alloca|_mm_malloc|omp_alloc|operator new(\\[\\])?)$", 0, 1},
                    {"^(calloc|omp_calloc)$", 0, 2},
                    {"^(aligned_alloc|memalign|omp_aligned_alloc|realloc)$", 1, 1},
                    {"^posix_memalign$", 2, 1}};
  for (size_t i = 0; i < G_N_ELEMENTS(allocators); i++) {
    if (!text_matches(allocators[i].pattern, name) ||
        call->count < allocators[i].first + allocators[i].count)
      continue;
    const struct value *first = as_pointer(call->arguments[0]);
    poly size = product_of(call, allocators[i].first, allocators[i].count);
    const struct value *memory = allocate(in, call->node, size);
    if (strstr(name, "calloc"))
      overwrite(in, memory, size);
    if (strcmp(name, "realloc") == 0) {
      copy_bytes(in, memory, first, NULL);
      release(in, first);
    }
    if (*name != 'p')
      return memory;
    store_cell(in, first, memory);
    return integer_value(poly_unknown());
  }
  return NULL;
}

static bool use_memory(struct interpreter *in, const struct call *call, const char *name) {
  const struct value *first = call->count ? as_pointer(call->arguments[0]) : NULL;
  if (call->count >= 1 && text_matches("^(free|_mm_free|omp_free|operator delete(\\[\\])?)$", name))
    release(in, first);
  else if (call->count == 3 && text_matches("^mem(cpy|move)$", name))
    copy_bytes(in, first, as_pointer(call->arguments[1]), product_of(call, 2, 1));
  else if (call->count == 3 && strcmp(name, "memset") == 0)
    overwrite(in, first, product_of(call, 2, 1));
  else if (call->count == 4 && strcmp(name, "fwrite") == 0)
    add_step(in, READ_STEP, first, product_of(call, 1, 2));
  else
    return false;
  return true;
}

static const struct value *use_arguments(struct interpreter *in, const struct call *call) {
  const struct value *result = foreign_pointer();
  const GPtrArray *parameters = call->function->parameters;
  for (unsigned i = 0; i < call->count; i++) {
    const struct value *pointer = call->arguments[i];
    if (!pointer || !pointer->count)
      continue;
    const struct source_variable *parameter = i < parameters->len ? parameters->pdata[i] : NULL;
    const struct type *element = parameter ? parameter->type->element : NULL;
    if (pointer->objects[0]->function) {
      escape(in, pointer, "is called by a library");
      forget_escaped(in);
    }
    /* A pointer to one variable, or to one member of a struct, reaches no further. */
    const struct syntax *written = call->node->children[i + 1];
    bool single = written->kind == ADDRESS_NODE && written->children[0]->kind != POINTEE_NODE;
    poly size = single ? size_of(in, written->children[0]->type) : NULL;
    add_step(in, READ_STEP, pointer, size);
    if (element ? !element->is_const : !strstr(call->function->name, "printf")) {
      bool guarded = in->guarded;
      in->guarded = true;
      copy_bytes(in, pointer, pointer, size);
      in->guarded = guarded;
    }
    if (text_matches("^(mem|str|fgets|__builtin)", call->function->name))
      result = join_values(result, moved_by(pointer, poly_unknown()));
  }
  return call->node->type->kind == POINTER_TYPE ? result : call->result;
}

const struct value *call_c_library(struct interpreter *in, const struct call *call) {
  const struct function *function = call->function;
  const char *name = function->name + (g_str_has_prefix(function->name, "__builtin_") ? 10 : 0);
  const struct value *memory = function->owner ? NULL : allocate_memory(in, call, name);
  if (memory)
    return memory;
  if (use_memory(in, call, name))
    return call->arguments[0];
  if (strcmp(name, "omp_set_default_device") == 0)
    add_step(in, SWITCH_DEVICE_STEP, NULL, NULL);
  bool brief = text_matches(brief_functions, function->name) ||
               (function->system_header && text_matches(brief_headers, function->system_header));
  return brief && !text_matches(keeping_functions, name) ? use_arguments(in, call)
                                                         : call_unknown(in, call);
}
