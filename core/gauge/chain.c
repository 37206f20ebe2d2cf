/* Sweeps and updates of a Monte Carlo chain. */
#include "core/gauge/chain.h"

#include "core/gauge/measure.h"
#include "core/gauge/run.h"

#include "kernels/montecarlo.h"

lq_status lq_gauge_randomize(lq_gauge *gauge, uint64_t seed) {
  LQ_REQUIRE(gauge);
  return LQ_RUN(hot_start, .gauge = gauge, .seed = (long)seed, .over.count = 4);
}

/* Links that are good already keep their bits, so that a chain continues from a copy as it would have itself. */
lq_status lq_chain_adopt_links(lq_chain *chain) {
  lq_gauge *gauge = chain->gauge;
  if (chain->version == gauge->version) return LQ_OK;
  lq_link_defects defects;
  LQ_TRY(lq_gauge_defects(gauge, "Monte Carlo", &defects));
  if (!defects.zero && !lq_gauge_is_special(gauge, &defects)) {
    lq_log(gauge->lattice->context, LQ_LOG_INFO, "re-unitarising links that are %.1e away from SU(3)", defects.special);
    LQ_TRY(lq_gauge_reunitarize(gauge));
    LQ_TRY(lq_gauge_defects(gauge, "Monte Carlo", &defects));
  }
  if (defects.zero || !lq_gauge_is_special(gauge, &defects))
    return lq_fail(LQ_ERR_UNSUPPORTED, "the field has zero or singular links, as with open boundaries, and Monte Carlo "
                                       "is for periodic fields only; start from another field");
  chain->version = gauge->version;
  return LQ_OK;
}

lq_status lq_chain_new(lq_gauge *gauge, const lq_chain_options *options, lq_chain **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(gauge);
  lq_chain_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  if (!(given.beta >= 0 && given.beta <= 1e30))
    return lq_fail(LQ_ERR_ARGUMENT, "beta is %g; give a number from 0 to 1e30", given.beta);
  if (given.overrelax < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "an update has %d overrelaxation sweeps; give 0 or more", given.overrelax);
  if (given.updates >> 48)
    return lq_fail(LQ_ERR_ARGUMENT, "a chain has had %g updates; give fewer than 2^48", (double)given.updates);
  g_autoptr(lq_chain) chain = NULL;
  LQ_TRY(LQ_NEW(gauge->lattice->context, chain, 1));
  *chain = (lq_chain){ .gauge = lq_gauge_ref(gauge), .options = given };
  LQ_TRY(lq_chain_adopt_links(chain));
  *out = g_steal_pointer(&chain);
  return LQ_OK;
}

void lq_chain_free(lq_chain *chain) {
  if (!chain) return;
  if (chain->method) chain->method->free(chain->self);
  lq_gauge_free(chain->gauge);
  g_free(chain);
}

uint64_t lq_chain_updates(const lq_chain *chain) { return chain ? chain->options.updates : 0; }

/* All that a sweep allocates is had here, so that running out of memory changes no link. */
static lq_status prepare(lq_chain *chain) {
  lq_gauge *gauge = chain->gauge;
  LQ_TRY(lq_chain_adopt_links(chain));
  LQ_TRY(lq_gauge_need_border(gauge, 1));
  if (!chain->exchanged) LQ_TRY(lq_gauge_update_border(gauge, 0, LQ_SITES_EVEN));
  chain->exchanged = true;
  return LQ_OK;
}

static lq_status update_links(const lq_chain *chain, bool heat, int mu, lq_sites parity) {
  lq_gauge *gauge = chain->gauge;
  const lq_range over = { .one_parity = true,
                          .parity = parity,
                          .narrow = true,
                          .threads = 128,
                          .blocks = 4, /* the most that spill none of an H100's registers */
                          .tile_sites = 128,
                          .flops = 12 * LQ_MATRIX_FLOPS + 108 + 3 * 220 + 130 };
  if (!heat) return LQ_ENQUEUE(overrelax, .out = gauge, .gauge = gauge, .mu = mu, .over = over);
  return LQ_ENQUEUE(heatbath, .out = gauge, .gauge = gauge, .mu = mu, .beta = chain->options.beta,
                    .seed = (long)chain->options.seed, .update = (long)chain->options.updates, .over = over);
}

static lq_status sweep(lq_chain *chain, bool heat) {
  lq_gauge *gauge = chain->gauge;
  for (lq_sites parity = LQ_SITES_EVEN; parity <= LQ_SITES_ODD; parity++)
    for (int mu = 0; mu < 4; mu++) {
      LQ_TRY(update_links(chain, heat, mu, parity));
      LQ_TRY(lq_gauge_refresh_border(gauge, mu, parity));
    }
  chain->version = gauge->version;
  return LQ_OK;
}

static lq_status overrelax(lq_chain *chain, int sweeps) {
  for (int i = 0; i < sweeps; i++) LQ_TRY(sweep(chain, false));
  return LQ_OK;
}

lq_status lq_chain_overrelax(lq_chain *chain, int sweeps) {
  LQ_REQUIRE(chain);
  if (sweeps < 0) return lq_fail(LQ_ERR_ARGUMENT, "%s: %d sweeps; give 0 or more", __func__, sweeps);
  if (chain->method)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: it keeps only the Wilson action; use it on a chain of lq_chain_new",
                   __func__);
  LQ_TRY(prepare(chain));
  const uint64_t before = chain->version;
  return lq_gauge_settle(chain->gauge, before, overrelax(chain, sweeps));
}

/* Repeating half an update would use its random numbers twice, so a failure leaves links that are refused. */
static lq_status update_once(lq_chain *chain) {
  LQ_TRY(prepare(chain));
  const uint64_t before = chain->version;
  lq_status status = sweep(chain, true);
  if (status == LQ_OK) status = overrelax(chain, chain->options.overrelax);
  LQ_TRY(lq_gauge_settle(chain->gauge, before, status));
  chain->options.updates++;
  return LQ_OK;
}

lq_status lq_chain_update(lq_chain *chain, int count) {
  LQ_REQUIRE(chain);
  if (count < 0) return lq_fail(LQ_ERR_ARGUMENT, "%s: %d updates; give 0 or more", __func__, count);
  if ((chain->options.updates + (uint64_t)count) >> 48)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "a chain's random numbers last for fewer than 2^48 updates; start one with another seed");
  for (int i = 0; i < count; i++) {
    LQ_TRY(chain->method ? chain->method->update(chain->self) : update_once(chain));
    if (count > 1) LQ_TRY(lq_progress(chain->gauge->lattice->context, "Monte Carlo", (i + 1.0) / count));
  }
  return LQ_OK;
}
