/* Handing a field over to an application. */
#include "cli/commands/bench/bench.h"

enum { SITE_BYTES = 72 * sizeof(double), COMPARED_REALS = 1 << 20 };

typedef struct clover_export {
  const lq_clover *clover;
  lq_layout layout;
  void *array;
} clover_export;

static lq_status export_clover(void *data) {
  const clover_export *job = data;
  return lq_clover_export_as(job->clover, &job->layout, job->array);
}

/* A scaled export goes through the general kernel, and must be exactly twice the timed one. */
static lq_status check_export(bench_run *run, clover_export job, const lq_device_memory *timed, size_t bytes) {
  g_autoptr(lq_device_memory) doubled = NULL;
  CLI_TRY(lq_device_memory_new(run->cli->context, bytes, &doubled));
  job.layout.scale = 2;
  job.array = lq_device_memory_pointer(doubled);
  CLI_TRY(export_clover(&job));
  g_autofree double *got = g_new(double, COMPARED_REALS);
  g_autofree double *want = g_new(double, COMPARED_REALS);
  size_t wrong = 0;
  for (size_t done = 0; done < bytes; done += COMPARED_REALS * sizeof *got) {
    const size_t step = MIN(bytes - done, COMPARED_REALS * sizeof *got);
    CLI_TRY(lq_device_memory_read(timed, done, step, got));
    CLI_TRY(lq_device_memory_read(doubled, done, step, want));
    for (size_t i = 0; i < step / sizeof *got; i++) wrong += 2 * got[i] != want[i];
  }
  return cli_agree(run->cli, bench_check(run, "the number of wrong reals", (double)wrong, 0));
}

static lq_status run_clover_copy(bench_run *run) {
  lq_context *context = run->cli->context;
  const size_t bytes = SITE_BYTES * (size_t)(run->sites / lq_context_rank_count(context));
  lq_gauge *gauge = NULL;
  g_autoptr(lq_clover) clover = NULL;
  g_autoptr(lq_device_memory) packed = NULL;
  CLI_TRY(bench_gauge(run, false, &gauge));
  CLI_TRY(lq_clover_new(context, run->size, NULL, &clover));
  CLI_TRY(lq_clover_compute(clover, gauge, 0.2));
  CLI_TRY(lq_device_memory_new(context, bytes, &packed));
  clover_export job = { clover, LQ_INIT(lq_layout), lq_device_memory_pointer(packed) };
  CLI_TRY(lq_clover_layout(clover, LQ_CLOVER_PACKED, &job.layout));
  job.layout.memory = LQ_ON_DEVICE;
  run->bytes = 2 * run->sites * SITE_BYTES;
  CLI_TRY(bench_time(run, export_clover, &job));
  return check_export(run, job, packed, bytes);
}

const bench_row bench_layout_rows[] = {
  { .name = "clover-copy", .what = "native to PACKED, 64 bits, both on the device", .run = run_clover_copy },
  { .name = NULL },
};
