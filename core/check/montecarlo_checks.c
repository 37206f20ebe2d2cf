/* Conformance of the montecarlo table. A backend may draw its numbers in any way, so these check distributions, with
 * limits of five standard errors. */
#include "core/check/checker.h"
#include "core/check/naive/observables.h"

#include <math.h>

static const lq_montecarlo_ops *montecarlo_ops(const lq_checker *c) {
  return lq_backend_table(c->backend, LQ_TABLE_MONTECARLO);
}

static double difference(const naive_matrix *a, const naive_matrix *b, size_t count) {
  return naive_difference((const double *)a, (const double *)b, 18 * count);
}

static lq_status read_in_group(lq_checker *c, const lq_gauge *gauge, naive_gauge **links) {
  LQ_TRY(lq_check_gauge_read(c, gauge, links));
  double error = 0;
  for (size_t i = 0; i < lq_check_link_count(); i++) {
    const naive_matrix special = naive_special((*links)->links[i]);
    error = fmax(error, difference(&(*links)->links[i], &special, 1) + cabs(naive_det(special) - 1));
  }
  return lq_check_within(error, 64, "as an SU(3) matrix, a link");
}

static lq_status mean_is(double sum, size_t count, double mean, double variance, const char *what) {
  const double errors = fabs(sum / (double)count - mean) / sqrt(variance / (double)count);
  return errors <= 5 ? LQ_OK : lq_fail(LQ_ERR_PLUGIN, "the mean of %s is off by %.1f standard errors", what, errors);
}

static lq_status check_randomize(lq_checker *c) {
  naive_gauge *drawn[3];
  for (int i = 0; i < 3; i++) {
    lq_gauge *gauge = NULL;
    LQ_TRY(lq_check_gauge(c, NULL, 64, 18, 1, &gauge));
    LQ_TRY(montecarlo_ops(c)->randomize(c->device, gauge->links.buffer, i < 2 ? 7 : 7 + (1ULL << 40)));
    LQ_TRY(read_in_group(c, gauge, &drawn[i]));
  }
  double sums[3] = { 0 };
  for (size_t i = 0; i < lq_check_link_count(); i++) {
    const double complex trace = naive_trace(drawn[0]->links[i]);
    sums[0] += creal(trace);
    sums[1] += creal(trace * conj(trace));
    sums[2] += creal(
      naive_trace(naive_product(drawn[0]->links[i], naive_dagger(drawn[0]->links[(i + 1) % lq_check_link_count()]))));
  }
  LQ_TRY(mean_is(sums[0], lq_check_link_count(), 0, 0.5, "Re tr U"));
  LQ_TRY(mean_is(sums[1], lq_check_link_count(), 1, 1, "|tr U|^2"));
  LQ_TRY(mean_is(sums[2], lq_check_link_count(), 0, 0.5, "the overlap of successive links"));
  LQ_TRY(lq_check_that(difference(drawn[0]->links, drawn[1]->links, lq_check_link_count()) == 0,
                       "one seed gives two fields"));
  return lq_check_that(difference(drawn[0]->links, drawn[2]->links, lq_check_link_count()) > 1,
                       "two seeds give one field");
}

static bool is_updated(size_t link, const lq_link_update *update) {
  return (int)(link % 4) == update->direction && naive_covers(update->parity, naive_point_of(lq_check_size, link / 4));
}

static lq_status read_update(lq_checker *c, const lq_gauge *gauge, const naive_gauge *before,
                             const lq_link_update *update, naive_gauge **after) {
  LQ_TRY(read_in_group(c, gauge, after));
  for (size_t i = 0; i < lq_check_link_count(); i++) {
    const double change = difference(&(*after)->links[i], &before->links[i], 1);
    LQ_TRY(lq_check_that(is_updated(i, update) ? change > 1e-6 : change == 0,
                         "it does not change just the links of its direction and parity"));
  }
  return LQ_OK;
}

/* The mean and variance of Re tr U under the weight exp(coupling Re tr U), by Weyl's integration formula. */
static void one_link_moments(double coupling, double *mean, double *variance) {
  enum { STEPS = 64 };
  double moment[3] = { 0 };
  for (int i = 0; i < STEPS; i++)
    for (int j = 0; j < STEPS; j++) {
      const double a = 2 * G_PI * i / STEPS;
      const double b = 2 * G_PI * j / STEPS;
      const double trace = cos(a) + cos(b) + cos(a + b);
      const double measure = pow(sin((a - b) / 2) * sin(a + b / 2) * sin(b + a / 2), 2);
      for (int k = 0; k < 3; k++) moment[k] += measure * exp(coupling * trace) * pow(trace, k);
    }
  *mean = moment[1] / moment[0];
  *variance = moment[2] / moment[0] - *mean * *mean;
}

