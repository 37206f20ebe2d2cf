/* Reading the HDF5 file of an earlier run. */
#include "archive_hdf5.h"
#include "values.h"

#include <errno.h>
#include <sys/stat.h>

enum { MOST_RECORDS = 1000000, MOST_ROWS = 100000 };

static bool get_attribute(h5_id place, const char *name, h5_id type, void *value) {
  g_auto(h5_id) attribute = H5Aopen(place, name, H5P_DEFAULT);
  g_auto(h5_id) space = H5Aget_space(attribute);
  return H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
}

static char *take_text(char *theirs) {
  char *ours = g_strdup(theirs ? theirs : "");
  H5free_memory(theirs);
  return ours;
}

/* A text, or a number as text; NULL if there is neither. */
static char *get_value(h5_id place, const char *name) {
  g_auto(h5_id) type = h5_text_type();
  char *text = NULL;
  double number = 0;
  if (get_attribute(place, name, type, (void *)&text)) return take_text(text);
  return get_attribute(place, name, H5T_NATIVE_DOUBLE, &number) ? cli_format_number(number) : NULL;
}

static bool get_dataset(h5_id file, const char *name, h5_id type, size_t count, void *values) {
  g_auto(h5_id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
  g_auto(h5_id) space = H5Dget_space(dataset);
  return H5Sget_simple_extent_npoints(space) == (hssize_t)count &&
         H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
}

/* A list of 1 to @p most texts, or NULL. */
static char **get_texts(h5_id file, const char *name, int most) {
  g_auto(h5_id) type = h5_text_type();
  g_auto(h5_id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
  g_auto(h5_id) space = H5Dget_space(dataset);
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  if (count < 1 || count > most) return NULL;
  g_autofree char **texts = g_new0(char *, count + 1);
  if (!get_dataset(file, name, type, count, (void *)texts)) return NULL;
  for (hssize_t i = 0; i < count; i++) texts[i] = take_text(texts[i]);
  return g_steal_pointer(&texts);
}

static herr_t collect_name(G_GNUC_UNUSED hid_t place, const char *name, G_GNUC_UNUSED const H5A_info_t *info,
                           void *names) {
  *(GList **)names = g_list_append(*(GList **)names, (void *)g_intern_string(name));
  return 0;
}

static lq_status damaged(cli_run *cli, const char *path) {
  return cli_fail(cli, LQ_ERR_INPUT, "%s is damaged, or was not written by lattiq spectrum; give --out another path",
                  path);
}

static lq_status check_header(cli_run *cli, const char *path, h5_id file, JsonObject *parameters) {
  g_autofree char *format = get_value(file, "format");
  int version = 0;
  if (g_strcmp0(format, ARCHIVE_FORMAT) != 0 || !get_attribute(file, "format_version", H5T_NATIVE_INT, &version))
    return damaged(cli, path);
  if (version != ARCHIVE_VERSION)
    return cli_fail(cli, LQ_ERR_INPUT, "%s has version %d of its format, and this lattiq knows %d; use a newer lattiq",
                    path, version, ARCHIVE_VERSION);
  g_auto(h5_id) group = H5Gopen2(file, "parameters", H5P_DEFAULT);
  g_autoptr(GList) names = json_object_get_members(parameters);
  if (H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_INC, NULL, collect_name, (void *)&names) < 0) return damaged(cli, path);
  for (const GList *name = names; name; name = name->next) {
    JsonNode *node = json_object_get_member(parameters, name->data);
    g_autofree char *then = get_value(group, name->data);
    g_autofree char *now = NULL;
    if (node) now = is_number(node) ? cli_format_number(json_node_get_double(node)) : json_node_dup_string(node);
    if (g_strcmp0(then, now) != 0)
      return cli_fail(cli, LQ_ERR_INPUT,
                      "%s was made with other parameters: %s was %s and is now %s; repeat them, or give --out another "
                      "path",
                      path, (const char *)name->data, then ? then : "not given", now ? now : "not given");
  }
  return LQ_OK;
}

static bool get_facts(h5_id file, GPtrArray *records) {
  g_auto(GStrv) files = get_texts(file, "files", MOST_RECORDS);
  g_auto(GStrv) checksums = get_texts(file, "checksums", MOST_RECORDS);
  g_auto(GStrv) versions = get_texts(file, "versions", MOST_RECORDS);
  if (!files || !checksums || !versions) return false;
  const size_t count = g_strv_length(files);
  g_autofree double *residuals = g_new0(double, count);
  g_autofree int *iterations = g_new0(int, count);
  if (g_strv_length(checksums) != count || g_strv_length(versions) != count ||
      !get_dataset(file, "residuals", H5T_NATIVE_DOUBLE, count, residuals) ||
      !get_dataset(file, "iterations", H5T_NATIVE_INT, count, iterations))
    return false;
  for (size_t i = 0; i < count; i++) {
    cli_record *record = g_new(cli_record, 1);
    *record = (cli_record){ g_strdup(files[i]), g_strdup(checksums[i]), g_strdup(versions[i]), residuals[i],
                            .iterations = iterations[i] };
    g_ptr_array_add(records, record);
  }
  return true;
}

static lq_status get_correlators(cli_run *cli, const char *path, h5_id file, size_t length, const GPtrArray *list) {
  cli_record *const *records = (cli_record *const *)list->pdata;
  const size_t count = list->len * length;
  g_auto(GStrv) names = get_texts(file, "names", MOST_ROWS);
  if (!names) return damaged(cli, path);
  g_autofree double *values = g_new(double, count);
  for (guint i = 0; i < list->len; i++) CLI_TRY(lq_correlators_new((int)length, &records[i]->correlators));
  for (char *const *name = names; *name; name++) {
    g_autofree char *place = g_strconcat("correlators/", *name, NULL);
    if (!get_dataset(file, place, H5T_NATIVE_DOUBLE, count, values)) return damaged(cli, path);
    for (guint i = 0; i < list->len; i++)
      CLI_TRY(lq_correlators_set(records[i]->correlators, *name, values + i * length));
  }
  return LQ_OK;
}

lq_status cli_archive_read(cli_run *cli, const char *path, JsonObject *parameters, int length, GPtrArray *records) {
  struct stat facts;
  if (stat(path, &facts) != 0)
    return errno == ENOENT ? LQ_OK : cli_fail(cli, LQ_ERR_OUTPUT, "cannot reach %s: %s", path, g_strerror(errno));
  if (!S_ISREG(facts.st_mode)) return damaged(cli, path);
  if (facts.st_size == 0) return LQ_OK;
  h5_prepare();
  g_auto(h5_id) file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  CLI_TRY(check_header(cli, path, file, parameters));
  return get_facts(file, records) ? get_correlators(cli, path, file, length, records) : damaged(cli, path);
}
