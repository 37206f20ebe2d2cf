/* One update: draw, integrate, and accept or reject. */
#include "core/hmc/hmc.h"

#include <math.h>

enum { MOST_ATTEMPTS = 8 };

/* From unit links at beta 5.1, 7 trajectories leave the plaquette above that of an ensemble with sea quarks, and 2
 * leave those quarks past their critical mass. */
enum { QUENCHED_TRAJECTORIES = 20 };

/* No error of a rational function just outside its range could make a trajectory with more than this acceptable. */
static const double hopeless = 100;

/* In (0, 1), from the seed and the update alone. */
static double metropolis_number(const lq_hmc *hmc) {
  g_autofree char *text =
    g_strdup_printf("metropolis %ju %ju", (uintmax_t)hmc->options.seed, (uintmax_t)hmc->chain->options.updates);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  hash[13] = '\0';
  return ldexp((double)g_ascii_strtoull(hash, NULL, 16) + 0.5, -52);
}

static bool is_quenched(const lq_hmc *hmc) { return hmc->chain->options.updates < (uint64_t)hmc->state.quenched; }
static bool is_warming(const lq_hmc *hmc) { return hmc->chain->options.updates < (uint64_t)hmc->options.warmup; }

/* Momenta that have overflowed make links that no operator takes. That is a rejection, and not a failure. */
static lq_status integrate(lq_hmc *hmc, double time, double *delta_h) {
  const lq_hmc_plan plan = is_quenched(hmc) ? lq_hmc_quenched_plan(hmc) : hmc->state.plan;
  const lq_status status = lq_hmc_integrate(hmc, &plan, is_quenched(hmc), time, delta_h);
  if (status != LQ_ERR_INPUT && status != LQ_ERR_CONVERGENCE && status != LQ_ERR_UNSUPPORTED &&
      status != LQ_ERR_ARGUMENT)
    return status;
  char message[LQ_MESSAGE_BYTES];
  double energy = 0;
  g_strlcpy(message, lq_last_error(), sizeof message);
  if (lq_momenta_energy(hmc->momenta, &energy) != LQ_OK || energy < 1e40) return lq_fail(status, "%s", message);
  *delta_h = NAN;
  return LQ_OK;
}

static lq_status refresh(lq_hmc *hmc, uint64_t number) {
  LQ_TRY(hmc->options.zero_momenta ? lq_gauge_zero(hmc->momenta)
                                   : lq_momenta_draw(hmc->momenta, hmc->options.seed, number));
  return lq_hmc_refresh_terms(hmc, number, is_quenched(hmc));
}

/* The quenched update, whatever the length of the others. Its delta H is the largest. */
static lq_status quench(lq_hmc *hmc, double *delta_h) {
  *delta_h = -INFINITY;
  for (int i = 0; i < QUENCHED_TRAJECTORIES && *delta_h < INFINITY; i++) {
    double change = 0;
    LQ_TRY(refresh(hmc, LQ_SPARE_NUMBERS + (uint64_t)i));
    LQ_TRY(integrate(hmc, 1, &change));
    if (!(change <= *delta_h)) *delta_h = change;
  }
  return LQ_OK;
}

/* The links go from the start to the proposal. If that has left a rational function's range, its H is wrong, and the
 * same trajectory is run again with the wider range. */
static lq_status propose(lq_hmc *hmc, double *delta_h, double gaps[LQ_MAX_SEAS]) {
  const uint64_t number = hmc->chain->options.updates;
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    LQ_TRY(refresh(hmc, number));
    hmc->effort.work = 0; /* what came before depends on what was left over, and so on whether the run was resumed */
    LQ_TRY(integrate(hmc, hmc->options.length, delta_h));
    const bool may_pass = *delta_h < hopeless || hmc->options.no_metropolis || lq_hmc_is_lenient(hmc);
    if (!isfinite(*delta_h) || !may_pass) return LQ_OK;
    bool held = true;
    LQ_TRY(lq_hmc_watch_ranges(hmc, false, &held, gaps));
    if (held) return LQ_OK;
    lq_log(hmc->context, is_warming(hmc) ? LQ_LOG_VERBOSE : LQ_LOG_INFO,
           "trajectory %ju has left the range of a rational function, and is run again with a wider one",
           (uintmax_t)number + 1);
    LQ_TRY(lq_gauge_copy(hmc->gauge, hmc->start));
    hmc->ranged = hmc->gauge->version;
  }
  return lq_fail(LQ_ERR_CONVERGENCE, "the sea quarks' lowest eigenvalue falls out of every range; raise their mass");
}

