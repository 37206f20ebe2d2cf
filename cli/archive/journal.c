/* A journal is lines of text. Each job that claims it adds a CLAIM. A record is "MD5 DATA", where the data are a
 * little-endian GVariant in base64: the parameters, the columns, and the rows by name. So a line that a kill or a full
 * disk has cut short is known, and costs no other. */
#include "cli/archive/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLAIM "\nlattiq-spectrum journal 2\n"
#define SUFFIX ".journal"
#define ENTRY "(a{sv}a{sv}a(sad))"

enum { MD5_DIGITS = 32, MOST_LINKS = 40, MOST_CLAIMS = 8 };

/* Every name of a file has the same journal, even before that file exists. */
static char *journal_path(const char *file) {
  g_autofree char *target = g_strdup(file);
  for (int i = 0; i < MOST_LINKS; i++) {
    g_autofree char *next = g_file_read_link(target, NULL);
    if (!next) break;
    g_autofree char *folder = g_path_get_dirname(target);
    g_free(target);
    target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
  }
  char *name = strrchr(target, '/') ? strrchr(target, '/') + 1 : target;
  if (strlen(name) + strlen(SUFFIX) > NAME_MAX) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
    g_strlcpy(name, hash, MD5_DIGITS + 1);
  }
  return g_strconcat(target, SUFFIX, NULL);
}

/* ---- Records as lines ---- */

static GVariant *in_stored_order(GVariant *entry) {
  return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref(entry) : g_variant_byteswap(entry);
}

static char *encode(JsonObject *parameters, const cli_record *record) {
  GVariantBuilder settings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  GVariantBuilder cells = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  GVariantBuilder rows = G_VARIANT_BUILDER_INIT((const GVariantType *)"a(sad)");
  g_autoptr(GList) names = json_object_get_members(parameters);
  for (const GList *name = names; name; name = name->next) {
    const char *text = cli_parameter_text(parameters, name->data);
    g_variant_builder_add(&settings, "{sv}", name->data,
                          text ? g_variant_new_string(text)
                               : g_variant_new_double(cli_parameter_number(parameters, name->data)));
  }
  for (const cli_column *c = cli_columns; c->name; c++)
    g_variant_builder_add(&cells, "{sv}", c->name,
                          c->type == 's'   ? g_variant_new_string(CLI_CELL(char *, record, c))
                          : c->type == 'd' ? g_variant_new_double(CLI_CELL(double, record, c))
                                           : g_variant_new_int64(CLI_CELL(int64_t, record, c)));
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(record->correlators, i)); i++)
    g_variant_builder_add(&rows, "(s@ad)", name,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE,
                                                    lq_correlators_get(record->correlators, name),
                                                    lq_correlators_length(record->correlators), sizeof(double)));
  g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new(ENTRY, &settings, &cells, &rows));
  g_autoptr(GVariant) stored = in_stored_order(entry);
  g_autofree char *data = g_base64_encode(g_variant_get_data(stored), g_variant_get_size(stored));
  g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, data, -1);
  return g_strconcat(sum, " ", data, "\n", NULL);
}

/* NULL unless the line is a whole record. */
static GVariant *decode(const char *line, size_t length) {
  if (length <= MD5_DIGITS + 1) return NULL;
  g_autofree char *data = g_strndup(line + MD5_DIGITS + 1, length - MD5_DIGITS - 1);
  g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, data, -1);
  if (strncmp(line, sum, MD5_DIGITS) != 0) return NULL;
  gsize bytes = 0;
  guchar *raw = g_base64_decode(data, &bytes);
  g_autoptr(GVariant) stored =
    g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(ENTRY), raw, bytes, FALSE, g_free, raw));
  return in_stored_order(stored);
}

static bool fits_parameters(GVariant *entry, cli_archive *archive) {
  g_autoptr(GVariant) settings = g_variant_get_child_value(entry, 0);
  g_autoptr(JsonObject) parameters = json_object_new();
  for (gsize i = 0; i < g_variant_n_children(settings); i++) {
    const char *name = NULL;
    g_autoptr(GVariant) value = NULL;
    g_variant_get_child(settings, i, "{&sv}", &name, &value);
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
      json_object_set_string_member(parameters, name, g_variant_get_string(value, NULL));
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
      json_object_set_double_member(parameters, name, g_variant_get_double(value));
  }
  return archive->parameters ? !cli_parameters_difference(archive->parameters, parameters, NULL)
                             : cli_archive_set_parameters(archive, parameters);
}

