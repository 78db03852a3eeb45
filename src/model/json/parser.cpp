#include "model/json/parser.h"

#include <bit>
#include <simdjson.h>

using namespace simdjson;

/* simdjson's handles are two words each, and travel through C as such. */
template <typename Handle> static void store(void *(&words)[2], const Handle &handle) {
  static_assert(sizeof handle == sizeof words);
  memcpy(static_cast<void *>(words), &handle, sizeof words);
}

template <typename Handle> static Handle fetch(void *const (&words)[2]) {
  return std::bit_cast<Handle>(words);
}

static void describe(dom::element element, const char *key, node *out) {
  *out = node{};
  out->key = key;
  store(out->element, element);
  if (element.is_string()) {
    out->type = TEXT_NODE;
    out->text = element.get_c_str().value_unsafe();
  } else if (element.is_number()) {
    out->type = NUMBER_NODE;
    out->number = element.get_double().value_unsafe();
    out->is_integer = element.get(out->integer) == SUCCESS;
  } else if (element.is_bool()) {
    out->type = FLAG_NODE;
    out->flag = element.get_bool().value_unsafe();
  } else if (!element.is_null()) {
    out->type = element.is_array() ? ARRAY_NODE : OBJECT_NODE;
  }
}

const char *parse_json(GString *text, node *root) {
  static thread_local dom::parser parser;
  size_t length = text->len;
  g_string_truncate(g_string_set_size(text, length + SIMDJSON_PADDING), length);
  dom::element element;
  if (error_code error = parser.parse(text->str, length, false).get(element))
    return error_message(error);
  describe(element, nullptr, root);
  return nullptr;
}

template <typename Container> static members members_in(Container container, bool have_keys) {
  members result{};
  result.have_keys = have_keys;
  store(result.next, container.begin());
  store(result.end, container.end());
  return result;
}

members members_of(const node *node) {
  auto element = fetch<dom::element>(node->element);
  return node->type == OBJECT_NODE ? members_in(element.get_object().value_unsafe(), true)
                                   : members_in(element.get_array().value_unsafe(), false);
}

bool members_next(members *members, node *member) {
  if (memcmp(static_cast<void *>(members->next), static_cast<void *>(members->end),
             sizeof members->end) == 0)
    return false;
  if (members->have_keys) {
    auto next = fetch<dom::object::iterator>(members->next);
    describe(next.value(), next.key_c_str(), member);
    store(members->next, ++next);
  } else {
    auto next = fetch<dom::array::iterator>(members->next);
    describe(*next, nullptr, member);
    store(members->next, ++next);
  }
  return true;
}

char *node_json(const node *node) {
  return g_strdup(minify(fetch<dom::element>(node->element)).c_str());
}
