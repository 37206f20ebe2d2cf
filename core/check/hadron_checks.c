/* Conformance of the hadron table. */
#include "core/check/checker.h"

#include <math.h>

enum { SLICES = 10 }; /* of lq_check_size */

static const int origin[4] = { 1, 4, 3, 7 };
static const lq_sites parity = LQ_SITES_ODD; /* that of the origin */

static const lq_hadron_ops *hadron_ops(const lq_checker *c) { return lq_backend_table(c->backend, LQ_TABLE_HADRON); }

static lq_status random_spinor(lq_checker *c, naive_shape shape, naive_field **values, lq_array **array) {
  *values = lq_check_keep(c, naive_field_only(lq_check_field(c, shape, 1), parity));
  return lq_check_spinor(c, lq_check_lattice(c, 0), *values, parity, 64, array);
}

static lq_status check_one_source(lq_checker *c, bool wall, bool noise) {
  lq_check_case(c, "%s", noise ? "a noise wall" : wall ? "a wall" : "a point");
  const naive_shape shape = { 3, lq_check_can(c, LQ_CAN_GPARITY) ? 2 : 1, 1, 4, 3 };
  lq_source_desc desc = { sizeof desc, .seed = 11, .first = 5, .wall = wall, .noise = noise };
  memcpy(desc.at, origin, sizeof desc.at);
  naive_field *got = NULL;
  lq_array *out = NULL;
  double *block = NULL;
  LQ_TRY(random_spinor(c, shape, &got, &out));
  LQ_TRY(hadron_ops(c)->source(c->device, out->buffer, &desc));
  LQ_TRY(lq_check_read(c, out, &block));
  naive_field_set_block(got, &out->desc.geometry, parity, block);
  naive_field *want = lq_check_keep(c, naive_field_zero(lq_check_size, shape));
  double sum = 0;
  double count = 0;
  for (size_t site = 0; site < naive_volume(lq_check_size); site++) {
    const naive_point x = naive_point_of(lq_check_size, site);
    if (!naive_covers(parity, x) || (wall ? x.x[3] != origin[3] : memcmp(x.x, origin, sizeof origin) != 0)) continue;
    const double sign = noise && creal(got->values[naive_offset(got, site, 0) + (size_t)desc.first]) < 0 ? -1 : 1;
    for (int v = 0; v < shape.batch; v++) want->values[naive_offset(want, site, v) + (size_t)(desc.first + v)] = sign;
    sum += sign;
    count++;
  }
  LQ_TRY(lq_check_spinor_is(c, out, want, 64));
  return lq_check_that(!noise || fabs(sum) < 5 * sqrt(count), "the two signs are not equally likely");
}

static lq_status check_source(lq_checker *c) {
  LQ_TRY(check_one_source(c, false, false));
  LQ_TRY(check_one_source(c, true, false));
  return check_one_source(c, true, true);
}

static lq_status check_norms(lq_checker *c) {
  enum { MOMENTA = 3, SUMS = SLICES * MOMENTA };
  static const int momenta[MOMENTA][3] = { { 0, 0, 0 }, { 1, 0, 0 }, { 3, 2, 5 } };
  naive_field *values = NULL;
  lq_array *in = NULL;
  double got[SUMS] = { 0 };
  double want[SUMS] = { 0 };
  LQ_TRY(random_spinor(c, (naive_shape){ 3, 1, 1, 4, 3 }, &values, &in));
  LQ_TRY(hadron_ops(c)->norms(c->device, in->buffer, origin, momenta[0], MOMENTA, got));
  const size_t length = naive_offset(values, 1, 0);
  for (size_t site = 0; site < naive_volume(lq_check_size); site++) {
    const naive_point x = naive_point_of(lq_check_size, site);
    double norm2 = 0;
    for (size_t i = site * length; i < (site + 1) * length; i++)
      norm2 += creal(values->values[i] * conj(values->values[i]));
    for (int p = 0; p < MOMENTA; p++) {
      double turns = 0;
      for (int i = 0; i < 3; i++) turns += (double)(momenta[p][i] * (x.x[i] - origin[i])) / lq_check_size[i];
      want[x.x[3] * MOMENTA + p] += cos(2 * G_PI * turns) * norm2;
    }
  }
  return lq_check_values(got, want, SUMS, 64, "a sum");
}

/* The 4x4 spin block of a sink colour and a source colour. The vectors of the batch are the source's components. */
static void spin_block(const naive_field *propagator, size_t site, int sink, int source, double complex block[16]) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      block[4 * i + j] = propagator->values[naive_offset(propagator, site, 3 * j + source) + (size_t)(3 * i + sink)];
}

