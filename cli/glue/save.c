#include "cli/glue/save.h"

#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"

lq_status cli_save_check(cli_run *cli, const char *path) {
  bool in_place = cli_same_file(cli->operands[0], path);
  CLI_TRY(cli_any_rank(cli, &in_place));
  if (!in_place) return cli_protect(cli, path, LQ_KIND_GAUGE);
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is the input, whose links would be lost; choose another path", path);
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
