/* Pure-gauge Monte Carlo with the Wilson action. Random numbers are a function of the seed, the global site and the
 * update's number, so on one backend and machine a chain has the same bits for any rank grid and thread count.
 * docs/gauge-fields.md is the guide. hmc.h makes chains with sea quarks, which these calls also update and save. */
#ifndef LATTIQ_MONTECARLO_H
#define LATTIQ_MONTECARLO_H

#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

/** A hot start: draw every link from the Haar measure of SU(3). */
LQ_API lq_status lq_gauge_randomize(lq_gauge *gauge, uint64_t seed);

typedef struct lq_chain lq_chain;

typedef struct lq_chain_options {
  size_t struct_size;
  double beta;      /**< At least 0. */
  uint64_t seed;    /**< Chains with one seed are correlated, whatever their starts, sizes and betas. */
  int overrelax;    /**< Overrelaxation sweeps in each update. */
  uint64_t updates; /**< Those done before, to continue a chain. Below 2^48. */
} lq_chain_options;

/** Make a chain that changes @p gauge, which it keeps alive. The links may also be changed between its calls.
 *  Links that are not in SU(3) to the field's rounding are re-unitarised first; zero links are refused. */
LQ_API lq_status lq_chain_new(lq_gauge *gauge, const lq_chain_options *options, lq_chain **out);
LQ_API void lq_chain_free(lq_chain *chain);

/** Do @p count updates: each is one heatbath sweep and its overrelaxation sweeps, or for HMC one trajectory. */
LQ_API lq_status lq_chain_update(lq_chain *chain, int count);

/** Do overrelaxation sweeps alone. They keep the action, use no random numbers and do not count as updates.
 *  An HMC chain refuses them. */
LQ_API lq_status lq_chain_overrelax(lq_chain *chain, int sweeps);

/** How many updates the chain has had. */
LQ_API uint64_t lq_chain_updates(const lq_chain *chain);

/** Write a checkpoint, as safely as lq_gauge_write(): the options, the number of updates, the links with the very bits
 *  that the field stores, and rank 0's @p note, which is the application's own text or NULL. */
LQ_API lq_status lq_chain_save(const lq_chain *chain, const char *path, const char *note);

/** The options of the chain in a checkpoint, from its header: with them lq_chain_new() makes one that can take up a
 *  heatbath's. One of HMC needs its own lq_hmc_options again. */
LQ_API lq_status lq_chain_probe(lq_context *context, const char *path, lq_chain_options *options);

/** Take the links and the number of updates from a checkpoint, which any rank grid may have written. One with another
 *  size, link format, beta, seed or number of overrelaxation sweeps is refused, and so is a damaged one: the chain
 *  then stays as it was. Unless @p note is NULL every rank gets the text, or "", and frees it with free(). */
LQ_API lq_status lq_chain_restore(lq_chain *chain, const char *path, char **note);

typedef struct lq_series_summary {
  size_t struct_size;
  double mean;
  double error;   /**< Of the mean, with the autocorrelation. NaN for fewer than two values, and so is tau_int. */
  double tau_int; /**< The integrated autocorrelation time: 0.5 for independent values, and never less. */
} lq_series_summary;

/** Summarise successive measurements by Wolff's Gamma method (hep-lat/0306017). Local to the calling rank. */
LQ_API lq_status lq_series_summarize(const double *values, size_t count, lq_series_summary *summary);

LQ_END_DECLS
#endif
