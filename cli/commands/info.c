/* lattiq info */
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"

#include <math.h>

static void state_number(cli_run *cli, const char *key, const char *label, double value) {
  cli_json_number(cli->json, key, value);
  cli_fact(cli, label, "%.12g", value);
}

static void state_complex(cli_run *cli, const char *key, const char *label, const double value[2]) {
  cli_json_numbers(cli->json, key, value, 2);
  cli_fact(cli, label, "%.12g %+.12gi", value[0], value[1]);
}

static const char *checksum_word(lq_checksum_state state) {
  return state == LQ_CHECKSUM_OK ? "ok" : state == LQ_CHECKSUM_BAD ? "bad" : "absent";
}

static void state_file(cli_run *cli, const char *path, const lq_file_info *info, bool reunitarized) {
  const char *checksum = checksum_word(info->checksum);
  g_autofree char *fingerprint = g_strdup_printf("%016jx", (uintmax_t)info->fingerprint);
  cli_json_text(cli->json, "file", path);
  cli_json_text(cli->json, "kind", "gauge");
  cli_json_text(cli->json, "format", lq_file_format_name(info->format));
  cli_json_integers(cli->json, "size", info->size, 4);
  cli_json_integer(cli->json, "precision", info->precision);
  cli_json_text(cli->json, "checksum", checksum);
  cli_json_text(cli->json, "fingerprint", fingerprint);
  json_object_set_boolean_member(cli->json, "antiperiodic_sign", info->time_sign_stored);
  cli_json_integer(cli->json, "zero_links", (int64_t)info->zero_links);
  json_object_set_boolean_member(cli->json, "open_boundaries", info->open_time);
  json_object_set_boolean_member(cli->json, "in_su3", info->in_su3);

  cli_fact(cli, "file", "%s", path);
  cli_fact(cli, "format", "%s, %d bits", lq_file_format_name(info->format), info->precision);
  cli_fact(cli, "size", "%dx%dx%dx%d", info->size[0], info->size[1], info->size[2], info->size[3]);
  cli_fact(cli, "checksum", "%s", checksum);
  cli_fact(cli, "fingerprint", "%s", fingerprint);
  if (info->time_sign_stored)
    cli_fact(cli, "antiperiodic sign", "stored in the last slice's time links, and %s below",
             reunitarized ? "taken out" : "included");
  if (info->zero_links > 0)
    cli_fact(cli, "zero links", "%ju (%s)", (uintmax_t)info->zero_links,
             info->open_time ? "open boundaries" : "the file is half-written or damaged");
  if (!info->in_su3) cli_fact(cli, "stored links", "not in SU(3)");
}

static void state_header(cli_run *cli, const lq_file_info *info) {
  cli_json_integer(cli->json, "fields", info->fields);
  cli_json_text(cli->json, "label", *info->label ? info->label : NULL);
  json_object_set_null_member(cli->json, "sequence");
  if (info->has_sequence) cli_json_integer(cli->json, "sequence", info->sequence);
  cli_json_text(cli->json, "lfn", *info->lfn ? info->lfn : NULL);
  cli_json_number(cli->json, "beta", info->beta);

  if (info->fields > 1) cli_fact(cli, "fields", "%d, of which this is the first", info->fields);
  if (*info->label) cli_fact(cli, "label", "%s", info->label);
  if (info->has_sequence) cli_fact(cli, "sequence number", "%jd", (intmax_t)info->sequence);
  if (*info->lfn) cli_fact(cli, "logical file name", "%s", info->lfn);
  if (isfinite(info->beta)) cli_fact(cli, "beta", "%.12g", info->beta);
}

lq_status cli_gauge_report(cli_run *cli, const char *path, const lq_read_options *options) {
  lq_read_options as_stored = *options;
  as_stored.keep_time_sign = as_stored.any_links = true;
  lq_file_info info = LQ_INIT(lq_file_info);
  g_autoptr(lq_gauge) gauge = NULL;
  CLI_TRY(cli_gauge_read(cli, path, &as_stored, &gauge, &info));
  if (info.time_sign_stored && cli->wants_json && !options->reunitarize)
    cli_log(cli, LQ_LOG_INFO, "%s holds the antiperiodic sign in its last time links; the sign is kept", path);
  double plaquette[3];
  double det[2];
  double trace[2];
  double polyakov[2];
  double unitarity = 0;
  CLI_TRY(lq_gauge_plaquette(gauge, &plaquette[0], &plaquette[1], &plaquette[2]));
  CLI_TRY(lq_gauge_det_trace(gauge, det, trace));
  CLI_TRY(lq_gauge_polyakov(gauge, polyakov));
  CLI_TRY(lq_gauge_unitarity(gauge, &unitarity));

  state_file(cli, path, &info, options->reunitarize);
  state_header(cli, &info);
  state_number(cli, "plaquette", "plaquette", plaquette[0]);
  state_number(cli, "plaquette_spatial", "  spatial", plaquette[1]);
  state_number(cli, "plaquette_temporal", "  temporal", plaquette[2]);
  state_complex(cli, "link_trace", "link trace", trace);
  state_complex(cli, "link_det", "link determinant", det);
  state_complex(cli, "polyakov", "Polyakov loop", polyakov);
  cli_json_number(cli->json, "unitarity", unitarity);
  cli_fact(cli, "unitarity error", "%.2g", unitarity);
  return LQ_OK;
}

