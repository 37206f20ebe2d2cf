/* The later part of a run, with as much of the warm-up as makes it half of the whole, shows what equilibrium looks
 * like. The mean needs that part to be steady and the first counted updates to be like it. The error also needs the
 * counted updates to span many autocorrelation times. */
#include "run_summary.h"

#include "output.h"

#include <math.h>

/* A steady drift passes for a tau_int of about a fifth of its length, whatever that is. Errors from 25 tau_int cover
 * the truth in 57% of the draws of a known process, and those from 40 in 64%, where 68% are due. */
enum { STEADY_TIMES = 10, LEAST_STEADY = 10, ERROR_TIMES = 40 };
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

/* How many of the first counted updates have a mean that is unlike the equilibrium's, and move the run's mean by a
 * good part of its error. */
static int unsettled_updates(const series *counted, const series *later) {
  const lq_series_summary *steady = &later->summary;
  const double squared_error = steady->error * steady->error * later->count; /* of a mean, times its length */
  double excess = 0;
  int unsettled = 0;
  for (int first = 1; first <= counted->count - later->count; first++) {
    excess += counted->values[first - 1] - steady->mean;
    const double variance = squared_error * (1 / MAX(first, 2 * steady->tau_int) + 1.0 / later->count);
    if (fabs(excess) / first > drift_deviations * sqrt(variance) &&
        fabs(excess) > 0.5 * sqrt(squared_error * counted->count))
      unsettled = first;
  }
  return unsettled;
}

/* Why the run has no mean, or NULL. The caller frees the text. */
static char *doubt_mean(const series *counted, const series *later) {
  if (counted->count == 0) return g_strdup("there are no updates after the warm-up");
  if (isnan(counted->summary.mean) || isnan(later->summary.mean)) return g_strdup("a part of the history is lost");
  const bool steady = later->count >= LEAST_STEADY && later->count >= STEADY_TIMES * later->summary.tau_int;
  if (later->count >= LEAST_STEADY && unsettled_updates(counted, later) > 0)
    return g_strdup("the plaquette still drifts after the warm-up; give a longer --warmup");
  if (!steady) return g_strdup("the run is too short to show that it is thermalised; give more --warmup or --updates");
  return NULL;
}

static lq_status judge(cli_run *cli, const double *all, int warmup, int updates, lq_series_summary *summary) {
  const int total = warmup + updates;
  series counted;
  series later;
  CLI_TRY(summarize_last(all, total, updates, &counted));
  CLI_TRY(summarize_last(all, total, total / 2, &later));
  *summary = counted.summary;
  g_autofree char *doubt = doubt_mean(&counted, &later);
  if (doubt) {
    cli_log(cli, LQ_LOG_WARNING, "plaquette_mean, plaquette_error and tau_int are null: %s", doubt);
    summary->mean = summary->error = summary->tau_int = NAN;
    return LQ_OK;
  }
  /* A short series that underestimates its tau_int would pass for long enough, so a longer one is asked too. */
  series longer;
  CLI_TRY(summarize_last(all, total, updates + warmup / 2, &longer));
  const double tau_int = fmax(summary->tau_int, longer.summary.tau_int);
  if (isfinite(summary->error) && updates >= ERROR_TIMES * tau_int) return LQ_OK;
  cli_log(cli, LQ_LOG_WARNING,
          "plaquette_error and tau_int are null: the run is too short to measure its autocorrelation; give --updates "
          "%.0f or more",
          2 * ERROR_TIMES * tau_int);
  summary->error = summary->tau_int = NAN;
  return LQ_OK;
}

lq_status cli_run_summary_report(cli_run *cli, const double *plaquettes, int warmup, int updates) {
  lq_series_summary summary;
  CLI_TRY(judge(cli, plaquettes, warmup, updates, &summary));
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
