/* The topological susceptibility. A chain that seldom changes its sector has a mean of Q^2 that says more of its start
 * than of the theory, and an error that does not show it. */
#include "core/runtime/memory.h"
#include "core/statistics/gamma.h"

#include <math.h>

static const double sector_change = 0.5; /* of the charge: any less may be the lattice's artefacts */

/* Of independent members, a few have no measurable autocorrelation, and may share a sector by chance. Beyond that a
 * chain must be this many autocorrelation times long. */
enum { FEW_MEMBERS = 10, LEAST_TAUS = 10 };

static double spread(const double *charges, int count) {
  double low = charges[0];
  double high = charges[0];
  for (int i = 1; i < count; i++) {
    low = fmin(low, charges[i]);
    high = fmax(high, charges[i]);
  }
  return high - low;
}

/* Streams that each keep to a sector differ only by their starts. */
static bool is_frozen(const double *charges, int count, const int *stream) {
  bool has_long_stream = false;
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && (!stream || stream[end] == stream[first])) end++;
    if (spread(charges + first, end - first) >= sector_change) return false;
    has_long_stream |= end - first >= FEW_MEMBERS;
  }
  return has_long_stream || spread(charges, count) < sector_change;
}

static void judge(const double *charges, int count, const int *stream, lq_topology *found) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += charges[i];
  found->tau_int = lq_gamma_tau(&(lq_series){ charges, (size_t)count, 1, sum / count, stream });
  if (count == 1)
    LQ_APPEND(found->reason, "one configuration has no distribution of charges; give several");
  else if (is_frozen(charges, count, stream))
    LQ_APPEND(found->reason,
              "the charge is frozen, as it never changes by %g within a stream; give a longer chain, a "
              "larger volume or a longer flow time",
              sector_change);
  else if (count >= FEW_MEMBERS && count < LEAST_TAUS * found->tau_int)
    LQ_APPEND(found->reason,
              "the charge is nearly frozen, with an autocorrelation time of at least %.2g of the %d configurations; "
              "give a chain that is %d times as long as that",
              found->tau_int, count, LEAST_TAUS);
}

lq_status lq_topology_summarize(const double *charges, int count, double sites, const lq_ensemble_options *options,
                                lq_topology *topology) {
  LQ_REQUIRE(charges);
  LQ_REQUIRE(topology);
  lq_ensemble_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  if (count < 1 || !(sites > 0))
    return lq_fail(LQ_ERR_ARGUMENT, "there are %d charges on %g sites; give more than 0 of both", count, sites);
  g_autofree double *squares = NULL;
  g_autofree const double **members = NULL;
  LQ_TRY(LQ_NEW_LOCAL(squares, count));
  LQ_TRY(LQ_NEW_LOCAL(members, count));
  for (int i = 0; i < count; i++) {
    if (!isfinite(charges[i])) return lq_fail(LQ_ERR_ARGUMENT, "charge %d is %g; give finite ones", i + 1, charges[i]);
    squares[i] = charges[i] * charges[i] / sites;
    members[i] = &squares[i];
  }
  lq_topology found = LQ_INIT(lq_topology);
  LQ_TRY(lq_table_average(members, count, 1, options, &found.susceptibility, &found.error));
  judge(charges, count, given.stream, &found);
  if (*found.reason) found.susceptibility = found.error = found.tau_int = NAN;
  return LQ_WRITE_STRUCT(topology, &found);
}