static lq_status unpack(GVariant *entry, int length, cli_record *record) {
  g_autoptr(GVariant) cells = g_variant_get_child_value(entry, 1);
  g_autoptr(GVariant) rows = g_variant_get_child_value(entry, 2);
  for (const cli_column *c = cli_columns; c->name; c++) {
    const char *text = NULL;
    if (c->type != 's')
      g_variant_lookup(cells, c->name, c->type == 'd' ? "d" : "x", &CLI_CELL(char, record, c));
    else if (g_variant_lookup(cells, c->name, "&s", &text))
      cli_record_set_text(&CLI_CELL(char *, record, c), text);
  }
  CLI_TRY(lq_correlators_new(length, &record->correlators));
  for (gsize i = 0; i < g_variant_n_children(rows); i++) {
    const char *name = NULL;
    g_autoptr(GVariant) row = NULL;
    gsize count = 0;
    g_variant_get_child(rows, i, "(&s@ad)", &name, &row);
    const double *values = g_variant_get_fixed_array(row, &count, sizeof *values);
    if (count == (gsize)length) CLI_TRY(lq_correlators_set(record->correlators, name, values));
  }
  return LQ_OK;
}

/* ---- Reading ---- */

/* A job that was killed just after it wrote the spectrum file has left records that are there already. */
static lq_status replay(cli_run *cli, const char *path, const char *text, size_t length, cli_archive *archive) {
  GPtrArray *records = archive->records;
  g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = records->len; i > 0; i--)
    g_hash_table_insert(places, cli_record_key(records->pdata[i - 1]), GUINT_TO_POINTER(i));
  const char *end = NULL;
  for (const char *line = text; (end = memchr(line, '\n', text + length - line)); line = end + 1) {
    g_autoptr(GVariant) entry = decode(line, end - line);
    if (!entry) continue;
    if (!fits_parameters(entry, archive))
      return cli_fail(cli, LQ_ERR_INPUT, "%s is left from a job with other parameters; move it to that job's file",
                      path);
    g_autoptr(cli_record) record = cli_record_new();
    CLI_TRY(unpack(entry, archive->size[3], record));
    g_autofree char *key = cli_record_key(record);
    const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (place) {
      cli_record_free(records->pdata[place - 1]);
      records->pdata[place - 1] = g_steal_pointer(&record);
    } else {
      g_ptr_array_add(records, g_steal_pointer(&record));
      g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(records->len));
    }
  }
  return LQ_OK;
}

static lq_status read_text(cli_run *cli, const char *path, char **text, gsize *length) {
  g_autoptr(GError) error = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_get_contents(path, text, length, &error) ||
      g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return LQ_OK;
  return cli_fail(cli, error->code == G_FILE_ERROR_NOMEM ? LQ_ERR_MEMORY : LQ_ERR_INPUT, "%s", error->message);
}

/* The journal is read first, since a running job moves records from there into the file. */
lq_status cli_archive_load(cli_run *cli, const char *file, bool ignore_file, cli_archive *archive) {
  g_autofree char *path = journal_path(file);
  g_autofree char *text = NULL;
  gsize length = 0;
  CLI_TRY(read_text(cli, path, &text, &length));
  if (!ignore_file) CLI_TRY(cli_archive_read(cli, file, archive));
  return text ? replay(cli, path, text, length, archive) : LQ_OK;
}

/* ---- Writing ---- */

static lq_status cannot_write(cli_run *cli, const char *path, int error) {
  return cli_fail(cli, LQ_ERR_OUTPUT, "cannot write %s: %s; %s", path, g_strerror(error),
                  error == EFBIG ? "raise ulimit -f" : "make room, or choose another path");
}

