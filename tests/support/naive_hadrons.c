#include "tests/support/naive_hadrons.h"

#include <string.h>

spin_matrix spin_times(spin_matrix a, spin_matrix b) {
  spin_matrix product;
  naive_multiply(4, product.e, a.e, b.e);
  return product;
}

spin_matrix spin_dagger(spin_matrix a) {
  spin_matrix adjoint;
  naive_adjoint(4, adjoint.e, a.e);
  return adjoint;
}

spin_matrix spin_sum(double complex x, spin_matrix a, double complex y, spin_matrix b) {
  for (int i = 0; i < 16; i++) a.e[i] = x * a.e[i] + y * b.e[i];
  return a;
}

spin_matrix spin_random(GRand *random) {
  spin_matrix m;
  for (int i = 0; i < 16; i++) {
    const double re = g_rand_double_range(random, -1, 1);
    m.e[i] = re + I * g_rand_double_range(random, -1, 1);
  }
  return m;
}

static spin_matrix transposed(spin_matrix a) {
  spin_matrix b;
  for (int i = 0; i < 16; i++) b.e[i] = a.e[i % 4 * 4 + i / 4];
  return b;
}

static double complex trace(spin_matrix a) { return a.e[0] + a.e[5] + a.e[10] + a.e[15]; }

spin_matrix spin_gammas(const char *name) {
  static const char letters[] = "xyzt5";
  spin_matrix product = { { [0] = 1, [5] = 1, [10] = 1, [15] = 1 } };
  for (; *name == 'g'; name += 2) {
    spin_matrix factor;
    naive_gamma((int)(strchr(letters, name[1]) - letters), factor.e);
    product = spin_times(product, factor);
  }
  return product;
}

lq_spin_matrix spin_for_library(spin_matrix a) {
  lq_spin_matrix m;
  for (int i = 0; i < 16; i++) {
    m.e[i / 4][i % 4][0] = creal(a.e[i]);
    m.e[i / 4][i % 4][1] = cimag(a.e[i]);
  }
  return m;
}

/* The place of entry i in the spin block of sink colour a and source colour b. */
static size_t place(const naive_field *s, size_t site, int flavour, int a, int b, int i) {
  const int colours = s->shape.colours;
  return naive_offset(s, site, i % 4 * colours + b) + (size_t)((flavour * 4 + i / 4) * colours + a);
}

static spin_matrix block(const naive_field *s, size_t site, int flavour, int a, int b) {
  spin_matrix m;
  for (int i = 0; i < 16; i++) m.e[i] = s->values[place(s, site, flavour, a, b, i)];
  return m;
}

naive_field *naive_between(spin_matrix left, const naive_field *s, spin_matrix right) {
  naive_field *out = naive_field_zero(s->size, s->shape);
  const int n = s->shape.colours;
  for (size_t site = 0; site < naive_volume(s->size); site++)
    for (int k = 0; k < s->shape.flavours * n * n; k++) {
      const spin_matrix m = spin_times(left, spin_times(block(s, site, k / n / n, k / n % n, k % n), right));
      for (int i = 0; i < 16; i++) out->values[place(out, site, k / n / n, k / n % n, k % n, i)] = m.e[i];
    }
  return out;
}

double complex naive_meson_at(const naive_field *quark, const naive_field *antiquark, spin_matrix sink,
                              spin_matrix source, size_t site) {
  const spin_matrix g5 = spin_gammas("g5");
  const spin_matrix left = spin_times(g5, sink);
  const spin_matrix right = spin_times(source, g5);
  const int n = quark->shape.colours;
  double complex sum = 0;
  for (int k = 0; k < quark->shape.flavours * n * n; k++) {
    if (quark->shape.spins == 1) {
      sum += quark->values[site * 9 + k] * conj(antiquark->values[site * 9 + k]);
      continue;
    }
    const spin_matrix forth = block(quark, site, k / n / n, k / n % n, k % n);
    const spin_matrix back = spin_dagger(block(antiquark, site, k / n / n, k / n % n, k % n));
    sum += trace(spin_times(spin_times(left, forth), spin_times(right, back)));
  }
  return sum;
}

naive_baryon naive_usual_baryon(const char *diquark, double exchange) {
  const spin_matrix w = spin_times(spin_gammas("gygt"), spin_gammas(diquark));
  return (naive_baryon){ w, spin_dagger(w), spin_sum(0.5, spin_gammas("1"), 0.5, spin_gammas("gt")), exchange };
}

double complex naive_baryon_at(const naive_field *u, const naive_field *d, const naive_field *v,
                               const naive_baryon *baryon, size_t site) {
  static const int orders[6][3] = { { 0, 1, 2 }, { 1, 2, 0 }, { 2, 0, 1 }, { 0, 2, 1 }, { 1, 0, 2 }, { 2, 1, 0 } };
  double complex sum = 0;
  for (int i = 0; i < 36; i++) {
    const int *sink = orders[i / 6];
    const int *source = orders[i % 6];
    const double sign = (i / 6 < 3) == (i % 6 < 3) ? 1 : -1;
    if (u->shape.spins == 1) {
      sum += sign / 6 * u->values[naive_offset(u, site, source[0]) + sink[0]] *
             d->values[naive_offset(d, site, source[1]) + sink[1]] *
             v->values[naive_offset(v, site, source[2]) + sink[2]];
      continue;
    }
    const spin_matrix first = spin_times(baryon->projector, block(u, site, 0, sink[0], source[0]));
    const spin_matrix r =
      transposed(spin_times(baryon->sink, spin_times(block(d, site, 0, sink[1], source[1]), baryon->source)));
    const spin_matrix pair = spin_times(r, block(v, site, 0, sink[2], source[2]));
    sum += sign * (trace(first) * trace(pair) + baryon->exchange * trace(spin_times(first, pair)));
  }
  return sum;
}

int naive_time_of(const naive_view *view, size_t site) {
  return (naive_point_of(view->size, site).x[3] - view->at[3] + view->size[3]) % view->size[3];
}

double complex naive_phase_at(const naive_view *view, const int momentum[3], size_t site) {
  const naive_point point = naive_point_of(view->size, site);
  double angle = 0;
  for (int mu = 0; mu < 4; mu++) {
    if (mu < 3) angle -= 2 * G_PI * momentum[mu] * (point.x[mu] - view->at[mu]) / view->size[mu];
    if (point.x[mu] < view->at[mu]) angle += view->angle[mu];
  }
  return cexp(I * angle);
}
