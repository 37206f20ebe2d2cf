/* The state of one run: its context, its rank and its first failure. */
#include "cli/frame/options.h"
#include "cli/frame/process.h"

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
  CLI_TRY(cli->status);
  /* A GPU takes as long to start as a disk to deliver a gigabyte. */
  G_GNUC_UNUSED g_autoptr(lq_read_ahead) input =
    cli->operand_count > 0 && cli_is_root(cli) ? lq_read_ahead_new(cli->operands[0], NULL) : NULL;
  const lq_status status = lq_context_new(&cli->options, &cli->context);
  cli_process_reclaim_signals();
  return status;
}

lq_status cli_agree(cli_run *cli, lq_status status) {
  g_autofree char *message = cli->message ? g_steal_pointer(&cli->message) : g_strdup(lq_last_error());
  cli->status = LQ_OK;
  return lq_context_agree(cli->context, status, message);
}

/* Of the statuses that ranks agree on, a failure wins, which makes one bit of news. */
lq_status cli_any_rank(const cli_run *cli, bool *flag) {
  const lq_status status = lq_context_agree(cli->context, *flag ? LQ_ERR_CANCELLED : LQ_OK, NULL);
  *flag = status == LQ_ERR_CANCELLED;
  return *flag ? LQ_OK : status;
}

bool cli_is_root(const cli_run *cli) {
  if (cli->context) return lq_context_rank(cli->context) == 0;
  /* Until there is a communicator, only the launcher knows. Each task of a farm is a job of its own. */
  if (g_strcmp0(cli->options.comm ? cli->options.comm : g_getenv("LATTIQ_COMM"), "single") == 0) return true;
  for (const char *const *name = CLI_WORDS("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID"); *name; name++)
    if (g_getenv(*name)) return strcmp(g_getenv(*name), "0") == 0;
  return true;
}

lq_status cli_require_memory(cli_run *cli, const int size[4], double site_bytes) {
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  CLI_TRY(lq_context_memory(cli->context, &usage));
  const double needed = site_bytes * size[0] * size[1] * size[2] * size[3] / lq_context_rank_count(cli->context);
  const double room = (double)usage.used + (double)usage.available;
  if (needed > room)
    cli_fail(
      cli, LQ_ERR_MEMORY,
      "out of memory: this needs at least %.0f bytes on each rank, and the %s backend has %.0f; use more nodes or "
      "a smaller --size",
      needed, lq_context_backend(cli->context), room);
  return cli_agree(cli, cli->status);
}

void cli_set_geometry(cli_run *cli, const lq_geometry *geometry) {
  memcpy(cli->grid, geometry->ranks, sizeof cli->grid);
}
