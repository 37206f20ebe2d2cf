/* Without errors, only a level stretch of the effective mass shows that one state is left. */
#include "core/statistics/slices.h"

/* A plateau spans a quarter of the slices, and varies by this part at most. A free quark's effective mass, which falls
 * like 1 / t, is then within 1% of its limit. */
static const double flatness = 0.002;
enum { SHORTEST = 3 };

/* A meson's effective mass that later falls by this part was that of an excited state. */
static const double later_fall = 0.05;

typedef struct stretch {
  int from, to;
  double spread;
} stretch;

static stretch stretch_at(const lq_channel *c, int from, int span, int step) {
  double low = INFINITY;
  double high = -INFINITY;
  const double sign = c->any_sign ? copysign(1, c->sample.mean[from]) : 1;
  for (int t = from; t + step <= from + span; t++) {
    const double value = sign * lq_channel_effective(c, t, t + step);
    if (!(value > 0)) return (stretch){ from, from + span, INFINITY };
    low = fmin(low, value);
    high = fmax(high, value);
  }
  return (stretch){ from, from + span, high / low - 1 };
}

bool lq_plateau_find(const lq_channel *channel, const lq_slices *slices, lq_fit_trial *trial) {
  const int step = channel->data->traits.staggered ? 2 : 1;
  const int last = slices->t[slices->count - 1];
  const int span = step * ((MAX(SHORTEST + step - 1, last / 4) + step - 1) / step);
  /* The flattest part of the last plateau. */
  stretch best = { .spread = INFINITY };
  for (int from = last - span; from >= 1; from--) {
    const stretch next = stretch_at(channel, from, span, step);
    if (best.spread <= flatness && next.spread > flatness) break;
    if (next.spread < best.spread) best = next;
  }
  if (best.spread > flatness) return false;
  const double mass = lq_channel_effective(channel, best.from, best.to);
  for (int t = best.to; t + 2 * step <= last && channel->decay.mirror && step == 1 && !channel->any_sign; t++)
    if (lq_channel_effective(channel, t, t + 2 * step) < (1 - later_fall) * mass) return false;
  *trial = (lq_fit_trial){ .mass = mass,
                           .error = fabs(mass) * best.spread,
                           .chi2_per_dof = NAN,
                           .p_value = NAN,
                           .tau_int = NAN,
                           .weight = 1,
                           .tmin = best.from,
                           .tmax = best.to,
                           .states = 1 };
  return true;
}
