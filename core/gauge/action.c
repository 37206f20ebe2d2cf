/* Gauge actions as weighted loops. For S = w Re tr(U R), where R is the rest of a loop through the link U, the force is
 * (w / 2) TA(U R). So each step of a loop gives one such R, from the loop or from its reverse. */
#include "core/gauge/dynamics.h"
#include "core/gauge/run.h"

#include "kernels/dynamics.h"

#include <math.h>

enum { PLAQUETTE, RECTANGLE, BENT };

int lq_action_loops(const double weights[3], lq_loop loops[LQ_MAX_ACTION_LOOPS]) {
  int count = 0;
  if (!weights || !loops) return 0;
  for (int mu = 1; mu <= 4; mu++)
    for (int nu = 1; nu <= 4; nu++) {
      if (mu < nu && weights[PLAQUETTE] != 0)
        loops[count++] = (lq_loop){ -weights[PLAQUETTE] / 3, 4, { mu, nu, -mu, -nu } };
      if (mu != nu && weights[RECTANGLE] != 0)
        loops[count++] = (lq_loop){ -weights[RECTANGLE] / 3, 6, { mu, mu, nu, -mu, -mu, -nu } };
      for (int rho = nu + 1; mu < nu && rho <= 4 && weights[BENT] != 0; rho++)
        for (int signs = 0; signs < 4; signs++) { /* one loop around each diagonal of the cube */
          const int b = signs & 1 ? -nu : nu;
          const int c = signs & 2 ? -rho : rho;
          loops[count++] = (lq_loop){ -weights[BENT] / 3, 6, { mu, b, c, -mu, -b, -c } };
        }
    }
  return count;
}

static lq_status check_loops(const lq_loop *loops, int count, const char *caller) {
  if (count < 0 || (count > 0 && !loops))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: there are %d loops, or they are NULL; give 0 or more", caller, count);
  for (int i = 0; i < count; i++) {
    const lq_loop *loop = &loops[i];
    int end[4] = { 0 };
    bool good = loop->length >= 2 && loop->length <= LQ_MAX_LOOP_LENGTH && isfinite(loop->weight);
    for (int k = 0; good && k < loop->length; k++) {
      const int step = loop->steps[k];
      good = step != 0 && step >= -4 && step <= 4;
      if (good) end[abs(step) - 1] += step > 0 ? 1 : -1;
    }
    if (!good || end[0] || end[1] || end[2] || end[3])
      return lq_fail(LQ_ERR_ARGUMENT,
                     "%s: loop %d is none; give a finite weight, and 2 to %d steps from -4 to 4, without 0, that lead "
                     "back to their start",
                     caller, i, LQ_MAX_LOOP_LENGTH);
  }
  return LQ_OK;
}

/* What one launch takes. */
typedef struct batch {
  int count, reach;
  long paths[MD_PATHS];
  double weights[MD_PATHS];
} batch;

/* Add the loop from its step @p first on, forward or with a @p sense of -1 backward, without @p skipped first steps. */
static void add_path(batch *b, const lq_loop *loop, int first, int sense, int skipped, double weight) {
  int at[4] = { 0 };
  long path = 0;
  for (int k = 0; k < loop->length; k++) {
    const int step = sense * loop->steps[(first + sense * k + loop->length) % loop->length];
    const int mu = abs(step) - 1;
    at[mu] += step > 0 ? 1 : -1;
    b->reach = MAX(b->reach, abs(at[mu]));
    if (k >= skipped) path |= (long)(MD_STEP + (step < 0 ? MD_BACK : 0) + mu) << 4 * (k - skipped);
  }
  b->paths[b->count] = path;
  b->weights[b->count++] = weight;
}

lq_status lq_loops_trace(lq_gauge *gauge, const lq_loop *loops, int count, double *traces) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(traces);
  LQ_TRY(check_loops(loops, count, __func__));
  for (long first = 0; first < count; first += MD_PATHS) {
    batch b = { 0 };
    for (long i = first; i < MIN(count, first + MD_PATHS); i++) add_path(&b, &loops[i], 0, 1, 0, 1);
    LQ_TRY(LQ_ENQUEUE(md_trace_loops, .gauge = gauge, .reach = b.reach, .paths = b.paths, .trace = traces + 2 * first,
                      .over = { .count = b.count, .flops = (loops[first].length - 1) * LQ_MATRIX_FLOPS }));
  }
  return LQ_OK;
}

static lq_status push_batch(lq_gauge *momenta, lq_gauge *gauge, int mu, int directions, batch *b) {
  if (b->count == 0) return LQ_OK;
  lq_range over = { LQ_EVERY_LINK(4 * b->count + 1), .threads = 128 };
  over.count = directions;
  LQ_TRY(LQ_RUN(md_push_loops, .momenta = momenta, .gauge = gauge, .reach = b->reach, .mu = mu, .count = b->count,
                .paths = b->paths, .weights = b->weights, .over = over));
  *b = (batch){ 0 };
  return LQ_OK;
}

/* With 4 @p directions, the loops look the same from each, and the paths of mu serve for all. */
static lq_status push_direction(lq_gauge *momenta, double step, lq_gauge *gauge, const lq_loop *loops, int count,
                                int mu, int directions) {
  batch b = { 0 };
  for (const lq_loop *loop = loops; loop < loops + count; loop++)
    for (int k = 0; k < loop->length; k++) {
      if (abs(loop->steps[k]) != mu + 1) continue;
      add_path(&b, loop, k, loop->steps[k] > 0 ? 1 : -1, 1, step * loop->weight / 2);
      if (b.count == MD_PATHS) LQ_TRY(push_batch(momenta, gauge, mu, directions, &b));
    }
  return push_batch(momenta, gauge, mu, directions, &b);
}

lq_status lq_loops_push(lq_gauge *momenta, double step, lq_gauge *gauge, const lq_loop *loops, int count) {
  LQ_TRY(LQ_CHECK_MATRICES(1, momenta, gauge));
  LQ_TRY(check_loops(loops, count, __func__));
  for (int mu = 0; mu < 4; mu++) LQ_TRY(push_direction(momenta, step, gauge, loops, count, mu, 1));
  return LQ_OK;
}

lq_status lq_gauge_action_value(lq_gauge *gauge, const double weights[3], double *action) {
  lq_loop loops[LQ_MAX_ACTION_LOOPS];
  double traces[2 * LQ_MAX_ACTION_LOOPS];
  const int count = lq_action_loops(weights, loops);
  LQ_TRY(lq_loops_trace(gauge, loops, count, traces));
  *action = 0;
  for (long i = 0; i < count; i++)
    *action += loops[i].weight * (traces[2 * i] - 3 * lq_global_volume(&gauge->lattice->geometry));
  return LQ_OK;
}

lq_status lq_gauge_action_push(lq_gauge *momenta, double step, lq_gauge *gauge, const double weights[3]) {
  lq_loop loops[LQ_MAX_ACTION_LOOPS];
  const int count = lq_action_loops((const double[]){ 0, weights[RECTANGLE], weights[BENT] }, loops);
  LQ_TRY(push_direction(momenta, step, gauge, loops, count, 0, 4));
  return LQ_RUN(md_push_staples, .momenta = momenta, .gauge = gauge, .weight = -step * weights[PLAQUETTE] / 6,
                .over = { LQ_EVERY_LINK(13), .threads = 256, .blocks = 2 });
}
