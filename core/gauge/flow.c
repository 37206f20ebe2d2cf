/* The gradient flow and stout smearing. Each stage writes a spare field, which then changes places with the links. */
#include "core/gauge/measure.h"
#include "core/gauge/run.h"
#include "core/gauge/smear.h"

#include "kernels/flow.h"

#include <math.h>

struct lq_flow {
  lq_gauge *gauge;
  lq_flow_action action;
  lq_array spare, exponent;
  lq_array before;  /* the links that an adaptive step started from */
  double next_step; /* that an adaptive step will try */
  uint64_t version; /* of the links that `special` describes */
  bool special;
  double unstable_time; /* that these links have flowed in steps past the limit */
};

/* On a smooth field the flow damps each mode at its own rate. The fastest has the momentum pi in all directions: its
 * rate is the Laplacian's 16 times the weight of the staples, for it leaves every rectangle as it is. */
static const double fastest_rate = 16;
static const double symanzik_staples = 5.0 / 3;

/* A step multiplies a mode by 1 - z + z^2 / 2 - z^3 / 6, where z is step times rate. This z makes that -1. */
static const double most_damping = 2.5127453266183286;

/* Other programs run the Symanzik flow in steps of 0.1, just past its limit of 0.0942. A rough field has lower rates
 * at first, so until this time its plaquette is off by 2e-4 at most. From a plaquette of 0.78 it is off by 4e-3, and
 * by the time 3 any field is ruined. */
static const double customary_step = 0.1, customary_time = 1, customary_plaquette = 0.6;

/* An adaptive step aims at this share of the size that its error allows, and of the stability limit, where the fastest
 * mode would never decay. From one try to the next it changes by at most the factor. */
static const double step_margin = 0.9, most_step_change = 4;
static const double first_step = 0.01, least_step = 1e-12, least_tolerance = 1e-12;

/* See flow_stage in kernels/flow.h. */
typedef struct stage {
  double staples, rectangles, memory;
  bool remember, normalize;
  bool inner; /* only the next stage reads its links */
  int recall, keep;
} stage;

/* From x to x + mu, these close a 1x2 rectangle. */
static const int rectangle_paths[FLOW_RECTANGLES][FLOW_PATH_LENGTH] = {
  { +LQ_SIDE, +LQ_SIDE, +LQ_MU, -LQ_SIDE, -LQ_SIDE },
  { +LQ_SIDE, +LQ_MU, +LQ_MU, -LQ_SIDE, -LQ_MU },
  { -LQ_MU, +LQ_SIDE, +LQ_MU, +LQ_MU, -LQ_SIDE },
};

static lq_status flow_create(lq_gauge *gauge, lq_flow_action action, lq_flow **out) {
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(LQ_NEW(gauge->lattice->context, flow, 1));
  *flow = (lq_flow){ .gauge = lq_gauge_ref(gauge), .action = action };
  *out = g_steal_pointer(&flow);
  return LQ_OK;
}

static lq_status read_options(const lq_flow_options *options, lq_flow_options *given) {
  LQ_TRY(LQ_READ_STRUCT(given, options));
  if (given->action == LQ_FLOW_WILSON || given->action == LQ_FLOW_SYMANZIK) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "there is no flow action %d; give LQ_FLOW_WILSON or LQ_FLOW_SYMANZIK", given->action);
}

static double step_limit(lq_flow_action action) {
  return most_damping / fastest_rate / (action == LQ_FLOW_SYMANZIK ? symanzik_staples : 1);
}

static lq_status refuse_step(lq_flow_action action, double step) {
  return lq_fail(LQ_ERR_ARGUMENT,
                 "a step of %g is past the stability limit of the %s flow, and would roughen the field; give one of "
                 "at most %.3g, such as 0.01",
                 step, action == LQ_FLOW_SYMANZIK ? "Symanzik" : "Wilson", step_limit(action));
}

static lq_status check_step(lq_flow_action action, double step, double time) {
  if (!(step > 0)) return lq_fail(LQ_ERR_ARGUMENT, "the flow's step is %g; give one above 0, such as 0.01", step);
  const bool customary = step <= customary_step && time <= customary_time * (1 + 1e-9);
  return step <= step_limit(action) || customary ? LQ_OK : refuse_step(action, step);
}

lq_status lq_flow_check_step(const lq_flow_options *options, double step, double time) {
  lq_flow_options given;
  LQ_TRY(read_options(options, &given));
  return check_step(given.action, step, time);
}

