#include "cli/files/gauge_file.h"

#include "cli/frame/options.h"

#include <sys/stat.h>

static const cli_option file_options[] = {
  { "size", "XxYxZxT", "The lattice of a file that does not state it." },
  { "format", "NAME",
    "milc, nersc, ildg, scidac, openqcd, ddalphaamg, hirep or text. By default it is told from the contents." },
  { "ignore-checksum", NULL, "Only warn of a wrong checksum, and of a wrong plaquette or link trace in the header." },
  { "reunitarize", NULL, "Project the links on SU(3). Folded-in signs and stray zero links are still refused." },
  { "any-links", NULL,
    "Use links that are not in SU(3) as they are stored. Otherwise only info and convert take them." },
  { NULL, NULL, NULL },
};
const cli_group cli_gauge_file_group = { "Reading a gauge file", file_options };
const cli_group cli_gauge_file_group_without_size = { "Reading a gauge file", file_options + 1 };

const char *const cli_basis_names[] = { "degrand-rossi", "ukqcd", "chiral", NULL };

lq_file_format cli_format(cli_run *cli, const char *name, lq_file_format fallback) {
  const char *text = cli_text(cli, name, NULL);
  lq_file_format format = fallback;
  if (text && lq_file_format_parse(text, &format) != LQ_OK)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--%s: %s", name, lq_last_error());
  return format;
}

lq_read_options cli_gauge_file_options(cli_run *cli) {
  lq_read_options options = LQ_INIT(lq_read_options);
  options.format = cli_format(cli, "format", LQ_FORMAT_DEFAULT);
  cli_size(cli, "size", options.size);
  options.ignore_checksum = cli_given(cli, "ignore-checksum");
  options.reunitarize = cli_given(cli, "reunitarize");
  options.any_links = cli_given(cli, "any-links");
  if (options.reunitarize) cli_forbid(cli, "any-links", "with --reunitarize");
  return options;
}

bool cli_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

lq_status cli_gauge_read(cli_run *cli, const char *path, const lq_read_options *options, lq_gauge **out,
                         lq_file_info *info) {
  CLI_TRY(lq_gauge_read(cli->context, path, options, out, info));
  cli_set_geometry(cli, lq_gauge_geometry(*out));
  return LQ_OK;
}