/* Going back in time is the same as turning the momenta round. */
static lq_status reverse(lq_hmc *hmc, lq_trajectory *result) {
  const lq_effort effort = hmc->effort;
  g_autoptr(lq_gauge) end = NULL;
  double back = 0;
  LQ_TRY(lq_matrices_need(hmc->gauge->lattice, &end));
  LQ_TRY(lq_gauge_copy(end, hmc->gauge));
  for (int i = 0; i < hmc->options.sea_count; i++) lq_multigrid_clear(hmc->quarks[i].op);
  LQ_TRY(integrate(hmc, -hmc->options.length, &back));
  if (isfinite(back)) LQ_TRY(lq_gauge_distance(hmc->gauge, hmc->start, &result->reversed_links));
  result->reversed_h = fabs(result->delta_h + back);
  hmc->effort = effort;
  return lq_gauge_copy(hmc->gauge, end);
}

/* Far from equilibrium delta H grows with the volume, and a chain with the true test might never move. */
static bool accepts(const lq_hmc *hmc, double delta_h) {
  if (!isfinite(delta_h)) return false;
  if (hmc->options.no_metropolis) return true;
  return lq_hmc_is_lenient(hmc) ? delta_h < 5 + lq_hmc_volume(hmc) / 4 : metropolis_number(hmc) < exp(-delta_h);
}

static lq_status run(lq_hmc *hmc, lq_trajectory *result) {
  const uint64_t number = hmc->chain->options.updates;
  double gaps[LQ_MAX_SEAS] = { 0 };
  if (is_warming(hmc)) LQ_TRY(lq_hmc_tune_before(hmc));
  hmc->effort = (lq_effort){ 0 };
  LQ_TRY(is_quenched(hmc) ? quench(hmc, &result->delta_h) : propose(hmc, &result->delta_h, gaps));
  if (hmc->options.check_reversibility && !is_warming(hmc) && isfinite(result->delta_h)) LQ_TRY(reverse(hmc, result));
  result->accepted = accepts(hmc, result->delta_h);
  result->iterations = hmc->effort.iterations;
  if (!isfinite(result->delta_h))
    lq_log(hmc->context, LQ_LOG_WARNING,
           "trajectory %ju, counted with the warm-up, has a delta H that is not finite, and is rejected; if that "
           "recurs, give more steps",
           (uintmax_t)number + 1);
  if (!result->accepted) LQ_TRY(lq_gauge_copy(hmc->gauge, hmc->start));
  if (result->accepted && 2 * number >= (uint64_t)hmc->options.warmup)
    LQ_TRY(lq_hmc_watch_signs(hmc, gaps, !is_warming(hmc)));
  if (!is_quenched(hmc)) hmc->ranged = hmc->gauge->version;
  if (is_warming(hmc)) lq_hmc_tune_after(hmc, result->delta_h);
  return LQ_OK;
}

lq_status lq_hmc_update(lq_hmc *hmc, lq_trajectory *result) {
  lq_chain *chain = hmc->chain;
  const double begun = lq_now();
  const lq_hmc_state before = hmc->state;
  *result = (lq_trajectory){ sizeof *result, .reversed_links = NAN, .reversed_h = NAN };
  if (chain->options.updates + 1 >= LQ_SPARE_NUMBERS)
    return lq_fail(LQ_ERR_ARGUMENT, "HMC's random numbers last for 2^47 updates; start a chain with another seed");
  LQ_TRY(lq_chain_adopt_links(chain));
  LQ_TRY(lq_matrices_need(hmc->gauge->lattice, &hmc->momenta));
  LQ_TRY(lq_matrices_need(hmc->gauge->lattice, &hmc->start));
  LQ_TRY(lq_gauge_copy(hmc->start, hmc->gauge));
  const lq_status status = lq_agree(hmc->context, run(hmc, result));
  lq_hmc_forget(hmc);
  if (status != LQ_OK) {
    char message[LQ_MESSAGE_BYTES];
    g_strlcpy(message, lq_last_error(), sizeof message);
    hmc->state = before;
    hmc->ranged = 0;
    lq_hmc_build_terms(hmc);
    (void)lq_gauge_copy(hmc->gauge, hmc->start); /* if that fails too, the links are marked as half changed */
    return lq_fail(status, "%s", message);
  }
  chain->version = hmc->gauge->version;
  chain->options.updates++;
  result->seconds = lq_now() - begun;
  return LQ_OK;
}
