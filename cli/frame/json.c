/* Results as JSON. */
#include "cli/frame/output.h"

#include <math.h>

static JsonNode *number_node(double value) {
  return isfinite(value) ? json_node_init_double(json_node_alloc(), value) : json_node_new(JSON_NODE_NULL);
}

static JsonNode *text_node(const char *text) {
  if (!text) return json_node_new(JSON_NODE_NULL);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_node_init_string(json_node_alloc(), valid);
}

void cli_json_number(JsonObject *object, const char *key, double value) {
  json_object_set_member(object, key, number_node(value));
}

void cli_json_integer(JsonObject *object, const char *key, int64_t value) {
  json_object_set_int_member(object, key, value);
}

void cli_json_numbers(JsonObject *object, const char *key, const double *values, size_t count) {
  JsonArray *array = cli_json_array(object, key);
  for (size_t i = 0; i < count; i++) json_array_add_element(array, number_node(values[i]));
}

void cli_json_integers(JsonObject *object, const char *key, const int *values, size_t count) {
  JsonArray *array = cli_json_array(object, key);
  for (size_t i = 0; i < count; i++) json_array_add_int_element(array, values[i]);
}

void cli_json_matrix(JsonObject *object, const char *key, const double *values, size_t rows, size_t columns) {
  JsonArray *matrix = cli_json_array(object, key);
  for (size_t row = 0; row < rows; row++) {
    JsonArray *list = json_array_new();
    json_array_add_array_element(matrix, list);
    for (size_t i = 0; i < columns; i++) json_array_add_element(list, number_node(*values++));
  }
}

void cli_json_text(JsonObject *object, const char *key, const char *text) {
  json_object_set_member(object, key, text_node(text));
}

void cli_json_append_text(JsonArray *array, const char *text) { json_array_add_element(array, text_node(text)); }

JsonObject *cli_json_object(JsonObject *object, const char *key) {
  JsonObject *member = json_object_new();
  json_object_set_object_member(object, key, member);
  return member;
}

JsonArray *cli_json_array(JsonObject *object, const char *key) {
  JsonArray *member = json_array_new();
  json_object_set_array_member(object, key, member);
  return member;
}

JsonObject *cli_json_append_object(JsonArray *array) {
  JsonObject *element = json_object_new();
  json_array_add_object_element(array, element);
  return element;
}

/* json-glib 1.6 writes 1e-10 as "1e-10.0" and leaves one control character bare, and neither is JSON. */
static char *repair(const char *text) {
  GString *out = g_string_sized_new(strlen(text));
  bool quoted = false, exponent = false;
  for (const char *c = text; *c; c++) {
    if (exponent && g_str_has_prefix(c, ".0")) {
      c++;
      continue;
    }
    if (quoted && *c == '\\') {
      g_string_append_len(out, c++, 2);
      continue;
    }
    if (quoted && (guchar)*c < ' ')
      g_string_append_printf(out, "\\u%04x", (unsigned)*c);
    else
      g_string_append_c(out, *c);
    quoted ^= *c == '"';
    exponent = !quoted && (*c == 'e' || (exponent && strchr("+-0123456789", *c)));
  }
  return g_string_free(out, FALSE);
}

char *cli_json_format(JsonObject *object) {
  g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
  g_autofree char *text = json_to_string(root, FALSE);
  return repair(text);
}
