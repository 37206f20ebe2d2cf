/* The options that stored correlators depend on. Each is a number or a text. */
#include "cli/archive/archive.h"
#include "cli/frame/values.h"

#include <stdio.h>
#include <stdlib.h>

static JsonNode *find(JsonObject *parameters, const char *name, GType type) {
  JsonNode *node = json_object_get_member(parameters, name);
  return node && json_node_get_value_type(node) == type ? node : NULL;
}

const char *cli_parameter_text(JsonObject *parameters, const char *name) {
  JsonNode *node = find(parameters, name, G_TYPE_STRING);
  return node ? json_node_get_string(node) : NULL;
}

double cli_parameter_number(JsonObject *parameters, const char *name) {
  JsonNode *node = find(parameters, name, G_TYPE_DOUBLE);
  return node ? json_node_get_double(node) : 0;
}

char *cli_parameter_format(JsonObject *parameters, const char *name) {
  if (!json_object_has_member(parameters, name)) return g_strdup("not given");
  const char *text = cli_parameter_text(parameters, name);
  return text ? g_strdup(text) : cli_format_number(cli_parameter_number(parameters, name));
}

bool cli_archive_set_parameters(cli_archive *archive, JsonObject *parameters) {
  const char *size = cli_parameter_text(parameters, "size");
  if (!cli_parameter_text(parameters, "action") || !size || !cli_parse_integers(size, 'x', 4, archive->size))
    return false;
  for (int mu = 0; mu < 4; mu++)
    if (archive->size[mu] < 1 || archive->size[mu] > LQ_MAX_EXTENT) return false;
  JsonObject *copy = json_object_new();
  g_autoptr(GList) names = json_object_get_members(parameters);
  for (const GList *name = names; name; name = name->next)
    json_object_set_member(copy, name->data, json_object_dup_member(parameters, name->data));
  g_clear_pointer(&archive->parameters, json_object_unref);
  archive->parameters = copy;
  return archive->size[3] % 2 == 0;
}

static int by_text(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

/* A value in a form that is the same wherever the correlators are. */
static char *essence(JsonObject *parameters, const char *name) {
  if (strcmp(name, "source") == 0 && json_object_has_member(parameters, "source-sha256")) return g_strdup("a file");
  if (strcmp(name, "momentum") != 0) return cli_parameter_format(parameters, name);
  /* These sources take none, so those of an old file cannot be repeated. */
  const char *text = CLI_PARAMETER_IS(parameters, "source", "wall", "z2") ? NULL : cli_parameter_text(parameters, name);
  g_auto(GStrv) momenta = g_strsplit(text ? text : "", " ", -1);
  qsort((void *)momenta, g_strv_length(momenta), sizeof *momenta, by_text);
  GString *set = g_string_new(NULL);
  for (int i = 0; momenta[i]; i++)
    if (g_strcmp0(momenta[i], momenta[i + 1]) != 0) g_string_append_printf(set, "%s ", momenta[i]);
  return g_string_free(set, FALSE);
}

const char *cli_parameters_difference(JsonObject *first, JsonObject *second, const char *except) {
  g_autoptr(GList) names = g_list_concat(json_object_get_members(second), json_object_get_members(first));
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *a = essence(first, name->data);
    g_autofree char *b = essence(second, name->data);
    if (strcmp(a, b) != 0 && g_strcmp0(name->data, except) != 0) return name->data;
  }
  return NULL;
}

char *cli_source_checksum(const char *path) {
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
  if (!file) return NULL;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  guchar block[BUFSIZ];
  while (!feof(file) && !ferror(file)) g_checksum_update(checksum, block, (gssize)fread(block, 1, sizeof block, file));
  const bool whole = !ferror(file);
  (void)fclose(file);
  return whole ? g_strdup(g_checksum_get_string(checksum)) : NULL;
}

static double source_sites(const cli_archive *archive) {
  JsonObject *parameters = archive->parameters;
  const char *smearing = cli_parameter_text(parameters, "smear-source");
  if (json_object_has_member(parameters, "gparity") ||
      (smearing && g_strcmp0(smearing, cli_parameter_text(parameters, "smear-sink")) != 0))
    return 0;
  if (CLI_PARAMETER_IS(parameters, "source", "z2"))
    return (double)archive->size[0] * archive->size[1] * archive->size[2];
  return CLI_PARAMETER_IS(parameters, "source", "point");
}

lq_correlator_traits cli_record_traits(const cli_record *record, const cli_archive *archive) {
  JsonObject *parameters = archive->parameters;
  const bool staggered = CLI_PARAMETER_IS(parameters, "action", "staggered", "asqtad", "hisq");
  /* An old file may have a smeared sink and no other. */
  const bool has_local =
    !json_object_has_member(parameters, "smear-sink") || lq_correlators_get(record->correlators, "point_sink/pion");
  return (lq_correlator_traits){ .struct_size = sizeof(lq_correlator_traits),
                                 .staggered = staggered,
                                 .twisted = cli_parameter_number(parameters, "mu") != 0,
                                 .open_time = record->open_time,
                                 .source_time = (int)record->source_time,
                                 .ca = cli_parameter_number(parameters, "ca"),
                                 .protected_mass = cli_parameter_number(parameters, staggered ? "mass" : "mu"),
                                 .source_sites = has_local ? source_sites(archive) : 0,
                                 .smeared_alike = json_object_has_member(parameters, "smear-source"),
                                 .periodic_time = CLI_PARAMETER_IS(parameters, "time-boundary", "periodic") };
}
