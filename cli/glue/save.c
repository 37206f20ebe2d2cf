#include "cli/glue/save.h"

#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"

enum { SITE_REALS = 4 * 18 };

lq_status cli_save_check(cli_run *cli, const char *path) {
  bool in_place = cli_same_file(cli->operands[0], path);
  CLI_TRY(cli_any_rank(cli, &in_place));
  if (!in_place) return cli_protect(cli, path, LQ_KIND_GAUGE);
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is the input, whose links would be lost; choose another path", path);
}

lq_status cli_save_claim(cli_run *cli, const char *path, lq_file_format format, const int size[4], bool *occupied) {
  const uint64_t reals = (uint64_t)size[0] * size[1] * size[2] * size[3] * SITE_REALS;
  lq_file_kind kind = LQ_KIND_NONE;
  CLI_TRY(lq_file_check_writable(cli->context, path, reals * (lq_file_format_has_precision(format, 64) ? 8 : 4)));
  if (!cli_given(cli, "force")) CLI_TRY(lq_file_identify(cli->context, path, &kind));
  *occupied = kind != LQ_KIND_NONE;
  return LQ_OK;
}

lq_status cli_save_refuse(cli_run *cli, const char *path) {
  return cli_fail(cli, LQ_ERR_ARGUMENT,
                  "%s is a gauge file that shows no sign of this job, and its links would be lost; choose another "
                  "path, or add --force to replace it",
                  path);
}

lq_status cli_save(cli_run *cli, const char *path, lq_file_format format, const lq_gauge *gauge,
                   const lq_file_info *input) {
  CLI_TRY(cli_protect_links(cli, path, gauge));
  if (!lq_file_format_has_precision(format, 64))
    cli_log(cli, LQ_LOG_WARNING, "the %s format has only 32 bits, so the links in %s are rounded",
            lq_file_format_name(format), path);
  const lq_write_options options = { sizeof options, .format = format, .label = input->label,
                                     .sequence = input->sequence };
  return lq_gauge_write(gauge, path, &options);
}
