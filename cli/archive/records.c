/* Records in memory. */
#include "cli/archive/archive.h"
#include "cli/files/path.h"

#include <math.h>

const cli_column cli_columns[] = {
  { "files", offsetof(cli_record, file), 's', 1 },
  { "checksums", offsetof(cli_record, checksum), 's', 1 },
  { "versions", offsetof(cli_record, version), 's', 1 },
  { "residuals", offsetof(cli_record, residual), 'd', 1 },
  { "iterations", offsetof(cli_record, iterations), 'x', 1 },
  { "lattiq/source_time", offsetof(cli_record, source_time), 'x', 2 },
  { "lattiq/stale_causes", offsetof(cli_record, stale), 'x', 2 },
  { "lattiq/path", offsetof(cli_record, path), 's', 2 },
  { "lattiq/label", offsetof(cli_record, label), 's', 2 },
  { "lattiq/sequence", offsetof(cli_record, sequence), 'x', 2 },
  { "lattiq/open_time", offsetof(cli_record, open_time), 'x', 2 },
  { "lattiq/beta", offsetof(cli_record, beta), 'd', 2 },
  { "lattiq/plaquette", offsetof(cli_record, plaquette), 'd', 2 },
  { "lattiq/link_trace", offsetof(cli_record, link_trace), 'd', 2 },
  { "lattiq/signature_re", offsetof(cli_record, signature[0]), 'd', 2 },
  { "lattiq/signature_im", offsetof(cli_record, signature[1]), 'd', 2 },
  { "lattiq/command", offsetof(cli_record, command), 's', 3 },
  { NULL, 0, 0, 0 },
};

cli_record *cli_record_new(void) {
  cli_record *record = g_new0(cli_record, 1);
  for (const cli_column *column = cli_columns; column->name; column++) {
    if (column->type == 's') CLI_CELL(char *, record, column) = g_strdup("");
    if (column->type == 'd') CLI_CELL(double, record, column) = NAN;
  }
  return record;
}

void cli_record_free(cli_record *record) {
  if (!record) return;
  for (const cli_column *column = cli_columns; column->name; column++)
    if (column->type == 's') g_free(CLI_CELL(char *, record, column));
  lq_correlators_free(record->correlators);
  g_free(record);
}

lq_status cli_record_copy(const cli_record *record, cli_record **out) {
  g_autoptr(cli_record) copy = g_new(cli_record, 1);
  *copy = *record;
  copy->correlators = NULL;
  for (const cli_column *column = cli_columns; column->name; column++)
    if (column->type == 's') CLI_CELL(char *, copy, column) = g_strdup(CLI_CELL(char *, copy, column));
  const lq_correlators *rows = record->correlators;
  if (rows) CLI_TRY(lq_correlators_new(lq_correlators_length(rows), &copy->correlators));
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(rows, i)); i++)
    CLI_TRY(lq_correlators_set(copy->correlators, name, lq_correlators_get(rows, name)));
  *out = g_steal_pointer(&copy);
  return LQ_OK;
}

char *cli_record_key(const cli_record *record) { return g_strconcat(record->checksum, " ", record->file, NULL); }

void cli_record_set_text(char **member, const char *text) {
  char *valid = g_utf8_make_valid(text ? text : "", -1);
  g_free(*member);
  *member = valid;
}

void cli_record_learn(cli_record *record, const cli_record *from) {
  cli_record_set_text(&record->path, from->path);
  cli_record_set_text(&record->label, from->label);
  record->sequence = from->sequence;
  record->open_time = from->open_time;
  record->beta = from->beta;
  record->plaquette = from->plaquette;
  record->link_trace = from->link_trace;
  memcpy(record->signature, from->signature, sizeof record->signature);
}

lq_status cli_record_describe(cli_record *record, lq_gauge *gauge, const char *path, const lq_file_info *info) {
  lq_member member = LQ_INIT(lq_member);
  CLI_TRY(lq_member_describe(gauge, path, info, &member));
  double trace[2];
  CLI_TRY(lq_gauge_det_trace(gauge, NULL, trace));
  g_autofree char *checksum = g_strdup_printf("%016" G_GINT64_MODIFIER "x", member.fingerprint);
  g_autofree char *absolute = cli_absolute_path(path);
  cli_record_set_text(&record->file, path);
  cli_record_set_text(&record->checksum, checksum);
  cli_record_set_text(&record->path, absolute);
  cli_record_set_text(&record->label, member.label);
  record->sequence = member.sequence;
  record->open_time = info->open_time;
  record->beta = info->beta;
  record->plaquette = member.plaquette;
  record->link_trace = trace[0];
  memcpy(record->signature, member.signature, sizeof record->signature);
  return LQ_OK;
}

/* A file that another program wrote may tell its configurations apart by any text. */
static uint64_t fingerprint_of(const char *checksum) {
  guint64 value = 0;
  if (g_ascii_string_to_unsigned(checksum, 16, 0, G_MAXUINT64, &value, NULL)) return value;
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, checksum, -1);
  return g_ascii_strtoull(hash + 16, NULL, 16);
}

lq_status cli_records_roster(cli_record *const *records, int count, const int size[4], lq_roster **out) {
  g_auto(GStrv) paths = g_new0(char *, count + 1);
  g_autofree lq_member *members = g_new(lq_member, count);
  g_autofree const lq_member **list = g_new(const lq_member *, count);
  for (int i = 0; i < count; i++) {
    const cli_record *record = records[i];
    paths[i] = cli_absolute_path(cli_record_was_seen(record) ? record->path : record->file);
    members[i] = (lq_member){ .struct_size = sizeof(lq_member),
                              .path = paths[i],
                              .fingerprint = fingerprint_of(record->checksum),
                              .label = record->label,
                              .sequence = record->sequence,
                              .beta = record->beta,
                              .sites = (double)size[0] * size[1] * size[2] * size[3],
                              .plaquette = record->plaquette,
                              .signature = { record->signature[0], record->signature[1] } };
    list[i] = &members[i];
  }
  return lq_roster_new(list, count, out);
}

GPtrArray *cli_records_rows(cli_record *const *records, size_t count) {
  GPtrArray *names = g_ptr_array_new();
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  const char *name = NULL;
  for (size_t i = 0; i < count; i++)
    for (int row = 0; (name = lq_correlators_name(records[i]->correlators, row)); row++)
      if (g_hash_table_add(known, (void *)name)) g_ptr_array_add(names, (void *)name);
  return names;
}

static void free_record(void *record) { cli_record_free(record); }

void cli_archive_init(cli_archive *archive) {
  *archive = (cli_archive){ .records = g_ptr_array_new_with_free_func(free_record) };
}

void cli_archive_clear(cli_archive *archive) {
  g_clear_pointer(&archive->parameters, json_object_unref);
  g_clear_pointer(&archive->records, g_ptr_array_unref);
}
