/* The state of one run: its context, its rank and its first failure. */
#include "options.h"

lq_status cli_fail(cli_run *cli, lq_status status, const char *format, ...) {
  if (cli->status != LQ_OK) return cli->status;
  va_list arguments;
  va_start(arguments, format);
  cli->message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  cli->status = status;
  return status;
}

lq_status cli_start(cli_run *cli) {
  return cli->status != LQ_OK ? cli->status : lq_context_new(&cli->options, &cli->context);
}

lq_status cli_agree(cli_run *cli, lq_status status) {
  g_autofree char *message = cli->message ? g_steal_pointer(&cli->message) : g_strdup(lq_last_error());
  cli->status = LQ_OK;
  return lq_context_agree(cli->context, status, message);
}

bool cli_is_root(const cli_run *cli) {
  if (cli->context) return lq_context_rank(cli->context) == 0;
  /* Until there is a communicator, only the launcher knows. */
  for (const char *const *name = CLI_WORDS("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"); *name; name++)
    if (g_getenv(*name)) return strcmp(g_getenv(*name), "0") == 0;
  return true;
}

void cli_set_geometry(cli_run *cli, const lq_geometry *geometry) {
  memcpy(cli->grid, geometry->ranks, sizeof cli->grid);
}