/* On a gauge transform V of unit links, the six staples of a link are each V^+. With the other links held, U V^+ then
 * has the weight exp(2 beta Re tr). */
static lq_status check_heatbath(lq_checker *c) {
  const naive_gauge *g = lq_check_links(c, NAIVE_RANDOM, 1);
  naive_gauge *start = lq_check_links(c, NAIVE_UNIT, 0);
  for (size_t i = 0; i < lq_check_link_count(); i++) {
    const naive_point x = naive_point_of(lq_check_size, i / 4);
    start->links[i] =
      naive_product(naive_link(g, x, 0), naive_dagger(naive_link(g, naive_step(x, (int)(i % 4), 1), 0)));
  }
  lq_link_update update = { sizeof update, .direction = 3, .parity = LQ_SITES_ODD, .beta = 2, .seed = 5 };
  naive_gauge *after[2];
  for (int run = 0; run < 2; run++) {
    lq_gauge *gauge = NULL;
    LQ_TRY(lq_check_gauge(c, start, 64, 18, 1, &gauge));
    for (update.update = 0; update.update < 12; update.update++)
      LQ_TRY(montecarlo_ops(c)->heatbath(c->device, gauge->links.buffer, &update));
    LQ_TRY(read_update(c, gauge, start, &update, &after[run]));
  }
  double sum = 0;
  double mean = 0;
  double variance = 0;
  for (size_t i = 0; i < lq_check_link_count(); i++)
    if (is_updated(i, &update))
      sum += creal(naive_trace(naive_product(after[0]->links[i], naive_dagger(start->links[i]))));
  one_link_moments(2 * update.beta, &mean, &variance);
  LQ_TRY(mean_is(sum, lq_check_link_count() / 8, mean, variance, "a link's action"));
  return lq_check_that(difference(after[0]->links, after[1]->links, lq_check_link_count()) == 0,
                       "one seed gives two fields");
}

static lq_status check_overrelax(lq_checker *c) {
  const naive_gauge *before = lq_check_links(c, NAIVE_SMOOTH, 1);
  const lq_link_update update = { sizeof update, .direction = 0, .parity = LQ_SITES_EVEN };
  naive_gauge *after = NULL;
  lq_gauge *gauge = NULL;
  LQ_TRY(lq_check_gauge(c, before, 64, 18, 1, &gauge));
  LQ_TRY(montecarlo_ops(c)->overrelax(c->device, gauge->links.buffer, &update));
  LQ_TRY(read_update(c, gauge, before, &update, &after));
  const naive_observables old = naive_measure(before);
  const naive_observables now = naive_measure(after);
  return lq_check_within(fabs((now.plaquette[0] + now.plaquette[1]) / (old.plaquette[0] + old.plaquette[1]) - 1), 64,
                         "the action");
}

/* What is stored is the backend's business, but it must come back bit for bit. */
static lq_status check_stored_format(lq_checker *c, int link_reals) {
  lq_check_case(c, "links of %d reals", link_reals);
  const size_t sites = naive_volume(lq_check_size);
  const size_t first = sites / 3;
  const size_t length = 4 * (size_t)link_reals;
  lq_gauge *from = NULL;
  lq_gauge *to = NULL;
  double *stored = lq_check_random(c, sites * length, 1);
  LQ_TRY(lq_check_gauge(c, lq_check_links(c, NAIVE_RANDOM, 1), 64, link_reals, 1, &from));
  LQ_TRY(lq_check_gauge(c, NULL, 64, link_reals, 1, &to));
  LQ_TRY(montecarlo_ops(c)->read_stored(c->device, from->links.buffer, 0, sites, stored));
  LQ_TRY(montecarlo_ops(c)->write_stored(c->device, to->links.buffer, first, sites - first, stored + first * length));
  LQ_TRY(montecarlo_ops(c)->write_stored(c->device, to->links.buffer, 0, first, stored));
  naive_gauge *links[2];
  LQ_TRY(lq_check_gauge_read(c, from, &links[0]));
  LQ_TRY(lq_check_gauge_read(c, to, &links[1]));
  return lq_check_that(difference(links[0]->links, links[1]->links, lq_check_link_count()) == 0,
                       "the copy has other bits");
}

static lq_status check_stored(lq_checker *c) {
  LQ_TRY(check_stored_format(c, 18));
  return lq_check_has_format(c, 64, 8) ? check_stored_format(c, 8) : LQ_OK;
}

const lq_check lq_montecarlo_checks[] = {
  { "montecarlo.randomize", LQ_NEEDS_GAUGE, check_randomize },
  { "montecarlo.heatbath", LQ_NEEDS_GAUGE, check_heatbath },
  { "montecarlo.overrelax", LQ_NEEDS_GAUGE, check_overrelax },
  { "montecarlo.write_stored montecarlo.read_stored", LQ_NEEDS_GAUGE, check_stored },
  { NULL, NULL, NULL },
};
