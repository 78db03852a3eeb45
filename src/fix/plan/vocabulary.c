/* The pointers and integers that can be named at some point of the program. */
#include "fix/plan/planner.h"

enum { DEEPEST_MEMBER = 3 };

struct vocabulary {
  struct viewpoint view;
  GArray *pointers, *integers; /* Of struct name. */
  GHashTable *taken;           /* Names that hide those further out. */
};

/* The words for an object, and how they reach it. */
struct access_path {
  const char *text;
  const struct value *address;
  unsigned depth;
  bool is_const, may_throw;
  GSList *getters;
};

static struct access_path followed_by(struct access_path path, const char *text,
                                      const struct value *address) {
  path.text = g_strconcat(path.text, text, NULL);
  path.address = address;
  path.depth += !text_matches("^(\\.|->)$", text);
  return path;
}

static void add_pointer(struct vocabulary *all, struct access_path path,
                        const struct type *element) {
  const struct value *value = store_load(all->view.moment.store, path.address, true);
  g_array_append_vals(
      all->pointers, &(struct name){path.text, element, value, path.depth, .getters = path.getters},
      1);
}

static void add_integer(struct vocabulary *all, struct access_path path, int64_t size) {
  const struct value *value = store_load(all->view.moment.store, path.address, false);
  g_array_append_vals(all->integers,
                      &(struct name){path.text, NULL, value, path.depth, .is_wide = size >= 8,
                                     .may_throw = path.may_throw, .getters = path.getters},
                      1);
}

static void add_names(struct vocabulary *all, struct access_path path, const struct type *type);

/* A method that returns a member, or that member's data() or size(). */
static void add_accessor(struct vocabulary *all, struct access_path object,
                         const struct function *method) {
  const struct syntax *result = returned_expression(method), *member = result;
  if (!result || method->parameters->len || (object.is_const && !method->is_const) ||
      !skip_word(method->name, 0) || g_str_has_prefix(method->name, "operator"))
    return;
  if (result->kind == CALL_NODE && result->function && result->children[0] &&
      result->children[0]->kind == ADDRESS_NODE)
    member = result->children[0]->children[0];
  if (member->kind != MEMBER_NODE || member->children[0]->kind != THIS_NODE)
    return;
  g_autofree char *call = g_strconcat(method->name, "()", NULL);
  struct access_path path =
      followed_by(object, call, moved_by(object.address, poly_number(member->number)));
  bool is_reference = method->result->kind == REFERENCE_TYPE,
       is_vector = member->type->kind == VECTOR_TYPE;
  path.may_throw = true;
  path.is_const = is_reference && method->result->element->is_const;
  if (member == result &&
      (is_reference || member->type->kind == INTEGER_TYPE || member->type->kind == POINTER_TYPE))
    add_names(all, path, member->type);
  else if (member != result && is_vector && strcmp(result->function->name, "size") == 0)
    add_integer(all, followed_by(path, "", length_of(path.address)), method->result->size);
  else if (member != result && (is_vector || member->type->owned) &&
           method->result->kind == POINTER_TYPE &&
           text_matches("^(data|get)$", result->function->name))
    add_pointer(all, path, method->result->element);
}

/* A private member, by way of a method that the patch would add. */
static void add_getter(struct vocabulary *all, struct access_path object, const struct type *type,
                       const struct member *member) {
  struct position class = type->position;
  if (!class.file || class.file->text[class.end - 1] != '}' || member->type->kind == PLAIN_TYPE)
    return;
  g_autofree char *stem = name_stem(member->name), *name = g_strconcat("get_", stem, NULL);
  bool taken = g_strstr_len(class.file->text + class.start, class.end - class.start, name);
  g_autofree char *call = g_strconcat(name, taken ? "_member" : "", NULL);
  const struct getter getter = {type, member, g_intern_string(call)};
  struct access_path path = followed_by(object, g_strconcat(call, "()", NULL),
                                        moved_by(object.address, poly_number(member->offset)));
  path.getters = g_slist_prepend(path.getters, g_memdup2(&getter, sizeof getter));
  path.is_const = true;
  add_names(all, path, member->type);
}

/* The path's text ends with "." or "->", or is empty for the members of `this`. */
static void add_members(struct vocabulary *all, struct access_path path, const struct type *type) {
  if (type->kind != RECORD_TYPE || path.depth >= DEEPEST_MEMBER || !only_object(path.address) ||
      path.address->maybe_null || path.address->maybe_unset)
    return;
  path.is_const |= type->is_const;
  FOR_EACH(const struct member, member, type->fields) {
    if (!*member->name || member->is_bit_field)
      continue;
    if (*path.text ? member->is_public : g_hash_table_add(all->taken, (void *)member->name))
      add_names(
          all, followed_by(path, member->name, moved_by(path.address, poly_number(member->offset))),
          member->type);
    else if (*path.text)
      add_getter(all, path, type, member);
  }
  for (unsigned i = 0; *path.text && i < type->methods->len; i++)
    add_accessor(all, path, type->methods->pdata[i]);
  if (type->base)
    add_members(all, path, type->base);
}