/* Room for a generator in each direction, for so many @p stages. */
static lq_status need_exponents(lq_flow *flow, int stages) {
  const lq_gauge *gauge = flow->gauge;
  if (flow->exponent.placement.memory && flow->exponent.desc.batch >= 4 * stages) return LQ_OK;
  lq_buffer_desc desc = lq_array_describe(gauge->lattice, LQ_BUFFER_SPINOR, LQ_SITES_ALL, gauge->links.desc.precision);
  desc.colours = 4;
  desc.batch = 4 * stages;
  g_auto(lq_array) larger = { 0 };
  LQ_TRY(lq_array_init(&larger, gauge->links.backend, &desc));
  lq_array_take(&flow->exponent, &larger);
  return LQ_OK;
}

lq_status lq_flow_new(lq_gauge *gauge, const lq_flow_options *options, lq_flow **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(gauge);
  lq_flow_options given;
  LQ_TRY(read_options(options, &given));
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(flow_create(gauge, given.action, &flow));
  LQ_TRY(need_exponents(flow, 1));
  *out = g_steal_pointer(&flow);
  return LQ_OK;
}

void lq_flow_free(lq_flow *flow) {
  if (!flow) return;
  lq_array_clear(&flow->spare);
  lq_array_clear(&flow->exponent);
  lq_array_clear(&flow->before);
  lq_gauge_free(flow->gauge);
  g_free(flow);
}

/* Give the links the border that a stage reads, and make @p field one that can change places with them. */
static lq_status need_field(const lq_flow *flow, lq_array *field) {
  LQ_TRY(lq_gauge_need_border(flow->gauge, flow->action == LQ_FLOW_SYMANZIK ? 2 : 1));
  const lq_array *links = &flow->gauge->links;
  if (field->placement.memory && memcmp(field->desc.border, links->desc.border, sizeof links->desc.border) == 0)
    return LQ_OK;
  lq_array_clear(field);
  return lq_array_init(field, links->backend, &links->desc);
}

static lq_status run_stage(lq_flow *flow, stage weights) {
  lq_gauge *gauge = flow->gauge;
  if (flow->version != gauge->version) {
    lq_link_defects defects;
    LQ_TRY(lq_gauge_defects(gauge, "smoothing", &defects));
    flow->special = lq_gauge_is_special(gauge, &defects);
  }
  LQ_TRY(need_field(flow, &flow->spare));
  const lq_array links = gauge->links;
  const bool rectangles = weights.rectangles != 0;
  const bool reads_two_rows = flow->special && !rectangles;
  LQ_TRY(LQ_ENQUEUE(flow_stage, .out = &flow->spare, .gauge = gauge,
                    .exponent = flow->exponent.placement.memory ? &flow->exponent : NULL, .special = flow->special,
                    .with_rectangles = rectangles, .staples = weights.staples, .rectangles = weights.rectangles,
                    .memory = weights.memory, .remember = weights.remember, .recall = weights.recall,
                    .keep = weights.keep, .normalize = weights.normalize,
                    .two_rows = weights.inner && reads_two_rows && links.desc.link_reals == 18,
                    .paths = &rectangle_paths[0][0],
                    .over = { LQ_EVERY_LINK(rectangles ? 89 : 17), .threads = 256, .blocks = reads_two_rows ? 2 : 1 }));
  gauge->links = flow->spare;
  flow->spare = links;
  lq_gauge_changed(gauge);
  flow->version = gauge->smoothed_version = gauge->version;
  return lq_gauge_refresh_border(gauge, LQ_ALL_DIRECTIONS, LQ_SITES_ALL);
}

static void exchange(lq_array *a, lq_array *b) {
  const lq_array first = *a;
  *a = *b;
  *b = first;
}

/* Luescher, arXiv:1006.4518, appendix C. The exponents are Z0 / 4, then 8 Z1 / 9 - 17 Z0 / 36, then
 * 3 Z2 / 4 - 8 Z1 / 9 + 17 Z0 / 36: each is a multiple of the new Z plus one of the last exponent.
 * A @p trial keeps all three, and the links that it started from. */
static lq_status run_step(lq_flow *flow, double step, bool trial) {
  static const double fresh[3] = { 1.0 / 4, 8.0 / 9, 3.0 / 4 };
  static const double memory[3] = { 0, -17.0 / 9, -1 };
  const bool symanzik = flow->action == LQ_FLOW_SYMANZIK;
  for (int i = 0; i < 3; i++) {
    LQ_TRY(run_stage(flow, (stage){ .staples = step * fresh[i] * (symanzik ? symanzik_staples : 1),
                                    .rectangles = step * fresh[i] * (symanzik ? -1.0 / 12 : 0),
                                    .memory = memory[i],
                                    .remember = i < 2 || trial,
                                    .normalize = true,
                                    .inner = i < 2,
                                    .recall = trial ? 4 * (i - 1) : 0,
                                    .keep = trial ? 4 * i : 0 }));
    if (trial && i == 0) exchange(&flow->spare, &flow->before);
  }
  return LQ_OK;
}

