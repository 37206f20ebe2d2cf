/* lattiq convert */
#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"

enum { NERSC_LABEL_BYTES = 110 };

static const cli_option convert_options[] = {
  { "to", "FORMAT", "milc, nersc, ildg, scidac, openqcd, ddalphaamg, hirep or text. Required." },
  { "precision", "32|64",
    "By default that of IN, where the format has it. MILC has only 32 bits, and openQCD, "
    "DDalphaAMG, HiRep and text only 64." },
  { "label", "TEXT", "Names the ensemble in a NERSC, ILDG or SciDAC file. By default as IN does." },
  { "sequence", "N", "The configuration's number in such a file. By default that of IN, or 0." },
  { "lfn", "NAME", "The logical file name in such a file. By default that of IN." },
  { NULL, NULL, NULL },
};
static const cli_group convert_group = { "Writing", convert_options };

static bool has_names(lq_file_format format) {
  return format == LQ_FORMAT_NERSC || format == LQ_FORMAT_ILDG || format == LQ_FORMAT_SCIDAC;
}

static lq_write_options read_write_options(cli_run *cli) {
  lq_write_options options = LQ_INIT(lq_write_options);
  cli_require(cli, "to", "convert");
  options.format = cli_format(cli, "to", LQ_FORMAT_ILDG);
  options.precision = cli_choice_number(cli, "precision", 0, CLI_WORDS("32", "64"));
  options.label = cli_text(cli, "label", NULL);
  options.lfn = cli_text(cli, "lfn", NULL);
  options.sequence = cli_integer(cli, "sequence", 0, 0, G_MAXINT);
  g_autofree char *with = g_strconcat("with --to ", lq_file_format_name(options.format), NULL);
  if (options.precision && !lq_file_format_has_precision(options.format, options.precision))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--precision %d cannot be had %s; leave it out, or choose ildg", options.precision,
             with);
  if (!has_names(options.format)) {
    cli_forbid(cli, "label", with);
    cli_forbid(cli, "sequence", with);
    cli_forbid(cli, "lfn", with);
  }
  return options;
}

/* OUT may be IN only if the links keep their bits. @p change says what would become of them. */
static lq_status refuse_in_place(cli_run *cli, const char *change) {
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is the input, whose links would be %s and so be lost; choose another OUT",
                  cli->operands[1], change);
}

/* What the command line leaves open is as in the input. */
static lq_write_options inherit(const cli_run *cli, lq_write_options output, const lq_file_info *input) {
  if (!output.precision)
    output.precision = lq_file_format_has_precision(output.format, input->precision) ? input->precision
                       : input->precision == 64                                      ? 32
                                                                                     : 64;
  if (!output.label) output.label = input->label;
  if (!output.lfn) output.lfn = input->lfn;
  if (!cli_given(cli, "sequence")) output.sequence = input->sequence;
  return output;
}

static lq_status rewrite(cli_run *cli, const lq_read_options *input, const lq_write_options *given, int size[4]) {
  const char *path = cli->operands[1];
  bool in_place = cli_same_file(cli->operands[0], path);
  CLI_TRY(cli_any_rank(cli, &in_place));
  CLI_TRY(in_place ? lq_file_check_writable(cli->context, path, 0) : cli_protect(cli, path, LQ_KIND_GAUGE));
  if (in_place && input->reunitarize) return refuse_in_place(cli, "re-unitarised");

  lq_file_info info = LQ_INIT(lq_file_info);
  g_autoptr(lq_gauge) gauge = NULL;
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], input, &gauge, &info));
  memcpy(size, info.size, sizeof info.size);
  lq_write_options output = inherit(cli, *given, &info);
  output.keep_header = in_place;
  const bool rounded = output.precision < info.precision;
  if (in_place && rounded) return refuse_in_place(cli, "rounded to 32 bits");
  if (!in_place) CLI_TRY(cli_protect_links(cli, path, gauge));
  if (rounded && !given->precision)
    cli_log(cli, LQ_LOG_WARNING, "the %s format has only 32 bits, so the links are rounded",
            lq_file_format_name(output.format));
  if (output.format == LQ_FORMAT_NERSC && strlen(output.label) > NERSC_LABEL_BYTES)
    cli_log(cli, LQ_LOG_WARNING,
            "Chroma takes a label of only %d bytes, so its rest goes into keys that only lattiq reads",
            NERSC_LABEL_BYTES);
  if (!in_place && !has_names(output.format) && (*info.label || info.sequence || *info.lfn))
    cli_log(cli, LQ_LOG_INFO, "the %s format has no room for a label, a sequence number or a logical file name",
            lq_file_format_name(output.format));
  return lq_gauge_write(gauge, path, &output);
}

static lq_status run(cli_run *cli) {
  lq_read_options input = cli_gauge_file_options(cli);
  const lq_write_options output = read_write_options(cli);
  input.any_links = true;
  input.keep_time_sign_of = output.format; /* the programs of another format add a sign of their own */
  CLI_TRY(cli_start(cli));
  lq_read_options written = LQ_INIT(lq_read_options);
  CLI_TRY(rewrite(cli, &input, &output, written.size));
  /* Reading it back checks what reached the disk. */
  written.format = output.format;
  return cli_gauge_report(cli, cli->operands[1], &written);
}

const cli_command cli_convert_command = {
  .name = "convert",
  .operands = "IN OUT",
  .min_operands = 2,
  .max_operands = 2,
  .summary = "Rewrite a gauge file in another format",
  .description =
    "Rewrite a gauge file, then read OUT back and report on it as 'lattiq info' does. An antiperiodic sign "
    "stored in the links is taken out, unless the format stays the same.\n"
    "OUT may be IN, unless the links would be rounded or re-unitarised, or something else in the file would be lost. "
    "Any other file is replaced only if it has the same links, or with --force.",
  .example = "lattiq convert config.milc config.ildg --to ildg",
  .groups = { &convert_group, &cli_gauge_file_group },
  .run = run,
};
