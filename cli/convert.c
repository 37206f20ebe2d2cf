/* lattiq convert */
#include "gauge_file.h"
#include "options.h"

static const cli_option convert_options[] = {
  { "to", "FORMAT", "milc, nersc, ildg, scidac, openqcd or ddalphaamg." },
  { "precision", "32|64",
    "By default that of IN, where the format has it. MILC has only 32 bits, and openQCD and "
    "DDalphaAMG only 64." },
  { "label", "TEXT", "Names the ensemble in a NERSC, ILDG or SciDAC file." },
  { "sequence", "N", "The configuration's number in such a file. Default 0." },
  { NULL, NULL, NULL },
};
static const cli_group convert_group = { "Writing", convert_options };

static lq_write_options read_write_options(cli_run *cli) {
  lq_write_options options = LQ_INIT(lq_write_options);
  cli_require(cli, "to", "convert");
  options.format = cli_format(cli, "to", LQ_FORMAT_ILDG);
  options.precision = cli_choice_number(cli, "precision", 0, CLI_WORDS("32", "64"));
  options.label = cli_text(cli, "label", NULL);
  options.sequence = cli_integer(cli, "sequence", 0, 0, G_MAXINT);
  g_autofree char *with = g_strconcat("with --to ", lq_file_format_name(options.format), NULL);
  if (options.precision && !lq_file_format_has_precision(options.format, options.precision))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--precision %d cannot be had %s; leave it out, or choose ildg", options.precision,
             with);
  if (options.format != LQ_FORMAT_NERSC && options.format != LQ_FORMAT_ILDG && options.format != LQ_FORMAT_SCIDAC) {
    cli_forbid(cli, "label", with);
    cli_forbid(cli, "sequence", with);
  }
  return options;
}

/* OUT may be IN only if the links keep their bits. @p change says what would become of them. */
static lq_status protect_input(cli_run *cli, const char *change) {
  bool in_place = cli_same_file(cli->operands[0], cli->operands[1]);
  CLI_TRY(cli_any_rank(cli, &in_place));
  if (!in_place) return LQ_OK;
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is the input, whose links would be %s and so be lost; choose another OUT",
                  cli->operands[1], change);
}

static lq_status rewrite(cli_run *cli, const lq_read_options *input, lq_write_options *output) {
  lq_file_info info = LQ_INIT(lq_file_info);
  g_autoptr(lq_gauge) gauge = NULL;
  if (input->reunitarize) CLI_TRY(protect_input(cli, "re-unitarised"));
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], input, &gauge, &info));
  if (!output->precision)
    output->precision = lq_file_format_has_precision(output->format, info.precision) ? info.precision
                        : info.precision == 64                                       ? 32
                                                                                     : 64;
  if (output->precision < info.precision) {
    CLI_TRY(protect_input(cli, "rounded to 32 bits"));
    if (!cli_given(cli, "precision"))
      cli_log(cli, LQ_LOG_WARNING, "the %s format has only 32 bits, so the links are rounded",
              lq_file_format_name(output->format));
  }
  return lq_gauge_write(gauge, cli->operands[1], output);
}

static lq_status run(cli_run *cli) {
  lq_read_options input = cli_gauge_file_options(cli);
  input.keep_time_sign = true;
  lq_write_options output = read_write_options(cli);
  CLI_TRY(cli_start(cli));
  CLI_TRY(lq_file_check_writable(cli->context, cli->operands[1], 0));
  CLI_TRY(rewrite(cli, &input, &output));
  /* Reading it back checks what reached the disk. */
  lq_read_options written = LQ_INIT(lq_read_options);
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
    "stored in the links is kept. OUT gets its name only once it is whole, so it may be the same as IN, "
    "unless the links would be rounded or re-unitarised.",
  .example = "lattiq convert config.milc config.ildg --to ildg",
  .groups = { &convert_group, &cli_gauge_file_group },
  .run = run,
};
