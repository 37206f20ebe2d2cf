/* The rows that apply one operator to one parity. */
#include "cli/commands/bench/bench.h"

#include <math.h>

enum { HOP, CLOVER, DOMAIN_WALL, MOBIUS, HISQ };
enum { LS = 16 };

typedef struct application {
  int variant;
  lq_operator *op;
  lq_field *out, *in;
} application;

static void application_clear(application *a) {
  lq_field_free(a->out);
  lq_field_free(a->in);
  lq_operator_free(a->op);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(application, application_clear)

static lq_status apply_to(const application *a, lq_field *out, const lq_field *in, bool dagger) {
  if (a->variant == CLOVER) return lq_operator_hop_inverse(a->op, out, in, dagger);
  if (a->variant == MOBIUS) return lq_operator_apply_scaled(a->op, out, in, dagger);
  return lq_operator_hop(a->op, out, in, dagger, LQ_REGION_ALL);
}

static lq_status apply(void *data) {
  const application *a = data;
  return apply_to(a, a->out, a->in, false);
}

static lq_status prepare(application *a, bench_run *run, int precision, int link_reals, int batch) {
  lq_operator_options options = LQ_INIT(lq_operator_options);
  lq_gauge *gauge = NULL;
  a->variant = run->row->variant;
  if (a->variant == CLOVER) options = bench_clover_options();
  if (a->variant == HISQ) options.action = LQ_HISQ;
  if (a->variant == DOMAIN_WALL || a->variant == MOBIUS)
    options = (lq_operator_options){
      .struct_size = sizeof options, .action = LQ_MOBIUS, .mass = 0.01, .m5 = 1.8, .b = 1.5, .c = 0.5, .ls = LS
    };
  options.link_reals = link_reals;
  CLI_TRY(bench_gauge(run, false, &gauge));
  CLI_TRY(lq_operator_new(gauge, &options, &a->op));
  CLI_TRY(lq_operator_new_field(a->op, LQ_SITES_EVEN, precision, batch, &a->out));
  return lq_operator_new_field(a->op, a->variant == MOBIUS ? LQ_SITES_EVEN : LQ_SITES_ODD, precision, batch, &a->in);
}

/* The last vector against 64 bits and 18 reals, and that against its own adjoint. */
static lq_status check(bench_run *run, const application *timed) {
  const int precision = run->row->precision;
  g_auto(application) a = { 0 };
  g_autoptr(lq_field) other = NULL;
  double norm = 0;
  double difference = 0;
  CLI_TRY(prepare(&a, run, 64, 18, 1));
  CLI_TRY(lq_field_new_like(a.out, &other));
  CLI_TRY(lq_field_copy_vectors(a.in, 0, timed->in, run->row->batch - 1, 1));
  CLI_TRY(lq_field_copy_vectors(other, 0, timed->out, run->row->batch - 1, 1));
  CLI_TRY(apply(&a));
  CLI_TRY(lq_field_axpby(other, (const double[]){ -1, 0 }, a.out, (const double[]){ 1, 0 }));
  CLI_TRY(lq_field_norm2(a.out, &norm));
  CLI_TRY(lq_field_norm2(other, &difference));
  CLI_TRY(bench_check(run, "its difference from 64 bits", sqrt(difference / norm),
                      precision == 64   ? 1e-14
                      : precision == 32 ? 2e-6
                                        : 5e-4));
  if (a.variant == CLOVER) return LQ_OK; /* its `dagger` is no adjoint */

  g_autoptr(lq_field) back = NULL;
  double dot[2];
  CLI_TRY(lq_field_new_like(a.in, &back));
  CLI_TRY(apply_to(&a, back, a.out, true));
  CLI_TRY(lq_field_dot(back, a.in, dot));
  return bench_check(run, "the adjoint's mismatch", hypot(dot[0] - norm, dot[1]) / norm, 1e-12);
}

/* Every link, clover block and spinor once. In 16 bits a spinor has a norm of 4 bytes. */
static void count_work(bench_run *run) {
  const bench_row *row = run->row;
  const double real = row->precision / 8.0;
  const double vectors = row->variant == DOMAIN_WALL ? LS : row->batch;
  const double spinor = (row->variant == HISQ ? 6 : 24) * real + (row->precision == 16 ? 4 : 0);
  const double links = (row->variant == HISQ ? 16 : 8) * row->link_reals * real;
  if (row->variant == MOBIUS) return;
  run->bytes = run->sites / 2 * (links + 2 * vectors * spinor + (row->variant == CLOVER ? 72 * real : 0));
  run->flops = run->sites / 2 * vectors * (row->variant == HISQ ? 1146 : row->variant == CLOVER ? 1824 : 1320);
}

static lq_status run_row(bench_run *run) {
  g_auto(application) a = { 0 };
  CLI_TRY(prepare(&a, run, run->row->precision, run->row->link_reals, run->row->batch));
  CLI_TRY(bench_noise(a.op, a.in));
  CLI_TRY(bench_time(run, apply, &a));
  count_work(run);
  return check(run, &a);
}

const bench_row bench_stencil_rows[] = {
  { "hop-64-18", "Wilson hop", run_row, BENCH_HOP, 64, 18, 1, HOP, false },
  { "hop-64-12", "Wilson hop", run_row, BENCH_LARGE, 64, 12, 1, HOP, false },
  { "hop-32-12", "Wilson hop", run_row, BENCH_HOP, 32, 12, 1, HOP, false },
  { "hop-32-8", "Wilson hop", run_row, BENCH_LARGE, 32, 8, 1, HOP, false },
  { "hop-16-12", "Wilson hop", run_row, BENCH_LARGE, 16, 12, 1, HOP, false },
  { "clover-32-12", "hop, then the inverse clover term", run_row, BENCH_LARGE, 32, 12, 1, CLOVER, false },
  { "clover-16-12", "hop, then the inverse clover term", run_row, BENCH_LARGE, 16, 12, 1, CLOVER, false },
  { "hop-64-12-x12", "12 sources at once", run_row, BENCH_LARGE, 64, 12, 12, HOP, false },
  { "hop-32-12-x12", "12 sources at once", run_row, BENCH_HOP, 32, 12, 12, HOP, false },
  { "hop-16-12-x12", "12 sources at once", run_row, BENCH_LARGE, 16, 12, 12, HOP, false },
  { "hisq-32-18", "HISQ hop, fat and long links", run_row, BENCH_LARGE, 32, 18, 1, HISQ, false },
  { "dwf-32-12", "4-D hop of 16 slices", run_row, BENCH_DOMAIN_WALL, 32, 12, 1, DOMAIN_WALL, false },
  { "mobius-16-12", "even-odd Moebius operator", run_row, BENCH_MOBIUS, 16, 12, 1, MOBIUS, false },
  { .name = NULL },
};
