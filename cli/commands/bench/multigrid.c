/* The rows of multigrid. */
#include "cli/commands/bench/bench.h"
#include "cli/frame/output.h"

#include <math.h>

enum { NULL_VECTORS = 24, SOURCES = 12 };
enum { RESTRICT, PROLONG, SETUP, PROPAGATOR }; /* variants */

typedef struct transfer_job {
  const lq_transfer *transfer;
  lq_field *fine, *coarse;
} transfer_job;

static lq_status restrict_once(void *data) {
  const transfer_job *job = data;
  return lq_transfer_restrict(job->transfer, job->coarse, job->fine);
}

static lq_status prolong_once(void *data) {
  const transfer_job *job = data;
  return lq_transfer_prolong(job->transfer, job->fine, job->coarse);
}

/* Blocks of 4 sites a side, in the directions where they fit. */
static lq_status noise_transfer(lq_operator *op, const int local[4], lq_transfer **out) {
  lq_transfer_options options = LQ_INIT(lq_transfer_options);
  g_autoptr(lq_field) vectors = NULL;
  for (int mu = 0; mu < 4; mu++) options.block[mu] = local[mu] % 4 == 0 ? 4 : local[mu];
  CLI_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 16, NULL_VECTORS, &vectors));
  CLI_TRY(bench_noise(op, vectors));
  return lq_transfer_new(vectors, &options, out);
}

static lq_status run_transfer(bench_run *run) {
  lq_gauge *gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_transfer) transfer = NULL;
  g_autoptr(lq_field) source = NULL;
  g_autoptr(lq_field) back = NULL;
  g_autoptr(lq_field) coarse = NULL;
  const int batch = run->row->batch;
  CLI_TRY(bench_gauge(run, false, &gauge));
  CLI_TRY(lq_operator_new(gauge, NULL, &op));
  CLI_TRY(noise_transfer(op, lq_gauge_geometry(gauge)->local, &transfer));
  CLI_TRY(lq_operator_new_field(op, LQ_SITES_EVEN, run->row->precision, batch, &source));
  CLI_TRY(lq_field_new_like(source, &back));
  CLI_TRY(lq_transfer_new_field(transfer, LQ_SITES_ALL, 32, batch, &coarse));
  CLI_TRY(bench_noise(op, source));
  transfer_job down = { transfer, source, coarse };
  transfer_job up = { transfer, back, coarse };
  CLI_TRY(run->row->variant == RESTRICT ? bench_time(run, restrict_once, &down) : restrict_once(&down));
  CLI_TRY(run->row->variant == PROLONG ? bench_time(run, prolong_once, &up) : prolong_once(&up));
  run->bytes = run->sites / 2 * (52.0 * NULL_VECTORS + batch * (run->row->precision == 16 ? 52 : 96));
  run->flops = run->sites / 2 * 96 * NULL_VECTORS * batch;

  /* The sources are among the null vectors, so the 768 roundings of a sum in 32 bits can all go one way. */
  double norm[SOURCES];
  double dot[2 * SOURCES];
  CLI_TRY(lq_field_norm2(coarse, norm));
  CLI_TRY(lq_field_dot(source, back, dot));
  for (size_t v = 0; v < (size_t)batch; v++)
    CLI_TRY(bench_check(run, "the error of (x, P R x) = |R x|^2",
                        hypot(dot[2 * v] / norm[v] - 1, dot[2 * v + 1] / norm[v]), 1e-4));
  return LQ_OK;
}

/* With a new operator, which has no set-up yet. */
static lq_status solve_noise(lq_gauge *gauge, const lq_operator_options *action, lq_method method,
                             lq_solve_result *result) {
  lq_solve_options options = LQ_INIT(lq_solve_options);
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  CLI_TRY(lq_operator_new(gauge, action, &op));
  CLI_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, SOURCES, &b));
  CLI_TRY(lq_field_new_like(b, &x));
  CLI_TRY(bench_noise(op, b));
  options.method = method;
  *result = LQ_INIT(lq_solve_result);
  return lq_solve(op, x, b, &options, result);
}

static void record(JsonObject *json, const lq_solve_result *result) {
  cli_json_integer(json, "iterations", result->iterations);
  cli_json_number(json, "residual", result->residual);
  cli_json_number(json, "setup_seconds", result->setup_seconds);
  cli_json_number(json, "solve_seconds", result->solve_seconds);
}

static lq_status run_propagator(bench_run *run) {
  const lq_operator_options action = bench_clover_options();
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  lq_solve_result result;
  lq_gauge *gauge = NULL;
  g_clear_pointer(&run->kept[false], lq_gauge_free); /* the random links would count toward the peak */
  CLI_TRY(cli_require_memory(run->cli, run->size, bench_solve_bytes(SOURCES)));
  CLI_TRY(bench_gauge(run, true, &gauge));
  /* A first run compiles and tunes an accelerator's kernels. */
  for (int runs = 1 + lq_context_is_accelerated(run->cli->context); runs > 0; runs--)
    CLI_TRY(solve_noise(gauge, &action, LQ_METHOD_MULTIGRID, &result));
  run->seconds = result.setup_seconds + (run->row->variant == PROPAGATOR ? result.solve_seconds : 0);
  record(run->json, &result);
  CLI_TRY(lq_context_memory(run->cli->context, &usage));
  cli_json_integer(run->json, "peak_bytes", (int64_t)usage.peak);
  return bench_check(run, "the true residual", result.residual, 1e-10);
}