static lq_status check_spin_products(lq_checker *c) {
  enum { SUMS = 16 * SLICES };
  naive_field *values = NULL;
  lq_array *in = NULL;
  double got[SUMS] = { 0 };
  double want[SUMS] = { 0 };
  LQ_TRY(random_spinor(c, (naive_shape){ 12, 1, 1, 4, 3 }, &values, &in));
  LQ_TRY(hadron_ops(c)->spin_products(c->device, in->buffer, got));
  for (size_t site = 0; site < naive_volume(lq_check_size); site++) {
    double *slice = want + 16 * naive_point_of(lq_check_size, site).x[3];
    for (int colours = 0; colours < 9; colours++) {
      double complex s[16];
      spin_block(values, site, colours / 3, colours % 3, s);
      for (int k = 0; k < 4; k++)
        for (int d = 0; d < 4; d++)
          for (int i = 0; i < 4; i++)
            slice[4 * k + d] += creal(s[4 * (i ^ k) + (i ^ d ^ k)] * conj(s[4 * i + (i ^ d)]));
    }
  }
  return lq_check_values(got, want, SUMS, 64, "a sum");
}

static double complex spin_trace(const double complex m[16]) { return m[0] + m[5] + m[10] + m[15]; }

/* eps_abc eps_def (tr[P S_ad] tr[R_be S_cf] + tr[P S_ad R_be S_cf]), with R = (W S W^-1)^T. */
static double complex nucleon_term(const naive_field *propagator, size_t site, const double complex w[16],
                                   const double complex w_inverse[16], const double complex p[16]) {
  static const int order[6][3] = { { 0, 1, 2 }, { 1, 2, 0 }, { 2, 0, 1 }, { 0, 2, 1 }, { 1, 0, 2 }, { 2, 1, 0 } };
  double complex s[9][16];
  double complex r[9][16];
  double complex ps[9][16];
  double complex work[2][16];
  for (int ab = 0; ab < 9; ab++) {
    spin_block(propagator, site, ab / 3, ab % 3, s[ab]);
    naive_multiply(4, ps[ab], p, s[ab]);
    naive_multiply(4, work[0], w, s[ab]);
    naive_multiply(4, work[1], work[0], w_inverse);
    for (int i = 0; i < 16; i++) r[ab][i] = work[1][i % 4 * 4 + i / 4];
  }
  double complex sum = 0;
  for (int i = 0; i < 36; i++) {
    const int *sink = order[i / 6];
    const int *source = order[i % 6];
    const double complex *first = ps[3 * sink[0] + source[0]];
    naive_multiply(4, work[0], r[3 * sink[1] + source[1]], s[3 * sink[2] + source[2]]);
    naive_multiply(4, work[1], first, work[0]);
    sum += ((i / 6 < 3) == (i % 6 < 3) ? 1 : -1) * (spin_trace(first) * spin_trace(work[0]) + spin_trace(work[1]));
  }
  return sum;
}

static lq_status check_nucleon(lq_checker *c) {
  const double complex phase[4] = { cexp(0.3 * I), 1, cexp(-2 * I), -1 };
  naive_field *values = NULL;
  lq_array *in = NULL;
  double got[SLICES] = { 0 };
  double want[SLICES] = { 0 };
  LQ_TRY(random_spinor(c, (naive_shape){ 12, 1, 1, 4, 3 }, &values, &in));
  LQ_TRY(hadron_ops(c)->nucleon(c->device, in->buffer, origin, (const double *)phase, got));

  /* C = g_y g_t in this basis, W = C g5 and P = (1 + g_t) / 2. */
  double complex g[5][16];
  double complex conjugation[16];
  double complex w[16];
  double complex w_inverse[16];
  double complex p[16];
  for (int mu = 0; mu < 5; mu++) naive_gamma(mu, g[mu]);
  naive_multiply(4, conjugation, g[1], g[3]);
  naive_multiply(4, w, conjugation, g[4]);
  naive_invert(4, w_inverse, w);
  for (int i = 0; i < 16; i++) p[i] = ((i % 5 == 0) + g[3][i]) / 2;
  for (size_t site = 0; site < naive_volume(lq_check_size); site++) {
    const naive_point x = naive_point_of(lq_check_size, site);
    if (!naive_covers(parity, x)) continue;
    double complex term = nucleon_term(values, site, w, w_inverse, p);
    for (int mu = 0; mu < 4; mu++) term *= x.x[mu] < origin[mu] ? phase[mu] : 1;
    want[x.x[3]] += creal(term);
  }
  return lq_check_values(got, want, SLICES, 64, "a sum");
}

const lq_check lq_hadron_checks[] = {
  { "hadron.source", LQ_NEEDS_BUFFERS, check_source },
  { "hadron.norms", LQ_NEEDS_BUFFERS, check_norms },
  { "hadron.spin_products", LQ_NEEDS_BUFFERS, check_spin_products },
  { "hadron.nucleon", LQ_NEEDS_BUFFERS, check_nucleon },
  { NULL, NULL, NULL },
};
