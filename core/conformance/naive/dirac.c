#include "core/conformance/naive/dirac.h"

#include <math.h>

static naive_reach reach_of(const naive_gauge *gauge, lq_representation representation, int distance) {
  const size_t colours = (size_t)naive_colours(representation);
  const size_t count = 4 * naive_volume(gauge->size);
  const naive_reach reach = { distance, g_new(double complex, count *colours *colours) };
  for (size_t i = 0; i < count; i++)
    naive_represent(representation, gauge->links[i], reach.links + i * colours * colours);
  return reach;
}

static void improve(naive_dirac *dirac, const naive_gauge *gauge, const double weight[5], double naik) {
  g_autofree naive_gauge *fat = naive_fat_links(gauge, weight);
  g_autofree naive_gauge *straight = naive_long_links(gauge, naik);
  dirac->reach[0] = reach_of(fat, LQ_FUNDAMENTAL, 1);
  dirac->reach[1] = reach_of(straight, LQ_FUNDAMENTAL, 3);
}

static void make_links(naive_dirac *dirac, const naive_gauge *gauge, const lq_operator_options *options) {
  if (options->action == LQ_ASQTAD) {
    const double u = options->u0 != 0 ? 1 / (options->u0 * options->u0) : 1;
    improve(dirac, gauge, (double[]){ 5.0 / 8, u / 16, u * u / 64, u * u * u / 384, -u * u / 16 }, -u / 24);
  } else if (options->action == LQ_HISQ) {
    const double epsilon = options->naik_epsilon;
    g_autofree naive_gauge *w = naive_fat_links(gauge, (double[]){ 1.0 / 8, 1.0 / 16, 1.0 / 64, 1.0 / 384, 0 });
    naive_project_u3(w);
    improve(dirac, w, (double[]){ 1 + epsilon / 8, 1.0 / 16, 1.0 / 64, 1.0 / 384, -1.0 / 8 }, -(1 + epsilon) / 24);
  } else {
    dirac->reach[0] = reach_of(gauge, options->representation, 1);
  }
}

/* Add same psi_s + next (K psi)_s to row s. */
static void add_row(naive_local *local, int s, double mass, double complex same, double complex next) {
  const int last = local->rows / 4 - 1;
  naive_local_couple(local, s, s, 1, same);
  naive_local_couple(local, s, s, -1, same);
  naive_local_couple(local, s, s == last ? 0 : s + 1, -1, s == last ? -mass * next : next);
  naive_local_couple(local, s, s == 0 ? last : s - 1, 1, s == 0 ? -mass * next : next);
}

/* M = (b W + 1) + (c W - 1) K, with W = 4 - M5 - H / 2. */
static void make_domain_wall(naive_dirac *dirac, const lq_operator_options *options) {
  dirac->m5 = options->m5;
  dirac->local = naive_local_zero(4 * options->ls, 1);
  dirac->before_hop = naive_local_zero(4 * options->ls, 1);
  const double sum = options->action == LQ_MOBIUS ? options->b + options->c : 1;
  const double difference = options->action == LQ_MOBIUS ? options->b - options->c : 1;
  for (int s = 0; s < options->ls; s++) {
    const double *pair = options->omega ? options->omega + 2 * (size_t)s : (const double[]){ 1, 0 };
    const double complex b = (sum / CMPLX(pair[0], pair[1]) + difference) / 2;
    dirac->c[s] = (sum / CMPLX(pair[0], pair[1]) - difference) / 2;
    add_row(dirac->local, s, options->mass, b * (4 - options->m5) + 1, dirac->c[s] * (4 - options->m5) - 1);
    add_row(dirac->before_hop, s, options->mass, b, dirac->c[s]);
  }
}

naive_dirac *naive_dirac_new(const naive_gauge *gauge, const lq_operator_options *options) {
  const lq_action action = options->action;
  const bool staggered = action == LQ_STAGGERED || action == LQ_ASQTAD || action == LQ_HISQ;
  const bool domain_wall = action == LQ_DOMAIN_WALL || action == LQ_MOBIUS;
  naive_dirac *dirac = g_new0(naive_dirac, 1);
  memcpy(dirac->size, gauge->size, sizeof dirac->size);
  dirac->shape = (naive_shape){ .batch = 1,
                                .flavours = options->gparity ? 2 : 1,
                                .ls = domain_wall ? options->ls : 1,
                                .spins = staggered ? 1 : 4,
                                .colours = naive_colours(options->representation) };
  dirac->gparity = options->gparity;
  for (int mu = 0; mu < 4; mu++) dirac->phase[mu] = cexp(I * options->boundary_angle[mu]);
  if (!options->periodic_time) dirac->phase[3] = -dirac->phase[3];
  make_links(dirac, gauge, options);
  if (domain_wall) {
    make_domain_wall(dirac, options);
  } else {
    dirac->local =
      options->csw != 0 ? naive_local_clover(gauge, options->csw) : naive_local_zero(dirac->shape.spins, 1);
    naive_local_shift(dirac->local, staggered ? options->mass : 4 + options->mass, options->mu);
  }
  dirac->local_inverse = naive_local_inverse(dirac->local);
  return dirac;
}