static void add_pointee(struct vocabulary *all, struct access_path path, const struct type *type) {
  const struct store *store = all->view.moment.store;
  const struct value *pointer = store_load(store, path.address, true);
  struct object *object = only_object(pointer);
  path.is_const = false;
  if (type->kind == RECORD_TYPE && object && (object->variable || is_alive(store, object)))
    add_members(all, followed_by(path, "->", pointer), type);
}

static void add_array(struct vocabulary *all, struct access_path path, const struct type *type) {
  g_array_append_vals(all->pointers,
                      &(struct name){path.text, type->element, path.address, path.depth,
                                     !path.depth, .getters = path.getters},
                      1);
  int64_t size = type->element->size;
  for (int64_t i = 0; type->holds_pointers && size > 0 && i < MIN(type->size / size, MOST_OBJECTS);
       i++)
    add_names(all,
              followed_by(path, g_strdup_printf("[%d]", (int)i),
                          moved_by(path.address, poly_number(size * i))),
              type->element);
}

static void add_names(struct vocabulary *all, struct access_path path, const struct type *type) {
  if (type->kind == INTEGER_TYPE) {
    add_integer(all, path, type->size);
  } else if (type->kind == REFERENCE_TYPE) {
    path.address = store_load(all->view.moment.store, path.address, true);
    path.depth += type->element->kind != RECORD_TYPE;
    add_names(all, path, type->element);
  } else if (type->kind == POINTER_TYPE) {
    add_pointer(all, path, type->element);
    add_pointee(all, path, type->element);
  } else if (type->owned) {
    add_pointer(all, followed_by(path, ".get()", path.address),
                type->owned->kind == ARRAY_TYPE ? type->owned->element : type->owned);
    add_pointee(all, path, type->owned);
  } else if (type->kind == VECTOR_TYPE) {
    add_pointer(all, followed_by(path, ".data()", path.address), type->element);
    add_integer(all, followed_by(path, ".size()", length_of(path.address)), sizeof(size_t));
  } else if (type->kind == ARRAY_TYPE && !strstr(type->spelling, "std::array")) {
    add_array(all, path, type);
  } else if (type->kind == ARRAY_TYPE) {
    g_array_append_vals(all->pointers,
                        &(struct name){g_strconcat(path.text, ".data()", NULL), type->element,
                                       path.address, true, .getters = path.getters},
                        1);
  } else if (type->kind == RECORD_TYPE) {
    add_members(all, followed_by(path, ".", path.address), type);
  }
}

static void add_variable(struct vocabulary *all, const struct source_variable *variable) {
  if (*variable->name && g_hash_table_add(all->taken, (void *)variable->name) &&
      !variable->is_binding)
    add_names(
        all,
        (struct access_path){variable->name, pointer_value(object_for(all->view.flow, variable))},
        variable->type);
}

/* Whether a global variable seems to be declared by then. The check's build has the last word. */
static bool is_visible(const struct source_variable *variable, struct position here) {
  struct position there = variable->position;
  if (there.file == here.file)
    return there.start < here.start;
  return there.file && (variable->is_exported || text_matches("\\.h\\w*$", there.file->path)) &&
         strstr(here.file->text, variable->name);
}

static const struct vocabulary *vocabulary_at(struct viewpoint view) {
  static struct vocabulary last;
  const struct function *function = view.visit->function;
  if (last.view.visit == view.visit && last.view.moment.store == view.moment.store &&
      last.view.moment.scope == view.moment.scope)
    return &last;
  if (last.pointers) {
    g_array_free(last.pointers, true);
    g_array_free(last.integers, true);
  }
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  last = (struct vocabulary){view, g_array_new(false, false, sizeof(struct name)),
                             g_array_new(false, false, sizeof(struct name)), taken};
  for (const struct scope *scope = view.moment.scope; scope; scope = scope->next)
    add_variable(&last, scope->variable);
  if (function->owner && view.visit->self)
    add_members(&last, (struct access_path){"", view.visit->self, .is_const = function->is_const},
                function->owner);
  FOR_EACH(const struct syntax, declaration, view.flow->program->globals) {
    if (is_visible(declaration->variable, view.visit->node->position))
      add_variable(&last, declaration->variable);
  }
  return &last;
}

const GArray *integers_at(struct viewpoint view) {
  return vocabulary_at(view)->integers;
}

struct name name_pointer(struct viewpoint view, const struct value *pointer, const char *liked) {
  const GArray *names = vocabulary_at(view)->pointers;
  struct name best = {0};
  int best_score = -1;
  for (unsigned i = 0; i < names->len; i++) {
    const struct name *name = &g_array_index(names, struct name, i);
    if (!same_object(name->value, pointer) || name->element->holds_pointers ||
        g_str_has_suffix(name->element->spelling, "void"))
      continue;
    int score = 64 * !(name->value->maybe_null || name->value->maybe_unset) +
                32 * poly_is(name->value->number, 0) +
                8 * (DEEPEST_MEMBER - (int)g_slist_length(name->getters)) + 4 * !name->is_member +
                2 * (g_strcmp0(name->text, liked) == 0) + !name->element->is_const;
    if (score > best_score || (score == best_score && !liked)) {
      best = *name;
      best_score = score;
    }
  }
  return best;
}
