/* Reading the HDF5 file, of any version. */
#include "cli/archive/h5.h"
#include "cli/archive/stale.h"
#include "cli/frame/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_RECORDS = 1000000, MOST_NAMES = 100000 };

/* Any other attribute of /parameters is the user's. From version 2 on, the file lists its own. */
static const char *const first_parameters[] = { "action",
                                                "mass",
                                                "csw",
                                                "mu",
                                                "m5",
                                                "ls",
                                                "b",
                                                "c",
                                                "omega",
                                                "u0",
                                                "naik-epsilon",
                                                "representation",
                                                "gparity",
                                                "time-boundary",
                                                "stout",
                                                "source",
                                                "source-at",
                                                "seed",
                                                "smear-source",
                                                "smear-sink",
                                                "momentum",
                                                "tol",
                                                "reunitarize",
                                                "size",
                                                "source-sha256",
                                                NULL };

static char *take_text(char *theirs) {
  char *ours = g_utf8_make_valid(theirs ? theirs : "", -1);
  H5free_memory(theirs);
  return ours;
}

static char *get_text(h5_id place, const char *name) {
  g_auto(h5_id) type = h5_text_type();
  char *text = NULL;
  return h5_get_attribute(place, name, type, (void *)&text) ? take_text(text) : NULL;
}

/* The caller frees the @p count values. NULL if the dataset has another number of them. */
static void *get_dataset(h5_id file, const char *name, h5_id type, size_t count) {
  g_auto(h5_id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
  g_auto(h5_id) space = H5Dget_space(dataset);
  if (H5Sget_simple_extent_npoints(space) != (hssize_t)count) return NULL;
  g_autofree void *values = g_malloc0_n(count, H5Tget_size(type));
  return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0 ? g_steal_pointer(&values) : NULL;
}

/* The length of a list, or 0 unless that is from 1 to @p most. */
static size_t get_length(h5_id file, const char *name, int most) {
  g_auto(h5_id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
  g_auto(h5_id) space = H5Dget_space(dataset);
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  return count < 1 || count > most ? 0 : count;
}

static char **get_names(h5_id file, const char *name) {
  g_auto(h5_id) type = h5_text_type();
  const size_t count = get_length(file, name, MOST_NAMES);
  g_autofree char **theirs = count ? (char **)get_dataset(file, name, type, count) : NULL;
  if (!theirs) return NULL;
  char **names = g_new0(char *, count + 1);
  for (size_t i = 0; i < count; i++) names[i] = take_text(theirs[i]);
  return names;
}

static bool get_parameters(h5_id file, int version, cli_archive *archive) {
  g_auto(GStrv) names = version == 1 ? g_strdupv((char **)first_parameters) : get_names(file, ARCHIVE_PARAMETER_NAMES);
  g_auto(h5_id) group = H5Gopen2(file, "parameters", H5P_DEFAULT);
  g_autoptr(JsonObject) parameters = json_object_new();
  for (char *const *name = names; name && *name; name++) {
    g_autofree char *text = get_text(group, *name);
    double number = 0;
    if (text)
      cli_json_text(parameters, *name, text);
    else if (h5_get_attribute(group, *name, H5T_NATIVE_DOUBLE, &number))
      json_object_set_double_member(parameters, *name, number);
    else if (version > 1 || H5Aexists(group, *name) != 0)
      return false;
  }
  return cli_archive_set_parameters(archive, parameters);
}

static bool get_columns(h5_id file, int version, GPtrArray *records) {
  const size_t count = get_length(file, cli_columns[0].name, MOST_RECORDS);
  for (size_t i = 0; i < count; i++) g_ptr_array_add(records, cli_record_new());
  for (const cli_column *column = cli_columns; column->name && column->version <= version; column++) {
    g_auto(h5_id) type = h5_cell_type(column->type);
    g_autofree h5_cell *cells = count ? get_dataset(file, column->name, type, count) : NULL;
    if (!cells) return false;
    for (size_t i = 0; i < count; i++) {
      if (column->type == 's') {
        g_free(CLI_CELL(char *, records->pdata[i], column));
        cells[i].text = take_text(cells[i].text);
      }
      memcpy(&CLI_CELL(char, records->pdata[i], column), &cells[i], sizeof *cells);
    }
  }
  return true;
}

static lq_status damaged(cli_run *cli, const char *path, const char *part) {
  return cli_fail(cli, LQ_ERR_INPUT,
                  "%s is damaged: %s cannot be read, or does not fit the rest; restore it from a copy", path, part);
}

static lq_status get_correlators(cli_run *cli, const char *path, h5_id file, const cli_archive *archive) {
  cli_record *const *records = (cli_record *const *)archive->records->pdata;
  const size_t count = archive->records->len;
  const size_t length = archive->size[3];
  g_auto(GStrv) names = get_names(file, "names");
  if (!names) return damaged(cli, path, "/names");
  for (size_t i = 0; i < count; i++) CLI_TRY(lq_correlators_new((int)length, &records[i]->correlators));
  for (char *const *name = names; *name; name++) {
    g_autofree char *place = g_strconcat("/correlators/", *name, NULL);
    g_autofree double *values = get_dataset(file, place, H5T_NATIVE_DOUBLE, count * length);
    if (!values) return damaged(cli, path, place);
    for (size_t i = 0; i < count; i++) CLI_TRY(lq_correlators_set(records[i]->correlators, *name, values + i * length));
  }
  return LQ_OK;
}

static bool is_ours(h5_id file) {
  g_autofree char *format = get_text(file, "format");
  return g_strcmp0(format, ARCHIVE_FORMAT) == 0;
}

lq_status cli_archive_require_hdf5(G_GNUC_UNUSED cli_run *cli) { return LQ_OK; }

bool cli_archive_is_one(const char *path) {
  h5_prepare();
  g_auto(h5_id) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT) : -1;
  return is_ours(file);
}

lq_status cli_archive_read(cli_run *cli, const char *path, cli_archive *archive) {
  struct stat facts;
  if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
    return errno == ENOENT ? LQ_OK : cli_fail(cli, LQ_ERR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
  if (!S_ISREG(facts.st_mode))
    return cli_fail(cli, LQ_ERR_INPUT, "%s is not a regular file; give one that 'lattiq spectrum --out' wrote", path);
  if (facts.st_size == 0) return LQ_OK;
  h5_prepare();
  g_auto(h5_id) file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  int version = 0;
  if (!is_ours(file) || !h5_get_attribute(file, "format_version", H5T_NATIVE_INT, &version))
    return cli_fail(cli, LQ_ERR_INPUT,
                    "%s is damaged, or was not written by 'lattiq spectrum --out'; give another path", path);
  if (version < 1 || version > ARCHIVE_VERSION)
    return cli_fail(cli, LQ_ERR_INPUT,
                    "%s has version %d of its format, and this lattiq knows 1 to %d; use a newer lattiq", path, version,
                    ARCHIVE_VERSION);
  if (!get_parameters(file, version, archive)) return damaged(cli, path, "/parameters");
  if (!get_columns(file, version, archive->records)) return damaged(cli, path, "a list of its configurations");
  CLI_TRY(get_correlators(cli, path, file, archive));
  if (version == 1) cli_stale_judge(archive);
  return LQ_OK;
}