void naive_dirac_free(naive_dirac *dirac) {
  if (!dirac) return;
  g_free(dirac->reach[0].links);
  g_free(dirac->reach[1].links);
  g_free(dirac->local);
  g_free(dirac->local_inverse);
  g_free(dirac->before_hop);
  g_free(dirac);
}

naive_field *naive_dirac_random(const naive_dirac *dirac, int batch, unsigned seed) {
  naive_shape shape = dirac->shape;
  shape.batch = batch;
  return naive_field_random(dirac->size, shape, seed);
}

/* H B in, or its adjoint. */
static naive_field *between_parities(const naive_dirac *dirac, const naive_field *in, bool dagger) {
  if (!dirac->before_hop) return naive_dirac_hop(dirac, in, dagger);
  g_autofree naive_field *half =
    dagger ? naive_dirac_hop(dirac, in, true) : naive_local_apply(dirac->before_hop, in, false);
  return dagger ? naive_local_apply(dirac->before_hop, half, true) : naive_dirac_hop(dirac, half, false);
}

naive_field *naive_dirac_apply(const naive_dirac *dirac, const naive_field *in, lq_sites sites, bool dagger) {
  g_autofree naive_field *part = naive_field_only(in, sites);
  g_autofree naive_field *local = naive_local_apply(dirac->local, part, dagger);
  g_autofree naive_field *away = between_parities(dirac, part, dagger);
  if (sites == LQ_SITES_ALL) return naive_field_sum(1, local, -0.5, away);
  g_autofree naive_field *solved = naive_local_apply(dirac->local_inverse, away, dagger);
  g_autofree naive_field *back = between_parities(dirac, solved, dagger);
  return naive_field_sum(1, local, -0.25, back);
}

/* Add (1 + chirality g5) / 2 times one slice of @p in to one slice of @p out. */
static void add_wall(naive_field *out, int to, const naive_field *in, int from, int chirality) {
  double complex g5[16];
  naive_gamma(4, g5);
  const size_t n = (size_t)in->shape.colours;
  const size_t count = naive_volume(in->size) * (size_t)in->shape.batch * (size_t)in->shape.flavours;
  for (size_t k = 0; k < count; k++) {
    double complex *sum = out->values + (k * (size_t)out->shape.ls + (size_t)to) * 4 * n;
    const double complex *term = in->values + (k * (size_t)in->shape.ls + (size_t)from) * 4 * n;
    for (size_t i = 0; i < 4; i++)
      for (size_t j = 0; j < 4; j++)
        for (size_t a = 0; a < n; a++) sum[i * n + a] += ((i == j) + chirality * g5[4 * i + j]) / 2 * term[j * n + a];
  }
}

naive_field *naive_dirac_embed(const naive_dirac *dirac, const naive_field *eta) {
  naive_shape shape = eta->shape;
  shape.ls = dirac->shape.ls;
  g_autofree naive_field *h = naive_field_zero(eta->size, shape);
  add_wall(h, 0, eta, 0, 1);
  add_wall(h, shape.ls - 1, eta, 0, -1);
  g_autofree naive_field *hop = naive_dirac_hop(dirac, h, false);
  naive_field *out = naive_field_sum(4 - dirac->m5, h, -0.5, hop);
  const size_t length = naive_field_length(out);
  for (size_t i = 0; i < length; i++)
    out->values[i] = h->values[i] - dirac->c[i / (4 * (size_t)shape.colours) % (size_t)shape.ls] * out->values[i];
  return out;
}

naive_field *naive_dirac_extract(const naive_dirac *dirac, const naive_field *psi, bool midpoint) {
  const int ls = dirac->shape.ls;
  naive_shape shape = psi->shape;
  shape.ls = 1;
  naive_field *q = naive_field_zero(psi->size, shape);
  add_wall(q, 0, psi, midpoint ? ls / 2 : 0, -1);
  add_wall(q, 0, psi, midpoint ? ls / 2 - 1 : ls - 1, 1);
  return q;
}
