/* Compiles portable kernels on a backend that computes nothing, and prints the log, which .ci/kernels reads.
 *
 *   compile-kernels              those that some typical calls run
 *   compile-kernels NAME FILE    one kernel, for a made-up call
 *   compile-kernels NAME FILE BACKEND    the same on a backend that does compute, with no site to work on
 */
#include "core/eigen/subspace.h"
#include "core/field/launch.h"
#include "core/gauge/dynamics.h"
#include "core/operator/gradient.h"

#include <lattiq/lattiq.h>
#include <stdio.h>

static const int size[4] = { 16, 16, 16, 16 };

static lq_status gauge_work(lq_gauge *gauge) {
  const lq_chain_options update = { .struct_size = sizeof update, .beta = 6, .overrelax = 1 };
  const lq_flow_options symanzik = { .struct_size = sizeof symanzik, .action = LQ_FLOW_SYMANZIK };
  g_autoptr(lq_chain) chain = NULL;
  g_autoptr(lq_flow) flow = NULL;
  double results[2];
  LQ_TRY(lq_gauge_randomize(gauge, 1));
  LQ_TRY(lq_gauge_reunitarize(gauge));
  LQ_TRY(lq_chain_new(gauge, &update, &chain));
  LQ_TRY(lq_chain_update(chain, 1));
  LQ_TRY(lq_flow_new(gauge, &symanzik, &flow));
  LQ_TRY(lq_flow_advance(flow, 0.01, 1));
  LQ_TRY(lq_gauge_stout(gauge, 0.1, 1));
  LQ_TRY(lq_gauge_plaquette(gauge, results, NULL, NULL));
  LQ_TRY(lq_gauge_det_trace(gauge, results, NULL));
  LQ_TRY(lq_gauge_polyakov(gauge, results));
  return lq_gauge_energy_charge(gauge, results, NULL);
}

static lq_status moves(lq_context *context, lq_gauge *gauge) {
  g_autofree double *values = g_new0(double, (size_t)72 * size[0] * size[1] * size[2] * size[3]);
  g_autoptr(lq_clover) clover = NULL;
  lq_layout layout = LQ_INIT(lq_layout);
  LQ_TRY(lq_gauge_export(gauge, values));
  LQ_TRY(lq_gauge_import(gauge, values));
  LQ_TRY(lq_gauge_layout(gauge, LQ_GAUGE_MILC, &layout));
  LQ_TRY(lq_gauge_export_as(gauge, &layout, values));
  LQ_TRY(lq_clover_new(context, size, NULL, &clover));
  LQ_TRY(lq_clover_compute(clover, gauge, 1));
  LQ_TRY(lq_clover_invert(clover, clover));
  LQ_TRY(lq_clover_layout(clover, LQ_CLOVER_PACKED, &layout));
  return lq_clover_export_as(clover, &layout, values);
}

/* Sources, smearing and contractions, without the solver's kernels. */
static lq_status quarks(lq_gauge *gauge, lq_action action) {
  const lq_operator_options options = { .struct_size = sizeof options, .action = action, .mass = 0.1 };
  const lq_propagator_options smeared = { .struct_size = sizeof smeared, .source_smearing = { 0.5, 1 } };
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_correlators) correlators = NULL;
  LQ_TRY(lq_operator_new(gauge, &options, &op));
  LQ_TRY(lq_propagator_new_field(op, 0, &field));
  LQ_TRY(lq_propagator_source(op, &smeared, 0, field));
  return lq_propagator_contract(op, &smeared, field, &correlators);
}

/* The forces of HMC, without their solves. */
static lq_status forces(lq_gauge *gauge) {
  const lq_operator_options options = { sizeof options, LQ_CLOVER, .csw = 1 };
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_gauge) gradient = NULL;
  g_autoptr(lq_gauge) momenta = NULL;
  LQ_TRY(lq_matrices_need(gauge->lattice, &gradient));
  LQ_TRY(lq_matrices_need(gauge->lattice, &momenta));
  LQ_TRY(lq_operator_new(gauge, &options, &op));
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &field));
  LQ_TRY(lq_operator_hop_gradient(op, gradient, NULL, 1, field, field));
  lq_clover_sum sum = { 0 };
  lq_status status = lq_clover_sum_add_product(&sum, op, 1, field, field);
  if (status == LQ_OK) status = lq_clover_sum_flush(&sum, gradient, gauge);
  lq_clover_sum_clear(&sum);
  LQ_TRY(status);
  LQ_TRY(lq_gauge_stout_gradient(gradient, gauge, 0.1));
  LQ_TRY(lq_momenta_push(momenta, 1, gauge, gradient));
  LQ_TRY(lq_gauge_action_push(momenta, 1, gauge, (const double[]){ 1, 1, 0 }));
  return lq_gauge_move(gauge, 1, momenta);
}

