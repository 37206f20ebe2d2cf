/* From the caller's options and LATTIQ_MULTIGRID to a plan with every choice made. */
#include "core/multigrid/multigrid.h"

#include <math.h>

/* One member of lq_multigrid_options, which is `count` ints or else a double. */
typedef struct knob {
  const char *name;
  size_t offset;
  int count;
  double usual; /* 0 if it depends on the problem */
} knob;

#define KNOB(member, count, usual)                                                                                     \
  { #member, offsetof(lq_multigrid_options, member), count, usual }
static const knob knobs[] = {
  KNOB(levels, 1, 0),
  KNOB(block, 4 * (LQ_MAX_LEVELS - 1), 0),
  KNOB(vectors, LQ_MAX_LEVELS - 1, 0),
  KNOB(precision, 1, 0),
  KNOB(relaxation_steps, 1, 80),
  KNOB(rounds, 1, 0),
  KNOB(smoothing_steps, 1, 10),
  KNOB(coarse_smoothing_steps, 1, 4),
  KNOB(coarse_iterations, 1, 6),
  KNOB(coarsest_iterations, 1, 96),
  KNOB(coarse_tolerance, 0, 0.1),
  KNOB(coarsest_tolerance, 0, 0.1),
  KNOB(coarsest_twist, 0, 0.015),
};

static double knob_get(const lq_multigrid_options *options, const knob *k, int index) {
  const void *member = (const char *)options + k->offset;
  return k->count ? ((const int *)member)[index] : *(const double *)member;
}

static void knob_set(lq_multigrid_options *options, const knob *k, int index, double value) {
  void *member = (char *)options + k->offset;
  if (k->count)
    ((int *)member)[index] = (int)value;
  else
    *(double *)member = value;
}

/* The @p length characters NAME=NUMBER, or for an array numbers between which stands x or a comma. */
static bool read_setting(const char *setting, size_t length, lq_multigrid_options *options) {
  const size_t name = strcspn(setting, "= ");
  const knob *k = knobs;
  while (k < knobs + G_N_ELEMENTS(knobs) && (strlen(k->name) != name || strncmp(k->name, setting, name) != 0)) k++;
  if (k == knobs + G_N_ELEMENTS(knobs) || name == length) return false;
  const char *separator = setting + name;
  for (int i = 0; separator < setting + length; i++) {
    char number[32]; /* a copy, in which 0x4 cannot be taken for one number */
    const size_t digits = strcspn(separator + 1, "x, ");
    if (i >= MAX(k->count, 1) || digits == 0 || digits >= sizeof number) return false;
    g_strlcpy(number, separator + 1, digits + 1);
    char *end = NULL;
    const double value = g_ascii_strtod(number, &end);
    if (*end || !(fabs(value) < 1e9) || (k->count && value != floor(value))) return false;
    if (knob_get(options, k, i) == 0) knob_set(options, k, i, value);
    separator += digits + 1;
  }
  return true;
}

static lq_status read_environment(lq_multigrid_options *options) {
  const char *text = g_getenv("LATTIQ_MULTIGRID");
  while (text && *text) {
    const size_t length = strcspn(text, " ");
    if (length && !read_setting(text, length, options))
      return lq_fail(LQ_ERR_ARGUMENT,
                     "LATTIQ_MULTIGRID has '%.*s'; give members of lq_multigrid_options, as in 'block=4x4x4x4,2x2x2x2 "
                     "vectors=24,32 rounds=3'",
                     (int)length, text);
    text += MAX(length, 1);
  }
  return LQ_OK;
}

static lq_status fill_in_usual(lq_multigrid_options *plan) {
  for (const knob *k = knobs; k < knobs + G_N_ELEMENTS(knobs); k++) {
    if (k->usual == 0) continue;
    if (knob_get(plan, k, 0) == 0) knob_set(plan, k, 0, k->usual);
    const double value = knob_get(plan, k, 0);
    if (value > 0 && (k->count || value < 1)) continue;
    return lq_fail(LQ_ERR_ARGUMENT, "multigrid's %s is %g; give a positive number%s", k->name, value,
                   k->count ? "" : " below 1");
  }
  return LQ_OK;
}

/* The levels that the options say something about. */
static int levels_named(const lq_multigrid_options *plan) {
  int levels = 2;
  for (int index = 0; index < LQ_MAX_LEVELS - 1; index++) {
    const int *block = plan->block[index];
    if (plan->vectors[index] || block[0] || block[1] || block[2] || block[3]) levels = index + 2;
  }
  return levels;
}

static lq_status choose_levels(const lq_operator *op, lq_multigrid_options *plan) {
  /* Below this many sites another level costs more than it saves. */
  const double small = op->backend->info.accelerator ? 512 : 256;
  const int least = plan->levels ? plan->levels : levels_named(plan);
  const int most = plan->levels ? plan->levels : LQ_MAX_LEVELS;
  if (least < 2 || least > LQ_MAX_LEVELS || levels_named(plan) > most)
    return lq_fail(LQ_ERR_ARGUMENT, "multigrid's levels is %d; give %d to %d", plan->levels, levels_named(plan),
                   LQ_MAX_LEVELS);
  lq_geometry geometry = op->lattice->geometry;
  lq_field_shape shape = op->shape;
  for (plan->levels = 1; plan->levels < most && (plan->levels < least || lq_global_volume(&geometry) > small);
       plan->levels++) {
    int *block = plan->block[plan->levels - 1];
    int *vectors = &plan->vectors[plan->levels - 1];
    LQ_TRY(lq_block_settle(&geometry, plan->levels > 1, block));
    if (plan->levels >= least && block[0] * block[1] * block[2] * block[3] < 4) {
      memset(block, 0, sizeof plan->block[0]);
      break;
    }
    if (!*vectors) *vectors = CLAMP(lq_block_rank(&shape, block) / 6, 1, lq_multigrid_usual_vectors(op));
    LQ_TRY(lq_block_check_rank(&shape, block, *vectors));
    geometry = lq_block_coarsen(&geometry, block);
    shape.spins = 2;
    shape.colours = *vectors;
  }
  return LQ_OK;
}

static bool has_action(const lq_operator *op) {
  return op->shape.spins == 4 && !op->options.ls && !op->options.gparity;
}

bool lq_multigrid_may_pay(const lq_operator *op) {
  /* On an accelerator the coarse levels of a small lattice only wait for their launches. */
  const double least_sites = op->backend->info.accelerator ? 65536 : 4096;
  return has_action(op) && op->options.representation == LQ_FUNDAMENTAL &&
         lq_backend_table(op->backend, LQ_TABLE_MULTIGRID) && lq_global_volume(&op->lattice->geometry) >= least_sites;
}

lq_status lq_multigrid_plan(const lq_operator *op, const lq_multigrid_options *options, lq_multigrid_options *plan) {
  const void *table = NULL;
  LQ_TRY(LQ_READ_STRUCT(plan, options));
  if (!has_action(op))
    return lq_fail(
      LQ_ERR_UNSUPPORTED,
      "multigrid solves for Wilson, clover and twisted-mass quarks only, without G-parity; use another solver");
  LQ_TRY(lq_backend_need_table(op->backend, LQ_TABLE_MULTIGRID, "multigrid", &table));
  LQ_TRY(lq_agree_on_variable(op->lattice->context, "LATTIQ_MULTIGRID"));
  LQ_TRY(read_environment(plan));
  if (!plan->precision) plan->precision = op->backend->info.fastest_precision;
  LQ_TRY(lq_precision_check(plan->precision, "multigrid's precision"));
  LQ_TRY(lq_backend_need(op->backend, lq_precision_capability(plan->precision)));
  /* The levels between make up for the last one's twist, which takes a few more steps, with no restart among them. */
  if (!plan->coarse_iterations && op->options.mu != 0) plan->coarse_iterations = LQ_GCR_LONG;
  LQ_TRY(fill_in_usual(plan));
  if (plan->smoothing_steps > LQ_MAX_SMOOTHING_STEPS)
    return lq_fail(LQ_ERR_ARGUMENT, "multigrid's smoothing_steps is %d; give at most %d", plan->smoothing_steps,
                   LQ_MAX_SMOOTHING_STEPS);
  /* A small lattice has no modes so low that the smoother alone would miss them. */
  if (!plan->rounds) plan->rounds = lq_global_volume(&op->lattice->geometry) > 65536 ? 1 : -1;
  return choose_levels(op, plan);
}

void lq_multigrid_log_plan(const lq_operator *op, const lq_multigrid_options *plan) {
  lq_geometry geometry = op->lattice->geometry;
  char text[128 * LQ_MAX_LEVELS] = "";
  for (int index = 0; index < plan->levels - 1; index++) {
    const int *block = plan->block[index];
    geometry = lq_block_coarsen(&geometry, block);
    LQ_APPEND(text, "; blocks of %dx%dx%dx%d with %d vectors leave %dx%dx%dx%d%s", block[0], block[1], block[2],
              block[3], plan->vectors[index], geometry.global[0], geometry.global[1], geometry.global[2],
              geometry.global[3], lq_geometry_has_parities(&geometry) ? "" : ", which has no even-odd form");
  }
  lq_log_once(op->lattice->context, LQ_LOG_INFO, "multigrid: %d levels%s", plan->levels, text);
  if (op->thrift)
    lq_log_once(op->lattice->context, LQ_LOG_INFO,
                "to fit the memory, the 64-bit hop gets its links anew each time%s; more ranks would be faster",
                op->thrift > 1 ? ", and multigrid takes fewer null vectors" : "");
}
