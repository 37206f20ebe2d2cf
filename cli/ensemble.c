/* Measuring the files of an ensemble in order. A file that fails ends the run, and what came before it is kept. */
#include "ensemble.h"

#include "archive.h"
#include "gauge_file.h"
#include "output.h"

#include <stdio.h>

static void record_free(void *data) {
  cli_record *record = data;
  g_free(record->file);
  g_free(record->checksum);
  g_free(record->version);
  lq_correlators_free(record->correlators);
  g_free(record);
}

void cli_ensemble_clear(cli_ensemble *ensemble) {
  g_clear_pointer(&ensemble->correlators, g_ptr_array_unref);
  g_clear_pointer(&ensemble->records, g_ptr_array_unref);
}

/* A source file counts by what it holds. One that cannot be read is refused by the measurement. */
static void keep_source_checksum(const cli_quark *quark) {
  FILE *file = quark->propagator.source_path ? fopen(quark->propagator.source_path, "rb") : NULL;
  if (!file) return;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  guchar block[BUFSIZ];
  while (!feof(file) && !ferror(file)) g_checksum_update(checksum, block, (gssize)fread(block, 1, sizeof block, file));
  (void)fclose(file);
  cli_json_text(quark->parameters, "source-sha256", g_checksum_get_string(checksum));
}

/* What has to wait for the first file's size. */
static lq_status begin(cli_run *cli, cli_ensemble *ensemble, const int size[4]) {
  JsonObject *parameters = ensemble->quark->parameters;
  memcpy(ensemble->size, size, sizeof ensemble->size);
  g_autofree char *text = g_strdup_printf("%dx%dx%dx%d", size[0], size[1], size[2], size[3]);
  cli_json_text(parameters, "size", text);
  CLI_TRY(lq_ensemble_check(cli->operand_count, size[3], &ensemble->options));
  if (!ensemble->archive) return LQ_OK;
  if (!cli_is_root(cli)) return cli_agree(cli, LQ_OK);
  keep_source_checksum(ensemble->quark);
  return cli_agree(cli, cli_archive_read(cli, ensemble->archive, parameters, size[3], ensemble->records));
}

/* A record of these links that no earlier operand has taken, or NULL. Links count, not names, so files may move.
 * A @p file that is not UTF-8 equals no record's: there, several such names may have become the same. */
static lq_status find_record(cli_run *cli, const cli_ensemble *ensemble, const char *file, const char *checksum,
                             cli_record **out) {
  const cli_record *twin = NULL;
  for (guint i = 0; i < ensemble->records->len; i++) {
    cli_record *record = g_ptr_array_index(ensemble->records, i);
    const bool same_links = strcmp(record->checksum, checksum) == 0;
    if (same_links && record->used) twin = record;
    if (same_links && !record->used && !*out) *out = record;
    if (!same_links && ensemble->archive && strcmp(record->file, file) == 0)
      return cli_fail(cli, LQ_ERR_INPUT,
                      "%s has changed since %s was written: its checksum was %s and is now %s; give --out another path",
                      file, ensemble->archive, record->checksum, checksum);
  }
  if (twin) cli_log(cli, LQ_LOG_WARNING, "%s has the same links as %s, so the errors are too small", file, twin->file);
  return LQ_OK;
}

static lq_status save(cli_run *cli, const cli_ensemble *ensemble) {
  g_autoptr(GBytes) image = NULL;
  size_t bytes = 0;
  CLI_TRY(cli_agree(
    cli, cli_is_root(cli) ? cli_archive_image(cli, ensemble->quark->parameters, ensemble->records, &image) : LQ_OK));
  const void *data = image ? g_bytes_get_data(image, &bytes) : "";
  return lq_file_replace(cli->context, ensemble->archive, data, bytes);
}

static void take(cli_ensemble *ensemble, cli_record *record) {
  record->used = true;
  g_ptr_array_add(ensemble->correlators, record->correlators);
  ensemble->total.residual = MAX(ensemble->total.residual, record->residual);
  ensemble->total.iterations = MAX(ensemble->total.iterations, record->iterations);
}

