/* The naive oracle's hop. It lists every coupling of two sites, so that the adjoint is the same list read backward. */
#include "core/conformance/naive/dirac.h"

enum { MOST_COLOURS = 8 };

/* (H psi)(site[0], flavour[0]) has the term spin colour psi(site[1], flavour[1]). */
typedef struct coupling {
  size_t site[2];
  int flavour[2];
  double complex spin[16], colour[MOST_COLOURS * MOST_COLOURS];
} coupling;

void naive_dirac_link(const naive_dirac *dirac, const naive_reach *reach, naive_point point, int face,
                      double complex *out) {
  const int mu = face / 2;
  const bool backward = face % 2;
  const int n = dirac->shape.colours;
  const size_t length = (size_t)n * (size_t)n;
  const size_t site = naive_site(dirac->size, naive_step(point, mu, backward ? -reach->distance : 0));
  const double complex *link = reach->links + (4 * site + (size_t)mu) * length;
  if (backward)
    naive_adjoint(n, out, link);
  else
    memcpy(out, link, length * sizeof *out);
  if (dirac->shape.spins == 4) return;

  /* Staggered M has +(1/2) n_mu (forward - backward), and H is -2 times that. */
  double sign = backward ? 1 : -1;
  for (int nu = 0; nu < mu; nu++) sign *= point.x[nu] % 2 ? -1 : 1;
  for (size_t i = 0; i < length; i++) out[i] *= sign;
}

static void couple(const naive_dirac *dirac, const naive_reach *reach, naive_point point, int face, int flavour,
                   coupling *out) {
  const int mu = face / 2;
  const int direction = face % 2 ? -1 : 1;
  const naive_point neighbour = naive_step(point, mu, direction * reach->distance);
  double complex factor = 1;
  int there = flavour;
  for (int x = neighbour.x[mu]; x < 0 || x >= dirac->size[mu]; x -= direction * dirac->size[mu]) {
    factor *= direction > 0 ? dirac->phase[mu] : 1 / dirac->phase[mu];
    if (!(dirac->gparity >> mu & 1)) continue;
    if (there == (direction > 0 ? 1 : 0)) factor = -factor;
    there = 1 - there;
  }
  out->site[0] = naive_site(dirac->size, point);
  out->site[1] = naive_site(dirac->size, neighbour);
  out->flavour[0] = flavour;
  out->flavour[1] = there;

  /* A link belongs to the flavour on the site where it starts. */
  const bool conjugate = (direction > 0 ? flavour : there) == 1;
  naive_dirac_link(dirac, reach, point, face, out->colour);
  for (int i = 0; i < dirac->shape.colours * dirac->shape.colours; i++)
    out->colour[i] = factor * (conjugate ? conj(out->colour[i]) : out->colour[i]);
  naive_gamma(mu, out->spin);
  for (int i = 0; i < 16; i++)
    out->spin[i] = (i / 4 == i % 4) - (dirac->shape.spins == 4 ? direction * out->spin[i] : 0);
}

static void reverse(naive_shape shape, coupling *term) {
  const coupling before = *term;
  for (int end = 0; end < 2; end++) {
    term->site[end] = before.site[1 - end];
    term->flavour[end] = before.flavour[1 - end];
  }
  naive_adjoint(shape.spins, term->spin, before.spin);
  naive_adjoint(shape.colours, term->colour, before.colour);
}

static void add_spinor(naive_shape shape, const coupling *term, double complex *out, const double complex *in) {
  const int n = shape.colours;
  for (int j = 0; j < shape.spins; j++)
    for (int a = 0; a < n; a++) {
      double complex moved = 0;
      for (int b = 0; b < n; b++) moved += term->colour[a * n + b] * in[j * n + b];
      for (int i = 0; i < shape.spins; i++) out[i * n + a] += term->spin[i * shape.spins + j] * moved;
    }
}

static void add_term(const coupling *term, naive_field *out, const naive_field *in) {
  const naive_shape shape = in->shape;
  const int spinor = shape.spins * shape.colours;
  for (int vector = 0; vector < shape.batch; vector++)
    for (int s = 0; s < shape.ls; s++) {
      const int to = (term->flavour[0] * shape.ls + s) * spinor;
      const int from = (term->flavour[1] * shape.ls + s) * spinor;
      add_spinor(shape, term, out->values + naive_offset(out, term->site[0], vector) + to,
                 in->values + naive_offset(in, term->site[1], vector) + from);
    }
}

naive_field *naive_dirac_hop(const naive_dirac *dirac, const naive_field *in, bool dagger) {
  naive_field *out = naive_field_zero(in->size, in->shape);
  coupling term = { .site = { 0 } };
  for (int r = 0; r < 2 && dirac->reach[r].links; r++)
    for (size_t site = 0; site < naive_volume(dirac->size); site++) {
      const naive_point point = naive_point_of(dirac->size, site);
      for (int i = 0; i < 8 * dirac->shape.flavours; i++) {
        couple(dirac, &dirac->reach[r], point, i % 8, i / 8, &term);
        if (dagger) reverse(dirac->shape, &term);
        add_term(&term, out, in);
      }
    }
  return out;
}
