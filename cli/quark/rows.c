/* A set of correlators as JSON and as text. The parts of a row's name, between its slashes, are a path. */
#include "cli/quark/rows.h"

#include "cli/frame/output.h"

#include <math.h>

enum { MOST_PARTNERS = 1 << 16 };

/* The other part of a complex row whose name ends with @p own, or NULL. */
static const double *other_part(const lq_correlators *correlators, const char *name, const char *own,
                                const char *other) {
  if (!g_str_has_suffix(name, own)) return NULL;
  g_autofree char *partner = g_strdup_printf("%.*s%s", (int)(strlen(name) - strlen(own)), name, other);
  return lq_correlators_get(correlators, partner);
}

/* The object that the first part of @p path leads to, or the first two in the list of partners; and how many parts that
 * took. It is 0 if a row has the name, as one from a user's file may. */
static int descend(JsonObject **object, char *const *path) {
  JsonNode *node = json_object_get_member(*object, *path);
  guint64 index = 0;
  if (strcmp(*path, "partners") == 0 && path[2] &&
      g_ascii_string_to_unsigned(path[1], 10, 0, MOST_PARTNERS, &index, NULL)) {
    if (node && !JSON_NODE_HOLDS_ARRAY(node)) return 0;
    JsonArray *list = node ? json_node_get_array(node) : cli_json_array(*object, *path);
    while (json_array_get_length(list) <= index) cli_json_append_object(list);
    if (!JSON_NODE_HOLDS_OBJECT(json_array_get_element(list, index))) return 0;
    *object = json_array_get_object_element(list, index);
    return 2;
  }
  if (node && !JSON_NODE_HOLDS_OBJECT(node)) return 0;
  *object = node ? json_node_get_object(node) : cli_json_object(*object, *path);
  return 1;
}

static void put_complex(JsonObject *object, const char *key, const double *re, const double *im, int length) {
  JsonArray *list = cli_json_array(object, key);
  for (int t = 0; t < length; t++) {
    if (!isfinite(re[t]) || !isfinite(im[t])) {
      json_array_add_null_element(list);
      continue;
    }
    JsonArray *pair = json_array_sized_new(2);
    json_array_add_double_element(pair, re[t]);
    json_array_add_double_element(pair, im[t]);
    json_array_add_array_element(list, pair);
  }
}

void cli_correlators_json(JsonObject *object, const lq_correlators *correlators) {
  const int length = lq_correlators_length(correlators);
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(correlators, i)); i++) {
    if (other_part(correlators, name, "/im", "/re")) continue;
    const double *row = lq_correlators_get(correlators, name);
    const double *imaginary = other_part(correlators, name, "/re", "/im");
    g_autofree char *whole = g_strndup(name, strlen(name) - (imaginary ? strlen("/re") : 0));
    g_auto(GStrv) parts = g_strsplit(whole, "/", -1);
    char **path = parts;
    JsonObject *parent = object;
    for (int taken = 1; taken && path[0] && path[1]; path += taken) taken = descend(&parent, path);
    g_autofree char *key = g_strjoinv("/", path);
    if (imaginary)
      put_complex(parent, key, row, imaginary, length);
    else
      cli_json_numbers(parent, key, row, length);
  }
}

/* ---- Text ---- */

/* The length of the start that the rows of one table share. The two parts of a complex row stand together. */
static size_t group_length(const char *name) {
  const bool is_part = g_str_has_suffix(name, "/re") || g_str_has_suffix(name, "/im");
  const char *slash = g_strrstr_len(name, (gssize)(strlen(name) - (is_part ? strlen("/re") : 0)), "/");
  return slash ? (size_t)(slash + 1 - name) : 0;
}

static void print_group(cli_run *cli, const lq_correlators *correlators, const char *group, const GPtrArray *names) {
  const bool many = names->len > 8;
  const guint per_table = many ? 8 : 6;
  const int digits = many ? 5 : *group ? 8 : 10;
  cli_print(cli, "%.*s\n", *group ? (int)strlen(group) - 1 : -1, *group ? group : "Hadrons");
  for (guint first = 0; first < names->len; first += per_table) {
    const guint end = MIN(first + per_table, names->len);
    cli_table *table = cli_table_new((int)(end - first) + 1);
    cli_table_cell(table, "t");
    for (guint i = first; i < end; i++) cli_table_cell(table, "%s", (const char *)names->pdata[i] + strlen(group));
    for (int t = 0; t < lq_correlators_length(correlators); t++) {
      cli_table_cell(table, "%d", t);
      for (guint i = first; i < end; i++)
        cli_table_number(table, lq_correlators_get(correlators, names->pdata[i])[t], digits);
    }
    cli_table_print(cli, table);
    cli_print(cli, "\n");
  }
}

static void free_list(void *list) { g_ptr_array_unref(list); }

void cli_correlators_print(cli_run *cli, const lq_correlators *correlators) {
  if (cli->wants_json) return;
  g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_list);
  g_autoptr(GPtrArray) groups = g_ptr_array_new();
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(correlators, i)); i++) {
    g_autofree char *group = g_strndup(name, group_length(name));
    GPtrArray *names = g_hash_table_lookup(members, group);
    if (!names) {
      if (*group) g_ptr_array_add(groups, group);
      g_hash_table_insert(members, g_steal_pointer(&group), names = g_ptr_array_new());
    }
    g_ptr_array_add(names, (void *)name);
  }
  if (g_hash_table_contains(members, "")) g_ptr_array_add(groups, ""); /* last, where it stays on the screen */
  for (guint i = 0; i < groups->len; i++)
    print_group(cli, correlators, groups->pdata[i], g_hash_table_lookup(members, groups->pdata[i]));
}
