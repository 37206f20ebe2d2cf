/* The gradient flow and stout smearing. Each stage writes a spare field, which then changes places with the links. */
#include "core/gauge/measure.h"

#include <math.h>

struct lq_flow {
  lq_gauge *gauge;
  const lq_smear_ops *ops;
  lq_flow_action action;
  lq_array spare, exponent;
  uint64_t version; /* of the links that `special` describes */
  bool special;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_flow, lq_flow_free)

static lq_status flow_create(lq_gauge *gauge, lq_flow_action action, lq_flow **out) {
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(LQ_NEW(gauge->lattice->context, flow, 1));
  *flow = (lq_flow){ .gauge = lq_gauge_ref(gauge), .action = action };
  LQ_TRY(lq_backend_need_table(gauge->links.backend, LQ_TABLE_SMEAR, "smoothing links", (const void **)&flow->ops));
  *out = g_steal_pointer(&flow);
  return LQ_OK;
}

lq_status lq_flow_new(lq_gauge *gauge, const lq_flow_options *options, lq_flow **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(gauge);
  lq_flow_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  if (given.action != LQ_FLOW_WILSON && given.action != LQ_FLOW_SYMANZIK)
    return lq_fail(LQ_ERR_ARGUMENT, "there is no flow action %d; give LQ_FLOW_WILSON or LQ_FLOW_SYMANZIK",
                   given.action);
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(flow_create(gauge, given.action, &flow));
  lq_buffer_desc desc = lq_array_describe(gauge->lattice, LQ_BUFFER_GAUGE, LQ_SITES_ALL, gauge->links.desc.precision);
  desc.link_reals = 8;
  LQ_TRY(lq_array_init(&flow->exponent, gauge->links.backend, &desc));
  *out = g_steal_pointer(&flow);
  return LQ_OK;
}

void lq_flow_free(lq_flow *flow) {
  if (!flow) return;
  lq_array_clear(&flow->spare);
  lq_array_clear(&flow->exponent);
  lq_gauge_free(flow->gauge);
  g_free(flow);
}

static lq_status run_stage(lq_flow *flow, lq_flow_stage stage) {
  lq_gauge *gauge = flow->gauge;
  if (flow->version != gauge->version) {
    lq_link_defects defects;
    LQ_TRY(lq_gauge_defects(gauge, "smoothing", &defects));
    flow->special = lq_gauge_is_special(gauge, &defects);
  }
  LQ_TRY(lq_gauge_need_border(gauge, flow->action == LQ_FLOW_SYMANZIK ? 2 : 1));
  const lq_array links = gauge->links;
  if (!flow->spare.buffer || memcmp(flow->spare.desc.border, links.desc.border, sizeof links.desc.border) != 0) {
    lq_array_clear(&flow->spare);
    LQ_TRY(lq_array_init(&flow->spare, links.backend, &links.desc));
  }
  stage.struct_size = sizeof stage;
  stage.exponent = flow->exponent.buffer;
  stage.special = flow->special;
  LQ_TRY(lq_defer(gauge->lattice->context,
                  flow->ops->flow(links.backend->device, flow->spare.buffer, links.buffer, &stage)));
  gauge->links = flow->spare;
  flow->spare = links;
  lq_gauge_changed(gauge);
  flow->version = gauge->version;
  return lq_gauge_refresh_border(gauge, LQ_ALL_DIRECTIONS, LQ_SITES_ALL);
}

/* Luescher, arXiv:1006.4518, appendix C. The exponents are Z0 / 4, then 8 Z1 / 9 - 17 Z0 / 36, then
 * 3 Z2 / 4 - 8 Z1 / 9 + 17 Z0 / 36: each is a multiple of the new Z plus one of the last exponent. */
static lq_status run_step(lq_flow *flow, double step) {
  static const double fresh[3] = { 1.0 / 4, 8.0 / 9, 3.0 / 4 };
  static const double memory[3] = { 0, -17.0 / 9, -1 };
  const bool symanzik = flow->action == LQ_FLOW_SYMANZIK;
  for (int i = 0; i < 3; i++)
    LQ_TRY(run_stage(flow, (lq_flow_stage){ .staples = step * fresh[i] * (symanzik ? 5.0 / 3 : 1),
                                            .rectangles = step * fresh[i] * (symanzik ? -1.0 / 12 : 0),
                                            .memory = memory[i],
                                            .remember = i < 2,
                                            .normalize = true }));
  return LQ_OK;
}

lq_status lq_flow_advance(lq_flow *flow, double step, int count) {
  LQ_REQUIRE(flow);
  if (!(step > 0 && step <= 1))
    return lq_fail(LQ_ERR_ARGUMENT, "the flow's step is %g; give one above 0 and at most 1, such as 0.01", step);
  if (count < 0) return lq_fail(LQ_ERR_ARGUMENT, "the flow has %d steps; give 0 or more", count);
  lq_context *context = flow->gauge->lattice->context;
  /* The Laplacian's largest eigenvalue is 16, or 16 (1 + 1/3) with rectangles, and the scheme damps up to 2.51. */
  const double limit = 2.51 / (flow->action == LQ_FLOW_SYMANZIK ? 64.0 / 3 : 16);
  if (step > limit)
    lq_log_once(context, LQ_LOG_WARNING,
                "a flow step above %.3f is unstable and roughens the field; take a smaller one", limit);
  const uint64_t before = flow->gauge->version;
  for (int i = 0; i < count; i++) {
    LQ_TRY(lq_gauge_settle(flow->gauge, before, run_step(flow, step)));
    if (count > 1) LQ_TRY(lq_progress(context, "gradient flow", (i + 1.0) / count));
  }
  return LQ_OK;
}

lq_status lq_gauge_stout(lq_gauge *gauge, double rho, int steps) {
  LQ_REQUIRE(gauge);
  if (!(fabs(rho) <= 100) || steps < 0)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "stout smearing has rho %g and %d steps; give a rho such as 0.1 and 0 or more steps", rho, steps);
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(flow_create(gauge, LQ_FLOW_WILSON, &flow));
  const uint64_t before = gauge->version;
  lq_status status = LQ_OK;
  for (int i = 0; i < steps && status == LQ_OK; i++) status = run_stage(flow, (lq_flow_stage){ .staples = rho });
  return lq_gauge_settle(gauge, before, status);
}