static void state_vectors(cli_run *cli, const lq_field_file_info *info) {
  const char *basis = info->spins == 1 || info->needs_basis ? NULL : cli_basis_names[info->basis];
  const char *sites = info->needs_parity ? NULL : CLI_WORDS("even", "odd", "all")[info->sites];
  cli_json_text(cli->json, "sites", sites);
  cli_json_integer(cli->json, "vectors", info->vectors);
  cli_json_integer(cli->json, "sources", info->sources);
  cli_json_integer(cli->json, "spins", info->spins);
  cli_json_integer(cli->json, "colours", info->colours);
  cli_json_integer(cli->json, "flavours", info->flavours);
  cli_json_integer(cli->json, "ls", info->ls);
  cli_json_text(cli->json, "basis", basis);
  cli_json_text(cli->json, "description", *info->description ? info->description : NULL);

  cli_fact(cli, "sites", "%s", sites ? sites : "one parity, which the file does not name");
  cli_fact(cli, "vectors", "%d, of %d spin%s and %d colours", info->vectors, info->spins, info->spins == 1 ? "" : "s",
           info->colours);
  if (info->sources) cli_fact(cli, "sources", "%d", info->sources);
  if (info->flavours > 1) cli_fact(cli, "flavours", "%d", info->flavours);
  if (info->ls > 1) cli_fact(cli, "Ls", "%d", info->ls);
  if (info->spins > 1) cli_fact(cli, "spin basis", "%s", basis ? basis : "not stated: --source needs --basis");
  if (*info->description) cli_fact(cli, "description", "%s", info->description);
}

static lq_status report_fermions(cli_run *cli, const char *path, const int size[4]) {
  for (const char *const *name = CLI_WORDS("format", "ignore-checksum", "reunitarize", "any-links"); *name; name++)
    cli_forbid(cli, *name, "on a file of fermion vectors");
  CLI_TRY(cli->status);
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  double norm2 = 0;
  CLI_TRY(lq_field_check_file(cli->context, path, &info, &norm2));
  const int *own = info.size;
  if (size[0] && memcmp(size, own, sizeof info.size) != 0)
    return cli_fail(cli, LQ_ERR_INPUT, "%s: the file's size is %dx%dx%dx%d; leave --size out", path, own[0], own[1],
                    own[2], own[3]);
  if (!isfinite(norm2)) cli_log(cli, LQ_LOG_WARNING, "norm2 is null: it is too large for 64 bits");
  cli_json_text(cli->json, "file", path);
  cli_json_text(cli->json, "kind", "fermion");
  cli_json_text(cli->json, "format", lq_field_format_name(info.format));
  cli_json_integers(cli->json, "size", own, 4);
  cli_json_integer(cli->json, "precision", info.precision);
  cli_json_text(cli->json, "checksum", checksum_word(info.checksum));
  cli_fact(cli, "file", "%s", path);
  cli_fact(cli, "format", "%s fermions, %d bits", lq_field_format_name(info.format), info.precision);
  cli_fact(cli, "size", "%dx%dx%dx%d", own[0], own[1], own[2], own[3]);
  cli_fact(cli, "checksum", "%s", checksum_word(info.checksum));
  state_vectors(cli, &info);
  state_number(cli, "norm2", "squared norm", norm2);
  return LQ_OK;
}

static lq_status run(cli_run *cli) {
  const char *path = cli->operands[0];
  const lq_read_options options = cli_gauge_file_options(cli);
  CLI_TRY(cli_start(cli));
  lq_file_kind kind = LQ_KIND_NONE;
  CLI_TRY(lq_file_identify(cli->context, path, &kind));
  const bool fermions =
    kind == LQ_KIND_PROPAGATOR || kind == LQ_KIND_MULTIGRID || kind == LQ_KIND_FERMIONS || kind == LQ_KIND_MODES;
  return fermions ? report_fermions(cli, path, options.size) : cli_gauge_report(cli, path, &options);
}

const cli_command cli_info_command = {
  .name = "info",
  .operands = "FILE",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Check and measure a gauge file, or a file of fermion vectors",
  .description =
    "Check a gauge file against its checksum and its header, and print its plaquettes, mean link trace "
    "and determinant, Polyakov loop and unitarity error. Traces are divided by 3. The links are measured "
    "as stored, with an antiperiodic sign if they hold one. If they are not in SU(3), a warning says what they are.\n"
    "For a propagator or a source, check every checksum, and print what the vectors are and their squared norm.",
  .example = "lattiq info config.ildg",
  .groups = { &cli_gauge_file_group },
  .run = run,
};
