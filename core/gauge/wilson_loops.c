/* Wilson loops. They grow by one step at a time, so a loop of any size costs two matrix products a site and direction,
 * and needs only the nearest layer of another rank. */
#include "core/gauge/gauge.h"
#include "core/gauge/run.h"

#include "kernels/wilson_loops.h"

#include <math.h>

/* See kernels/wilson_loops.h. The first and second of `spare` take turns. */
typedef struct sides {
  lq_gauge *line, *post, *spare[2];
} sides;

static void sides_clear(sides *s) {
  lq_gauge_free(s->line);
  lq_gauge_free(s->post);
  for (int i = 0; i < 2; i++) lq_gauge_free(s->spare[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sides, sides_clear)

/* From the traces of so many loops at each site, for each of @p count indices. */
static lq_status take_mean(const lq_gauge *gauge, const double *traces, int count, int loops, double *mean) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += traces[i];
  if (!isfinite(sum))
    return lq_fail(LQ_ERR_INPUT, "a link is not finite, or huge, and so is a Wilson loop; check the field's source");
  if (mean) *mean = sum / (3.0 * count * loops * lq_global_volume(&gauge->lattice->geometry));
  return LQ_OK;
}

lq_status lq_gauge_rectangle(lq_gauge *gauge, double *mean) {
  static const int path[RECTANGLE_LENGTH] = { +LQ_MU, +LQ_MU, +LQ_SIDE, -LQ_MU, -LQ_MU, -LQ_SIDE };
  LQ_REQUIRE(gauge);
  double traces[4];
  LQ_TRY(LQ_ENQUEUE(rectangles, .gauge = gauge, .path = path, .trace = traces,
                    .over = { .count = 4, .flops = 15 * LQ_MATRIX_FLOPS }));
  return take_mean(gauge, traces, 4, 3, mean);
}

static lq_status widen(sides *s, lq_gauge *gauge, bool first) {
  LQ_TRY(LQ_ENQUEUE(widen_loops, .line = s->spare[0], .post = s->spare[1], .shorter = first ? gauge : s->line,
                    .nearer = first ? gauge : s->post, .gauge = gauge, .first = first,
                    .over = { .count = 3, .flops = LQ_MATRIX_FLOPS }));
  *s = (sides){ s->spare[0], s->spare[1], { s->line, s->post } };
  return LQ_OK;
}

lq_status lq_gauge_wilson_loops(lq_gauge *gauge, int r_max, int t_max, double *loops) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(loops);
  lq_lattice *lattice = gauge->lattice;
  const int *size = lattice->geometry.global;
  const int narrowest = MIN(size[0], MIN(size[1], size[2]));
  if (r_max < 1 || r_max > narrowest || t_max < 1 || t_max > size[3])
    return lq_fail(LQ_ERR_ARGUMENT, "Wilson loops of %d by %d do not fit the lattice; give 1 to %d by 1 to %d", r_max,
                   t_max, narrowest, size[3]);
  g_auto(sides) s = { 0 };
  LQ_TRY(lq_gauge_create(lattice, 64, 18, &s.line));
  LQ_TRY(lq_gauge_create(lattice, 64, 18, &s.post));
  for (int i = 0; i < 2; i++) LQ_TRY(lq_gauge_create(lattice, 64, 18, &s.spare[i]));
  for (int r = 0; r < r_max; r++) {
    LQ_TRY(widen(&s, gauge, r == 0));
    for (int t = 0; t < t_max; t++) {
      double traces[3];
      LQ_TRY(LQ_ENQUEUE(raise_loops, .arch = s.spare[t % 2], .lower = t ? s.spare[1 - t % 2] : s.line, .line = s.line,
                        .post = s.post, .gauge = gauge, .trace = traces,
                        .over = { .count = 3, .flops = 2 * LQ_MATRIX_FLOPS + 36 }));
      LQ_TRY(take_mean(gauge, traces, 3, 1, loops++));
    }
    LQ_TRY(lq_progress(lattice->context, "Wilson loops", (r + 1.0) / r_max));
  }
  return LQ_OK;
}
