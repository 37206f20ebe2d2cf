/* A run's second half, counted with the warm-up, shows what equilibrium looks like, and the mean is withheld if the
 * first counted updates are unlike it. The second half of the warm-up helps a short run to its error. */
#include "cli/commands/generate/summary.h"

#include "cli/frame/output.h"

#include <math.h>

enum { LEAST_UPDATES = 10, AMPLE_TIMES = 50 };
static const double drift_deviations = 5;

typedef struct series {
  const double *values;
  int count;
  lq_series_summary summary;
} series;

static lq_status summarize_last(const double *all, int total, int count, series *last) {
  *last = (series){ count ? all + total - count : NULL, count, LQ_INIT(lq_series_summary) };
  return lq_series_summarize(last->values, (size_t)count, &last->summary);
}

/* Whether the first counted updates have a mean that is unlike the equilibrium's, and move the run's mean by more than
 * its error. */
static bool starts_apart(const series *counted, const series *later) {
  const lq_series_summary *steady = &later->summary;
  const double squared_error = steady->error * steady->error * later->count; /* of a mean, times its length */
  double excess = 0;
  for (int first = 1; later->count >= LEAST_UPDATES && first <= counted->count - later->count; first++) {
    excess += counted->values[first - 1] - steady->mean;
    const double variance = squared_error * (1 / MAX(first, 2 * steady->tau_int) + 1.0 / later->count);
    if (fabs(excess) / first > drift_deviations * sqrt(variance) && fabs(excess) > sqrt(squared_error * counted->count))
      return true;
  }
  return false;
}

/* A drift that lasts to the end has no equilibrium to stand out from, and the Gamma method takes it for a tau_int of
 * an eighth of its length. But its spread is wide beside its steps: in equilibrium their ratio is about tau_int. */
static bool creeps(const series *counted) {
  const double least_ratio = 8;
  double spread = 0;
  double steps = 0;
  for (int i = 0; i < counted->count; i++) {
    spread += pow(counted->values[i] - counted->summary.mean, 2);
    if (i > 0) steps += pow(counted->values[i] - counted->values[i - 1], 2) / 2;
  }
  return spread > steps * MAX(least_ratio, counted->count / 4.0);
}

/* Why the run has no mean, or NULL. */
static const char *doubt_mean(const series *counted, const series *later) {
  if (counted->count == 0) return "there are no updates after the warm-up";
  if (isnan(counted->summary.mean)) return "a part of the history is lost";
  if (!starts_apart(counted, later) && !creeps(counted)) return NULL;
  return "the plaquette still drifts after the warm-up; give a longer --warmup";
}

/* The Gamma method's error is too small on a short series: from 10 updates with a tau_int of 3 it covers the truth in
 * 40% of the draws, where 68% are due. This covers it in 70% after a warm-up of 40. */
static lq_series_summary widen(const series *counted, const series *longer) {
  lq_series_summary summary = counted->summary;
  const lq_series_summary *more = &longer->summary;
  const double tau_int = fmax(summary.tau_int, more->tau_int);
  if (counted->count >= AMPLE_TIMES * tau_int) return summary;
  const double scaled = more->error * sqrt(longer->count / MAX(counted->count, 2 * more->tau_int));
  summary.error = fmax(summary.error, scaled) * (1 + 2 * tau_int / longer->count);
  summary.tau_int = tau_int;
  if (counted->count < 2 || longer->count < LEAST_UPDATES) summary.error = summary.tau_int = NAN;
  return summary;
}

static lq_status judge(cli_run *cli, const double *all, int warmup, int updates, const char *doubt,
                       lq_series_summary *summary) {
  const int total = warmup + updates;
  series counted;
  series later;
  series longer;
  CLI_TRY(summarize_last(all, total, updates, &counted));
  CLI_TRY(summarize_last(all, total, total / 2, &later));
  CLI_TRY(summarize_last(all, total, updates + warmup / 2, &longer));
  *summary = widen(&counted, isnan(longer.summary.mean) ? &counted : &longer);
  if (!doubt) doubt = doubt_mean(&counted, &later);
  if (doubt) {
    cli_log(cli, LQ_LOG_WARNING, "plaquette_mean, plaquette_error and tau_int are null: %s", doubt);
    summary->mean = summary->error = summary->tau_int = NAN;
  } else if (isnan(summary->error)) {
    cli_log(cli, LQ_LOG_WARNING,
            "plaquette_error and tau_int are null: the run is too short to show its equilibrium and its "
            "autocorrelation; give more --warmup and --updates");
  }
  return LQ_OK;
}

lq_status cli_run_summary_report(cli_run *cli, const double *plaquettes, int warmup, int updates, const char *doubt) {
  lq_series_summary summary;
  CLI_TRY(judge(cli, plaquettes, warmup, updates, doubt, &summary));
  cli_json_numbers(cli->json, "warmup_history", plaquettes, (size_t)warmup);
  cli_json_numbers(cli->json, "plaquette_history", updates ? plaquettes + warmup : NULL, (size_t)updates);
  cli_json_number(cli->json, "plaquette_mean", summary.mean);
  cli_json_number(cli->json, "plaquette_error", summary.error);
  cli_json_number(cli->json, "tau_int", summary.tau_int);

  cli_fact(cli, "updates", "%d, after a warm-up of %d", updates, warmup);
  if (isfinite(summary.error)) {
    cli_fact(cli, "plaquette", "%.8f +- %.8f", summary.mean, summary.error);
    cli_fact(cli, "tau_int", "%.2f updates", summary.tau_int);
  } else if (isfinite(summary.mean)) {
    cli_fact(cli, "plaquette", "%.8f", summary.mean);
  } else if (warmup + updates > 0) {
    cli_fact(cli, "last plaquette", "%.8f", plaquettes[warmup + updates - 1]);
  }
  return LQ_OK;
}