/* The row `propagator` for each of the values of LATTIQ_MULTIGRID that LATTIQ_MULTIGRID_SWEEP lists between semicolons.
 */
static lq_status run_sweep(bench_run *run) {
  const char *list = g_getenv("LATTIQ_MULTIGRID_SWEEP");
  g_auto(GStrv) settings = g_strsplit(list && *list ? list : " ", ";", -1);
  g_autofree char *before = g_strdup(g_getenv("LATTIQ_MULTIGRID"));
  JsonObject *whole = run->json;
  double best = INFINITY;
  for (char **setting = settings; *setting; setting++) {
    g_setenv("LATTIQ_MULTIGRID", *setting, TRUE);
    run->json = cli_json_object(whole, *setting);
    CLI_TRY(run_propagator(run));
    best = fmin(best, run->seconds);
    cli_log(run->cli, LQ_LOG_INFO, "'%s': %.3f s, with %.3f s of set-up and %d iterations", *setting, run->seconds,
            json_object_get_double_member(run->json, "setup_seconds"),
            (int)json_object_get_int_member(run->json, "iterations"));
  }
  g_setenv("LATTIQ_MULTIGRID", before ? before : "", TRUE);
  run->json = whole;
  run->seconds = best;
  return LQ_OK;
}

/* Clover quarks at beta 6.0, where csw = 1.769 has a critical kappa of about 0.1352. */
static lq_status run_masses(bench_run *run) {
  static const double kappas[] = { 0.1250, 0.1280, 0.1300, 0.1320, 0.1335, 0.1342, 0.1346, 0.1349 };
  lq_operator_options action = bench_clover_options();
  g_autoptr(lq_gauge) gauge = NULL;
  JsonArray *list = cli_json_array(run->json, "masses");
  action.csw = 1.769;
  CLI_TRY(cli_require_memory(run->cli, run->size, bench_solve_bytes(SOURCES)));
  CLI_TRY(lq_gauge_new(run->cli->context, run->size, NULL, &gauge));
  CLI_TRY(bench_thermalise(gauge, 6.0));
  CLI_TRY(lq_gauge_reunitarize(gauge));
  cli_set_geometry(run->cli, lq_gauge_geometry(gauge));
  for (size_t i = 0; i < G_N_ELEMENTS(kappas); i++) {
    JsonObject *json = cli_json_append_object(list);
    lq_solve_result multigrid;
    lq_solve_result krylov;
    action.mass = 1 / (2 * kappas[i]) - 4;
    CLI_TRY(solve_noise(gauge, &action, LQ_METHOD_MULTIGRID, &multigrid));
    CLI_TRY(solve_noise(gauge, &action, LQ_METHOD_BICGSTAB, &krylov));
    cli_json_number(json, "kappa", kappas[i]);
    record(cli_json_object(json, "multigrid"), &multigrid);
    record(cli_json_object(json, "bicgstab"), &krylov);
    cli_log(run->cli, LQ_LOG_INFO,
            "kappa %.4f: multigrid %3d iterations in %.3f s after %.3f s of set-up; bicgstab %4d in %.3f s", kappas[i],
            multigrid.iterations, multigrid.solve_seconds, multigrid.setup_seconds, krylov.iterations,
            krylov.solve_seconds);
    run->seconds = multigrid.setup_seconds + multigrid.solve_seconds;
  }
  return LQ_OK;
}

const bench_row bench_multigrid_rows[] = {
  { "restrict", "one parity, 4x4x4x4 blocks, 24 vectors in 16 bits", run_transfer, BENCH_LARGE, 32, 0, 1, RESTRICT,
    false },
  { "prolong", "the same, upward", run_transfer, BENCH_LARGE, 32, 0, 1, PROLONG, false },
  { "restrict-x12", "12 sources in 16 bits at once", run_transfer, BENCH_LARGE, 16, 0, SOURCES, RESTRICT, true },
  { "prolong-x12", "the same, upward", run_transfer, BENCH_LARGE, 16, 0, SOURCES, PROLONG, true },
  { "propagator", "set-up and 12 clover solves to 1e-10", run_propagator, BENCH_LARGE, 0, 0, SOURCES, PROPAGATOR,
    false },
  { "multigrid-setup", "the set-up alone", run_propagator, BENCH_LARGE, 0, 0, SOURCES, SETUP, false },
  { "multigrid-sweep", "the best propagator of LATTIQ_MULTIGRID_SWEEP", run_sweep, BENCH_LARGE, 0, 0, SOURCES,
    PROPAGATOR, true },
  { "multigrid-masses", "iterations against the mass at beta 6.0; the lightest", run_masses, BENCH_MEDIUM, 0, 0,
    SOURCES, 0, true },
  { .name = NULL },
};