static lq_status put(cli_run *cli, cli_journal *journal, const char *text) {
  for (size_t left = strlen(text); left > 0;) {
    const ssize_t written = pwrite(journal->descriptor, text, left, journal->length);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return cannot_write(cli, journal->path, written ? errno : ENOSPC);
    journal->length += written;
    text += written;
    left -= written;
  }
  return fdatasync(journal->descriptor) == 0 ? LQ_OK : cannot_write(cli, journal->path, errno);
}

/* The length of the file at @p path if it is the open one, else -1. A network file system asks its server on opening.
 */
static off_t length_in_place(int descriptor, const char *path) {
  struct stat held;
  struct stat named;
  const int again = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const bool same = again >= 0 && fstat(again, &named) == 0 && fstat(descriptor, &held) == 0 &&
                    S_ISREG(named.st_mode) && named.st_dev == held.st_dev && named.st_ino == held.st_ino;
  if (again >= 0) close(again);
  return same ? named.st_size : -1;
}

static lq_status busy(cli_run *cli, const char *file) {
  return cli_fail(cli, LQ_ERR_ARGUMENT,
                  "another job is writing %s; wait for it, or give each job its own --out and merge the files with "
                  "'lattiq analyse'",
                  file);
}

static lq_status in_the_way(cli_run *cli, const char *path) {
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is not lattiq's journal, which needs that name; choose another --out",
                  path);
}

/* The lock ends with the process, however that ends. A job that was just ending may have removed what we opened. */
static lq_status lock(cli_run *cli, cli_journal *journal, const char *path) {
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return in_the_way(cli, path);
  for (int i = 0; i < MOST_CLAIMS; i++) {
    journal->descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->descriptor < 0) return cannot_write(cli, path, errno);
    const bool taken = flock(journal->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && (journal->length = length_in_place(journal->descriptor, path)) >= 0) return LQ_OK;
    close(journal->descriptor);
    if (taken) break;
  }
  return busy(cli, journal->file);
}

lq_status cli_journal_claim(cli_run *cli, cli_journal *journal, const char *file) {
  g_autofree char *path = journal_path(file);
  *journal = (cli_journal){ .file = file, .has_records = true };
  CLI_TRY(lock(cli, journal, path));
  journal->path = g_steal_pointer(&path);
  g_autofree char *text = NULL;
  gsize length = 0;
  CLI_TRY(read_text(cli, journal->path, &text, &length));
  gsize claims = 0;
  while (claims < length && text[claims] == CLAIM[claims % strlen(CLAIM)]) claims++;
  if (claims < length && !g_strstr_len(text, (gssize)length, CLAIM)) return in_the_way(cli, journal->path);
  journal->has_records = claims < length;
  return put(cli, journal, CLAIM);
}

static bool is_ours(const cli_journal *journal) {
  return length_in_place(journal->descriptor, journal->path) == journal->length;
}

lq_status cli_journal_check(cli_run *cli, const cli_journal *journal) {
  if (is_ours(journal)) return LQ_OK;
  return cli_fail(cli, LQ_ERR_OUTPUT,
                  "another job has begun to write %s, or %s was moved; run this one again when it is the only one",
                  journal->file, journal->path);
}

lq_status cli_journal_append(cli_run *cli, cli_journal *journal, JsonObject *parameters, const cli_record *record) {
  g_autofree char *line = encode(parameters, record);
  CLI_TRY(cli_journal_check(cli, journal));
  const off_t before = journal->length;
  const lq_status status = put(cli, journal, line);
  journal->has_records |= journal->length > before;
  return status == LQ_OK ? cli_journal_check(cli, journal) : status;
}

lq_status cli_journal_empty(cli_run *cli, cli_journal *journal) {
  CLI_TRY(cli_journal_check(cli, journal));
  if (ftruncate(journal->descriptor, 0) != 0) return cannot_write(cli, journal->path, errno);
  journal->length = 0;
  journal->has_records = false;
  return put(cli, journal, CLAIM);
}

void cli_journal_release(cli_journal *journal) {
  if (!journal->path) return;
  if (!journal->has_records && is_ours(journal)) (void)unlink(journal->path);
  close(journal->descriptor);
  g_clear_pointer(&journal->path, g_free);
}