static lq_status measure(cli_run *cli, cli_ensemble *ensemble, lq_gauge *gauge, const char *file,
                         const char *checksum) {
  g_autoptr(lq_correlators) correlators = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  CLI_TRY(cli_quark_measure(ensemble->quark, gauge, &correlators, &result));
  lq_propagator_result *total = &ensemble->total;
  total->method = result.method;
  total->inner_precision = result.inner_precision;
  total->batch = result.batch;
  total->setup_seconds += result.setup_seconds;
  total->solve_seconds += result.solve_seconds;
  total->contraction_seconds += result.contraction_seconds;
  if (cli_is_root(cli)) {
    cli_record *record = g_new(cli_record, 1);
    *record = (cli_record){ g_strdup(file),  g_strdup(checksum), g_strdup(lq_version()),
                            result.residual, result.iterations,  .correlators = g_steal_pointer(&correlators) };
    g_ptr_array_add(ensemble->records, record);
    take(ensemble, record);
  }
  if (ensemble->archive) CLI_TRY(save(cli, ensemble));
  cli_log(cli, LQ_LOG_INFO, "%s: %d iterations, residual %.2e, %.2f s", file, result.iterations, result.residual,
          result.setup_seconds + result.solve_seconds + result.contraction_seconds);
  return LQ_OK;
}

static lq_status name_file(cli_run *cli, lq_status status, const char *path) {
  if (status == LQ_OK || strstr(lq_last_error(), path)) return status;
  return cli_fail(cli, status, "%s: %s", path, lq_last_error());
}

static lq_status check_size(cli_run *cli, const char *path, const int size[4], const int first[4]) {
  if (memcmp(size, first, 4 * sizeof *size) == 0) return LQ_OK;
  return cli_fail(cli, LQ_ERR_INPUT, "%s has the size %dx%dx%dx%d, and %s has %dx%dx%dx%d; give files of one ensemble",
                  path, size[0], size[1], size[2], size[3], cli->operands[0], first[0], first[1], first[2], first[3]);
}

/* With no archive, a bad file late in the list would cost all the solves before it. */
static lq_status check_headers(cli_run *cli, const cli_ensemble *ensemble) {
  int first[4];
  for (int i = 0; i < cli->operand_count; i++) {
    const char *path = cli->operands[i];
    lq_file_info info = LQ_INIT(lq_file_info);
    CLI_TRY(name_file(cli, lq_gauge_probe(cli->context, path, &ensemble->quark->read, &info), path));
    if (i == 0) memcpy(first, info.size, sizeof first);
    CLI_TRY(check_size(cli, path, info.size, first));
  }
  return LQ_OK;
}

static lq_status visit(cli_run *cli, cli_ensemble *ensemble, int index) {
  const char *path = cli->operands[index];
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  CLI_TRY(name_file(cli, cli_gauge_read(cli, path, &ensemble->quark->read, &gauge, &info), path));
  if (index == 0) CLI_TRY(begin(cli, ensemble, info.size));
  CLI_TRY(check_size(cli, path, info.size, ensemble->size));

  g_autofree char *file = g_utf8_make_valid(path, -1);
  g_autofree char *checksum = g_strdup_printf("%016" G_GINT64_MODIFIER "x", info.fingerprint);
  cli_record *record = NULL;
  CLI_TRY(cli_agree(cli, find_record(cli, ensemble, path, checksum, &record)));
  bool known = record != NULL;
  CLI_TRY(cli_any_rank(cli, &known));
  if (!known) return name_file(cli, measure(cli, ensemble, gauge, file, checksum), path);
  if (record) take(ensemble, record);
  ensemble->resumed++;
  cli_log(cli, LQ_LOG_INFO, "%s: already in %s", file, ensemble->archive);
  cli_progress_part(cli, NULL, 0, 0); /* or its pace would count toward the time left */
  return LQ_OK;
}

lq_status cli_ensemble_measure(cli_run *cli, cli_ensemble *ensemble) {
  ensemble->total = LQ_INIT(lq_propagator_result);
  ensemble->records = g_ptr_array_new_with_free_func(record_free);
  ensemble->correlators = g_ptr_array_new();
  if (!ensemble->archive && cli->operand_count > 1) CLI_TRY(check_headers(cli, ensemble));
  for (int i = 0; i < cli->operand_count; i++) {
    g_autofree char *task = g_strdup_printf("configuration %d of %d", i + 1, cli->operand_count);
    cli_progress_part(cli, task, i, cli->operand_count);
    cli_progress(cli, task, 0);
    const lq_status status = visit(cli, ensemble, i);
    if (status != LQ_OK && i > 0 && ensemble->archive)
      cli_log(cli, LQ_LOG_INFO, "the work up to %s is kept in %s", cli->operands[i - 1], ensemble->archive);
    CLI_TRY(status);
  }
  cli_progress_part(cli, NULL, 0, 0);
  if (ensemble->records->len > ensemble->correlators->len)
    cli_log(cli, LQ_LOG_INFO, "%s also keeps %u configurations that were not named now; they are not averaged",
            ensemble->archive, ensemble->records->len - ensemble->correlators->len);
  return LQ_OK;
}