lq_status lq_flow_advance(lq_flow *flow, double step, int count) {
  LQ_REQUIRE(flow);
  if (count < 0) return lq_fail(LQ_ERR_ARGUMENT, "the flow has %d steps; give 0 or more", count);
  if (flow->version != flow->gauge->version) flow->unstable_time = 0;
  LQ_TRY(check_step(flow->action, step, flow->unstable_time + count * step));
  if (step > step_limit(flow->action) && flow->unstable_time == 0) {
    double plaquette = 0;
    LQ_TRY(lq_gauge_plaquette(flow->gauge, &plaquette, NULL, NULL));
    if (plaquette > customary_plaquette) return refuse_step(flow->action, step);
  }
  lq_context *context = flow->gauge->lattice->context;
  const uint64_t before = flow->gauge->version;
  for (int i = 0; i < count; i++) {
    LQ_TRY(lq_gauge_settle(flow->gauge, before, run_step(flow, step, false)));
    if (step > step_limit(flow->action)) flow->unstable_time += step;
    if (count > 1) LQ_TRY(lq_progress(context, "gradient flow", (i + 1.0) / count));
  }
  return LQ_OK;
}

/* The exponents add up to Z0 / 4 + 3 Z2 / 4, and 2 Z1 - Z0 is right to second order. The error is the norm of their
 * difference over 9. A step with too large an error is taken back. */
static lq_status try_step(lq_flow *flow, double step, double tolerance, bool *taken) {
  static const double difference[3] = { 3.0 / 4, -5.0 / 4, 1 };
  lq_gauge *gauge = flow->gauge;
  double norm2 = 0;
  LQ_TRY(need_field(flow, &flow->before));
  LQ_TRY(run_step(flow, step, true));
  LQ_TRY(LQ_ENQUEUE(flow_error, .exponents = &flow->exponent, .weights = difference, .largest = &norm2));
  const double error = sqrt(norm2) / 9;
  flow->next_step = step * CLAMP(step_margin * cbrt(tolerance / error), 1 / most_step_change, most_step_change);
  *taken = error <= tolerance;
  if (*taken) return LQ_OK;
  exchange(&gauge->links, &flow->before);
  lq_gauge_changed(gauge);
  flow->version = gauge->version;
  if (flow->next_step >= least_step) return LQ_OK;
  return lq_fail(LQ_ERR_CONVERGENCE, "no step of the flow has an error below %g; give a larger tolerance", tolerance);
}

lq_status lq_flow_check_tolerance(double tolerance) {
  if (tolerance >= least_tolerance && tolerance < 1) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "the flow's tolerance is %g; give one from %g to below 1, such as 1e-5", tolerance,
                 least_tolerance);
}

lq_status lq_flow_advance_by(lq_flow *flow, double time, double tolerance, int *steps) {
  LQ_REQUIRE(flow);
  LQ_TRY(lq_flow_check_tolerance(tolerance));
  if (!(time >= 0 && time <= 1e6)) return lq_fail(LQ_ERR_ARGUMENT, "the flow time is %g; give 0 to 1e6", time);
  LQ_TRY(need_exponents(flow, 3));
  if (flow->version != flow->gauge->version || flow->next_step == 0) flow->next_step = first_step;
  const uint64_t before = flow->gauge->version;
  int tries = 0;
  for (double left = time; left > 0; tries += tries < G_MAXINT) {
    const double step = left / ceil(left / fmin(flow->next_step, step_margin * step_limit(flow->action)) * (1 - 1e-12));
    bool taken = false;
    LQ_TRY(lq_gauge_settle(flow->gauge, before, try_step(flow, step, tolerance, &taken)));
    if (taken) left -= step;
    if (time > 1) LQ_TRY(lq_progress(flow->gauge->lattice->context, "gradient flow", 1 - left / time));
  }
  if (steps) *steps = tries;
  return LQ_OK;
}

lq_status lq_flow_stout(lq_gauge *gauge, double rho, int steps) {
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(flow_create(gauge, LQ_FLOW_WILSON, &flow));
  const uint64_t before = gauge->version;
  lq_status status = LQ_OK;
  for (int i = 0; i < steps && status == LQ_OK; i++) status = run_stage(flow, (stage){ .staples = rho });
  return lq_gauge_settle(gauge, before, status);
}