/* Modes in @p held bits against a batch in @p precision. */
static lq_status modes(lq_context *context, int spins, int ls, int held, int precision, int batch) {
  const lq_field_shape shape = { sizeof shape, LQ_SITES_EVEN, precision, batch, .spins = spins, .ls = ls };
  static const double weights[LQ_PANEL];
  g_auto(lq_subspace) subspace = { 0 };
  g_autoptr(lq_field) block = NULL;
  LQ_TRY(lq_field_new(context, size, &shape, &block));
  LQ_TRY(lq_subspace_init(&subspace, block, held, LQ_PANEL));
  return lq_subspace_weigh(&subspace, LQ_PANEL, weights, block, block);
}

/* Every field is a Wilson spinor of a 16x16x16x16 lattice. */
static lq_status compile_alone(const lq_backend *backend, const char *name, const char *path) {
  const bool rehearsal = backend->info.rehearsal;
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL)) return lq_fail(LQ_ERR_INPUT, "cannot read %s", path);
  g_autoptr(GRegex) include = g_regex_new("^#include .*", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *source = g_regex_replace_literal(include, text, -1, 0, "", 0, NULL);
  const lq_kernel kernel = { .struct_size = sizeof kernel, .name = name, .source = source };
  lq_kernel_call call = { .struct_size = sizeof call,
                          .kernel = &kernel,
                          .prelude = lq_kernel_prelude,
                          .constants = { .extent = { 16, 16, 16, 16 },
                                         .bits = 64,
                                         .sums = rehearsal ? LQ_MAX_KERNEL_SUMS : 0,
                                         .parities = 2,
                                         .run = 32,
                                         .folded = 1 },
                          .values = { .bins = 1, .items = rehearsal },
                          .addresses = LQ_MAX_KERNEL_ADDRESSES };
  for (int i = 0; i < LQ_MAX_KERNEL_FIELDS; i++) {
    lq_format *format = &call.constants.format[i];
    *format = lq_format_new(backend->memory.lanes, backend->memory.chunk_bytes, 64, 12, false, 1, 32768);
    format->spins = 4;
    format->colours = 3;
  }
  double sums[LQ_MAX_KERNEL_SUMS];
  return backend->kernels->run(backend->device, &call, sums);
}

static void print(G_GNUC_UNUSED void *user, G_GNUC_UNUSED lq_log_level level, const char *message) { puts(message); }

static lq_status compile(int argc, char **argv) {
  const lq_context_options options = { .struct_size = sizeof options,
                                       .backend = argc == 4 ? argv[3] : "cuda",
                                       .compile_for = argc == 4 ? NULL : "sm_90",
                                       .log_level = LQ_LOG_VERBOSE,
                                       .log = print };
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(lq_context_new(&options, &context));
  if (argc >= 3) return compile_alone(&context->backend, argv[1], argv[2]);
  LQ_TRY(lq_gauge_new(context, size, NULL, &gauge));
  LQ_TRY(gauge_work(gauge));
  LQ_TRY(forces(gauge));
  LQ_TRY(moves(context, gauge));
  LQ_TRY(modes(context, 4, 12, 16, 32, 12));
  LQ_TRY(modes(context, 4, 1, 64, 64, 8));
  LQ_TRY(modes(context, 1, 1, 32, 32, 8));
  LQ_TRY(quarks(gauge, LQ_WILSON));
  return quarks(gauge, LQ_HISQ);
}

int main(int argc, char **argv) {
  if (compile(argc, argv) == LQ_OK) return 0;
  (void)fprintf(stderr, "compile-kernels: %s\n", lq_last_error());
  return 1;
}
